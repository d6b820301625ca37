// The 8-bit formats e4m3 and e5m2, alone and in twos and fours, and the scale e8m0. They are for storage only.
#ifndef __CUDA_FP8_H__
#define __CUDA_FP8_H__
#define __CUDA_FP8_TYPES_EXIST__

#include "cuda_bf16.h"
#include "cuda_fp16.h"
#include "driver_types.h"

typedef unsigned char __nv_fp8_storage_t;
typedef unsigned short __nv_fp8x2_storage_t;
typedef unsigned int __nv_fp8x4_storage_t;
typedef enum __nv_saturation_t { __NV_NOSAT, __NV_SATFINITE } __nv_saturation_t;
typedef enum __nv_fp8_interpretation_t { __NV_E4M3, __NV_E5M2 } __nv_fp8_interpretation_t;

#ifdef __cplusplus

namespace __coclpy {

__COCLPY_HOST_DEVICE Unpacked unpack(__half_raw x) { return unpack_bits<5, 10>(x.x); }
__COCLPY_HOST_DEVICE Unpacked unpack(__nv_bfloat16_raw x) { return unpack_bits<8, 7>(x.x); }
__COCLPY_HOST_DEVICE Unpacked unpack(__half x) { return unpack(__half_raw(x)); }
__COCLPY_HOST_DEVICE Unpacked unpack(__nv_bfloat16 x) { return unpack(__nv_bfloat16_raw(x)); }

// After the largest finite value comes infinity in e5m2, and NaN in e4m3, which has no infinity.
__COCLPY_HOST_DEVICE unsigned to_fp8(Unpacked x, __nv_saturation_t saturation,
                                     __nv_fp8_interpretation_t format) {
  if (x.nan) return 0x7f;
  const unsigned limit = (format == __NV_E4M3 ? 0x7e : 0x7b) + (saturation == __NV_NOSAT);
  const unsigned size = x.infinite            ? limit
                        : format == __NV_E4M3 ? round_magnitude<4, 3>(x, Rounding::rn)
                                              : round_magnitude<5, 2>(x, Rounding::rn);
  return (size < limit ? size : limit) | (x.negative ? 0x80 : 0);
}

__COCLPY_HOST_DEVICE float from_fp8(unsigned bits, __nv_fp8_interpretation_t format) {
  if (format == __NV_E5M2) return HalfFormat::widen((unsigned short)(bits << 8));
  // As a half with the same fields, the value is 256 times too small.
  const unsigned size = bits & 0x7f;
  return 256 * HalfFormat::widen(
                   (unsigned short)(size == 0x7f ? 0x7fff : (bits & 0x80) << 8 | size << 7));
}

}  // namespace __coclpy

