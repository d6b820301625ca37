// A filter whose taps the host puts in __constant__ memory.
#include "bench.h"

constexpr int kTaps = 65, kThreads = 256;
__constant__ float taps[kTaps];

__global__ void filter(const float* __restrict__ in, float* __restrict__ out) {
  __shared__ float tile[kThreads + kTaps - 1];
  const size_t first = size_t(blockIdx.x) * kThreads;
  for (int i = threadIdx.x; i < kThreads + kTaps - 1; i += kThreads) tile[i] = in[first + i];
  __syncthreads();
  float sum = 0;
#pragma unroll
  for (int t = 0; t < kTaps; ++t) sum += taps[t] * tile[threadIdx.x + t];
  out[first + threadIdx.x] = sum;
}

int main(int argc, char** argv) {
  bench::start("constant_table", argc, argv);
  const int n = bench::large ? 1 << 26 : 1 << 19;
  auto in = bench::randomFloats(n + kTaps, 1, 0, 1);
  float weights[kTaps], *out = bench::allocate<float>(n);
  for (int t = 0; t < kTaps; ++t) weights[t] = 1.0f / (1 + t);
  CHECK(cudaMemcpyToSymbol(taps, weights, sizeof weights));

  float ms = bench::medianMs([&] { filter<<<n / kThreads, kThreads>>>(in.device, out); });

  bool ok = bench::matches(out, n, 1 << 14, 0, 1e-5, [&](size_t i) {
    double sum = 0;
    for (int t = 0; t < kTaps; ++t) sum += double(weights[t]) * in[i + t];
    return sum;
  });
  return bench::finish(ok, ms);
}
