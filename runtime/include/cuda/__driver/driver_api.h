// Stands in front of CCCL's header of this name, which every Thrust program includes.
//
// That header looks up the driver API in NVIDIA's libcuda.so.1 at run time, which must never see
// our handles, so we point it at our own functions. It also names much of the driver API that we
// lack. Those names are only declared: looking one up makes CCCL throw "Driver does not support
// this API".
#pragma once

#include <cuda.h>
#include <dlfcn.h>
#include <string.h>

typedef struct CUmemPoolHandle_st* CUmemoryPool;
typedef struct CUkern_st* CUkernel;
typedef struct CUlib_st* CUlibrary;
typedef struct CUgraph_st* CUgraph;
typedef struct CUgraphNode_st* CUgraphNode;
typedef void (*CUstreamCallback)(CUstream, CUresult, void*);
struct CUmemPoolProps;
struct CUmemAccessDesc;
struct CUmemLocation;
struct CUlaunchConfig;
struct CUDA_KERNEL_NODE_PARAMS;
union CUkernelNodeAttrValue;
typedef struct alignas(64) CUtensorMap_st {
  cuuint64_t opaque[16];
} CUtensorMap;

enum CUmemPool_attribute : int;
enum CUmemAccess_flags : int;
enum CUlibraryOption : int;
enum CUkernelNodeAttrID : int;
enum CUtensorMapInterleave : int;
enum CUtensorMapSwizzle : int;
enum CUtensorMapL2promotion : int;
enum CUtensorMapFloatOOBfill : int;
enum { CU_GET_PROC_ADDRESS_DEFAULT };
enum { CU_EVENT_WAIT_DEFAULT };

enum CUdriverProcAddressQueryResult {
  CU_GET_PROC_ADDRESS_SUCCESS, CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND, CU_GET_PROC_ADDRESS_VERSION_NOT_SUFFICIENT
};

enum CUpointer_attribute {
  CU_POINTER_ATTRIBUTE_CONTEXT = 1, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_DEVICE_POINTER,
  CU_POINTER_ATTRIBUTE_HOST_POINTER, CU_POINTER_ATTRIBUTE_IS_MANAGED = 8, CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL,
  CU_POINTER_ATTRIBUTE_MAPPED = 13, CU_POINTER_ATTRIBUTE_MEMPOOL_HANDLE = 17
};

enum CUtensorMapDataType {
  CU_TENSOR_MAP_DATA_TYPE_UINT8, CU_TENSOR_MAP_DATA_TYPE_UINT16, CU_TENSOR_MAP_DATA_TYPE_UINT32,
  CU_TENSOR_MAP_DATA_TYPE_INT32, CU_TENSOR_MAP_DATA_TYPE_UINT64, CU_TENSOR_MAP_DATA_TYPE_INT64,
  CU_TENSOR_MAP_DATA_TYPE_FLOAT16, CU_TENSOR_MAP_DATA_TYPE_FLOAT32, CU_TENSOR_MAP_DATA_TYPE_FLOAT64,
  CU_TENSOR_MAP_DATA_TYPE_BFLOAT16, CU_TENSOR_MAP_DATA_TYPE_FLOAT32_FTZ, CU_TENSOR_MAP_DATA_TYPE_TFLOAT32,
  CU_TENSOR_MAP_DATA_TYPE_TFLOAT32_FTZ
};

extern "C" {
// CCCL only takes the types of these, and never calls through them.
typedef CUresult __coclpy_lacking(...);
__coclpy_lacking cuDevicePrimaryCtxGetState, cuDeviceGetDefaultMemPool, cuMemPoolCreate, cuMemPoolDestroy,
    cuMemPoolSetAttribute, cuMemPoolGetAttribute, cuMemPoolSetAccess, cuMemPoolGetAccess, cuMemPoolTrimTo,
    cuMemAllocFromPoolAsync, cuPointerGetAttribute, cuPointerGetAttributes, cuStreamAddCallback, cuStreamGetCtx,
    cuStreamGetPriority, cuStreamGetId, cuKernelGetFunction, cuKernelGetAttribute, cuKernelGetName, cuLibraryLoadData,
    cuLibraryUnload, cuLibraryGetKernel, cuLibraryGetGlobal, cuLibraryGetManaged, cuLaunchKernelEx, cuGraphAddKernelNode,
    cuGraphKernelNodeSetAttribute, cuTensorMapEncodeTiled;
}

inline CUresult __coclpy_find_entry(const char* name, void** entry, int, cuuint64_t, CUdriverProcAddressQueryResult* result) {
#define COCLPY_ENTRY(function) {#function, reinterpret_cast<void*>(function)}
  const struct {
    const char* name;
    void* address;
  } entries[] = {
      COCLPY_ENTRY(cuInit), COCLPY_ENTRY(cuDriverGetVersion), COCLPY_ENTRY(cuDeviceGet), COCLPY_ENTRY(cuDeviceGetCount),
      COCLPY_ENTRY(cuDeviceGetName), COCLPY_ENTRY(cuDeviceGetAttribute), COCLPY_ENTRY(cuDeviceTotalMem),
      COCLPY_ENTRY(cuDeviceCanAccessPeer), COCLPY_ENTRY(cuDevicePrimaryCtxRetain), COCLPY_ENTRY(cuDevicePrimaryCtxRelease),
      COCLPY_ENTRY(cuCtxPushCurrent), COCLPY_ENTRY(cuCtxPopCurrent), COCLPY_ENTRY(cuCtxGetCurrent),
      COCLPY_ENTRY(cuCtxGetDevice), COCLPY_ENTRY(cuMemcpyAsync), COCLPY_ENTRY(cuMemsetD8Async),
      COCLPY_ENTRY(cuMemsetD16Async), COCLPY_ENTRY(cuMemsetD32Async), COCLPY_ENTRY(cuMemAllocManaged),
      COCLPY_ENTRY(cuMemAllocHost), COCLPY_ENTRY(cuMemFree), COCLPY_ENTRY(cuMemFreeAsync), COCLPY_ENTRY(cuMemFreeHost),
      COCLPY_ENTRY(cuStreamCreateWithPriority), COCLPY_ENTRY(cuStreamDestroy), COCLPY_ENTRY(cuStreamSynchronize),
      COCLPY_ENTRY(cuStreamQuery), COCLPY_ENTRY(cuStreamWaitEvent), COCLPY_ENTRY(cuEventCreate),
      COCLPY_ENTRY(cuEventDestroy), COCLPY_ENTRY(cuEventRecord), COCLPY_ENTRY(cuEventQuery),
      COCLPY_ENTRY(cuEventSynchronize), COCLPY_ENTRY(cuEventElapsedTime), COCLPY_ENTRY(cuLaunchHostFunc),
  };
#undef COCLPY_ENTRY
  *entry = nullptr;
  for (const auto& candidate : entries)
    if (strcmp(candidate.name, name) == 0) *entry = candidate.address;
  *result = *entry ? CU_GET_PROC_ADDRESS_SUCCESS : CU_GET_PROC_ADDRESS_VERSION_NOT_SUFFICIENT;
  return CUDA_SUCCESS;
}

// Stands for both dlopen and dlsym: the one symbol that CCCL asks for is cuGetProcAddress.
template <typename... Ignored>
void* __coclpy_entry_finder(Ignored...) { return reinterpret_cast<void*>(__coclpy_find_entry); }

#define cuGetProcAddress __coclpy_find_entry
#define dlopen __coclpy_entry_finder
#define dlsym __coclpy_entry_finder
#include_next <cuda/__driver/driver_api.h>
#undef cuGetProcAddress
#undef dlopen
#undef dlsym
