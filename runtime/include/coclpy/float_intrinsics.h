// Single-precision intrinsics: fast approximations, rounding modes, conversions and bit casts.
#pragma once
#pragma clang system_header

#include "bits.h"

__COCLPY_DEVICE int __float_as_int(float x) { return __builtin_bit_cast(int, x); }
__COCLPY_DEVICE unsigned __float_as_uint(float x) { return __builtin_bit_cast(unsigned, x); }
__COCLPY_DEVICE float __int_as_float(int x) { return __builtin_bit_cast(float, x); }
__COCLPY_DEVICE float __uint_as_float(unsigned x) { return __builtin_bit_cast(float, x); }

#define __COCLPY_FAST(name)                        \
  __COCLPY_PURE float __coclpy_fast_##name(float); \
  __COCLPY_DEVICE float __##name(float x) { return __coclpy_fast_##name(x); }
__COCLPY_FAST(sinf) __COCLPY_FAST(cosf) __COCLPY_FAST(tanf)
__COCLPY_FAST(expf) __COCLPY_FAST(exp10f)
__COCLPY_FAST(logf) __COCLPY_FAST(log2f) __COCLPY_FAST(log10f)
#undef __COCLPY_FAST

__COCLPY_PURE float __coclpy_fast_divide(float, float);
__COCLPY_PURE float __coclpy_saturate(float);
__COCLPY_PURE float __coclpy_rsqrt_rn(float);
__COCLPY_DEVICE float __fdividef(float x, float y) { return __coclpy_fast_divide(x, y); }
__COCLPY_DEVICE float __saturatef(float x) { return __coclpy_saturate(x); }
__COCLPY_DEVICE float __frsqrt_rn(float x) { return __coclpy_rsqrt_rn(x); }
__COCLPY_DEVICE float __tanhf(float x) { return __builtin_tanhf(x); }
__COCLPY_DEVICE float __powf(float x, float y) { return __builtin_exp2f(y * __log2f(x)); }
__COCLPY_DEVICE void __sincosf(float x, float* sine, float* cosine) {
  *sine = __sinf(x);
  *cosine = __cosf(x);
}

namespace __coclpy {

template <class Unsigned>
__COCLPY_DEVICE float integer_to_float(Unsigned magnitude, bool negative, Rounding mode) {
  if (mode == Rounding::rn) return negative ? -(float)magnitude : (float)magnitude;
  const int excess = 8 * sizeof(Unsigned) - 24 - __builtin_clzg(magnitude | 0xffffff);
  const Unsigned kept = magnitude >> excess << excess;
  const bool away = kept != magnitude && rounds_away(mode, negative);
  return __uint_as_float((__float_as_uint((float)kept) + away) | (unsigned)negative << 31);
}

}  // namespace __coclpy

// These saturate. NaN becomes 0 in 32 bits and the top bit alone in 64, as on NVIDIA's hardware.
__COCLPY_PURE int __coclpy_float_to_int(float);
__COCLPY_PURE unsigned __coclpy_float_to_uint(float);
__COCLPY_PURE long long __coclpy_float_to_long(float);
__COCLPY_PURE unsigned long long __coclpy_float_to_ulong(float);

#define __COCLPY_CONVERSIONS(mode, whole, Signed, name, unsigned_name, row)                   \
  __COCLPY_DEVICE Signed __float2##name##_##mode(float x) {                                   \
    return __coclpy_float_to_##row(whole(x));                                                 \
  }                                                                                           \
  __COCLPY_DEVICE unsigned Signed __float2##unsigned_name##_##mode(float x) {                 \
    return __coclpy_float_to_u##row(whole(x));                                                \
  }                                                                                           \
  __COCLPY_DEVICE float __##name##2float_##mode(Signed x) {                                   \
    if (__coclpy::Rounding::mode == __coclpy::Rounding::rn) return (float)x;                  \
    const unsigned Signed bits = x;                                                           \
    return __coclpy::integer_to_float(x < 0 ? -bits : bits, x < 0, __coclpy::Rounding::mode); \
  }                                                                                           \
  __COCLPY_DEVICE float __##unsigned_name##2float_##mode(unsigned Signed x) {                 \
    return __coclpy::integer_to_float(x, false, __coclpy::Rounding::mode);                    \
  }

// Those that round to nearest are rows too, so that they are never contracted.
#define __COCLPY_ROUNDED(mode, whole)                                                          \
  __COCLPY_PURE float __coclpy_add_##mode(float, float);                                       \
  __COCLPY_PURE float __coclpy_mul_##mode(float, float);                                       \
  __COCLPY_PURE float __coclpy_div_##mode(float, float);                                       \
  __COCLPY_PURE float __coclpy_sqrt_##mode(float);                                             \
  __COCLPY_PURE float __coclpy_fma_##mode(float, float, float);                                \
  __COCLPY_PURE float __coclpy_fma_ieee_##mode(float, float, float);                           \
  __COCLPY_DEVICE float __fadd_##mode(float x, float y) { return __coclpy_add_##mode(x, y); }  \
  __COCLPY_DEVICE float __fsub_##mode(float x, float y) { return __coclpy_add_##mode(x, -y); } \
  __COCLPY_DEVICE float __fmul_##mode(float x, float y) { return __coclpy_mul_##mode(x, y); }  \
  __COCLPY_DEVICE float __fdiv_##mode(float x, float y) { return __coclpy_div_##mode(x, y); }  \
  __COCLPY_DEVICE float __frcp_##mode(float x) { return __coclpy_div_##mode(1, x); }           \
  __COCLPY_DEVICE float __fsqrt_##mode(float x) { return __coclpy_sqrt_##mode(x); }            \
  __COCLPY_DEVICE float __fmaf_##mode(float x, float y, float z) {                             \
    return __coclpy_fma_##mode(x, y, z);                                                       \
  }                                                                                            \
  __COCLPY_DEVICE float __fmaf_ieee_##mode(float x, float y, float z) {                        \
    return __coclpy_fma_ieee_##mode(x, y, z);                                                  \
  }                                                                                            \
  __COCLPY_CONVERSIONS(mode, whole, int, int, uint, int)                                       \
  __COCLPY_CONVERSIONS(mode, whole, long long, ll, ull, long)

__COCLPY_ROUNDED(rn, __builtin_rintf)
__COCLPY_ROUNDED(rz, )
__COCLPY_ROUNDED(ru, __builtin_ceilf)
__COCLPY_ROUNDED(rd, __builtin_floorf)
#undef __COCLPY_ROUNDED
#undef __COCLPY_CONVERSIONS
