// Four-bit weights times eight-bit activations with __dp4a, a warp to a row: the inner loop of language-model inference.
#include "../kernels/bench.h"

constexpr int kWords = 512, kBatch = 8;  // a word holds eight weights

__global__ void __launch_bounds__(128) multiply(const unsigned* __restrict__ weights, const int2* __restrict__ x, int* __restrict__ out) {
  const int row = blockIdx.x * 4 + threadIdx.x / 32, lane = threadIdx.x % 32;
  int sums[kBatch] = {};
  for (int w = lane; w < kWords; w += 32) {
    const unsigned word = weights[size_t(row) * kWords + w];
    const int low = __vsubss4(word & 0x0f0f0f0f, 0x08080808), high = __vsubss4(word >> 4 & 0x0f0f0f0f, 0x08080808);
#pragma unroll
    for (int b = 0; b < kBatch; ++b) {
      const int2 v = x[b * kWords + w];
      sums[b] = __dp4a(high, v.y, __dp4a(low, v.x, sums[b]));
    }
  }
#pragma unroll
  for (int b = 0; b < kBatch; ++b) {
    for (int mask = 16; mask; mask /= 2) sums[b] += __shfl_xor_sync(~0u, sums[b], mask);
    if (lane == 0) out[row * kBatch + b] = sums[b];
  }
}

int main(int argc, char** argv) {
  bench::start("quantised_dot", argc, argv);
  const int rows = bench::large ? 131072 : 2048;
  auto draw = [](bench::Random& r) { return r.next(); };
  auto weights = bench::randomInput<unsigned>(size_t(rows) * kWords, 1, draw), x = bench::randomInput<unsigned>(kBatch * kWords * 2, 2, draw);
  int* out = bench::allocate<int>(rows * kBatch);

  float ms = bench::medianMs([&] { multiply<<<rows / 4, 128>>>(weights.device, (int2*)x.device, out); });

  bool ok = bench::matches(out, rows * kBatch, 1 << 12, 0, 0, [&](size_t i) {
    int sum = 0;
    for (int w = 0; w < kWords; ++w)
      for (int k = 0; k < 8; ++k)
        sum += (int(weights[i / kBatch * kWords + w] >> (k % 4 * 8 + k / 4 * 4) & 15) - 8) *
               (signed char)(x[(i % kBatch * kWords + w) * 2 + k / 4] >> (k % 4 * 8));
    return sum;
  });
  return bench::finish(ok, ms);
}
