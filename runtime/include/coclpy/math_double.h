// CUDA's double-precision math API and intrinsics. Each __coclpy_f64_ callee is a row of
// coclpy/compiler/intrinsics/doubles.py. Clang's builtins stand in where the optimiser can fold them.
#pragma once
#pragma clang system_header

#include "../host_defines.h"
#include "math_host.h"

#define __COCLPY_BUILTIN_1(name) \
  __COCLPY_DEVICE double name(double x) { return __builtin_##name(x); }
#define __COCLPY_BUILTIN_2(name) \
  __COCLPY_DEVICE double name(double x, double y) { return __builtin_##name(x, y); }
#define __COCLPY_CALL_1(Result, name, row, Operand) \
  __COCLPY_PURE Result __coclpy_f64_##row(Operand); \
  __COCLPY_DEVICE Result name(Operand x) { return __coclpy_f64_##row(x); }
#define __COCLPY_CALL_2(name, row, First, Second)         \
  __COCLPY_PURE double __coclpy_f64_##row(First, Second); \
  __COCLPY_DEVICE double name(First x, Second y) { return __coclpy_f64_##row(x, y); }
#define __COCLPY_ROW_1(name) __COCLPY_CALL_1(double, name, name, double)
#define __COCLPY_ROW_2(name) __COCLPY_CALL_2(name, name, double, double)

__COCLPY_BUILTIN_1(fabs) __COCLPY_BUILTIN_1(sqrt) __COCLPY_BUILTIN_1(floor) __COCLPY_BUILTIN_1(ceil)
__COCLPY_BUILTIN_1(trunc) __COCLPY_BUILTIN_1(round) __COCLPY_BUILTIN_1(rint)
__COCLPY_BUILTIN_1(nearbyint) __COCLPY_BUILTIN_1(exp) __COCLPY_BUILTIN_1(exp2)
__COCLPY_BUILTIN_1(log) __COCLPY_BUILTIN_1(log2) __COCLPY_BUILTIN_1(log10) __COCLPY_BUILTIN_1(sin)
__COCLPY_BUILTIN_1(cos) __COCLPY_BUILTIN_1(tan) __COCLPY_BUILTIN_1(asin) __COCLPY_BUILTIN_1(acos)
__COCLPY_BUILTIN_1(atan) __COCLPY_BUILTIN_1(sinh) __COCLPY_BUILTIN_1(cosh) __COCLPY_BUILTIN_1(tanh)
__COCLPY_BUILTIN_2(copysign) __COCLPY_BUILTIN_2(fmin) __COCLPY_BUILTIN_2(fmax)
__COCLPY_BUILTIN_2(pow) __COCLPY_BUILTIN_2(atan2)

__COCLPY_ROW_1(exp10) __COCLPY_ROW_1(expm1) __COCLPY_ROW_1(log1p) __COCLPY_ROW_1(logb)
__COCLPY_ROW_1(sinpi) __COCLPY_ROW_1(cospi) __COCLPY_ROW_1(asinh) __COCLPY_ROW_1(acosh)
__COCLPY_ROW_1(atanh) __COCLPY_ROW_1(cbrt) __COCLPY_ROW_1(rcbrt) __COCLPY_ROW_1(rsqrt)
__COCLPY_ROW_1(erf) __COCLPY_ROW_1(erfc) __COCLPY_ROW_1(erfcx) __COCLPY_ROW_1(erfinv)
__COCLPY_ROW_1(erfcinv) __COCLPY_ROW_1(normcdf) __COCLPY_ROW_1(normcdfinv) __COCLPY_ROW_1(lgamma)
__COCLPY_ROW_1(tgamma) __COCLPY_ROW_1(j0) __COCLPY_ROW_1(j1) __COCLPY_ROW_1(y0) __COCLPY_ROW_1(y1)
__COCLPY_ROW_1(cyl_bessel_i0) __COCLPY_ROW_1(cyl_bessel_i1) __COCLPY_ROW_2(fmod)
__COCLPY_ROW_2(remainder) __COCLPY_ROW_2(nextafter) __COCLPY_ROW_2(hypot)
__COCLPY_CALL_1(int, ilogb, ilogb, double)
__COCLPY_CALL_2(ldexp, ldexp, double, int)
__COCLPY_CALL_2(jn, jn, int, double)
__COCLPY_CALL_2(yn, yn, int, double)

// Intrinsics with a rounding mode. Those that round to nearest are rows too, so that they are
// never contracted.
#define __COCLPY_ROUNDED(mode)                                                              \
  __COCLPY_CALL_2(__dadd_##mode, add_##mode, double, double)                                \
  __COCLPY_CALL_2(__dmul_##mode, mul_##mode, double, double)                                \
  __COCLPY_CALL_2(__ddiv_##mode, div_##mode, double, double)                                \
  __COCLPY_CALL_1(double, __dsqrt_##mode, sqrt_##mode, double)                              \
  __COCLPY_CALL_1(float, __double2float_##mode, to_float_##mode, double)                    \
  __COCLPY_CALL_1(int, __double2int_##mode, to_int_##mode, double)                          \
  __COCLPY_CALL_1(unsigned, __double2uint_##mode, to_uint_##mode, double)                   \
  __COCLPY_CALL_1(long long, __double2ll_##mode, to_long_##mode, double)                    \
  __COCLPY_CALL_1(unsigned long long, __double2ull_##mode, to_ulong_##mode, double)         \
  __COCLPY_CALL_1(double, __ll2double_##mode, from_long_##mode, long long)                  \
  __COCLPY_CALL_1(double, __ull2double_##mode, from_ulong_##mode, unsigned long long)       \
  __COCLPY_PURE double __coclpy_f64_fma_##mode(double, double, double);                     \
  __COCLPY_DEVICE double __fma_##mode(double x, double y, double z) {                       \
    return __coclpy_f64_fma_##mode(x, y, z);                                                \
  }                                                                                         \
  __COCLPY_DEVICE double __dsub_##mode(double x, double y) { return __dadd_##mode(x, -y); } \
  __COCLPY_DEVICE double __drcp_##mode(double x) { return __ddiv_##mode(1.0, x); }
__COCLPY_ROUNDED(rn) __COCLPY_ROUNDED(rz) __COCLPY_ROUNDED(ru) __COCLPY_ROUNDED(rd)

__COCLPY_DEVICE double __int2double_rn(int x) { return x; }
__COCLPY_DEVICE double __uint2double_rn(unsigned x) { return x; }
__COCLPY_DEVICE long long __double_as_longlong(double x) { return __builtin_bit_cast(long long, x); }
__COCLPY_DEVICE double __longlong_as_double(long long x) { return __builtin_bit_cast(double, x); }
__COCLPY_DEVICE int __double2hiint(double x) { return (int)(__double_as_longlong(x) >> 32); }
__COCLPY_DEVICE int __double2loint(double x) { return (int)__double_as_longlong(x); }
__COCLPY_DEVICE double __hiloint2double(int high, int low) {
  return __builtin_bit_cast(double, (unsigned long long)(unsigned)high << 32 | (unsigned)low);
}

__COCLPY_DEVICE double fma(double x, double y, double z) { return __builtin_fma(x, y, z); }
__COCLPY_DEVICE double fdivide(double x, double y) { return x / y; }
__COCLPY_DEVICE double fdim(double x, double y) { return x <= y ? 0.0 : __dsub_rn(x, y); }
__COCLPY_DEVICE double nan(const char*) { return __builtin_nan(""); }
__COCLPY_DEVICE long long llrint(double x) { return __double2ll_rn(x); }
__COCLPY_DEVICE long long llround(double x) { return __double2ll_rz(round(x)); }
__COCLPY_DEVICE long lrint(double x) { return llrint(x); }
__COCLPY_DEVICE long lround(double x) { return llround(x); }
__COCLPY_DEVICE double scalbn(double x, int n) { return ldexp(x, n); }
__COCLPY_DEVICE double scalbln(double x, long n) {
  return ldexp(x, n > 4096 ? 4096 : n < -4096 ? -4096 : (int)n);
}

__COCLPY_DEVICE void sincos(double x, double* sine, double* cosine) {
  *sine = sin(x);
  *cosine = cos(x);
}
__COCLPY_DEVICE void sincospi(double x, double* sine, double* cosine) {
  *sine = sinpi(x);
  *cosine = cospi(x);
}
__COCLPY_DEVICE double modf(double x, double* whole) {
  *whole = trunc(x);
  return copysign(__builtin_isinf(x) ? 0.0 : __dsub_rn(x, trunc(x)), x);
}

__COCLPY_PURE double __coclpy_f64_frexp_fraction(double);
__COCLPY_PURE int __coclpy_f64_frexp_exponent(double);
__COCLPY_DEVICE double frexp(double x, int* exponent) {
  *exponent = __coclpy_f64_frexp_exponent(x);
  return __coclpy_f64_frexp_fraction(x);
}
__COCLPY_PURE int __coclpy_f64_remquo_quotient(double, double);
__COCLPY_DEVICE double remquo(double x, double y, int* quotient) {
  *quotient = __coclpy_f64_remquo_quotient(x, y);
  return remainder(x, y);
}

// A vector's length or its reciprocal, scaled by a power of two so that no square overflows.
__COCLPY_DEVICE double __coclpy_length(int count, const double* values, bool reciprocal) {
  double largest = 0, sum = 0;
  for (int i = 0; i < count; i++) largest = fmax(largest, fabs(values[i]));
  if (__builtin_isinf(largest)) return reciprocal ? 0.0 : largest;
  double scale = largest > 0x1p400 ? 0x1p-600 : largest < 0x1p-400 ? 0x1p600 : 1.0;
  for (int i = 0; i < count; i++) sum = fma(values[i] * scale, values[i] * scale, sum);
  if (!reciprocal) return sqrt(sum) / scale;
  // One Newton step against the values themselves takes out the error of their sum.
  double root = rsqrt(sum), rest = 1;
  for (int i = 0; i < count; i++) {
    double part = values[i] * scale * root;
    rest = fma(-part, part, rest);
  }
  return (sum == 0 ? root : fma(0.5 * rest, root, root)) * scale;
}
__COCLPY_DEVICE double norm(int count, const double* values) {
  return __coclpy_length(count, values, false);
}
__COCLPY_DEVICE double rnorm(int count, const double* values) {
  return __coclpy_length(count, values, true);
}
#define __COCLPY_LENGTH(name, length, parameters, ...) \
  __COCLPY_DEVICE double name parameters {             \
    const double values[] = {__VA_ARGS__};             \
    return length(sizeof values / sizeof x, values);   \
  }
__COCLPY_LENGTH(rhypot, rnorm, (double x, double y), x, y)
__COCLPY_LENGTH(norm3d, norm, (double x, double y, double z), x, y, z)
__COCLPY_LENGTH(rnorm3d, rnorm, (double x, double y, double z), x, y, z)
__COCLPY_LENGTH(norm4d, norm, (double x, double y, double z, double w), x, y, z, w)
__COCLPY_LENGTH(rnorm4d, rnorm, (double x, double y, double z, double w), x, y, z, w)

#undef __COCLPY_LENGTH
#undef __COCLPY_ROUNDED
#undef __COCLPY_ROW_2
#undef __COCLPY_ROW_1
#undef __COCLPY_CALL_2
#undef __COCLPY_CALL_1
#undef __COCLPY_BUILTIN_2
#undef __COCLPY_BUILTIN_1
