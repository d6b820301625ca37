/* cuSPARSE. A row is a call, the function of ours that does it, and its parameters. */
#pragma once

#define COCLPY_CUSPARSE_DESCRIPTORS(ROW) \
  ROW(cusparseCreate, create, cusparseHandle_t* handle) \
  ROW(cusparseDestroy, destroy, cusparseHandle_t handle) \
  ROW(cusparseGetVersion, get_version, cusparseHandle_t handle, int* version) \
  ROW(cusparseGetProperty, get_property, libraryPropertyType part, int* value) \
  ROW(cusparseSetStream, set_stream, cusparseHandle_t handle, cudaStream_t stream) \
  ROW(cusparseGetStream, get_stream, cusparseHandle_t handle, cudaStream_t* stream) \
  ROW(cusparseSetPointerMode, set<&Context::pointer_mode>, cusparseHandle_t handle, cusparsePointerMode_t mode) \
  ROW(cusparseGetPointerMode, get<&Context::pointer_mode>, cusparseHandle_t handle, cusparsePointerMode_t* mode) \
  ROW(cusparseCreateMatDescr, create, cusparseMatDescr_t* descr) \
  ROW(cusparseDestroyMatDescr, destroy, cusparseMatDescr_t descr) \
  ROW(cusparseSetMatType, set<&Kind::type>, cusparseMatDescr_t descr, cusparseMatrixType_t type) \
  ROW(cusparseSetMatFillMode, set<&Kind::fill>, cusparseMatDescr_t descr, cusparseFillMode_t fill) \
  ROW(cusparseSetMatDiagType, set<&Kind::diagonal>, cusparseMatDescr_t descr, cusparseDiagType_t diagonal) \
  ROW(cusparseSetMatIndexBase, set<&Kind::base>, cusparseMatDescr_t descr, cusparseIndexBase_t base) \
  ROW(cusparseCreateCsr, create_sparse<CUSPARSE_FORMAT_CSR>, cusparseSpMatDescr_t* matrix, int64_t rows, \
      int64_t columns, int64_t nnz, void* offsets, void* indices, void* values, cusparseIndexType_t offsetType, \
      cusparseIndexType_t indexType, cusparseIndexBase_t base, cudaDataType type) \
  ROW(cusparseCreateCsc, create_sparse<CUSPARSE_FORMAT_CSC>, cusparseSpMatDescr_t* matrix, int64_t rows, \
      int64_t columns, int64_t nnz, void* offsets, void* indices, void* values, cusparseIndexType_t offsetType, \
      cusparseIndexType_t indexType, cusparseIndexBase_t base, cudaDataType type) \
  ROW(cusparseCreateCoo, create_coordinates, cusparseSpMatDescr_t* matrix, int64_t rows, int64_t columns, \
      int64_t nnz, void* rowIndices, void* columnIndices, void* values, cusparseIndexType_t indexType, \
      cusparseIndexBase_t base, cudaDataType type) \
  ROW(cusparseCreateSpVec, create_sparse_vector, cusparseSpVecDescr_t* vector, int64_t size, int64_t nnz, \
      void* indices, void* values, cusparseIndexType_t indexType, cusparseIndexBase_t base, cudaDataType type) \
  ROW(cusparseCreateDnVec, create_dense_vector, cusparseDnVecDescr_t* vector, int64_t size, void* values, \
      cudaDataType type) \
  ROW(cusparseCreateDnMat, create_dense, cusparseDnMatDescr_t* matrix, int64_t rows, int64_t columns, \
      int64_t leading, void* values, cudaDataType type, cusparseOrder_t order) \
  ROW(cusparseCreateConstCsr, create_sparse<CUSPARSE_FORMAT_CSR>, cusparseConstSpMatDescr_t* matrix, int64_t rows, \
      int64_t columns, int64_t nnz, const void* offsets, const void* indices, const void* values, \
      cusparseIndexType_t offsetType, cusparseIndexType_t indexType, cusparseIndexBase_t base, cudaDataType type) \
  ROW(cusparseCreateConstCsc, create_sparse<CUSPARSE_FORMAT_CSC>, cusparseConstSpMatDescr_t* matrix, int64_t rows, \
      int64_t columns, int64_t nnz, const void* offsets, const void* indices, const void* values, \
      cusparseIndexType_t offsetType, cusparseIndexType_t indexType, cusparseIndexBase_t base, cudaDataType type) \
  ROW(cusparseCreateConstCoo, create_coordinates, cusparseConstSpMatDescr_t* matrix, int64_t rows, int64_t columns, \
      int64_t nnz, const void* rowIndices, const void* columnIndices, const void* values, \
      cusparseIndexType_t indexType, cusparseIndexBase_t base, cudaDataType type) \
  ROW(cusparseCreateConstSpVec, create_sparse_vector, cusparseConstSpVecDescr_t* vector, int64_t size, int64_t nnz, \
      const void* indices, const void* values, cusparseIndexType_t indexType, cusparseIndexBase_t base, \
      cudaDataType type) \
  ROW(cusparseCreateConstDnVec, create_dense_vector, cusparseConstDnVecDescr_t* vector, int64_t size, \
      const void* values, cudaDataType type) \
  ROW(cusparseCreateConstDnMat, create_dense, cusparseConstDnMatDescr_t* matrix, int64_t rows, int64_t columns, \
      int64_t leading, const void* values, cudaDataType type, cusparseOrder_t order) \
  ROW(cusparseDestroySpMat, destroy, cusparseConstSpMatDescr_t it) \
  ROW(cusparseSpMatGetValues, get<&Sparse::values>, cusparseSpMatDescr_t it, void** values) \
  ROW(cusparseSpMatSetValues, set<&Sparse::values>, cusparseSpMatDescr_t it, void* values) \
  ROW(cusparseDestroySpVec, destroy, cusparseConstSpVecDescr_t it) \
  ROW(cusparseSpVecGetValues, get<&Sparse::values>, cusparseSpVecDescr_t it, void** values) \
  ROW(cusparseSpVecSetValues, set<&Sparse::values>, cusparseSpVecDescr_t it, void* values) \
  ROW(cusparseDestroyDnMat, destroy, cusparseConstDnMatDescr_t it) \
  ROW(cusparseDnMatGetValues, get<&Dense::values>, cusparseDnMatDescr_t it, void** values) \
  ROW(cusparseDnMatSetValues, set<&Dense::values>, cusparseDnMatDescr_t it, void* values) \
  ROW(cusparseDestroyDnVec, destroy, cusparseConstDnVecDescr_t it) \
  ROW(cusparseDnVecGetValues, get<&Dense::values>, cusparseDnVecDescr_t it, void** values) \
  ROW(cusparseDnVecSetValues, set<&Dense::values>, cusparseDnVecDescr_t it, void* values) \
  ROW(cusparseCsrGet, describe_compressed, cusparseSpMatDescr_t matrix, int64_t* rows, int64_t* columns, \
      int64_t* nnz, void** offsets, void** indices, void** values, cusparseIndexType_t* offsetType, \
      cusparseIndexType_t* indexType, cusparseIndexBase_t* base, cudaDataType* type) \
  ROW(cusparseCscGet, describe_compressed, cusparseSpMatDescr_t matrix, int64_t* rows, int64_t* columns, \
      int64_t* nnz, void** offsets, void** indices, void** values, cusparseIndexType_t* offsetType, \
      cusparseIndexType_t* indexType, cusparseIndexBase_t* base, cudaDataType* type) \
  ROW(cusparseCsrSetPointers, set_pointers, cusparseSpMatDescr_t matrix, void* major, void* minor, void* values) \
  ROW(cusparseCscSetPointers, set_pointers, cusparseSpMatDescr_t matrix, void* major, void* minor, void* values) \
  ROW(cusparseCooSetPointers, set_pointers, cusparseSpMatDescr_t matrix, void* major, void* minor, void* values) \
  ROW(cusparseCooGet, describe_coordinates, cusparseSpMatDescr_t matrix, int64_t* rows, int64_t* columns, \
      int64_t* nnz, void** rowIndices, void** columnIndices, void** values, cusparseIndexType_t* indexType, \
      cusparseIndexBase_t* base, cudaDataType* type) \
  ROW(cusparseSpVecGet, describe_sparse_vector, cusparseSpVecDescr_t vector, int64_t* size, int64_t* nnz, \
      void** indices, void** values, cusparseIndexType_t* indexType, cusparseIndexBase_t* base, cudaDataType* type) \
  ROW(cusparseDnVecGet, describe_dense_vector, cusparseDnVecDescr_t vector, int64_t* size, void** values, \
      cudaDataType* type) \
  ROW(cusparseDnMatGet, describe_dense, cusparseDnMatDescr_t matrix, int64_t* rows, int64_t* columns, \
      int64_t* leading, void** values, cudaDataType* type, cusparseOrder_t* order) \
  ROW(cusparseSpMatGetSize, get_size, cusparseConstSpMatDescr_t matrix, int64_t* rows, int64_t* columns, \
      int64_t* nnz) \
  ROW(cusparseSpMatGetFormat, get<&Sparse::format>, cusparseConstSpMatDescr_t matrix, cusparseFormat_t* format) \
  ROW(cusparseSpMatGetIndexBase, get<&Sparse::base>, cusparseConstSpMatDescr_t matrix, cusparseIndexBase_t* base) \
  ROW(cusparseSpVecGetIndexBase, get<&Sparse::base>, cusparseConstSpVecDescr_t vector, cusparseIndexBase_t* base) \
  ROW(cusparseSpMatGetStridedBatch, get<&Sparse::batch>, cusparseConstSpMatDescr_t matrix, int* batch) \
  ROW(cusparseCsrSetStridedBatch, set_sparse_batch, cusparseSpMatDescr_t matrix, int batch, int64_t offsetStride, \
      int64_t stride) \
  ROW(cusparseCooSetStridedBatch, set_coordinate_batch, cusparseSpMatDescr_t matrix, int batch, int64_t stride) \
  ROW(cusparseDnMatSetStridedBatch, set_dense_batch, cusparseDnMatDescr_t matrix, int batch, int64_t stride) \
  ROW(cusparseDnMatGetStridedBatch, get_dense_batch, cusparseConstDnMatDescr_t matrix, int* batch, int64_t* stride) \
  ROW(cusparseSpMatSetAttribute, set_attribute, cusparseSpMatDescr_t matrix, cusparseSpMatAttribute_t attribute, \
      void* value, size_t size) \
  ROW(cusparseSpMatGetAttribute, get_attribute, cusparseConstSpMatDescr_t matrix, \
      cusparseSpMatAttribute_t attribute, void* value, size_t size) \
  ROW(cusparseSpGEMM_createDescr, create, cusparseSpGEMMDescr_t* plan) \
  ROW(cusparseSpGEMM_destroyDescr, destroy, cusparseSpGEMMDescr_t plan) \
  ROW(cusparseSpSV_createDescr, create, cusparseSpSVDescr_t* plan) \
  ROW(cusparseSpSV_destroyDescr, destroy, cusparseSpSVDescr_t plan) \
  ROW(cusparseSpSM_createDescr, create, cusparseSpSMDescr_t* plan) \
  ROW(cusparseSpSM_destroyDescr, destroy, cusparseSpSMDescr_t plan) \
  ROW(cusparseCreateCsrilu02Info, create, csrilu02Info_t* info) \
  ROW(cusparseDestroyCsrilu02Info, destroy, csrilu02Info_t info) \
  ROW(cusparseXcsrilu02_zeroPivot, zero_pivot, cusparseHandle_t handle, csrilu02Info_t info, int* position) \
  ROW(cusparseCreateCsric02Info, create, csric02Info_t* info) \
  ROW(cusparseDestroyCsric02Info, destroy, csric02Info_t info) \
  ROW(cusparseXcsric02_zeroPivot, zero_pivot, cusparseHandle_t handle, csric02Info_t info, int* position) \
  ROW(cusparseCreateBsrilu02Info, create, bsrilu02Info_t* info) \
  ROW(cusparseDestroyBsrilu02Info, destroy, bsrilu02Info_t info) \
  ROW(cusparseXbsrilu02_zeroPivot, zero_pivot, cusparseHandle_t handle, bsrilu02Info_t info, int* position) \
  ROW(cusparseCreateBsric02Info, create, bsric02Info_t* info) \
  ROW(cusparseDestroyBsric02Info, destroy, bsric02Info_t info) \
  ROW(cusparseXbsric02_zeroPivot, zero_pivot, cusparseHandle_t handle, bsric02Info_t info, int* position)

