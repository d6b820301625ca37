// Code that nvcc accepts and clang by itself rejects.
#include <cstdio>
#include <cstdlib>

#include "dialect.cuh"

struct Counter {
  int count;
  __host__ __device__ Counter() : count(7) {}
  __host__ __device__ int doubled() const;
};

int Counter::doubled() const { return 2 * count; }

int host_variable = 4;
int host_only() { return 3 + host_variable; }

__host__ __device__ int never_on_device(int x) {
  if (x < 0) exit(1);
  return host_only() + x;
}

__global__ void count(int *out) {
  __shared__ Counter counters[32], /* two, in one declaration */
      spare;
  extern __shared__ int sized[32];
  register int lane = threadIdx.x;
  auto set = [=] { counters[lane].count = lane; };
  set();
  sized[lane] = 100;
  if (lane == 0) spare.count = 1000;
  __syncthreads();
#pragma unroll
  out[lane] = counters[31 - lane].doubled() + sized[31 - lane] + spare.count + from_header<Counter>();
  if (lane == 0) out[32] = __LINE__;
}

struct Cell {
  int value;
  Cell() {}
  __device__ int next();
};

int Cell::next() { return value + 1; }

__global__ void pick(int *out) {
  __shared__ Cell cells[2];
  switch (threadIdx.x) {
    case 0:
      const int chosen = max(20, 30);
      static_assert(__is_same(decltype(chosen), const int), "the types are kept");
      static_assert(__is_same(decltype(cells), Cell[2]), "the types are kept");
      cells[0].value = chosen;
      break;
    case 1:
      cells[1].value = 40;
  }
  out[threadIdx.x] = cells[threadIdx.x].next();
}

int main(int argc, char **) {
  int *out, results[33];
  int threads = 64 * argc;
  int zeros[threads] = {0};
  cudaMalloc(&out, sizeof results);
  count<<<1, dim3{threads / 2}>>>(out);
  cudaMemcpy(results, out, sizeof results, cudaMemcpyDeviceToHost);
  printf("%d %d line %d\n", results[0], results[31], results[32]);
  printf("%d %d\n", never_on_device(1), zeros[63]);

  void *bytes = out;
  bytes += sizeof(int);
  pick << <1, 2 >> > ((int *)(bytes + sizeof(int)));
  cudaMemcpy(results, (void *)out + 2 * sizeof(int), 2 * sizeof(int), cudaMemcpyDeviceToHost);
  printf("%d %d\n", results[0], results[1]);
}
