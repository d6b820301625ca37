// The host adds to a managed counter while a kernel does, and no addition is lost.
#include <cstdio>
#include <cuda/atomic>

constexpr int kBlocks = 64, kThreads = 64, kTurns = 20, kHostTurns = 2000000;

__global__ void add(int* counter) {
  for (int turn = 0; turn < kTurns; ++turn) atomicAdd_system(counter, 1);
}

__global__ void add_through_reference(int* counter) {
  for (int turn = 0; turn < kTurns; ++turn)
    cuda::atomic_ref<int>(*counter).fetch_add(1, cuda::memory_order_relaxed);
}

int main() {
  int* counter;
  cudaMallocManaged(&counter, sizeof(int));
  for (auto kernel : {add, add, add_through_reference, add_through_reference}) {
    *counter = 0;
    kernel<<<kBlocks, kThreads>>>(counter);
    for (int turn = 0; turn < kHostTurns; ++turn) __atomic_fetch_add(counter, 1, __ATOMIC_RELAXED);
    cudaDeviceSynchronize();
    printf("lost %d\n", kBlocks * kThreads * kTurns + kHostTurns - *counter);
  }
  return cudaGetLastError();
}