#define COCLPY_CUSPARSE_TYPED(ROW, L, T, ...) \
  ROW(cusparse##L##csrgeam2_bufferSizeExt, tiny_buffer, cusparseHandle_t handle, int m, int n, const T* alpha, \
      const cusparseMatDescr_t descrA, int nnzA, const T* valuesA, const int* offsetsA, const int* columnsA, \
      const T* beta, const cusparseMatDescr_t descrB, int nnzB, const T* valuesB, const int* offsetsB, \
      const int* columnsB, const cusparseMatDescr_t descrC, const T* valuesC, const int* offsetsC, \
      const int* columnsC, size_t* bytes) \
  ROW(cusparse##L##csrgeam2, add_matrices, cusparseHandle_t handle, int m, int n, const T* alpha, \
      const cusparseMatDescr_t descrA, int nnzA, const T* valuesA, const int* offsetsA, const int* columnsA, \
      const T* beta, const cusparseMatDescr_t descrB, int nnzB, const T* valuesB, const int* offsetsB, \
      const int* columnsB, const cusparseMatDescr_t descrC, T* valuesC, int* offsetsC, int* columnsC, void* buffer) \
  ROW(cusparse##L##nnz, count_nonzeros, cusparseHandle_t handle, cusparseDirection_t direction, int m, int n, \
      const cusparseMatDescr_t descr, const T* A, int lda, int* counts, int* total) \
  ROW(cusparse##L##nnz_compress, count_large, cusparseHandle_t handle, int m, const cusparseMatDescr_t descr, \
      const T* values, const int* offsets, int* counts, int* total, T tolerance) \
  ROW(cusparse##L##csr2csr_compress, keep_large, cusparseHandle_t handle, int m, int n, \
      const cusparseMatDescr_t descr, const T* values, const int* columns, const int* offsets, int nnz, \
      const int* counts, T* keptValues, int* keptColumns, int* keptOffsets, T tolerance) \
  ROW(cusparse##L##csrilu02_numericBoost, set_boost, cusparseHandle_t handle, csrilu02Info_t info, int enables, \
      double* tolerance, T* boost) \
  ROW(cusparse##L##csrilu02_bufferSize, tiny_buffer, cusparseHandle_t handle, int m, int nnz, \
      const cusparseMatDescr_t descr, T* values, const int* offsets, const int* columns, csrilu02Info_t info, \
      int* bytes) \
  ROW(cusparse##L##csrilu02_analysis, find_missing_diagonal, cusparseHandle_t handle, int m, int nnz, \
      const cusparseMatDescr_t descr, const T* values, const int* offsets, const int* columns, csrilu02Info_t info, \
      cusparseSolvePolicy_t policy, void* buffer) \
  ROW(cusparse##L##csrilu02, incomplete_lu, cusparseHandle_t handle, int m, int nnz, const cusparseMatDescr_t descr, \
      T* values, const int* offsets, const int* columns, csrilu02Info_t info, cusparseSolvePolicy_t policy, \
      void* buffer) \
  ROW(cusparse##L##csric02_bufferSize, tiny_buffer, cusparseHandle_t handle, int m, int nnz, \
      const cusparseMatDescr_t descr, T* values, const int* offsets, const int* columns, csric02Info_t info, \
      int* bytes) \
  ROW(cusparse##L##csric02_analysis, find_missing_diagonal, cusparseHandle_t handle, int m, int nnz, \
      const cusparseMatDescr_t descr, const T* values, const int* offsets, const int* columns, csric02Info_t info, \
      cusparseSolvePolicy_t policy, void* buffer) \
  ROW(cusparse##L##csric02, incomplete_cholesky, cusparseHandle_t handle, int m, int nnz, \
      const cusparseMatDescr_t descr, T* values, const int* offsets, const int* columns, csric02Info_t info, \
      cusparseSolvePolicy_t policy, void* buffer) \
  ROW(cusparse##L##gtsv2_bufferSizeExt, tiny_buffer, cusparseHandle_t handle, int m, int n, const T* dl, const T* d, \
      const T* du, const T* B, int ldb, size_t* bytes) \
  ROW(cusparse##L##gtsv2, solve_tridiagonal, cusparseHandle_t handle, int m, int n, const T* dl, const T* d, \
      const T* du, T* B, int ldb, void* buffer) \
  ROW(cusparse##L##gtsv2_nopivot_bufferSizeExt, tiny_buffer, cusparseHandle_t handle, int m, int n, const T* dl, \
      const T* d, const T* du, const T* B, int ldb, size_t* bytes) \
  ROW(cusparse##L##gtsv2_nopivot, solve_tridiagonal, cusparseHandle_t handle, int m, int n, const T* dl, const T* d, \
      const T* du, T* B, int ldb, void* buffer) \
  ROW(cusparse##L##gtsv2StridedBatch_bufferSizeExt, tiny_buffer, cusparseHandle_t handle, int m, const T* dl, \
      const T* d, const T* du, const T* x, int batch, int stride, size_t* bytes) \
  ROW(cusparse##L##gtsv2StridedBatch, solve_strided, cusparseHandle_t handle, int m, const T* dl, const T* d, \
      const T* du, T* x, int batch, int stride, void* buffer) \
  ROW(cusparse##L##gtsvInterleavedBatch_bufferSizeExt, tiny_buffer, cusparseHandle_t handle, int algorithm, int m, \
      const T* dl, const T* d, const T* du, const T* x, int batch, size_t* bytes) \
  ROW(cusparse##L##gtsvInterleavedBatch, solve_interleaved, cusparseHandle_t handle, int algorithm, int m, T* dl, \
      T* d, T* du, T* x, int batch, void* buffer) \
  ROW(cusparse##L##gpsvInterleavedBatch_bufferSizeExt, tiny_buffer, cusparseHandle_t handle, int algorithm, int m, \
      const T* ds, const T* dl, const T* d, const T* du, const T* dw, const T* x, int batch, size_t* bytes) \
  ROW(cusparse##L##gpsvInterleavedBatch, solve_interleaved, cusparseHandle_t handle, int algorithm, int m, T* ds, \
      T* dl, T* d, T* du, T* dw, T* x, int batch, void* buffer) \
  ROW(cusparse##L##bsrilu02_numericBoost, refuse_blocks, cusparseHandle_t handle, bsrilu02Info_t info, int enables, \
      double* tolerance, T* boost) \
  ROW(cusparse##L##bsrilu02_bufferSize, refuse_blocks, cusparseHandle_t handle, cusparseDirection_t direction, \
      int mb, int nnzb, const cusparseMatDescr_t descr, T* values, const int* offsets, const int* columns, \
      int blockDim, bsrilu02Info_t info, int* bytes) \
  ROW(cusparse##L##bsrilu02_analysis, refuse_blocks, cusparseHandle_t handle, cusparseDirection_t direction, int mb, \
      int nnzb, const cusparseMatDescr_t descr, const T* values, const int* offsets, const int* columns, \
      int blockDim, bsrilu02Info_t info, cusparseSolvePolicy_t policy, void* buffer) \
  ROW(cusparse##L##bsrilu02, refuse_blocks, cusparseHandle_t handle, cusparseDirection_t direction, int mb, \
      int nnzb, const cusparseMatDescr_t descr, T* values, const int* offsets, const int* columns, int blockDim, \
      bsrilu02Info_t info, cusparseSolvePolicy_t policy, void* buffer) \
  ROW(cusparse##L##bsric02_bufferSize, refuse_blocks, cusparseHandle_t handle, cusparseDirection_t direction, \
      int mb, int nnzb, const cusparseMatDescr_t descr, T* values, const int* offsets, const int* columns, \
      int blockDim, bsric02Info_t info, int* bytes) \
  ROW(cusparse##L##bsric02_analysis, refuse_blocks, cusparseHandle_t handle, cusparseDirection_t direction, int mb, \
      int nnzb, const cusparseMatDescr_t descr, const T* values, const int* offsets, const int* columns, \
      int blockDim, bsric02Info_t info, cusparseSolvePolicy_t policy, void* buffer) \
  ROW(cusparse##L##bsric02, refuse_blocks, cusparseHandle_t handle, cusparseDirection_t direction, int mb, int nnzb, \
      const cusparseMatDescr_t descr, T* values, const int* offsets, const int* columns, int blockDim, \
      bsric02Info_t info, cusparseSolvePolicy_t policy, void* buffer)

