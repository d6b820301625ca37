// The bandwidth of 128 MiB copies between host and device. Build it with nvcc too, and compare.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <vector>

constexpr size_t kBytes = 128 << 20;

void measure(const char* name, void* to, const void* from) {
  double best = 1e9;
  for (int run = 0; run < 7; ++run) {
    const auto start = std::chrono::steady_clock::now();
    cudaMemcpy(to, from, kBytes, cudaMemcpyDefault);
    cudaDeviceSynchronize();
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
    best = std::min(best, elapsed.count());
  }
  printf("%-20s %5.1f GB/s\n", name, kBytes / best / 1e9);
}

int main() {
  std::vector<char> pageable(kBytes, 1);
  char *device, *pinned;
  cudaMalloc(&device, kBytes);
  cudaMallocHost(&pinned, kBytes);
  measure("pageable to device", device, pageable.data());
  measure("device to pinned", pinned, device);
  measure("pinned to device", device, pinned);
  pageable.back() = 0;
  measure("device to pageable", pageable.data(), device);
  return cudaGetLastError() != cudaSuccess || pageable.back() != 1;
}
