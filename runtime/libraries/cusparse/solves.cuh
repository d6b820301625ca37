// Triangular and banded solves, and incomplete factorisations. The host computes them.
#pragma once

#include "structure.cuh"

struct cusparseSpSVDescr {};
struct cusparseSpSMDescr {};

struct cusparseFactorInfo {
  int zero_pivot = -1;
  double boost_below = -1;
  std::complex<double> boost;
};

namespace coclpy::libraries::sparse {

template <typename T>
void substitute(Handle handle, Operation a_operation, Operation b_operation, OnHost<T> alpha, const Sparse& a, const Dense& b, const Dense& c) {
  const Index n = a.rows;
  std::vector<OnHost<T>> diagonal(n);
  Entries<T> others;
  for (auto [row, column, value] : a.entries<T>(handle->stream)) {
    if (row != column && (row > column) != (a.fill == CUSPARSE_FILL_MODE_LOWER)) continue;
    if (is_transposed(a_operation)) std::swap(row, column);
    if (is_adjoint(a_operation)) value = conjugated(value);
    if (row == column) diagonal[row] += value;
    else others.push_back({row, column, value});
  }
  combine(others);
  const std::vector<Index> starts = row_starts(others, n);
  const bool goes_down = (a.fill == CUSPARSE_FILL_MODE_LOWER) != is_transposed(a_operation);
  HostDense<T> right(handle->stream, b), x(handle->stream, c, false);
  for (Index side = 0; side < c.columns; ++side)
    for (Index step = 0; step < n; ++step) {
      const Index row = goes_down ? step : n - 1 - step;
      OnHost<T> rest = alpha * (is_adjoint(b_operation) ? conjugated(right.at(row, side)) : right.at(row, side));
      for (Index i = starts[row]; i < starts[row + 1]; ++i) rest -= others[i].value * x.at(others[i].column, side);
      x.at(row, side) = a.diagonal == CUSPARSE_DIAG_TYPE_UNIT ? rest : rest / diagonal[row];
    }
  x.write_back();
}

inline void solve_triangle(Handle handle, Operation a_operation, Operation b_operation, const void* alpha, const Sparse* a,
                           const Dense* right, const Dense* c, cudaDataType type, int, void*) {
  const Dense b = is_transposed(b_operation) ? given(right).transposed() : given(right);
  require(given(a).rows == a->columns && b.rows == a->rows && given(c).rows == b.rows && c->columns == b.columns);
  require(a->type == type && b.type == type && c->type == type, Failure::not_supported);
  COCLPY_AS_T(type, substitute<T>(handle, a_operation, b_operation, scalar<T>(handle, alpha), *a, b, *c));
}

inline void solve_vector(Handle handle, Operation operation, const void* alpha, const Sparse* a, const Dense* x, const Dense* y,
                         cudaDataType type, int, void*) {
  solve_triangle(handle, operation, CUSPARSE_OPERATION_NON_TRANSPOSE, alpha, a, x, y, type, 0, nullptr);
}

// A CSR matrix with sorted rows, whose values are changed in place.
template <typename T>
struct Factoring {
  Factoring(Handle handle, int n, int count, const Kind* kind, const T* values, const int* offsets, const int* columns)
      : entries(csr_matrix(n, n, count, kind, values, offsets, columns).template entries<T>(stream_of(handle))), starts(row_starts(entries, n)) {}

  OnHost<T>* find(Index row, Index column) {
    const auto end = entries.begin() + starts[row + 1];
    const auto found = std::partition_point(entries.begin() + starts[row], end, [&](const auto& each) { return each.column < column; });
    return found != end && found->column == column ? &found->value : nullptr;
  }

  void write(Handle handle, T* values) const {
    std::vector<OnHost<T>> numbers;
    for (const auto& entry : entries) numbers.push_back(entry.value);
    upload(handle->stream, values, numbers);
  }

