/* What cublas_v2.h and the legacy cublas.h share. Include one of those. */
#pragma once
#define CUBLAS_API_H_

#include <stddef.h>

#include "cuComplex.h"
#include "cuda_runtime.h"
#include "library_types.h"
#ifdef __cplusplus
#include "cuda_bf16.h"
#include "cuda_fp16.h"
#endif

#define CUBLAS_VER_MAJOR 12
#define CUBLAS_VER_MINOR 9
#define CUBLAS_VER_PATCH 1
#define CUBLAS_VERSION (CUBLAS_VER_MAJOR * 10000 + CUBLAS_VER_MINOR * 100 + CUBLAS_VER_PATCH)

typedef struct cublasContext* cublasHandle_t;
typedef cudaDataType cublasDataType_t;

typedef enum {
  CUBLAS_STATUS_SUCCESS = 0,
  CUBLAS_STATUS_NOT_INITIALIZED = 1,
  CUBLAS_STATUS_ALLOC_FAILED = 3,
  CUBLAS_STATUS_INVALID_VALUE = 7,
  CUBLAS_STATUS_ARCH_MISMATCH = 8,
  CUBLAS_STATUS_MAPPING_ERROR = 11,
  CUBLAS_STATUS_EXECUTION_FAILED = 13,
  CUBLAS_STATUS_INTERNAL_ERROR = 14,
  CUBLAS_STATUS_NOT_SUPPORTED = 15,
  CUBLAS_STATUS_LICENSE_ERROR = 16
} cublasStatus_t;

typedef enum { CUBLAS_FILL_MODE_LOWER, CUBLAS_FILL_MODE_UPPER, CUBLAS_FILL_MODE_FULL } cublasFillMode_t;
typedef enum { CUBLAS_DIAG_NON_UNIT, CUBLAS_DIAG_UNIT } cublasDiagType_t;
typedef enum { CUBLAS_SIDE_LEFT, CUBLAS_SIDE_RIGHT } cublasSideMode_t;
typedef enum { CUBLAS_OP_N, CUBLAS_OP_T, CUBLAS_OP_C, CUBLAS_OP_HERMITAN = 2, CUBLAS_OP_CONJG } cublasOperation_t;
typedef enum { CUBLAS_POINTER_MODE_HOST, CUBLAS_POINTER_MODE_DEVICE } cublasPointerMode_t;
typedef enum { CUBLAS_ATOMICS_NOT_ALLOWED, CUBLAS_ATOMICS_ALLOWED } cublasAtomicsMode_t;

typedef enum {
  CUBLAS_DEFAULT_MATH = 0,
  CUBLAS_TENSOR_OP_MATH = 1,
  CUBLAS_PEDANTIC_MATH = 2,
  CUBLAS_TF32_TENSOR_OP_MATH = 3,
  CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION = 16
} cublasMath_t;

typedef enum {
  CUBLAS_COMPUTE_16F = 64, CUBLAS_COMPUTE_16F_PEDANTIC,
  CUBLAS_COMPUTE_32F = 68, CUBLAS_COMPUTE_32F_PEDANTIC,
  CUBLAS_COMPUTE_64F = 70, CUBLAS_COMPUTE_64F_PEDANTIC,
  CUBLAS_COMPUTE_32I = 72, CUBLAS_COMPUTE_32I_PEDANTIC,
  CUBLAS_COMPUTE_32F_FAST_16F = 74, CUBLAS_COMPUTE_32F_FAST_16BF,
  CUBLAS_COMPUTE_32F_FAST_TF32 = 77
} cublasComputeType_t;

#define COCLPY_ALGORITHMS_0_TO_15(suffix, first)                                                          \
  CUBLAS_GEMM_ALGO0##suffix = first, CUBLAS_GEMM_ALGO1##suffix, CUBLAS_GEMM_ALGO2##suffix,                \
  CUBLAS_GEMM_ALGO3##suffix, CUBLAS_GEMM_ALGO4##suffix, CUBLAS_GEMM_ALGO5##suffix, CUBLAS_GEMM_ALGO6##suffix, \
  CUBLAS_GEMM_ALGO7##suffix, CUBLAS_GEMM_ALGO8##suffix, CUBLAS_GEMM_ALGO9##suffix,                        \
  CUBLAS_GEMM_ALGO10##suffix, CUBLAS_GEMM_ALGO11##suffix, CUBLAS_GEMM_ALGO12##suffix,                     \
  CUBLAS_GEMM_ALGO13##suffix, CUBLAS_GEMM_ALGO14##suffix, CUBLAS_GEMM_ALGO15##suffix

