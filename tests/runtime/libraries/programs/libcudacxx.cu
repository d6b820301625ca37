// libcu++'s atomics, complex numbers and stream reference.
#include <cuda/atomic>
#include <cuda/std/complex>
#include <cuda/stream_ref>

#include "expect.h"

constexpr int kThreads = 64, kBlocks = 5;

__global__ void count(int* totals) {
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  cuda::atomic_ref<int, cuda::thread_scope_device>(totals[0]).fetch_add(2, cuda::memory_order_relaxed);
  cuda::atomic_ref<int>(totals[1]).fetch_max(id);
  cuda::atomic_ref<int, cuda::thread_scope_device> third(totals[2]);
  for (int seen = third.load(); !third.compare_exchange_weak(seen, seen + 3);) {}
  if (id == 0) totals[3] = abs(cuda::std::complex<float>(2, 1) * cuda::std::complex<float>(2, 1)) + 0.5f;
}

int main() {
  thrust::device_vector<int> totals(4);
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  count<<<kBlocks, kThreads, 0, stream>>>(totals.data().get());
  cuda::stream_ref(stream).wait();
  const int threads = kBlocks * kThreads;
  expect("atomics and complex", totals, {2 * threads, threads - 1, 3 * threads, 5});
  return finish();
}
