// Black and Scholes's option prices, with the accurate exp, log and erf.
#include "bench.h"

constexpr int kMaturities = 16;

template <typename T>
__host__ __device__ T total_price(T spot) {
  const T strike = 1, rate = T(0.03), volatility = T(0.3);
  T sum = 0;
  for (int month = 1; month <= kMaturities; ++month) {
    const T years = month * T(0.125), spread = volatility * sqrt(years);
    const T high = (log(spot + years) + (rate + volatility * volatility / 2) * years) / spread;
    sum += spot * (1 + erf(high * T(0.70710678))) - strike * exp(-rate * years * spot) * erf((high - spread) * T(0.70710678));
  }
  return sum;
}

__global__ void price(const float* __restrict__ spots, float* __restrict__ out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = total_price(spots[i]);
}

int main(int argc, char** argv) {
  bench::start("accurate_math", argc, argv);
  const int n = bench::large ? 16000000 : 100000;
  auto in = bench::randomFloats(n, 1, 0.8f, 2);
  float* out = bench::allocate<float>(n);

  float ms = bench::medianMs([&] { price<<<(n + 255) / 256, 256>>>(in.device, out, n); });

  return bench::finish(bench::matches(out, n, 1 << 14, 0, 1e-5, [&](size_t i) { return total_price(double(in[i])); }), ms);
}
