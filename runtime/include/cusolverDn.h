/* cuSOLVER's dense routines. Link with -lcusolver. A row is a call, the function of ours that does it, and its
 * parameters. */
#pragma once
#define CUSOLVERDN_H_

#include <stdio.h>

#include "cusolver_common.h"

typedef struct cusolverDnContext* cusolverDnHandle_t;
typedef struct cusolverDnParams* cusolverDnParams_t;
typedef struct syevjInfo* syevjInfo_t;
typedef struct gesvdjInfo* gesvdjInfo_t;

#define COCLPY_CUSOLVER_TYPED(ROW, L, T, R, SY, FORM_Q, APPLY_Q) \
  ROW(cusolverDn##L##potrf_bufferSize, tiny_buffer, cusolverDnHandle_t handle, cublasFillMode_t uplo, int n, T* A, \
      int lda, int* lwork) \
  ROW(cusolverDn##L##potrf, potrf, cusolverDnHandle_t handle, cublasFillMode_t uplo, int n, T* A, int lda, T* work, \
      int lwork, int* info) \
  ROW(cusolverDn##L##potri_bufferSize, tiny_buffer, cusolverDnHandle_t handle, cublasFillMode_t uplo, int n, T* A, \
      int lda, int* lwork) \
  ROW(cusolverDn##L##potri, potri, cusolverDnHandle_t handle, cublasFillMode_t uplo, int n, T* A, int lda, T* work, \
      int lwork, int* info) \
  ROW(cusolverDn##L##potrs, potrs, cusolverDnHandle_t handle, cublasFillMode_t uplo, int n, int nrhs, const T* A, \
      int lda, T* B, int ldb, int* info) \
  ROW(cusolverDn##L##potrfBatched, potrf_batched, cusolverDnHandle_t handle, cublasFillMode_t uplo, int n, T** A, \
      int lda, int* info, int batch) \
  ROW(cusolverDn##L##potrsBatched, potrs_batched, cusolverDnHandle_t handle, cublasFillMode_t uplo, int n, int nrhs, \
      T** A, int lda, T** B, int ldb, int* info, int batch) \
  ROW(cusolverDn##L##getrf_bufferSize, tiny_buffer, cusolverDnHandle_t handle, int m, int n, T* A, int lda, \
      int* lwork) \
  ROW(cusolverDn##L##getrf, getrf, cusolverDnHandle_t handle, int m, int n, T* A, int lda, T* work, int* pivots, \
      int* info) \
  ROW(cusolverDn##L##getrs, getrs, cusolverDnHandle_t handle, cublasOperation_t trans, int n, int nrhs, const T* A, \
      int lda, const int* pivots, T* B, int ldb, int* info) \
  ROW(cusolverDn##L##geqrf_bufferSize, tiny_buffer, cusolverDnHandle_t handle, int m, int n, T* A, int lda, \
      int* lwork) \
  ROW(cusolverDn##L##geqrf, geqrf, cusolverDnHandle_t handle, int m, int n, T* A, int lda, T* tau, T* work, \
      int lwork, int* info) \
  ROW(cusolverDn##L##FORM_Q##_bufferSize, tiny_buffer, cusolverDnHandle_t handle, int m, int n, int k, const T* A, \
      int lda, const T* tau, int* lwork) \
  ROW(cusolverDn##L##FORM_Q, orgqr, cusolverDnHandle_t handle, int m, int n, int k, T* A, int lda, const T* tau, \
      T* work, int lwork, int* info) \
  ROW(cusolverDn##L##APPLY_Q##_bufferSize, tiny_buffer, cusolverDnHandle_t handle, cublasSideMode_t side, \
      cublasOperation_t trans, int m, int n, int k, const T* A, int lda, const T* tau, const T* C, int ldc, \
      int* lwork) \
  ROW(cusolverDn##L##APPLY_Q, ormqr, cusolverDnHandle_t handle, cublasSideMode_t side, cublasOperation_t trans, \
      int m, int n, int k, const T* A, int lda, const T* tau, T* C, int ldc, T* work, int lwork, int* info) \
  ROW(cusolverDn##L##sytrf_bufferSize, tiny_buffer, cusolverDnHandle_t handle, int n, T* A, int lda, int* lwork) \
  ROW(cusolverDn##L##sytrf, sytrf, cusolverDnHandle_t handle, cublasFillMode_t uplo, int n, T* A, int lda, \
      int* pivots, T* work, int lwork, int* info) \
  ROW(cusolverDn##L##gebrd_bufferSize, tiny_buffer, cusolverDnHandle_t handle, int m, int n, int* lwork) \
  ROW(cusolverDn##L##gebrd, gebrd, cusolverDnHandle_t handle, int m, int n, T* A, int lda, R* D, R* E, T* tauQ, \
      T* tauP, T* work, int lwork, int* info) \
  ROW(cusolverDn##L##gesvd_bufferSize, tiny_buffer, cusolverDnHandle_t handle, int m, int n, int* lwork) \
  ROW(cusolverDn##L##gesvd, gesvd, cusolverDnHandle_t handle, signed char jobu, signed char jobvt, int m, int n, \
      T* A, int lda, R* S, T* U, int ldu, T* VT, int ldvt, T* work, int lwork, R* rwork, int* info) \
  ROW(cusolverDn##L##gesvdj_bufferSize, tiny_buffer, cusolverDnHandle_t handle, cusolverEigMode_t jobz, int econ, \
      int m, int n, const T* A, int lda, const R* S, const T* U, int ldu, const T* V, int ldv, int* lwork, \
      gesvdjInfo_t params) \
  ROW(cusolverDn##L##gesvdj, gesvdj, cusolverDnHandle_t handle, cusolverEigMode_t jobz, int econ, int m, int n, \
      T* A, int lda, R* S, T* U, int ldu, T* V, int ldv, T* work, int lwork, int* info, gesvdjInfo_t params) \
  ROW(cusolverDn##L##gesvdjBatched_bufferSize, tiny_buffer, cusolverDnHandle_t handle, cusolverEigMode_t jobz, \
      int m, int n, const T* A, int lda, const R* S, const T* U, int ldu, const T* V, int ldv, int* lwork, \
      gesvdjInfo_t params, int batch) \
  ROW(cusolverDn##L##gesvdjBatched, gesvdj_batched, cusolverDnHandle_t handle, cusolverEigMode_t jobz, int m, int n, \
      T* A, int lda, R* S, T* U, int ldu, T* V, int ldv, T* work, int lwork, int* info, gesvdjInfo_t params, \
      int batch) \
  ROW(cusolverDn##L##gesvdaStridedBatched_bufferSize, tiny_buffer, cusolverDnHandle_t handle, \
      cusolverEigMode_t jobz, int rank, int m, int n, const T* A, int lda, long long strideA, const R* S, \
      long long strideS, const T* U, int ldu, long long strideU, const T* V, int ldv, long long strideV, int* lwork, \
      int batch) \
  ROW(cusolverDn##L##gesvdaStridedBatched, gesvda, cusolverDnHandle_t handle, cusolverEigMode_t jobz, int rank, \
      int m, int n, const T* A, int lda, long long strideA, R* S, long long strideS, T* U, int ldu, \
      long long strideU, T* V, int ldv, long long strideV, T* work, int lwork, int* info, double* residuals, \
      int batch) \
  ROW(cusolverDn##L##SY##evd_bufferSize, tiny_buffer, cusolverDnHandle_t handle, cusolverEigMode_t jobz, \
      cublasFillMode_t uplo, int n, const T* A, int lda, const R* W, int* lwork) \
  ROW(cusolverDn##L##SY##evd, syevd, cusolverDnHandle_t handle, cusolverEigMode_t jobz, cublasFillMode_t uplo, \
      int n, T* A, int lda, R* W, T* work, int lwork, int* info) \
  ROW(cusolverDn##L##SY##evj_bufferSize, tiny_buffer, cusolverDnHandle_t handle, cusolverEigMode_t jobz, \
      cublasFillMode_t uplo, int n, const T* A, int lda, const R* W, int* lwork, syevjInfo_t params) \
  ROW(cusolverDn##L##SY##evj, syevj, cusolverDnHandle_t handle, cusolverEigMode_t jobz, cublasFillMode_t uplo, \
      int n, T* A, int lda, R* W, T* work, int lwork, int* info, syevjInfo_t params) \
  ROW(cusolverDn##L##SY##evjBatched_bufferSize, tiny_buffer, cusolverDnHandle_t handle, cusolverEigMode_t jobz, \
      cublasFillMode_t uplo, int n, const T* A, int lda, const R* W, int* lwork, syevjInfo_t params, int batch) \
  ROW(cusolverDn##L##SY##evjBatched, syevj, cusolverDnHandle_t handle, cusolverEigMode_t jobz, \
      cublasFillMode_t uplo, int n, T* A, int lda, R* W, T* work, int lwork, int* info, syevjInfo_t params, \
      int batch) \
  ROW(cusolverDn##L##SY##gvd_bufferSize, tiny_buffer, cusolverDnHandle_t handle, cusolverEigType_t type, \
      cusolverEigMode_t jobz, cublasFillMode_t uplo, int n, const T* A, int lda, const T* B, int ldb, const R* W, \
      int* lwork) \
  ROW(cusolverDn##L##SY##gvd, sygvd, cusolverDnHandle_t handle, cusolverEigType_t type, cusolverEigMode_t jobz, \
      cublasFillMode_t uplo, int n, T* A, int lda, T* B, int ldb, R* W, T* work, int lwork, int* info)

/* The second letter names a lower precision to start in. All of these compute in the first. */
#define COCLPY_CUSOLVER_MIXED(ROW, LL, T) \
  ROW(cusolverDn##LL##gesv_bufferSize, tiny_buffer, cusolverDnHandle_t handle, int n, int nrhs, T* A, int lda, \
      int* pivots, T* B, int ldb, T* X, int ldx, void* work, size_t* bytes) \
  ROW(cusolverDn##LL##gesv, gesv, cusolverDnHandle_t handle, int n, int nrhs, T* A, int lda, int* pivots, T* B, \
      int ldb, T* X, int ldx, void* work, size_t bytes, int* iterations, int* info) \
  ROW(cusolverDn##LL##gels_bufferSize, tiny_buffer, cusolverDnHandle_t handle, int m, int n, int nrhs, T* A, \
      int lda, T* B, int ldb, T* X, int ldx, void* work, size_t* bytes) \
  ROW(cusolverDn##LL##gels, gels, cusolverDnHandle_t handle, int m, int n, int nrhs, T* A, int lda, T* B, int ldb, \
      T* X, int ldx, void* work, size_t bytes, int* iterations, int* info)

#define COCLPY_CUSOLVER_DENSE(ROW) \
  ROW(cusolverDnCreate, create, cusolverDnHandle_t* handle) \
  ROW(cusolverDnDestroy, destroy, cusolverDnHandle_t handle) \
  ROW(cusolverDnSetStream, set_stream, cusolverDnHandle_t handle, cudaStream_t stream) \
  ROW(cusolverDnGetStream, get_stream, cusolverDnHandle_t handle, cudaStream_t* stream) \
  ROW(cusolverDnCreateParams, create, cusolverDnParams_t* params) \
  ROW(cusolverDnDestroyParams, destroy, cusolverDnParams_t params) \
  ROW(cusolverDnSetAdvOptions, ignore, cusolverDnParams_t params, cusolverDnFunction_t function, \
      cusolverAlgMode_t algorithm) \
  ROW(cusolverDnCreateSyevjInfo, create, syevjInfo_t* info) \
  ROW(cusolverDnDestroySyevjInfo, destroy, syevjInfo_t info) \
  ROW(cusolverDnXsyevjSetTolerance, ignore, syevjInfo_t info, double tolerance) \
  ROW(cusolverDnXsyevjSetMaxSweeps, ignore, syevjInfo_t info, int sweeps) \
  ROW(cusolverDnXsyevjSetSortEig, ignore, syevjInfo_t info, int sorts) \
  ROW(cusolverDnXsyevjGetResidual, without_sweeps, cusolverDnHandle_t handle, syevjInfo_t info, double* residual) \
  ROW(cusolverDnXsyevjGetSweeps, without_sweeps, cusolverDnHandle_t handle, syevjInfo_t info, int* sweeps) \
  ROW(cusolverDnCreateGesvdjInfo, create, gesvdjInfo_t* info) \
  ROW(cusolverDnDestroyGesvdjInfo, destroy, gesvdjInfo_t info) \
  ROW(cusolverDnXgesvdjSetTolerance, ignore, gesvdjInfo_t info, double tolerance) \
  ROW(cusolverDnXgesvdjSetMaxSweeps, ignore, gesvdjInfo_t info, int sweeps) \
  ROW(cusolverDnXgesvdjSetSortEig, ignore, gesvdjInfo_t info, int sorts) \
  ROW(cusolverDnXgesvdjGetResidual, without_sweeps, cusolverDnHandle_t handle, gesvdjInfo_t info, double* residual) \
  ROW(cusolverDnXgesvdjGetSweeps, without_sweeps, cusolverDnHandle_t handle, gesvdjInfo_t info, int* sweeps) \
  ROW(cusolverDnXpotrf_bufferSize, tiny_buffer, cusolverDnHandle_t handle, cusolverDnParams_t params, \
      cublasFillMode_t uplo, int64_t n, cudaDataType typeA, const void* A, int64_t lda, cudaDataType computeType, \
      size_t* deviceBytes, size_t* hostBytes) \
  ROW(cusolverDnXpotrf, any_potrf, cusolverDnHandle_t handle, cusolverDnParams_t params, cublasFillMode_t uplo, \
      int64_t n, cudaDataType typeA, void* A, int64_t lda, cudaDataType computeType, void* onDevice, \
      size_t deviceBytes, void* onHost, size_t hostBytes, int* info) \
  ROW(cusolverDnXpotrs, any_potrs, cusolverDnHandle_t handle, cusolverDnParams_t params, cublasFillMode_t uplo, \
      int64_t n, int64_t nrhs, cudaDataType typeA, const void* A, int64_t lda, cudaDataType typeB, void* B, \
      int64_t ldb, int* info) \
  ROW(cusolverDnXgetrf_bufferSize, tiny_buffer, cusolverDnHandle_t handle, cusolverDnParams_t params, int64_t m, \
      int64_t n, cudaDataType typeA, const void* A, int64_t lda, cudaDataType computeType, size_t* deviceBytes, \
      size_t* hostBytes) \
  ROW(cusolverDnXgetrf, any_getrf, cusolverDnHandle_t handle, cusolverDnParams_t params, int64_t m, int64_t n, \
      cudaDataType typeA, void* A, int64_t lda, int64_t* pivots, cudaDataType computeType, void* onDevice, \
      size_t deviceBytes, void* onHost, size_t hostBytes, int* info) \
  ROW(cusolverDnXgetrs, any_getrs, cusolverDnHandle_t handle, cusolverDnParams_t params, cublasOperation_t trans, \
      int64_t n, int64_t nrhs, cudaDataType typeA, const void* A, int64_t lda, const int64_t* pivots, \
      cudaDataType typeB, void* B, int64_t ldb, int* info) \
  ROW(cusolverDnXgeqrf_bufferSize, tiny_buffer, cusolverDnHandle_t handle, cusolverDnParams_t params, int64_t m, \
      int64_t n, cudaDataType typeA, const void* A, int64_t lda, cudaDataType typeTau, const void* Tau, \
      cudaDataType computeType, size_t* deviceBytes, size_t* hostBytes) \
  ROW(cusolverDnXgeqrf, any_geqrf, cusolverDnHandle_t handle, cusolverDnParams_t params, int64_t m, int64_t n, \
      cudaDataType typeA, void* A, int64_t lda, cudaDataType typeTau, void* Tau, cudaDataType computeType, \
      void* onDevice, size_t deviceBytes, void* onHost, size_t hostBytes, int* info) \
  ROW(cusolverDnXsyevd_bufferSize, tiny_buffer, cusolverDnHandle_t handle, cusolverDnParams_t params, \
      cusolverEigMode_t jobz, cublasFillMode_t uplo, int64_t n, cudaDataType typeA, const void* A, int64_t lda, \
      cudaDataType typeW, const void* W, cudaDataType computeType, size_t* deviceBytes, size_t* hostBytes) \
  ROW(cusolverDnXsyevd, any_syevd, cusolverDnHandle_t handle, cusolverDnParams_t params, cusolverEigMode_t jobz, \
      cublasFillMode_t uplo, int64_t n, cudaDataType typeA, void* A, int64_t lda, cudaDataType typeW, void* W, \
      cudaDataType computeType, void* onDevice, size_t deviceBytes, void* onHost, size_t hostBytes, int* info) \
  ROW(cusolverDnXsyevBatched_bufferSize, tiny_buffer, cusolverDnHandle_t handle, cusolverDnParams_t params, \
      cusolverEigMode_t jobz, cublasFillMode_t uplo, int64_t n, cudaDataType typeA, const void* A, int64_t lda, \
      cudaDataType typeW, const void* W, cudaDataType computeType, size_t* deviceBytes, size_t* hostBytes, \
      int64_t batch) \
  ROW(cusolverDnXsyevBatched, any_syev_batched, cusolverDnHandle_t handle, cusolverDnParams_t params, \
      cusolverEigMode_t jobz, cublasFillMode_t uplo, int64_t n, cudaDataType typeA, void* A, int64_t lda, \
      cudaDataType typeW, void* W, cudaDataType computeType, void* onDevice, size_t deviceBytes, void* onHost, \
      size_t hostBytes, int* info, int64_t batch) \
  ROW(cusolverDnXgesvd_bufferSize, tiny_buffer, cusolverDnHandle_t handle, cusolverDnParams_t params, \
      signed char jobu, signed char jobvt, int64_t m, int64_t n, cudaDataType typeA, const void* A, int64_t lda, \
      cudaDataType typeS, const void* S, cudaDataType typeU, const void* U, int64_t ldu, cudaDataType typeVT, \
      const void* VT, int64_t ldvt, cudaDataType computeType, size_t* deviceBytes, size_t* hostBytes) \
  ROW(cusolverDnXgesvd, any_gesvd, cusolverDnHandle_t handle, cusolverDnParams_t params, signed char jobu, \
      signed char jobvt, int64_t m, int64_t n, cudaDataType typeA, void* A, int64_t lda, cudaDataType typeS, \
      void* S, cudaDataType typeU, void* U, int64_t ldu, cudaDataType typeVT, void* VT, int64_t ldvt, \
      cudaDataType computeType, void* onDevice, size_t deviceBytes, void* onHost, size_t hostBytes, int* info) \
  ROW(cusolverDnXgeev_bufferSize, tiny_buffer, cusolverDnHandle_t handle, cusolverDnParams_t params, \
      cusolverEigMode_t jobvl, cusolverEigMode_t jobvr, int64_t n, cudaDataType typeA, const void* A, int64_t lda, \
      cudaDataType typeW, const void* W, cudaDataType typeVL, const void* VL, int64_t ldvl, cudaDataType typeVR, \
      const void* VR, int64_t ldvr, cudaDataType computeType, size_t* deviceBytes, size_t* hostBytes) \
  ROW(cusolverDnXgeev, any_geev, cusolverDnHandle_t handle, cusolverDnParams_t params, cusolverEigMode_t jobvl, \
      cusolverEigMode_t jobvr, int64_t n, cudaDataType typeA, void* A, int64_t lda, cudaDataType typeW, void* W, \
      cudaDataType typeVL, void* VL, int64_t ldvl, cudaDataType typeVR, void* VR, int64_t ldvr, \
      cudaDataType computeType, void* onDevice, size_t deviceBytes, void* onHost, size_t hostBytes, int* info) \
  COCLPY_EACH_NUMBER_TYPE(COCLPY_CUSOLVER_TYPED, ROW) \
  COCLPY_CUSOLVER_MIXED(ROW, ZZ, cuDoubleComplex) COCLPY_CUSOLVER_MIXED(ROW, ZC, cuDoubleComplex) \
  COCLPY_CUSOLVER_MIXED(ROW, ZK, cuDoubleComplex) COCLPY_CUSOLVER_MIXED(ROW, ZE, cuDoubleComplex) \
  COCLPY_CUSOLVER_MIXED(ROW, ZY, cuDoubleComplex) COCLPY_CUSOLVER_MIXED(ROW, CC, cuComplex) \
  COCLPY_CUSOLVER_MIXED(ROW, CK, cuComplex) COCLPY_CUSOLVER_MIXED(ROW, CE, cuComplex) \
  COCLPY_CUSOLVER_MIXED(ROW, CY, cuComplex) COCLPY_CUSOLVER_MIXED(ROW, DD, double) \
  COCLPY_CUSOLVER_MIXED(ROW, DS, double) COCLPY_CUSOLVER_MIXED(ROW, DH, double) \
  COCLPY_CUSOLVER_MIXED(ROW, DB, double) COCLPY_CUSOLVER_MIXED(ROW, DX, double) \
  COCLPY_CUSOLVER_MIXED(ROW, SS, float) COCLPY_CUSOLVER_MIXED(ROW, SH, float) \
  COCLPY_CUSOLVER_MIXED(ROW, SB, float) COCLPY_CUSOLVER_MIXED(ROW, SX, float)

#define COCLPY_DECLARE(name, work, ...) COCLPY_API cusolverStatus_t name(__VA_ARGS__);
COCLPY_CUSOLVER_DENSE(COCLPY_DECLARE)
#undef COCLPY_DECLARE
