// cuSOLVER's sparse calls: orderings, whole solves, and factors that are kept between calls.
#pragma once

#include <cusolverSp_LOWLEVEL_PREVIEW.h>

#include <any>

#include "../cusparse/descriptors.cuh"
#include "sparse_factors.cuh"

struct cusolverSpContext {
  cudaStream_t stream = nullptr;
};

namespace coclpy::libraries::solver {

struct KeptFactors {
  template <typename V>
  const Factors<V>& get() const {
    const auto* found = std::any_cast<std::shared_ptr<Factors<V>>>(&factors);
    require(found != nullptr);
    return **found;
  }
  template <typename V>
  void keep(Factors<V>* made) { factors = std::shared_ptr<Factors<V>>(made); }

  std::any factors;
  int rows = 0;
  size_t lower_count = 0, upper_count = 0;
};

}  // namespace coclpy::libraries::solver

struct csrluInfoHost : coclpy::libraries::solver::KeptFactors {};
struct csrcholInfo : coclpy::libraries::solver::KeptFactors {};
struct csrcholInfoHost : coclpy::libraries::solver::KeptFactors {};
struct csrqrInfo : coclpy::libraries::solver::KeptFactors {};
struct csrqrInfoHost : coclpy::libraries::solver::KeptFactors {};

