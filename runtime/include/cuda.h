/* The CUDA driver API, for C and C++. */
#ifndef __cuda_cuda_h__
#define __cuda_cuda_h__

#ifndef __CUDACC_RTC__
#include <stdlib.h>
#endif

#include "coclpy/driver_array_types.h"
#include "coclpy/driver_graph_types.h"

/* CUDART_VERSION, spelled out for the build tools that read this line as text. */
#undef CUDA_VERSION
#define CUDA_VERSION 12090
#define CUDAAPI
#define CUDA_CB

#define COCLPY_JIT_OPTIONS unsigned count, CUjit_option *options, void **values
#define COCLPY_LIBRARY_OPTIONS                                                           \
  CUjit_option *options, void **values, unsigned count, CUlibraryOption *libraryOptions, \
      void **libraryValues, unsigned libraryCount
#define COCLPY_NEW_NODE \
  CUgraphNode *node, CUgraph graph, const CUgraphNode *dependencies, size_t count
#ifdef __cplusplus
#define COCLPY_ANY_PARAMETERS ...
#else
#define COCLPY_ANY_PARAMETERS
#endif

#define COCLPY_CALL(name, since, ...) COCLPY_API CUresult name(__VA_ARGS__);
#define COCLPY_SECOND(name, since, ...) \
  COCLPY_CALL(name, since, __VA_ARGS__) COCLPY_API CUresult name##_v2(__VA_ARGS__) __asm__(#name);
#define COCLPY_LACKING(name, since) COCLPY_CALL(name, since, COCLPY_ANY_PARAMETERS)
#define COCLPY_LACKING_SECOND(name, since) COCLPY_SECOND(name, since, COCLPY_ANY_PARAMETERS)
#include "coclpy/driver_calls.h"
#include "coclpy/lacking_driver_calls.h"
#undef COCLPY_CALL
#undef COCLPY_SECOND
#undef COCLPY_LACKING
#undef COCLPY_LACKING_SECOND

#define cuGraphInstantiate cuGraphInstantiateWithFlags

#ifdef __cplusplus
/* The form that CUDA 13 introduced. */
extern "C++" inline CUresult cuCtxCreate(CUcontext* context, CUctxCreateParams* parameters,
                                         unsigned flags, CUdevice device) {
  return cuCtxCreate_v4(context, parameters, flags, device);
}
#endif

#endif
