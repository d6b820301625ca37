// One pass of Stockham's algorithm over many lines. Its radix is large: a block transforms a few columns of
// that many elements, by the same algorithm with small radices.
#pragma once

#include "../common/support.cuh"

namespace coclpy::libraries::fft {

template <typename Real>
struct alignas(2 * sizeof(Real)) Complex {
  Real x, y;

  __host__ __device__ Complex operator+(Complex b) const { return {x + b.x, y + b.y}; }
  __host__ __device__ Complex operator-(Complex b) const { return {x - b.x, y - b.y}; }
  __host__ __device__ Complex operator*(Complex b) const { return {x * b.x - y * b.y, x * b.y + y * b.x}; }
  __host__ __device__ Complex conjugate() const { return {x, -y}; }
  __host__ __device__ Complex quarter_turn() const { return {y, -x}; }
};

constexpr int kMostColumns = 256, kFineRoots = 2048, kOuterAxes = 3;
template <typename Real>
constexpr int kBlockElements = 16384 / sizeof(Real);

enum class Storage { complex, real, hermitian };

// Where lines lie, and what is done to an element on its way in or out. Steps count elements.
template <typename Real>
struct Side {
  void* data;
  Index step, outer_steps[kOuterAxes];
  Storage storage;
  int length;  // Elements past it read as zeros, and are not written.
  bool conjugates;
  const Complex<Real>* factors;

  __device__ bool is_plain(int whole) const { return storage == Storage::complex && length == whole && !factors; }

  __device__ Complex<Real> read(Index line, int i) const {
    if (i >= length) return {};
    const bool is_mirrored = storage == Storage::hermitian && 2 * i > length;
    const Index at = line + (is_mirrored ? length - i : i) * step;
    Complex<Real> value = storage == Storage::real ? Complex<Real>{static_cast<const Real*>(data)[at], 0}
                                                   : static_cast<const Complex<Real>*>(data)[at];
    if (conjugates != is_mirrored) value.y = -value.y;
    return factors ? value * factors[i] : value;
  }

  __device__ void write(Index line, int i, Complex<Real> value) const {
    if (i >= (storage == Storage::hermitian ? length / 2 + 1 : length)) return;
    if (factors) value = value * factors[i];
    if (storage == Storage::real) static_cast<Real*>(data)[line + i * step] = value.x;
    else static_cast<Complex<Real>*>(data)[line + i * step] = conjugates ? value.conjugate() : value;
  }
};

// Where one column of a pass lies.
struct Column {
  Index from, to;  // Its lines.
  int place, phase;
};

template <typename Real>
struct Pass {
  Side<Real> from, to;
  Index outer_counts[kOuterAxes], columns;
  int length, radix;
  int done;  // The product of the earlier passes' radices.
  int block_columns;
  bool lines_are_adjacent;
  // Roots of unity: of order `radix`, and in two levels of order `done * radix`.
  const Complex<Real>*roots, *fine_roots, *coarse_roots;

  // Neighbouring threads take whichever lie side by side: columns, or the elements of one.
  __device__ bool reads_across() const { return length > radix || lines_are_adjacent; }
  __device__ bool writes_across() const { return done > 1 || lines_are_adjacent; }

  __device__ Complex<Real> outer_root(unsigned turn) const { return coarse_roots[turn / kFineRoots] * fine_roots[turn % kFineRoots]; }

  // A plan has fewer than 2^32 columns.
  __device__ Column column(unsigned number, unsigned span) const {
    auto take = [&](unsigned base) {
      if (base == 1) return 0u;
      const unsigned digit = number % base;
      return number /= base, digit;
    };
    Column found = {0, 0, lines_are_adjacent ? 0 : int(take(span))};
#pragma unroll
    for (int axis = 0; axis < kOuterAxes; ++axis) {
      const unsigned at = take(outer_counts[axis]);
      found.from += at * from.outer_steps[axis], found.to += at * to.outer_steps[axis];
      if (axis == 0 && lines_are_adjacent) found.place = take(span);
    }
    found.phase = done > 1 ? unsigned(found.place) % done : 0;
    return found;
  }
};

template <int kRadix, typename Real>
__device__ void butterfly(Complex<Real>* v, const Complex<Real>* roots, int root_step) {
  using C = Complex<Real>;
  if constexpr (kRadix == 2) {
    const C sum = v[0] + v[1];
    v[1] = v[0] - v[1], v[0] = sum;
  } else if constexpr (kRadix % 2 == 0) {
    constexpr int kHalf = kRadix / 2;
    constexpr Real kDiagonal = 0.70710678118654752440, kNear = 0.92387953251128675613, kFar = 0.38268343236508977173;
    C even[kHalf], odd[kHalf];
#pragma unroll
    for (int i = 0; i < kHalf; ++i) even[i] = v[2 * i], odd[i] = v[2 * i + 1];
    butterfly<kHalf>(even, roots, 0), butterfly<kHalf>(odd, roots, 0);
#pragma unroll
    for (int i = 0; i < kHalf; ++i) {
      const int sixteenths = i * 16 / kRadix;
      C turned = sixteenths & 4 ? odd[i].quarter_turn() : odd[i];
      if (sixteenths % 4 == 1) turned = turned * C{kNear, -kFar};
      if (sixteenths % 4 == 2) turned = {(turned.x + turned.y) * kDiagonal, (turned.y - turned.x) * kDiagonal};
      if (sixteenths % 4 == 3) turned = turned * C{kFar, -kNear};
      v[i] = even[i] + turned, v[i + kHalf] = even[i] - turned;
    }
  } else {
    C given[kRadix];
#pragma unroll
    for (int i = 0; i < kRadix; ++i) given[i] = v[i];
#pragma unroll
    for (int k = 0; k < kRadix; ++k) {
      v[k] = given[0];
#pragma unroll
      for (int i = 1; i < kRadix; ++i) v[k] = v[k] + (k ? given[i] * roots[i * k % kRadix * root_step] : given[i]);
    }
  }
}

}  // namespace coclpy::libraries::fft
