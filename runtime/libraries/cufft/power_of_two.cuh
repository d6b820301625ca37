// A pass whose radix is a power of two. A thread keeps 16 elements of a column, evenly spaced, from the load to the
// store, and shared memory serves only between stages.
#pragma once

#include "pass.cuh"

namespace coclpy::libraries::fft {

constexpr unsigned kHeld = 16;

// Multiplies element `i` by `root(i)`. A lookup costs more than a product, so only powers of two are looked up.
template <unsigned kCount, typename Real, typename Root>
__device__ void turn_each(Complex<Real>* v, Root root) {
  Complex<Real> powers[kCount];
#pragma unroll
  for (unsigned i = 1; i < kCount; ++i) {
    const unsigned rest = i & (i - 1);
    powers[i] = rest ? powers[rest] * powers[i - rest] : root(i);
    v[i] = v[i] * powers[i];
  }
}

template <typename Real, unsigned kSize>
struct Share {
  static constexpr unsigned kGap = kSize / kHeld, kColumns = kBlockElements<Real> / kSize;
  // The gaps spread both rows and columns over the banks.
  __host__ __device__ static constexpr unsigned padded(unsigned row) { return row + row / 16; }
  static constexpr unsigned kPitch = kSize + kSize / 16 + 1;

  __device__ void take_place(bool is_across) {
    column = is_across ? threadIdx.x % kColumns : threadIdx.x / kGap;
    first = is_across ? threadIdx.x / kColumns : threadIdx.x % kGap;
  }

  __device__ Index number() const { return Index(blockIdx.x) * kColumns + column; }

  __device__ void load(const Pass<Real>& pass) {
    const int span = pass.length / kSize;
    const Column at = pass.column(smaller(number(), pass.columns - 1), span);
    const int start = at.place + first * span;
    const auto* cell = static_cast<const Complex<Real>*>(pass.from.data) + at.from + start * pass.from.step;
    const Real sign = pass.from.conjugates ? -1 : 1;
    if (pass.from.is_plain(pass.length)) {
#pragma unroll
      for (unsigned m = 0; m < kHeld; ++m, cell += kGap * span * pass.from.step) v[m] = *cell, v[m].y *= sign;
    } else {
#pragma unroll
      for (unsigned m = 0; m < kHeld; ++m) v[m] = pass.from.read(at.from, start + m * kGap * span);
    }
    if (pass.done == 1) return;
    const Complex<Real> common = pass.outer_root(at.phase * first);
    turn_each<kHeld>(v, [&](unsigned m) { return pass.outer_root(at.phase * kGap * m); });
#pragma unroll
    for (Complex<Real>& each : v) each = each * common;
  }

  __device__ void store(const Pass<Real>& pass) const {
    if (number() >= pass.columns) return;
    const Column at = pass.column(number(), pass.length / kSize);
    const int start = (at.place - at.phase) * kSize + at.phase + first * pass.done;
    auto* cell = static_cast<Complex<Real>*>(pass.to.data) + at.to + start * pass.to.step;
    const Real sign = pass.to.conjugates ? -1 : 1;
    if (pass.to.is_plain(pass.length)) {
#pragma unroll
      for (unsigned m = 0; m < kHeld; ++m, cell += kGap * pass.done * pass.to.step) *cell = {v[m].x, v[m].y * sign};
    } else {
#pragma unroll
      for (unsigned m = 0; m < kHeld; ++m) pass.to.write(at.to, start + m * kGap * pass.done, v[m]);
    }
  }

  // The stages from the one that follows transforms of `kDone` elements.
  template <unsigned kDone>
  __device__ void run_stages(const Pass<Real>& pass, Complex<Real>* tile) {
    constexpr unsigned kRadix = kSize / kDone < kHeld ? kSize / kDone : kHeld, kButterflies = kHeld / kRadix;
#pragma unroll
    for (unsigned n = 0; n < kButterflies; ++n) {
      const unsigned turn = (first + n * kGap) % kDone * (kSize / kRadix / kDone);
      Complex<Real> wing[kRadix];
#pragma unroll
      for (unsigned r = 0; r < kRadix; ++r) wing[r] = v[n + r * kButterflies];
      if (kDone > 1) turn_each<kRadix>(wing, [&](unsigned r) { return pass.roots[turn * r]; });
      butterfly<kRadix>(wing, pass.roots, 0);
#pragma unroll
      for (unsigned r = 0; r < kRadix; ++r) v[n + r * kButterflies] = wing[r];
    }
    if constexpr (kDone * kRadix < kSize) {
      if (kDone > 1) __syncthreads();
      Complex<Real>* out = tile + column * kPitch + padded(first / kDone * kDone * kHeld + first % kDone);
#pragma unroll
      for (unsigned r = 0; r < kHeld; ++r) out[padded(r * kDone)] = v[r];
      __syncthreads();
      take_place(pass.writes_across());
      const Complex<Real>* in = tile + column * kPitch + padded(first);
#pragma unroll
      for (unsigned m = 0; m < kHeld; ++m) v[m] = in[padded(m * kGap)];
      run_stages<kDone * kHeld>(pass, tile);
    }
  }

  Complex<Real> v[kHeld];
  unsigned column, first;
};

template <typename Real, unsigned kSize>
__global__ void __launch_bounds__(kBlockElements<Real> / kHeld, 3) power_of_two_kernel(Pass<Real> pass) {
  Share<Real, kSize> share;
  __shared__ Complex<Real> tile[share.kColumns * share.kPitch];
  share.take_place(pass.reads_across());
  share.load(pass);
  share.template run_stages<1>(pass, tile);
  share.store(pass);
}

}  // namespace coclpy::libraries::fft
