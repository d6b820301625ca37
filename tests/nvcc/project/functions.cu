// Device code that another source calls, and a kernel whose name that source also uses.
#include "project.h"

__constant__ int factor;
__device__ int calls;
static __device__ int step = 1;

__device__ int scaled(int value) {
  atomicAdd(&calls, 1);
  return value * factor;
}

static __global__ void apply(int *values) { values[threadIdx.x] += step; }

void set_factor(int value) { cudaMemcpyToSymbol(factor, &value, sizeof value); }
void add_one(int *values) { apply<<<1, 4>>>(values); }
