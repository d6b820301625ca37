// Packed bfloat16 arithmetic, bound by the arithmetic units.
#include <cuda_bf16.h>

#include "../kernels/bench.h"

constexpr int kTerms = 128;

__global__ void iterate(const float2* __restrict__ in, float2* __restrict__ out, int pairs) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= pairs) return;
  const __nv_bfloat162 x = __float22bfloat162_rn(in[i]), half = __float2bfloat162_rn(0.5f);
  __nv_bfloat162 sum = x;
#pragma unroll
  for (int term = 0; term < kTerms; ++term) sum = __hfma2(__hmul2_rn(sum, half), x, half);
  out[i] = __bfloat1622float2(sum);
}

int main(int argc, char** argv) {
  bench::start("bfloat_polynomial", argc, argv);
  const int n = bench::large ? 1 << 25 : 1 << 17;
  auto in = bench::randomFloats(n, 1, 0, 1);
  float* out = bench::allocate<float>(n);

  float ms = bench::medianMs([&] { iterate<<<n / 512, 256>>>((float2*)in.device, (float2*)out, n / 2); });

  return bench::finish(bench::matches(out, n, 1 << 14, 0, 0.02, [&](size_t i) { return 1 / (2.0 - in[i]); }), ms);
}
