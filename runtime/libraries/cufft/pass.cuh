// One pass of Stockham's algorithm over many lines. Its radix is large: a block transforms a few columns of
// that many elements in shared memory, by the same algorithm with small radices.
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

constexpr int kPerThread = 8, kMostColumns = 256, kFineRoots = 2048, kOuterAxes = 3;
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
};

template <int kRadix, typename Real>
__device__ void butterfly(Complex<Real>* v, const Complex<Real>* roots, int root_step) {
  using C = Complex<Real>;
  if constexpr (kRadix == 2) {
    const C sum = v[0] + v[1];
    v[1] = v[0] - v[1], v[0] = sum;
  } else if constexpr (kRadix % 2 == 0) {
    constexpr int kHalf = kRadix / 2;
    constexpr Real kDiagonal = 0.70710678118654752440;
    C even[kHalf], odd[kHalf];
#pragma unroll
    for (int i = 0; i < kHalf; ++i) even[i] = v[2 * i], odd[i] = v[2 * i + 1];
    butterfly<kHalf>(even, roots, 0), butterfly<kHalf>(odd, roots, 0);
#pragma unroll
    for (int i = 0; i < kHalf; ++i) {
      const int eighths = i * 8 / kRadix;
      C turned = eighths & 2 ? odd[i].quarter_turn() : odd[i];
      if (eighths & 1) turned = {(turned.x + turned.y) * kDiagonal, (turned.y - turned.x) * kDiagonal};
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

// The gaps spread both rows and columns over the banks.
__host__ __device__ constexpr unsigned padded(unsigned i) { return i + i / 16 + i / 256; }

template <int kRadix, typename Real>
__device__ void stage(Complex<Real>* tile, unsigned count, unsigned size, unsigned& done, const Complex<Real>* roots) {
  constexpr unsigned kEach = divide_up(kPerThread, kRadix), kThreads = kBlockElements<Real> / kPerThread;
  const unsigned span = size / kRadix;
  Complex<Real> v[kEach][kRadix];
#pragma unroll
  for (unsigned n = 0; n < kEach; ++n) {
    const unsigned id = threadIdx.x + n * kThreads, j = id % span, turn = j % done * (span / done);
    if (id >= count / kRadix) continue;
#pragma unroll
    for (unsigned r = 0; r < kRadix; ++r) {
      v[n][r] = tile[padded(id / span * size + j + r * span)];
      if (r && done > 1) v[n][r] = v[n][r] * roots[turn * r];
    }
    butterfly<kRadix>(v[n], roots, span);
  }
  __syncthreads();
#pragma unroll
  for (unsigned n = 0; n < kEach; ++n) {
    const unsigned id = threadIdx.x + n * kThreads, first = id / done * done * kRadix + id % done;
    if (id >= count / kRadix) continue;
#pragma unroll
    for (unsigned r = 0; r < kRadix; ++r) tile[padded(first + r * done)] = v[n][r];
  }
  __syncthreads();
  done *= kRadix;
}

// A power of two as `kSize` saves every division. 0 stands for any product of 2, 3, 5 and 7.
template <typename Real, unsigned kSize>
__global__ void __launch_bounds__(kBlockElements<Real> / kPerThread) pass_kernel(Pass<Real> pass) {
  constexpr unsigned kThreads = kBlockElements<Real> / kPerThread;
  __shared__ Complex<Real> tile[padded(kBlockElements<Real>)];
  __shared__ Index from_lines[kMostColumns], to_lines[kMostColumns];
  __shared__ int places[kMostColumns], phases[kMostColumns];
  const unsigned size = kSize ? kSize : pass.radix, columns = kSize ? kBlockElements<Real> / kSize : pass.block_columns;
  const int span = pass.length / size;
  const unsigned count = columns * size, live = smaller(columns, pass.columns - Index(blockIdx.x) * columns);

  if (threadIdx.x < live) {
    // A plan has fewer than 2^32 columns.
    unsigned rest = blockIdx.x * columns + threadIdx.x;
    auto take = [&](unsigned base) {
      const unsigned digit = rest % base;
      return rest /= base, digit;
    };
    unsigned j = pass.lines_are_adjacent ? 0 : take(span);
    Index from = 0, to = 0;
#pragma unroll
    for (int axis = 0; axis < kOuterAxes; ++axis) {
      const unsigned at = take(pass.outer_counts[axis]);
      from += at * pass.from.outer_steps[axis], to += at * pass.to.outer_steps[axis];
      if (axis == 0 && pass.lines_are_adjacent) j = take(span);
    }
    from_lines[threadIdx.x] = from, to_lines[threadIdx.x] = to;
    places[threadIdx.x] = j, phases[threadIdx.x] = j % pass.done;
  }
  __syncthreads();

  // Neighbouring threads take whichever lie side by side: columns, or the elements of one.
  auto each_element = [&](bool is_across, auto work) {
#pragma unroll
    for (unsigned n = 0; n < kPerThread; ++n) {
      const unsigned id = threadIdx.x + n * kThreads;
      const unsigned column = is_across ? id % columns : id / size, row = is_across ? id / columns : id % size;
      if (id < count && column < live) work(tile[padded(column * size + row)], column, row);
    }
  };
  each_element(span > 1 || pass.lines_are_adjacent, [&](Complex<Real>& cell, unsigned column, unsigned row) {
    Complex<Real> value = pass.from.read(from_lines[column], places[column] + row * span);
    const unsigned turn = phases[column] * row;
    if (pass.done > 1) value = value * (pass.coarse_roots[turn / kFineRoots] * pass.fine_roots[turn % kFineRoots]);
    cell = value;
  });
  __syncthreads();

  unsigned done = 1;
  if constexpr (kSize) {
#pragma unroll
    for (unsigned left = kSize; left >= 8; left /= 8) stage<8>(tile, count, size, done, pass.roots);
  } else {
    while (size / done % 7 == 0) stage<7>(tile, count, size, done, pass.roots);
    while (size / done % 5 == 0) stage<5>(tile, count, size, done, pass.roots);
    while (size / done % 3 == 0) stage<3>(tile, count, size, done, pass.roots);
  }
  while (size / done % 4 == 0) stage<4>(tile, count, size, done, pass.roots);
  if (size / done % 2 == 0) stage<2>(tile, count, size, done, pass.roots);

  each_element(pass.done > 1 || pass.lines_are_adjacent, [&](Complex<Real>& cell, unsigned column, unsigned row) {
    const int phase = phases[column];
    pass.to.write(to_lines[column], (places[column] - phase) * size + phase + row * pass.done, cell);
  });
}

template <typename Real, unsigned kSize = kBlockElements<Real>>
auto kernel_for(unsigned radix) -> void (*)(Pass<Real>) {
  if constexpr (kSize < 64) return pass_kernel<Real, 0>;
  else return radix == kSize ? pass_kernel<Real, kSize> : kernel_for<Real, kSize / 2>(radix);
}

template <typename Real>
void run_pass(cudaStream_t stream, Pass<Real> pass) {
  pass.block_columns = smaller(kBlockElements<Real> / pass.radix, kMostColumns);
  pass.columns = pass.length / pass.radix;
  for (Index count : pass.outer_counts) pass.columns *= count;
  launch(kernel_for<Real>(pass.radix), divide_up(pass.columns, pass.block_columns), kBlockElements<Real> / kPerThread,
         stream, pass);
}

}  // namespace coclpy::libraries::fft
