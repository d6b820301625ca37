/* cuSOLVER's sparse solves. They factor a dense copy, and so take at most 16,384 rows. */
#pragma once

#include "cusolver_common.h"
#include "cusparse.h"

typedef struct cusolverSpContext* cusolverSpHandle_t;

#define COCLPY_CUSOLVER_SPARSE_TYPED(ROW, L, T, R, ...) \
  ROW(cusolverSp##L##csrlsvqr, solve_sparse<false>, cusolverSpHandle_t handle, int m, int nnz, \
      const cusparseMatDescr_t descr, const T* values, const int* offsets, const int* columns, const T* b, \
      R tolerance, int reorder, T* x, int* singularity) \
  ROW(cusolverSp##L##csrlsvqrHost, solve_sparse<false>, cusolverSpHandle_t handle, int m, int nnz, \
      const cusparseMatDescr_t descr, const T* values, const int* offsets, const int* columns, const T* b, \
      R tolerance, int reorder, T* x, int* singularity) \
  ROW(cusolverSp##L##csrlsvluHost, solve_sparse<false>, cusolverSpHandle_t handle, int m, int nnz, \
      const cusparseMatDescr_t descr, const T* values, const int* offsets, const int* columns, const T* b, \
      R tolerance, int reorder, T* x, int* singularity) \
  ROW(cusolverSp##L##csrlsvchol, solve_sparse<true>, cusolverSpHandle_t handle, int m, int nnz, \
      const cusparseMatDescr_t descr, const T* values, const int* offsets, const int* columns, const T* b, \
      R tolerance, int reorder, T* x, int* singularity) \
  ROW(cusolverSp##L##csrlsvcholHost, solve_sparse<true>, cusolverSpHandle_t handle, int m, int nnz, \
      const cusparseMatDescr_t descr, const T* values, const int* offsets, const int* columns, const T* b, \
      R tolerance, int reorder, T* x, int* singularity) \
  ROW(cusolverSp##L##csreigvsi, refuse_sparse_eigenvalue, cusolverSpHandle_t handle, int m, int nnz, \
      const cusparseMatDescr_t descr, const T* values, const int* offsets, const int* columns, T guess, \
      const T* start, int iterations, R tolerance, T* value, T* x)

#define COCLPY_CUSOLVER_SPARSE(ROW) \
  ROW(cusolverSpCreate, create, cusolverSpHandle_t* handle) \
  ROW(cusolverSpDestroy, destroy, cusolverSpHandle_t handle) \
  ROW(cusolverSpSetStream, set_stream, cusolverSpHandle_t handle, cudaStream_t stream) \
  ROW(cusolverSpGetStream, get_stream, cusolverSpHandle_t handle, cudaStream_t* stream) \
  COCLPY_EACH_NUMBER_TYPE(COCLPY_CUSOLVER_SPARSE_TYPED, ROW)

#define COCLPY_DECLARE(name, work, ...) COCLPY_API cusolverStatus_t name(__VA_ARGS__);
COCLPY_CUSOLVER_SPARSE(COCLPY_DECLARE)
#undef COCLPY_DECLARE