  Entries<T> entries;
  std::vector<Index> starts;
};

#define COCLPY_FACTORED(qualifier) \
  Handle handle, int n, int count, const Kind *kind, qualifier T *values, const int *offsets, const int *columns, cusparseFactorInfo *info, int, void*

template <typename T>
void find_missing_diagonal(COCLPY_FACTORED(const)) {
  Factoring<T> a(handle, n, count, kind, nullptr, offsets, columns);
  given(info).zero_pivot = -1;
  for (int row = n - 1; row >= 0; --row)
    if (!a.find(row, row)) info->zero_pivot = row + kind->base;
}

template <typename T>
void incomplete_lu(COCLPY_FACTORED()) {
  Factoring<T> a(handle, n, count, kind, values, offsets, columns);
  given(info).zero_pivot = -1;
  for (int row = 0; row < n && info->zero_pivot < 0; ++row) {
    for (Index i = a.starts[row]; i < a.starts[row + 1] && a.entries[i].column < row; ++i) {
      const Index k = a.entries[i].column;
      const OnHost<T> multiple = a.entries[i].value /= *a.find(k, k);
      for (Index j = i + 1; j < a.starts[row + 1]; ++j)
        if (const OnHost<T>* above = a.find(k, a.entries[j].column)) a.entries[j].value -= multiple * *above;
    }
    OnHost<T>* pivot = a.find(row, row);
    if (pivot && std::abs(*pivot) <= info->boost_below) {
      if constexpr (has_two_parts<T>) *pivot = info->boost;
      else *pivot = info->boost.real();
    }
    if (!pivot || *pivot == OnHost<T>(0)) info->zero_pivot = row + kind->base;
  }
  a.write(handle, values);
}

template <typename T>
void incomplete_cholesky(COCLPY_FACTORED()) {
  Factoring<T> a(handle, n, count, kind, values, offsets, columns);
  given(info).zero_pivot = -1;
  for (int row = 0; row < n && info->zero_pivot < 0; ++row) {
    for (Index i = a.starts[row]; i < a.starts[row + 1] && a.entries[i].column <= row; ++i) {
      auto& [same_row, k, value] = a.entries[i];
      for (Index j = a.starts[row]; j < i; ++j)
        if (const OnHost<T>* other = a.find(k, a.entries[j].column)) value -= a.entries[j].value * conjugated(*other);
      value = k < row ? value / *a.find(k, k) : std::sqrt(std::real(value));
    }
    if (!a.find(row, row) || !(std::real(*a.find(row, row)) > 0)) info->zero_pivot = row + kind->base;
  }
  a.write(handle, values);
}

template <typename T>
void set_boost(Handle handle, cusparseFactorInfo* info, int enables, double* tolerance, T* boost) {
  given(info).boost_below = enables ? scalar<double>(handle, tolerance) : -1;
  if (enables) info->boost = scalar<T>(handle, boost);
}

inline void zero_pivot(Handle handle, cusparseFactorInfo* info, int* position) {
  answer(handle, position, given(info).zero_pivot);
  if (info->zero_pivot >= 0) throw CUSPARSE_STATUS_ZERO_PIVOT;
}

// Gaussian elimination with pivoting. Element i of system s is at `i * step + s * distance`, and in a diagonal
// at `i * step + s * band_distance`.
template <typename T>
void solve_banded(Handle handle, std::vector<const T*> diagonals, T* sides, Index n, Index systems, Index step, Index distance,
                  Index band_distance) {
  require(n >= 0 && systems >= 0 && (step > 1 || systems <= 1 || distance >= n || n == 1));
  if (n == 0 || systems == 0) return;
  const Index half = diagonals.size() / 2, width = 3 * half + 1, last = (n - 1) * step + 1;
  std::vector<std::vector<OnHost<T>>> bands;
  for (const T* each : diagonals) bands.push_back(download(stream_of(handle), each, last + (systems - 1) * band_distance));
  auto x = download(handle->stream, sides, last + (systems - 1) * distance);
  for (Index system = 0; system < systems; ++system) {
    std::vector<OnHost<T>> cells(n * width);
    auto a = [&](Index row, Index column) -> auto& { return cells[row * width + column - row + half]; };
    auto b = [&](Index row) -> auto& { return x[row * step + system * distance]; };
    for (Index row = 0; row < n; ++row)
      for (Index column = larger(row - half, 0); column < smaller(row + half + 1, n); ++column)
        a(row, column) = bands[column - row + half][row * step + system * band_distance];
    for (Index k = 0; k < n; ++k) {
      const Index rows = smaller(k + half + 1, n), columns = smaller(k + 2 * half + 1, n);
      Index best = k;
      for (Index row = k + 1; row < rows; ++row) best = std::abs(a(row, k)) > std::abs(a(best, k)) ? row : best;
      for (Index column = k; column < columns; ++column) std::swap(a(k, column), a(best, column));
      std::swap(b(k), b(best));
      for (Index row = k + 1; row < rows; ++row) {
        const OnHost<T> multiple = a(row, k) / a(k, k);
        for (Index column = k; column < columns; ++column) a(row, column) -= multiple * a(k, column);
        b(row) -= multiple * b(k);
      }
    }
    for (Index row = n - 1; row >= 0; --row) {
      for (Index column = row + 1; column < smaller(row + 2 * half + 1, n); ++column) b(row) -= a(row, column) * b(column);
      b(row) /= a(row, row);
    }
  }
  upload(handle->stream, sides, x);
}

template <typename T>
void solve_tridiagonal(Handle handle, int n, int sides, const T* below, const T* on, const T* above, T* b, int ldb, void*) {
  solve_banded(handle, {below, on, above}, b, n, sides, 1, ldb, 0);
}

template <typename T>
void solve_strided(Handle handle, int n, const T* below, const T* on, const T* above, T* x, int batch, int stride, void*) {
  solve_banded(handle, {below, on, above}, x, n, batch, 1, stride, stride);
}

template <typename T>
void solve_interleaved(Handle handle, int, int n, T* below, T* on, T* above, T* x, int batch, void*) {
  solve_banded(handle, {below, on, above}, x, n, batch, batch, 1, 1);
}

template <typename T>
void solve_interleaved(Handle handle, int, int n, T* lowest, T* below, T* on, T* above, T* highest, T* x, int batch, void*) {
  solve_banded(handle, {lowest, below, on, above, highest}, x, n, batch, batch, 1, 1);
}

}  // namespace coclpy::libraries::sparse
