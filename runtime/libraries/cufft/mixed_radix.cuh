// A pass whose radix is any product of 2, 3, 5 and 7, in shared memory.
#pragma once

#include "pass.cuh"

namespace coclpy::libraries::fft {

constexpr int kPerThread = 8;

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

template <typename Real>
__global__ void __launch_bounds__(kBlockElements<Real> / kPerThread) mixed_radix_kernel(Pass<Real> pass) {
  constexpr unsigned kThreads = kBlockElements<Real> / kPerThread;
  __shared__ Complex<Real> tile[padded(kBlockElements<Real>)];
  __shared__ Column places[kMostColumns];
  const unsigned size = pass.radix, columns = pass.block_columns;
  const int span = pass.length / size;
  const unsigned count = columns * size, live = smaller(columns, pass.columns - Index(blockIdx.x) * columns);

  if (threadIdx.x < live) places[threadIdx.x] = pass.column(blockIdx.x * columns + threadIdx.x, span);
  __syncthreads();

  auto each_element = [&](bool is_across, auto work) {
#pragma unroll
    for (unsigned n = 0; n < kPerThread; ++n) {
      const unsigned id = threadIdx.x + n * kThreads;
      const unsigned column = is_across ? id % columns : id / size, row = is_across ? id / columns : id % size;
      if (id < count && column < live) work(tile[padded(column * size + row)], places[column], row);
    }
  };
  each_element(pass.reads_across(), [&](Complex<Real>& cell, Column column, unsigned row) {
    const Complex<Real> value = pass.from.read(column.from, column.place + row * span);
    cell = pass.done > 1 ? value * pass.outer_root(column.phase * row) : value;
  });
  __syncthreads();

  unsigned done = 1;
  while (size / done % 7 == 0) stage<7>(tile, count, size, done, pass.roots);
  while (size / done % 5 == 0) stage<5>(tile, count, size, done, pass.roots);
  while (size / done % 3 == 0) stage<3>(tile, count, size, done, pass.roots);
  while (size / done % 4 == 0) stage<4>(tile, count, size, done, pass.roots);
  if (size / done % 2 == 0) stage<2>(tile, count, size, done, pass.roots);

  each_element(pass.writes_across(), [&](Complex<Real>& cell, Column column, unsigned row) {
    pass.to.write(column.to, (column.place - column.phase) * size + column.phase + row * pass.done, cell);
  });
}

}  // namespace coclpy::libraries::fft
