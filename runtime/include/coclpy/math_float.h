// CUDA's single-precision math API. Clang's builtins and the __coclpy_ callees are rows of
// coclpy/compiler/intrinsics/floats.py.
#pragma once
#pragma clang system_header

#include "float_intrinsics.h"
#include "math_double.h"

#define __COCLPY_BUILTIN_1(name) \
  __COCLPY_DEVICE float name(float x) { return __builtin_##name(x); }
#define __COCLPY_BUILTIN_2(name) \
  __COCLPY_DEVICE float name(float x, float y) { return __builtin_##name(x, y); }
#define __COCLPY_ROW(name)                    \
  __COCLPY_PURE float __coclpy_##name(float); \
  __COCLPY_DEVICE float name(float x) { return __coclpy_##name(x); }
// For functions too rare to deserve a single-precision algorithm of their own.
#define __COCLPY_THROUGH_DOUBLE(name) \
  __COCLPY_DEVICE float name##f(float x) { return (float)name((double)x); }

#ifdef __USE_FAST_MATH__
#define __COCLPY_FAST_OR_EXACT(name) __##name
#else
#define __COCLPY_FAST_OR_EXACT(name) __builtin_##name
#endif
#define __COCLPY_MAYBE_FAST(name) \
  __COCLPY_DEVICE float name(float x) { return __COCLPY_FAST_OR_EXACT(name)(x); }

__COCLPY_MAYBE_FAST(sinf) __COCLPY_MAYBE_FAST(cosf) __COCLPY_MAYBE_FAST(tanf)
__COCLPY_MAYBE_FAST(expf) __COCLPY_MAYBE_FAST(exp10f)
__COCLPY_MAYBE_FAST(logf) __COCLPY_MAYBE_FAST(log2f) __COCLPY_MAYBE_FAST(log10f)

__COCLPY_BUILTIN_1(fabsf) __COCLPY_BUILTIN_1(floorf) __COCLPY_BUILTIN_1(ceilf)
__COCLPY_BUILTIN_1(truncf) __COCLPY_BUILTIN_1(roundf) __COCLPY_BUILTIN_1(rintf)
__COCLPY_BUILTIN_1(nearbyintf) __COCLPY_BUILTIN_1(exp2f) __COCLPY_BUILTIN_1(expm1f)
__COCLPY_BUILTIN_1(log1pf) __COCLPY_BUILTIN_1(logbf) __COCLPY_BUILTIN_1(cbrtf)
__COCLPY_BUILTIN_1(asinf) __COCLPY_BUILTIN_1(acosf) __COCLPY_BUILTIN_1(atanf)
__COCLPY_BUILTIN_1(sinhf) __COCLPY_BUILTIN_1(coshf) __COCLPY_BUILTIN_1(asinhf)
__COCLPY_BUILTIN_1(acoshf) __COCLPY_BUILTIN_1(atanhf) __COCLPY_BUILTIN_1(erff)
__COCLPY_BUILTIN_1(erfcf) __COCLPY_BUILTIN_1(tgammaf) __COCLPY_BUILTIN_1(tanhf)
__COCLPY_BUILTIN_2(copysignf) __COCLPY_BUILTIN_2(fminf) __COCLPY_BUILTIN_2(fmaxf)
__COCLPY_BUILTIN_2(atan2f) __COCLPY_BUILTIN_2(hypotf) __COCLPY_BUILTIN_2(fmodf)
__COCLPY_BUILTIN_2(remainderf) __COCLPY_BUILTIN_2(nextafterf)

__COCLPY_ROW(rsqrtf) __COCLPY_ROW(rcbrtf) __COCLPY_ROW(sinpif) __COCLPY_ROW(cospif)
__COCLPY_ROW(lgammaf) __COCLPY_ROW(erfcxf) __COCLPY_ROW(erfinvf) __COCLPY_ROW(erfcinvf)
__COCLPY_ROW(normcdff) __COCLPY_ROW(normcdfinvf)

__COCLPY_THROUGH_DOUBLE(j0) __COCLPY_THROUGH_DOUBLE(j1) __COCLPY_THROUGH_DOUBLE(y0)
__COCLPY_THROUGH_DOUBLE(y1) __COCLPY_THROUGH_DOUBLE(cyl_bessel_i0)
__COCLPY_THROUGH_DOUBLE(cyl_bessel_i1)
__COCLPY_DEVICE float jnf(int order, float x) { return (float)jn(order, (double)x); }
__COCLPY_DEVICE float ynf(int order, float x) { return (float)yn(order, (double)x); }

#ifdef __COCLPY_APPROXIMATES_ROOTS
__COCLPY_PURE float __coclpy_fast_sqrtf(float);
__COCLPY_DEVICE float sqrtf(float x) { return __coclpy_fast_sqrtf(x); }
#else
__COCLPY_BUILTIN_1(sqrtf)
#endif
__COCLPY_DEVICE float powf(float x, float y) { return __COCLPY_FAST_OR_EXACT(powf)(x, y); }
__COCLPY_DEVICE float fdividef(float x, float y) { return x / y; }
__COCLPY_DEVICE float fmaf(float x, float y, float z) { return __builtin_fmaf(x, y, z); }
__COCLPY_DEVICE float fdimf(float x, float y) { return x <= y ? 0.0f : __fsub_rn(x, y); }
__COCLPY_DEVICE float nanf(const char*) { return __builtin_nanf(""); }
__COCLPY_DEVICE int ilogbf(float x) { return __builtin_ilogbf(x); }
__COCLPY_DEVICE float ldexpf(float x, int n) { return __builtin_ldexpf(x, n); }
__COCLPY_DEVICE float scalbnf(float x, int n) { return ldexpf(x, n); }
__COCLPY_DEVICE float scalblnf(float x, long n) {
  return ldexpf(x, n > 512 ? 512 : n < -512 ? -512 : (int)n);
}
__COCLPY_DEVICE long long llrintf(float x) { return __float2ll_rn(x); }
__COCLPY_DEVICE long long llroundf(float x) { return __float2ll_rz(roundf(x)); }
__COCLPY_DEVICE long lrintf(float x) { return llrintf(x); }
__COCLPY_DEVICE long lroundf(float x) { return llroundf(x); }

__COCLPY_DEVICE void sincosf(float x, float* sine, float* cosine) {
  *sine = sinf(x);
  *cosine = cosf(x);
}
__COCLPY_DEVICE void sincospif(float x, float* sine, float* cosine) {
  *sine = sinpif(x);
  *cosine = cospif(x);
}
__COCLPY_DEVICE float modff(float x, float* whole) {
  *whole = truncf(x);
  return copysignf(__builtin_isinf(x) ? 0.0f : __fsub_rn(x, truncf(x)), x);
}

__COCLPY_PURE int __coclpy_frexpf_exponent(float);
__COCLPY_DEVICE float frexpf(float x, int* exponent) {
  const int power = __coclpy_frexpf_exponent(x);
  *exponent = power;
  return ldexpf(x, -power);
}
__COCLPY_PURE int __coclpy_remquof_quotient(float, float);
__COCLPY_DEVICE float remquof(float x, float y, int* quotient) {
  *quotient = __coclpy_remquof_quotient(x, y);
  return remainderf(x, y);
}

// A vector's length or its reciprocal, scaled by a power of two so that no square overflows.
__COCLPY_DEVICE float __coclpy_lengthf(int count, const float* values, bool reciprocal) {
  float largest = 0, sum = 0;
  for (int i = 0; i < count; ++i) largest = fmaxf(largest, fabsf(values[i]));
  if (__builtin_isinf(largest)) return reciprocal ? 0.0f : largest;
  const float scale = largest > 0x1p40f ? 0x1p-90f : largest < 0x1p-40f ? 0x1p90f : 1.0f;
  const float unscale = largest > 0x1p40f ? 0x1p90f : largest < 0x1p-40f ? 0x1p-90f : 1.0f;
  for (int i = 0; i < count; ++i) sum = fmaf(values[i] * scale, values[i] * scale, sum);
  return reciprocal ? __frsqrt_rn(sum) * scale : sqrtf(sum) * unscale;
}
#define __COCLPY_LENGTH(name, reciprocal, parameters, ...)                 \
  __COCLPY_DEVICE float name parameters {                                  \
    const float values[] = {__VA_ARGS__};                                  \
    return __coclpy_lengthf(sizeof values / sizeof x, values, reciprocal); \
  }
__COCLPY_LENGTH(rhypotf, true, (float x, float y), x, y)
__COCLPY_LENGTH(norm3df, false, (float x, float y, float z), x, y, z)
__COCLPY_LENGTH(rnorm3df, true, (float x, float y, float z), x, y, z)
__COCLPY_LENGTH(norm4df, false, (float x, float y, float z, float w), x, y, z, w)
__COCLPY_LENGTH(rnorm4df, true, (float x, float y, float z, float w), x, y, z, w)
__COCLPY_DEVICE float normf(int count, const float* values) {
  return __coclpy_lengthf(count, values, false);
}
__COCLPY_DEVICE float rnormf(int count, const float* values) {
  return __coclpy_lengthf(count, values, true);
}

#undef __COCLPY_LENGTH
#undef __COCLPY_MAYBE_FAST
#undef __COCLPY_FAST_OR_EXACT
#undef __COCLPY_THROUGH_DOUBLE
#undef __COCLPY_ROW
#undef __COCLPY_BUILTIN_2
#undef __COCLPY_BUILTIN_1
