// The C++ overloads of <cmath> and <cstdlib> for device code, and CUDA's min and max.
//
// This comes before the C++ library's own headers: clang then leaves that library's constexpr
// overloads to the host, instead of making them clash with these.
#pragma once
#pragma clang system_header

#include "math_float.h"

namespace __coclpy {

// `Result`, if the operands are numbers. Calls on floats or doubles alone prefer the plain
// overloads.
template <bool numbers, class Result>
struct IfNumbers {};
template <class Result>
struct IfNumbers<true, Result> {
  typedef Result type;
};
template <class Result, class A, class B = A, class C = A>
using Promoted = typename IfNumbers<__is_arithmetic(A) && __is_arithmetic(B) && __is_arithmetic(C),
                                    Result>::type;

}  // namespace __coclpy

#define __COCLPY_IN_STD(name) \
  namespace std {             \
  using ::name;               \
  }
#define __COCLPY_BOTH_IN_STD(name) __COCLPY_IN_STD(name) __COCLPY_IN_STD(name##f)
#define __COCLPY_PROMOTE_1(Result, name) \
  template <class A>                     \
  __COCLPY_DEVICE __coclpy::Promoted<Result, A> name(A x) { return name((double)x); }
#define __COCLPY_PROMOTE_2(Result, name)                            \
  template <class A, class B>                                       \
  __COCLPY_DEVICE __coclpy::Promoted<Result, A, B> name(A x, B y) { \
    return name((double)x, (double)y);                              \
  }
