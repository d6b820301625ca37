// The routines that make a new pattern of entries: conversions, sorts, sums and products. The host computes them.
#pragma once

#include <any>

#include "products.cuh"

struct cusparseSpGEMMDescr {
  std::any product;
};

namespace coclpy::libraries::sparse {

#define COCLPY_AS_T(type, ...) \
  with_element_type(type, [&](auto* none) { using T = std::remove_pointer_t<decltype(none)>; __VA_ARGS__; })

inline void make_dense(Handle handle, const Sparse* a, const Dense* b, int, void*) {
  require(given(a).rows == given(b).rows && a->columns == b->columns && a->type == b->type);
  COCLPY_AS_T(a->type, HostDense<T> dense(stream_of(handle), *b, false);
              for (const auto& [row, column, value] : a->entries<T>(handle->stream)) dense.at(row, column) = value;
              dense.write_back());
}

template <typename T>
Entries<T> nonzeros(Handle handle, const Dense& a) {
  HostDense<T> dense(stream_of(handle), a);
  Entries<T> found;
  for (Index row = 0; row < a.rows; ++row)
    for (Index column = 0; column < a.columns; ++column)
      if (dense.at(row, column) != OnHost<T>(0)) found.push_back({row, column, dense.at(row, column)});
  return found;
}

// The analysis gives only the count and the offsets.
template <bool kIsWhole>
void make_sparse(Handle handle, const Dense* a, Sparse* b, int, void*) {
  require(given(a).rows == given(b).rows && a->columns == b->columns && a->type == b->type);
  Sparse target = *b;
  if (!kIsWhole) target.minor.data = target.values = nullptr;
  if (!kIsWhole && b->format == CUSPARSE_FORMAT_COO) target.major.data = nullptr;
  COCLPY_AS_T(a->type, Entries<T> found = nonzeros<T>(handle, *a);
              require(!kIsWhole || Index(found.size()) <= b->count);
              b->count = found.size();
              target.store<T>(handle->stream, std::move(found)));
}

template <typename T>
void count_nonzeros(Handle handle, cusparseDirection_t direction, int m, int n, const Kind*, const T* a, int lda, int* counts, int* total) {
  require(m >= 0 && n >= 0);
  const Entries<T> found = nonzeros<T>(handle, {m, n, lda, const_cast<T*>(a), CUDA_R_32F, CUSPARSE_ORDER_COL});
  std::vector<int> each(direction == CUSPARSE_DIRECTION_ROW ? m : n);
  for (const auto& entry : found) ++each[direction == CUSPARSE_DIRECTION_ROW ? entry.row : entry.column];
  upload(handle->stream, counts, each), answer(handle, total, found.size());
}

template <typename T>
bool is_large(OnHost<T> value, T tolerance) { return !(std::abs(value) <= real_part(tolerance)); }

template <typename T>
void count_large(Handle handle, int m, const Kind* kind, const T* values, const int* offsets, int* counts, int* total, T tolerance) {
  const std::vector<int> starts = download(stream_of(handle), offsets, m + 1);
  const auto numbers = download(handle->stream, values, starts[m] - given(kind).base);
  std::vector<int> each(m);
  for (int row = 0; row < m; ++row)
    for (int i = starts[row]; i < starts[row + 1]; ++i) each[row] += is_large(numbers.at(i - kind->base), tolerance);
  upload(handle->stream, counts, each), answer(handle, total, std::accumulate(each.begin(), each.end(), 0));
}

template <typename T>
void keep_large(Handle handle, int m, int n, const Kind* kind, const T* values, const int* columns, const int* offsets, int count,
                const int*, T* kept_values, int* kept_columns, int* kept_offsets, T tolerance) {
  Entries<T> kept = csr_matrix(m, n, count, kind, values, offsets, columns).template entries<T>(stream_of(handle));
  kept.erase(std::remove_if(kept.begin(), kept.end(), [&](const auto& entry) { return !is_large(entry.value, tolerance); }), kept.end());
  csr_matrix(m, n, 0, kind, kept_values, kept_offsets, kept_columns).template store<T>(handle->stream, std::move(kept));
}

inline void transpose(Handle handle, int m, int n, int count, const void* values, const int* offsets, const int* columns, void* new_values,
                      int* new_offsets, int* rows, cudaDataType type, cusparseAction_t action, cusparseIndexBase_t base, int, void*) {
  const Kind kind = {{}, {}, {}, base};
  const bool has_values = action == CUSPARSE_ACTION_NUMERIC;
  Sparse target = csr_matrix(m, n, count, &kind, has_values ? new_values : nullptr, new_offsets, rows);
  target.format = CUSPARSE_FORMAT_CSC;
  const Sparse source = csr_matrix(m, n, count, &kind, has_values ? values : nullptr, offsets, columns);
  COCLPY_AS_T(type, target.store<T>(stream_of(handle), source.entries<T>(stream_of(handle))));
}

// Moves each array by the order that sorts the pairs of `keys`.
inline void sort_arrays(Handle handle, const std::vector<std::pair<Index, Index>>& keys, std::initializer_list<int*> arrays) {
  std::vector<int> order(keys.size()), moved(keys.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](int a, int b) { return keys[a] < keys[b]; });
  for (int* array : arrays) {
    if (!array) continue;
    const std::vector<int> values = download(handle->stream, array, keys.size());
    std::transform(order.begin(), order.end(), moved.begin(), [&](int from) { return values[from]; });
    upload(handle->stream, array, moved);
  }
}

