// cuDNN's exported operations. Each checks its tensors and picks the float or the double kernels.
// Half tensors go through float copies.
#include "descriptors.cuh"

namespace coclpy::libraries::dnn {

// What every operation is given about its result.
struct Destination {
  const void *alpha, *beta;
  const Layout* layout;
  void* data;
};

template <typename From, typename To>
void convert(Queue queue, Tensor<From> from, Tensor<To> to) {
  for_each(queue.stream, to.size.count(), [=] __device__(Index i) { to[to.size.position(i)] = from[to.size.position(i)]; });
}

inline Tensor<__half> halves(const Layout* layout, const void* data) {
  require(data && given(layout).size.count() > 0);
  return {static_cast<__half*>(const_cast<void*>(data)), layout->size, layout->stride};
}

template <typename T>
Tensor<T> view_or_copy(Queue queue, const Layout* layout, const void* data) {
  if (given(layout).type != CUDNN_DATA_HALF || sizeof(T) != sizeof(float)) return view<T>(layout, data);
  Index span = 1;
  for (int Point::*axis : kAxes) span += Index(layout->size.*axis - 1) * (layout->stride.*axis);
  const Tensor<T> copy = {queue.workspace.take<T>(span), layout->size, layout->stride};
  return convert(queue, halves(layout, data), copy), copy;
}

template <typename T>
struct Call : Queue {
  Output<T> out;

  Tensor<T> input(const Layout* layout, const void* data) const { return view_or_copy<T>(*this, layout, data); }

  Tensor<T> input(const Layout* layout, const void* data, Point size) const {
    require(given(layout).size == size);
    return input(layout, data);
  }

