// A device-wide scan of a thousand tiles, each of which waits for those before it.
#include <cstdio>
#include <cub/device/device_scan.cuh>
#include <vector>

int main() {
  const int n = 4000003;
  std::vector<int> host(n, 1);
  int* data;
  void* storage = nullptr;
  size_t bytes;
  cudaMalloc(&data, n * sizeof(int));
  cudaMemcpy(data, host.data(), n * sizeof(int), cudaMemcpyHostToDevice);
  cub::DeviceScan::InclusiveSum(storage, bytes, data, data, n);
  cudaMalloc(&storage, bytes);
  cub::DeviceScan::InclusiveSum(storage, bytes, data, data, n);
  cudaMemcpy(host.data(), data, n * sizeof(int), cudaMemcpyDeviceToHost);
  int wrong = 0;
  for (int i = 0; i < n; ++i) wrong += host[i] != i + 1;
  printf("%d wrong\n", wrong);
}