template <bool kByRow>
void sort_coordinates(Handle handle, int, int, int count, int* rows, int* columns, int* permutation, void*) {
  const std::vector<int> first = download(stream_of(handle), kByRow ? rows : columns, count);
  const std::vector<int> second = download(handle->stream, kByRow ? columns : rows, count);
  std::vector<std::pair<Index, Index>> keys;
  for (int i = 0; i < count; ++i) keys.emplace_back(first[i], second[i]);
  sort_arrays(handle, keys, {rows, columns, permutation});
}

template <bool kByRow>
void sort_compressed(Handle handle, int m, int n, int count, const Kind* kind, const int* offsets, int* indices, int* permutation, void*) {
  std::vector<std::pair<Index, Index>> keys;
  for (const auto& entry : csr_matrix(kByRow ? m : n, kByRow ? n : m, count, kind, nullptr, offsets, indices).entries<float>(stream_of(handle)))
    keys.emplace_back(entry.row, entry.column);
  sort_arrays(handle, keys, {indices, permutation});
}

// Sorts those from `first` on, and adds up the entries that share a place.
template <typename Value>
void combine(std::vector<Entry<Value>>& entries, size_t first = 0) {
  auto place = [](const Entry<Value>& entry) { return std::pair(entry.row, entry.column); };
  std::stable_sort(entries.begin() + first, entries.end(), [&](const auto& a, const auto& b) { return place(a) < place(b); });
  size_t kept = first;
  for (size_t i = first; i < entries.size(); ++i) {
    if (kept > first && place(entries[kept - 1]) == place(entries[i])) entries[kept - 1].value += entries[i].value;
    else entries[kept++] = entries[i];
  }
  entries.resize(kept);
}

template <typename T>
Index store_sum(Handle handle, OnHost<T> alpha, const Sparse& a, OnHost<T> beta, const Sparse& b, const Sparse& c) {
  Entries<T> sum;
  for (const auto& [factor, matrix] : {std::pair(alpha, &a), std::pair(beta, &b)})
    for (const auto& [row, column, value] : matrix->template entries<T>(stream_of(handle))) sum.push_back({row, column, factor * value});
  combine(sum);
  return c.store<T>(handle->stream, sum), sum.size();
}

#define COCLPY_CSR(name, ...) const Kind *name, int name##_count, ##__VA_ARGS__, const int *name##_offsets, const int *name##_columns

inline void count_sum(Handle handle, int m, int n, COCLPY_CSR(a), COCLPY_CSR(b), const Kind* c, int* offsets, int* total, void*) {
  answer(handle, total, store_sum<float>(handle, 1, csr_matrix(m, n, a_count, a, nullptr, a_offsets, a_columns), 1,
                                         csr_matrix(m, n, b_count, b, nullptr, b_offsets, b_columns), csr_matrix(m, n, 0, c, nullptr, offsets, nullptr)));
}

