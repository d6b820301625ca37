#include "project.h"

static __device__ int step;

static __global__ void apply(int *values) { values[threadIdx.x] = scaled(values[threadIdx.x]) + step; }

int apply_scale(int *values) {
  int count = OFFSET;
  cudaMemcpyToSymbol(step, &count, sizeof count);
  apply<<<1, 4>>>(values);
  cudaMemcpyFromSymbol(&count, calls, sizeof count);
  return count;
}