/* Hints: every one selects the same code. */
typedef enum {
  CUBLAS_GEMM_DFALT = -1,
  CUBLAS_GEMM_DEFAULT = -1,
  COCLPY_ALGORITHMS_0_TO_15(, 0),
  CUBLAS_GEMM_ALGO16, CUBLAS_GEMM_ALGO17, CUBLAS_GEMM_ALGO18, CUBLAS_GEMM_ALGO19,
  CUBLAS_GEMM_ALGO20, CUBLAS_GEMM_ALGO21, CUBLAS_GEMM_ALGO22, CUBLAS_GEMM_ALGO23,
  CUBLAS_GEMM_DFALT_TENSOR_OP = 99,
  CUBLAS_GEMM_DEFAULT_TENSOR_OP = 99,
  COCLPY_ALGORITHMS_0_TO_15(_TENSOR_OP, 100)
} cublasGemmAlgo_t;
#undef COCLPY_ALGORITHMS_0_TO_15

/* A routine that the legacy API also has is exported as NAME_v2. Its plain name is another spelling
   of that symbol, unless cublas.h wants the name for itself. */
#define COCLPY_BLAS_TEXT(text) #text
#define COCLPY_BLAS_SYMBOL(prefix, name) __asm__(COCLPY_BLAS_TEXT(prefix) #name "_v2")
#ifdef CUBLAS_H_
#define COCLPY_BLAS_SPELLINGS(name, ...) cublasStatus_t name##_v2(__VA_ARGS__)
#else
#define COCLPY_BLAS_SPELLINGS(name, ...)   \
  cublasStatus_t name##_v2(__VA_ARGS__); \
  cublasStatus_t name(__VA_ARGS__) COCLPY_BLAS_SYMBOL(__USER_LABEL_PREFIX__, name)
#endif
#define COCLPY_BLAS_V2(name, ...) COCLPY_BLAS_SPELLINGS(name, cublasHandle_t handle, __VA_ARGS__)

#ifdef __cplusplus
extern "C" {
#endif

COCLPY_BLAS_SPELLINGS(cublasCreate, cublasHandle_t* handle);
COCLPY_BLAS_SPELLINGS(cublasDestroy, cublasHandle_t handle);
COCLPY_BLAS_V2(cublasGetVersion, int* version);
COCLPY_BLAS_V2(cublasSetStream, cudaStream_t stream);
COCLPY_BLAS_V2(cublasGetStream, cudaStream_t* stream);
COCLPY_BLAS_V2(cublasSetPointerMode, cublasPointerMode_t mode);
COCLPY_BLAS_V2(cublasGetPointerMode, cublasPointerMode_t* mode);
COCLPY_BLAS_V2(cublasSetWorkspace, void* workspace, size_t bytes);
cublasStatus_t cublasSetMathMode(cublasHandle_t handle, cublasMath_t mode);
cublasStatus_t cublasGetMathMode(cublasHandle_t handle, cublasMath_t* mode);
cublasStatus_t cublasSetAtomicsMode(cublasHandle_t handle, cublasAtomicsMode_t mode);
cublasStatus_t cublasGetAtomicsMode(cublasHandle_t handle, cublasAtomicsMode_t* mode);
cublasStatus_t cublasGetProperty(libraryPropertyType type, int* value);
const char* cublasGetStatusName(cublasStatus_t status);
const char* cublasGetStatusString(cublasStatus_t status);

cublasStatus_t cublasSetVector(int n, int elemSize, const void* x, int incx, void* y, int incy);
cublasStatus_t cublasGetVector(int n, int elemSize, const void* x, int incx, void* y, int incy);
cublasStatus_t cublasSetMatrix(int rows, int cols, int elemSize, const void* A, int lda, void* B, int ldb);
cublasStatus_t cublasGetMatrix(int rows, int cols, int elemSize, const void* A, int lda, void* B, int ldb);
cublasStatus_t cublasSetVectorAsync(int n, int elemSize, const void* x, int incx, void* y, int incy,
                                    cudaStream_t stream);
cublasStatus_t cublasGetVectorAsync(int n, int elemSize, const void* x, int incx, void* y, int incy,
                                    cudaStream_t stream);
cublasStatus_t cublasSetMatrixAsync(int rows, int cols, int elemSize, const void* A, int lda, void* B, int ldb,
                                    cudaStream_t stream);
cublasStatus_t cublasGetMatrixAsync(int rows, int cols, int elemSize, const void* A, int lda, void* B, int ldb,
                                    cudaStream_t stream);

#define COCLPY_BLAS_PART "declarations.h"
#include "coclpy/cublas/each_type.h"

/* Level 1 with element types given at run time. All of one call's vectors have the same type. */
#define COCLPY_DOT_EX                                                                                          \
  cublasHandle_t handle, int n, const void *x, cudaDataType xType, int incx, const void *y, cudaDataType yType, \
      int incy, void *result, cudaDataType resultType, cudaDataType executionType
cublasStatus_t cublasDotEx(COCLPY_DOT_EX);
cublasStatus_t cublasDotcEx(COCLPY_DOT_EX);
cublasStatus_t cublasNrm2Ex(cublasHandle_t handle, int n, const void* x, cudaDataType xType, int incx, void* result,
                            cudaDataType resultType, cudaDataType executionType);
cublasStatus_t cublasAxpyEx(cublasHandle_t handle, int n, const void* alpha, cudaDataType alphaType, const void* x,
                            cudaDataType xType, int incx, void* y, cudaDataType yType, int incy, cudaDataType executionType);
cublasStatus_t cublasScalEx(cublasHandle_t handle, int n, const void* alpha, cudaDataType alphaType, void* x,
                            cudaDataType xType, int incx, cudaDataType executionType);

/* The leading parameters of the mixed-precision products, up to the compute type, and their names. */
#define COCLPY_GEMM_SHAPE \
  cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, int m, int n, int k
#define COCLPY_GEMM_EX                                                                                     \
  COCLPY_GEMM_SHAPE, const void *alpha, const void *A, cudaDataType Atype, int lda, const void *B,         \
      cudaDataType Btype, int ldb, const void *beta, void *C, cudaDataType Ctype, int ldc
#define COCLPY_GEMM_BATCHED_EX                                                                             \
  COCLPY_GEMM_SHAPE, const void *alpha, const void *const A[], cudaDataType Atype, int lda,                \
      const void *const B[], cudaDataType Btype, int ldb, const void *beta, void *const C[],               \
      cudaDataType Ctype, int ldc, int batchCount
#define COCLPY_GEMM_STRIDED_EX                                                                             \
  COCLPY_GEMM_SHAPE, const void *alpha, const void *A, cudaDataType Atype, int lda, long long strideA,     \
      const void *B, cudaDataType Btype, int ldb, long long strideB, const void *beta, void *C,            \
      cudaDataType Ctype, int ldc, long long strideC, int batchCount

cublasStatus_t cublasGemmEx(COCLPY_GEMM_EX, cublasComputeType_t computeType, cublasGemmAlgo_t algo);
cublasStatus_t cublasGemmBatchedEx(COCLPY_GEMM_BATCHED_EX, cublasComputeType_t computeType, cublasGemmAlgo_t algo);
cublasStatus_t cublasGemmStridedBatchedEx(COCLPY_GEMM_STRIDED_EX, cublasComputeType_t computeType,
                                          cublasGemmAlgo_t algo);
cublasStatus_t cublasSgemmEx(COCLPY_GEMM_SHAPE, const float* alpha, const void* A, cudaDataType Atype, int lda,
                             const void* B, cudaDataType Btype, int ldb, const float* beta, void* C,
                             cudaDataType Ctype, int ldc);

#ifdef __cplusplus
cublasStatus_t cublasHgemm(COCLPY_GEMM_SHAPE, const __half* alpha, const __half* A, int lda, const __half* B, int ldb,
                           const __half* beta, __half* C, int ldc);
cublasStatus_t cublasHgemmBatched(COCLPY_GEMM_SHAPE, const __half* alpha, const __half* const A[], int lda,
                                  const __half* const B[], int ldb, const __half* beta, __half* const C[], int ldc,
                                  int batchCount);
cublasStatus_t cublasHgemmStridedBatched(COCLPY_GEMM_SHAPE, const __half* alpha, const __half* A, int lda,
                                         long long strideA, const __half* B, int ldb, long long strideB,
                                         const __half* beta, __half* C, int ldc, long long strideC, int batchCount);
}  // extern "C"

