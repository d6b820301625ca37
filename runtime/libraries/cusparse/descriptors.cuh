// What cuSPARSE's descriptors hold, and a sparse matrix of any format as a list on the host.
#pragma once

#include <cusparse.h>

#include <climits>
#include <numeric>

#include "../common/staging.cuh"

struct cusparseMatDescr {
  cusparseMatrixType_t type = CUSPARSE_MATRIX_TYPE_GENERAL;
  cusparseFillMode_t fill = CUSPARSE_FILL_MODE_LOWER;
  cusparseDiagType_t diagonal = CUSPARSE_DIAG_TYPE_NON_UNIT;
  cusparseIndexBase_t base = CUSPARSE_INDEX_BASE_ZERO;
};

namespace coclpy::libraries::sparse {

using Kind = cusparseMatDescr;

struct Indices {
  void* data;
  cusparseIndexType_t type;

  __host__ __device__ bool is_wide() const { return type == CUSPARSE_INDEX_64I; }
  __device__ Index operator[](Index i) const { return is_wide() ? static_cast<const Index*>(data)[i] : static_cast<const int*>(data)[i]; }
  Indices moved(Index count) const { return {static_cast<char*>(data) + count * (is_wide() ? 8 : 4), type}; }

  std::vector<Index> read(cudaStream_t stream, Index count) const {
    if (is_wide()) return download(stream, static_cast<Index*>(data), count);
    const std::vector<int> narrow = download(stream, static_cast<int*>(data), count);
    return {narrow.begin(), narrow.end()};
  }

  void write(cudaStream_t stream, const std::vector<Index>& values) const {
    if (is_wide()) return upload(stream, static_cast<Index*>(data), values);
    require(std::all_of(values.begin(), values.end(), [](Index each) { return each <= INT_MAX; }));
    upload(stream, static_cast<int*>(data), std::vector<int>(values.begin(), values.end()));
  }
};

template <typename Value>
struct Entry {
  Index row, column;
  Value value;
};

template <typename T>
using Entries = std::vector<Entry<OnHost<T>>>;

// `major` holds the offsets of the rows, or of a CSC matrix's columns, or a COO matrix's row of each entry.
// A vector is a COO matrix with one row, and no `major`.
struct Sparse {
  cusparseFormat_t format;
  Index rows, columns, count;
  Indices major, minor;
  void* values;
  cusparseIndexBase_t base;
  cudaDataType type;
  cusparseFillMode_t fill = CUSPARSE_FILL_MODE_LOWER;
  cusparseDiagType_t diagonal = CUSPARSE_DIAG_TYPE_NON_UNIT;
  int batch = 1;
  Index major_step = 0, entry_step = 0;

  bool is_by_column() const { return format == CUSPARSE_FORMAT_CSC; }
  Index lines() const { return is_by_column() ? columns : rows; }

  // In stored order, counting from 0. Without `values` they are zeros.
  template <typename T>
  Entries<T> entries(cudaStream_t stream) const {
    Entries<T> found(count);
    if (count == 0) return found;
    const std::vector<Index> majors = major.read(stream, format == CUSPARSE_FORMAT_COO ? count : lines() + 1);
    const std::vector<Index> minors = minor.read(stream, count);
    const auto numbers = values ? download(stream, static_cast<T*>(values), count) : std::vector<OnHost<T>>(count);
    for (Index i = 0, line = 0; i < count; ++i) {
      if (format == CUSPARSE_FORMAT_COO) line = majors[i] - base;
      else while (line < lines() && majors[line + 1] - base <= i) ++line;
      Entry<OnHost<T>>& entry = found[i] = {line, minors[i] - base, numbers[i]};
      if (is_by_column()) std::swap(entry.row, entry.column);
      require(entry.row >= 0 && entry.row < rows && entry.column >= 0 && entry.column < columns);
    }
    return found;
  }

