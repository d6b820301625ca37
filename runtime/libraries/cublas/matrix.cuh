// One view for every operand in BLAS: vectors, batches, and general, banded, packed, triangular,
// symmetric and Hermitian matrices. Each routine is then a product, a sum or a solve of views.
#pragma once

#include "numbers.cuh"

namespace coclpy::libraries::blas {

// A batch of matrices that store every element, at regular steps.
template <typename T>
struct Dense {
  T* data;
  T* const* table;  // In place of `data`: a device array of a pointer for each matrix.
  Index offset, row_step, column_step, batch_step;
  bool conjugated;

  __device__ T* origin(Index batch) const { return (table ? table[batch] : data + batch * batch_step) + offset; }
};

// What the elements outside the stored triangle are.
enum class Mirror : char { none, symmetric, hermitian };

// How a packed triangle was laid out: columns that get longer (upper) or shorter (lower).
enum class Packing : char { none, growing, shrinking };

constexpr Index kWholeBand = 1LL << 40;

template <typename T>
struct Matrix {
  Dense<T> cells;
  Index rows, columns;
  Index first_row = 0, first_column = 0;         // Where this block lies in the whole matrix.
  Index below = kWholeBand, above = kWholeBand;  // How many diagonals are stored on each side.
  Index packed_order = 0;
  Packing packing = Packing::none;
  Mirror mirror = Mirror::none;
  bool unit_diagonal = false;

  __device__ bool stores(Index i, Index j) const { return in_band(i + first_row, j + first_column); }

  __device__ T get(Index i, Index j, Index batch) const {
    Index row = i + first_row, column = j + first_column;
    if (unit_diagonal && row == column) return from_real<T>(1);
    bool mirrored = !in_band(row, column);
    if (mirrored && (mirror == Mirror::none || !in_band(column, row))) return T();
    T value = cells.origin(batch)[mirrored ? place(column, row) : place(row, column)];
    bool flipped = mirrored && mirror == Mirror::hermitian;
    return conjugate_if(cells.conjugated != flipped, with_real_diagonal(row, column, value));
  }

  __device__ void set(Index i, Index j, Index batch, T value) const {
    Index row = i + first_row, column = j + first_column;
    cells.origin(batch)[place(row, column)] = with_real_diagonal(row, column, value);
  }

  // The columns of row i outside [begin, end) hold zeros.
  __device__ Index row_begin(Index i) const { return larger(0, i + first_row - first_column - reach(below)); }
  __device__ Index row_end(Index i) const { return smaller(columns, i + first_row - first_column + reach(above) + 1); }

  Matrix transposed() const {
    Matrix result = *this;
    std::swap(result.cells.row_step, result.cells.column_step);
    std::swap(result.rows, result.columns);
    std::swap(result.first_row, result.first_column);
    std::swap(result.below, result.above);
    return result;
  }

  Matrix adjoint() const {
    Matrix result = transposed();
    result.cells.conjugated = is_complex<T> && !cells.conjugated;
    return result;
  }

  Matrix block(Index i, Index j, Index height, Index width) const {
    Matrix result = *this;
    result.first_row += i, result.first_column += j;
    result.rows = height, result.columns = width;
    return result;
  }

  Matrix batched(Index step) const {
    Matrix result = *this;
    result.cells.batch_step = step;
    return result;
  }

  // Whether every element of this block is stored as it is read, so that `dense` describes it.
  bool is_dense() const {
    Index lowest = first_row + rows - 1 - first_column, highest = first_column + columns - 1 - first_row;
    bool misses_diagonal = lowest < 0 || highest < 0;
    bool plain_diagonal = !unit_diagonal && mirror != Mirror::hermitian;
    return packing == Packing::none && lowest <= below && highest <= above && (plain_diagonal || misses_diagonal);
  }

  Dense<T> dense() const {
    Dense<T> result = cells;
    result.offset += first_row * cells.row_step + first_column * cells.column_step;
    return result;
  }

 private:
  __device__ bool in_band(Index row, Index column) const { return row - column <= below && column - row <= above; }

  __device__ Index reach(Index side) const { return mirror == Mirror::none ? side : larger(below, above); }

  __device__ T with_real_diagonal(Index row, Index column, T value) const {
    return mirror == Mirror::hermitian && row == column ? from_real<T>(real_part(value)) : value;
  }