#define __COCLPY_OVERLOAD(Result, name, parameters, ...) \
  __COCLPY_DEVICE Result name parameters { return name##f(__VA_ARGS__); }
#define __COCLPY_CUDA_1(name) \
  __COCLPY_OVERLOAD(float, name, (float x), x) __COCLPY_PROMOTE_1(double, name)
#define __COCLPY_STD_1(name) __COCLPY_CUDA_1(name) __COCLPY_BOTH_IN_STD(name)
#define __COCLPY_STD_2(name)                               \
  __COCLPY_OVERLOAD(float, name, (float x, float y), x, y) \
  __COCLPY_PROMOTE_2(double, name) __COCLPY_BOTH_IN_STD(name)
#define __COCLPY_STD_TO(Result, name)           \
  __COCLPY_OVERLOAD(Result, name, (float x), x) \
  __COCLPY_PROMOTE_1(Result, name) __COCLPY_BOTH_IN_STD(name)
#define __COCLPY_STD_WITH(name, Second)                                                            \
  __COCLPY_OVERLOAD(float, name, (float x, Second y), x, y)                                        \
  template <class A>                                                                               \
  __COCLPY_DEVICE __coclpy::Promoted<double, A> name(A x, Second y) { return name((double)x, y); } \
  __COCLPY_BOTH_IN_STD(name)

__COCLPY_STD_1(acos) __COCLPY_STD_1(acosh) __COCLPY_STD_1(asin) __COCLPY_STD_1(asinh)
__COCLPY_STD_1(atan) __COCLPY_STD_1(atanh) __COCLPY_STD_1(cbrt) __COCLPY_STD_1(ceil)
__COCLPY_STD_1(cos) __COCLPY_STD_1(cosh) __COCLPY_STD_1(erf) __COCLPY_STD_1(erfc)
__COCLPY_STD_1(exp) __COCLPY_STD_1(exp2) __COCLPY_STD_1(expm1) __COCLPY_STD_1(fabs)
__COCLPY_STD_1(floor) __COCLPY_STD_1(lgamma) __COCLPY_STD_1(log) __COCLPY_STD_1(log10)
__COCLPY_STD_1(log1p) __COCLPY_STD_1(log2) __COCLPY_STD_1(logb) __COCLPY_STD_1(nearbyint)
__COCLPY_STD_1(rint) __COCLPY_STD_1(round) __COCLPY_STD_1(sin) __COCLPY_STD_1(sinh)
__COCLPY_STD_1(sqrt) __COCLPY_STD_1(tan) __COCLPY_STD_1(tanh) __COCLPY_STD_1(tgamma)
__COCLPY_STD_1(trunc)
__COCLPY_STD_2(atan2) __COCLPY_STD_2(copysign) __COCLPY_STD_2(fdim) __COCLPY_STD_2(fmax)
__COCLPY_STD_2(fmin) __COCLPY_STD_2(fmod) __COCLPY_STD_2(hypot) __COCLPY_STD_2(nextafter)
__COCLPY_STD_2(pow) __COCLPY_STD_2(remainder)
__COCLPY_STD_TO(int, ilogb) __COCLPY_STD_TO(long, lrint) __COCLPY_STD_TO(long, lround)
__COCLPY_STD_TO(long long, llrint) __COCLPY_STD_TO(long long, llround)
__COCLPY_STD_WITH(ldexp, int) __COCLPY_STD_WITH(scalbn, int) __COCLPY_STD_WITH(scalbln, long)
__COCLPY_STD_WITH(frexp, int*)

__COCLPY_CUDA_1(exp10) __COCLPY_CUDA_1(rsqrt) __COCLPY_CUDA_1(rcbrt) __COCLPY_CUDA_1(sinpi)
__COCLPY_CUDA_1(cospi) __COCLPY_CUDA_1(erfcx) __COCLPY_CUDA_1(erfinv) __COCLPY_CUDA_1(erfcinv)
__COCLPY_CUDA_1(normcdf) __COCLPY_CUDA_1(normcdfinv) __COCLPY_CUDA_1(j0) __COCLPY_CUDA_1(j1)
__COCLPY_CUDA_1(y0) __COCLPY_CUDA_1(y1) __COCLPY_CUDA_1(cyl_bessel_i0)
__COCLPY_CUDA_1(cyl_bessel_i1)

__COCLPY_OVERLOAD(float, jn, (int order, float x), order, x)
__COCLPY_OVERLOAD(float, yn, (int order, float x), order, x)
__COCLPY_OVERLOAD(void, sincos, (float x, float* sine, float* cosine), x, sine, cosine)
__COCLPY_OVERLOAD(void, sincospi, (float x, float* sine, float* cosine), x, sine, cosine)
__COCLPY_OVERLOAD(float, modf, (float x, float* whole), x, whole)
__COCLPY_OVERLOAD(float, remquo, (float x, float y, int* quotient), x, y, quotient)
__COCLPY_OVERLOAD(float, fma, (float x, float y, float z), x, y, z)
template <class A, class B, class C>
__COCLPY_DEVICE __coclpy::Promoted<double, A, B, C> fma(A x, B y, C z) {
  return fma((double)x, (double)y, (double)z);
}
__COCLPY_BOTH_IN_STD(modf) __COCLPY_BOTH_IN_STD(remquo) __COCLPY_BOTH_IN_STD(fma)
__COCLPY_BOTH_IN_STD(nan)

#define __COCLPY_CLASSIFY(name)                                       \
  __COCLPY_DEVICE bool name(float x) { return __builtin_##name(x); }  \
  __COCLPY_DEVICE bool name(double x) { return __builtin_##name(x); } \
  __COCLPY_PROMOTE_1(bool, name) __COCLPY_IN_STD(name)
#define __COCLPY_COMPARE(name)                                                     \
  __COCLPY_DEVICE bool name(float x, float y) { return __builtin_##name(x, y); }   \
  __COCLPY_DEVICE bool name(double x, double y) { return __builtin_##name(x, y); } \
  __COCLPY_PROMOTE_2(bool, name) __COCLPY_IN_STD(name)
__COCLPY_CLASSIFY(isnan) __COCLPY_CLASSIFY(isinf) __COCLPY_CLASSIFY(isfinite)
__COCLPY_CLASSIFY(isnormal) __COCLPY_CLASSIFY(signbit)
__COCLPY_COMPARE(isgreater) __COCLPY_COMPARE(isgreaterequal) __COCLPY_COMPARE(isless)
__COCLPY_COMPARE(islessequal) __COCLPY_COMPARE(islessgreater) __COCLPY_COMPARE(isunordered)

// Defined in c_library.h, once the C library has given the classes their numbers.
__COCLPY_DEVICE int fpclassify(float x);
__COCLPY_DEVICE int fpclassify(double x);
__COCLPY_IN_STD(fpclassify)

#define __COCLPY_C_CLASSES(T, suffix)                               \
  __COCLPY_DEVICE int __isnan##suffix(T x) { return isnan(x); }     \
  __COCLPY_DEVICE int __isinf##suffix(T x) { return isinf(x); }     \
  __COCLPY_DEVICE int __finite##suffix(T x) { return isfinite(x); } \
  __COCLPY_DEVICE int __signbit##suffix(T x) { return signbit(x); }
__COCLPY_C_CLASSES(float, f)
__COCLPY_C_CLASSES(double, )

__COCLPY_DEVICE int abs(int x) { return __builtin_elementwise_abs(x); }
__COCLPY_DEVICE long abs(long x) { return __builtin_elementwise_abs(x); }
__COCLPY_DEVICE long long abs(long long x) { return __builtin_elementwise_abs(x); }
__COCLPY_DEVICE float abs(float x) { return fabsf(x); }
__COCLPY_DEVICE double abs(double x) { return fabs(x); }
__COCLPY_DEVICE long labs(long x) { return abs(x); }
__COCLPY_DEVICE long long llabs(long long x) { return abs(x); }
__COCLPY_IN_STD(abs) __COCLPY_IN_STD(labs) __COCLPY_IN_STD(llabs)

#define __COCLPY_INTEGER_EXTREMES(prefix, Result, A, B)                                       \
  __COCLPY_HOST_DEVICE Result prefix##min(A a, B b) { return (Result)a < (Result)b ? a : b; } \
  __COCLPY_HOST_DEVICE Result prefix##max(A a, B b) { return (Result)a > (Result)b ? a : b; }
#define __COCLPY_EITHER_SIGN(T)                                   \
  __COCLPY_INTEGER_EXTREMES(, T, T, T)                            \
  __COCLPY_INTEGER_EXTREMES(, unsigned T, unsigned T, unsigned T) \
  __COCLPY_INTEGER_EXTREMES(, unsigned T, T, unsigned T)          \
  __COCLPY_INTEGER_EXTREMES(, unsigned T, unsigned T, T)
#define __COCLPY_REAL_EXTREMES(Result, A, B, suffix)                                 \
  __COCLPY_HOST_DEVICE Result min(A a, B b) { return __builtin_fmin##suffix(a, b); } \
  __COCLPY_HOST_DEVICE Result max(A a, B b) { return __builtin_fmax##suffix(a, b); }
__COCLPY_EITHER_SIGN(int) __COCLPY_EITHER_SIGN(long) __COCLPY_EITHER_SIGN(long long)
__COCLPY_INTEGER_EXTREMES(u, unsigned, unsigned, unsigned)
__COCLPY_INTEGER_EXTREMES(ll, long long, long long, long long)
__COCLPY_INTEGER_EXTREMES(ull, unsigned long long, unsigned long long, unsigned long long)
__COCLPY_REAL_EXTREMES(float, float, float, f)
__COCLPY_REAL_EXTREMES(double, double, double, )
__COCLPY_REAL_EXTREMES(double, float, double, )
__COCLPY_REAL_EXTREMES(double, double, float, )

#undef __COCLPY_REAL_EXTREMES
#undef __COCLPY_EITHER_SIGN
#undef __COCLPY_INTEGER_EXTREMES
#undef __COCLPY_C_CLASSES
#undef __COCLPY_COMPARE
#undef __COCLPY_CLASSIFY
#undef __COCLPY_STD_WITH
#undef __COCLPY_STD_TO
#undef __COCLPY_STD_2
#undef __COCLPY_STD_1
#undef __COCLPY_CUDA_1
#undef __COCLPY_OVERLOAD
#undef __COCLPY_PROMOTE_2
#undef __COCLPY_PROMOTE_1
#undef __COCLPY_BOTH_IN_STD