  Tensor<T> like_output(const Layout* layout, const void* data) const { return input(layout, data, size()); }
  Point size() const { return out.tensor.size; }
  Activation<T> activation(const cudnnActivationStruct* descriptor) const { return Activation<T>(given(descriptor)); }
};

template <typename T>
Call<T> begin_call(Queue queue, Destination to) {
  return {queue, {view_or_copy<T>(queue, to.layout, to.data), factor<T>(to.alpha), to.beta ? factor<T>(to.beta) : 0}};
}

template <typename Work>
cudnnStatus_t run(cudnnHandle_t handle, Destination to, Work work) {
  return attempt([&] {
    given(handle).run([&](Queue queue) {
      if (given(to.layout).type == CUDNN_DATA_DOUBLE) return work(begin_call<double>(queue, to));
      const Call<float> call = begin_call<float>(queue, to);
      work(call);
      if (to.layout->type == CUDNN_DATA_HALF) convert(queue, call.out.tensor, halves(to.layout, to.data));
    });
  });
}

inline bool is_logarithmic(cudnnSoftmaxAlgorithm_t algorithm) {
  require(unsigned(algorithm) <= CUDNN_SOFTMAX_LOG);
  return algorithm == CUDNN_SOFTMAX_LOG;
}

extern "C" {

cudnnStatus_t cudnnSetTensor(cudnnHandle_t handle, cudnnTensorDescriptor_t yDesc, void* y, const void* value) {
  const bool is_half = yDesc && value && yDesc->type == CUDNN_DATA_HALF;
  const float widened = is_half ? float(*static_cast<const __half*>(value)) : 0;
  return run(handle, {is_half ? &widened : value, nullptr, yDesc, y}, [&](auto call) { fill(call, call.out); });
}

cudnnStatus_t cudnnScaleTensor(cudnnHandle_t handle, cudnnTensorDescriptor_t yDesc, void* y, const void* alpha) {
  return run(handle, {alpha, nullptr, yDesc, y}, [&](auto call) { broadcast(call, call.out.tensor, call.out); });
}

cudnnStatus_t cudnnAddTensor(cudnnHandle_t handle, const void* alpha, COCLPY_DNN_IN(x), COCLPY_DNN_OUT(y)) {
  return run(handle, {alpha, beta, yDesc, y}, [&](auto call) { broadcast(call, call.input(xDesc, x), call.out); });
}

cudnnStatus_t cudnnTransformTensor(cudnnHandle_t handle, const void* alpha, COCLPY_DNN_IN(x), COCLPY_DNN_OUT(y)) {
  return run(handle, {alpha, beta, yDesc, y}, [&](auto call) { broadcast(call, call.like_output(xDesc, x), call.out); });
}

cudnnStatus_t cudnnActivationForward(cudnnHandle_t handle, cudnnActivationDescriptor_t activation, const void* alpha,
                                     COCLPY_DNN_IN(x), COCLPY_DNN_OUT(y)) {
  return run(handle, {alpha, beta, yDesc, y},
             [&](auto call) { activate(call, call.activation(activation), call.like_output(xDesc, x), call.out); });
}

cudnnStatus_t cudnnActivationBackward(cudnnHandle_t handle, cudnnActivationDescriptor_t activation, const void* alpha,
                                      COCLPY_DNN_IN(y), COCLPY_DNN_IN(dy), cudnnTensorDescriptor_t, const void*,
                                      COCLPY_DNN_OUT(dx)) {
  return run(handle, {alpha, beta, dxDesc, dx}, [&](auto call) {
    activation_gradient(call, call.activation(activation), call.like_output(yDesc, y), call.like_output(dyDesc, dy), call.out);
  });
}

cudnnStatus_t cudnnPoolingForward(cudnnHandle_t handle, cudnnPoolingDescriptor_t pooling, const void* alpha,
                                  COCLPY_DNN_IN(x), COCLPY_DNN_OUT(y)) {
  return run(handle, {alpha, beta, yDesc, y}, [&](auto call) {
    require(call.size() == pooled_size(given(pooling), given(xDesc).size));
    pool(call, *pooling, call.input(xDesc, x), call.out);
  });
}

cudnnStatus_t cudnnPoolingBackward(cudnnHandle_t handle, cudnnPoolingDescriptor_t pooling, const void* alpha,
                                   cudnnTensorDescriptor_t, const void*, COCLPY_DNN_IN(dy), COCLPY_DNN_IN(x),
                                   COCLPY_DNN_OUT(dx)) {
  return run(handle, {alpha, beta, dxDesc, dx}, [&](auto call) {
    auto gradient = call.input(dyDesc, dy, pooled_size(given(pooling), call.size()));
    // An average does not read x, which may then be null.
    pooling_gradient(call, *pooling, takes_largest(*pooling) ? call.like_output(xDesc, x) : gradient, gradient, call.out);
  });
}

cudnnStatus_t cudnnSoftmaxForward(cudnnHandle_t handle, cudnnSoftmaxAlgorithm_t algorithm, cudnnSoftmaxMode_t mode,
                                  const void* alpha, COCLPY_DNN_IN(x), COCLPY_DNN_OUT(y)) {
  return run(handle, {alpha, beta, yDesc, y},
             [&](auto call) { softmax(call, mode, is_logarithmic(algorithm), call.like_output(xDesc, x), call.out); });
}

cudnnStatus_t cudnnSoftmaxBackward(cudnnHandle_t handle, cudnnSoftmaxAlgorithm_t algorithm, cudnnSoftmaxMode_t mode,
                                   const void* alpha, COCLPY_DNN_IN(y), COCLPY_DNN_IN(dy), COCLPY_DNN_OUT(dx)) {
  return run(handle, {alpha, beta, dxDesc, dx}, [&](auto call) {
    softmax_gradient(call, mode, is_logarithmic(algorithm), call.like_output(yDesc, y), call.like_output(dyDesc, dy), call.out);
  });
}

cudnnStatus_t cudnnConvolutionForward(cudnnHandle_t handle, const void* alpha, COCLPY_DNN_IN(x), cudnnFilterDescriptor_t wDesc,
                                      const void* w, cudnnConvolutionDescriptor_t convolution, cudnnConvolutionFwdAlgo_t,
                                      void*, size_t, COCLPY_DNN_OUT(y)) {
  return run(handle, {alpha, beta, yDesc, y}, [&](auto call) {
    Geometry geometry(convolution, xDesc, wDesc);
    require(call.size() == geometry.output);
    convolve(call, handle->blas, geometry, call.input(xDesc, x), call.input(wDesc, w), call.out);
  });
}

cudnnStatus_t cudnnConvolutionBackwardData(cudnnHandle_t handle, const void* alpha, cudnnFilterDescriptor_t wDesc,
                                           const void* w, COCLPY_DNN_IN(dy), cudnnConvolutionDescriptor_t convolution,
                                           cudnnConvolutionBwdDataAlgo_t, void*, size_t, COCLPY_DNN_OUT(dx)) {
  return run(handle, {alpha, beta, dxDesc, dx}, [&](auto call) {
    Geometry geometry(convolution, dxDesc, wDesc);
    data_gradient(call, handle->blas, geometry, call.input(wDesc, w), call.input(dyDesc, dy, geometry.output), call.out);
  });
}

cudnnStatus_t cudnnConvolutionBackwardFilter(cudnnHandle_t handle, const void* alpha, COCLPY_DNN_IN(x), COCLPY_DNN_IN(dy),
                                             cudnnConvolutionDescriptor_t convolution, cudnnConvolutionBwdFilterAlgo_t,
                                             void*, size_t, const void* beta, cudnnFilterDescriptor_t dwDesc, void* dw) {
  return run(handle, {alpha, beta, dwDesc, dw}, [&](auto call) {
    Geometry geometry(convolution, xDesc, dwDesc);
    filter_gradient(call, handle->blas, geometry, call.input(xDesc, x), call.input(dyDesc, dy, geometry.output), call.out);
  });
}

cudnnStatus_t cudnnConvolutionBackwardBias(cudnnHandle_t handle, const void* alpha, COCLPY_DNN_IN(dy), COCLPY_DNN_OUT(db)) {
  return run(handle, {alpha, beta, dbDesc, db}, [&](auto call) {
    require(call.size() == Point{1, given(dyDesc).size.c, 1, 1});
    bias_gradient(call, call.input(dyDesc, dy), call.out);
  });
}

}  // extern "C"
}  // namespace coclpy::libraries::dnn
