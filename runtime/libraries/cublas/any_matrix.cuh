// Dense matrices of any narrow type, read and written as floats. One kernel then serves every type.
#pragma once

#include <cuda_fp8.h>

#include "matrix.cuh"

namespace coclpy::libraries::blas {

// Zero for a type that is not read as floats.
constexpr int narrow_size(cudaDataType type) {
  if (type == CUDA_R_32F) return 4;
  if (type == CUDA_R_16F || type == CUDA_R_16BF) return 2;
  return type == CUDA_R_8F_E4M3 || type == CUDA_R_8F_E5M2;
}

struct AnyMatrix {
  Dense<char> bytes;
  cudaDataType type;

  __device__ bool exists() const { return bytes.data || bytes.table; }

  __device__ float get(Index i, Index j, Index batch) const {
    const char* cell = place(i, j, batch);
    if (type == CUDA_R_32F) return *reinterpret_cast<const float*>(cell);
    if (type == CUDA_R_16F) return *reinterpret_cast<const __half*>(cell);
    if (type == CUDA_R_16BF) return *reinterpret_cast<const __nv_bfloat16*>(cell);
    return __half(__nv_cvt_fp8_to_halfraw(*cell, type == CUDA_R_8F_E4M3 ? __NV_E4M3 : __NV_E5M2));
  }

  // For results that are never of 8 bits.
  __device__ void set_wide(Index i, Index j, Index batch, float value) const {
    char* cell = place(i, j, batch);
    if (type == CUDA_R_32F) *reinterpret_cast<float*>(cell) = value;
    else if (type == CUDA_R_16F) *reinterpret_cast<__half*>(cell) = value;
    else *reinterpret_cast<__nv_bfloat16*>(cell) = value;
  }

  __device__ void set(Index i, Index j, Index batch, float value) const {
    if (narrow_size(type) > 1) set_wide(i, j, batch, value);
    else *place(i, j, batch) = __nv_cvt_float_to_fp8(value, __NV_SATFINITE, type == CUDA_R_8F_E4M3 ? __NV_E4M3 : __NV_E5M2);
  }

  AnyMatrix transposed() const {
    AnyMatrix result = *this;
    std::swap(result.bytes.row_step, result.bytes.column_step);
    return result;
  }

 private:
  __device__ char* place(Index i, Index j, Index batch) const {
    return bytes.origin(batch) + i * bytes.row_step + j * bytes.column_step;
  }
};

inline AnyMatrix any_matrix(const void* data, cudaDataType type, Index row_step, Index column_step, Index batch_step) {
  const Index size = narrow_size(type);
  require(size, Failure::not_supported);
  return {{static_cast<char*>(const_cast<void*>(data)), nullptr, 0, row_step * size, column_step * size, batch_step * size}, type};
}

template <typename T>
AnyMatrix any_matrix(const Matrix<T>& matrix) {
  constexpr cudaDataType type = sizeof(T) == 4 ? CUDA_R_32F : std::is_same_v<T, __half> ? CUDA_R_16F : CUDA_R_16BF;
  const Dense<T> cells = matrix.dense();
  AnyMatrix result = any_matrix(cells.data, type, cells.row_step, cells.column_step, cells.batch_step);
  result.bytes.table = reinterpret_cast<char* const*>(cells.table);
  result.bytes.offset = cells.offset * sizeof(T);
  return result;
}

// Calls body(i, j, batch) on the device for each element.
template <typename Body>
void for_each_cell(Queue queue, Index rows, Index columns, Index batches, Body body) {
  for_each(queue.stream, rows * columns * batches,
           [=] __device__(Index index) { body(index % rows, index / rows % columns, index / rows / columns); });
}

}  // namespace coclpy::libraries::blas
