// Small launches of a kernel that holds an assert, each waited for, as test suites and frameworks make them.
#include <cassert>

#include "../kernels/bench.h"

constexpr int kLaunches = 100, kCount = 4096;

__global__ void count(int* values, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  assert(i < n);
  ++values[i];
}

int main(int argc, char** argv) {
  bench::start("asserting_launches", argc, argv);
  int* values = bench::allocate<int>(kCount);

  int launches = 0;
  float ms = bench::medianMs([&] {
    for (int i = 0; i < kLaunches; ++i, ++launches) {
      count<<<kCount / 256, 256>>>(values, kCount);
      CHECK(cudaDeviceSynchronize());
    }
  });

  return bench::finish(bench::matches(values, kCount, kCount, 0, 0, [&](size_t) { return launches - 1; }), ms);
}
