// Release 0.1.0 made the files beside this one, which are never made again:
//   coclpy-nvcc -fatbin module.cu; coclpy-nvcc -cubin module.cu; coclpy-nvcc -ptx module.cu
// Between them, the kernels take every kind of argument and have every form.
#include <cassert>
#include <cstdio>

struct Span {
  int *values;
  int count;
};

__device__ int primes[4] = {2, 3, 5, 7};
__device__ int *third_prime = &primes[2];
__constant__ double factor = 1.5;

extern "C" __global__ void fill(Span span, int step) {
  if (threadIdx.x < span.count) span.values[threadIdx.x] = threadIdx.x * step + *third_prime;
}

extern "C" __global__ void sum(const int *values, unsigned long long *total) {
  extern __shared__ int partial[];
  int value = values[threadIdx.x];
  for (int step = 16; step; step /= 2) value += __shfl_down_sync(~0u, value, step);
  if (threadIdx.x % 32 == 0) partial[threadIdx.x / 32] = value;
  __syncthreads();
  if (threadIdx.x < blockDim.x / 32) atomicAdd(total, partial[threadIdx.x]);
}

extern "C" __global__ void report(const unsigned long long *total, int index) {
  volatile int *copy = (int *)malloc(4 * sizeof(int));
  copy[index] = primes[index];
  printf("%s %llu %d %.1f\n", "total", *total, copy[index], *total * factor);
  free((void *)copy);
}

extern "C" __global__ void check(int value) { assert(value > 0); }
