/* Sparse LU, Cholesky and QR in steps, so that one factorisation serves many right-hand sides. */
#pragma once

#include "cusolverSp.h"

typedef struct csrluInfoHost* csrluInfoHost_t;
typedef struct csrcholInfo* csrcholInfo_t;
typedef struct csrcholInfoHost* csrcholInfoHost_t;
typedef struct csrqrInfo* csrqrInfo_t;
typedef struct csrqrInfoHost* csrqrInfoHost_t;

#define COCLPY_CSR_VALUES(T) int nnz, const cusparseMatDescr_t descr, const T* values, const int* offsets, const int* columns

/* In these, ON is Host or nothing. */
#define COCLPY_FACTOR_STEPS_ON(ROW, L, T, R, ON) \
  ROW(cusolverSp##L##csrcholBufferInfo##ON, tiny_buffer, cusolverSpHandle_t handle, int n, COCLPY_CSR_VALUES(T), \
      csrcholInfo##ON##_t info, size_t* internalBytes, size_t* workBytes) \
  ROW(cusolverSp##L##csrcholFactor##ON, factor_cholesky, cusolverSpHandle_t handle, int n, COCLPY_CSR_VALUES(T), \
      csrcholInfo##ON##_t info, void* work) \
  ROW(cusolverSp##L##csrcholZeroPivot##ON, find_zero_pivot<T>, cusolverSpHandle_t handle, csrcholInfo##ON##_t info, \
      R tolerance, int* position) \
  ROW(cusolverSp##L##csrcholSolve##ON, solve_kept, cusolverSpHandle_t handle, int n, const T* b, T* x, \
      csrcholInfo##ON##_t info, void* work) \
  ROW(cusolverSp##L##csrqrBufferInfo##ON, tiny_buffer, cusolverSpHandle_t handle, int m, int n, COCLPY_CSR_VALUES(T), \
      csrqrInfo##ON##_t info, size_t* internalBytes, size_t* workBytes) \
  ROW(cusolverSp##L##csrqrSetup##ON, set_up_qr, cusolverSpHandle_t handle, int m, int n, COCLPY_CSR_VALUES(T), T mu, \
      csrqrInfo##ON##_t info) \
  ROW(cusolverSp##L##csrqrFactor##ON, finish_qr, cusolverSpHandle_t handle, int m, int n, int nnz, T* b, T* x, \
      csrqrInfo##ON##_t info, void* work) \
  ROW(cusolverSp##L##csrqrZeroPivot##ON, find_zero_pivot<T>, cusolverSpHandle_t handle, csrqrInfo##ON##_t info, \
      R tolerance, int* position) \
  ROW(cusolverSp##L##csrqrSolve##ON, solve_qr, cusolverSpHandle_t handle, int m, int n, T* b, T* x, \
      csrqrInfo##ON##_t info, void* work)

#define COCLPY_FACTOR_STEPS(ROW, L, T, R, ...) \
  COCLPY_FACTOR_STEPS_ON(ROW, L, T, R, ) \
  COCLPY_FACTOR_STEPS_ON(ROW, L, T, R, Host) \
  ROW(cusolverSp##L##csrcholDiag, cholesky_diagonal<T>, cusolverSpHandle_t handle, csrcholInfo_t info, R* diagonal) \
  ROW(cusolverSp##L##csrluBufferInfoHost, tiny_buffer, cusolverSpHandle_t handle, int n, COCLPY_CSR_VALUES(T), \
      csrluInfoHost_t info, size_t* internalBytes, size_t* workBytes) \
  ROW(cusolverSp##L##csrluFactorHost, factor_lu, cusolverSpHandle_t handle, int n, COCLPY_CSR_VALUES(T), \
      csrluInfoHost_t info, R threshold, void* work) \
  ROW(cusolverSp##L##csrluZeroPivotHost, find_zero_pivot<T>, cusolverSpHandle_t handle, csrluInfoHost_t info, \
      R tolerance, int* position) \
  ROW(cusolverSp##L##csrluSolveHost, solve_kept, cusolverSpHandle_t handle, int n, const T* b, T* x, \
      csrluInfoHost_t info, void* work) \
  ROW(cusolverSp##L##csrluExtractHost, extract_lu, cusolverSpHandle_t handle, int* P, int* Q, \
      const cusparseMatDescr_t descrL, T* valuesL, int* offsetsL, int* columnsL, const cusparseMatDescr_t descrU, \
      T* valuesU, int* offsetsU, int* columnsU, csrluInfoHost_t info, void* work)

/* The factorisations find their own structure, so an analysis has nothing to do. */
#define COCLPY_FACTOR_INFO(ROW, Name, name, ON, ...) \
  ROW(cusolverSpCreate##Name##Info##ON, create, name##Info##ON##_t* info) \
  ROW(cusolverSpDestroy##Name##Info##ON, destroy, name##Info##ON##_t info) \
  ROW(cusolverSpX##name##Analysis##ON, ignore, cusolverSpHandle_t handle, __VA_ARGS__, COCLPY_CSR_PATTERN, \
      name##Info##ON##_t info)

#define COCLPY_CUSOLVER_STEPS(ROW) \
  COCLPY_FACTOR_INFO(ROW, Csrlu, csrlu, Host, int n) \
  COCLPY_FACTOR_INFO(ROW, Csrchol, csrchol, , int n) \
  COCLPY_FACTOR_INFO(ROW, Csrchol, csrchol, Host, int n) \
  COCLPY_FACTOR_INFO(ROW, Csrqr, csrqr, , int m, int n) \
  COCLPY_FACTOR_INFO(ROW, Csrqr, csrqr, Host, int m, int n) \
  ROW(cusolverSpXcsrluNnzHost, count_lu, cusolverSpHandle_t handle, int* nnzL, int* nnzU, csrluInfoHost_t info) \
  COCLPY_EACH_NUMBER_TYPE(COCLPY_FACTOR_STEPS, ROW)

#define COCLPY_DECLARE(name, work, ...) COCLPY_API cusolverStatus_t name(__VA_ARGS__);
COCLPY_CUSOLVER_STEPS(COCLPY_DECLARE)
#undef COCLPY_DECLARE
