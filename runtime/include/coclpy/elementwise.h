// What the code of an ElementwiseKernel sees: `raw` arrays, and `_ind`, the place in the loop.
#ifndef __COCLPY_ELEMENTWISE_H__
#define __COCLPY_ELEMENTWISE_H__

#include <stddef.h>

#define CUPY_FOR(i, n)                                                         \
  for (ptrdiff_t i = ptrdiff_t(blockIdx.x) * blockDim.x + threadIdx.x; i < (n); \
       i += ptrdiff_t(blockDim.x) * gridDim.x)

// Strides are in bytes.
template <int rank>
struct _Geometry {
  ptrdiff_t size, shape[rank ? rank : 1], strides[rank ? rank : 1];

  __device__ void unravel(ptrdiff_t flat, ptrdiff_t *index) const {
#pragma unroll
    for (int axis = rank - 1; axis > 0; --axis) {
      index[axis] = flat % shape[axis];
      flat /= shape[axis];
    }
    index[0] = flat;
  }
};

template <int rank>
class CIndexer {
 public:
  static const int ndim = rank;
  __device__ explicit CIndexer(const _Geometry<rank> &geometry) : geometry_(geometry) {}
  __device__ ptrdiff_t size() const { return geometry_.size; }
  __device__ void set(ptrdiff_t flat) { geometry_.unravel(flat, index_); }
  __device__ auto get() const -> const ptrdiff_t (&)[rank ? rank : 1] { return index_; }

 private:
  const _Geometry<rank> &geometry_;
  ptrdiff_t index_[rank ? rank : 1];
};

// Indexed by a position in C order, or by an array with one index for each axis.
template <class T, int rank, bool is_contiguous>
class CArray {
 public:
  static const int ndim = rank;
  __device__ CArray(T *data, const _Geometry<rank> &geometry) : data_(data), geometry_(geometry) {}
  __device__ ptrdiff_t size() const { return geometry_.size; }
  __device__ const ptrdiff_t *shape() const { return geometry_.shape; }
  __device__ const ptrdiff_t *strides() const { return geometry_.strides; }

  __device__ T &operator[](ptrdiff_t flat) const {
    if (is_contiguous) return data_[flat];
    ptrdiff_t index[rank ? rank : 1];
    geometry_.unravel(flat, index);
    return (*this)[index];
  }

  template <class Index>
  __device__ T &operator[](const Index (&index)[rank ? rank : 1]) const {
    ptrdiff_t offset = 0;
#pragma unroll
    for (int axis = 0; axis < rank; ++axis) offset += geometry_.strides[axis] * index[axis];
    return *(T *)((const char *)data_ + offset);
  }

 private:
  T *data_;
  const _Geometry<rank> &geometry_;
};

#endif
