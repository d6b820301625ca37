// The functions that CUDA adds to the host's math library. They are templates so that they give
// way to a C library that has them too.
#pragma once
#pragma clang system_header

namespace __coclpy {
namespace host {

constexpr long double pi = 3.14159265358979323846264338327950288L;
constexpr long double sqrt2 = 1.41421356237309504880168872420969808L;

// sin(pi * (x + ahead)), with the whole turns taken out exactly.
inline long double sine(long double x, long double ahead) {
  long double rest = __builtin_fmodl(x, 2), whole = __builtin_rintl(rest + ahead);
  long double y = __builtin_sinl(pi * (rest + (ahead - whole)));
  return (__builtin_fmodl(whole, 2) == 0 ? y : -y) + 0.0L;
}

inline long double erfcx(long double x) {
  if (!(x > 25)) return __builtin_erfcl(x) * __builtin_expl(x * x);
  long double fraction = x;
  for (int k = 12; k > 0; --k) fraction = x + (k / 2.0L) / fraction;
  return x > __DBL_MAX__ ? 0 : 1 / (fraction * __builtin_sqrtl(pi));
}

// The y at which erf is `x`, given 1 - |x| as well. Newton's method, on log(erfc) in the tails.
inline long double erfinv(long double x, long double complement) {
  if (complement == 0) return x * __builtin_infl();
  long double size = __builtin_fabsl(x), slope = 2 / __builtin_sqrtl(pi);
  long double y = size < 0.5L ? size : __builtin_sqrtl(-__builtin_logl(complement));
  for (int step = 0; step < 8; ++step) {
    y += size < 0.5L ? (size - __builtin_erfl(y)) * __builtin_expl(y * y) / slope
                     : (__builtin_logl(erfcx(y)) - y * y - __builtin_logl(complement)) * erfcx(y) / slope;
  }
  return __builtin_copysignl(y, x);
}

inline long double erfcinv(long double x) { return erfinv(1 - x, x < 1 ? x : 2 - x); }

}  // namespace host
}  // namespace __coclpy

#define __COCLPY_ON_HOST(name, formula)                                                 \
  template <int = 0> double name(double value) {                                        \
    const long double x = value;                                                        \
    return (double)(formula);                                                           \
  }                                                                                     \
  template <int = 0> float name##f(float value) { return (float)name((double)value); } \
  template <class T, class = char[__is_same(T, float) ? 1 : -1]>                        \
  float name(T value) { return name##f(value); }

__COCLPY_ON_HOST(rsqrt, 1 / __builtin_sqrtl(x))
__COCLPY_ON_HOST(rcbrt, 1 / __builtin_cbrtl(x))
__COCLPY_ON_HOST(sinpi, __builtin_copysignl(1, x) * __coclpy::host::sine(__builtin_fabsl(x), 0))
__COCLPY_ON_HOST(cospi, __coclpy::host::sine(x, 0.5L))
__COCLPY_ON_HOST(erfcx, __coclpy::host::erfcx(x))
__COCLPY_ON_HOST(erfinv, __coclpy::host::erfinv(x, 1 - __builtin_fabsl(x)))
__COCLPY_ON_HOST(erfcinv, __coclpy::host::erfcinv(x))
__COCLPY_ON_HOST(normcdf, __builtin_erfcl(-x / __coclpy::host::sqrt2) / 2)
__COCLPY_ON_HOST(normcdfinv, 0 - __coclpy::host::sqrt2 * __coclpy::host::erfcinv(2 * x))
#undef __COCLPY_ON_HOST

template <class T>
void sincospi(double x, T* sine, T* cosine) {
  *sine = (T)sinpi(x);
  *cosine = (T)cospi(x);
}
template <int = 0>
void sincospif(float x, float* sine, float* cosine) {
  sincospi((double)x, sine, cosine);
}
