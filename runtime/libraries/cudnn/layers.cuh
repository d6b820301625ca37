// Activation, pooling and softmax, forward and backward.
#pragma once

#include "tensor.cuh"

namespace coclpy::libraries::dnn {

template <typename T>
struct Activation {
  cudnnActivationMode_t mode;
  bool keeps_nan;
  T coefficient;

  explicit Activation(const cudnnActivationStruct& descriptor)
      : mode(descriptor.mode), keeps_nan(descriptor.keeps_nan), coefficient(descriptor.coefficient) {}

  __device__ T value(T x) const {
    if (keeps_nan && x != x) return x;
    switch (mode) {
      case CUDNN_ACTIVATION_SIGMOID: return 1 / (1 + exp(-x));
      case CUDNN_ACTIVATION_RELU: return x > 0 ? x : 0;
      case CUDNN_ACTIVATION_TANH: return tanh(x);
      case CUDNN_ACTIVATION_CLIPPED_RELU: return x > 0 ? fmin(x, coefficient) : 0;
      case CUDNN_ACTIVATION_ELU: return x > 0 ? x : coefficient * expm1(x);
      default: return x;
    }
  }

  // Works from the output, because a forward pass in place has overwritten the input.
  __device__ T gradient(T y, T dy) const {
    switch (mode) {
      case CUDNN_ACTIVATION_SIGMOID: return dy * y * (1 - y);
      case CUDNN_ACTIVATION_RELU: return y > 0 ? dy : 0;
      case CUDNN_ACTIVATION_TANH: return dy * (1 - y * y);
      case CUDNN_ACTIVATION_CLIPPED_RELU: return y > 0 && y < coefficient ? dy : 0;
      case CUDNN_ACTIVATION_ELU: return y > 0 ? dy : dy * (y + coefficient);
      default: return dy;
    }
  }
};

template <typename T>
void activate(Queue queue, Activation<T> activation, Tensor<T> x, Output<T> y) {
  produce(queue, y, [=] __device__(Point p) { return activation.value(x[p]); });
}

template <typename T>
void activation_gradient(Queue queue, Activation<T> activation, Tensor<T> y, Tensor<T> dy, Output<T> dx) {
  produce(queue, dx, [=] __device__(Point p) { return activation.gradient(y[p], dy[p]); });
}

inline Point pooled_size(const cudnnPoolingStruct& pooling, Point input) {
  require(pooling.rows.stride > 0);
  return {input.n, input.c, pooling.rows.outputs(input.h), pooling.columns.outputs(input.w)};
}

__host__ __device__ inline bool takes_largest(const cudnnPoolingStruct& pooling) {
  return pooling.mode == CUDNN_POOLING_MAX || pooling.mode == CUDNN_POOLING_MAX_DETERMINISTIC;
}

// The part of one pooling window that lies inside the image.
struct Window {
  Point output;
  int top, bottom, left, right, divisor;

  __device__ Window(const cudnnPoolingStruct& pooling, Point size, Point output) : output(output) {
    const Axis &rows = pooling.rows, &columns = pooling.columns;
    top = max(0, rows.input(output.h, 0)), bottom = min(size.h, rows.input(output.h, rows.extent));
    left = max(0, columns.input(output.w, 0)), right = min(size.w, columns.input(output.w, columns.extent));
    bool whole = pooling.mode == CUDNN_POOLING_AVERAGE_COUNT_INCLUDE_PADDING;
    divisor = whole ? rows.extent * columns.extent : (bottom - top) * (right - left);
  }

  template <typename T>
  __device__ T mean(const Tensor<T>& x) const {
    T sum = 0;
    for (int h = top; h < bottom; ++h)
      for (int w = left; w < right; ++w) sum += x[{output.n, output.c, h, w}];
    return sum / divisor;
  }

  // Of equals, the first.
  template <typename T>
  __device__ Point largest(const Tensor<T>& x, bool keeps_nan) const {
    Point best{output.n, output.c, top, left};
    for (Point p = best; p.h < bottom; ++p.h)
      for (p.w = left; p.w < right; ++p.w) {
        T value = x[p], leader = x[best];
        if (value > leader || (keeps_nan ? value != value : leader != leader)) best = p;
      }
    return best;
  }
};

template <typename T>
void pool(Queue queue, cudnnPoolingStruct pooling, Tensor<T> x, Output<T> y) {
  produce(queue, y, [=] __device__(Point p) {
    Window window(pooling, x.size, p);
    return takes_largest(pooling) ? x[window.largest(x, pooling.keeps_nan)] : window.mean(x);
  });
}

template <typename T>
void pooling_gradient(Queue queue, cudnnPoolingStruct pooling, Tensor<T> x, Tensor<T> dy, Output<T> dx) {
  produce(queue, dx, [=] __device__(Point p) {
    T sum = 0;
    for (int down = 0; down < pooling.rows.extent; ++down)
      for (int across = 0; across < pooling.columns.extent; ++across) {
        Point output{p.n, p.c, pooling.rows.output(p.h, down, dy.size.h), pooling.columns.output(p.w, across, dy.size.w)};
        if (!dy.holds(output)) continue;
        Window window(pooling, dx.tensor.size, output);
        if (!takes_largest(pooling)) sum += dy[output] / window.divisor;
        else if (Point best = window.largest(x, pooling.keeps_nan); best.h == p.h && best.w == p.w) sum += dy[output];
      }
    return sum;
  });
}

// The elements that one softmax normalises: the channels of a pixel, or a whole image.
struct Distribution {
  Point first, size;

  template <typename Visit>
  __device__ void each(Visit visit) const {
    for (int c = 0; c < size.c; ++c)
      for (int h = 0; h < size.h; ++h)
        for (int w = 0; w < size.w; ++w) visit(Point{first.n, c, first.h + h, first.w + w});
  }
};

template <typename Body>
void for_each_distribution(Queue queue, cudnnSoftmaxMode_t mode, Point size, Body body) {
  require(mode == CUDNN_SOFTMAX_MODE_INSTANCE || mode == CUDNN_SOFTMAX_MODE_CHANNEL);
  Point inner = mode == CUDNN_SOFTMAX_MODE_CHANNEL ? Point{1, size.c, 1, 1} : size;
  Point outer{size.n, 1, size.h / inner.h, size.w / inner.w};
  for_each(queue.stream, outer.count(), [=] __device__(Index index) { body(Distribution{outer.position(index), inner}); });
}

template <typename T>
void softmax(Queue queue, cudnnSoftmaxMode_t mode, bool logarithmic, Tensor<T> x, Output<T> y) {
  for_each_distribution(queue, mode, x.size, [=] __device__(Distribution distribution) {
    T largest = x[distribution.first], sum = 0;
    distribution.each([&](Point p) { largest = fmax(largest, x[p]); });
    distribution.each([&](Point p) { sum += exp(x[p] - largest); });
    distribution.each([&](Point p) { y.store(p, logarithmic ? x[p] - largest - log(sum) : exp(x[p] - largest) / sum); });
  });
}

template <typename T>
void softmax_gradient(Queue queue, cudnnSoftmaxMode_t mode, bool logarithmic, Tensor<T> y, Tensor<T> dy, Output<T> dx) {
  for_each_distribution(queue, mode, y.size, [=] __device__(Distribution distribution) {
    T sum = 0;
    distribution.each([&](Point p) { sum += logarithmic ? dy[p] : dy[p] * y[p]; });
    distribution.each([&](Point p) { dx.store(p, logarithmic ? dy[p] - exp(y[p]) * sum : y[p] * (dy[p] - sum)); });
  });
}

}  // namespace coclpy::libraries::dnn
