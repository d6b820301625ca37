// Callbacks widen a strided input of bytes, and store the squared sizes of its spectrum.
#include <cufftXt.h>

#include <complex>
#include <cstdio>

constexpr int kLength = 12, kBins = kLength / 2 + 1, kBatch = 3, kStride = 2, kDistance = 30, kOutDistance = 8;

__device__ cufftReal widen(void* in, size_t offset, void* scale, void*) {
  return static_cast<signed char*>(in)[offset] * *static_cast<float*>(scale);
}
__device__ void keep_power(void* out, size_t offset, cufftComplex it, void*, void*) {
  static_cast<float*>(out)[offset] = it.x * it.x + it.y * it.y;
}
__device__ cufftCallbackLoadR load = widen;
__device__ cufftCallbackStoreC store = keep_power;

int main() {
  signed char* in;
  float *out, *scale;
  cudaMallocManaged(&in, kBatch * kDistance);
  cudaMallocManaged(&out, kBatch * kOutDistance * sizeof(float));
  cudaMallocManaged(&scale, sizeof(float));
  for (int i = 0; i < kBatch * kDistance; ++i) in[i] = i * i % 23 - 11;
  *scale = 0.5f;
  void *loader, *storer;
  cudaMemcpyFromSymbol(&loader, load, sizeof loader);
  cudaMemcpyFromSymbol(&storer, store, sizeof storer);
  cufftHandle plan;
  int length = kLength;
  cufftPlanMany(&plan, 1, &length, &length, kStride, kDistance, &length, 1, kOutDistance, CUFFT_R2C, kBatch);
  const bool is_checked = cufftXtSetCallback(plan, &loader, CUFFT_CB_LD_COMPLEX, nullptr) == CUFFT_INVALID_TYPE;
  cufftXtSetCallback(plan, &loader, CUFFT_CB_LD_REAL, (void**)&scale);
  cufftXtSetCallback(plan, &storer, CUFFT_CB_ST_COMPLEX, nullptr);
  if (cufftExecR2C(plan, (cufftReal*)in, (cufftComplex*)out) || cudaDeviceSynchronize()) return 1;
  int right = 0;
  for (int line = 0; line < kBatch; ++line)
    for (int bin = 0; bin < kBins; ++bin) {
      std::complex<double> sum;
      for (int i = 0; i < kLength; ++i)
        sum += 0.5 * in[line * kDistance + i * kStride] * std::polar(1.0, -2 * M_PI * i * bin / kLength);
      right += std::abs(out[line * kOutDistance + bin] - std::norm(sum)) < 1e-2;
    }
  printf("%d %d\n", is_checked, right);
}
