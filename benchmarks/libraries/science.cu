// flags: -lcufft -lcusparse -lcusolver -lcublas
// Times of the math libraries on large problems. Their results are checked by the tests.
#include <cublas_v2.h>
#include <cufft.h>
#include <cusolverDn.h>
#include <cusparse.h>

#include "../kernels/bench.h"

template <class Work>
void report(const char* name, Work work) {
  bool ok = true;
  const float ms = bench::medianMs([&] { ok &= work() == 0; });
  printf("%s %s %.4f\n", name, ok ? "ok" : "FAILED", ms);
}

void transforms() {
  const int side = bench::large ? 4096 : 256;
  auto* signal = bench::allocate<cufftComplex>(side * side);
  auto* spectrum = bench::allocate<cufftComplex>(side * side);
  cudaMemset(signal, 0, side * side * sizeof *signal);
  cufftHandle plan;
  const auto forward = [&] { return cufftExecC2C(plan, signal, spectrum, CUFFT_FORWARD); };
  cufftPlan1d(&plan, side * side, CUFFT_C2C, 1);
  report("fft_long", forward);
  cufftPlan1d(&plan, 1024, CUFFT_C2C, side * side / 1024);
  report("fft_batch", forward);
  cufftPlan2d(&plan, side, side, CUFFT_C2C);
  report("fft_2d", forward);
}

void sparse_products() {
  const int rows = bench::large ? 1 << 21 : 1 << 14, per_row = 24, width = 16;
  int next = 0;
  const auto offsets = bench::randomInput<int>(rows + 1, 1, [&](auto&) { return per_row * next++; });
  next = 0;
  const auto columns = bench::randomInput<int>(rows * per_row, 2, [&](bench::Random& random) {
    const int row = next / per_row, place = next++ % per_row;
    return std::min(row, rows - 64 * per_row) + 64 * place + int(random.next() % 64);
  });
  const auto values = bench::randomInput<float>(rows * per_row, 3, [](auto&) { return 1.0f; });
  float *x = values.device, *y = bench::allocate<float>(rows * width), one = 1, zero = 0;
  char* buffer = bench::allocate<char>(64 << 20);
  cusparseHandle_t handle;
  cusparseSpMatDescr_t matrix;
  cusparseDnVecDescr_t in, out;
  cusparseDnMatDescr_t left, right;
  cusparseCreate(&handle);
  cusparseCreateCsr(&matrix, rows, rows, rows * per_row, offsets.device, columns.device, values.device,
                    CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_32F);
  cusparseCreateDnVec(&in, rows, x, CUDA_R_32F);
  cusparseCreateDnVec(&out, rows, y, CUDA_R_32F);
  cusparseCreateDnMat(&right, rows, width, width, x, CUDA_R_32F, CUSPARSE_ORDER_ROW);
  cusparseCreateDnMat(&left, rows, width, width, y, CUDA_R_32F, CUSPARSE_ORDER_ROW);
  const auto plain = CUSPARSE_OPERATION_NON_TRANSPOSE;
  report("spmv", [&] {
    return cusparseSpMV(handle, plain, &one, matrix, in, &zero, out, CUDA_R_32F, CUSPARSE_SPMV_ALG_DEFAULT, buffer);
  });
  report("spmm", [&] {
    return cusparseSpMM(handle, plain, plain, &one, matrix, right, &zero, left, CUDA_R_32F,
                        CUSPARSE_SPMM_ALG_DEFAULT, buffer);
  });
}

void dense() {
  const int n = bench::large ? 4096 : 256, order = n / 2;
  const auto a = bench::randomInput<float>(n * n, 4, [](bench::Random& random) { return random.next() % 99 / 99.0f; });
  float *c = bench::allocate<float>(n * n), *work = bench::allocate<float>(n * n), one = 1, zero = 0;
  int* pivots = bench::allocate<int>(n + 1);
  cublasHandle_t blas;
  cusolverDnHandle_t solver;
  cublasCreate(&blas);
  cusolverDnCreate(&solver);
  report("sgemm", [&] {
    return cublasSgemm(blas, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one, a.device, n, a.device, n, &zero, c, n);
  });
  report("getrf", [&] {
    cudaMemcpy(c, a.device, order * order * sizeof *c, cudaMemcpyDeviceToDevice);
    return cusolverDnSgetrf(solver, order, order, c, order, work, pivots, pivots + n);
  });
}

int main(int argc, char** argv) {
  bench::start("science", argc, argv);
  transforms();
  sparse_products();
  dense();
}
