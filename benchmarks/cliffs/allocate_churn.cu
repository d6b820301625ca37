// Large temporaries that are allocated, used and freed in a loop, as Thrust code does.
#include "../kernels/bench.h"

__global__ void fill(int* out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = i;
}

__global__ void sample(const int* in, int* out, int stride) { out[threadIdx.x] = in[threadIdx.x * stride]; }

int main(int argc, char** argv) {
  bench::start("allocate_churn", argc, argv);
  const int n = bench::large ? 1 << 27 : 1 << 22;
  int* out = bench::allocate<int>(256);

  float ms = bench::medianMs([&] {
    int* temporary;
    CHECK(cudaMalloc(&temporary, n * sizeof(int)));
    fill<<<n / 256, 256>>>(temporary, n);
    sample<<<1, 256>>>(temporary, out, n / 256);
    CHECK(cudaFree(temporary));
  });

  return bench::finish(bench::matches(out, 256, 256, 0, 0, [&](size_t i) { return double(i * (n / 256)); }), ms);
}
