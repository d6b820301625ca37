// Grids at their limits: more threads than 32 bits count, and as many blocks as were promised.
#include <cstdio>
#include <cstring>

using Count = unsigned long long;

// Every 65,537th block reports its place.
__global__ void sample(Count* sums) {
  const Count rank = (Count(blockIdx.z) * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  if (threadIdx.x + 1 == blockDim.x && rank % 65537 == 0)
    atomicAdd(sums, 1), atomicAdd(sums + 1, rank);
}

// It keeps `kValues` numbers alive over the wait, to want many registers.
template <int kValues>
__global__ void meet(volatile Count* state) {
  unsigned values[kValues];
#pragma unroll
  for (int i = 0; i < kValues; ++i) values[i] = state[2] + i;
  if (threadIdx.x == 0) {
    atomicAdd(const_cast<Count*>(state), 1);
    for (int tries = 0; state[0] < gridDim.x && !state[1]; ++tries)
      if (tries == (gridDim.x > 64 ? 2000000 : 2000000000)) state[1] = 1;
  }
  unsigned mixed = state[2];
#pragma unroll
  for (int i = 0; i < kValues; ++i) mixed = (mixed ^ values[i]) * 31;
  if (mixed == 1) state[2] = 0;
}

Count *state, result[2];

void fetch() {
  cudaMemcpy(result, state, sizeof result, cudaMemcpyDeviceToHost);
  cudaMemset(state, 0, sizeof result);
}

void run_whole(dim3 grid, unsigned block) {
  sample<<<grid, block>>>(state);
  fetch();
  const Count samples = (Count(grid.x) * grid.y * grid.z + 65536) / 65537;
  const bool is_whole = result[0] == samples && result[1] == samples * (samples - 1) / 2 * 65537;
  printf("%s\n", is_whole ? "whole" : "not whole");
}

void run_together(void (*kernel)(volatile Count*), int block) {
  int each, processors;
  cudaOccupancyMaxActiveBlocksPerMultiprocessor(&each, kernel, block, 0);
  cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, 0);
  kernel<<<each * processors, block>>>(state);
  fetch();
  printf("%s\n", result[0] == Count(each * processors) && !result[1] ? "together" : "apart");
}

int main(int, char** arguments) {
  cudaMalloc(&state, 3 * sizeof(Count));
  cudaMemset(state, 0, 3 * sizeof(Count));
  if (!strcmp(arguments[1], "threads")) run_whole({70001, 31, 2}, 1024);
  if (!strcmp(arguments[1], "blocks")) run_whole({1000003, 1433, 3}, 1);
  if (!strcmp(arguments[1], "promises"))
    for (int block : {32, 1024}) run_together(meet<1>, block);
  if (!strcmp(arguments[1], "registers")) run_together(meet<150>, 128);
  return cudaGetLastError();
}
