// The host reads, writes and passes on the addresses of __managed__ variables.
#include <cstdio>

struct Pair {
  int first, second;
};

__managed__ int total = 5;
__device__ __managed__ int values[4] = {1, 2, 3, 4};
namespace inner {
__managed__ Pair pair;
}

struct View {
  int *data;
};

__global__ void add(View view, int *second) {
  atomicAdd(&total, view.data[threadIdx.x]);
  values[threadIdx.x] *= 2;
  if (threadIdx.x == 0) *second = inner::pair.first + 1;
}

int main(int argc, char **) {
  values[2] += 10;
  (argc > 1 ? inner::pair.second : inner::pair.first) = 41;
  View view;
  view.data = values;
  add<<<1, 4>>>(view, &inner::pair.second);
  cudaDeviceSynchronize();
  printf("%d %d %d %d\n", total, values[0], values[2], inner::pair.second);
}
