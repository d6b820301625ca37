// The exported calls that create, set and query the handle and the descriptors.
#pragma once

#include <climits>

#include "convolution.cuh"
#include "layers.cuh"

namespace coclpy::libraries::dnn {

inline cudnnStatus_t translate(Failure failure) {
  switch (failure) {
    case Failure::not_initialised: return CUDNN_STATUS_NOT_INITIALIZED;
    case Failure::invalid_value: return CUDNN_STATUS_BAD_PARAM;
    case Failure::not_supported: return CUDNN_STATUS_NOT_SUPPORTED;
    case Failure::out_of_memory: return CUDNN_STATUS_ALLOC_FAILED;
    case Failure::execution_failed: break;
  }
  return CUDNN_STATUS_EXECUTION_FAILED;
}

template <typename Work>
cudnnStatus_t attempt(Work work) { return status_of(translate, work); }

inline void check_tensor(cudnnDataType_t type, Point size) {
  require(size.n > 0 && size.c > 0 && size.h > 0 && size.w > 0);
  require(type == CUDNN_DATA_FLOAT || type == CUDNN_DATA_DOUBLE || type == CUDNN_DATA_HALF, Failure::not_supported);
  require(double(size.n) * size.c * size.h * size.w <= INT_MAX, Failure::not_supported);
}

inline Layout packed(cudnnDataType_t type, cudnnTensorFormat_t format, Point size) {
  check_tensor(type, size);
  require(format == CUDNN_TENSOR_NCHW || format == CUDNN_TENSOR_NHWC, Failure::not_supported);
  int image = size.c * size.h * size.w;
  if (format == CUDNN_TENSOR_NCHW) return {type, size, {image, size.h * size.w, size.w, 1}};
  return {type, size, {image, 1, size.w * size.c, size.c}};
}

// A 3-D tensor is one column wide.
inline Point point_of(int rank, const int* values) {
  require(values != nullptr);
  require(rank == 3 || rank == 4, Failure::not_supported);
  return {values[0], values[1], values[2], rank == 4 ? values[3] : 1};
}

inline void report(Point point, int* n, int* c, int* h, int* w) {
  given(n) = point.n, given(c) = point.c, given(h) = point.h, given(w) = point.w;
}

inline Axis checked_axis(int extent, int pad, int stride, int dilation) {
  require(extent > 0 && pad >= 0 && stride > 0 && dilation > 0);
  return {extent, pad, stride, dilation};
}

// There is one algorithm, so nothing is timed.
template <typename Performance>
cudnnStatus_t list_algorithms(int wanted, int* count, Performance* results) {
  return attempt([&] {
    require(wanted > 0);
    given(results) = {{}, CUDNN_STATUS_SUCCESS, -1, 0, CUDNN_DETERMINISTIC, CUDNN_FMA_MATH, {}};
    given(count) = 1;
  });
}

extern "C" {

size_t cudnnGetVersion() { return CUDNN_VERSION; }
size_t cudnnGetCudartVersion() { return CUDART_VERSION; }

const char* cudnnGetErrorString(cudnnStatus_t status) {
  static const char* const names[] = {
      "CUDNN_STATUS_SUCCESS",          "CUDNN_STATUS_NOT_INITIALIZED", "CUDNN_STATUS_ALLOC_FAILED",  "CUDNN_STATUS_BAD_PARAM",
      "CUDNN_STATUS_INTERNAL_ERROR",   "CUDNN_STATUS_INVALID_VALUE",   "CUDNN_STATUS_ARCH_MISMATCH", "CUDNN_STATUS_MAPPING_ERROR",
      "CUDNN_STATUS_EXECUTION_FAILED", "CUDNN_STATUS_NOT_SUPPORTED",   "CUDNN_STATUS_LICENSE_ERROR"};
  return size_t(status) < std::size(names) ? names[status] : "CUDNN_UNKNOWN_STATUS";
}

cudnnStatus_t cudnnCreate(cudnnHandle_t* handle) {
  return attempt([&] {
    cudnnHandle_t& result = given(handle);
    auto context = std::make_unique<cudnnContext>();
    require(cublasCreate(&context->blas) == CUBLAS_STATUS_SUCCESS, Failure::not_initialised);
    result = context.release();
  });
}

cudnnStatus_t cudnnDestroy(cudnnHandle_t handle) {
  return attempt([&] { delete handle; });
}

cudnnStatus_t cudnnSetStream(cudnnHandle_t handle, cudaStream_t stream) {
  return attempt([&] {
    given(handle).stream = stream;
    cublasSetStream(handle->blas, stream);
  });
}

cudnnStatus_t cudnnGetStream(cudnnHandle_t handle, cudaStream_t* stream) {
  return attempt([&] { given(stream) = given(handle).stream; });
}

#define COCLPY_DESCRIPTOR(Kind)                                                         \
  cudnnStatus_t cudnnCreate##Kind##Descriptor(cudnn##Kind##Descriptor_t* descriptor) {  \
    return attempt([&] {                                                                \
      auto& result = given(descriptor);                                                 \
      result = new cudnn##Kind##Struct();                                               \
    });                                                                                 \
  }                                                                                     \
  cudnnStatus_t cudnnDestroy##Kind##Descriptor(cudnn##Kind##Descriptor_t descriptor) {  \
    return attempt([&] { delete descriptor; });                                         \
  }
