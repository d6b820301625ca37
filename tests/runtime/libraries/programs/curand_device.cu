// Every draw of cuRAND's device API, for each generator. The .out file is what NVIDIA's cuRAND printed.
#include <cstdio>
#include <curand_kernel.h>

constexpr int kThreads = 40, kExact = 32, kRounded = 24;

// Results that must match bit for bit, and results that pass through log, sin or exp.
struct Draws {
  double exact[kExact], rounded[kRounded];
};

template <typename State>
__device__ void drawWide(State*, double*, double*) {}

__device__ void drawWide(curandStatePhilox4_32_10_t* state, double* exact, double* rounded) {
  uint4 bits = curand4(state);
  float4 uniform = curand_uniform4(state), normal = curand_normal4(state);
  double2 pair = curand_uniform2_double(state);
  float4 logNormal = curand_log_normal4(state, 0.5f, 0.25f);
  *exact++ = bits.x, *exact++ = bits.w, *exact++ = uniform.y, *exact++ = uniform.z;
  *exact++ = pair.x, *exact++ = pair.y, *exact++ = curand(state);
  *rounded++ = normal.x, *rounded++ = normal.w, *rounded++ = logNormal.z;
}

template <typename State>
__global__ void draw(unsigned long long seed, unsigned long long offset, Draws* all) {
  double *exact = all[threadIdx.x].exact, *rounded = all[threadIdx.x].rounded;
  State state;
  curand_init(seed, threadIdx.x * 0x0123456789abULL, offset, &state);
  *exact++ = curand(&state);
  *exact++ = curand_uniform(&state);
  *exact++ = curand_uniform_double(&state);
  *exact++ = curand(&state);
  for (int i = 0; i < 3; ++i) *rounded++ = curand_normal(&state);
  *exact++ = curand(&state);
  for (int i = 0; i < 3; ++i) *rounded++ = curand_normal_double(&state);
  *exact++ = curand(&state);
  float2 pair = curand_normal2(&state);
  double2 doublePair = curand_normal2_double(&state);
  *rounded++ = pair.x, *rounded++ = pair.y, *rounded++ = doublePair.x, *rounded++ = doublePair.y;
  *exact++ = curand(&state);
  for (int i = 0; i < 2; ++i) *rounded++ = curand_log_normal(&state, 0.5f, 0.25f);
  for (int i = 0; i < 2; ++i) *rounded++ = curand_log_normal_double(&state, 0.5, 0.25);
  *rounded++ = curand_log_normal2(&state, 0.5f, 0.25f).y;
  *rounded++ = curand_log_normal2_double(&state, 0.5, 0.25).x;
  *exact++ = curand(&state);
  skipahead(0xfedcba9876543ULL + threadIdx.x, &state);
  *exact++ = curand(&state);
  skipahead_sequence(77, &state);
  *exact++ = curand(&state);
  *exact++ = curand_poisson(&state, 7.5);
  *exact++ = curand(&state);
  drawWide(&state, exact, rounded);
}

template <typename State>
void run(const char* name, unsigned long long seed, unsigned long long offset) {
  static Draws host[kThreads];
  Draws* device;
  cudaMalloc(&device, sizeof host);
  cudaMemset(device, 0, sizeof host);
  draw<State><<<1, kThreads>>>(seed, offset, device);
  cudaMemcpy(host, device, sizeof host, cudaMemcpyDeviceToHost);
  cudaFree(device);
  for (int thread : {0, kThreads - 1}) {
    printf("%s, %zu bytes, seed %llx, thread %d\n  exact", name, sizeof(State), seed, thread);
    for (double value : host[thread].exact) printf(" %.17g", value);
    printf("\n  rounded");
    for (double value : host[thread].rounded) printf(" %.7f", value);
    printf("\n");
  }
}

int main() {
  for (unsigned long long seed : {0ULL, 0x9876543210fedcULL}) {
    run<curandState>("xorwow", seed, seed / 3);
    run<curandStatePhilox4_32_10_t>("philox", seed, seed / 3);
    run<curandStateMRG32k3a>("mrg32k3a", seed, seed / 3);
  }
  printf("status %s\n", cudaGetErrorName(cudaGetLastError()));
}
