// The atomics that CuPy adds to CUDA's.
#pragma once

__device__ inline long long atomicAdd(long long *address, long long value) {
  return atomicAdd(reinterpret_cast<unsigned long long *>(address), value);
}
__device__ inline long atomicAdd(long *address, long value) {
  return atomicAdd(reinterpret_cast<unsigned long long *>(address), value);
}
