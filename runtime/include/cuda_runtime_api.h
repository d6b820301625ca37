/* The CUDA runtime API, for C and C++. */
#ifndef __CUDA_RUNTIME_API_H__
#define __CUDA_RUNTIME_API_H__

#include "driver_functions.h"
#include "driver_types.h"
#include "texture_types.h"

/* The toolkit that coclpy stands in for. The compiler reads these two lines as well. */
#define CUDART_VERSION 12090
#define COCLPY_NVCC_BUILD 86

/* Objects of release 0.1.0 lay out what these two take differently, and so must not link. */
#define cudaGetDeviceProperties cudaGetDeviceProperties_v2
#define cudaGraphAddMemAllocNode cudaGraphAddMemAllocNode_v2
#define cudaStreamGetCaptureInfo_v2 cudaStreamGetCaptureInfo

/* Errors and versions */
COCLPY_API cudaError_t cudaGetLastError(void);
COCLPY_API cudaError_t cudaPeekAtLastError(void);
COCLPY_API const char* cudaGetErrorName(cudaError_t error);
COCLPY_API const char* cudaGetErrorString(cudaError_t error);
COCLPY_API cudaError_t cudaDriverGetVersion(int* version);
COCLPY_API cudaError_t cudaRuntimeGetVersion(int* version);
COCLPY_API cudaError_t cudaGetDriverEntryPoint(const char* name, void** function,
    unsigned long long flags, enum cudaDriverEntryPointQueryResult* status COCLPY_DEFAULT(0));
COCLPY_API cudaError_t cudaGetDriverEntryPointByVersion(const char* name, void** function,
    unsigned version, unsigned long long flags,
    enum cudaDriverEntryPointQueryResult* status COCLPY_DEFAULT(0));

/* Devices */
COCLPY_API cudaError_t cudaDeviceGetByPCIBusId(int* device, const char* text);
COCLPY_API cudaError_t cudaGetDeviceCount(int* count);
COCLPY_API cudaError_t cudaGetDevice(int* device);
COCLPY_API cudaError_t cudaSetDevice(int device);
COCLPY_API cudaError_t cudaInitDevice(int device, unsigned deviceFlags, unsigned flags);
COCLPY_API cudaError_t cudaChooseDevice(int* device, const struct cudaDeviceProp* wanted);
COCLPY_API cudaError_t cudaGetDeviceProperties(struct cudaDeviceProp* properties, int device);
COCLPY_API cudaError_t cudaDeviceGetAttribute(int* value, enum cudaDeviceAttr attribute,
                                              int device);
COCLPY_API cudaError_t cudaDeviceGetPCIBusId(char* text, int length, int device);
COCLPY_API cudaError_t cudaSetDeviceFlags(unsigned flags);
COCLPY_API cudaError_t cudaGetDeviceFlags(unsigned* flags);
COCLPY_API cudaError_t cudaDeviceSynchronize(void);
COCLPY_API cudaError_t cudaDeviceReset(void);
COCLPY_API cudaError_t cudaDeviceSetLimit(enum cudaLimit limit, size_t value);
COCLPY_API cudaError_t cudaDeviceGetLimit(size_t* value, enum cudaLimit limit);
COCLPY_API cudaError_t cudaDeviceSetCacheConfig(enum cudaFuncCache config);
COCLPY_API cudaError_t cudaDeviceGetCacheConfig(enum cudaFuncCache* config);
COCLPY_API cudaError_t cudaDeviceSetSharedMemConfig(enum cudaSharedMemConfig config);
COCLPY_API cudaError_t cudaDeviceGetSharedMemConfig(enum cudaSharedMemConfig* config);
COCLPY_API cudaError_t cudaCtxResetPersistingL2Cache(void);
COCLPY_API cudaError_t cudaDeviceCanAccessPeer(int* can, int device, int peer);
COCLPY_API cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned flags);
COCLPY_API cudaError_t cudaDeviceDisablePeerAccess(int peer);
COCLPY_API cudaError_t cudaDeviceGetP2PAttribute(int* value, enum cudaDeviceP2PAttr attribute,
                                                 int device, int peer);

/* Allocation */
COCLPY_API cudaError_t cudaMalloc(void** pointer, size_t size);
COCLPY_API cudaError_t cudaMallocPitch(void** pointer, size_t* pitch, size_t width, size_t height);
COCLPY_API cudaError_t cudaMalloc3D(struct cudaPitchedPtr* pointer, struct cudaExtent extent);
COCLPY_API cudaError_t cudaMallocManaged(void** pointer, size_t size,
                                         unsigned flags COCLPY_DEFAULT(cudaMemAttachGlobal));
