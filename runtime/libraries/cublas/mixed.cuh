// GemmEx and its relatives. Without tensor cores, narrow operands are widened in the workspace.
#pragma once

#include "handle.cuh"
#include "product.cuh"
#include "tensor_product.cuh"

namespace coclpy::libraries::blas {

// A matrix, a strided batch or a table of pointers, whose element type is known only at run time.
struct Untyped {
  const void* data;
  cudaDataType type;
  int leading;
  Index stride = 0;
  bool is_table = false;

  template <typename T>
  Matrix<T> view(cublasOperation_t operation, Index rows, Index columns) const {
    if (is_table) return operand(operation, static_cast<const T* const*>(data), rows, columns, leading);
    return operand(operation, static_cast<const T*>(data), rows, columns, leading).batched(stride);
  }
};

struct MixedProduct {
  cublasOperation_t transa, transb;
  int m, n, k;
  const void* alpha;
  Untyped a, b;
  const void* beta;
  Untyped c;
  int batches;
};

template <typename Wide, typename T>
Matrix<Wide> widened(Queue queue, Matrix<T> matrix, Index batches) {
  if constexpr (std::is_same_v<Wide, T>) return matrix;
  else return copy_as<Wide>(queue, matrix, batches);
}

template <typename Wide, typename Factor>
Scalar<Wide> widened(Call call, const void* factor) {
  if constexpr (std::is_same_v<Wide, Factor>) return call.scalar<Wide>(static_cast<const Factor*>(factor));
  else return Scalar<Wide>::constant(call.read(static_cast<const Factor*>(factor)));
}

template <typename In, typename Out, typename Wide = Out, typename Factor = Wide>
void multiply_as(Call call, const MixedProduct& p) {
  require(p.batches >= 0);
  Matrix<In> a = p.a.view<In>(p.transa, p.m, p.k), b = p.b.view<In>(p.transb, p.k, p.n);
  Matrix<Out> c = p.c.view<Out>(CUBLAS_OP_N, p.m, p.n);
  Scalar<Wide> alpha = widened<Wide, Factor>(call, p.alpha), beta = widened<Wide, Factor>(call, p.beta);
  if constexpr (sizeof(In) == 2)
    if (multiply_on_tensor_cores(call, alpha, a, b, beta, c, p.batches)) return;
  Matrix<Wide> result = widened<Wide>(call, c, p.batches);
  multiply(call, alpha, widened<Wide>(call, a, p.batches), widened<Wide>(call, b, p.batches), beta, result, p.batches);
  if constexpr (!std::is_same_v<Wide, Out>) convert(call, result, c, p.batches);
}

// The pedantic and the fast variants are all met by computing in the plain type.
inline cublasComputeType_t plain(cublasComputeType_t type) {
  return type >= CUBLAS_COMPUTE_32F_FAST_16F ? CUBLAS_COMPUTE_32F : cublasComputeType_t(type & ~1);
}

inline void multiply_mixed(Call call, cublasComputeType_t compute, const MixedProduct& product) {
  static constexpr struct {
    cublasComputeType_t compute;
    cudaDataType in, out;
    void (*multiply)(Call, const MixedProduct&);
  } kCombinations[] = {
      {CUBLAS_COMPUTE_16F, CUDA_R_16F, CUDA_R_16F, multiply_as<__half, __half, float, __half>},
      {CUBLAS_COMPUTE_32I, CUDA_R_8I, CUDA_R_32I, multiply_as<signed char, int>},
      {CUBLAS_COMPUTE_32F, CUDA_R_16F, CUDA_R_16F, multiply_as<__half, __half, float>},
      {CUBLAS_COMPUTE_32F, CUDA_R_16F, CUDA_R_32F, multiply_as<__half, float>},
      {CUBLAS_COMPUTE_32F, CUDA_R_16BF, CUDA_R_16BF, multiply_as<__nv_bfloat16, __nv_bfloat16, float>},
      {CUBLAS_COMPUTE_32F, CUDA_R_16BF, CUDA_R_32F, multiply_as<__nv_bfloat16, float>},
      {CUBLAS_COMPUTE_32F, CUDA_R_8I, CUDA_R_32F, multiply_as<signed char, float>},
      {CUBLAS_COMPUTE_32F, CUDA_R_32F, CUDA_R_32F, multiply_as<float, float>},
      {CUBLAS_COMPUTE_32F, CUDA_C_32F, CUDA_C_32F, multiply_as<cuComplex, cuComplex>},
      {CUBLAS_COMPUTE_64F, CUDA_R_64F, CUDA_R_64F, multiply_as<double, double>},
      {CUBLAS_COMPUTE_64F, CUDA_C_64F, CUDA_C_64F, multiply_as<cuDoubleComplex, cuDoubleComplex>},
  };
  for (const auto& row : kCombinations)
    if (row.compute == plain(compute) && row.in == product.a.type && row.in == product.b.type && row.out == product.c.type)
      return row.multiply(call, product);
  throw Failure::not_supported;
}

inline cublasStatus_t multiply_mixed(cublasHandle_t handle, cublasComputeType_t compute, const MixedProduct& product) {
  return run(handle, [&](Call call) { multiply_mixed(call, compute, product); });
}

extern "C" {

cublasStatus_t cublasGemmStridedBatchedEx(COCLPY_GEMM_STRIDED_EX, cublasComputeType_t compute, cublasGemmAlgo_t) {
  return multiply_mixed(handle, compute,
                        {transa, transb, m, n, k, alpha, {A, Atype, lda, strideA}, {B, Btype, ldb, strideB}, beta,
                         {C, Ctype, ldc, strideC}, batchCount});
}

cublasStatus_t cublasGemmBatchedEx(COCLPY_GEMM_BATCHED_EX, cublasComputeType_t compute, cublasGemmAlgo_t) {
  return multiply_mixed(handle, compute,
                        {transa, transb, m, n, k, alpha, {A, Atype, lda, 0, true}, {B, Btype, ldb, 0, true}, beta,
                         {C, Ctype, ldc, 0, true}, batchCount});
}

cublasStatus_t cublasGemmEx(COCLPY_GEMM_EX, cublasComputeType_t compute, cublasGemmAlgo_t) {
  return multiply_mixed(handle, compute,
                        {transa, transb, m, n, k, alpha, {A, Atype, lda}, {B, Btype, ldb}, beta, {C, Ctype, ldc}, 1});
}

cublasStatus_t cublasSgemmEx(COCLPY_GEMM_SHAPE, const float* alpha, const void* A, cudaDataType Atype, int lda,
                             const void* B, cudaDataType Btype, int ldb, const float* beta, void* C,
                             cudaDataType Ctype, int ldc) {
  return cublasGemmEx(handle, transa, transb, m, n, k, alpha, A, Atype, lda, B, Btype, ldb, beta, C, Ctype, ldc,
                      CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT);
}

cublasStatus_t cublasHgemmStridedBatched(COCLPY_GEMM_SHAPE, const __half* alpha, const __half* A, int lda,
                                         long long strideA, const __half* B, int ldb, long long strideB,
                                         const __half* beta, __half* C, int ldc, long long strideC, int batchCount) {
  return cublasGemmStridedBatchedEx(handle, transa, transb, m, n, k, alpha, A, CUDA_R_16F, lda, strideA, B, CUDA_R_16F,
                                    ldb, strideB, beta, C, CUDA_R_16F, ldc, strideC, batchCount, CUBLAS_COMPUTE_16F,
                                    CUBLAS_GEMM_DEFAULT);
}

cublasStatus_t cublasHgemmBatched(COCLPY_GEMM_SHAPE, const __half* alpha, const __half* const A[], int lda,
                                  const __half* const B[], int ldb, const __half* beta, __half* const C[], int ldc,
                                  int batchCount) {
  return multiply_mixed(handle, CUBLAS_COMPUTE_16F,
                        {transa, transb, m, n, k, alpha, {A, CUDA_R_16F, lda, 0, true}, {B, CUDA_R_16F, ldb, 0, true},
                         beta, {C, CUDA_R_16F, ldc, 0, true}, batchCount});
}

cublasStatus_t cublasHgemm(COCLPY_GEMM_SHAPE, const __half* alpha, const __half* A, int lda, const __half* B, int ldb,
                           const __half* beta, __half* C, int ldc) {
  return cublasHgemmStridedBatched(handle, transa, transb, m, n, k, alpha, A, lda, 0, B, ldb, 0, beta, C, ldc, 0, 1);
}

}  // extern "C"
}  // namespace coclpy::libraries::blas
