/* The core of the CUDA driver API, for C and C++. */
#ifndef __cuda_cuda_h__
#define __cuda_cuda_h__

#include <stdlib.h>

#include "coclpy/api.h"

/* CUDART_VERSION, spelled out for the build tools that read this line as text. */
#undef CUDA_VERSION
#define CUDA_VERSION 12090
#define CUDAAPI
#define CUDA_CB

typedef enum cudaError_enum {
  CUDA_SUCCESS = 0,
#define COCLPY_ROW(name, driver_name, code, text) CUDA_ERROR_##driver_name = code,
#include "coclpy/error_list.h"
#undef COCLPY_ROW
  CUDA_ERROR_CONTEXT_ALREADY_CURRENT = 202
} CUresult;

typedef enum CUdevice_attribute_enum {
#define COCLPY_ROW(name, driver_name, number, field) CU_DEVICE_ATTRIBUTE_##driver_name = number,
#include "coclpy/attribute_list.h"
#undef COCLPY_ROW
  CU_DEVICE_ATTRIBUTE_MAX,
  CU_DEVICE_ATTRIBUTE_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED = 102
} CUdevice_attribute;

typedef uint32_t cuuint32_t;
typedef uint64_t cuuint64_t;
typedef int CUdevice;
typedef unsigned long long CUdeviceptr;
typedef struct CUctx_st* CUcontext;
typedef struct CUmod_st* CUmodule;
typedef struct CUfunc_st* CUfunction;
typedef struct CUstream_st* CUstream;
typedef struct CUevent_st* CUevent;
typedef struct CUarray_st* CUarray;
typedef struct CUuuid_st CUuuid;
typedef struct CUctxCreateParams_st {
  void* execAffinityParams;
  int numExecAffinityParams;
  void* cigParams;
} CUctxCreateParams;
typedef void (*CUhostFn)(void* userData);
typedef size_t (*CUoccupancyB2DSize)(int blockSize);

typedef enum CUctx_flags_enum {
  CU_CTX_SCHED_AUTO = 0,
  CU_CTX_SCHED_SPIN = 1,
  CU_CTX_SCHED_YIELD = 2,
  CU_CTX_SCHED_BLOCKING_SYNC = 4,
  CU_CTX_BLOCKING_SYNC = 4,
  CU_CTX_MAP_HOST = 8,
  CU_CTX_LMEM_RESIZE_TO_MAX = 16
} CUctx_flags;

typedef enum CUstream_flags_enum { CU_STREAM_DEFAULT, CU_STREAM_NON_BLOCKING } CUstream_flags;

typedef enum CUevent_flags_enum {
  CU_EVENT_DEFAULT,
  CU_EVENT_BLOCKING_SYNC,
  CU_EVENT_DISABLE_TIMING
} CUevent_flags;

typedef enum CUmemAttach_flags_enum {
  CU_MEM_ATTACH_GLOBAL = 1,
  CU_MEM_ATTACH_HOST = 2,
  CU_MEM_ATTACH_SINGLE = 4
} CUmemAttach_flags;

typedef enum CUcomputemode_enum {
  CU_COMPUTEMODE_DEFAULT = 0,
  CU_COMPUTEMODE_PROHIBITED = 2,
  CU_COMPUTEMODE_EXCLUSIVE_PROCESS = 3
} CUcomputemode;

typedef enum CUmemorytype_enum {
  CU_MEMORYTYPE_HOST = 1,
  CU_MEMORYTYPE_DEVICE,
  CU_MEMORYTYPE_ARRAY,
  CU_MEMORYTYPE_UNIFIED
} CUmemorytype;

typedef enum CUlimit_enum {
  CU_LIMIT_STACK_SIZE,
  CU_LIMIT_PRINTF_FIFO_SIZE,
  CU_LIMIT_MALLOC_HEAP_SIZE
} CUlimit;

typedef enum CUfunc_cache_enum {
  CU_FUNC_CACHE_PREFER_NONE,
  CU_FUNC_CACHE_PREFER_SHARED,
  CU_FUNC_CACHE_PREFER_L1,
  CU_FUNC_CACHE_PREFER_EQUAL
} CUfunc_cache;