// Before CUDA 11 the compute type was a cudaDataType, and C++ programs may still pass one.
inline cublasComputeType_t __coclpy_compute_type(cudaDataType type) {
  if (type == CUDA_R_16F) return CUBLAS_COMPUTE_16F;
  if (type == CUDA_R_32I) return CUBLAS_COMPUTE_32I;
  return type == CUDA_R_64F || type == CUDA_C_64F ? CUBLAS_COMPUTE_64F : CUBLAS_COMPUTE_32F;
}

inline cublasStatus_t cublasGemmEx(COCLPY_GEMM_EX, cudaDataType computeType, cublasGemmAlgo_t algo) {
  return cublasGemmEx(handle, transa, transb, m, n, k, alpha, A, Atype, lda, B, Btype, ldb, beta, C, Ctype, ldc,
                      __coclpy_compute_type(computeType), algo);
}

inline cublasStatus_t cublasGemmBatchedEx(COCLPY_GEMM_BATCHED_EX, cudaDataType computeType, cublasGemmAlgo_t algo) {
  return cublasGemmBatchedEx(handle, transa, transb, m, n, k, alpha, A, Atype, lda, B, Btype, ldb, beta, C, Ctype, ldc,
                             batchCount, __coclpy_compute_type(computeType), algo);
}

inline cublasStatus_t cublasGemmStridedBatchedEx(COCLPY_GEMM_STRIDED_EX, cudaDataType computeType,
                                                 cublasGemmAlgo_t algo) {
  return cublasGemmStridedBatchedEx(handle, transa, transb, m, n, k, alpha, A, Atype, lda, strideA, B, Btype, ldb,
                                    strideB, beta, C, Ctype, ldc, strideC, batchCount,
                                    __coclpy_compute_type(computeType), algo);
}
#endif
