/* cuSOLVER's sparse solves and orderings. Link with -lcusolver. */
#pragma once

#include "cusolver_common.h"
#include "cusparse.h"

typedef struct cusolverSpContext* cusolverSpHandle_t;

#define COCLPY_CSR_PATTERN int nnz, const cusparseMatDescr_t descr, const int* offsets, const int* columns

#define COCLPY_CUSOLVER_SPARSE_TYPED(ROW, L, T, R, ...) \
  ROW(cusolverSp##L##csrlsvqr, solve_sparse<Qr>, cusolverSpHandle_t handle, int m, int nnz, \
      const cusparseMatDescr_t descr, const T* values, const int* offsets, const int* columns, const T* b, \
      R tolerance, int reorder, T* x, int* singularity) \
  ROW(cusolverSp##L##csrlsvqrHost, solve_sparse<Qr>, cusolverSpHandle_t handle, int m, int nnz, \
      const cusparseMatDescr_t descr, const T* values, const int* offsets, const int* columns, const T* b, \
      R tolerance, int reorder, T* x, int* singularity) \
  ROW(cusolverSp##L##csrlsvluHost, solve_sparse<Lu>, cusolverSpHandle_t handle, int m, int nnz, \
      const cusparseMatDescr_t descr, const T* values, const int* offsets, const int* columns, const T* b, \
      R tolerance, int reorder, T* x, int* singularity) \
  ROW(cusolverSp##L##csrlsvchol, solve_sparse<Cholesky>, cusolverSpHandle_t handle, int m, int nnz, \
      const cusparseMatDescr_t descr, const T* values, const int* offsets, const int* columns, const T* b, \
      R tolerance, int reorder, T* x, int* singularity) \
  ROW(cusolverSp##L##csrlsvcholHost, solve_sparse<Cholesky>, cusolverSpHandle_t handle, int m, int nnz, \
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
  ROW(cusolverSpXcsrissymHost, is_symmetric, cusolverSpHandle_t handle, int m, int nnz, const cusparseMatDescr_t descr, \
      const int* starts, const int* ends, const int* columns, int* answer) \
  ROW(cusolverSpXcsrsymrcmHost, find_order<reverse_cuthill_mckee>, cusolverSpHandle_t handle, int n, COCLPY_CSR_PATTERN, int* p) \
  ROW(cusolverSpXcsrsymamdHost, find_order<minimum_degree>, cusolverSpHandle_t handle, int n, COCLPY_CSR_PATTERN, int* p) \
  ROW(cusolverSpXcsrsymmdqHost, find_order<minimum_degree>, cusolverSpHandle_t handle, int n, COCLPY_CSR_PATTERN, int* p) \
  ROW(cusolverSpXcsrmetisndHost, dissect, cusolverSpHandle_t handle, int n, COCLPY_CSR_PATTERN, const int64_t* options, int* p) \
  ROW(cusolverSpXcsrperm_bufferSizeHost, tiny_buffer, cusolverSpHandle_t handle, int m, int n, COCLPY_CSR_PATTERN, \
      const int* p, const int* q, size_t* bytes) \
  ROW(cusolverSpXcsrpermHost, permute, cusolverSpHandle_t handle, int m, int n, int nnz, const cusparseMatDescr_t descr, \
      int* offsets, int* columns, const int* p, const int* q, int* map, void* work) \
  COCLPY_EACH_NUMBER_TYPE(COCLPY_CUSOLVER_SPARSE_TYPED, ROW)

#define COCLPY_DECLARE(name, work, ...) COCLPY_API cusolverStatus_t name(__VA_ARGS__);
COCLPY_CUSOLVER_SPARSE(COCLPY_DECLARE)
#undef COCLPY_DECLARE