COCLPY_DESCRIPTOR(Tensor)
COCLPY_DESCRIPTOR(Filter)
COCLPY_DESCRIPTOR(Convolution)
COCLPY_DESCRIPTOR(Pooling)
COCLPY_DESCRIPTOR(Activation)

cudnnStatus_t cudnnSetTensor4dDescriptor(cudnnTensorDescriptor_t tensor, cudnnTensorFormat_t format, cudnnDataType_t type,
                                         int n, int c, int h, int w) {
  return attempt([&] { given(tensor) = {packed(type, format, {n, c, h, w})}; });
}

cudnnStatus_t cudnnSetTensorNdDescriptor(cudnnTensorDescriptor_t tensor, cudnnDataType_t type, int rank, const int sizes[],
                                         const int strides[]) {
  return attempt([&] {
    Point size = point_of(rank, sizes), stride = point_of(rank, strides);
    check_tensor(type, size);
    require(stride.n > 0 && stride.c > 0 && stride.h > 0 && stride.w > 0);
    given(tensor) = {{type, size, stride}};
  });
}

cudnnStatus_t cudnnSetTensor4dDescriptorEx(cudnnTensorDescriptor_t tensor, cudnnDataType_t type, int n, int c, int h, int w,
                                           int nStride, int cStride, int hStride, int wStride) {
  const int sizes[] = {n, c, h, w}, strides[] = {nStride, cStride, hStride, wStride};
  return cudnnSetTensorNdDescriptor(tensor, type, 4, sizes, strides);
}

cudnnStatus_t cudnnGetTensor4dDescriptor(cudnnTensorDescriptor_t tensor, cudnnDataType_t* type, int* n, int* c, int* h,
                                         int* w, int* nStride, int* cStride, int* hStride, int* wStride) {
  return attempt([&] {
    given(type) = given(tensor).type;
    report(tensor->size, n, c, h, w);
    report(tensor->stride, nStride, cStride, hStride, wStride);
  });
}

cudnnStatus_t cudnnGetTensorSizeInBytes(cudnnTensorDescriptor_t tensor, size_t* bytes) {
  return attempt([&] {
    Index elements = 1;
    for (int Point::*axis : kAxes) elements += Index(given(tensor).size.*axis - 1) * (tensor->stride.*axis);
    given(bytes) = elements * (tensor->type == CUDNN_DATA_HALF ? 2 : tensor->type == CUDNN_DATA_FLOAT ? 4 : 8);
  });
}

