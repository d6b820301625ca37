/* The CUDA runtime API, for C and C++. */
#ifndef __CUDA_RUNTIME_API_H__
#define __CUDA_RUNTIME_API_H__

#include "driver_functions.h"
#include "driver_types.h"
#include "texture_types.h"

/* The toolkit that coclpy stands in for. The compiler reads these two lines as well. */
#define CUDART_VERSION 12090
#define COCLPY_NVCC_BUILD 86

/* Errors and versions */
COCLPY_API cudaError_t cudaGetLastError(void);
COCLPY_API cudaError_t cudaPeekAtLastError(void);
COCLPY_API const char* cudaGetErrorName(cudaError_t error);
COCLPY_API const char* cudaGetErrorString(cudaError_t error);
COCLPY_API cudaError_t cudaDriverGetVersion(int* version);
COCLPY_API cudaError_t cudaRuntimeGetVersion(int* version);

/* Devices */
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

/* Left out. CUDA's names are declared so that using one gives the reason. */
#define COCLPY_NO_IPC COCLPY_MISSING("sharing device memory between processes; send copies instead")
typedef struct cudaIpcMemHandle_st {
  char reserved[64];
} cudaIpcMemHandle_t, cudaIpcEventHandle_t;
#define cudaIpcMemLazyEnablePeerAccess 0x01
COCLPY_API COCLPY_NO_IPC cudaError_t cudaIpcGetMemHandle(cudaIpcMemHandle_t*, void*);
COCLPY_API COCLPY_NO_IPC cudaError_t cudaIpcOpenMemHandle(void**, cudaIpcMemHandle_t, unsigned);
COCLPY_API COCLPY_NO_IPC cudaError_t cudaIpcCloseMemHandle(void*);
COCLPY_API COCLPY_NO_IPC cudaError_t cudaIpcGetEventHandle(cudaIpcEventHandle_t*, cudaEvent_t);
COCLPY_API COCLPY_NO_IPC cudaError_t cudaIpcOpenEventHandle(cudaEvent_t*, cudaIpcEventHandle_t);

/* Stream capture */
COCLPY_API cudaError_t cudaStreamBeginCapture(cudaStream_t stream, enum cudaStreamCaptureMode mode);
COCLPY_API cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph);
COCLPY_API cudaError_t cudaStreamIsCapturing(cudaStream_t stream,
                                             enum cudaStreamCaptureStatus* status);
COCLPY_API cudaError_t cudaStreamGetCaptureInfo(
    cudaStream_t stream, enum cudaStreamCaptureStatus* status,
    unsigned long long* id COCLPY_DEFAULT(0), cudaGraph_t* graph COCLPY_DEFAULT(0),
    const cudaGraphNode_t** dependencies COCLPY_DEFAULT(0), size_t* count COCLPY_DEFAULT(0));
COCLPY_API cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t stream,
                                                           cudaGraphNode_t* dependencies,
                                                           size_t count,
                                                           unsigned flags COCLPY_DEFAULT(0));
COCLPY_API cudaError_t cudaThreadExchangeStreamCaptureMode(enum cudaStreamCaptureMode* mode);

/* Graphs */
COCLPY_API cudaError_t cudaGraphCreate(cudaGraph_t* graph, unsigned flags);
COCLPY_API cudaError_t cudaGraphClone(cudaGraph_t* clone, cudaGraph_t graph);
COCLPY_API cudaError_t cudaGraphDestroy(cudaGraph_t graph);
COCLPY_API cudaError_t cudaGraphAddKernelNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                              const cudaGraphNode_t* dependencies, size_t count,
                                              const struct cudaKernelNodeParams* launch);
COCLPY_API cudaError_t cudaGraphAddMemcpyNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                              const cudaGraphNode_t* dependencies, size_t count,
                                              const struct cudaMemcpy3DParms* copy);
COCLPY_API cudaError_t cudaGraphAddMemcpyNode1D(cudaGraphNode_t* node, cudaGraph_t graph,
                                                const cudaGraphNode_t* dependencies, size_t count,
                                                void* to, const void* from, size_t size,
                                                enum cudaMemcpyKind kind);
COCLPY_API cudaError_t cudaGraphAddMemsetNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                              const cudaGraphNode_t* dependencies, size_t count,
                                              const struct cudaMemsetParams* fill);
COCLPY_API cudaError_t cudaGraphAddHostNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                            const cudaGraphNode_t* dependencies, size_t count,
                                            const struct cudaHostNodeParams* call);
