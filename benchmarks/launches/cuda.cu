// Launches through CUDA's runtime, to set beside opencl.cpp.
#include "timing.h"

__global__ void tick(unsigned* states, unsigned key) { states[threadIdx.x] += key; }

int main() {
  unsigned* states;
  cudaMalloc(&states, 32 * sizeof *states);
  time_launches([&](unsigned key) { tick<<<1, 32>>>(states, key); }, cudaDeviceSynchronize);
  return cudaGetLastError();
}