typedef enum CUfunction_attribute_enum {
  CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK,
  CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES,
  CU_FUNC_ATTRIBUTE_CONST_SIZE_BYTES,
  CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES,
  CU_FUNC_ATTRIBUTE_NUM_REGS,
  CU_FUNC_ATTRIBUTE_PTX_VERSION,
  CU_FUNC_ATTRIBUTE_BINARY_VERSION,
  CU_FUNC_ATTRIBUTE_CACHE_MODE_CA,
  CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
  CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT
} CUfunction_attribute;

typedef enum CUjit_option_enum {
  CU_JIT_MAX_REGISTERS,
  CU_JIT_THREADS_PER_BLOCK,
  CU_JIT_WALL_TIME,
  CU_JIT_INFO_LOG_BUFFER,
  CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES,
  CU_JIT_ERROR_LOG_BUFFER,
  CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES,
  CU_JIT_OPTIMIZATION_LEVEL,
  CU_JIT_TARGET_FROM_CUCONTEXT,
  CU_JIT_TARGET,
  CU_JIT_FALLBACK_STRATEGY,
  CU_JIT_GENERATE_DEBUG_INFO,
  CU_JIT_LOG_VERBOSE,
  CU_JIT_GENERATE_LINE_INFO
} CUjit_option;

typedef struct CUDA_MEMCPY2D_st {
  size_t srcXInBytes, srcY;
  CUmemorytype srcMemoryType;
  const void* srcHost;
  CUdeviceptr srcDevice;
  CUarray srcArray;
  size_t srcPitch;
  size_t dstXInBytes, dstY;
  CUmemorytype dstMemoryType;
  void* dstHost;
  CUdeviceptr dstDevice;
  CUarray dstArray;
  size_t dstPitch;
  size_t WidthInBytes, Height;
} CUDA_MEMCPY2D;

typedef unsigned long long CUmemGenericAllocationHandle;

typedef enum CUmemAllocationType_enum {
  CU_MEM_ALLOCATION_TYPE_INVALID,
  CU_MEM_ALLOCATION_TYPE_PINNED
} CUmemAllocationType;

typedef enum CUmemAllocationHandleType_enum {
  CU_MEM_HANDLE_TYPE_NONE = 0,
  CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR = 1,
  CU_MEM_HANDLE_TYPE_WIN32 = 2,
  CU_MEM_HANDLE_TYPE_WIN32_KMT = 4,
  CU_MEM_HANDLE_TYPE_FABRIC = 8
} CUmemAllocationHandleType;

typedef enum CUmemLocationType_enum {
  CU_MEM_LOCATION_TYPE_INVALID,
  CU_MEM_LOCATION_TYPE_DEVICE,
  CU_MEM_LOCATION_TYPE_HOST,
  CU_MEM_LOCATION_TYPE_HOST_NUMA,
  CU_MEM_LOCATION_TYPE_HOST_NUMA_CURRENT
} CUmemLocationType;

typedef enum CUmemAccess_flags_enum {
  CU_MEM_ACCESS_FLAGS_PROT_NONE = 0,
  CU_MEM_ACCESS_FLAGS_PROT_READ = 1,
  CU_MEM_ACCESS_FLAGS_PROT_READWRITE = 3
} CUmemAccess_flags;

typedef enum CUmemAllocationGranularity_flags_enum {
  CU_MEM_ALLOC_GRANULARITY_MINIMUM,
  CU_MEM_ALLOC_GRANULARITY_RECOMMENDED
} CUmemAllocationGranularity_flags;

typedef enum CUmemAllocationCompType_enum {
  CU_MEM_ALLOCATION_COMP_NONE,
  CU_MEM_ALLOCATION_COMP_GENERIC
} CUmemAllocationCompType;

typedef struct CUmemLocation_st {
  CUmemLocationType type;
  int id;
} CUmemLocation;

