/* cuBLASXt: level 3 on matrices in any memory. It works on one device, which must hold them. Link with -lcublas. */
#pragma once

#include "coclpy/each_number_type.h"
#include "cublas_v2.h"

typedef struct cublasXtContext* cublasXtHandle_t;
typedef enum { CUBLASXT_PINNING_DISABLED, CUBLASXT_PINNING_ENABLED } cublasXtPinnedMemMode_t;

/* KIND is sy or he. That decides whether a rank update scales by a T or by its real part, S. */
#define COCLPY_XT_MIRRORED(ROW, L, KIND, T, S) \
  ROW(cublasXt##L##KIND##mm, mirrored_product<cublas##L##KIND##mm_v2>, cublasXtHandle_t handle, cublasSideMode_t side, \
      cublasFillMode_t uplo, size_t m, size_t n, const T* alpha, const T* A, size_t lda, const T* B, size_t ldb, \
      const T* beta, T* C, size_t ldc) \
  ROW(cublasXt##L##KIND##rk, update<cublas##L##KIND##rk_v2>, cublasXtHandle_t handle, cublasFillMode_t uplo, \
      cublasOperation_t trans, size_t n, size_t k, const S* alpha, const T* A, size_t lda, const S* beta, T* C, size_t ldc) \
  ROW(cublasXt##L##KIND##r2k, update_from_two<cublas##L##KIND##r2k_v2>, cublasXtHandle_t handle, cublasFillMode_t uplo, \
      cublasOperation_t trans, size_t n, size_t k, const T* alpha, const T* A, size_t lda, const T* B, size_t ldb, \
      const S* beta, T* C, size_t ldc) \
  ROW(cublasXt##L##KIND##rkx, update_from_two<cublas##L##KIND##rkx>, cublasXtHandle_t handle, cublasFillMode_t uplo, \
      cublasOperation_t trans, size_t n, size_t k, const T* alpha, const T* A, size_t lda, const T* B, size_t ldb, \
      const S* beta, T* C, size_t ldc)

#define COCLPY_XT_TYPED(ROW, L, T, ...) \
  ROW(cublasXt##L##gemm, product<cublas##L##gemm_v2>, cublasXtHandle_t handle, cublasOperation_t transa, \
      cublasOperation_t transb, size_t m, size_t n, size_t k, const T* alpha, const T* A, size_t lda, const T* B, \
      size_t ldb, const T* beta, T* C, size_t ldc) \
  ROW(cublasXt##L##trsm, solve<cublas##L##trsm_v2>, cublasXtHandle_t handle, cublasSideMode_t side, cublasFillMode_t uplo, \
      cublasOperation_t trans, cublasDiagType_t diag, size_t m, size_t n, const T* alpha, const T* A, size_t lda, T* B, \
      size_t ldb) \
  ROW(cublasXt##L##trmm, triangular_product<cublas##L##trmm_v2>, cublasXtHandle_t handle, cublasSideMode_t side, \
      cublasFillMode_t uplo, cublasOperation_t trans, cublasDiagType_t diag, size_t m, size_t n, const T* alpha, \
      const T* A, size_t lda, const T* B, size_t ldb, T* C, size_t ldc) \
  COCLPY_XT_MIRRORED(ROW, L, sy, T, T)

#define COCLPY_CUBLAS_XT(ROW) \
  ROW(cublasXtCreate, create, cublasXtHandle_t* handle) \
  ROW(cublasXtDestroy, destroy, cublasXtHandle_t handle) \
  ROW(cublasXtDeviceSelect, select_devices, cublasXtHandle_t handle, int count, int* devices) \
  ROW(cublasXtSetBlockDim, set_block, cublasXtHandle_t handle, int size) \
  ROW(cublasXtGetBlockDim, get_block, cublasXtHandle_t handle, int* size) \
  ROW(cublasXtSetPinningMemMode, set_pinning, cublasXtHandle_t handle, cublasXtPinnedMemMode_t mode) \
  ROW(cublasXtGetPinningMemMode, get_pinning, cublasXtHandle_t handle, cublasXtPinnedMemMode_t* mode) \
  COCLPY_EACH_NUMBER_TYPE(COCLPY_XT_TYPED, ROW) \
  COCLPY_XT_MIRRORED(ROW, C, he, cuComplex, float) \
  COCLPY_XT_MIRRORED(ROW, Z, he, cuDoubleComplex, double)

#define COCLPY_DECLARE(name, work, ...) COCLPY_API cublasStatus_t name(__VA_ARGS__);
COCLPY_CUBLAS_XT(COCLPY_DECLARE)
#undef COCLPY_DECLARE
