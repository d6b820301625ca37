// Our own kernels for products of dense matrices: tiles in shared memory on GPUs, and panels on CPUs.
#pragma once

#include "matrix.cuh"

namespace coclpy::libraries::blas {

// One factor of a product, as lines that run along the inner dimension: a's rows, or b's columns.
template <typename T>
struct Lines {
  Dense<T> cells;
  int count;

  // Zero outside the matrix.
  __device__ T get(const T* origin, int line, int k, int depth) const {
    T value = line < count && k < depth ? origin[line * cells.row_step + k * cells.column_step] : T();
    return conjugate_if(cells.conjugated, value);
  }
};

template <typename T>
struct DenseProduct {
  Lines<T> rows, columns;
  int depth;
  Scalar<T> alpha, beta;
  Dense<T> c;

  // With an alpha of zero the factors may hold anything.
  __device__ int used_depth() const { return is_zero(alpha.get()) ? 0 : depth; }

  __device__ void store(T* origin, int i, int j, T sum) const {
    if (i >= rows.count || j >= columns.count) return;
    T &cell = origin[i * c.row_step + j * c.column_step], kept = beta.get();
    cell = alpha.get() * sum + (is_zero(kept) ? T() : kept * cell);
  }
};

// A thread's part of the result, kept in registers.
template <typename T, int Height, int Width>
struct Sums {
  T values[Width][Height] = {};

  __device__ void add_outer_product(const T* left, const T* right) {
#pragma unroll
    for (int j = 0; j < Width; ++j)
#pragma unroll
      for (int i = 0; i < Height; ++i) values[j][i] = values[j][i] + left[i] * right[j];
  }

  template <typename Visit>
  __device__ void each(Visit visit) const {
#pragma unroll
    for (int j = 0; j < Width; ++j)
#pragma unroll
      for (int i = 0; i < Height; ++i) visit(i, j, values[j][i]);
  }
};

constexpr int kTile = 64, kTileDepth = 16, kPerThread = 4, kTileThreads = kTile / kPerThread;
static_assert(kTileThreads * kTileThreads == kBlockThreads);

// The padding spreads a column over the banks, and keeps rows aligned for wide loads.
template <typename T>
using Tile = T[kTileDepth][kTile + kPerThread];

// Neighbouring threads read neighbouring addresses, whichever way the matrix is stored.
template <typename T>
__device__ void load_tile(Tile<T>& tile, const Lines<T>& lines, const T* origin, int first_line, int first_k, int depth) {
  bool adjacent = lines.cells.row_step == 1;
#pragma unroll
  for (int round = 0; round < kTile * kTileDepth / kBlockThreads; ++round) {
    int slot = round * kBlockThreads + threadIdx.x;
    int line = adjacent ? slot % kTile : slot / kTileDepth, k = adjacent ? slot / kTile : slot % kTileDepth;
    tile[k][line] = lines.get(origin, first_line + line, first_k + k, depth);
  }
}

template <typename T>
__global__ void tile_kernel(DenseProduct<T> p) {
  __shared__ __align__(16) Tile<T> left, right;
  unsigned down = divide_up(p.rows.count, kTile), across = divide_up(p.columns.count, kTile);
  int top = blockIdx.x % down * kTile, side = blockIdx.x / down % across * kTile, batch = blockIdx.x / down / across;
  int row = threadIdx.x % kTileThreads * kPerThread, column = threadIdx.x / kTileThreads * kPerThread;
  const T *a = p.rows.cells.origin(batch), *b = p.columns.cells.origin(batch);

  Sums<T, kPerThread, kPerThread> sums;
  for (int done = 0, depth = p.used_depth(); done < depth; done += kTileDepth) {
    load_tile(left, p.rows, a, top, done, depth);
    load_tile(right, p.columns, b, side, done, depth);
    __syncthreads();
#pragma unroll
    for (int k = 0; k < kTileDepth; ++k) sums.add_outer_product(&left[k][row], &right[k][column]);
    __syncthreads();
  }
  T* c = p.c.origin(batch);
  sums.each([&](int i, int j, T sum) { p.store(c, top + row + i, side + column + j, sum); });
}

template <typename T>
void multiply_by_tiles(Queue queue, DenseProduct<T> p, Index batches) {
  Index tiles = divide_up(p.rows.count, kTile) * divide_up(p.columns.count, kTile) * batches;
  launch(tile_kernel<T>, unsigned(tiles), kBlockThreads, queue.stream, p);
}

// A panel is a few lines, interleaved so that each step along them reads one vector. Blocks have
// one thread, which leaves the driver to vectorise that thread's sums.

template <typename T>
constexpr int kPanelHeight = 64 / sizeof(T);
constexpr int kPanelWidth = 4;

// This many of a's panels stay in cache while b's pass by.
constexpr int kCachedPanels = 8;

template <typename T>
__global__ void pack_kernel(Lines<T> lines, int depth, int width, T* panels) {
  unsigned count = divide_up(lines.count, width), first = blockIdx.x % count * width;
  const T* origin = lines.cells.origin(blockIdx.x / count);
  T* out = panels + Index(blockIdx.x) * width * depth;
  for (int k = 0; k < depth; ++k)
    for (int line = 0; line < width; ++line) *out++ = lines.get(origin, first + line, k, depth);
}

template <typename T>
const T* pack(Queue queue, Lines<T> lines, int depth, int width, Index batches) {
  Index count = divide_up(lines.count, width) * batches;
  T* panels = queue.workspace.take<T>(count * width * depth);
  launch(pack_kernel<T>, unsigned(count), 1, queue.stream, lines, depth, width, panels);
  return panels;
}

template <typename T, int Height = kPanelHeight<T>>
__global__ void panel_kernel(DenseProduct<T> p, const T* left, const T* right) {
  unsigned down = divide_up(p.rows.count, Height), across = divide_up(p.columns.count, kPanelWidth);
  unsigned groups = divide_up(down, kCachedPanels), group = blockIdx.x / kCachedPanels / across;
  unsigned row = group % groups * kCachedPanels + blockIdx.x % kCachedPanels, column = blockIdx.x / kCachedPanels % across;
  Index batch = group / groups;
  if (row >= down) return;
  left += (batch * down + row) * Height * p.depth;
  right += (batch * across + column) * kPanelWidth * p.depth;

  Sums<T, Height, kPanelWidth> sums;
#pragma unroll 1
  for (int k = p.used_depth(); k > 0; --k, left += Height, right += kPanelWidth) sums.add_outer_product(left, right);

  // Stores to neighbouring places are what makes the driver see vectors in the loop above.
  T done[kPanelWidth * Height], *c = p.c.origin(batch);
  sums.each([&](int i, int j, T sum) { done[j * Height + i] = sum; });
#pragma unroll 1
  for (int i = 0; i < kPanelWidth * Height; ++i) p.store(c, row * Height + i % Height, column * kPanelWidth + i / Height, done[i]);
}

template <typename T>
void multiply_by_panels(Queue queue, DenseProduct<T> p, Index batches) {
  const T* left = pack(queue, p.rows, p.depth, kPanelHeight<T>, batches);
  const T* right = pack(queue, p.columns, p.depth, kPanelWidth, batches);
  Index down = divide_up(p.rows.count, kPanelHeight<T> * kCachedPanels) * kCachedPanels;
  launch(panel_kernel<T>, unsigned(down * divide_up(p.columns.count, kPanelWidth) * batches), 1, queue.stream, p, left, right);
}

}  // namespace coclpy::libraries::blas
