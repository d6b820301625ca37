// Jacobi's method on managed memory, where the host reads one number after each sweep.
#include "../kernels/bench.h"

constexpr int kSweeps = 10;

__global__ void sweep(const float* x, const float* b, float* next, float* change, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  next[i] = (b[i] + x[(i + n - 1) % n] + x[(i + 1) % n]) / 4;
  if (i == n / 2) *change = fabsf(next[i] - x[i]);
}

int main(int argc, char** argv) {
  bench::start("managed_solver", argc, argv);
  const int n = bench::large ? 1000000 : 100000;
  float *x, *next, *b, *change, last = 1;
  for (float** array : {&x, &next, &b}) CHECK(cudaMallocManaged(array, n * sizeof(float)));
  CHECK(cudaMallocManaged(&change, sizeof(float)));
  for (int i = 0; i < n; ++i) x[i] = 0, b[i] = 6;

  float ms = bench::medianMs([&] {
    for (int s = 0; s < kSweeps; ++s, std::swap(x, next)) {
      sweep<<<(n + 255) / 256, 256>>>(x, b, next, change, n);
      CHECK(cudaDeviceSynchronize());
      last = *change;
    }
  });

  return bench::finish(last < 1e-6f && std::all_of(x, x + n, [](float v) { return fabsf(v - 3) < 1e-5f; }), ms);
}