COCLPY_API cudaError_t cudaFree(void* pointer);
COCLPY_API cudaError_t cudaMallocHost(void** pointer, size_t size);
COCLPY_API cudaError_t cudaHostAlloc(void** pointer, size_t size, unsigned flags);
COCLPY_API cudaError_t cudaFreeHost(void* pointer);
COCLPY_API cudaError_t cudaHostRegister(void* pointer, size_t size, unsigned flags);
COCLPY_API cudaError_t cudaHostUnregister(void* pointer);
COCLPY_API cudaError_t cudaHostGetDevicePointer(void** device, void* host, unsigned flags);
COCLPY_API cudaError_t cudaHostGetFlags(unsigned* flags, void* host);
COCLPY_API cudaError_t cudaMemGetInfo(size_t* available, size_t* total);
COCLPY_API cudaError_t cudaPointerGetAttributes(struct cudaPointerAttributes* attributes,
                                                const void* pointer);
COCLPY_API cudaError_t cudaMemPrefetchAsync(const void* pointer, size_t size, int device,
                                            cudaStream_t stream COCLPY_DEFAULT(0));
COCLPY_API cudaError_t cudaMemPrefetchAsync_v2(const void* pointer, size_t size,
                                               struct cudaMemLocation location, unsigned flags,
                                               cudaStream_t stream COCLPY_DEFAULT(0));
COCLPY_API cudaError_t cudaMemAdvise(const void* pointer, size_t size, enum cudaMemoryAdvise advice,
                                     int device);
COCLPY_API cudaError_t cudaMemAdvise_v2(const void* pointer, size_t size,
                                        enum cudaMemoryAdvise advice,
                                        struct cudaMemLocation location);
COCLPY_API cudaError_t cudaStreamAttachMemAsync(
    cudaStream_t stream, void* pointer, size_t size COCLPY_DEFAULT(0),
    unsigned flags COCLPY_DEFAULT(cudaMemAttachSingle));

/* Stream-ordered allocation */
COCLPY_API cudaError_t cudaMallocAsync(void** pointer, size_t size, cudaStream_t stream);
COCLPY_API cudaError_t cudaMallocFromPoolAsync(void** pointer, size_t size, cudaMemPool_t pool,
                                               cudaStream_t stream);
COCLPY_API cudaError_t cudaFreeAsync(void* pointer, cudaStream_t stream);
COCLPY_API cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t* pool, int device);
COCLPY_API cudaError_t cudaDeviceGetMemPool(cudaMemPool_t* pool, int device);
COCLPY_API cudaError_t cudaDeviceSetMemPool(int device, cudaMemPool_t pool);
COCLPY_API cudaError_t cudaMemPoolCreate(cudaMemPool_t* pool,
                                         const struct cudaMemPoolProps* properties);
COCLPY_API cudaError_t cudaMemPoolDestroy(cudaMemPool_t pool);
COCLPY_API cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t keep);
COCLPY_API cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, enum cudaMemPoolAttr attribute,
                                               void* value);
COCLPY_API cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t pool, enum cudaMemPoolAttr attribute,
                                               void* value);
COCLPY_API cudaError_t cudaMemPoolSetAccess(cudaMemPool_t pool,
                                            const struct cudaMemAccessDesc* access, size_t count);
COCLPY_API cudaError_t cudaMemPoolGetAccess(enum cudaMemAccessFlags* flags, cudaMemPool_t pool,
                                            struct cudaMemLocation* location);

/* Copies and fills */
COCLPY_API cudaError_t cudaMemcpy(void* to, const void* from, size_t size,
                                  enum cudaMemcpyKind kind);
COCLPY_API cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t size,
                                       enum cudaMemcpyKind kind,
                                       cudaStream_t stream COCLPY_DEFAULT(0));
COCLPY_API cudaError_t cudaMemcpy2D(void* to, size_t toPitch, const void* from, size_t fromPitch,
                                    size_t width, size_t height, enum cudaMemcpyKind kind);
COCLPY_API cudaError_t cudaMemcpy2DAsync(void* to, size_t toPitch, const void* from,
                                         size_t fromPitch, size_t width, size_t height,
                                         enum cudaMemcpyKind kind,
                                         cudaStream_t stream COCLPY_DEFAULT(0));
COCLPY_API cudaError_t cudaMemcpy3D(const struct cudaMemcpy3DParms* copy);
COCLPY_API cudaError_t cudaMemcpy3DAsync(const struct cudaMemcpy3DParms* copy,
                                         cudaStream_t stream COCLPY_DEFAULT(0));
