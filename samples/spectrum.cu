// Finds the frequency of a tone: coclpy run samples/spectrum.cu -lcufft
#include <cufft.h>

#include <cmath>
#include <cstdio>

constexpr int kSamples = 1000, kCycles = 440;
__managed__ float tone[kSamples];
__managed__ cufftComplex bins[kSamples / 2 + 1];

int main() {
  for (int i = 0; i < kSamples; ++i) tone[i] = std::cos(2 * M_PI * kCycles * i / kSamples);
  cufftHandle plan;
  const bool ran = !cufftPlan1d(&plan, kSamples, CUFFT_R2C, 1) && !cufftExecR2C(plan, tone, bins);
  cudaDeviceSynchronize();
  puts(ran && std::fabs(bins[kCycles].x - kSamples / 2) < 0.01f ? "PASSED" : "FAILED");
}
