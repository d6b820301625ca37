// The accurate single-precision math functions, bound by arithmetic.
#include "../kernels/bench.h"

constexpr int kRounds = 8;

template <typename T>
__host__ __device__ T mix(T x) {
  T sum = 0;
  for (int r = 1; r <= kRounds; ++r) {
    const T v = x + T(0.125) * r;
    sum += erfc(v) + log(v) * exp(-v) + sin(3 * v) / sqrt(v) + tanh(v) + pow(v, x) + atan2(v, x);
  }
  return sum;
}

__global__ void evaluate(const float* __restrict__ in, float* __restrict__ out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = mix(in[i]);
}

int main(int argc, char** argv) {
  bench::start("special_functions", argc, argv);
  const int n = bench::large ? 8000000 : 100000;
  auto in = bench::randomFloats(n, 1, 0.1f, 2);
  float* out = bench::allocate<float>(n);

  float ms = bench::medianMs([&] { evaluate<<<(n + 255) / 256, 256>>>(in.device, out, n); });

  return bench::finish(bench::matches(out, n, 1 << 14, 0, 1e-5, [&](size_t i) { return mix(double(in[i])); }), ms);
}