COCLPY_API cudaError_t cudaMemcpyPeer(void* to, int toDevice, const void* from, int fromDevice,
                                      size_t size);
COCLPY_API cudaError_t cudaMemcpyPeerAsync(void* to, int toDevice, const void* from, int fromDevice,
                                           size_t size, cudaStream_t stream COCLPY_DEFAULT(0));
COCLPY_API cudaError_t cudaMemset(void* pointer, int value, size_t size);
COCLPY_API cudaError_t cudaMemsetAsync(void* pointer, int value, size_t size,
                                       cudaStream_t stream COCLPY_DEFAULT(0));
COCLPY_API cudaError_t cudaMemset2D(void* pointer, size_t pitch, int value, size_t width,
                                    size_t height);
COCLPY_API cudaError_t cudaMemset2DAsync(void* pointer, size_t pitch, int value, size_t width,
                                         size_t height, cudaStream_t stream COCLPY_DEFAULT(0));
COCLPY_API cudaError_t cudaMemset3D(struct cudaPitchedPtr pointer, int value,
                                    struct cudaExtent extent);
COCLPY_API cudaError_t cudaMemset3DAsync(struct cudaPitchedPtr pointer, int value,
                                         struct cudaExtent extent,
                                         cudaStream_t stream COCLPY_DEFAULT(0));

/* Symbols */
COCLPY_API cudaError_t cudaGetSymbolAddress(void** pointer, const void* symbol);
COCLPY_API cudaError_t cudaGetSymbolSize(size_t* size, const void* symbol);
COCLPY_API cudaError_t cudaMemcpyToSymbol(
    const void* symbol, const void* from, size_t size, size_t offset COCLPY_DEFAULT(0),
    enum cudaMemcpyKind kind COCLPY_DEFAULT(cudaMemcpyHostToDevice));
COCLPY_API cudaError_t cudaMemcpyFromSymbol(
    void* to, const void* symbol, size_t size, size_t offset COCLPY_DEFAULT(0),
    enum cudaMemcpyKind kind COCLPY_DEFAULT(cudaMemcpyDeviceToHost));
COCLPY_API cudaError_t cudaMemcpyToSymbolAsync(const void* symbol, const void* from, size_t size,
                                               size_t offset, enum cudaMemcpyKind kind,
                                               cudaStream_t stream COCLPY_DEFAULT(0));
COCLPY_API cudaError_t cudaMemcpyFromSymbolAsync(void* to, const void* symbol, size_t size,
                                                 size_t offset, enum cudaMemcpyKind kind,
                                                 cudaStream_t stream COCLPY_DEFAULT(0));

/* Streams */
COCLPY_API cudaError_t cudaStreamCreate(cudaStream_t* stream);
COCLPY_API cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags);
COCLPY_API cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags,
                                                    int priority);
COCLPY_API cudaError_t cudaStreamDestroy(cudaStream_t stream);
COCLPY_API cudaError_t cudaStreamSynchronize(cudaStream_t stream);
COCLPY_API cudaError_t cudaStreamQuery(cudaStream_t stream);
COCLPY_API cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event,
                                           unsigned flags COCLPY_DEFAULT(0));
COCLPY_API cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned* flags);
COCLPY_API cudaError_t cudaStreamGetPriority(cudaStream_t stream, int* priority);
COCLPY_API cudaError_t cudaStreamGetDevice(cudaStream_t stream, int* device);
COCLPY_API cudaError_t cudaStreamGetId(cudaStream_t stream, unsigned long long* id);
COCLPY_API cudaError_t cudaStreamSetAttribute(cudaStream_t stream, cudaStreamAttrID attribute,
                                              const cudaStreamAttrValue* value);
COCLPY_API cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest);
COCLPY_API cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback,
                                             void* userData, unsigned flags);
COCLPY_API cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function,
                                          void* userData);

/* Events */
COCLPY_API cudaError_t cudaEventCreate(cudaEvent_t* event);
COCLPY_API cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags);
COCLPY_API cudaError_t cudaEventDestroy(cudaEvent_t event);
COCLPY_API cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream COCLPY_DEFAULT(0));
COCLPY_API cudaError_t cudaEventRecordWithFlags(cudaEvent_t event,
                                                cudaStream_t stream COCLPY_DEFAULT(0),
                                                unsigned flags COCLPY_DEFAULT(0));
COCLPY_API cudaError_t cudaEventQuery(cudaEvent_t event);
COCLPY_API cudaError_t cudaEventSynchronize(cudaEvent_t event);
COCLPY_API cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start,
                                            cudaEvent_t end);

