// Moves data to the host and back in a stream's order, for the routines that the host computes.
#pragma once

#include <cuComplex.h>
#include <library_types.h>

#include <complex>

#include "exports.cuh"

namespace coclpy::libraries {

template <typename T>
struct HostType {
  using Value = T;
  using Real = T;
};
template <>
struct HostType<cuComplex> {
  using Value = std::complex<float>;
  using Real = float;
};
template <>
struct HostType<cuDoubleComplex> {
  using Value = std::complex<double>;
  using Real = double;
};

template <typename T>
using OnHost = typename HostType<std::remove_const_t<T>>::Value;
template <typename T>
using RealOf = typename HostType<std::remove_const_t<T>>::Real;
template <typename T>
constexpr bool has_two_parts = sizeof(T) != sizeof(RealOf<T>);

template <typename Value>
Value conjugated(Value value) {
  if constexpr (std::is_floating_point_v<Value>) return value;
  else return std::conj(value);
}

// Calls `work` with a null pointer to the type that `type` names.
template <typename Work>
void with_element_type(cudaDataType type, Work work) {
  switch (type) {
    case CUDA_R_32F: return work((float*)nullptr);
    case CUDA_R_64F: return work((double*)nullptr);
    case CUDA_C_32F: return work((cuComplex*)nullptr);
    case CUDA_C_64F: return work((cuDoubleComplex*)nullptr);
    default: throw Failure::not_supported;
  }
}

inline void copy_columns(cudaStream_t stream, void* to, size_t to_pitch, const void* from, size_t from_pitch,
                         size_t bytes, size_t columns) {
  if (!bytes || !columns) return;
  require(to && from);
  cudaStreamCaptureStatus capture;
  check(cudaStreamIsCapturing(stream, &capture));
  if (capture) refuse("capturing a library routine that the host computes");
  check(cudaMemcpy2DAsync(to, to_pitch, from, from_pitch, bytes, columns, cudaMemcpyDefault, stream));
  check(cudaStreamSynchronize(stream));
}

// The columns come packed.
template <typename T>
std::vector<OnHost<T>> download(cudaStream_t stream, const T* from, Index rows, Index columns = 1, Index leading = 0) {
  require(rows >= 0 && columns >= 0 && (columns <= 1 || leading >= rows));
  std::vector<OnHost<T>> values(rows * columns);
  copy_columns(stream, values.data(), rows * sizeof(T), from, larger(leading, rows) * sizeof(T), rows * sizeof(T), columns);
  return values;
}

template <typename T>
void upload(cudaStream_t stream, T* to, const OnHost<T>* values, Index rows, Index columns = 1, Index leading = 0) {
  copy_columns(stream, to, larger(leading, rows) * sizeof(T), values, rows * sizeof(T), rows * sizeof(T), columns);
}

template <typename T>
void upload(cudaStream_t stream, T* to, const std::vector<OnHost<T>>& values) {
  upload(stream, to, values.data(), values.size());
}

}  // namespace coclpy::libraries
