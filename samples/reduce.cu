// Sums a million numbers with warp shuffles and checks the result.    coclpy run samples/reduce.cu
#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <vector>

__device__ int warp_sum(int value) {
  for (int offset = warpSize / 2; offset > 0; offset /= 2)
    value += __shfl_down_sync(0xffffffff, value, offset);
  return value;
}

extern "C" __global__ void reduce(const int *values, int *total, int n) {
  __shared__ int warp_sums[32];
  int lane = threadIdx.x % warpSize, warp = threadIdx.x / warpSize;

  int sum = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    sum += values[i];
  sum = warp_sum(sum);
  if (lane == 0) warp_sums[warp] = sum;
  __syncthreads();

  if (warp == 0) {
    sum = warp_sum(lane < blockDim.x / warpSize ? warp_sums[lane] : 0);
    if (lane == 0) atomicAdd(total, sum);
  }
}

static void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  fprintf(stderr, "CUDA error: %s\n", cudaGetErrorString(status));
  exit(1);
}

int main() {
  const int n = 1000000;
  std::vector<int> values(n);
  for (int i = 0; i < n; i++) values[i] = i % 1000;

  int *device_values, *device_total, total;
  check(cudaMalloc(&device_values, n * sizeof(int)));
  check(cudaMalloc(&device_total, sizeof(int)));
  check(cudaMemcpy(device_values, values.data(), n * sizeof(int), cudaMemcpyHostToDevice));
  check(cudaMemset(device_total, 0, sizeof(int)));
  reduce<<<64, 256>>>(device_values, device_total, n);
  check(cudaGetLastError());
  check(cudaMemcpy(&total, device_total, sizeof(int), cudaMemcpyDeviceToHost));
  check(cudaFree(device_values));
  check(cudaFree(device_total));

  cudaDeviceProp device;
  check(cudaGetDeviceProperties(&device, 0));
  int expected = std::accumulate(values.begin(), values.end(), 0);
  printf("%s: sum %d, expected %d: %s\n", device.name, total, expected,
         total == expected ? "PASSED" : "FAILED");
  return total != expected;
}