namespace coclpy::libraries::solver {

using SparseHandle = cusolverSpHandle_t;

// Each row comes sorted, with its repeated entries summed.
template <typename T>
Lines<OnHost<T>> read_rows(cudaStream_t stream, int m, int n, int count, const cusparseMatDescr* kind, const T* values,
                           const int* offsets, const int* columns) {
  if (given(kind).type != CUSPARSE_MATRIX_TYPE_GENERAL) throw CUSOLVER_STATUS_MATRIX_TYPE_NOT_SUPPORTED;
  auto entries = sparse::csr_matrix(m, n, count, kind, values, offsets, columns).template entries<T>(stream);
  std::stable_sort(entries.begin(), entries.end(), [](const auto& a, const auto& b) { return a.column < b.column; });
  Lines<OnHost<T>> rows(m);
  for (const auto& [row, column, value] : entries) {
    if (rows[row].empty() || rows[row].back().index != column) rows[row].push_back({int(column), {}});
    rows[row].back().value += value;
  }
  return rows;
}

#define COCLPY_PATTERN int count, cusparseMatDescr_t kind, const int* offsets, const int* columns
#define COCLPY_MATRIX int count, cusparseMatDescr_t kind, const T* values, const int* offsets, const int* columns
#define COCLPY_PATTERN_ROWS(m, n) read_rows<float>(initialised(handle).stream, m, n, count, kind, nullptr, offsets, columns)
#define COCLPY_ROWS(m, n) read_rows(initialised(handle).stream, m, n, count, kind, values, offsets, columns)

template <typename V, typename Stored>
void write_rows(const Lines<V>& rows, const cusparseMatDescr* kind, Stored* values, int* offsets, int* columns) {
  const int base = given(offsets) = given(kind).base;
  for (const Line<V>& row : rows) {
    for (const auto& [column, value] : row) given(columns++) = column + base, given(reinterpret_cast<V*>(values++)) = value;
    offsets[1] = offsets[0] + row.size(), ++offsets;
  }
}

inline void is_symmetric(SparseHandle handle, int n, int, cusparseMatDescr_t kind, const int* starts, const int* ends,
                         const int* columns, int* answer) {
  initialised(handle);
  require(n >= 0 && starts && ends);
  std::set<std::pair<int, int>> entries, mirrored;
  for (int row = 0, base = given(kind).base; row < n; ++row)
    for (int i = starts[row]; i < ends[row]; ++i)
      entries.emplace(row, columns[i - base] - base), mirrored.emplace(columns[i - base] - base, row);
  given(answer) = entries == mirrored;
}

template <Order (*kOrder)(const Graph&)>
void find_order(SparseHandle handle, int n, COCLPY_PATTERN, int* order) {
  const Order found = kOrder(graph_of(COCLPY_PATTERN_ROWS(n, n)));
  std::copy(found.begin(), found.end(), &given(order));
}

inline void dissect(SparseHandle handle, int n, COCLPY_PATTERN, const int64_t*, int* order) {
  find_order<nested_dissection>(handle, n, count, kind, offsets, columns, order);
}

// The entries of `map` move with the matrix's.
inline void permute(SparseHandle handle, int m, int n, int count, cusparseMatDescr_t kind, int* offsets, int* columns,
                    const int* p, const int* q, int* map, void*) {
  const auto entries = sparse::csr_matrix(m, n, count, kind, nullptr, offsets, columns).entries<float>(initialised(handle).stream);
  require(p && q && map);
  inverse_of({p, p + m});
  Lines<int> rows(m);
  for (int i = 0; i < count; ++i) rows[entries[i].row].push_back({int(entries[i].column), map[i]});
  write_rows(permuted(rows, {p, p + m}, {q, q + n}), kind, map, offsets, columns);
}

template <template <typename> class Method, typename T>
void solve_sparse(SparseHandle handle, int n, COCLPY_MATRIX, const T* b, RealOf<T> tolerance, int reorder, T* x, int* singularity) {
  using V = OnHost<T>;
  constexpr Order (*kOrders[])(const Graph&) = {natural_order, reverse_cuthill_mckee, minimum_degree, nested_dissection};
  require(reorder >= 0 && reorder <= 3);
  Lines<V> a = COCLPY_ROWS(n, n);
  if constexpr (std::is_same_v<Method<V>, Cholesky<V>>) mirror_lower_triangle(a);
  const Order order = kOrders[reorder](graph_of(a));
  a = permuted(a, order, order);
  const Method<V> factors = [&] {
    if constexpr (std::is_same_v<Method<V>, Qr<V>>) return Qr<V>(a, n);
    else if constexpr (std::is_same_v<Method<V>, Lu<V>>) return Lu<V>(a, {});
    else return Cholesky<V>(a);
  }();
  given(singularity) = factors.zero_pivot(tolerance);
  upload(handle->stream, x, gathered(factors.solve(gathered(download(handle->stream, b, n), order)), inverse_of(order)));
}

template <typename... Arguments>
void refuse_sparse_eigenvalue(Arguments...) { refuse("csreigvsi"); }

template <typename T>
void factor_lu(SparseHandle handle, int n, COCLPY_MATRIX, KeptFactors* kept, RealOf<T> threshold, void*) {
  require(kept && threshold >= 0 && threshold <= 1);
  auto* factors = new Lu<OnHost<T>>(COCLPY_ROWS(n, n), {threshold});
  *kept = {{}, n};
  kept->keep(factors);
  for (int row = 0; row < n; ++row)
    kept->lower_count += factors->lower[row].size(), kept->upper_count += factors->upper[row].size();
}

inline void count_lu(SparseHandle, int* lower, int* upper, KeptFactors* kept) {
  require(given(kept).factors.has_value() && larger(kept->lower_count, kept->upper_count) <= INT_MAX);
  given(lower) = kept->lower_count, given(upper) = kept->upper_count;
}

template <typename T>
void extract_lu(SparseHandle, int* p, int* q, cusparseMatDescr_t lower_kind, T* lower_values, int* lower_offsets, int* lower_columns,
                cusparseMatDescr_t upper_kind, T* upper_values, int* upper_offsets, int* upper_columns, KeptFactors* kept, void*) {
  const auto& factors = static_cast<const Lu<OnHost<T>>&>(given(kept).get<OnHost<T>>());
  std::iota(&given(p), p + kept->rows, 0);
  std::copy(factors.columns.begin(), factors.columns.end(), &given(q));
  write_rows(factors.lower, lower_kind, lower_values, lower_offsets, lower_columns);
  write_rows(factors.upper, upper_kind, upper_values, upper_offsets, upper_columns);
}

template <typename T>
void factor_cholesky(SparseHandle handle, int n, COCLPY_MATRIX, KeptFactors* kept, void*) {
  given(kept).keep(new Cholesky<OnHost<T>>(COCLPY_ROWS(n, n)));
  kept->rows = n;
}

template <typename T>
void cholesky_diagonal(SparseHandle handle, KeptFactors* kept, RealOf<T>* diagonal) {
  std::vector<RealOf<T>> values;
  for (const auto& row : given(kept).get<OnHost<T>>().upper) values.push_back(row.empty() ? 0 : std::real(row[0].value));
  upload(initialised(handle).stream, diagonal, values);
}

// Factors A - shift * I.
template <typename T>
void set_up_qr(SparseHandle handle, int m, int n, COCLPY_MATRIX, T shift, KeptFactors* kept) {
  require(kept && m >= n);
  Lines<OnHost<T>> a = COCLPY_ROWS(m, n);
  for (int row = 0; row < n; ++row) {
    auto diagonal = std::find_if(a[row].begin(), a[row].end(), [&](const auto& term) { return term.index >= row; });
    if (diagonal == a[row].end() || diagonal->index != row) diagonal = a[row].insert(diagonal, {row, {}});
    diagonal->value -= __builtin_bit_cast(OnHost<T>, shift);
  }
  kept->keep(new Qr<OnHost<T>>(std::move(a), n));
  kept->rows = m;
}

template <typename T>
void find_zero_pivot(SparseHandle, KeptFactors* kept, RealOf<T> tolerance, int* position) {
  given(position) = given(kept).get<OnHost<T>>().zero_pivot(tolerance);
}

template <typename T>
void solve_kept(SparseHandle handle, int rows, const T* b, T* x, KeptFactors* kept, void*) {
  require(rows == given(kept).rows);
  upload(initialised(handle).stream, x, kept->get<OnHost<T>>().solve(download(handle->stream, b, rows)));
}

template <typename T>
void solve_qr(SparseHandle handle, int m, int, T* b, T* x, KeptFactors* kept, void*) { solve_kept(handle, m, b, x, kept, nullptr); }

template <typename T>
void finish_qr(SparseHandle handle, int m, int, int, T* b, T* x, KeptFactors* kept, void*) {
  given(kept).get<OnHost<T>>();
  if (b && x) solve_kept(handle, m, b, x, kept, nullptr);
}

#undef COCLPY_ROWS
#undef COCLPY_PATTERN_ROWS
#undef COCLPY_MATRIX
#undef COCLPY_PATTERN

}  // namespace coclpy::libraries::solver