  __device__ Index place(Index row, Index column) const {
    if (packing == Packing::none) return row * cells.row_step + column * cells.column_step;
    Index low = smaller(row, column), high = larger(row, column);
    return packing == Packing::growing ? low + high * (high + 1) / 2 : high + low * (2 * packed_order - low - 1) / 2;
  }
};

// The views below check their arguments as cuBLAS does.

template <typename T>
Matrix<T> general(const T* data, Index rows, Index columns, Index leading) {
  require(rows >= 0 && columns >= 0 && leading >= larger(1, rows));
  return {{const_cast<T*>(data), nullptr, 0, 1, leading, 0, false}, rows, columns};
}

template <typename Element, typename T = std::remove_const_t<Element>>
Matrix<T> general(Element* const* table, Index rows, Index columns, Index leading) {
  Matrix<T> result = general(static_cast<const T*>(nullptr), rows, columns, leading);
  result.cells.table = const_cast<T* const*>(table);
  return result;
}

// A negative step walks the same elements from the far end.
inline Index first_element(Index n, Index step) { return step < 0 ? (1 - n) * step : 0; }

template <typename Data>
auto column(Data data, Index n, Index step) {
  require(step != 0);
  auto result = general(data, n, 1, larger(1, n));
  result.cells.row_step = step;
  result.cells.offset = first_element(n, step);
  return result;
}

template <typename T>
Matrix<T> temporary(Queue queue, Index rows, Index columns, Index batches = 1) {
  T* data = queue.workspace.take<T>(larger(1, rows * columns * batches));
  return general(data, rows, columns, larger(1, rows)).batched(rows * columns);
}

template <typename T>
Matrix<T> banded(const T* data, Index rows, Index columns, Index below, Index above, Index leading) {
  require(rows >= 0 && columns >= 0 && below >= 0 && above >= 0 && leading > below + above);
  return {{const_cast<T*>(data), nullptr, above, 1, leading - 1, 0, false}, rows, columns, 0, 0, below, above};
}

inline bool is_upper(cublasFillMode_t fill) {
  require(fill == CUBLAS_FILL_MODE_UPPER || fill == CUBLAS_FILL_MODE_LOWER);
  return fill == CUBLAS_FILL_MODE_UPPER;
}

inline bool is_left(cublasSideMode_t side) {
  require(side == CUBLAS_SIDE_LEFT || side == CUBLAS_SIDE_RIGHT);
  return side == CUBLAS_SIDE_LEFT;
}

// The three ways to store half of a square matrix.

template <typename Data>
auto full_half(cublasFillMode_t fill, Data data, Index n, Index leading) {
  auto result = general(data, n, n, leading);
  (is_upper(fill) ? result.below : result.above) = 0;
  return result;
}

template <typename T>
Matrix<T> banded_half(cublasFillMode_t fill, const T* data, Index n, Index width, Index leading) {
  return is_upper(fill) ? banded(data, n, n, 0, width, leading) : banded(data, n, n, width, 0, leading);
}

template <typename T>
Matrix<T> packed_half(cublasFillMode_t fill, const T* data, Index n) {
  Matrix<T> result = full_half(fill, data, n, larger(1, n));
  result.packing = is_upper(fill) ? Packing::growing : Packing::shrinking;
  result.packed_order = n;
  return result;
}

template <typename T>
Matrix<T> symmetric(Matrix<T> half) {
  half.mirror = Mirror::symmetric;
  return half;
}

// For real types, the same as symmetric.
template <typename T>
Matrix<T> hermitian(Matrix<T> half) {
  half.mirror = is_complex<T> ? Mirror::hermitian : Mirror::symmetric;
  return half;
}

template <typename T>
Matrix<T> operated(cublasOperation_t operation, Matrix<T> matrix) {
  require(operation == CUBLAS_OP_N || operation == CUBLAS_OP_T || operation == CUBLAS_OP_C);
  return operation == CUBLAS_OP_N ? matrix : operation == CUBLAS_OP_T ? matrix.transposed() : matrix.adjoint();
}

// The matrix that has the given shape after the operation.
template <typename Data>
auto operand(cublasOperation_t operation, Data data, Index rows, Index columns, Index leading) {
  if (operation != CUBLAS_OP_N) std::swap(rows, columns);
  return operated(operation, general(data, rows, columns, leading));
}

template <typename T>
Matrix<T> triangular(cublasOperation_t operation, cublasDiagType_t diagonal, Matrix<T> half) {
  require(diagonal == CUBLAS_DIAG_UNIT || diagonal == CUBLAS_DIAG_NON_UNIT);
  half.unit_diagonal = diagonal == CUBLAS_DIAG_UNIT;
  return operated(operation, half);
}

// Sets each stored element of `out` to element(i, j, batch).
template <typename T, typename Element>
void assign(Queue queue, Matrix<T> out, Index batches, Element element) {
  require(batches >= 0);
  for_each(queue.stream, out.rows * out.columns * batches, [=] __device__(Index index) {
    Index i = index % out.rows, rest = index / out.rows, j = rest % out.columns, batch = rest / out.columns;
    if (out.stores(i, j)) out.set(i, j, batch, element(i, j, batch));
  });
}

// factor * matrix(i, j). A factor of zero leaves the matrix unread, as it may hold anything.
template <typename T>
__device__ T scaled(T factor, const Matrix<T>& matrix, Index i, Index j, Index batch) {
  return is_zero(factor) ? T() : factor * matrix.get(i, j, batch);
}

// c = alpha * a + beta * b
template <typename T>
void add(Queue queue, Scalar<T> alpha, Matrix<T> a, Scalar<T> beta, Matrix<T> b, Matrix<T> c, Index batches = 1) {
  assign(queue, c, batches, [=] __device__(Index i, Index j, Index batch) {
    return scaled(alpha.get(), a, i, j, batch) + scaled(beta.get(), b, i, j, batch);
  });
}

template <typename T>
void scale(Queue queue, Scalar<T> alpha, Matrix<T> matrix, Index batches = 1) {
  add(queue, alpha, matrix, Scalar<T>{}, matrix, matrix, batches);
}

template <typename From, typename To>
void convert(Queue queue, Matrix<From> from, Matrix<To> to, Index batches = 1) {
  assign(queue, to, batches, [=] __device__(Index i, Index j, Index batch) { return To(from.get(i, j, batch)); });
}

// A copy in the workspace that stores every element.
template <typename To, typename From>
Matrix<To> copy_as(Queue queue, Matrix<From> matrix, Index batches = 1) {
  Matrix<To> copy = temporary<To>(queue, matrix.rows, matrix.columns, batches);
  convert(queue, matrix, copy, batches);
  return copy;
}

// c = a * diag(x), where x is a row.
template <typename T>
void scale_columns(Queue queue, Matrix<T> a, Matrix<T> x, Matrix<T> c) {
  assign(queue, c, 1, [=] __device__(Index i, Index j, Index) { return a.get(i, j, 0) * x.get(0, j, 0); });
}

}  // namespace coclpy::libraries::blas