template <typename T>
void add_matrices(Handle handle, int m, int n, const T* alpha, COCLPY_CSR(a, const T* a_values), const T* beta,
                  COCLPY_CSR(b, const T* b_values), const Kind* c, T* values, int* offsets, int* columns, void*) {
  store_sum<T>(handle, scalar<T>(handle, alpha), csr_matrix(m, n, a_count, a, a_values, a_offsets, a_columns), scalar<T>(handle, beta),
               csr_matrix(m, n, b_count, b, b_values, b_offsets, b_columns), csr_matrix(m, n, 0, c, values, offsets, columns));
}

// Where each row starts among entries that are sorted by row.
template <typename Value>
std::vector<Index> row_starts(const std::vector<Entry<Value>>& entries, Index rows) {
  std::vector<Index> starts(rows + 1);
  for (const auto& entry : entries) ++starts[entry.row + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  return starts;
}

template <typename T>
Entries<T> product_of(Handle handle, OnHost<T> alpha, const Sparse& a, const Sparse& b) {
  const Entries<T> left = a.entries<T>(handle->stream), right = b.entries<T>(handle->stream);
  const std::vector<Index> starts = row_starts(right, b.rows);
  Entries<T> product;
  for (size_t i = 0, row_start = 0; i < left.size(); ++i) {
    for (Index j = starts[left[i].column]; j < starts[left[i].column + 1]; ++j)
      product.push_back({left[i].row, right[j].column, left[i].value * right[j].value});
    if (i + 1 == left.size() || left[i + 1].row != left[i].row) combine(product, row_start), row_start = product.size();
  }
  for (auto& entry : product) entry.value *= alpha;
  return product;
}

inline void multiply_sparse(Handle handle, Operation a_operation, Operation b_operation, const void* alpha, const Sparse* a,
                            const Sparse* b, const void*, Sparse* c, cudaDataType type, int, cusparseSpGEMMDescr_t plan, size_t* bytes,
                            void* buffer) {
  require(given(a).columns == given(b).rows && a->rows == given(c).rows && b->columns == c->columns);
  for (const Sparse* each : {a, b, (const Sparse*)c}) require(each->format == CUSPARSE_FORMAT_CSR && each->type == type, Failure::not_supported);
  require(!is_transposed(a_operation) && !is_transposed(b_operation), Failure::not_supported);
  if (!buffer) return tiny_buffer(bytes);
  COCLPY_AS_T(type, c->count = given(plan).product.emplace<Entries<T>>(product_of<T>(handle, scalar<T>(handle, alpha), *a, *b)).size());
}

// As in cuSPARSE, a C that is added must have the product's pattern.
inline void copy_product(Handle handle, Operation, Operation, const void*, const Sparse*, const Sparse*, const void* beta, Sparse* c,
                         cudaDataType type, int, cusparseSpGEMMDescr_t plan) {
  COCLPY_AS_T(type, Entries<T> product = given(std::any_cast<Entries<T>>(&given(plan).product));
              const OnHost<T> kept = scalar<T>(handle, beta);
              const auto old = download(handle->stream, static_cast<T*>(given(c).values), kept == OnHost<T>(0) ? 0 : product.size());
              for (size_t i = 0; i < old.size(); ++i) product[i].value += kept * old[i];
              c->store<T>(handle->stream, std::move(product)));
}

inline void dot(Handle handle, Operation operation, const Sparse* x, const Dense* y, void* result, cudaDataType type, void*) {
  require(given(x).columns == given(y).rows);
  require(x->type == type && y->type == type, Failure::not_supported);
  const std::vector<Index> places = x->minor.read(stream_of(handle), x->count);
  COCLPY_AS_T(type, const auto values = download(handle->stream, static_cast<T*>(x->values), x->count);
              HostDense<T> dense(handle->stream, *y);
              OnHost<T> sum = 0;
              for (Index i = 0; i < x->count; ++i) sum += (is_adjoint(operation) ? conjugated(values[i]) : values[i]) * dense.values.at(places[i] - x->base);
              upload(handle->stream, static_cast<T*>(result), &sum, 1));
}

}  // namespace coclpy::libraries::sparse
