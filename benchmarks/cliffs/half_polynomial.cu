// Packed half arithmetic: a long Horner chain on half2, bound by the arithmetic units.
#include <cuda_fp16.h>

#include "../kernels/bench.h"

constexpr int kTerms = 128;

__global__ void horner(const float2* __restrict__ in, float2* __restrict__ out, int pairs) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= pairs) return;
  const half2 x = __float22half2_rn(in[i]);
  half2 y = __float2half2_rn(0);
#pragma unroll
  for (int k = 0; k < kTerms; ++k) y = __hfma2(y, x, __float2half2_rn(1 + k % 4 * 0.25f));
  out[i] = __half22float2(y);
}

int main(int argc, char** argv) {
  bench::start("half_polynomial", argc, argv);
  const int n = bench::large ? 32000000 : 200000;
  auto in = bench::randomFloats(n, 1, -0.5f, 0.5f);
  float* out = bench::allocate<float>(n);

  float ms = bench::medianMs([&] { horner<<<(n / 2 + 255) / 256, 256>>>((float2*)in.device, (float2*)out, n / 2); });

  bool ok = bench::matches(out, n, 1 << 14, 0.01, 0, [&](size_t i) {
    double y = 0;
    for (int k = 0; k < kTerms; ++k) y = y * in[i] + 1 + k % 4 * 0.25;
    return y;
  });
  return bench::finish(ok, ms);
}