cudnnStatus_t cudnnSetFilter4dDescriptor(cudnnFilterDescriptor_t filter, cudnnDataType_t type, cudnnTensorFormat_t format,
                                         int k, int c, int h, int w) {
  const int sizes[] = {k, c, h, w};
  return cudnnSetFilterNdDescriptor(filter, type, format, 4, sizes);
}

cudnnStatus_t cudnnSetFilterNdDescriptor(cudnnFilterDescriptor_t filter, cudnnDataType_t type, cudnnTensorFormat_t format,
                                         int rank, const int sizes[]) {
  return attempt([&] { given(filter) = {packed(type, format, point_of(rank, sizes)), format}; });
}

cudnnStatus_t cudnnGetFilter4dDescriptor(cudnnFilterDescriptor_t filter, cudnnDataType_t* type, cudnnTensorFormat_t* format,
                                         int* k, int* c, int* h, int* w) {
  return attempt([&] {
    given(type) = given(filter).type, given(format) = filter->format;
    report(filter->size, k, c, h, w);
  });
}

// Sums are kept in the tensors' own type.
cudnnStatus_t cudnnSetConvolution2dDescriptor(cudnnConvolutionDescriptor_t convolution, int padH, int padW, int strideH,
                                              int strideW, int dilationH, int dilationW, cudnnConvolutionMode_t mode,
                                              cudnnDataType_t) {
  return attempt([&] {
    require(convolution && (mode == CUDNN_CONVOLUTION || mode == CUDNN_CROSS_CORRELATION));
    *convolution = {checked_axis(1, padH, strideH, dilationH), checked_axis(1, padW, strideW, dilationW),
                    mode == CUDNN_CONVOLUTION, convolution->groups};
  });
}

cudnnStatus_t cudnnSetConvolutionNdDescriptor(cudnnConvolutionDescriptor_t convolution, int rank, const int pads[],
                                              const int strides[], const int dilations[], cudnnConvolutionMode_t mode,
                                              cudnnDataType_t type) {
  if (rank != 2) return CUDNN_STATUS_NOT_SUPPORTED;
  if (!pads || !strides || !dilations) return CUDNN_STATUS_BAD_PARAM;
  return cudnnSetConvolution2dDescriptor(convolution, pads[0], pads[1], strides[0], strides[1], dilations[0], dilations[1],
                                         mode, type);
}

cudnnStatus_t cudnnSetConvolutionGroupCount(cudnnConvolutionDescriptor_t convolution, int groups) {
  return attempt([&] {
    require(groups > 0);
    given(convolution).groups = groups;
  });
}

// A permission to lose precision, which we have no use for.
cudnnStatus_t cudnnSetConvolutionMathType(cudnnConvolutionDescriptor_t convolution, cudnnMathType_t) {
  return attempt([&] { given(convolution); });
}

cudnnStatus_t cudnnGetConvolution2dForwardOutputDim(cudnnConvolutionDescriptor_t convolution, cudnnTensorDescriptor_t x,
                                                    cudnnFilterDescriptor_t filter, int* n, int* c, int* h, int* w) {
  return attempt([&] { report(Geometry(convolution, x, filter).output, n, c, h, w); });
}

cudnnStatus_t cudnnGetConvolutionNdForwardOutputDim(cudnnConvolutionDescriptor_t convolution, cudnnTensorDescriptor_t x,
                                                    cudnnFilterDescriptor_t filter, int rank, int sizes[]) {
  if (rank != 4 || !sizes) return CUDNN_STATUS_BAD_PARAM;
  return cudnnGetConvolution2dForwardOutputDim(convolution, x, filter, sizes, sizes + 1, sizes + 2, sizes + 3);
}

