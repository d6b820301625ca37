// Blocks that wait for each other: coclpy run samples/grid_sync.cu
#include <cooperative_groups.h>

#include <cstdio>

__managed__ int arrived, saw_all;

__global__ void meet() {
  atomicAdd(&arrived, 1);
  const auto grid = cooperative_groups::this_grid();
  grid.sync();
  atomicAdd(&saw_all, arrived == grid.size());
}

int main() {
  int processors;
  cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, 0);
  cudaLaunchCooperativeKernel(meet, processors, 64, nullptr);
  puts(!cudaDeviceSynchronize() && saw_all == processors * 64 ? "PASSED" : "FAILED");
}
