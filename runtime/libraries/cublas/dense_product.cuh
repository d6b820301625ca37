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

// A thread has `Parts` x `Parts` squares of the result, a part apart.
constexpr int kPart = 64, kTileDepth = 8, kPerThread = 4, kTileThreads = kPart / kPerThread;
static_assert(kTileThreads * kTileThreads == kBlockThreads);

// The padding spreads a column over the banks, and keeps rows aligned for wide loads.
template <typename T, int Parts>
using Tile = T[kTileDepth][Parts * kPart + kPerThread];

// A thread's share of the next tile, which is on its way while the block multiplies the current one.
// Neighbouring threads read neighbouring addresses, whichever way the matrix is stored.
template <typename T, int Parts>
class TileReader {
 public:
  __device__ TileReader(const Lines<T>& lines, int batch, int first_line) : lines_(lines) {
    const bool adjacent = lines.cells.row_step == 1;
    line_ = adjacent ? threadIdx.x % kLines : threadIdx.x / kTileDepth;
    k_ = adjacent ? threadIdx.x / kLines : threadIdx.x % kTileDepth;
    line_step_ = adjacent ? 0 : kBlockThreads / kTileDepth, k_step_ = adjacent ? kBlockThreads / kLines : 0;
    lines_left_ = lines.count - first_line - line_;
    next_ = lines.cells.origin(batch) + (first_line + line_) * lines.cells.row_step + k_ * lines.cells.column_step;
  }

  __device__ void fetch(int depth_left) {
    const Index step = line_step_ * lines_.cells.row_step + k_step_ * lines_.cells.column_step;
#pragma unroll
    for (int n = 0; n < kRounds; ++n)
      held_[n] = n * line_step_ < lines_left_ && k_ + n * k_step_ < depth_left ? next_[n * step] : T();
    next_ += kTileDepth * lines_.cells.column_step;
  }

  __device__ void put(Tile<T, Parts>& tile) const {
#pragma unroll
    for (int n = 0; n < kRounds; ++n)
      tile[k_ + n * k_step_][line_ + n * line_step_] = conjugate_if(lines_.cells.conjugated, held_[n]);
  }

 private:
  static constexpr int kLines = Parts * kPart, kRounds = kLines * kTileDepth / kBlockThreads;
  const Lines<T>& lines_;
  const T* next_;
  int line_, k_, line_step_, k_step_, lines_left_;
  T held_[kRounds];
};

template <typename T, int Parts>
__global__ void __launch_bounds__(kBlockThreads, 2) tile_kernel(DenseProduct<T> p) {
  constexpr int kTile = Parts * kPart, kOwn = Parts * kPerThread;
  struct alignas(16) Run {
    T cells[kPerThread];
  };
  __shared__ __align__(16) Tile<T, Parts> left[2], right[2];
  unsigned down = divide_up(p.rows.count, kTile), across = divide_up(p.columns.count, kTile);
  int top = blockIdx.x % down * kTile, side = blockIdx.x / down % across * kTile, batch = blockIdx.x / down / across;
  int row = threadIdx.x % kTileThreads * kPerThread, column = threadIdx.x / kTileThreads * kPerThread;
  TileReader<T, Parts> a(p.rows, batch, top), b(p.columns, batch, side);

  Sums<T, kOwn, kOwn> sums;
  int depth_left = p.used_depth();
  a.fetch(depth_left), b.fetch(depth_left);
#pragma unroll 1
  for (int turn = 0; depth_left > 0; turn ^= 1) {
    a.put(left[turn]), b.put(right[turn]);
    __syncthreads();
    depth_left -= kTileDepth;
    a.fetch(depth_left), b.fetch(depth_left);
#pragma unroll
    for (int k = 0; k < kTileDepth; ++k) {
      T own_left[kOwn], own_right[kOwn];
#pragma unroll
      for (int part = 0; part < Parts; ++part) {
        const Run x = reinterpret_cast<const Run&>(left[turn][k][row + part * kPart]);
        const Run y = reinterpret_cast<const Run&>(right[turn][k][column + part * kPart]);
#pragma unroll
        for (int i = 0; i < kPerThread; ++i)
          own_left[part * kPerThread + i] = x.cells[i], own_right[part * kPerThread + i] = y.cells[i];
      }
      sums.add_outer_product(own_left, own_right);
    }
  }
  T* c = p.c.origin(batch);
  const auto place = [](int own) { return own / kPerThread * kPart + own % kPerThread; };
  sums.each([&](int i, int j, T sum) { p.store(c, top + row + place(i), side + column + place(j), sum); });
}

template <typename T>
void multiply_by_tiles(Queue queue, DenseProduct<T> p, Index batches) {
  const auto tiles = [&](int side) { return divide_up(p.rows.count, side) * divide_up(p.columns.count, side) * batches; };
  // Large tiles need 64 registers for their sums, and enough of them to fill a GPU.
  constexpr Index kEnoughTiles = 100;
  if constexpr (std::is_same_v<T, float>) {
    if (smaller(p.rows.count, p.columns.count) > kPart && tiles(2 * kPart) >= kEnoughTiles)
      return launch(tile_kernel<T, 2>, unsigned(tiles(2 * kPart)), kBlockThreads, queue.stream, p);
  }
  launch(tile_kernel<T, 1>, unsigned(tiles(kPart)), kBlockThreads, queue.stream, p);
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
