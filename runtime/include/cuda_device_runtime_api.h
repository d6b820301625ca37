// The calls behind launches from a kernel, declared so that such a kernel is refused by name.
#ifndef __CUDA_DEVICE_RUNTIME_API_H__
#define __CUDA_DEVICE_RUNTIME_API_H__

#include "cuda_runtime_api.h"

#if defined(__CUDA__)
extern "C" {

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