typedef struct CUmemAllocationProp_st {
  CUmemAllocationType type;
  CUmemAllocationHandleType requestedHandleTypes;
  CUmemLocation location;
  void* win32HandleMetaData;
  struct {
    unsigned char compressionType, gpuDirectRDMACapable;
    unsigned short usage;
    unsigned char reserved[4];
  } allocFlags;
} CUmemAllocationProp;

typedef struct CUmemAccessDesc_st {
  CUmemLocation location;
  CUmemAccess_flags flags;
} CUmemAccessDesc;

#define CU_STREAM_LEGACY ((CUstream)0x1)
#define CU_STREAM_PER_THREAD ((CUstream)0x2)
#define CU_MEMHOSTALLOC_PORTABLE 0x01
#define CU_MEMHOSTALLOC_DEVICEMAP 0x02
#define CU_MEMHOSTALLOC_WRITECOMBINED 0x04
#define CU_MEMHOSTREGISTER_PORTABLE 0x01
#define CU_MEMHOSTREGISTER_DEVICEMAP 0x02
#define CU_LAUNCH_PARAM_END ((void*)0x00)
#define CU_LAUNCH_PARAM_BUFFER_POINTER ((void*)0x01)
#define CU_LAUNCH_PARAM_BUFFER_SIZE ((void*)0x02)

/* Start-up and devices */
COCLPY_API CUresult cuInit(unsigned flags);
COCLPY_API CUresult cuDriverGetVersion(int* version);
COCLPY_API CUresult cuGetErrorName(CUresult error, const char** name);
COCLPY_API CUresult cuGetErrorString(CUresult error, const char** text);
COCLPY_API CUresult cuDeviceGet(CUdevice* device, int ordinal);
COCLPY_API CUresult cuDeviceGetCount(int* count);
COCLPY_API CUresult cuDeviceGetName(char* name, int length, CUdevice device);
COCLPY_API CUresult cuDeviceGetUuid(CUuuid* uuid, CUdevice device);
#define cuDeviceGetUuid_v2 cuDeviceGetUuid
COCLPY_API CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute attribute, CUdevice device);
COCLPY_API CUresult cuDeviceComputeCapability(int* major, int* minor, CUdevice device);
COCLPY_API CUresult cuDeviceTotalMem(size_t* bytes, CUdevice device);
COCLPY_API CUresult cuDeviceCanAccessPeer(int* can, CUdevice device, CUdevice peer);

/* Contexts. All the contexts of one device share its memory and streams. */
COCLPY_API CUresult cuCtxCreate(CUcontext* context, unsigned flags, CUdevice device);
COCLPY_API CUresult cuCtxDestroy(CUcontext context);
COCLPY_API CUresult cuCtxPushCurrent(CUcontext context);
COCLPY_API CUresult cuCtxPopCurrent(CUcontext* context);
COCLPY_API CUresult cuCtxSetCurrent(CUcontext context);
COCLPY_API CUresult cuCtxGetCurrent(CUcontext* context);
COCLPY_API CUresult cuCtxGetDevice(CUdevice* device);
COCLPY_API CUresult cuCtxSynchronize(void);
COCLPY_API CUresult cuCtxSetLimit(CUlimit limit, size_t value);
COCLPY_API CUresult cuCtxGetLimit(size_t* value, CUlimit limit);
COCLPY_API CUresult cuDevicePrimaryCtxRetain(CUcontext* context, CUdevice device);
COCLPY_API CUresult cuDevicePrimaryCtxRelease(CUdevice device);
COCLPY_API CUresult cuDevicePrimaryCtxReset(CUdevice device);

/* Modules: what `coclpy-nvcc -fatbin`, `-cubin` or `-ptx` wrote */
COCLPY_API CUresult cuModuleLoad(CUmodule* module, const char* path);
COCLPY_API CUresult cuModuleLoadData(CUmodule* module, const void* image);
COCLPY_API CUresult cuModuleLoadDataEx(CUmodule* module, const void* image, unsigned count,
                                       CUjit_option* options, void** values);