  // Entries of one line keep their order. An array whose pointer is null is left out.
  template <typename T>
  void store(cudaStream_t stream, Entries<T> entries) const {
    if (is_by_column())
      for (auto& entry : entries) std::swap(entry.row, entry.column);
    std::stable_sort(entries.begin(), entries.end(), [](const auto& a, const auto& b) { return a.row < b.row; });
    std::vector<Index> offsets(lines() + 1), majors, minors;
    std::vector<OnHost<T>> numbers;
    for (const auto& [line, place, value] : entries)
      ++offsets[line + 1], majors.push_back(line + base), minors.push_back(place + base), numbers.push_back(value);
    offsets[0] = base;
    std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
    if (major.data) major.write(stream, format == CUSPARSE_FORMAT_COO ? majors : offsets);
    if (minor.data) minor.write(stream, minors);
    if (values) upload(stream, static_cast<T*>(values), numbers);
  }
};

// For the calls that take the arrays themselves.
inline Sparse csr_matrix(Index rows, Index columns, Index count, const Kind* kind, const void* values, const int* offsets,
                         const int* indices) {
  require(rows >= 0 && columns >= 0 && count >= 0);
  return {CUSPARSE_FORMAT_CSR, rows, columns, count, {const_cast<int*>(offsets), CUSPARSE_INDEX_32I},
          {const_cast<int*>(indices), CUSPARSE_INDEX_32I}, const_cast<void*>(values), given(kind).base};
}

// A vector is a matrix with one column.
struct Dense {
  Index rows, columns, leading;
  void* values;
  cudaDataType type;
  cusparseOrder_t order;
  int batch = 1;
  Index batch_step = 0;

  __host__ __device__ bool is_by_row() const { return order == CUSPARSE_ORDER_ROW; }
  __host__ __device__ Index place(Index row, Index column) const { return is_by_row() ? row * leading + column : column * leading + row; }

  Dense transposed() const {
    return {columns, rows, leading, values, type, is_by_row() ? CUSPARSE_ORDER_COL : CUSPARSE_ORDER_ROW, batch, batch_step};
  }
};

// A packed copy of a dense matrix.
template <typename T>
struct HostDense {
  HostDense(cudaStream_t stream, const Dense& on_device, bool is_read = true)
      : stream(stream), original(on_device), stored(on_device.is_by_row() ? on_device.transposed() : on_device) {
    values = is_read ? download(stream, static_cast<T*>(stored.values), stored.rows, stored.columns, stored.leading)
                     : std::vector<OnHost<T>>(stored.rows * stored.columns);
  }

  OnHost<T>& at(Index row, Index column) { return values[original.is_by_row() ? row * stored.rows + column : column * stored.rows + row]; }
  void write_back() const { upload(stream, static_cast<T*>(stored.values), values.data(), stored.rows, stored.columns, stored.leading); }

  cudaStream_t stream;
  Dense original, stored;
  std::vector<OnHost<T>> values;
};

}  // namespace coclpy::libraries::sparse

struct cusparseSpMatDescr : coclpy::libraries::sparse::Sparse {};
struct cusparseSpVecDescr : coclpy::libraries::sparse::Sparse {};
struct cusparseDnMatDescr : coclpy::libraries::sparse::Dense {};
struct cusparseDnVecDescr : coclpy::libraries::sparse::Dense {};

struct cusparseContext {
  cudaStream_t stream = nullptr;
  cusparsePointerMode_t pointer_mode = CUSPARSE_POINTER_MODE_HOST;
};

namespace coclpy::libraries::sparse {

using Context = cusparseContext;
using Handle = cusparseHandle_t;
using Operation = cusparseOperation_t;

inline cudaStream_t stream_of(Handle handle) { return initialised(handle).stream; }

// These two take a pointer of the kind that the handle's mode names.
template <typename T>
OnHost<T> scalar(Handle handle, const void* place) { return download(stream_of(handle), static_cast<const T*>(place), 1)[0]; }

inline void answer(Handle handle, int* place, int value) { upload(stream_of(handle), place, &value, 1); }

}  // namespace coclpy::libraries::sparse
