// Triangular solves, and the batched LU and QR factorisations.
#pragma once

#include "product.cuh"

namespace coclpy::libraries::blas {

// A thread for each right-hand side.
template <typename T>
void substitute(Queue queue, Matrix<T> a, Matrix<T> x, Index batches) {
  for_each(queue.stream, x.columns * batches, [=] __device__(Index index) {
    Index j = index % x.columns, batch = index / x.columns;
    bool lower = a.above == 0;
    for (Index step = 0; step < a.rows; ++step) {
      Index i = lower ? step : a.rows - 1 - step, end = lower ? i : a.row_end(i);
      T rest = x.get(i, j, batch);
      for (Index k = lower ? a.row_begin(i) : i + 1; k < end; ++k) rest = rest - a.get(i, k, batch) * x.get(k, j, batch);
      x.set(i, j, batch, a.unit_diagonal ? rest : rest / a.get(i, i, batch));
    }
  });
}

// x = inverse(a) * x for a triangular a. Halving leaves nearly all the work to products.
template <typename T>
void solve(Queue queue, Matrix<T> a, Matrix<T> x, Index batches = 1) {
  constexpr Index kLargestSubstitution = 32;
  if (a.rows <= kLargestSubstitution) return substitute(queue, a, x, batches);

  struct Span {
    Index start, length;
  } first{0, a.rows / 2}, second{a.rows / 2, a.rows - a.rows / 2};
  if (a.above != 0) std::swap(first, second);
  auto of_a = [&](Span i, Span j) { return a.block(i.start, j.start, i.length, j.length); };
  auto of_x = [&](Span i) { return x.block(i.start, 0, i.length, x.columns); };

  solve(queue, of_a(first, first), of_x(first), batches);
  multiply(queue, Scalar<T>::constant(-1), of_a(second, first), of_x(first), Scalar<T>::constant(1), of_x(second),
           batches);
  solve(queue, of_a(second, second), of_x(second), batches);
}

// b = alpha * inverse(a) * b, or alpha * b * inverse(a).
template <typename T>
void solve(Queue queue, cublasSideMode_t side, Scalar<T> alpha, Matrix<T> a, Matrix<T> b, Index batches = 1) {
  bool left = is_left(side);
  scale(queue, alpha, b, batches);
  if (!alpha.source && is_zero(alpha.value)) return;
  solve(queue, left ? a : a.transposed(), left ? b : b.transposed(), batches);
}

template <typename T>
__device__ void swap_cells(const Matrix<T>& matrix, Index i, Index other, Index j, Index batch) {
  T held = matrix.get(i, j, batch);
  matrix.set(i, j, batch, matrix.get(other, j, batch));
  matrix.set(other, j, batch, held);
}

template <typename T>
__device__ Index largest_from_diagonal(const Matrix<T>& a, Index j, Index batch) {
  Index best = j;
  for (Index i = j + 1; i < a.rows; ++i)
    if (magnitude(a.get(i, j, batch)) > magnitude(a.get(best, j, batch))) best = i;
  return best;
}

template <typename T>
__device__ void eliminate_below(const Matrix<T>& a, Index k, Index batch) {
  for (Index i = k + 1; i < a.rows; ++i) {
    T factor = a.get(i, k, batch) / a.get(k, k, batch);
    a.set(i, k, batch, factor);
    for (Index j = k + 1; j < a.rows; ++j) a.set(i, j, batch, a.get(i, j, batch) - factor * a.get(k, j, batch));
  }
}

// The 1-based place of each matrix's first zero on the diagonal, or 0.
template <typename T>
void find_singular(Queue queue, Matrix<T> factors, int* info, Index batches) {
  for_each(queue.stream, info ? batches : 0, [=] __device__(Index batch) {
    Index k = 0;
    while (k < factors.rows && !is_zero(factors.get(k, k, batch))) ++k;
    info[batch] = k < factors.rows ? k + 1 : 0;
  });
}

// A thread for each matrix, as batches hold many small ones. Without `pivots`, rows stay in place.
template <typename T>
void factorise(Queue queue, Matrix<T> a, int* pivots, Index batches) {
  require(batches >= 0);
  for_each(queue.stream, batches, [=] __device__(Index batch) {
    for (Index k = 0; k < a.rows; ++k) {
      if (pivots) {
        Index pivot = largest_from_diagonal(a, k, batch);
        pivots[batch * a.rows + k] = pivot + 1;
        for (Index j = 0; j < a.rows; ++j) swap_cells(a, k, pivot, j, batch);
      }
      if (!is_zero(a.get(k, k, batch))) eliminate_below(a, k, batch);
    }
  });
}

template <typename T>
void permute_rows(Queue queue, Matrix<T> x, const int* pivots, bool backwards, Index batches) {
  for_each(queue.stream, pivots ? x.columns * batches : 0, [=] __device__(Index index) {
    Index j = index % x.columns, batch = index / x.columns;
    for (Index step = 0; step < x.rows; ++step) {
      Index i = backwards ? x.rows - 1 - step : step;
      swap_cells(x, i, pivots[batch * x.rows + i] - 1, j, batch);
    }
  });
}

// x = inverse(operation(a)) * x, given what `factorise` made of a.
template <typename T>
void solve_factorised(Queue queue, cublasOperation_t operation, Matrix<T> factors, const int* pivots, Matrix<T> x,
                      Index batches) {
  require(batches >= 0);
  Matrix<T> lower = factors, upper = factors;
  lower.above = upper.below = 0;
  lower = triangular(operation, CUBLAS_DIAG_UNIT, lower);
  upper = triangular(operation, CUBLAS_DIAG_NON_UNIT, upper);
  bool plain = operation == CUBLAS_OP_N;
  if (plain) permute_rows(queue, x, pivots, false, batches);
  solve(queue, plain ? lower : upper, x, batches);
  solve(queue, plain ? upper : lower, x, batches);
  if (!plain) permute_rows(queue, x, pivots, true, batches);
}

template <typename T>
void invert_factorised(Queue queue, Matrix<T> factors, const int* pivots, Matrix<T> inverse, Index batches) {
  Matrix<T> identity = factors;
  identity.above = identity.below = 0;
  convert(queue, triangular(CUBLAS_OP_N, CUBLAS_DIAG_UNIT, identity), inverse, batches);
  solve_factorised(queue, CUBLAS_OP_N, factors, pivots, inverse, batches);
}

// Applies I - tau * v * v' to column j of x, where v is 1 followed by what lies below a(k, k).
template <typename T>
__device__ void reflect(const Matrix<T>& a, Index k, T tau, const Matrix<T>& x, Index j, Index batch) {
  T along = x.get(k, j, batch);
  for (Index i = k + 1; i < a.rows; ++i) along = along + conjugate_if(true, a.get(i, k, batch)) * x.get(i, j, batch);
  along = tau * along;
  for (Index i = k; i < a.rows; ++i) x.set(i, j, batch, x.get(i, j, batch) - (i == k ? along : along * a.get(i, k, batch)));
}

// Finds Householder's reflection that zeroes what lies below a(k, k), stores v there, and returns tau.
template <typename T>
__device__ T make_reflection(const Matrix<T>& a, Index k, Index batch) {
  Real<T> length = 0;
  for (Index i = k; i < a.rows; ++i)
    length = hypot(length, hypot(real_part(a.get(i, k, batch)), imaginary_part(a.get(i, k, batch))));
  if (length == 0) return T();
  T head = a.get(k, k, batch), image = from_real<T>(real_part(head) < 0 ? length : -length);
  for (Index i = k + 1; i < a.rows; ++i) a.set(i, k, batch, a.get(i, k, batch) / (head - image));
  a.set(k, k, batch, image);
  return conjugate_if(true, (image - head) / image);
}

// Least squares, a thread for each matrix. Leaves the QR factors in a, and the solution atop x.
template <typename T>
void fit(Queue queue, Matrix<T> a, Matrix<T> x, Index batches) {
  require(batches >= 0);
  for_each(queue.stream, batches, [=] __device__(Index batch) {
    for (Index k = 0; k < a.columns; ++k) {
      T tau = make_reflection(a, k, batch);
      for (Index j = k + 1; j < a.columns; ++j) reflect(a, k, tau, a, j, batch);
      for (Index j = 0; j < x.columns; ++j) reflect(a, k, tau, x, j, batch);
    }
  });
  Matrix<T> upper = a.block(0, 0, a.columns, a.columns);
  upper.below = 0;
  solve(queue, upper, x.block(0, 0, a.columns, x.columns), batches);
}

}  // namespace coclpy::libraries::blas