#define __COCLPY_TO_FP8(name, T, pair_name, Pair, Part)                                          \
  __COCLPY_HOST_DEVICE __nv_fp8_storage_t __nv_cvt_##name##_to_fp8(                              \
      T x, __nv_saturation_t saturation, __nv_fp8_interpretation_t format) {                     \
    return (__nv_fp8_storage_t)__coclpy::to_fp8(__coclpy::unpack(x), saturation, format);        \
  }                                                                                              \
  __COCLPY_HOST_DEVICE __nv_fp8x2_storage_t __nv_cvt_##pair_name##_to_fp8x2(                     \
      Pair v, __nv_saturation_t saturation, __nv_fp8_interpretation_t format) {                  \
    return (__nv_fp8x2_storage_t)(__nv_cvt_##name##_to_fp8(Part{v.x}, saturation, format) |      \
                                  __nv_cvt_##name##_to_fp8(Part{v.y}, saturation, format) << 8); \
  }
__COCLPY_TO_FP8(double, double, double2, double2, double)
__COCLPY_TO_FP8(float, float, float2, float2, float)
__COCLPY_TO_FP8(halfraw, __half_raw, halfraw2, __half2_raw, __half_raw)
__COCLPY_TO_FP8(bfloat16raw, __nv_bfloat16_raw, bfloat16raw2, __nv_bfloat162_raw, __nv_bfloat16_raw)
#undef __COCLPY_TO_FP8

__COCLPY_HOST_DEVICE __half_raw __nv_cvt_fp8_to_halfraw(__nv_fp8_storage_t x,
                                                        __nv_fp8_interpretation_t format) {
  return __float2half(__coclpy::from_fp8(x, format));
}
__COCLPY_HOST_DEVICE __half2_raw __nv_cvt_fp8x2_to_halfraw2(__nv_fp8x2_storage_t x,
                                                            __nv_fp8_interpretation_t format) {
  return __floats2half2_rn(__coclpy::from_fp8(x, format), __coclpy::from_fp8(x >> 8, format));
}

#define __COCLPY_FP8_FROM(x) __coclpy::to_fp8(__coclpy::unpack(x), __NV_SATFINITE, __format)
#define __COCLPY_FP8_AT(index) __coclpy::from_fp8(__x >> 8 * index, __format)
#define __COCLPY_FP8_TO_INTEGER(T)                     \
  explicit __COCLPY_HOST_DEVICE operator T() const {   \
    return __coclpy::saturating_cast<T>(float(*this)); \
  }
#define __COCLPY_FP8_TO_INTEGERS(T) \
  __COCLPY_FP8_TO_INTEGER(signed T) __COCLPY_FP8_TO_INTEGER(unsigned T)

#define __COCLPY_FP8_TYPES(name, format)                                                         \
  struct __nv_fp8_##name {                                                                       \
    static constexpr __nv_fp8_interpretation_t __format = format;                                \
    __nv_fp8_storage_t __x;                                                                      \
    __nv_fp8_##name() = default;                                                                 \
    template <class T>                                                                           \
    explicit __COCLPY_HOST_DEVICE __nv_fp8_##name(T x) : __x(__COCLPY_FP8_FROM(x)) {}            \
    explicit __COCLPY_HOST_DEVICE operator float() const { return __COCLPY_FP8_AT(0); }          \
    explicit __COCLPY_HOST_DEVICE operator double() const { return float(*this); }               \
    explicit __COCLPY_HOST_DEVICE operator __half() const { return __float2half(float(*this)); } \
    explicit __COCLPY_HOST_DEVICE operator __nv_bfloat16() const {                               \
      return __float2bfloat16(float(*this));                                                     \
    }                                                                                            \
    explicit __COCLPY_HOST_DEVICE operator bool() const { return (__x & 0x7f) != 0; }            \
    __COCLPY_FP8_TO_INTEGER(char)                                                                \
    __COCLPY_FP8_TO_INTEGERS(char) __COCLPY_FP8_TO_INTEGERS(short) __COCLPY_FP8_TO_INTEGERS(int) \
    __COCLPY_FP8_TO_INTEGERS(long) __COCLPY_FP8_TO_INTEGERS(long long)                           \
  };                                                                                             \
  struct __nv_fp8x2_##name {                                                                     \
    static constexpr __nv_fp8_interpretation_t __format = format;                                \
    __nv_fp8x2_storage_t __x;                                                                    \
    __nv_fp8x2_##name() = default;                                                               \
    template <class Pair, class = decltype(Pair::y)>                                             \
    explicit __COCLPY_HOST_DEVICE __nv_fp8x2_##name(Pair v)                                      \
        : __x(__COCLPY_FP8_FROM(v.x) | __COCLPY_FP8_FROM(v.y) << 8) {}                           \
    explicit __COCLPY_HOST_DEVICE operator float2() const {                                      \
      return {__COCLPY_FP8_AT(0), __COCLPY_FP8_AT(1)};                                           \
    }                                                                                            \
    explicit __COCLPY_HOST_DEVICE operator __half2() const {                                     \
      return __float22half2_rn(float2(*this));                                                   \
    }                                                                                            \
  };                                                                                             \
  struct __nv_fp8x4_##name {                                                                     \
    static constexpr __nv_fp8_interpretation_t __format = format;                                \
    __nv_fp8x4_storage_t __x;                                                                    \
    __nv_fp8x4_##name() = default;                                                               \
    template <class Pair>                                                                        \
    explicit __COCLPY_HOST_DEVICE __nv_fp8x4_##name(Pair low, Pair high)                         \
        : __x(__nv_fp8x2_##name(low).__x | (unsigned)__nv_fp8x2_##name(high).__x << 16) {}       \
    template <class Four, class = decltype(Four::w)>                                             \
    explicit __COCLPY_HOST_DEVICE __nv_fp8x4_##name(Four v)                                      \
        : __x(__COCLPY_FP8_FROM(v.x) | __COCLPY_FP8_FROM(v.y) << 8 |                             \
              __COCLPY_FP8_FROM(v.z) << 16 | __COCLPY_FP8_FROM(v.w) << 24) {}                    \
    explicit __COCLPY_HOST_DEVICE operator float4() const {                                      \
      return {__COCLPY_FP8_AT(0), __COCLPY_FP8_AT(1), __COCLPY_FP8_AT(2), __COCLPY_FP8_AT(3)};   \
    }                                                                                            \
  };
