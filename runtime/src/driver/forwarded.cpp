// The driver API's calls that are runtime calls under another name. The two share their error
// codes, their streams, their events and their graphs.
#include "coclpy/signatures.h"
#include "driver/driver.h"

#define COCLPY_RENAMED(call, twin, count)                                               \
  CUresult cu##call(COCLPY_EACH_##count(COCLPY_PARAMETER, cu##call)) {                  \
    return coclpy::forward(cuda##twin, COCLPY_EACH_##count(COCLPY_ARGUMENT, cu##call)); \
  }
#define COCLPY_SAME(call, count) COCLPY_RENAMED(call, call, count)

// clang-format off
COCLPY_SAME(DriverGetVersion, 1) COCLPY_RENAMED(DeviceGetCount, GetDeviceCount, 1)
COCLPY_SAME(DeviceGetAttribute, 3) COCLPY_SAME(DeviceCanAccessPeer, 3)
COCLPY_SAME(DeviceGetPCIBusId, 3) COCLPY_SAME(DeviceGetByPCIBusId, 2)
COCLPY_SAME(DeviceGetP2PAttribute, 4) COCLPY_RENAMED(CtxSetLimit, DeviceSetLimit, 2)
COCLPY_RENAMED(CtxGetLimit, DeviceGetLimit, 2)
COCLPY_RENAMED(CtxGetCacheConfig, DeviceGetCacheConfig, 1)
COCLPY_RENAMED(CtxSetCacheConfig, DeviceSetCacheConfig, 1)
COCLPY_RENAMED(CtxGetSharedMemConfig, DeviceGetSharedMemConfig, 1)
COCLPY_RENAMED(CtxSetSharedMemConfig, DeviceSetSharedMemConfig, 1)
COCLPY_RENAMED(CtxGetStreamPriorityRange, DeviceGetStreamPriorityRange, 2)
COCLPY_SAME(LaunchHostFunc, 3) COCLPY_SAME(FuncSetAttribute, 3) COCLPY_SAME(FuncSetCacheConfig, 2)
COCLPY_SAME(FuncSetSharedMemConfig, 2) COCLPY_SAME(OccupancyMaxActiveBlocksPerMultiprocessor, 4)
COCLPY_SAME(OccupancyMaxActiveBlocksPerMultiprocessorWithFlags, 5)
COCLPY_SAME(OccupancyAvailableDynamicSMemPerBlock, 4) COCLPY_SAME(MemGetInfo, 2)
COCLPY_RENAMED(MemAllocAsync, MallocAsync, 3)
COCLPY_RENAMED(MemAllocFromPoolAsync, MallocFromPoolAsync, 4) COCLPY_RENAMED(MemFree, Free, 1)
COCLPY_RENAMED(MemFreeAsync, FreeAsync, 2) COCLPY_RENAMED(MemAllocHost, MallocHost, 2)
COCLPY_RENAMED(MemHostAlloc, HostAlloc, 3) COCLPY_RENAMED(MemFreeHost, FreeHost, 1)
COCLPY_RENAMED(MemHostRegister, HostRegister, 3)
COCLPY_RENAMED(MemHostUnregister, HostUnregister, 1)
COCLPY_RENAMED(MemHostGetDevicePointer, HostGetDevicePointer, 3)
COCLPY_RENAMED(MemHostGetFlags, HostGetFlags, 2) COCLPY_SAME(MemPrefetchAsync, 4)
COCLPY_SAME(MemPrefetchAsync_v2, 5) COCLPY_SAME(MemAdvise, 4) COCLPY_SAME(MemAdvise_v2, 4)
COCLPY_SAME(DeviceGetDefaultMemPool, 2) COCLPY_SAME(DeviceGetMemPool, 2)
COCLPY_SAME(DeviceSetMemPool, 2) COCLPY_SAME(MemPoolCreate, 2) COCLPY_SAME(MemPoolDestroy, 1)
COCLPY_SAME(MemPoolTrimTo, 2) COCLPY_SAME(MemPoolSetAttribute, 3)
COCLPY_SAME(MemPoolGetAttribute, 3) COCLPY_SAME(MemPoolSetAccess, 3)
COCLPY_SAME(MemPoolGetAccess, 3) COCLPY_RENAMED(ArrayDestroy, FreeArray, 1)
COCLPY_RENAMED(MipmappedArrayGetLevel, GetMipmappedArrayLevel, 3)
COCLPY_RENAMED(MipmappedArrayDestroy, FreeMipmappedArray, 1)
COCLPY_RENAMED(TexObjectDestroy, DestroyTextureObject, 1)
COCLPY_RENAMED(SurfObjectDestroy, DestroySurfaceObject, 1)
COCLPY_RENAMED(StreamCreate, StreamCreateWithFlags, 2) COCLPY_SAME(StreamCreateWithPriority, 3)
COCLPY_SAME(StreamDestroy, 1) COCLPY_SAME(StreamSynchronize, 1) COCLPY_SAME(StreamQuery, 1)
COCLPY_SAME(StreamWaitEvent, 3) COCLPY_SAME(StreamGetDevice, 2) COCLPY_SAME(StreamGetFlags, 2)
COCLPY_SAME(StreamGetPriority, 2) COCLPY_SAME(StreamGetId, 2) COCLPY_SAME(StreamSetAttribute, 3)
COCLPY_SAME(StreamAddCallback, 4) COCLPY_SAME(StreamAttachMemAsync, 4)
COCLPY_RENAMED(EventCreate, EventCreateWithFlags, 2) COCLPY_SAME(EventDestroy, 1)
COCLPY_SAME(EventRecord, 2) COCLPY_SAME(EventRecordWithFlags, 3) COCLPY_SAME(EventQuery, 1)
COCLPY_SAME(EventSynchronize, 1) COCLPY_SAME(EventElapsedTime, 3) COCLPY_SAME(StreamBeginCapture, 2)
COCLPY_SAME(StreamBeginCaptureToGraph, 6) COCLPY_SAME(StreamEndCapture, 2)
COCLPY_SAME(StreamIsCapturing, 2) COCLPY_SAME(StreamGetCaptureInfo, 6)
COCLPY_SAME(StreamUpdateCaptureDependencies, 4) COCLPY_SAME(ThreadExchangeStreamCaptureMode, 1)
COCLPY_SAME(UserObjectCreate, 5) COCLPY_SAME(UserObjectRetain, 2) COCLPY_SAME(UserObjectRelease, 2)
COCLPY_SAME(GraphRetainUserObject, 4) COCLPY_SAME(GraphReleaseUserObject, 3)
COCLPY_SAME(GraphCreate, 2) COCLPY_SAME(GraphClone, 2) COCLPY_SAME(GraphDestroy, 1)
COCLPY_SAME(GraphAddHostNode, 5) COCLPY_SAME(GraphAddEmptyNode, 4)
COCLPY_SAME(GraphAddChildGraphNode, 5) COCLPY_SAME(GraphAddEventRecordNode, 5)
COCLPY_SAME(GraphAddEventWaitNode, 5) COCLPY_SAME(GraphAddMemAllocNode, 5)
COCLPY_SAME(GraphAddMemFreeNode, 5) COCLPY_SAME(GraphAddDependencies, 4)
COCLPY_SAME(GraphRemoveDependencies, 4) COCLPY_SAME(GraphDestroyNode, 1)
COCLPY_SAME(GraphGetNodes, 3) COCLPY_SAME(GraphGetRootNodes, 3) COCLPY_SAME(GraphGetEdges, 4)
COCLPY_SAME(GraphNodeGetDependencies, 3) COCLPY_SAME(GraphNodeGetDependentNodes, 3)
COCLPY_SAME(GraphNodeGetType, 2) COCLPY_SAME(GraphNodeFindInClone, 3)
COCLPY_SAME(GraphKernelNodeGetAttribute, 3) COCLPY_SAME(GraphKernelNodeSetAttribute, 3)
COCLPY_SAME(GraphMemsetNodeGetParams, 2) COCLPY_SAME(GraphMemsetNodeSetParams, 2)
COCLPY_SAME(GraphHostNodeGetParams, 2) COCLPY_SAME(GraphHostNodeSetParams, 2)
COCLPY_SAME(GraphInstantiateWithFlags, 3) COCLPY_SAME(GraphExecHostNodeSetParams, 3)
COCLPY_SAME(GraphNodeSetEnabled, 3) COCLPY_SAME(GraphNodeGetEnabled, 3)
COCLPY_SAME(GraphExecUpdate, 3) COCLPY_SAME(GraphUpload, 2) COCLPY_SAME(GraphLaunch, 2)
COCLPY_SAME(GraphExecDestroy, 1) COCLPY_SAME(GraphDebugDotPrint, 3)
COCLPY_SAME(DeviceGraphMemTrim, 1) COCLPY_SAME(DeviceGetGraphMemAttribute, 3)
// clang-format on

CUresult cuCtxSynchronize() { return coclpy::forward(cudaDeviceSynchronize); }
CUresult cuCtxResetPersistingL2Cache() { return coclpy::forward(cudaCtxResetPersistingL2Cache); }
