// CuPy's float16: stored as a half, and a float in every expression.
#ifndef __COCLPY_CUPY_FLOAT16_CUH__
#define __COCLPY_CUPY_FLOAT16_CUH__

#include "../cuda_fp16.h"

class float16 {
 public:
  float16() = default;
  template <class T, class = decltype(static_cast<float>(T()))>
  __device__ float16(T value) : value_(static_cast<float>(value)) {}
  __device__ float16(double value) : value_(value) {}
  __device__ operator float() const { return value_; }

  template <class T> __device__ float16 &operator+=(T other) { return *this = *this + other; }
  template <class T> __device__ float16 &operator-=(T other) { return *this = *this - other; }
  template <class T> __device__ float16 &operator*=(T other) { return *this = *this * other; }
  template <class T> __device__ float16 &operator/=(T other) { return *this = *this / other; }

 private:
  __half value_;
};

__device__ inline float16 atomicAdd(float16 *address, float16 value) {
  return atomicAdd(reinterpret_cast<__half *>(address), __half(float(value)));
}

#endif
