/* The layers of cuDNN that a convolutional network needs, on 4-D tensors of float or double. Link with -lcudnn. */
#pragma once
#define CUDNN_H_

#include <stddef.h>

#include "cuda_runtime.h"
#include "library_types.h"

#define CUDNN_MAJOR 8
#define CUDNN_MINOR 9
#define CUDNN_PATCHLEVEL 0
#define CUDNN_VERSION (CUDNN_MAJOR * 1000 + CUDNN_MINOR * 100 + CUDNN_PATCHLEVEL)
#define CUDNN_DIM_MAX 8

typedef struct cudnnContext* cudnnHandle_t;
typedef struct cudnnTensorStruct* cudnnTensorDescriptor_t;
typedef struct cudnnFilterStruct* cudnnFilterDescriptor_t;
typedef struct cudnnConvolutionStruct* cudnnConvolutionDescriptor_t;
typedef struct cudnnPoolingStruct* cudnnPoolingDescriptor_t;
typedef struct cudnnActivationStruct* cudnnActivationDescriptor_t;

typedef enum {
  CUDNN_STATUS_SUCCESS, CUDNN_STATUS_NOT_INITIALIZED, CUDNN_STATUS_ALLOC_FAILED, CUDNN_STATUS_BAD_PARAM,
  CUDNN_STATUS_INTERNAL_ERROR, CUDNN_STATUS_INVALID_VALUE, CUDNN_STATUS_ARCH_MISMATCH, CUDNN_STATUS_MAPPING_ERROR,
  CUDNN_STATUS_EXECUTION_FAILED, CUDNN_STATUS_NOT_SUPPORTED, CUDNN_STATUS_LICENSE_ERROR
} cudnnStatus_t;

typedef enum {
  CUDNN_DATA_FLOAT, CUDNN_DATA_DOUBLE, CUDNN_DATA_HALF, CUDNN_DATA_INT8, CUDNN_DATA_INT32, CUDNN_DATA_INT8x4,
  CUDNN_DATA_UINT8, CUDNN_DATA_UINT8x4, CUDNN_DATA_INT8x32, CUDNN_DATA_BFLOAT16
} cudnnDataType_t;

typedef enum { CUDNN_TENSOR_NCHW, CUDNN_TENSOR_NHWC, CUDNN_TENSOR_NCHW_VECT_C } cudnnTensorFormat_t;
typedef enum { CUDNN_NOT_PROPAGATE_NAN, CUDNN_PROPAGATE_NAN } cudnnNanPropagation_t;
typedef enum { CUDNN_NON_DETERMINISTIC, CUDNN_DETERMINISTIC } cudnnDeterminism_t;
typedef enum { CUDNN_CONVOLUTION, CUDNN_CROSS_CORRELATION } cudnnConvolutionMode_t;
typedef enum { CUDNN_SOFTMAX_FAST, CUDNN_SOFTMAX_ACCURATE, CUDNN_SOFTMAX_LOG } cudnnSoftmaxAlgorithm_t;
typedef enum { CUDNN_SOFTMAX_MODE_INSTANCE, CUDNN_SOFTMAX_MODE_CHANNEL } cudnnSoftmaxMode_t;

typedef enum {
  CUDNN_DEFAULT_MATH, CUDNN_TENSOR_OP_MATH, CUDNN_TENSOR_OP_MATH_ALLOW_CONVERSION, CUDNN_FMA_MATH
} cudnnMathType_t;

typedef enum {
  CUDNN_POOLING_MAX, CUDNN_POOLING_AVERAGE_COUNT_INCLUDE_PADDING, CUDNN_POOLING_AVERAGE_COUNT_EXCLUDE_PADDING,
  CUDNN_POOLING_MAX_DETERMINISTIC
} cudnnPoolingMode_t;

typedef enum {
  CUDNN_ACTIVATION_SIGMOID, CUDNN_ACTIVATION_RELU, CUDNN_ACTIVATION_TANH, CUDNN_ACTIVATION_CLIPPED_RELU,
  CUDNN_ACTIVATION_ELU, CUDNN_ACTIVATION_IDENTITY
} cudnnActivationMode_t;

/* Every algorithm selects the same code, which needs no workspace from the caller. */
typedef enum {
  CUDNN_CONVOLUTION_FWD_ALGO_IMPLICIT_GEMM, CUDNN_CONVOLUTION_FWD_ALGO_IMPLICIT_PRECOMP_GEMM,
  CUDNN_CONVOLUTION_FWD_ALGO_GEMM, CUDNN_CONVOLUTION_FWD_ALGO_DIRECT, CUDNN_CONVOLUTION_FWD_ALGO_FFT,
  CUDNN_CONVOLUTION_FWD_ALGO_FFT_TILING, CUDNN_CONVOLUTION_FWD_ALGO_WINOGRAD,
  CUDNN_CONVOLUTION_FWD_ALGO_WINOGRAD_NONFUSED, CUDNN_CONVOLUTION_FWD_ALGO_COUNT
} cudnnConvolutionFwdAlgo_t;

