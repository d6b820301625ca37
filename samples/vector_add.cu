// Adds two vectors and checks the result.    coclpy run samples/vector_add.cu
#include <cstdio>
#include <cstdlib>
#include <vector>

extern "C" __global__ void vector_add(const float *a, const float *b, float *sum, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) sum[i] = a[i] + b[i];
}

static void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  fprintf(stderr, "CUDA error: %s\n", cudaGetErrorString(status));
  exit(1);
}

int main() {
  const int n = 100000, threads = 256;
  const size_t bytes = n * sizeof(float);
  std::vector<float> a(n), b(n), sum(n);
  for (int i = 0; i < n; i++) {
    a[i] = i;
    b[i] = 0.5f * i;
  }

  float *device_a, *device_b, *device_sum;
  check(cudaMalloc(&device_a, bytes));
  check(cudaMalloc(&device_b, bytes));
  check(cudaMalloc(&device_sum, bytes));
  check(cudaMemcpy(device_a, a.data(), bytes, cudaMemcpyHostToDevice));
  check(cudaMemcpy(device_b, b.data(), bytes, cudaMemcpyHostToDevice));
  vector_add<<<(n + threads - 1) / threads, threads>>>(device_a, device_b, device_sum, n);
  check(cudaGetLastError());
  check(cudaMemcpy(sum.data(), device_sum, bytes, cudaMemcpyDeviceToHost));
  check(cudaFree(device_a));
  check(cudaFree(device_b));
  check(cudaFree(device_sum));

  int wrong = 0;
  for (int i = 0; i < n; i++) wrong += sum[i] != a[i] + b[i];
  printf("%d sums, %d wrong: %s\n", n, wrong, wrong ? "FAILED" : "PASSED");
  return wrong != 0;
}