COCLPY_API CUresult cuModuleLoadFatBinary(CUmodule* module, const void* image);
COCLPY_API CUresult cuModuleUnload(CUmodule module);
COCLPY_API CUresult cuModuleGetFunction(CUfunction* function, CUmodule module, const char* name);
COCLPY_API CUresult cuModuleGetGlobal(CUdeviceptr* pointer, size_t* size, CUmodule module,
                                      const char* name);

/* Kernels */
COCLPY_API CUresult cuLaunchKernel(CUfunction function, unsigned gridX, unsigned gridY,
                                   unsigned gridZ, unsigned blockX, unsigned blockY,
                                   unsigned blockZ, unsigned sharedBytes, CUstream stream,
                                   void** arguments, void** extra);
COCLPY_API CUresult cuLaunchHostFunc(CUstream stream, CUhostFn function, void* userData);
COCLPY_API CUresult cuFuncGetAttribute(int* value, CUfunction_attribute attribute,
                                       CUfunction function);
COCLPY_API CUresult cuFuncSetAttribute(CUfunction function, CUfunction_attribute attribute,
                                       int value);
COCLPY_API CUresult cuFuncSetCacheConfig(CUfunction function, CUfunc_cache config);
COCLPY_API CUresult cuOccupancyMaxActiveBlocksPerMultiprocessor(
    int* blocks, CUfunction function, int blockSize, size_t sharedBytes);
COCLPY_API CUresult cuOccupancyMaxPotentialBlockSize(int* minGridSize, int* blockSize,
                                                     CUfunction function,
                                                     CUoccupancyB2DSize sharedBytesFor,
                                                     size_t sharedBytes, int limit);

/* Memory */
COCLPY_API CUresult cuMemGetInfo(size_t* available, size_t* total);
COCLPY_API CUresult cuMemAlloc(CUdeviceptr* pointer, size_t size);
COCLPY_API CUresult cuMemAllocPitch(CUdeviceptr* pointer, size_t* pitch, size_t width,
                                    size_t height, unsigned elementSize);
COCLPY_API CUresult cuMemAllocManaged(CUdeviceptr* pointer, size_t size, unsigned flags);
COCLPY_API CUresult cuMemAllocAsync(CUdeviceptr* pointer, size_t size, CUstream stream);
COCLPY_API CUresult cuMemFree(CUdeviceptr pointer);
COCLPY_API CUresult cuMemFreeAsync(CUdeviceptr pointer, CUstream stream);
COCLPY_API CUresult cuMemGetAddressRange(CUdeviceptr* base, size_t* size, CUdeviceptr pointer);
COCLPY_API CUresult cuMemAllocHost(void** pointer, size_t size);
COCLPY_API CUresult cuMemHostAlloc(void** pointer, size_t size, unsigned flags);
COCLPY_API CUresult cuMemFreeHost(void* pointer);
COCLPY_API CUresult cuMemHostRegister(void* pointer, size_t size, unsigned flags);
COCLPY_API CUresult cuMemHostUnregister(void* pointer);
COCLPY_API CUresult cuMemHostGetDevicePointer(CUdeviceptr* device, void* host, unsigned flags);
COCLPY_API CUresult cuMemcpy(CUdeviceptr to, CUdeviceptr from, size_t size);
COCLPY_API CUresult cuMemcpyHtoD(CUdeviceptr to, const void* from, size_t size);
COCLPY_API CUresult cuMemcpyDtoH(void* to, CUdeviceptr from, size_t size);
COCLPY_API CUresult cuMemcpyDtoD(CUdeviceptr to, CUdeviceptr from, size_t size);
COCLPY_API CUresult cuMemcpy2D(const CUDA_MEMCPY2D* copy);
COCLPY_API CUresult cuMemcpyAsync(CUdeviceptr to, CUdeviceptr from, size_t size, CUstream stream);
COCLPY_API CUresult cuMemcpyHtoDAsync(CUdeviceptr to, const void* from, size_t size,
                                      CUstream stream);
COCLPY_API CUresult cuMemcpyDtoHAsync(void* to, CUdeviceptr from, size_t size, CUstream stream);
COCLPY_API CUresult cuMemcpyDtoDAsync(CUdeviceptr to, CUdeviceptr from, size_t size,
                                      CUstream stream);