typedef enum {
  CUDNN_CONVOLUTION_BWD_DATA_ALGO_0, CUDNN_CONVOLUTION_BWD_DATA_ALGO_1, CUDNN_CONVOLUTION_BWD_DATA_ALGO_FFT,
  CUDNN_CONVOLUTION_BWD_DATA_ALGO_FFT_TILING, CUDNN_CONVOLUTION_BWD_DATA_ALGO_WINOGRAD,
  CUDNN_CONVOLUTION_BWD_DATA_ALGO_WINOGRAD_NONFUSED, CUDNN_CONVOLUTION_BWD_DATA_ALGO_COUNT
} cudnnConvolutionBwdDataAlgo_t;

typedef enum {
  CUDNN_CONVOLUTION_BWD_FILTER_ALGO_0, CUDNN_CONVOLUTION_BWD_FILTER_ALGO_1, CUDNN_CONVOLUTION_BWD_FILTER_ALGO_FFT,
  CUDNN_CONVOLUTION_BWD_FILTER_ALGO_3, CUDNN_CONVOLUTION_BWD_FILTER_ALGO_WINOGRAD,
  CUDNN_CONVOLUTION_BWD_FILTER_ALGO_WINOGRAD_NONFUSED, CUDNN_CONVOLUTION_BWD_FILTER_ALGO_FFT_TILING,
  CUDNN_CONVOLUTION_BWD_FILTER_ALGO_COUNT
} cudnnConvolutionBwdFilterAlgo_t;