#define COCLPY_CUSPARSE_OPERATIONS(ROW) \
  ROW(cusparseSpMV_bufferSize, tiny_buffer, cusparseHandle_t handle, cusparseOperation_t op, const void* alpha, \
      cusparseConstSpMatDescr_t A, cusparseConstDnVecDescr_t x, const void* beta, cusparseDnVecDescr_t y, \
      cudaDataType computeType, cusparseSpMVAlg_t algorithm, size_t* bytes) \
  ROW(cusparseSpMV_preprocess, ignore, cusparseHandle_t handle, cusparseOperation_t op, const void* alpha, \
      cusparseConstSpMatDescr_t A, cusparseConstDnVecDescr_t x, const void* beta, cusparseDnVecDescr_t y, \
      cudaDataType computeType, cusparseSpMVAlg_t algorithm, void* buffer) \
  ROW(cusparseSpMV, multiply_vector, cusparseHandle_t handle, cusparseOperation_t op, const void* alpha, \
      cusparseConstSpMatDescr_t A, cusparseConstDnVecDescr_t x, const void* beta, cusparseDnVecDescr_t y, \
      cudaDataType computeType, cusparseSpMVAlg_t algorithm, void* buffer) \
  ROW(cusparseSpMM_bufferSize, tiny_buffer, cusparseHandle_t handle, cusparseOperation_t opA, \
      cusparseOperation_t opB, const void* alpha, cusparseConstSpMatDescr_t A, cusparseConstDnMatDescr_t B, \
      const void* beta, cusparseDnMatDescr_t C, cudaDataType computeType, cusparseSpMMAlg_t algorithm, \
      size_t* bytes) \
  ROW(cusparseSpMM_preprocess, ignore, cusparseHandle_t handle, cusparseOperation_t opA, cusparseOperation_t opB, \
      const void* alpha, cusparseConstSpMatDescr_t A, cusparseConstDnMatDescr_t B, const void* beta, \
      cusparseDnMatDescr_t C, cudaDataType computeType, cusparseSpMMAlg_t algorithm, void* buffer) \
  ROW(cusparseSpMM, multiply_dense, cusparseHandle_t handle, cusparseOperation_t opA, cusparseOperation_t opB, \
      const void* alpha, cusparseConstSpMatDescr_t A, cusparseConstDnMatDescr_t B, const void* beta, \
      cusparseDnMatDescr_t C, cudaDataType computeType, cusparseSpMMAlg_t algorithm, void* buffer) \
  ROW(cusparseSpGEMM_workEstimation, tiny_buffer, cusparseHandle_t handle, cusparseOperation_t opA, \
      cusparseOperation_t opB, const void* alpha, cusparseConstSpMatDescr_t A, cusparseConstSpMatDescr_t B, \
      const void* beta, cusparseSpMatDescr_t C, cudaDataType computeType, cusparseSpGEMMAlg_t algorithm, \
      cusparseSpGEMMDescr_t plan, size_t* bytes, void* buffer) \
  ROW(cusparseSpGEMM_estimateMemory, tiny_buffer, cusparseHandle_t handle, cusparseOperation_t opA, \
      cusparseOperation_t opB, const void* alpha, cusparseConstSpMatDescr_t A, cusparseConstSpMatDescr_t B, \
      const void* beta, cusparseSpMatDescr_t C, cudaDataType computeType, cusparseSpGEMMAlg_t algorithm, \
      cusparseSpGEMMDescr_t plan, float fraction, size_t* bytes, void* buffer, size_t* computeBytes) \
  ROW(cusparseSpGEMM_compute, multiply_sparse, cusparseHandle_t handle, cusparseOperation_t opA, \
      cusparseOperation_t opB, const void* alpha, cusparseConstSpMatDescr_t A, cusparseConstSpMatDescr_t B, \
      const void* beta, cusparseSpMatDescr_t C, cudaDataType computeType, cusparseSpGEMMAlg_t algorithm, \
      cusparseSpGEMMDescr_t plan, size_t* bytes, void* buffer) \
  ROW(cusparseSpGEMM_copy, copy_product, cusparseHandle_t handle, cusparseOperation_t opA, cusparseOperation_t opB, \
      const void* alpha, cusparseConstSpMatDescr_t A, cusparseConstSpMatDescr_t B, const void* beta, \
      cusparseSpMatDescr_t C, cudaDataType computeType, cusparseSpGEMMAlg_t algorithm, cusparseSpGEMMDescr_t plan) \
  ROW(cusparseSpSV_bufferSize, tiny_buffer, cusparseHandle_t handle, cusparseOperation_t op, const void* alpha, \
      cusparseConstSpMatDescr_t A, cusparseConstDnVecDescr_t x, cusparseDnVecDescr_t y, cudaDataType computeType, \
      cusparseSpSVAlg_t algorithm, cusparseSpSVDescr_t plan, size_t* bytes) \
  ROW(cusparseSpSV_analysis, ignore, cusparseHandle_t handle, cusparseOperation_t op, const void* alpha, \
      cusparseConstSpMatDescr_t A, cusparseConstDnVecDescr_t x, cusparseDnVecDescr_t y, cudaDataType computeType, \
      cusparseSpSVAlg_t algorithm, cusparseSpSVDescr_t plan, void* buffer) \
  ROW(cusparseSpSV_solve, solve_vector, cusparseHandle_t handle, cusparseOperation_t op, const void* alpha, \
      cusparseConstSpMatDescr_t A, cusparseConstDnVecDescr_t x, cusparseDnVecDescr_t y, cudaDataType computeType, \
      cusparseSpSVAlg_t algorithm, cusparseSpSVDescr_t plan) \
  ROW(cusparseSpSM_bufferSize, tiny_buffer, cusparseHandle_t handle, cusparseOperation_t opA, \
      cusparseOperation_t opB, const void* alpha, cusparseConstSpMatDescr_t A, cusparseConstDnMatDescr_t B, \
      cusparseDnMatDescr_t C, cudaDataType computeType, cusparseSpSMAlg_t algorithm, cusparseSpSMDescr_t plan, \
      size_t* bytes) \
  ROW(cusparseSpSM_analysis, ignore, cusparseHandle_t handle, cusparseOperation_t opA, cusparseOperation_t opB, \
      const void* alpha, cusparseConstSpMatDescr_t A, cusparseConstDnMatDescr_t B, cusparseDnMatDescr_t C, \
      cudaDataType computeType, cusparseSpSMAlg_t algorithm, cusparseSpSMDescr_t plan, void* buffer) \
  ROW(cusparseSpSM_solve, solve_triangle, cusparseHandle_t handle, cusparseOperation_t opA, cusparseOperation_t opB, \
      const void* alpha, cusparseConstSpMatDescr_t A, cusparseConstDnMatDescr_t B, cusparseDnMatDescr_t C, \
      cudaDataType computeType, cusparseSpSMAlg_t algorithm, cusparseSpSMDescr_t plan) \
  ROW(cusparseSpVV_bufferSize, tiny_buffer, cusparseHandle_t handle, cusparseOperation_t op, \
      cusparseConstSpVecDescr_t x, cusparseConstDnVecDescr_t y, const void* result, cudaDataType computeType, \
      size_t* bytes) \
  ROW(cusparseSpVV, dot, cusparseHandle_t handle, cusparseOperation_t op, cusparseConstSpVecDescr_t x, \
      cusparseConstDnVecDescr_t y, void* result, cudaDataType computeType, void* buffer) \
  ROW(cusparseGather, gather, cusparseHandle_t handle, cusparseConstDnVecDescr_t y, cusparseSpVecDescr_t x) \
  ROW(cusparseScatter, scatter, cusparseHandle_t handle, cusparseConstSpVecDescr_t x, cusparseDnVecDescr_t y) \
  ROW(cusparseSparseToDense_bufferSize, tiny_buffer, cusparseHandle_t handle, cusparseConstSpMatDescr_t A, \
      cusparseDnMatDescr_t B, cusparseSparseToDenseAlg_t algorithm, size_t* bytes) \
  ROW(cusparseSparseToDense, make_dense, cusparseHandle_t handle, cusparseConstSpMatDescr_t A, \
      cusparseDnMatDescr_t B, cusparseSparseToDenseAlg_t algorithm, void* buffer) \
  ROW(cusparseDenseToSparse_bufferSize, tiny_buffer, cusparseHandle_t handle, cusparseConstDnMatDescr_t A, \
      cusparseSpMatDescr_t B, cusparseDenseToSparseAlg_t algorithm, size_t* bytes) \
  ROW(cusparseDenseToSparse_analysis, make_sparse<false>, cusparseHandle_t handle, cusparseConstDnMatDescr_t A, \
      cusparseSpMatDescr_t B, cusparseDenseToSparseAlg_t algorithm, void* buffer) \
  ROW(cusparseDenseToSparse_convert, make_sparse<true>, cusparseHandle_t handle, cusparseConstDnMatDescr_t A, \
      cusparseSpMatDescr_t B, cusparseDenseToSparseAlg_t algorithm, void* buffer) \
  ROW(cusparseCsr2cscEx2_bufferSize, tiny_buffer, cusparseHandle_t handle, int m, int n, int nnz, \
      const void* values, const int* offsets, const int* columns, void* cscValues, int* cscOffsets, int* cscRows, \
      cudaDataType type, cusparseAction_t action, cusparseIndexBase_t base, cusparseCsr2CscAlg_t algorithm, \
      size_t* bytes) \
  ROW(cusparseCsr2cscEx2, transpose, cusparseHandle_t handle, int m, int n, int nnz, const void* values, \
      const int* offsets, const int* columns, void* cscValues, int* cscOffsets, int* cscRows, cudaDataType type, \
      cusparseAction_t action, cusparseIndexBase_t base, cusparseCsr2CscAlg_t algorithm, void* buffer) \
  ROW(cusparseXcoo2csr, compress_rows, cusparseHandle_t handle, const int* rows, int nnz, int m, int* offsets, \
      cusparseIndexBase_t base) \
  ROW(cusparseXcsr2coo, expand_rows, cusparseHandle_t handle, const int* offsets, int nnz, int m, int* rows, \
      cusparseIndexBase_t base) \
  ROW(cusparseCreateIdentityPermutation, count_up, cusparseHandle_t handle, int n, int* permutation) \
  ROW(cusparseXcoosortByRow, sort_coordinates<true>, cusparseHandle_t handle, int m, int n, int nnz, int* rows, \
      int* columns, int* permutation, void* buffer) \
  ROW(cusparseXcoosortByColumn, sort_coordinates<false>, cusparseHandle_t handle, int m, int n, int nnz, int* rows, \
      int* columns, int* permutation, void* buffer) \
  ROW(cusparseXcsrsort, sort_compressed<true>, cusparseHandle_t handle, int m, int n, int nnz, \
      const cusparseMatDescr_t descr, const int* offsets, int* indices, int* permutation, void* buffer) \
  ROW(cusparseXcscsort, sort_compressed<false>, cusparseHandle_t handle, int m, int n, int nnz, \
      const cusparseMatDescr_t descr, const int* offsets, int* indices, int* permutation, void* buffer) \
  ROW(cusparseXcoosort_bufferSizeExt, tiny_buffer, cusparseHandle_t handle, int m, int n, int nnz, const int* major, \
      const int* minor, size_t* bytes) \
  ROW(cusparseXcsrsort_bufferSizeExt, tiny_buffer, cusparseHandle_t handle, int m, int n, int nnz, const int* major, \
      const int* minor, size_t* bytes) \
  ROW(cusparseXcscsort_bufferSizeExt, tiny_buffer, cusparseHandle_t handle, int m, int n, int nnz, const int* major, \
      const int* minor, size_t* bytes) \
  ROW(cusparseXcsrgeam2Nnz, count_sum, cusparseHandle_t handle, int m, int n, const cusparseMatDescr_t descrA, \
      int nnzA, const int* offsetsA, const int* columnsA, const cusparseMatDescr_t descrB, int nnzB, \
      const int* offsetsB, const int* columnsB, const cusparseMatDescr_t descrC, int* offsetsC, int* total, \
      void* buffer) \
  COCLPY_EACH_NUMBER_TYPE(COCLPY_CUSPARSE_TYPED, ROW)
