// The runtime calls that kernels may make. Those behind a launch get the kernel refused by name.
#ifndef __CUDA_DEVICE_RUNTIME_API_H__
#define __CUDA_DEVICE_RUNTIME_API_H__

#include "cuda_runtime_api.h"

#if defined(__CUDA__)
#include "coclpy/error_texts.h"

extern "C" {

__device__ __forceinline__ const char* cudaGetErrorName(cudaError_t error) {
  return coclpy_errors::name_of(error);
}

__device__ __forceinline__ const char* cudaGetErrorString(cudaError_t error) {
  return coclpy_errors::text_of(error);
}

__device__ cudaError_t __coclpy_unsupported_dynamic_parallelism();

__device__ __forceinline__ void* cudaGetParameterBuffer(size_t, size_t) {
  __coclpy_unsupported_dynamic_parallelism();
  return 0;
}

__device__ __forceinline__ cudaError_t cudaLaunchDevice(void*, void*, dim3, dim3, unsigned = 0,
                                                        cudaStream_t = 0) {
  return __coclpy_unsupported_dynamic_parallelism();
}

__device__ __forceinline__ cudaError_t cudaDeviceSynchronize() {
  return __coclpy_unsupported_dynamic_parallelism();
}

}  // extern "C"
#endif
#endif
