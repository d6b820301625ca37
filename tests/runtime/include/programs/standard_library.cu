// The standard library in kernels, and definitions that code for older GPUs supplies itself.
#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <cstdio>
#include <limits>
#include <new>

using namespace std;

static_assert(sizeof(pow(1.0f, 2)) == 8 && sizeof(sqrt(2)) == 8 && sizeof(fmax(1.0f, 2.0f)) == 4,
              "");

constexpr int results = 9;

__host__ __device__ void evaluate(float x, int n, double* out) {
  const complex<float> z(x, n);
  const complex<double> w(n, -x);
  array<float, 3> values = {x, std::sqrt(x), std::exp(-x)};
  alignas(float2) char room[sizeof(float2)];
  *out++ = std::abs(z * z / (z + 1.0f));
  *out++ = std::exp(w / 4.0).imag() + std::sqrt(w).real() + std::arg(w) + std::norm(std::conj(w));
  *out++ = values[n % 3] + values.back() + values.size();
  *out++ = std::min(x, 1.0f) + std::max(n, 7) + min(n, 1u) + max(x, 0.5);
  *out++ = std::pow(x, n) + std::sqrt(n) + std::abs(-n) + std::abs(-x) + std::atan2(n, x);
  *out++ = std::ldexp(x, n) + std::lround(x) + std::fma(x, n, 1) + std::hypot(x, x);
  *out++ = std::isfinite(x) + std::isinf(numeric_limits<float>::max() * x) + std::signbit(-x);
  *out++ = (std::fpclassify(x * 1e-40f) == FP_SUBNORMAL) + std::isgreater(x, n) + isnan(x);
  *out++ = (new (room) float2{x, 2})->x + rsqrtf(x) + normcdf(x);
}

// nvcc takes these only when it builds for an old GPU.
__device__ double atomicAdd(double* address, double value) { return *address += 2 * value; }
template <class T>
__device__ T __ldg(const T* address) { return 2 * *address; }

__global__ void kernel(float x, int n, double* out) {
  evaluate(x, n, out);
  out[results] = 0;
  atomicAdd(out + results, 1.0);
  out[results] = __ldg(out + results);
  for (const long long start = clock64(); clock64() - start < 5000;) __nanosleep(1);
}

int main() {
  double *out, got[results + 1], want[results];
  cudaMalloc(&out, sizeof got);
  const dim3 blockDim(1);
  kernel<<<1, blockDim>>>(2.5f, 4, out);
  cudaMemcpy(got, out, sizeof got, cudaMemcpyDeviceToHost);
  evaluate(2.5f, 4, want);
  int agree = 0;
  for (int i = 0; i < results; ++i) agree += fabs(got[i] - want[i]) <= 1e-6 * fabs(want[i]);
  printf("%d of %d agree with the host\nown definitions give %g\n", agree, results, got[results]);
}