COCLPY_API CUresult cuMemcpy2DAsync(const CUDA_MEMCPY2D* copy, CUstream stream);
COCLPY_API CUresult cuMemsetD8(CUdeviceptr to, unsigned char value, size_t count);
COCLPY_API CUresult cuMemsetD16(CUdeviceptr to, unsigned short value, size_t count);
COCLPY_API CUresult cuMemsetD32(CUdeviceptr to, unsigned value, size_t count);
COCLPY_API CUresult cuMemsetD8Async(CUdeviceptr to, unsigned char value, size_t count,
                                    CUstream stream);
COCLPY_API CUresult cuMemsetD16Async(CUdeviceptr to, unsigned short value, size_t count,
                                     CUstream stream);
COCLPY_API CUresult cuMemsetD32Async(CUdeviceptr to, unsigned value, size_t count, CUstream stream);

/* Virtual memory */
COCLPY_API CUresult cuMemGetAllocationGranularity(size_t* granularity,
                                                  const CUmemAllocationProp* properties,
                                                  CUmemAllocationGranularity_flags option);
COCLPY_API CUresult cuMemAddressReserve(CUdeviceptr* pointer, size_t size, size_t alignment,
                                        CUdeviceptr wanted, unsigned long long flags);
COCLPY_API CUresult cuMemAddressFree(CUdeviceptr pointer, size_t size);
COCLPY_API CUresult cuMemCreate(CUmemGenericAllocationHandle* handle, size_t size,
                                const CUmemAllocationProp* properties, unsigned long long flags);
COCLPY_API CUresult cuMemRelease(CUmemGenericAllocationHandle handle);
COCLPY_API CUresult cuMemMap(CUdeviceptr pointer, size_t size, size_t offset,
                             CUmemGenericAllocationHandle handle, unsigned long long flags);
COCLPY_API CUresult cuMemUnmap(CUdeviceptr pointer, size_t size);
COCLPY_API CUresult cuMemSetAccess(CUdeviceptr pointer, size_t size, const CUmemAccessDesc* access,
                                   size_t count);
COCLPY_API CUresult cuMemGetAccess(unsigned long long* flags, const CUmemLocation* location,
                                   CUdeviceptr pointer);
COCLPY_API CUresult cuMemGetAllocationPropertiesFromHandle(CUmemAllocationProp* properties,
                                                           CUmemGenericAllocationHandle handle);
COCLPY_API CUresult cuMemRetainAllocationHandle(CUmemGenericAllocationHandle* handle, void* pointer);

/* Streams and events */
COCLPY_API CUresult cuStreamCreate(CUstream* stream, unsigned flags);
COCLPY_API CUresult cuStreamCreateWithPriority(CUstream* stream, unsigned flags, int priority);
COCLPY_API CUresult cuStreamDestroy(CUstream stream);
COCLPY_API CUresult cuStreamSynchronize(CUstream stream);
COCLPY_API CUresult cuStreamQuery(CUstream stream);
COCLPY_API CUresult cuStreamWaitEvent(CUstream stream, CUevent event, unsigned flags);
COCLPY_API CUresult cuEventCreate(CUevent* event, unsigned flags);
COCLPY_API CUresult cuEventDestroy(CUevent event);
COCLPY_API CUresult cuEventRecord(CUevent event, CUstream stream);
COCLPY_API CUresult cuEventQuery(CUevent event);
COCLPY_API CUresult cuEventSynchronize(CUevent event);
COCLPY_API CUresult cuEventElapsedTime(float* milliseconds, CUevent start, CUevent end);


#ifdef __cplusplus
/* The form that CUDA 13 introduced. */
extern "C++" inline CUresult cuCtxCreate(CUcontext* context, CUctxCreateParams* parameters,
                                         unsigned flags, CUdevice device) {
  if (parameters && (parameters->numExecAffinityParams || parameters->cigParams))
    return CUDA_ERROR_NOT_SUPPORTED;
  return cuCtxCreate(context, flags, device);
}
#endif

#endif