/* Kernels */
COCLPY_API cudaError_t cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                                        size_t sharedBytes, cudaStream_t stream);
COCLPY_API cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* config, const void* kernel,
                                           void** arguments);
COCLPY_API cudaError_t cudaLaunchCooperativeKernel(const void* kernel, dim3 grid, dim3 block,
                                                   void** arguments, size_t sharedBytes,
                                                   cudaStream_t stream);
COCLPY_API cudaError_t cudaFuncGetAttributes(struct cudaFuncAttributes* attributes,
                                             const void* kernel);
COCLPY_API cudaError_t cudaFuncSetAttribute(const void* kernel, enum cudaFuncAttribute attribute,
                                            int value);
COCLPY_API cudaError_t cudaFuncSetCacheConfig(const void* kernel, enum cudaFuncCache config);
COCLPY_API cudaError_t cudaFuncSetSharedMemConfig(const void* kernel,
                                                  enum cudaSharedMemConfig config);
COCLPY_API cudaError_t cudaGetFuncBySymbol(cudaFunction_t* function, const void* kernel);
COCLPY_API cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(
    int* blocks, const void* kernel, int blockSize, size_t sharedBytes);
COCLPY_API cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
    int* blocks, const void* kernel, int blockSize, size_t sharedBytes, unsigned flags);
COCLPY_API cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(
    size_t* sharedBytes, const void* kernel, int blocks, int blockSize);
COCLPY_API cudaError_t cudaOccupancyMaxActiveClusters(int* clusters, const void* kernel,
                                                      const cudaLaunchConfig_t* config);
/* Behind the cudaOccupancyMaxPotentialBlockSize templates. */
COCLPY_API cudaError_t coclpyBestBlockSize(int* minGridSize, int* blockSize, const void* kernel,
                                           size_t (*sharedBytes)(void* context, int blockSize),
                                           void* context, int limit);
/* The compiler turns <<<...>>> into this call. */
COCLPY_API unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block,
                                                size_t sharedBytes COCLPY_DEFAULT(0),
                                                cudaStream_t stream COCLPY_DEFAULT(0));

/* Forms that CUDA has dropped and old code still uses */
COCLPY_API cudaError_t cudaConfigureCall(dim3 grid, dim3 block,
                                         size_t sharedBytes COCLPY_DEFAULT(0),
                                         cudaStream_t stream COCLPY_DEFAULT(0));
COCLPY_API cudaError_t cudaSetupArgument(const void* argument, size_t size, size_t offset);
COCLPY_API cudaError_t cudaLaunch(const void* kernel);
COCLPY_API cudaError_t cudaThreadSynchronize(void);
COCLPY_API cudaError_t cudaThreadExit(void);
COCLPY_API cudaError_t cudaThreadSetLimit(enum cudaLimit limit, size_t value);
COCLPY_API cudaError_t cudaThreadGetLimit(size_t* value, enum cudaLimit limit);
COCLPY_API cudaError_t cudaThreadSetCacheConfig(enum cudaFuncCache config);

/* Sharing with other processes. On a GPU these return cudaErrorNotSupported. */
typedef struct cudaIpcMemHandle_st {
  char reserved[64];
} cudaIpcMemHandle_t, cudaIpcEventHandle_t;
typedef struct cudaMemPoolPtrExportData {
  unsigned char reserved[64];
} cudaMemPoolPtrExportData;
#define cudaIpcMemLazyEnablePeerAccess 0x01
COCLPY_API cudaError_t cudaIpcGetMemHandle(cudaIpcMemHandle_t*, void*);
COCLPY_API cudaError_t cudaIpcOpenMemHandle(void**, cudaIpcMemHandle_t, unsigned);
COCLPY_API cudaError_t cudaIpcCloseMemHandle(void*);
COCLPY_API cudaError_t cudaIpcGetEventHandle(cudaIpcEventHandle_t*, cudaEvent_t);
COCLPY_API cudaError_t cudaIpcOpenEventHandle(cudaEvent_t*, cudaIpcEventHandle_t);
COCLPY_API cudaError_t cudaMemPoolExportToShareableHandle(void*, cudaMemPool_t,
                                                          enum cudaMemAllocationHandleType, unsigned);
COCLPY_API cudaError_t cudaMemPoolImportFromShareableHandle(cudaMemPool_t*, void*,
                                                            enum cudaMemAllocationHandleType, unsigned);
COCLPY_API cudaError_t cudaMemPoolExportPointer(struct cudaMemPoolPtrExportData*, void*);
COCLPY_API cudaError_t cudaMemPoolImportPointer(void**, cudaMemPool_t,
                                                struct cudaMemPoolPtrExportData*);

#include "coclpy/graph_calls.h"

#endif
