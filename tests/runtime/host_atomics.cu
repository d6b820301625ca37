// Another host thread adds to a managed counter while kernels do. Prints the additions lost, or
// the error. With an argument, the kernel adds under a lock, so it may wait.
#include <atomic>
#include <cstdio>
#include <cuda/atomic>
#include <thread>

__global__ void add(int* counter) {
  for (int turn = 0; turn < 50; ++turn) atomicAdd_system(counter, 1);
}

__global__ void add_under_lock(int* counter) {
  cuda::atomic_ref<int> lock(counter[1]);
  if (threadIdx.x) return;
  while (lock.exchange(1)) {}
  for (int turn = 0; turn < 50 * 64; ++turn) atomicAdd_system(counter, 1);
  lock.store(0);
}

int main(int count, char**) {
  constexpr int kLaunches = 40, kBlocks = 16;
  int* counter;
  unsigned added = 0;
  cudaMallocManaged(&counter, 2 * sizeof(int));
  counter[0] = counter[1] = 0;
  std::atomic<bool> is_over = false;
  std::thread adder([&] {
    for (; !is_over; ++added) __atomic_fetch_add(counter, 1, __ATOMIC_RELAXED);
  });
  for (int launch = 0; launch < kLaunches; ++launch)
    (count > 1 ? add_under_lock : add)<<<kBlocks, 64>>>(counter);
  const cudaError_t error = cudaDeviceSynchronize();
  is_over = true;
  adder.join();
  error ? puts(cudaGetErrorName(error))
        : printf("lost %u\n", added + kLaunches * kBlocks * 64 * 50 - *counter);
}