cudnnStatus_t cudnnSetPooling2dDescriptor(cudnnPoolingDescriptor_t pooling, cudnnPoolingMode_t mode, cudnnNanPropagation_t nan,
                                          int height, int width, int padH, int padW, int strideH, int strideW) {
  return attempt([&] {
    require(unsigned(mode) <= CUDNN_POOLING_MAX_DETERMINISTIC);
    cudnnPoolingStruct settings{checked_axis(height, padH, strideH, 1), checked_axis(width, padW, strideW, 1), mode,
                                nan == CUDNN_PROPAGATE_NAN};
    require(padH < height && padW < width, Failure::not_supported);  // A window would hold only padding.
    given(pooling) = settings;
  });
}

cudnnStatus_t cudnnSetPoolingNdDescriptor(cudnnPoolingDescriptor_t pooling, cudnnPoolingMode_t mode, cudnnNanPropagation_t nan,
                                          int rank, const int sizes[], const int pads[], const int strides[]) {
  if (rank != 2) return CUDNN_STATUS_NOT_SUPPORTED;
  if (!sizes || !pads || !strides) return CUDNN_STATUS_BAD_PARAM;
  return cudnnSetPooling2dDescriptor(pooling, mode, nan, sizes[0], sizes[1], pads[0], pads[1], strides[0], strides[1]);
}

cudnnStatus_t cudnnGetPooling2dForwardOutputDim(cudnnPoolingDescriptor_t pooling, cudnnTensorDescriptor_t x, int* n, int* c,
                                                int* h, int* w) {
  return attempt([&] { report(pooled_size(given(pooling), given(x).size), n, c, h, w); });
}

cudnnStatus_t cudnnSetActivationDescriptor(cudnnActivationDescriptor_t activation, cudnnActivationMode_t mode,
                                           cudnnNanPropagation_t nan, double coefficient) {
  return attempt([&] {
    require(unsigned(mode) <= CUDNN_ACTIVATION_IDENTITY);
    given(activation) = {mode, nan == CUDNN_PROPAGATE_NAN, coefficient};
  });
}

#define COCLPY_ALGORITHMS(Direction, Short, ...)                                                                      \
  cudnnStatus_t cudnnGetConvolution##Direction##AlgorithmMaxCount(cudnnHandle_t, int* count) {                        \
    return attempt([&] { given(count) = 1; });                                                                        \
  }                                                                                                                   \
  cudnnStatus_t cudnnGetConvolution##Direction##Algorithm(COCLPY_DNN_PROBLEM(__VA_ARGS__),                            \
      cudnnConvolution##Short##Preference_t, size_t, cudnnConvolution##Short##Algo_t* algorithm) {                    \
    return attempt([&] { given(algorithm) = {}; });                                                                   \
  }                                                                                                                   \
  cudnnStatus_t cudnnGetConvolution##Direction##Algorithm_v7(COCLPY_DNN_PROBLEM(__VA_ARGS__), int wanted, int* count, \
                                                             cudnnConvolution##Short##AlgoPerf_t* results) {          \
    return list_algorithms(wanted, count, results);                                                                   \
  }                                                                                                                   \
  cudnnStatus_t cudnnFindConvolution##Direction##Algorithm(COCLPY_DNN_PROBLEM(__VA_ARGS__), int wanted, int* count,   \
                                                           cudnnConvolution##Short##AlgoPerf_t* results) {            \
    return list_algorithms(wanted, count, results);                                                                   \
  }                                                                                                                   \
  cudnnStatus_t cudnnGetConvolution##Direction##WorkspaceSize(COCLPY_DNN_PROBLEM(__VA_ARGS__),                        \
                                                              cudnnConvolution##Short##Algo_t, size_t* bytes) {       \
    return attempt([&] { given(bytes) = 0; });                                                                        \
  }
COCLPY_ALGORITHMS(Forward, Fwd, Tensor, Filter, Tensor)
COCLPY_ALGORITHMS(BackwardData, BwdData, Filter, Tensor, Tensor)
COCLPY_ALGORITHMS(BackwardFilter, BwdFilter, Tensor, Tensor, Filter)

}  // extern "C"
}  // namespace coclpy::libraries::dnn
