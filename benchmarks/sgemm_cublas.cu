// cublasSgemm on square matrices. Build it with nvcc and with coclpy-nvcc, adding -lcublas.
#include <cublas_v2.h>

#include "kernels/bench.h"

int main(int argc, char** argv) {
  bench::start("sgemm_cublas", argc, argv);
  const size_t n = bench::large ? 4096 : 512;
  auto a = bench::randomFloats(n * n, 1, -1, 1), b = bench::randomFloats(n * n, 2, -1, 1);
  float* c = bench::allocate<float>(n * n);
  const float one = 1, zero = 0;
  cublasHandle_t handle;
  bool ok = cublasCreate(&handle) == CUBLAS_STATUS_SUCCESS;

  float ms = bench::medianMs([&] {
    ok &= cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one, a.device, n, b.device, n, &zero, c, n) ==
          CUBLAS_STATUS_SUCCESS;
  });
  cublasDestroy(handle);

  auto element = [&](size_t i) {
    double sum = 0;
    for (size_t k = 0; k < n; ++k) sum += double(a[k * n + i % n]) * b[i / n * n + k];
    return sum;
  };
  return bench::finish(ok && bench::matches(c, n * n, 4096, 1e-3, 1e-5, element), ms);
}
