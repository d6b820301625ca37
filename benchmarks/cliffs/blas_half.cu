// flags: -lcublas
// cuBLAS's mixed-precision GEMM, which carries most of a neural network's work.
#include <cublas_v2.h>
#include <cuda_fp16.h>

#include "../kernels/bench.h"

int main(int argc, char** argv) {
  bench::start("blas_half", argc, argv);
  const int n = bench::large ? 4096 : 256;
  auto draw = [](bench::Random& r) { return __float2half(float(int(r.next() % 9) - 4)); };
  auto a = bench::randomInput<half>(n * n, 1, draw), b = bench::randomInput<half>(n * n, 2, draw);
  float* c = bench::allocate<float>(n * n);
  const float one = 1, zero = 0;
  cublasHandle_t blas;
  bool ok = cublasCreate(&blas) == CUBLAS_STATUS_SUCCESS;

  float ms = bench::medianMs([&] {
    ok &= cublasGemmEx(blas, CUBLAS_OP_T, CUBLAS_OP_N, n, n, n, &one, a.device, CUDA_R_16F, n, b.device, CUDA_R_16F, n, &zero, c,
                       CUDA_R_32F, n, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT) == CUBLAS_STATUS_SUCCESS;
  });

  ok &= bench::matches(c, n * n, 1 << 12, 0, 0, [&](size_t i) {
    double sum = 0;
    for (int k = 0; k < n; ++k) sum += __half2float(a[i % n * n + k]) * __half2float(b[i / n * n + k]);
    return sum;
  });
  return bench::finish(ok, ms);
}
