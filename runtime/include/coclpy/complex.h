// The complex type behind cupy/complex.cuh and pycuda-complex.hpp. Its layout is NumPy's.
#ifndef __COCLPY_COMPLEX_H__
#define __COCLPY_COMPLEX_H__

#include "../cuda_runtime.h"

#define __COCLPY_COMPLEX __host__ __device__ inline

// PyCUDA programs include this inside extern "C".
extern "C++" {
namespace __coclpy_complex {

template <class T>
struct alignas(2 * sizeof(T)) complex {
  typedef T value_type;
  // PyCUDA programs use the long names, and code for cuComplex the short ones.
  union { T _M_re, x; };
  union { T _M_im, y; };

  complex() = default;
  __COCLPY_COMPLEX constexpr complex(T re, T im = T()) : _M_re(re), _M_im(im) {}
  template <class U>
  __COCLPY_COMPLEX constexpr complex(const complex<U> &z) : _M_re(z._M_re), _M_im(z._M_im) {}

  __COCLPY_COMPLEX constexpr T real() const { return _M_re; }
  __COCLPY_COMPLEX constexpr T imag() const { return _M_im; }
  __COCLPY_COMPLEX T real() const volatile { return _M_re; }
  __COCLPY_COMPLEX T imag() const volatile { return _M_im; }
  __COCLPY_COMPLEX void real(T re) { _M_re = re; }
  __COCLPY_COMPLEX void imag(T im) { _M_im = im; }

  template <class U> __COCLPY_COMPLEX complex &operator+=(const U &z) { return *this = *this + z; }
  template <class U> __COCLPY_COMPLEX complex &operator-=(const U &z) { return *this = *this - z; }
  template <class U> __COCLPY_COMPLEX complex &operator*=(const U &z) { return *this = *this * z; }
  template <class U> __COCLPY_COMPLEX complex &operator/=(const U &z) { return *this = *this / z; }
};

// `type` exists for real numbers alone, which keeps the mixed overloads out of other code's way.
template <class R, bool = __is_arithmetic(R)> struct real_number {};
template <class R> struct real_number<R, true> { typedef R type; };
template <class T, class U>
using common = decltype(typename real_number<T>::type() + typename real_number<U>::type());

#define __COCLPY_UNARY(result, name) template <class T> __COCLPY_COMPLEX result name(complex<T> z)
#define __COCLPY_MIXED template <class T, class U, class C = common<T, U>> __COCLPY_COMPLEX
#define __COCLPY_OF_REAL template <class R> __COCLPY_COMPLEX typename real_number<R>::type

__COCLPY_UNARY(T, real) { return z._M_re; }
__COCLPY_UNARY(T, imag) { return z._M_im; }
__COCLPY_UNARY(complex<T>, conj) { return {z._M_re, -z._M_im}; }
__COCLPY_OF_REAL real(R x) { return x; }
__COCLPY_OF_REAL imag(R) { return 0; }
__COCLPY_OF_REAL conj(R x) { return x; }

__COCLPY_UNARY(complex<T>, operator+) { return z; }
__COCLPY_UNARY(complex<T>, operator-) { return {-z._M_re, -z._M_im}; }

__COCLPY_MIXED complex<C> operator+(complex<T> z, complex<U> w) {
  return {z._M_re + w._M_re, z._M_im + w._M_im};
}
__COCLPY_MIXED complex<C> operator*(complex<T> z, complex<U> w) {
  return {z._M_re * w._M_re - z._M_im * w._M_im, z._M_re * w._M_im + z._M_im * w._M_re};
}
// Dividing through by the divisor's larger part keeps its square from overflowing.
__COCLPY_MIXED complex<C> operator/(complex<T> z, complex<U> w) {
  const C a = z._M_re, b = z._M_im, c = w._M_re, d = w._M_im;
  if (c == 0 && d == 0) return {a / c, b / c};
  if (::fabs(c) >= ::fabs(d)) {
    const C ratio = d / c, scale = c + d * ratio;
    return {(a + b * ratio) / scale, (b - a * ratio) / scale};
  }
  const C ratio = c / d, scale = d + c * ratio;
  return {(a * ratio + b) / scale, (b * ratio - a) / scale};
}
__COCLPY_MIXED complex<C> operator-(complex<T> z, complex<U> w) { return z + -w; }
__COCLPY_MIXED complex<C> operator+(complex<T> z, U x) { return {z._M_re + x, z._M_im}; }
__COCLPY_MIXED complex<C> operator-(complex<T> z, U x) { return {z._M_re - x, z._M_im}; }
__COCLPY_MIXED complex<C> operator*(complex<T> z, U x) { return {z._M_re * x, z._M_im * x}; }
__COCLPY_MIXED complex<C> operator/(complex<T> z, U x) { return {z._M_re / x, z._M_im / x}; }
__COCLPY_MIXED complex<C> operator+(U x, complex<T> z) { return z + x; }
__COCLPY_MIXED complex<C> operator-(U x, complex<T> z) { return -z + x; }
__COCLPY_MIXED complex<C> operator*(U x, complex<T> z) { return z * x; }
__COCLPY_MIXED complex<C> operator/(U x, complex<T> z) { return complex<C>(x) / z; }

__COCLPY_MIXED bool operator==(complex<T> z, complex<U> w) {
  return z._M_re == w._M_re && z._M_im == w._M_im;
}
__COCLPY_MIXED bool operator==(complex<T> z, U x) { return z._M_re == x && z._M_im == 0; }
__COCLPY_MIXED bool operator==(U x, complex<T> z) { return z == x; }
__COCLPY_MIXED bool operator!=(complex<T> z, complex<U> w) { return !(z == w); }
__COCLPY_MIXED bool operator!=(complex<T> z, U x) { return !(z == x); }
__COCLPY_MIXED bool operator!=(U x, complex<T> z) { return !(z == x); }
// NumPy's order: by the real parts, then by the imaginary ones.
__COCLPY_MIXED bool operator<(complex<T> z, complex<U> w) {
  return z._M_re < w._M_re || (z._M_re == w._M_re && z._M_im < w._M_im);
}
__COCLPY_MIXED bool operator>(complex<T> z, complex<U> w) { return w < z; }
__COCLPY_MIXED bool operator<=(complex<T> z, complex<U> w) { return z < w || z == w; }
__COCLPY_MIXED bool operator>=(complex<T> z, complex<U> w) { return w <= z; }

__COCLPY_UNARY(bool, isnan) { return __builtin_isnan(z._M_re) || __builtin_isnan(z._M_im); }
__COCLPY_UNARY(bool, isinf) { return __builtin_isinf(z._M_re) || __builtin_isinf(z._M_im); }
__COCLPY_UNARY(bool, isfinite) { return !isnan(z) && !isinf(z); }
__COCLPY_UNARY(T, abs) { return ::hypot(z._M_re, z._M_im); }
__COCLPY_UNARY(T, arg) { return ::atan2(z._M_im, z._M_re); }
__COCLPY_UNARY(T, norm) { return z._M_re * z._M_re + z._M_im * z._M_im; }
__COCLPY_UNARY(complex<T>, proj) {
  return isinf(z) ? complex<T>(__builtin_inff(), ::copysign(T(0), z._M_im)) : z;
}
__COCLPY_UNARY(complex<T>, times_i) { return {-z._M_im, z._M_re}; }
__COCLPY_UNARY(complex<T>, over_i) { return {z._M_im, -z._M_re}; }

template <class T, class U = T, class C = common<T, U>>
__COCLPY_COMPLEX complex<C> polar(T radius, U angle = U()) {
  return {radius * ::cos(C(angle)), radius * ::sin(C(angle))};
}

__COCLPY_UNARY(complex<T>, exp) {
  const T radius = ::exp(z._M_re);
  return z._M_im == 0 ? complex<T>(radius, z._M_im) : polar(radius, z._M_im);
}
__COCLPY_UNARY(complex<T>, log) {
  const T large = ::fmax(::fabs(z._M_re), ::fabs(z._M_im));
  const T small = ::fmin(::fabs(z._M_re), ::fabs(z._M_im));
  // Near the unit circle the modulus would round the logarithm away.
  if (large > T(0.5) && large < T(2) && !isnan(z)) {
    return {::log1p((large - 1) * (large + 1) + small * small) / 2, arg(z)};
  }
  return {::log(abs(z)), arg(z)};
}
__COCLPY_UNARY(complex<T>, log10) { return log(z) / T(2.302585092994045684); }
__COCLPY_UNARY(complex<T>, sqrt) {
  if (__builtin_isinf(z._M_im)) return {::fabs(z._M_im), z._M_im};
  if (z == 0) return {0, z._M_im};
  const T large = ::sqrt(::fabs(z._M_re) / 2 + abs(z) / 2), small = ::fabs(z._M_im) / (2 * large);
  return z._M_re >= 0 ? complex<T>(large, ::copysign(small, z._M_im))
                      : complex<T>(small, ::copysign(large, z._M_im));
}

__COCLPY_MIXED complex<C> pow(complex<T> z, complex<U> w) {
  if (w == 0) return 1;
  return z == 0 && w._M_re > 0 ? complex<C>(0) : exp(w * log(complex<C>(z)));
}
__COCLPY_MIXED complex<C> pow(complex<T> z, U x) { return pow(z, complex<C>(x)); }
__COCLPY_MIXED complex<C> pow(U x, complex<T> z) { return pow(complex<C>(x), z); }

__COCLPY_UNARY(complex<T>, sinh) {
  return {::sinh(z._M_re) * ::cos(z._M_im), ::cosh(z._M_re) * ::sin(z._M_im)};
}
__COCLPY_UNARY(complex<T>, cosh) {
  return {::cosh(z._M_re) * ::cos(z._M_im), ::sinh(z._M_re) * ::sin(z._M_im)};
}
// This form has nothing that overflows for a large real part.
__COCLPY_UNARY(complex<T>, tanh) {
  const T along = ::tanh(z._M_re), across = ::tan(z._M_im), secant = 1 / ::cosh(z._M_re);
  const T scale = 1 + along * along * across * across;
  return {along * (1 + across * across) / scale, across * secant * secant / scale};
}
__COCLPY_UNARY(complex<T>, sin) { return over_i(sinh(times_i(z))); }
__COCLPY_UNARY(complex<T>, cos) { return cosh(times_i(z)); }
__COCLPY_UNARY(complex<T>, tan) { return over_i(tanh(times_i(z))); }

// The inverses go through the roots of 1 - z and 1 + z, which keeps the side of each branch cut.
__COCLPY_UNARY(complex<T>, asin) {
  const complex<T> below = sqrt(1 - z), above = sqrt(1 + z);
  return {::atan2(z._M_re, real(below * above)), ::asinh(imag(conj(below) * above))};
}
__COCLPY_UNARY(complex<T>, acos) {
  const complex<T> below = sqrt(1 - z), above = sqrt(1 + z);
  return {2 * ::atan2(below._M_re, above._M_re), ::asinh(imag(conj(above) * below))};
}
__COCLPY_UNARY(complex<T>, acosh) {
  const complex<T> angle = acos(z);
  return {::fabs(angle._M_im), ::copysign(angle._M_re, z._M_im)};
}
__COCLPY_UNARY(complex<T>, atanh) {
  const T x = ::fabs(z._M_re), y = z._M_im, distance = ::hypot(1 - x, y);
  return {::copysign(::log1p(4 * (x / distance) / distance) / 4, z._M_re),
          ::atan2(2 * y, (1 - x) * (1 + x) - y * y) / 2};
}
__COCLPY_UNARY(complex<T>, asinh) { return over_i(asin(times_i(z))); }
__COCLPY_UNARY(complex<T>, atan) { return over_i(atanh(times_i(z))); }

#undef __COCLPY_UNARY
#undef __COCLPY_MIXED
#undef __COCLPY_OF_REAL

}  // namespace __coclpy_complex
}

#undef __COCLPY_COMPLEX

#endif
