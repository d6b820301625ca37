// Products of a sparse matrix with dense vectors and matrices, and moves between vectors, on the device.
#pragma once

#include "../cublas/numbers.cuh"
#include "descriptors.cuh"

namespace coclpy::libraries::sparse {

using namespace blas;

constexpr int kWarp = 32;

template <typename T>
struct Product {
  Indices major, minor;
  const T* values;
  int base;
  bool conjugates_a, conjugates_b;
  Dense b, c;
  Scalar<T> alpha, beta;

  __device__ T term(Index entry, Index inner, Index column) const {
    return conjugate_if(conjugates_a, values[entry]) * conjugate_if(conjugates_b, static_cast<const T*>(b.values)[b.place(inner, column)]);
  }

  __device__ T& result(Index row, Index column) const { return static_cast<T*>(c.values)[c.place(row, column)]; }

  __device__ void finish(Index row, Index column, T sum) const {
    const T kept = beta.get();
    result(row, column) = alpha.get() * sum + (is_zero(kept) ? T() : kept * result(row, column));
  }

  // Neighbouring threads take neighbouring results.
  __device__ void locate(Index i, Index& row, Index& column) const {
    if (c.is_by_row()) row = i / c.columns, column = i % c.columns;
    else row = i % c.rows, column = i / c.rows;
  }
};

// `lanes` threads share a row, so that they read its entries side by side.
template <typename T>
__global__ void rows_kernel(Product<T> product, const int* __restrict__ offsets, const int* __restrict__ columns,
                            const T* __restrict__ values, const T* __restrict__ x, int base, int lanes) {
  const Index row = (Index(blockIdx.x) * kBlockThreads + threadIdx.x) >> (__ffs(lanes) - 1);
  const int lane = threadIdx.x & lanes - 1, end = row < product.c.rows ? offsets[row + 1] - base : 0;
  T sum = T();
  if (end)
    for (unsigned entry = offsets[row] - base + lane; entry < end; entry += lanes) sum = sum + values[entry] * x[columns[entry] - base];
  for (int distance = lanes / 2; distance; distance /= 2) {
    if constexpr (is_complex<T>) sum = sum + T{__shfl_xor_sync(~0u, sum.x, distance), __shfl_xor_sync(~0u, sum.y, distance)};
    else sum += __shfl_xor_sync(~0u, sum, distance);
  }
  if (lane == 0 && row < product.c.rows) product.finish(row, 0, sum);
}

template <typename T>
void multiply_by_lines(cudaStream_t stream, Product<T> it, Index count) {
  const bool is_plain_vector = it.c.columns == 1 && it.b.place(1, 0) == 1 && !it.conjugates_a && !it.conjugates_b;
  if (is_plain_vector && !it.major.is_wide() && !it.minor.is_wide() && !device_is_cpu()) {
    int lanes = 1;
    while (lanes < kWarp && lanes * 4 * it.c.rows <= count) lanes *= 2;
    return launch(rows_kernel<T>, divide_up(it.c.rows * lanes, kBlockThreads), kBlockThreads, stream, it, (const int*)it.major.data,
                  (const int*)it.minor.data, it.values, (const T*)it.b.values, it.base, lanes);
  }
  for_each(stream, it.c.rows * it.c.columns, [=] __device__(Index i) {
    Index row, column;
    it.locate(i, row, column);
    T sum = T();
    for (Index entry = it.major[row] - it.base, end = it.major[row + 1] - it.base; entry < end; ++entry)
      sum = sum + it.term(entry, it.minor[entry] - it.base, column);
    it.finish(row, column, sum);
  });
}

// The line among `lines` that holds the entry with this number.
__device__ inline Index line_of(Indices offsets, Index lines, Index number) {
  Index low = 0;
  for (Index high = lines; high - low > 1;) (offsets[(low + high) / 2] <= number ? low : high) = (low + high) / 2;
  return low;
}

// A thread for each entry and each column of the result. `lines` is 0 for coordinates.
template <typename T>
void multiply_by_entries(cudaStream_t stream, Product<T> it, Index count, Index lines, bool is_across) {
  for_each(stream, it.c.rows * it.c.columns, [=] __device__(Index i) {
    Index row, column;
    it.locate(i, row, column);
    it.finish(row, column, T());
  });
  for_each(stream, count * it.c.columns, [=] __device__(Index i) {
    const Index entry = i / it.c.columns, column = i % it.c.columns, minor = it.minor[entry] - it.base;
    const Index major = lines ? line_of(it.major, lines, entry + it.base) : it.major[entry] - it.base;
    const T term = it.alpha.get() * it.term(entry, is_across ? major : minor, column);
    auto* parts = reinterpret_cast<Real<T>*>(&it.result(is_across ? minor : major, column));
    atomicAdd(parts, real_part(term));
    if constexpr (is_complex<T>) atomicAdd(parts + 1, term.y);
  });
}

template <typename T>
Scalar<T> factor(Handle handle, const void* place) {
  require(place != nullptr);
  if (initialised(handle).pointer_mode == CUSPARSE_POINTER_MODE_HOST) return {*static_cast<const T*>(place)};
  return {T(), static_cast<const Real<T>*>(place), is_complex<T>};
}

inline bool is_transposed(Operation operation) {
  require(unsigned(operation) <= CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE);
  return operation != CUSPARSE_OPERATION_NON_TRANSPOSE;
}

inline bool is_adjoint(Operation operation) { return operation == CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE; }

inline void multiply_dense(Handle handle, Operation a_operation, Operation b_operation, const void* alpha, const Sparse* sparse,
                           const Dense* right, const void* beta, const Dense* result, cudaDataType type, int, void*) {
  const Sparse& a = given(sparse);
  const Dense b = is_transposed(b_operation) ? given(right).transposed() : given(right), c = given(result);
  const bool turns = is_transposed(a_operation), is_across = turns != a.is_by_column();
  require((turns ? a.columns : a.rows) == c.rows && (turns ? a.rows : a.columns) == b.rows && b.columns == c.columns);
  require((a.batch == 1 || a.batch == c.batch) && (b.batch == 1 || b.batch == c.batch));
  require(a.type == type && b.type == type && c.type == type, Failure::not_supported);
  with_element_type(type, [&](auto* none) {
    using T = std::remove_pointer_t<decltype(none)>;
    for (int i = 0; i < c.batch && c.rows; ++i) {
      const Index entry = a.batch > 1 ? i * a.entry_step : 0;
      Product<T> product = {a.major.moved(a.batch > 1 ? i * a.major_step : 0), a.minor.moved(entry), static_cast<T*>(a.values) + entry,
                            a.base, is_complex<T> && is_adjoint(a_operation), is_complex<T> && is_adjoint(b_operation), b, c,
                            factor<T>(handle, alpha), factor<T>(handle, beta)};
      product.b.values = static_cast<T*>(b.values) + (b.batch > 1 ? i * b.batch_step : 0);
      product.c.values = static_cast<T*>(c.values) + i * c.batch_step;
      if (a.format != CUSPARSE_FORMAT_COO && !is_across && a.count) multiply_by_lines(handle->stream, product, a.count);
      else multiply_by_entries(handle->stream, product, a.count, a.format == CUSPARSE_FORMAT_COO ? 0 : a.lines(), is_across);
    }
  });
}

inline void multiply_vector(Handle handle, Operation operation, const void* alpha, const Sparse* a, const Dense* x, const void* beta,
                            const Dense* y, cudaDataType type, int, void*) {
  multiply_dense(handle, operation, CUSPARSE_OPERATION_NON_TRANSPOSE, alpha, a, x, beta, y, type, 0, nullptr);
}

inline void move_entries(Handle handle, const Sparse& x, const Dense& y, bool is_gathering) {
  require(x.columns == y.rows && x.type == y.type);
  int words = 0;
  with_element_type(x.type, [&](auto* none) { words = sizeof *none / sizeof(unsigned); });
  for_each(stream_of(handle), x.count * words, [=] __device__(Index i) {
    unsigned &packed = static_cast<unsigned*>(x.values)[i], &spread = static_cast<unsigned*>(y.values)[(x.minor[i / words] - x.base) * words + i % words];
    if (is_gathering) packed = spread;
    else spread = packed;
  });
}

inline void gather(Handle handle, const Dense* y, const Sparse* x) { move_entries(handle, given(x), given(y), true); }
inline void scatter(Handle handle, const Sparse* x, const Dense* y) { move_entries(handle, given(x), given(y), false); }

inline void count_up(Handle handle, int count, int* numbers) {
  require(count >= 0);
  for_each(stream_of(handle), count, [=] __device__(Index i) { numbers[i] = i; });
}

inline void expand_rows(Handle handle, const int* offsets, int count, int lines, int* rows, int base) {
  require(count >= 0 && lines >= 0);
  const Indices starts = {const_cast<int*>(offsets), CUSPARSE_INDEX_32I};
  for_each(stream_of(handle), count, [=] __device__(Index i) { rows[i] = line_of(starts, lines, i + base) + base; });
}

inline void compress_rows(Handle handle, const int* rows, int count, int lines, int* offsets, int base) {
  require(count >= 0 && lines >= 0);
  for_each(stream_of(handle), lines + 1, [=] __device__(Index line) {
    int low = 0;
    for (int high = count; low < high;) {
      const int middle = low + (high - low) / 2;
      if (rows[middle] - base < line) low = middle + 1;
      else high = middle;
    }
    offsets[line] = low + base;
  });
}

}  // namespace coclpy::libraries::sparse
