// The 4-bit format e2m1, alone and in twos and fours. It has no infinity and no NaN.
#ifndef __CUDA_FP4_H__
#define __CUDA_FP4_H__
#define __CUDA_FP4_TYPES_EXIST__

#include "cuda_fp8.h"

typedef unsigned char __nv_fp4_storage_t;
typedef unsigned char __nv_fp4x2_storage_t;
typedef unsigned short __nv_fp4x4_storage_t;
typedef enum __nv_fp4_interpretation_t { __NV_E2M1 } __nv_fp4_interpretation_t;

#ifdef __cplusplus

namespace __coclpy {

template <class T>
__COCLPY_HOST_DEVICE unsigned to_fp4(T number, cudaRoundMode mode = cudaRoundNearest) {
  const Unpacked x = unpack(number);
  const Rounding rounding = mode == cudaRoundZero ? Rounding::rz : Rounding::rn;
  const unsigned size = x.nan || x.infinite ? 7 : round_magnitude<2, 1>(x, rounding);
  return (size < 7 ? size : 7) | (x.negative && !x.nan ? 8 : 0);
}

// As a half with the same fields, the value is 2^14 times too small.
__COCLPY_HOST_DEVICE float from_fp4(unsigned bits) {
  return 16384 * HalfFormat::widen((unsigned short)((bits & 8) << 12 | (bits & 7) << 9));
}

}  // namespace __coclpy

#define __COCLPY_TO_FP4(name, T, pair_name, Pair, Part)                                                             \
  __COCLPY_HOST_DEVICE __nv_fp4_storage_t __nv_cvt_##name##_to_fp4(T x, __nv_fp4_interpretation_t, cudaRoundMode mode) { \
    return (__nv_fp4_storage_t)__coclpy::to_fp4(x, mode);                                                           \
  }                                                                                                                 \
  __COCLPY_HOST_DEVICE __nv_fp4x2_storage_t __nv_cvt_##pair_name##_to_fp4x2(Pair v, __nv_fp4_interpretation_t,      \
                                                                            cudaRoundMode mode) {                   \
    return (__nv_fp4x2_storage_t)(__coclpy::to_fp4(Part{v.x}, mode) | __coclpy::to_fp4(Part{v.y}, mode) << 4);      \
  }
__COCLPY_TO_FP4(double, double, double2, double2, double)
__COCLPY_TO_FP4(float, float, float2, float2, float)
__COCLPY_TO_FP4(halfraw, __half_raw, halfraw2, __half2_raw, __half_raw)
__COCLPY_TO_FP4(bfloat16raw, __nv_bfloat16_raw, bfloat16raw2, __nv_bfloat162_raw, __nv_bfloat16_raw)
#undef __COCLPY_TO_FP4

__COCLPY_HOST_DEVICE __half_raw __nv_cvt_fp4_to_halfraw(__nv_fp4_storage_t x, __nv_fp4_interpretation_t) {
  return __float2half(__coclpy::from_fp4(x));
}
__COCLPY_HOST_DEVICE __half2_raw __nv_cvt_fp4x2_to_halfraw2(__nv_fp4x2_storage_t x, __nv_fp4_interpretation_t) {
  return __floats2half2_rn(__coclpy::from_fp4(x), __coclpy::from_fp4(x >> 4));
}

struct __nv_fp4_e2m1 {
  __nv_fp4_storage_t __x;
  __nv_fp4_e2m1() = default;
  template <class T>
  explicit __COCLPY_HOST_DEVICE __nv_fp4_e2m1(T x) : __x(__coclpy::to_fp4(x)) {}
  explicit __COCLPY_HOST_DEVICE operator float() const { return __coclpy::from_fp4(__x); }
  explicit __COCLPY_HOST_DEVICE operator double() const { return float(*this); }
  explicit __COCLPY_HOST_DEVICE operator __half() const { return __float2half(float(*this)); }
  explicit __COCLPY_HOST_DEVICE operator __nv_bfloat16() const { return __float2bfloat16(float(*this)); }
};

struct __nv_fp4x2_e2m1 {
  __nv_fp4x2_storage_t __x;
  __nv_fp4x2_e2m1() = default;
  template <class Pair, class = decltype(Pair::y)>
  explicit __COCLPY_HOST_DEVICE __nv_fp4x2_e2m1(Pair v) : __x(__coclpy::to_fp4(v.x) | __coclpy::to_fp4(v.y) << 4) {}
  explicit __COCLPY_HOST_DEVICE operator float2() const { return {__coclpy::from_fp4(__x), __coclpy::from_fp4(__x >> 4)}; }
  explicit __COCLPY_HOST_DEVICE operator __half2() const { return __nv_cvt_fp4x2_to_halfraw2(__x, __NV_E2M1); }
};

struct __nv_fp4x4_e2m1 {
  __nv_fp4x4_storage_t __x;
  __nv_fp4x4_e2m1() = default;
  template <class Pair>
  explicit __COCLPY_HOST_DEVICE __nv_fp4x4_e2m1(Pair low, Pair high)
      : __x(__nv_fp4x2_e2m1(low).__x | __nv_fp4x2_e2m1(high).__x << 8) {}
  template <class Four, class = decltype(Four::w)>
  explicit __COCLPY_HOST_DEVICE __nv_fp4x4_e2m1(Four v)
      : __x(__coclpy::to_fp4(v.x) | __coclpy::to_fp4(v.y) << 4 | __coclpy::to_fp4(v.z) << 8 | __coclpy::to_fp4(v.w) << 12) {}
  explicit __COCLPY_HOST_DEVICE operator float4() const {
    using __coclpy::from_fp4;
    return {from_fp4(__x), from_fp4(__x >> 4), from_fp4(__x >> 8), from_fp4(__x >> 12)};
  }
};

#endif
#endif
