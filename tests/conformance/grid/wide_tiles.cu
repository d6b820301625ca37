// Tiles of several warps reduce, scan and broadcast, while other tiles of the block do not.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

#include <cstdio>
#include <cuda/atomic>

namespace cg = cooperative_groups;

constexpr int kThreads = 256;

struct Results {
  int sum, inclusive, exclusive, chosen, place;
  double most;
};

__host__ __device__ int value_of(int thread) { return thread * 37 % 101 - 20; }

template <int Size>
__global__ void trade(Results* results, int* counters) {
  __shared__ cg::block_tile_memory<kThreads> memory;
  const auto tile = cg::tiled_partition<Size>(cg::this_thread_block(memory));
  if (tile.meta_group_rank() == 1) return;
  const int value = value_of(threadIdx.x);
  Results& own = results[threadIdx.x];
  own.sum = cg::reduce(tile, value, cg::plus<int>());
  own.most = cg::reduce(tile, value / 4.0, cg::greater<double>());
  own.inclusive = cg::inclusive_scan(tile, value);
  own.exclusive = cg::exclusive_scan(tile, value);
  own.chosen = tile.shfl(value, Size - 3);
  cuda::atomic_ref<int, cuda::thread_scope_device> places(counters[0]), total(counters[1]);
  own.place = cg::exclusive_scan_update(tile, places, 1);
  cg::reduce_update_async(tile, total, value, cg::plus<int>());
}

template <int Size>
void check() {
  Results *on_device, results[kThreads];
  int *counters, counted[2];
  cudaMalloc(&on_device, sizeof results);
  cudaMalloc(&counters, sizeof counted);
  cudaMemset(counters, 0, sizeof counted);
  trade<Size><<<1, kThreads>>>(on_device, counters);
  cudaMemcpy(results, on_device, sizeof results, cudaMemcpyDeviceToHost);
  cudaMemcpy(counted, counters, sizeof counted, cudaMemcpyDeviceToHost);
  int wrong = 0, total = 0, takers[kThreads] = {};
  for (int thread = 0; thread < kThreads; ++thread) {
    if (thread / Size == 1) continue;
    const int first = thread / Size * Size;
    int sum = 0, before = 0, most = -99;
    for (int other = first; other < first + Size; ++other) {
      sum += value_of(other);
      if (other < thread) before += value_of(other);
      if (value_of(other) > most) most = value_of(other);
    }
    const Results& got = results[thread];
    wrong += got.sum != sum || got.most != most / 4.0 || got.exclusive != before ||
             got.inclusive != before + value_of(thread) || got.chosen != value_of(first + Size - 3) ||
             got.place != results[first].place + thread - first || takers[got.place % kThreads]++;
    total += value_of(thread);
  }
  printf("tiles of %d: %d wrong, %d places, total off by %d\n", Size, wrong, counted[0], counted[1] - total);
}

int main() {
  check<16>();
  check<64>();
  check<256>();
  return cudaGetLastError();
}
