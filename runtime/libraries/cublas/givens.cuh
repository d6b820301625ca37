// Constructs plane rotations. These take a few scalars, so they run on the host.
#pragma once

#include <cmath>

#include "numbers.cuh"

namespace coclpy::libraries::blas {

// Finds c and s that turn (a, b) into (r, 0). Leaves r in a, and in b a number that encodes c and s.
template <typename R>
void make_rotation(R& a, R& b, R& c, R& s) {
  bool a_is_larger = std::fabs(a) > std::fabs(b);
  R r = std::copysign(std::hypot(a, b), a_is_larger ? a : b);
  c = r == 0 ? 1 : a / r;
  s = r == 0 ? 0 : b / r;
  a = r;
  b = a_is_larger || r == 0 ? s : c == 0 ? 1 : 1 / c;
}

template <typename T, typename = Complex<T>>
void make_rotation(T& a, T& b, Real<T>& c, T& s) {
  Real<T> size = std::hypot(a.x, a.y), length = std::hypot(size, std::hypot(b.x, b.y));
  if (size == 0) {
    c = 0, s = from_real<T>(1), a = b;
    return;
  }
  T direction{a.x / size, a.y / size};
  c = size / length;
  s = direction * T{b.x / length, -b.y / length};
  a = direction * from_real<T>(length);
}

// A modified rotation, in BLAS's order. The flag says which entries are implied rather than stored.
template <typename R>
struct ModifiedRotation {
  R flag, h11, h21, h12, h22;

  ModifiedRotation spelled_out() const {
    if (flag == 0) return {-1, 1, h21, h12, 1};
    if (flag == 1) return {-1, h11, -1, 1, h22};
    return flag == -2 ? ModifiedRotation{-1, 1, 0, 0, 1} : *this;
  }
};

// Brings a weight back within [2^-24, 2^24], and returns the factor that its row of H needs.
template <typename R>
R rescale_weight(R& weight) {
  constexpr R kStep = 4096, kLimit = kStep * kStep;
  R factor = 1;
  if (weight == 0 || !std::isfinite(weight)) return factor;
  for (; std::fabs(weight) <= 1 / kLimit; weight *= kLimit) factor /= kStep;
  for (; std::fabs(weight) >= kLimit; weight /= kLimit) factor *= kStep;
  return factor;
}

// Finds the H that zeroes the second part of (sqrt(d1) * x, sqrt(d2) * y). Implied entries are left alone.
template <typename R>
void make_modified_rotation(R& d1, R& d2, R& x, R y, ModifiedRotation<R>& h) {
  R first = d1 * x * x, second = d2 * y * y;
  bool first_is_larger = std::fabs(first) > std::fabs(second);
  if (d1 >= 0 && d2 * y == 0) {
    h.flag = -2;
    return;
  }
  if (d1 < 0 || (!first_is_larger && second < 0)) {
    h = {-1, 0, 0, 0, 0};
    d1 = d2 = x = 0;
    return;
  }

  if (first_is_larger) h.flag = 0, h.h21 = -y / x, h.h12 = d2 * y / (d1 * x);
  else h.flag = 1, h.h11 = d1 * x / (d2 * y), h.h22 = x / y;
  R determinant = first_is_larger ? 1 - h.h12 * h.h21 : 1 + h.h11 * h.h22;
  if (!first_is_larger) std::swap(d1, d2), x = y;
  d1 /= determinant, d2 /= determinant, x *= determinant;

  R top = rescale_weight(d1), bottom = rescale_weight(d2);
  if (top == 1 && bottom == 1) return;
  h = h.spelled_out();
  x *= top, h.h11 *= top, h.h12 *= top, h.h21 *= bottom, h.h22 *= bottom;
}

}  // namespace coclpy::libraries::blas
