// The descriptors' contents, and device views of 4-D tensors.
#pragma once

#include <cublas_v2.h>
#include <cudnn.h>

#include "../common/support.cuh"

namespace coclpy::libraries::dnn {

// A size, a position or strides: image, channel, row, column.
struct Point {
  int n, c, h, w;

  __host__ __device__ Index count() const { return Index(n) * c * h * w; }
  bool operator==(Point other) const { return n == other.n && c == other.c && h == other.h && w == other.w; }

  // The position of the index-th element of a tensor of this size.
  __device__ Point position(unsigned index) const {
    return {int(index / w / h / c), int(index / w / h % c), int(index / w % h), int(index % w)};
  }
};

constexpr int Point::*kAxes[] = {&Point::n, &Point::c, &Point::h, &Point::w};

struct Layout {
  cudnnDataType_t type = CUDNN_DATA_FLOAT;
  Point size{}, stride{};
};

// How a window slides along one axis.
struct Axis {
  int extent, pad, stride, dilation;

  int outputs(int inputs) const {
    int slack = inputs + 2 * pad - (extent - 1) * dilation - 1;
    require(slack >= 0);
    return slack / stride + 1;
  }

  // May lie in the padding.
  __device__ int input(int output, int tap) const { return output * stride - pad + tap * dilation; }

  // The output whose `tap` falls on `input`, or -1.
  __device__ int output(int input, int tap, int outputs) const {
    int distance = input + pad - tap * dilation;
    return distance >= 0 && distance % stride == 0 && distance / stride < outputs ? distance / stride : -1;
  }
};

template <typename T>
struct Tensor {
  T* data;
  Point size, stride;

  __device__ T& operator[](Point p) const {
    return data[Index(p.n) * stride.n + Index(p.c) * stride.c + Index(p.h) * stride.h + Index(p.w) * stride.w];
  }
  __device__ bool holds(Point p) const { return p.h >= 0 && p.h < size.h && p.w >= 0 && p.w < size.w; }

  Tensor images(int first, int count) const {
    return {data + Index(first) * stride.n, {count, size.c, size.h, size.w}, stride};
  }
};

template <typename T>
Tensor<T> view(const Layout* layout, const void* data) {
  require(data && given(layout).size.count() > 0);
  require(layout->type == (sizeof(T) == sizeof(float) ? CUDNN_DATA_FLOAT : CUDNN_DATA_DOUBLE));
  return {static_cast<T*>(const_cast<void*>(data)), layout->size, layout->stride};
}

// A tensor that receives alpha * result + beta * itself. A beta of zero leaves it unread.
template <typename T>
struct Output {
  Tensor<T> tensor;
  T alpha, beta;

  __device__ void store(Point p, T result) const { tensor[p] = alpha * result + (beta == 0 ? 0 : beta * tensor[p]); }
};

template <typename T>
T factor(const void* pointer) { return given(static_cast<const T*>(pointer)); }

// Stores result(position) throughout `out`.
template <typename T, typename Result>
void produce(Queue queue, Output<T> out, Result result) {
  for_each(queue.stream, out.tensor.size.count(), [=] __device__(Index index) {
    Point p = out.tensor.size.position(index);
    out.store(p, result(p));
  });
}

// Repeats `x` along the axes where it has one element.
template <typename T>
void broadcast(Queue queue, Tensor<T> x, Output<T> out) {
  for (int Point::*axis : kAxes) {
    require(x.size.*axis == 1 || x.size.*axis == out.tensor.size.*axis);
    if (x.size.*axis == 1) x.stride.*axis = 0;
  }
  produce(queue, out, [=] __device__(Point p) { return x[p]; });
}

// With the output's alpha.
template <typename T>
void fill(Queue queue, Output<T> out) {
  produce(queue, out, [] __device__(Point) { return T(1); });
}

}  // namespace coclpy::libraries::dnn

struct cudnnTensorStruct : coclpy::libraries::dnn::Layout {};

struct cudnnFilterStruct : coclpy::libraries::dnn::Layout {
  cudnnTensorFormat_t format;
};

// The axes' extents come from the filter.
struct cudnnConvolutionStruct {
  coclpy::libraries::dnn::Axis rows, columns;
  bool flipped;
  int groups = 1;
};

struct cudnnPoolingStruct {
  coclpy::libraries::dnn::Axis rows, columns;
  cudnnPoolingMode_t mode;
  bool keeps_nan;
};

struct cudnnActivationStruct {
  cudnnActivationMode_t mode;
  bool keeps_nan;
  double coefficient;
};

struct cudnnContext : coclpy::libraries::Dispatcher {
  cublasHandle_t blas = nullptr;

  ~cudnnContext() { cublasDestroy(blas); }
};
