/* cuFFT's extensions. Several devices and half precision give CUFFT_NOT_SUPPORTED. */
#pragma once

#include "cufft.h"

#define MAX_CUDA_DESCRIPTOR_GPUS 64

typedef enum cufftXtSubFormat_t {
  CUFFT_XT_FORMAT_INPUT, CUFFT_XT_FORMAT_OUTPUT, CUFFT_XT_FORMAT_INPLACE, CUFFT_XT_FORMAT_INPLACE_SHUFFLED,
  CUFFT_XT_FORMAT_1D_INPUT_SHUFFLED
} cufftXtSubFormat;
typedef enum cufftXtCopyType_t {
  CUFFT_COPY_HOST_TO_DEVICE, CUFFT_COPY_DEVICE_TO_HOST, CUFFT_COPY_DEVICE_TO_DEVICE
} cufftXtCopyType;
typedef enum cufftXtCallbackType_t {
  CUFFT_CB_LD_COMPLEX, CUFFT_CB_LD_COMPLEX_DOUBLE, CUFFT_CB_LD_REAL, CUFFT_CB_LD_REAL_DOUBLE, CUFFT_CB_ST_COMPLEX,
  CUFFT_CB_ST_COMPLEX_DOUBLE, CUFFT_CB_ST_REAL, CUFFT_CB_ST_REAL_DOUBLE, CUFFT_CB_UNDEFINED
} cufftXtCallbackType;
typedef enum libFormat_t {
  LIB_FORMAT_CUFFT, LIB_FORMAT_UNDEFINED
} libFormat;

#define COCLPY_CALLBACK_TYPES(L, T) \
  typedef T (*cufftCallbackLoad##L)(void* in, size_t offset, void* info, void* shared); \
  typedef void (*cufftCallbackStore##L)(void* out, size_t offset, T element, void* info, void* shared);
COCLPY_CALLBACK_TYPES(C, cufftComplex)
COCLPY_CALLBACK_TYPES(Z, cufftDoubleComplex)
COCLPY_CALLBACK_TYPES(R, cufftReal)
COCLPY_CALLBACK_TYPES(D, cufftDoubleReal)
#undef COCLPY_CALLBACK_TYPES

typedef struct cudaXtDesc_t {
  int version, nGPUs, GPUs[MAX_CUDA_DESCRIPTOR_GPUS];
  void* data[MAX_CUDA_DESCRIPTOR_GPUS];
  size_t size[MAX_CUDA_DESCRIPTOR_GPUS];
  void* cudaXtState;
} cudaXtDesc;

typedef struct cudaLibXtDesc_t {
  int version;
  cudaXtDesc* descriptor;
  libFormat library;
  int subFormat;
  void* libDescriptor;
} cudaLibXtDesc;

#define COCLPY_CUFFT_EXTENSIONS(ROW) \
  ROW(cufftXtMakePlanMany, make_typed, cufftHandle plan, int rank, long long* n, long long* inembed, \
      long long istride, long long idist, cudaDataType inputType, long long* onembed, long long ostride, \
      long long odist, cudaDataType outputType, long long batch, size_t* workSize, cudaDataType executionType) \
  ROW(cufftXtExec, execute, cufftHandle plan, void* in, void* out, int direction) \
  ROW(cufftXtSetCallback, refuse_callbacks, cufftHandle plan, void** callbacks, cufftXtCallbackType type, \
      void** data) \
  ROW(coclpyFftSetCallback, set_callback, cufftHandle plan, void** callbacks, cufftXtCallbackType type, void** data, \
      const void* kernel) \
  ROW(cufftXtClearCallback, clear_callback, cufftHandle plan, cufftXtCallbackType type) \
  ROW(cufftXtSetCallbackSharedSize, set_callback_shared_size, cufftHandle plan, cufftXtCallbackType type, size_t bytes) \
  ROW(cufftXtSetGPUs, refuse_devices, cufftHandle plan, int count, int* devices) \
  ROW(cufftXtSetWorkArea, refuse_devices, cufftHandle plan, void** areas) \
  ROW(cufftXtMalloc, refuse_devices, cufftHandle plan, cudaLibXtDesc** array, cufftXtSubFormat format) \
  ROW(cufftXtFree, refuse_devices, cudaLibXtDesc* array) \
  ROW(cufftXtMemcpy, refuse_devices, cufftHandle plan, void* to, void* from, cufftXtCopyType type) \
  ROW(cufftXtExecDescriptorC2C, refuse_devices, cufftHandle plan, cudaLibXtDesc* in, cudaLibXtDesc* out, \
      int direction) \
  ROW(cufftXtExecDescriptorZ2Z, refuse_devices, cufftHandle plan, cudaLibXtDesc* in, cudaLibXtDesc* out, \
      int direction)

#define COCLPY_DECLARE(name, work, ...) COCLPY_API cufftResult name(__VA_ARGS__);
COCLPY_CUFFT_EXTENSIONS(COCLPY_DECLARE)
#undef COCLPY_DECLARE

#include "coclpy/fft_callbacks.h"