__COCLPY_FP8_TYPES(e4m3, __NV_E4M3)
__COCLPY_FP8_TYPES(e5m2, __NV_E5M2)

namespace __coclpy {

// A power of two. Only rounding toward zero and toward infinity are defined.
__COCLPY_HOST_DEVICE unsigned char to_e8m0(Unpacked x, __nv_saturation_t saturation, cudaRoundMode mode) {
  const int limit = 0xfe + (saturation == __NV_NOSAT);
  if (x.nan || x.infinite) return (unsigned char)(x.nan ? 0xff : limit);
  if (x.magnitude == 0) return 0;
  const bool up = mode == cudaRoundPosInf && (x.magnitude & (x.magnitude - 1));
  const int code = 63 - __builtin_clzll(x.magnitude) + x.exponent + 127 + up;
  return (unsigned char)(code < 0 ? 0 : code > limit ? limit : code);
}

}  // namespace __coclpy

#define __COCLPY_TO_E8M0(name, T, pair_name, Pair, Part)                                                          \
  __COCLPY_HOST_DEVICE __nv_fp8_storage_t __nv_cvt_##name##_to_e8m0(T x, __nv_saturation_t saturation,            \
                                                                    cudaRoundMode mode) {                         \
    return __coclpy::to_e8m0(__coclpy::unpack(x), saturation, mode);                                              \
  }                                                                                                               \
  __COCLPY_HOST_DEVICE __nv_fp8x2_storage_t __nv_cvt_##pair_name##_to_e8m0x2(Pair v, __nv_saturation_t saturation, \
                                                                             cudaRoundMode mode) {                \
    return (__nv_fp8x2_storage_t)(__nv_cvt_##name##_to_e8m0(Part{v.x}, saturation, mode) |                        \
                                  __nv_cvt_##name##_to_e8m0(Part{v.y}, saturation, mode) << 8);                   \
  }
__COCLPY_TO_E8M0(double, double, double2, double2, double)
__COCLPY_TO_E8M0(float, float, float2, float2, float)
__COCLPY_TO_E8M0(bfloat16raw, __nv_bfloat16_raw, bfloat162raw, __nv_bfloat162_raw, __nv_bfloat16_raw)
#undef __COCLPY_TO_E8M0

__COCLPY_HOST_DEVICE __nv_bfloat16_raw __nv_cvt_e8m0_to_bf16raw(__nv_fp8_storage_t x) {
  return {(unsigned short)(x == 0xff ? 0x7fff : x ? x << 7 : 0x40)};
}
__COCLPY_HOST_DEVICE __nv_bfloat162_raw __nv_cvt_e8m0x2_to_bf162raw(__nv_fp8x2_storage_t x) {
  return {__nv_cvt_e8m0_to_bf16raw(x & 0xff).x, __nv_cvt_e8m0_to_bf16raw(x >> 8).x};
}

struct __nv_fp8_e8m0 {
  __nv_fp8_storage_t __x;
  __nv_fp8_e8m0() = default;
  template <class T>
  explicit __COCLPY_HOST_DEVICE __nv_fp8_e8m0(T x)
      : __x(__coclpy::to_e8m0(__coclpy::unpack(x), __NV_SATFINITE, cudaRoundPosInf)) {}
  explicit __COCLPY_HOST_DEVICE operator __nv_bfloat16() const { return __nv_cvt_e8m0_to_bf16raw(__x); }
  explicit __COCLPY_HOST_DEVICE operator float() const { return __nv_bfloat16(__nv_cvt_e8m0_to_bf16raw(__x)); }
  explicit __COCLPY_HOST_DEVICE operator double() const { return float(*this); }
};

#undef __COCLPY_FP8_TYPES
#undef __COCLPY_FP8_TO_INTEGERS
#undef __COCLPY_FP8_TO_INTEGER
#undef __COCLPY_FP8_AT
#undef __COCLPY_FP8_FROM

#endif
#endif
