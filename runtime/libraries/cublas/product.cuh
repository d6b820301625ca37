// c = alpha * a * b + beta * c for any views: on CLBlast where that pays, else on our own kernels.
#pragma once

#include "clblast.cuh"
#include "matrix.cuh"

namespace coclpy::libraries::blas {

// A thread for each element of the result. For products too small or too thin to tile.
template <typename T>
void multiply_directly(Queue queue, Scalar<T> alpha, Matrix<T> a, Matrix<T> b, Scalar<T> beta, Matrix<T> c,
                       Index batches) {
  assign(queue, c, batches, [=] __device__(Index i, Index j, Index batch) {
    T sum = T(), factor = alpha.get();
    Index end = is_zero(factor) ? 0 : a.row_end(i);
    for (Index k = a.row_begin(i); k < end; ++k) sum = sum + a.get(i, k, batch) * b.get(k, j, batch);
    return factor * sum + scaled(beta.get(), c, i, j, batch);
  });
}

constexpr int kTile = 64, kTileDepth = 16, kPerThread = 4, kTileThreads = kTile / kPerThread;
static_assert(kTileThreads * kTileThreads == kBlockThreads);

// The padding spreads a column over the banks, and keeps rows aligned for wide loads.
template <typename T>
using Tile = T[kTileDepth][kTile + kPerThread];

// One factor of a product, seen as lines (rows of a, or columns of b) that run along the inner dimension.
template <typename T>
struct Lines {
  const T* origin;
  Index line_step, depth_step;
  int count;
  bool conjugated;

  // Neighbouring threads read neighbouring addresses, whichever way the matrix is stored.
  __device__ void load(Tile<T>& tile, int first_line, int first_depth, int depth) const {
#pragma unroll
    for (int round = 0; round < kTile * kTileDepth / kBlockThreads; ++round) {
      int slot = round * kBlockThreads + threadIdx.x;
      int line = line_step == 1 ? slot % kTile : slot / kTileDepth;
      int k = line_step == 1 ? slot / kTile : slot % kTileDepth;
      bool inside = line < count - first_line && k < depth - first_depth;
      T value = inside ? origin[(first_line + line) * line_step + (first_depth + k) * depth_step] : T();
      tile[k][line] = conjugate_if(conjugated, value);
    }
  }
};

template <typename T>
__global__ void tiled_product(int m, int n, int depth, Scalar<T> alpha, Dense<T> a, Dense<T> b, Scalar<T> beta,
                              Dense<T> c) {
  __shared__ __align__(16) Tile<T> left, right;
  unsigned down = divide_up(m, kTile), across = divide_up(n, kTile), batch = blockIdx.x / down / across;
  int top = blockIdx.x % down * kTile, side = blockIdx.x / down % across * kTile;
  int row = threadIdx.x % kTileThreads * kPerThread, column = threadIdx.x / kTileThreads * kPerThread;
  Lines<T> rows{a.origin(batch), a.row_step, a.column_step, m, a.conjugated};
  Lines<T> columns{b.origin(batch), b.column_step, b.row_step, n, b.conjugated};

  T sums[kPerThread][kPerThread] = {}, factor = alpha.get();
  for (int done = 0, end = is_zero(factor) ? 0 : depth; done < end; done += kTileDepth) {
    rows.load(left, top, done, depth);
    columns.load(right, side, done, depth);
    __syncthreads();
#pragma unroll
    for (int k = 0; k < kTileDepth; ++k)
#pragma unroll
      for (int j = 0; j < kPerThread; ++j)
#pragma unroll
        for (int i = 0; i < kPerThread; ++i) sums[j][i] = sums[j][i] + left[k][row + i] * right[k][column + j];
    __syncthreads();
  }

  T *out = c.origin(batch), kept = beta.get();
#pragma unroll
  for (int j = 0; j < kPerThread; ++j)
#pragma unroll
    for (int i = 0; i < kPerThread; ++i) {
      if (top + row + i >= m || side + column + j >= n) continue;
      T& cell = out[(top + row + i) * c.row_step + (side + column + j) * c.column_step];
      cell = factor * sums[j][i] + (is_zero(kept) ? T() : kept * cell);
    }
}

template <typename T>
void multiply_dense(Queue queue, Scalar<T> alpha, Matrix<T> a, Matrix<T> b, Scalar<T> beta, Matrix<T> c,
                    Index batches) {
  if (clblast::multiply(queue, alpha, a, b, beta, c, batches)) return;
  Index tiles = divide_up(c.rows, kTile) * divide_up(c.columns, kTile) * batches;
  launch(tiled_product<T>, unsigned(tiles), kBlockThreads, queue.stream, c.rows, c.columns, a.columns, alpha,
         a.dense(), b.dense(), beta, c.dense());
}

template <typename T>
void multiply(Queue queue, Scalar<T> alpha, Matrix<T> a, Matrix<T> b, Scalar<T> beta, Matrix<T> c,
              Index batches = 1) {
  require(batches >= 0);
  if (c.rows == 0 || c.columns == 0 || batches == 0) return;
  if (a.columns == 0 || (!alpha.source && is_zero(alpha.value))) return scale(queue, beta, c, batches);
  if (c.columns > 1 && c.cells.row_step != 1)
    return multiply(queue, alpha, b.transposed(), a.transposed(), beta, c.transposed(), batches);

  constexpr Index kThin = 4;
  if (smaller(a.columns, smaller(c.rows, c.columns)) < kThin) {
    if (!clblast::multiply_vector(queue, alpha, a, b, beta, c, batches))
      multiply_directly(queue, alpha, a, b, beta, c, batches);
    return;
  }

  Workspace::Scope scope(queue.workspace);
  if (!a.is_dense()) a = copy_as<T>(queue, a, batches);
  if (!b.is_dense()) b = copy_as<T>(queue, b, batches);
  if (c.is_dense()) return multiply_dense(queue, alpha, a, b, beta, c, batches);
  Matrix<T> whole = temporary<T>(queue, c.rows, c.columns, batches);
  multiply_dense(queue, alpha, a, b, Scalar<T>{}, whole, batches);
  add(queue, Scalar<T>::constant(1), whole, beta, c, c, batches);
}

// x = a * x
template <typename T>
void multiply_in_place(Queue queue, Matrix<T> a, Matrix<T> x) {
  multiply(queue, Scalar<T>::constant(1), a, copy_as<T>(queue, x), Scalar<T>{}, x);
}

// The transpose, or for a Hermitian result the adjoint.
template <typename T>
Matrix<T> partner(Matrix<T> factor, const Matrix<T>& result) {
  return result.mirror == Mirror::hermitian ? factor.adjoint() : factor.transposed();
}

// c = alpha * a * b' + beta * c, on the stored half of c.
template <typename T>
void update(Queue queue, Scalar<T> alpha, Matrix<T> a, Matrix<T> b, Scalar<T> beta, Matrix<T> c) {
  multiply(queue, alpha, a, partner(b, c), beta, c);
}

// c = alpha * a * b' + alpha' * b * a' + beta * c
template <typename T>
void update_both_ways(Queue queue, Scalar<T> alpha, Matrix<T> a, Matrix<T> b, Scalar<T> beta, Matrix<T> c) {
  update(queue, alpha, a, b, beta, c);
  update(queue, c.mirror == Mirror::hermitian ? alpha.conjugate() : alpha, b, a, Scalar<T>::constant(1), c);
}

}  // namespace coclpy::libraries::blas
