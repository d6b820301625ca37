// Real and complex arithmetic under one set of names, and scalars that may live on the device.
#pragma once

#include <cuComplex.h>

#include <type_traits>

#include "../common/support.cuh"

namespace coclpy::libraries::blas {

template <typename T>
constexpr bool is_complex = std::is_same_v<T, cuComplex> || std::is_same_v<T, cuDoubleComplex>;

template <typename T>
using Real = std::conditional_t<std::is_same_v<T, cuComplex>, float,
                                std::conditional_t<std::is_same_v<T, cuDoubleComplex>, double, T>>;

template <typename T>
using Complex = std::enable_if_t<is_complex<T>, T>;

template <typename T>
__host__ __device__ Complex<T> operator+(T a, T b) { return {a.x + b.x, a.y + b.y}; }

template <typename T>
__host__ __device__ Complex<T> operator-(T a, T b) { return {a.x - b.x, a.y - b.y}; }

template <typename T>
__host__ __device__ Complex<T> operator*(T a, T b) { return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x}; }

template <typename T>
__host__ __device__ Complex<T> operator/(T a, T b) {
  if constexpr (std::is_same_v<T, cuComplex>) return cuCdivf(a, b);
  else return cuCdiv(a, b);
}

template <typename T>
__host__ __device__ T from_real(Real<T> value) {
  if constexpr (is_complex<T>) return {value, 0};
  else return value;
}

template <typename T>
__host__ __device__ Real<T> real_part(T value) {
  if constexpr (is_complex<T>) return value.x;
  else return value;
}

template <typename T>
__host__ __device__ Real<T> imaginary_part(T value) {
  if constexpr (is_complex<T>) return value.y;
  else return 0;
}

template <typename T>
__host__ __device__ T conjugate_if(bool wanted, T value) {
  if constexpr (is_complex<T>) return {value.x, wanted ? -value.y : value.y};
  else return value;
}

template <typename T>
__host__ __device__ bool is_zero(T value) { return real_part(value) == 0 && imaginary_part(value) == 0; }

// BLAS's measure of size: |re| + |im|.
template <typename T>
__host__ __device__ Real<T> magnitude(T value) {
  if constexpr (is_complex<T>) return fabs(value.x) + fabs(value.y);
  else return fabs(value);
}

// A factor such as alpha. In the device pointer mode kernels read it, so the host need not wait.
template <typename T>
struct Scalar {
  T value;
  const Real<T>* source = nullptr;
  bool source_is_complex = false;
  bool conjugated = false;

  static Scalar constant(Real<T> value) { return {from_real<T>(value)}; }

  Scalar conjugate() const { return {value, source, source_is_complex, !conjugated}; }

  __host__ __device__ T get() const {
    T result = source ? from_real<T>(source[0]) : value;
    if constexpr (is_complex<T>)
      if (source_is_complex) result.y = source[1];
    return conjugate_if(conjugated, result);
  }
};

// Copies values that a routine takes by pointer, from wherever they are, once the stream has written them.
template <typename T>
void copy_and_wait(cudaStream_t stream, T* to, const T* from, int count = 1) {
  require(to && from);
  check(cudaMemcpyAsync(to, from, count * sizeof(T), cudaMemcpyDefault, stream));
  check(cudaStreamSynchronize(stream));
}

}  // namespace coclpy::libraries::blas