COCLPY_API cudaError_t cudaGraphAddEmptyNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                             const cudaGraphNode_t* dependencies, size_t count);
COCLPY_API cudaError_t cudaGraphAddChildGraphNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                                  const cudaGraphNode_t* dependencies, size_t count,
                                                  cudaGraph_t child);
COCLPY_API cudaError_t cudaGraphAddEventRecordNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                                   const cudaGraphNode_t* dependencies,
                                                   size_t count, cudaEvent_t event);
COCLPY_API cudaError_t cudaGraphAddEventWaitNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                                 const cudaGraphNode_t* dependencies, size_t count,
                                                 cudaEvent_t event);
COCLPY_API cudaError_t cudaGraphAddMemAllocNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                                const cudaGraphNode_t* dependencies, size_t count,
                                                struct cudaMemAllocNodeParams* allocation);
COCLPY_API cudaError_t cudaGraphAddMemFreeNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                               const cudaGraphNode_t* dependencies, size_t count,
                                               void* pointer);
COCLPY_API cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                                const cudaGraphNode_t* to, size_t count);
COCLPY_API cudaError_t cudaGraphRemoveDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                                   const cudaGraphNode_t* to, size_t count);
COCLPY_API cudaError_t cudaGraphDestroyNode(cudaGraphNode_t node);
COCLPY_API cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count);
COCLPY_API cudaError_t cudaGraphGetRootNodes(cudaGraph_t graph, cudaGraphNode_t* nodes,
                                             size_t* count);
COCLPY_API cudaError_t cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t* from,
                                         cudaGraphNode_t* to, size_t* count);
COCLPY_API cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t* nodes,
                                                    size_t* count);
COCLPY_API cudaError_t cudaGraphNodeGetDependentNodes(cudaGraphNode_t node, cudaGraphNode_t* nodes,
                                                      size_t* count);
COCLPY_API cudaError_t cudaGraphNodeGetType(cudaGraphNode_t node, enum cudaGraphNodeType* type);
COCLPY_API cudaError_t cudaGraphNodeFindInClone(cudaGraphNode_t* found, cudaGraphNode_t node,
                                                cudaGraph_t clone);
COCLPY_API cudaError_t cudaGraphKernelNodeGetParams(cudaGraphNode_t node,
                                                    struct cudaKernelNodeParams* launch);
COCLPY_API cudaError_t cudaGraphKernelNodeSetParams(cudaGraphNode_t node,
                                                    const struct cudaKernelNodeParams* launch);
COCLPY_API cudaError_t cudaGraphMemcpyNodeSetParams(cudaGraphNode_t node,
                                                    const struct cudaMemcpy3DParms* copy);
COCLPY_API cudaError_t cudaGraphMemsetNodeSetParams(cudaGraphNode_t node,
                                                    const struct cudaMemsetParams* fill);
COCLPY_API cudaError_t cudaGraphHostNodeSetParams(cudaGraphNode_t node,
                                                  const struct cudaHostNodeParams* call);
COCLPY_API cudaError_t cudaGraphInstantiate(cudaGraphExec_t* exec, cudaGraph_t graph,
                                            unsigned long long flags COCLPY_DEFAULT(0));
COCLPY_API cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* exec, cudaGraph_t graph,
                                                     unsigned long long flags COCLPY_DEFAULT(0));
COCLPY_API cudaError_t cudaGraphExecKernelNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                                        const struct cudaKernelNodeParams* launch);
COCLPY_API cudaError_t cudaGraphExecMemcpyNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                                        const struct cudaMemcpy3DParms* copy);
COCLPY_API cudaError_t cudaGraphExecMemcpyNodeSetParams1D(cudaGraphExec_t exec,
                                                          cudaGraphNode_t node, void* to,
                                                          const void* from, size_t size,
                                                          enum cudaMemcpyKind kind);
COCLPY_API cudaError_t cudaGraphExecMemsetNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                                        const struct cudaMemsetParams* fill);
COCLPY_API cudaError_t cudaGraphExecHostNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                                      const struct cudaHostNodeParams* call);
COCLPY_API cudaError_t cudaGraphNodeSetEnabled(cudaGraphExec_t exec, cudaGraphNode_t node,
                                               unsigned enabled);
COCLPY_API cudaError_t cudaGraphExecUpdate(cudaGraphExec_t exec, cudaGraph_t graph,
                                           cudaGraphExecUpdateResultInfo* info);
COCLPY_API cudaError_t cudaGraphUpload(cudaGraphExec_t exec, cudaStream_t stream);
COCLPY_API cudaError_t cudaGraphLaunch(cudaGraphExec_t exec, cudaStream_t stream);
COCLPY_API cudaError_t cudaGraphExecDestroy(cudaGraphExec_t exec);

#endif