#ifdef __cplusplus
extern "C" {
#endif

size_t cudnnGetVersion(void);
size_t cudnnGetCudartVersion(void);
const char* cudnnGetErrorString(cudnnStatus_t status);
cudnnStatus_t cudnnCreate(cudnnHandle_t* handle);
cudnnStatus_t cudnnDestroy(cudnnHandle_t handle);
cudnnStatus_t cudnnSetStream(cudnnHandle_t handle, cudaStream_t stream);
cudnnStatus_t cudnnGetStream(cudnnHandle_t handle, cudaStream_t* stream);

#define COCLPY_DNN_DESCRIPTOR(Kind)                                                    \
  cudnnStatus_t cudnnCreate##Kind##Descriptor(cudnn##Kind##Descriptor_t* descriptor); \
  cudnnStatus_t cudnnDestroy##Kind##Descriptor(cudnn##Kind##Descriptor_t descriptor)
COCLPY_DNN_DESCRIPTOR(Tensor);
COCLPY_DNN_DESCRIPTOR(Filter);
COCLPY_DNN_DESCRIPTOR(Convolution);
COCLPY_DNN_DESCRIPTOR(Pooling);
COCLPY_DNN_DESCRIPTOR(Activation);
#undef COCLPY_DNN_DESCRIPTOR

cudnnStatus_t cudnnSetTensor4dDescriptor(cudnnTensorDescriptor_t tensor, cudnnTensorFormat_t format, cudnnDataType_t type,
                                         int n, int c, int h, int w);
cudnnStatus_t cudnnSetTensor4dDescriptorEx(cudnnTensorDescriptor_t tensor, cudnnDataType_t type, int n, int c, int h, int w,
                                           int nStride, int cStride, int hStride, int wStride);
cudnnStatus_t cudnnSetTensorNdDescriptor(cudnnTensorDescriptor_t tensor, cudnnDataType_t type, int rank, const int sizes[],
                                         const int strides[]);
cudnnStatus_t cudnnGetTensor4dDescriptor(cudnnTensorDescriptor_t tensor, cudnnDataType_t* type, int* n, int* c, int* h,
                                         int* w, int* nStride, int* cStride, int* hStride, int* wStride);
cudnnStatus_t cudnnGetTensorSizeInBytes(cudnnTensorDescriptor_t tensor, size_t* bytes);

cudnnStatus_t cudnnSetFilter4dDescriptor(cudnnFilterDescriptor_t filter, cudnnDataType_t type, cudnnTensorFormat_t format,
                                         int k, int c, int h, int w);
cudnnStatus_t cudnnSetFilterNdDescriptor(cudnnFilterDescriptor_t filter, cudnnDataType_t type, cudnnTensorFormat_t format,
                                         int rank, const int sizes[]);
cudnnStatus_t cudnnGetFilter4dDescriptor(cudnnFilterDescriptor_t filter, cudnnDataType_t* type, cudnnTensorFormat_t* format,
                                         int* k, int* c, int* h, int* w);

cudnnStatus_t cudnnSetConvolution2dDescriptor(cudnnConvolutionDescriptor_t convolution, int padH, int padW, int strideH,
                                              int strideW, int dilationH, int dilationW, cudnnConvolutionMode_t mode,
                                              cudnnDataType_t computeType);
cudnnStatus_t cudnnSetConvolutionNdDescriptor(cudnnConvolutionDescriptor_t convolution, int rank, const int pads[],
                                              const int strides[], const int dilations[], cudnnConvolutionMode_t mode,
                                              cudnnDataType_t computeType);
cudnnStatus_t cudnnSetConvolutionGroupCount(cudnnConvolutionDescriptor_t convolution, int groups);
cudnnStatus_t cudnnSetConvolutionMathType(cudnnConvolutionDescriptor_t convolution, cudnnMathType_t type);
cudnnStatus_t cudnnGetConvolution2dForwardOutputDim(cudnnConvolutionDescriptor_t convolution, cudnnTensorDescriptor_t x,
                                                    cudnnFilterDescriptor_t filter, int* n, int* c, int* h, int* w);
cudnnStatus_t cudnnGetConvolutionNdForwardOutputDim(cudnnConvolutionDescriptor_t convolution, cudnnTensorDescriptor_t x,
                                                    cudnnFilterDescriptor_t filter, int rank, int sizes[]);

cudnnStatus_t cudnnSetPooling2dDescriptor(cudnnPoolingDescriptor_t pooling, cudnnPoolingMode_t mode, cudnnNanPropagation_t nan,
                                          int height, int width, int padH, int padW, int strideH, int strideW);
cudnnStatus_t cudnnSetPoolingNdDescriptor(cudnnPoolingDescriptor_t pooling, cudnnPoolingMode_t mode, cudnnNanPropagation_t nan,
                                          int rank, const int sizes[], const int pads[], const int strides[]);
cudnnStatus_t cudnnGetPooling2dForwardOutputDim(cudnnPoolingDescriptor_t pooling, cudnnTensorDescriptor_t x, int* n, int* c,
                                                int* h, int* w);

cudnnStatus_t cudnnSetActivationDescriptor(cudnnActivationDescriptor_t activation, cudnnActivationMode_t mode,
                                           cudnnNanPropagation_t nan, double coefficient);

/* Each operation sets its output to alpha * result + beta * output. */
#define COCLPY_DNN_IN(name) cudnnTensorDescriptor_t name##Desc, const void* name
#define COCLPY_DNN_OUT(name) const void *beta, cudnnTensorDescriptor_t name##Desc, void *name

cudnnStatus_t cudnnSetTensor(cudnnHandle_t handle, cudnnTensorDescriptor_t yDesc, void* y, const void* value);
cudnnStatus_t cudnnScaleTensor(cudnnHandle_t handle, cudnnTensorDescriptor_t yDesc, void* y, const void* alpha);
cudnnStatus_t cudnnAddTensor(cudnnHandle_t handle, const void* alpha, COCLPY_DNN_IN(x), COCLPY_DNN_OUT(y));
cudnnStatus_t cudnnTransformTensor(cudnnHandle_t handle, const void* alpha, COCLPY_DNN_IN(x), COCLPY_DNN_OUT(y));

cudnnStatus_t cudnnActivationForward(cudnnHandle_t handle, cudnnActivationDescriptor_t activation, const void* alpha,
                                     COCLPY_DNN_IN(x), COCLPY_DNN_OUT(y));
cudnnStatus_t cudnnActivationBackward(cudnnHandle_t handle, cudnnActivationDescriptor_t activation, const void* alpha,
                                      COCLPY_DNN_IN(y), COCLPY_DNN_IN(dy), COCLPY_DNN_IN(x), COCLPY_DNN_OUT(dx));
cudnnStatus_t cudnnPoolingForward(cudnnHandle_t handle, cudnnPoolingDescriptor_t pooling, const void* alpha,
                                  COCLPY_DNN_IN(x), COCLPY_DNN_OUT(y));
cudnnStatus_t cudnnPoolingBackward(cudnnHandle_t handle, cudnnPoolingDescriptor_t pooling, const void* alpha,
                                   COCLPY_DNN_IN(y), COCLPY_DNN_IN(dy), COCLPY_DNN_IN(x), COCLPY_DNN_OUT(dx));
cudnnStatus_t cudnnSoftmaxForward(cudnnHandle_t handle, cudnnSoftmaxAlgorithm_t algorithm, cudnnSoftmaxMode_t mode,
                                  const void* alpha, COCLPY_DNN_IN(x), COCLPY_DNN_OUT(y));
cudnnStatus_t cudnnSoftmaxBackward(cudnnHandle_t handle, cudnnSoftmaxAlgorithm_t algorithm, cudnnSoftmaxMode_t mode,
                                   const void* alpha, COCLPY_DNN_IN(y), COCLPY_DNN_IN(dy), COCLPY_DNN_OUT(dx));

cudnnStatus_t cudnnConvolutionForward(cudnnHandle_t handle, const void* alpha, COCLPY_DNN_IN(x), cudnnFilterDescriptor_t wDesc,
                                      const void* w, cudnnConvolutionDescriptor_t convolution,
                                      cudnnConvolutionFwdAlgo_t algorithm, void* workspace, size_t workspaceBytes,
                                      COCLPY_DNN_OUT(y));
cudnnStatus_t cudnnConvolutionBackwardData(cudnnHandle_t handle, const void* alpha, cudnnFilterDescriptor_t wDesc,
                                           const void* w, COCLPY_DNN_IN(dy), cudnnConvolutionDescriptor_t convolution,
                                           cudnnConvolutionBwdDataAlgo_t algorithm, void* workspace, size_t workspaceBytes,
                                           COCLPY_DNN_OUT(dx));
cudnnStatus_t cudnnConvolutionBackwardFilter(cudnnHandle_t handle, const void* alpha, COCLPY_DNN_IN(x), COCLPY_DNN_IN(dy),
                                             cudnnConvolutionDescriptor_t convolution,
                                             cudnnConvolutionBwdFilterAlgo_t algorithm, void* workspace,
                                             size_t workspaceBytes, const void* beta, cudnnFilterDescriptor_t dwDesc, void* dw);
cudnnStatus_t cudnnConvolutionBackwardBias(cudnnHandle_t handle, const void* alpha, COCLPY_DNN_IN(dy), COCLPY_DNN_OUT(db));

/* The queries about algorithms, for one direction. The `Preference` form is from cuDNN 7. */
#define COCLPY_DNN_ALGORITHMS(Direction, Short, SHORT, First, Second, Result)                                        \
  typedef enum {                                                                                                     \
    CUDNN_CONVOLUTION_##SHORT##_NO_WORKSPACE, CUDNN_CONVOLUTION_##SHORT##_PREFER_FASTEST,                            \
    CUDNN_CONVOLUTION_##SHORT##_SPECIFY_WORKSPACE_LIMIT                                                              \
  } cudnnConvolution##Short##Preference_t;                                                                           \
  typedef struct {                                                                                                   \
    cudnnConvolution##Short##Algo_t algo;                                                                            \
    cudnnStatus_t status;                                                                                            \
    float time;                                                                                                      \
    size_t memory;                                                                                                   \
    cudnnDeterminism_t determinism;                                                                                  \
    cudnnMathType_t mathType;                                                                                        \
    int reserved[3];                                                                                                 \
  } cudnnConvolution##Short##AlgoPerf_t;                                                                             \
  cudnnStatus_t cudnnGetConvolution##Direction##AlgorithmMaxCount(cudnnHandle_t, int* count);                        \
  cudnnStatus_t cudnnGetConvolution##Direction##Algorithm(COCLPY_DNN_PROBLEM(First, Second, Result),                 \
      cudnnConvolution##Short##Preference_t, size_t limit, cudnnConvolution##Short##Algo_t* algorithm);              \
  cudnnStatus_t cudnnGetConvolution##Direction##Algorithm_v7(COCLPY_DNN_PROBLEM(First, Second, Result),              \
      int wanted, int* count, cudnnConvolution##Short##AlgoPerf_t* results);                                         \
  cudnnStatus_t cudnnFindConvolution##Direction##Algorithm(COCLPY_DNN_PROBLEM(First, Second, Result),                \
      int wanted, int* count, cudnnConvolution##Short##AlgoPerf_t* results);                                         \
  cudnnStatus_t cudnnGetConvolution##Direction##WorkspaceSize(COCLPY_DNN_PROBLEM(First, Second, Result),             \
      cudnnConvolution##Short##Algo_t, size_t* bytes)
#define COCLPY_DNN_PROBLEM(First, Second, Result) \
  cudnnHandle_t, cudnn##First##Descriptor_t, cudnn##Second##Descriptor_t, cudnnConvolutionDescriptor_t, cudnn##Result##Descriptor_t

COCLPY_DNN_ALGORITHMS(Forward, Fwd, FWD, Tensor, Filter, Tensor);
COCLPY_DNN_ALGORITHMS(BackwardData, BwdData, BWD_DATA, Filter, Tensor, Tensor);
COCLPY_DNN_ALGORITHMS(BackwardFilter, BwdFilter, BWD_FILTER, Tensor, Tensor, Filter);
#undef COCLPY_DNN_ALGORITHMS

#ifdef __cplusplus
}
#endif
