/* The driver API. A row is a call, the release that gave it this form, and its parameters.
 * NVIDIA's headers add _v2 to the names of the COCLPY_SECOND rows. Includers define the macros. */

/* Start-up and devices */
COCLPY_CALL(cuInit, 2000, unsigned flags)
COCLPY_CALL(cuDriverGetVersion, 2020, int* version)
COCLPY_CALL(cuGetErrorName, 6000, CUresult error, const char** name)
COCLPY_CALL(cuGetErrorString, 6000, CUresult error, const char** text)
COCLPY_CALL(cuDeviceGet, 2000, CUdevice* device, int ordinal)
COCLPY_CALL(cuDeviceGetCount, 2000, int* count)
COCLPY_CALL(cuDeviceGetName, 2000, char* name, int length, CUdevice device)
COCLPY_SECOND(cuDeviceGetUuid, 9020, CUuuid* uuid, CUdevice device)
COCLPY_CALL(cuDeviceGetAttribute, 2000, int* value, CUdevice_attribute attribute, CUdevice device)
COCLPY_CALL(cuDeviceComputeCapability, 2000, int* major, int* minor, CUdevice device)
COCLPY_SECOND(cuDeviceTotalMem, 3020, size_t* bytes, CUdevice device)
COCLPY_CALL(cuDeviceCanAccessPeer, 4000, int* can, CUdevice device, CUdevice peer)
COCLPY_SECOND(cuGetProcAddress, 12000, const char* name, void** function, int version,
    cuuint64_t flags, CUdriverProcAddressQueryResult* status)
COCLPY_CALL(cuDeviceGetPCIBusId, 4010, char* text, int length, CUdevice device)
COCLPY_CALL(cuDeviceGetByPCIBusId, 4010, CUdevice* device, const char* text)
COCLPY_CALL(cuDeviceGetP2PAttribute, 8000, int* value, CUdevice_P2PAttribute attribute,
    CUdevice device, CUdevice peer)
COCLPY_CALL(cuDeviceGetDevResource, 12040, CUdevice device, CUdevResource* resource,
    CUdevResourceType type)
COCLPY_CALL(cuProfilerStart, 4000, void)
COCLPY_CALL(cuProfilerStop, 4000, void)

/* Contexts */
COCLPY_SECOND(cuCtxCreate, 3020, CUcontext* context, unsigned flags, CUdevice device)
COCLPY_SECOND(cuCtxDestroy, 4000, CUcontext context)
COCLPY_SECOND(cuCtxPushCurrent, 4000, CUcontext context)
COCLPY_SECOND(cuCtxPopCurrent, 4000, CUcontext* context)
COCLPY_CALL(cuCtxSetCurrent, 4000, CUcontext context)
COCLPY_CALL(cuCtxGetCurrent, 4000, CUcontext* context)
COCLPY_CALL(cuCtxGetDevice, 2000, CUdevice* device)
COCLPY_CALL(cuCtxSynchronize, 2000, void)
COCLPY_CALL(cuCtxSetLimit, 3010, CUlimit limit, size_t value)
COCLPY_CALL(cuCtxGetLimit, 3010, size_t* value, CUlimit limit)
COCLPY_CALL(cuDevicePrimaryCtxRetain, 7000, CUcontext* context, CUdevice device)
COCLPY_SECOND(cuDevicePrimaryCtxRelease, 11000, CUdevice device)
COCLPY_SECOND(cuDevicePrimaryCtxReset, 11000, CUdevice device)
COCLPY_CALL(cuCtxCreate_v3, 11040, CUcontext* context, CUexecAffinityParam* affinities, int count,
    unsigned flags, CUdevice device)
COCLPY_CALL(cuCtxCreate_v4, 12050, CUcontext* context, CUctxCreateParams* parameters,
    unsigned flags, CUdevice device)
COCLPY_CALL(cuCtxAttach, 2000, CUcontext* context, unsigned flags)
COCLPY_CALL(cuCtxDetach, 2000, CUcontext context)
COCLPY_CALL(cuCtxGetFlags, 7000, unsigned* flags)
COCLPY_CALL(cuCtxSetFlags, 12010, unsigned flags)
COCLPY_CALL(cuCtxGetId, 12000, CUcontext context, unsigned long long* id)
COCLPY_CALL(cuCtxGetApiVersion, 3020, CUcontext context, unsigned* version)
COCLPY_CALL(cuCtxGetDevResource, 12040, CUcontext context, CUdevResource* resource,
    CUdevResourceType type)
COCLPY_CALL(cuCtxGetCacheConfig, 3020, CUfunc_cache* config)
COCLPY_CALL(cuCtxSetCacheConfig, 3020, CUfunc_cache config)
COCLPY_CALL(cuCtxGetSharedMemConfig, 4020, CUsharedconfig* config)
COCLPY_CALL(cuCtxSetSharedMemConfig, 4020, CUsharedconfig config)
COCLPY_CALL(cuCtxGetStreamPriorityRange, 5050, int* least, int* greatest)
COCLPY_CALL(cuCtxResetPersistingL2Cache, 11000, void)
COCLPY_CALL(cuCtxEnablePeerAccess, 4000, CUcontext peer, unsigned flags)
COCLPY_CALL(cuCtxDisablePeerAccess, 4000, CUcontext peer)
COCLPY_CALL(cuDevicePrimaryCtxGetState, 7000, CUdevice device, unsigned* flags, int* active)
COCLPY_SECOND(cuDevicePrimaryCtxSetFlags, 11000, CUdevice device, unsigned flags)

/* Modules */
COCLPY_CALL(cuModuleLoad, 2000, CUmodule* module, const char* path)
COCLPY_CALL(cuModuleLoadData, 2000, CUmodule* module, const void* image)
COCLPY_CALL(cuModuleLoadDataEx, 2010, CUmodule* module, const void* image, COCLPY_JIT_OPTIONS)
COCLPY_CALL(cuModuleLoadFatBinary, 2000, CUmodule* module, const void* image)
COCLPY_CALL(cuModuleUnload, 2000, CUmodule module)
COCLPY_CALL(cuModuleGetFunction, 2000, CUfunction* function, CUmodule module, const char* name)
COCLPY_SECOND(cuModuleGetGlobal, 3020, CUdeviceptr* pointer, size_t* size, CUmodule module,
    const char* name)
COCLPY_CALL(cuModuleGetLoadingMode, 11070, CUmoduleLoadingMode* mode)
COCLPY_CALL(cuModuleGetFunctionCount, 12040, unsigned* count, CUmodule module)
COCLPY_CALL(cuModuleEnumerateFunctions, 12040, CUfunction* functions, unsigned count,
    CUmodule module)
COCLPY_CALL(cuLibraryLoadData, 12000, CUlibrary* library, const void* image, COCLPY_LIBRARY_OPTIONS)
COCLPY_CALL(cuLibraryLoadFromFile, 12000, CUlibrary* library, const char* path,
    COCLPY_LIBRARY_OPTIONS)
COCLPY_CALL(cuLibraryUnload, 12000, CUlibrary library)
COCLPY_CALL(cuLibraryGetKernel, 12000, CUkernel* kernel, CUlibrary library, const char* name)
COCLPY_CALL(cuLibraryGetKernelCount, 12040, unsigned* count, CUlibrary library)
COCLPY_CALL(cuLibraryEnumerateKernels, 12040, CUkernel* kernels, unsigned count, CUlibrary library)
COCLPY_CALL(cuLibraryGetModule, 12000, CUmodule* module, CUlibrary library)
COCLPY_CALL(cuLibraryGetGlobal, 12000, CUdeviceptr* pointer, size_t* size, CUlibrary library,
    const char* name)
COCLPY_CALL(cuLibraryGetManaged, 12000, CUdeviceptr* pointer, size_t* size, CUlibrary library,
    const char* name)
COCLPY_SECOND(cuLinkCreate, 6050, COCLPY_JIT_OPTIONS, CUlinkState* link)
COCLPY_SECOND(cuLinkAddData, 6050, CUlinkState link, CUjitInputType type, void* data, size_t size,
    const char* name, COCLPY_JIT_OPTIONS)
COCLPY_SECOND(cuLinkAddFile, 6050, CUlinkState link, CUjitInputType type, const char* path,
    COCLPY_JIT_OPTIONS)
COCLPY_CALL(cuLinkComplete, 5050, CUlinkState link, void** image, size_t* size)
COCLPY_CALL(cuLinkDestroy, 5050, CUlinkState link)

/* Kernels */
COCLPY_CALL(cuLaunchKernel, 4000, CUfunction function, unsigned gridX, unsigned gridY,
    unsigned gridZ, unsigned blockX, unsigned blockY, unsigned blockZ, unsigned sharedBytes,
    CUstream stream, void** arguments, void** extra)
COCLPY_CALL(cuLaunchHostFunc, 10000, CUstream stream, CUhostFn function, void* userData)
COCLPY_CALL(cuFuncGetAttribute, 2020, int* value, CUfunction_attribute attribute,
    CUfunction function)
COCLPY_CALL(cuFuncSetAttribute, 9000, CUfunction function, CUfunction_attribute attribute,
    int value)
COCLPY_CALL(cuFuncSetCacheConfig, 3000, CUfunction function, CUfunc_cache config)
COCLPY_CALL(cuOccupancyMaxActiveBlocksPerMultiprocessor, 6050, int* blocks, CUfunction function,
    int blockSize, size_t sharedBytes)
COCLPY_CALL(cuOccupancyMaxPotentialBlockSize, 6050, int* minGridSize, int* blockSize,
    CUfunction function, CUoccupancyB2DSize sharedBytesFor, size_t sharedBytes, int limit)
COCLPY_CALL(cuLaunchKernelEx, 11060, const CUlaunchConfig* config, CUfunction function,
    void** arguments, void** extra)
COCLPY_CALL(cuLaunchCooperativeKernel, 9000, CUfunction function, unsigned gridX, unsigned gridY,
    unsigned gridZ, unsigned blockX, unsigned blockY, unsigned blockZ, unsigned sharedBytes,
    CUstream stream, void** arguments)
COCLPY_CALL(cuFuncSetSharedMemConfig, 4020, CUfunction function, CUsharedconfig config)
COCLPY_CALL(cuFuncGetModule, 11000, CUmodule* module, CUfunction function)
COCLPY_CALL(cuFuncGetName, 12030, const char** name, CUfunction function)
COCLPY_CALL(cuFuncGetParamInfo, 12040, CUfunction function, size_t index, size_t* offset,
    size_t* size)
COCLPY_CALL(cuKernelGetFunction, 12000, CUfunction* function, CUkernel kernel)
COCLPY_CALL(cuKernelGetLibrary, 12050, CUlibrary* library, CUkernel kernel)
COCLPY_CALL(cuKernelGetName, 12030, const char** name, CUkernel kernel)
COCLPY_CALL(cuKernelGetParamInfo, 12040, CUkernel kernel, size_t index, size_t* offset,
    size_t* size)
COCLPY_CALL(cuKernelGetAttribute, 12000, int* value, CUfunction_attribute attribute,
    CUkernel kernel, CUdevice device)
COCLPY_CALL(cuKernelSetAttribute, 12000, CUfunction_attribute attribute, int value, CUkernel kernel,
    CUdevice device)
COCLPY_CALL(cuKernelSetCacheConfig, 12000, CUkernel kernel, CUfunc_cache config, CUdevice device)
COCLPY_CALL(cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags, 7000, int* blocks,
    CUfunction function, int blockSize, size_t sharedBytes, unsigned flags)
COCLPY_CALL(cuOccupancyMaxPotentialBlockSizeWithFlags, 7000, int* minGridSize, int* blockSize,
    CUfunction function, CUoccupancyB2DSize sharedBytesFor, size_t sharedBytes, int limit,
    unsigned flags)
COCLPY_CALL(cuOccupancyAvailableDynamicSMemPerBlock, 10020, size_t* sharedBytes,
    CUfunction function, int blocks, int blockSize)

/* Memory */
COCLPY_SECOND(cuMemGetInfo, 3020, size_t* available, size_t* total)
COCLPY_SECOND(cuMemAlloc, 3020, CUdeviceptr* pointer, size_t size)
COCLPY_SECOND(cuMemAllocPitch, 3020, CUdeviceptr* pointer, size_t* pitch, size_t width,
    size_t height, unsigned elementSize)
COCLPY_CALL(cuMemAllocManaged, 6000, CUdeviceptr* pointer, size_t size, unsigned flags)
COCLPY_CALL(cuMemAllocAsync, 11020, CUdeviceptr* pointer, size_t size, CUstream stream)
COCLPY_SECOND(cuMemFree, 3020, CUdeviceptr pointer)
COCLPY_CALL(cuMemFreeAsync, 11020, CUdeviceptr pointer, CUstream stream)
COCLPY_SECOND(cuMemGetAddressRange, 3020, CUdeviceptr* base, size_t* size, CUdeviceptr pointer)
COCLPY_SECOND(cuMemAllocHost, 3020, void** pointer, size_t size)
COCLPY_CALL(cuMemHostAlloc, 2020, void** pointer, size_t size, unsigned flags)
COCLPY_CALL(cuMemFreeHost, 2000, void* pointer)
COCLPY_SECOND(cuMemHostRegister, 6050, void* pointer, size_t size, unsigned flags)
COCLPY_CALL(cuMemHostUnregister, 4000, void* pointer)
COCLPY_SECOND(cuMemHostGetDevicePointer, 3020, CUdeviceptr* device, void* host, unsigned flags)
COCLPY_CALL(cuMemcpy, 4000, CUdeviceptr to, CUdeviceptr from, size_t size)
COCLPY_SECOND(cuMemcpyHtoD, 3020, CUdeviceptr to, const void* from, size_t size)
COCLPY_SECOND(cuMemcpyDtoH, 3020, void* to, CUdeviceptr from, size_t size)
COCLPY_SECOND(cuMemcpyDtoD, 3020, CUdeviceptr to, CUdeviceptr from, size_t size)
COCLPY_SECOND(cuMemcpy2D, 3020, const CUDA_MEMCPY2D* copy)
COCLPY_CALL(cuMemcpyAsync, 4000, CUdeviceptr to, CUdeviceptr from, size_t size, CUstream stream)
COCLPY_SECOND(cuMemcpyHtoDAsync, 3020, CUdeviceptr to, const void* from, size_t size,
    CUstream stream)
COCLPY_SECOND(cuMemcpyDtoHAsync, 3020, void* to, CUdeviceptr from, size_t size, CUstream stream)
COCLPY_SECOND(cuMemcpyDtoDAsync, 3020, CUdeviceptr to, CUdeviceptr from, size_t size,
    CUstream stream)
COCLPY_SECOND(cuMemcpy2DAsync, 3020, const CUDA_MEMCPY2D* copy, CUstream stream)
COCLPY_SECOND(cuMemsetD8, 3020, CUdeviceptr to, unsigned char value, size_t count)
COCLPY_SECOND(cuMemsetD16, 3020, CUdeviceptr to, unsigned short value, size_t count)
COCLPY_SECOND(cuMemsetD32, 3020, CUdeviceptr to, unsigned value, size_t count)
COCLPY_CALL(cuMemsetD8Async, 3020, CUdeviceptr to, unsigned char value, size_t count,
    CUstream stream)
COCLPY_CALL(cuMemsetD16Async, 3020, CUdeviceptr to, unsigned short value, size_t count,
    CUstream stream)
COCLPY_CALL(cuMemsetD32Async, 3020, CUdeviceptr to, unsigned value, size_t count, CUstream stream)
COCLPY_CALL(cuMemHostGetFlags, 2030, unsigned* flags, void* host)
COCLPY_CALL(cuPointerGetAttribute, 4000, void* value, CUpointer_attribute attribute,
    CUdeviceptr pointer)
COCLPY_CALL(cuPointerGetAttributes, 7000, unsigned count, CUpointer_attribute* attributes,
    void** values, CUdeviceptr pointer)
COCLPY_CALL(cuPointerSetAttribute, 6000, const void* value, CUpointer_attribute attribute,
    CUdeviceptr pointer)
COCLPY_CALL(cuMemPrefetchAsync, 8000, CUdeviceptr pointer, size_t size, CUdevice device,
    CUstream stream)
COCLPY_CALL(cuMemPrefetchAsync_v2, 12020, CUdeviceptr pointer, size_t size, CUmemLocation location,
    unsigned flags, CUstream stream)
COCLPY_CALL(cuMemAdvise, 8000, CUdeviceptr pointer, size_t size, CUmem_advise advice,
    CUdevice device)
COCLPY_CALL(cuMemAdvise_v2, 12020, CUdeviceptr pointer, size_t size, CUmem_advise advice,
    CUmemLocation location)
COCLPY_SECOND(cuMemcpy2DUnaligned, 3020, const CUDA_MEMCPY2D* copy)
COCLPY_SECOND(cuMemcpy3D, 3020, const CUDA_MEMCPY3D* copy)
COCLPY_SECOND(cuMemcpy3DAsync, 3020, const CUDA_MEMCPY3D* copy, CUstream stream)
COCLPY_CALL(cuMemcpy3DPeer, 4000, const CUDA_MEMCPY3D_PEER* copy)
COCLPY_CALL(cuMemcpy3DPeerAsync, 4000, const CUDA_MEMCPY3D_PEER* copy, CUstream stream)
COCLPY_CALL(cuMemcpyPeer, 4000, CUdeviceptr to, CUcontext toContext, CUdeviceptr from,
    CUcontext fromContext, size_t size)
COCLPY_CALL(cuMemcpyPeerAsync, 4000, CUdeviceptr to, CUcontext toContext, CUdeviceptr from,
    CUcontext fromContext, size_t size, CUstream stream)
COCLPY_SECOND(cuMemsetD2D8, 3020, CUdeviceptr to, size_t pitch, unsigned char value, size_t width,
    size_t height)
COCLPY_CALL(cuMemsetD2D8Async, 3020, CUdeviceptr to, size_t pitch, unsigned char value,
    size_t width, size_t height, CUstream stream)
COCLPY_SECOND(cuMemsetD2D16, 3020, CUdeviceptr to, size_t pitch, unsigned short value, size_t width,
    size_t height)
COCLPY_CALL(cuMemsetD2D16Async, 3020, CUdeviceptr to, size_t pitch, unsigned short value,
    size_t width, size_t height, CUstream stream)
COCLPY_SECOND(cuMemsetD2D32, 3020, CUdeviceptr to, size_t pitch, unsigned value, size_t width,
    size_t height)
COCLPY_CALL(cuMemsetD2D32Async, 3020, CUdeviceptr to, size_t pitch, unsigned value, size_t width,
    size_t height, CUstream stream)

/* Virtual memory */
COCLPY_CALL(cuMemGetAllocationGranularity, 10020, size_t* granularity,
    const CUmemAllocationProp* properties, CUmemAllocationGranularity_flags option)
COCLPY_CALL(cuMemAddressReserve, 10020, CUdeviceptr* pointer, size_t size, size_t alignment,
    CUdeviceptr wanted, unsigned long long flags)
COCLPY_CALL(cuMemAddressFree, 10020, CUdeviceptr pointer, size_t size)
COCLPY_CALL(cuMemCreate, 10020, CUmemGenericAllocationHandle* handle, size_t size,
    const CUmemAllocationProp* properties, unsigned long long flags)
COCLPY_CALL(cuMemRelease, 10020, CUmemGenericAllocationHandle handle)
COCLPY_CALL(cuMemMap, 10020, CUdeviceptr pointer, size_t size, size_t offset,
    CUmemGenericAllocationHandle handle, unsigned long long flags)
COCLPY_CALL(cuMemUnmap, 10020, CUdeviceptr pointer, size_t size)
COCLPY_CALL(cuMemSetAccess, 10020, CUdeviceptr pointer, size_t size, const CUmemAccessDesc* access,
    size_t count)
COCLPY_CALL(cuMemGetAccess, 10020, unsigned long long* flags, const CUmemLocation* location,
    CUdeviceptr pointer)
COCLPY_CALL(cuMemGetAllocationPropertiesFromHandle, 10020, CUmemAllocationProp* properties,
    CUmemGenericAllocationHandle handle)
COCLPY_CALL(cuMemRetainAllocationHandle, 11000, CUmemGenericAllocationHandle* handle, void* pointer)

/* Sharing with other processes */
COCLPY_CALL(cuIpcGetMemHandle, 4010, CUipcMemHandle* handle, CUdeviceptr address)
COCLPY_SECOND(cuIpcOpenMemHandle, 11000, CUdeviceptr* address, CUipcMemHandle handle, unsigned flags)
COCLPY_CALL(cuIpcCloseMemHandle, 4010, CUdeviceptr address)
COCLPY_CALL(cuIpcGetEventHandle, 4010, CUipcEventHandle* handle, CUevent event)
COCLPY_CALL(cuIpcOpenEventHandle, 4010, CUevent* event, CUipcEventHandle handle)
COCLPY_CALL(cuMemExportToShareableHandle, 10020, void* descriptor, CUmemGenericAllocationHandle handle,
    CUmemAllocationHandleType type, unsigned long long flags)
COCLPY_CALL(cuMemImportFromShareableHandle, 10020, CUmemGenericAllocationHandle* handle, void* descriptor,
    CUmemAllocationHandleType type)
COCLPY_CALL(cuMemPoolExportToShareableHandle, 11020, void* descriptor, CUmemoryPool pool,
    CUmemAllocationHandleType type, unsigned long long flags)
COCLPY_CALL(cuMemPoolImportFromShareableHandle, 11020, CUmemoryPool* pool, void* descriptor,
    CUmemAllocationHandleType type, unsigned long long flags)
COCLPY_CALL(cuMemPoolExportPointer, 11020, CUmemPoolPtrExportData* data, CUdeviceptr address)
COCLPY_CALL(cuMemPoolImportPointer, 11020, CUdeviceptr* address, CUmemoryPool pool, CUmemPoolPtrExportData* data)

/* Streams and events */
COCLPY_CALL(cuStreamCreate, 2000, CUstream* stream, unsigned flags)
COCLPY_CALL(cuStreamCreateWithPriority, 5050, CUstream* stream, unsigned flags, int priority)
COCLPY_SECOND(cuStreamDestroy, 4000, CUstream stream)
COCLPY_CALL(cuStreamSynchronize, 2000, CUstream stream)
COCLPY_CALL(cuStreamQuery, 2000, CUstream stream)
COCLPY_CALL(cuStreamWaitEvent, 3020, CUstream stream, CUevent event, unsigned flags)
COCLPY_CALL(cuEventCreate, 2000, CUevent* event, unsigned flags)
COCLPY_SECOND(cuEventDestroy, 4000, CUevent event)
COCLPY_CALL(cuEventRecord, 2000, CUevent event, CUstream stream)
COCLPY_CALL(cuEventQuery, 2000, CUevent event)
COCLPY_CALL(cuEventSynchronize, 2000, CUevent event)
COCLPY_SECOND(cuEventElapsedTime, 2000, float* milliseconds, CUevent start, CUevent end)
COCLPY_CALL(cuStreamGetCtx, 9020, CUstream stream, CUcontext* context)
COCLPY_CALL(cuStreamGetCtx_v2, 12050, CUstream stream, CUcontext* context, CUgreenCtx* green)
COCLPY_CALL(cuStreamGetDevice, 12080, CUstream stream, CUdevice* device)
COCLPY_CALL(cuStreamGetFlags, 5050, CUstream stream, unsigned* flags)
COCLPY_CALL(cuStreamGetPriority, 5050, CUstream stream, int* priority)
COCLPY_CALL(cuStreamGetId, 12000, CUstream stream, unsigned long long* id)
COCLPY_CALL(cuStreamSetAttribute, 11000, CUstream stream, CUstreamAttrID attribute,
    const CUstreamAttrValue* value)
COCLPY_CALL(cuStreamAddCallback, 5000, CUstream stream, CUstreamCallback callback, void* userData,
    unsigned flags)
COCLPY_CALL(cuStreamAttachMemAsync, 6000, CUstream stream, CUdeviceptr pointer, size_t size,
    unsigned flags)
COCLPY_SECOND(cuStreamWriteValue32, 11070, CUstream stream, CUdeviceptr to, cuuint32_t value,
    unsigned flags)
COCLPY_SECOND(cuStreamWriteValue64, 11070, CUstream stream, CUdeviceptr to, cuuint64_t value,
    unsigned flags)
COCLPY_CALL(cuEventRecordWithFlags, 11010, CUevent event, CUstream stream, unsigned flags)

/* Launches that are set up in steps */
COCLPY_CALL(cuFuncSetBlockShape, 2000, CUfunction function, int x, int y, int z)
COCLPY_CALL(cuFuncSetSharedSize, 2000, CUfunction function, unsigned bytes)
COCLPY_CALL(cuParamSetSize, 2000, CUfunction function, unsigned bytes)
COCLPY_CALL(cuParamSeti, 2000, CUfunction function, int offset, unsigned value)
COCLPY_CALL(cuParamSetf, 2000, CUfunction function, int offset, float value)
COCLPY_CALL(cuParamSetv, 2000, CUfunction function, int offset, void* value, unsigned bytes)
COCLPY_CALL(cuLaunch, 2000, CUfunction function)
COCLPY_CALL(cuLaunchGrid, 2000, CUfunction function, int width, int height)
COCLPY_CALL(cuLaunchGridAsync, 2000, CUfunction function, int width, int height, CUstream stream)

/* Pools */
COCLPY_CALL(cuDeviceGetDefaultMemPool, 11020, CUmemoryPool* pool, CUdevice device)
COCLPY_CALL(cuDeviceGetMemPool, 11020, CUmemoryPool* pool, CUdevice device)
COCLPY_CALL(cuDeviceSetMemPool, 11020, CUdevice device, CUmemoryPool pool)
COCLPY_CALL(cuMemPoolCreate, 11020, CUmemoryPool* pool, const CUmemPoolProps* properties)
COCLPY_CALL(cuMemPoolDestroy, 11020, CUmemoryPool pool)
COCLPY_CALL(cuMemPoolTrimTo, 11020, CUmemoryPool pool, size_t keep)
COCLPY_CALL(cuMemPoolSetAttribute, 11020, CUmemoryPool pool, CUmemPool_attribute attribute,
    void* value)
COCLPY_CALL(cuMemPoolGetAttribute, 11020, CUmemoryPool pool, CUmemPool_attribute attribute,
    void* value)
COCLPY_CALL(cuMemPoolSetAccess, 11020, CUmemoryPool pool, const CUmemAccessDesc* access,
    size_t count)
COCLPY_CALL(cuMemPoolGetAccess, 11020, CUmemAccess_flags* flags, CUmemoryPool pool,
    CUmemLocation* location)
COCLPY_CALL(cuMemAllocFromPoolAsync, 11020, CUdeviceptr* pointer, size_t size, CUmemoryPool pool,
    CUstream stream)

/* Arrays, textures and surfaces */
COCLPY_SECOND(cuArrayCreate, 3020, CUarray* array, const CUDA_ARRAY_DESCRIPTOR* shape)
COCLPY_SECOND(cuArray3DCreate, 3020, CUarray* array, const CUDA_ARRAY3D_DESCRIPTOR* shape)
COCLPY_SECOND(cuArrayGetDescriptor, 3020, CUDA_ARRAY_DESCRIPTOR* shape, CUarray array)
COCLPY_SECOND(cuArray3DGetDescriptor, 3020, CUDA_ARRAY3D_DESCRIPTOR* shape, CUarray array)
COCLPY_CALL(cuArrayDestroy, 2000, CUarray array)
COCLPY_CALL(cuMipmappedArrayCreate, 5000, CUmipmappedArray* mipmap,
    const CUDA_ARRAY3D_DESCRIPTOR* shape, unsigned levels)
COCLPY_CALL(cuMipmappedArrayGetLevel, 5000, CUarray* array, CUmipmappedArray mipmap, unsigned level)
COCLPY_CALL(cuMipmappedArrayDestroy, 5000, CUmipmappedArray mipmap)
COCLPY_SECOND(cuMemcpyHtoA, 3020, CUarray to, size_t offset, const void* from, size_t size)
COCLPY_SECOND(cuMemcpyDtoA, 3020, CUarray to, size_t offset, CUdeviceptr from, size_t size)
COCLPY_SECOND(cuMemcpyAtoH, 3020, void* to, CUarray from, size_t offset, size_t size)
COCLPY_SECOND(cuMemcpyAtoD, 3020, CUdeviceptr to, CUarray from, size_t offset, size_t size)
COCLPY_SECOND(cuMemcpyAtoA, 3020, CUarray to, size_t toOffset, CUarray from, size_t fromOffset,
    size_t size)
COCLPY_SECOND(cuMemcpyHtoAAsync, 3020, CUarray to, size_t offset, const void* from, size_t size,
    CUstream stream)
COCLPY_SECOND(cuMemcpyAtoHAsync, 3020, void* to, CUarray from, size_t offset, size_t size,
    CUstream stream)
COCLPY_CALL(cuTexObjectCreate, 5000, CUtexObject* texture, const CUDA_RESOURCE_DESC* resource,
    const CUDA_TEXTURE_DESC* sampling, const CUDA_RESOURCE_VIEW_DESC* view)
COCLPY_CALL(cuTexObjectDestroy, 5000, CUtexObject texture)
COCLPY_CALL(cuSurfObjectCreate, 5000, CUsurfObject* surface, const CUDA_RESOURCE_DESC* resource)
COCLPY_CALL(cuSurfObjectDestroy, 5000, CUsurfObject surface)

/* Capture and graphs */
COCLPY_SECOND(cuStreamBeginCapture, 10010, CUstream stream, CUstreamCaptureMode mode)
COCLPY_CALL(cuStreamBeginCaptureToGraph, 12030, CUstream stream, CUgraph graph,
    const CUgraphNode* dependencies, const CUgraphEdgeData* edges, size_t count,
    CUstreamCaptureMode mode)
COCLPY_CALL(cuStreamEndCapture, 10000, CUstream stream, CUgraph* graph)
COCLPY_CALL(cuStreamIsCapturing, 10000, CUstream stream, CUstreamCaptureStatus* status)
COCLPY_SECOND(cuStreamGetCaptureInfo, 11030, CUstream stream, CUstreamCaptureStatus* status,
    cuuint64_t* id, CUgraph* graph, const CUgraphNode** dependencies, size_t* count)
COCLPY_CALL(cuStreamUpdateCaptureDependencies, 11030, CUstream stream, CUgraphNode* dependencies,
    size_t count, unsigned flags)
COCLPY_CALL(cuThreadExchangeStreamCaptureMode, 10010, CUstreamCaptureMode* mode)
COCLPY_CALL(cuGraphCreate, 10000, CUgraph* graph, unsigned flags)
COCLPY_CALL(cuUserObjectCreate, 11030, CUuserObject* object, void* data, CUhostFn destroy,
            unsigned count, unsigned flags)
COCLPY_CALL(cuUserObjectRetain, 11030, CUuserObject object, unsigned count)
COCLPY_CALL(cuUserObjectRelease, 11030, CUuserObject object, unsigned count)
COCLPY_CALL(cuGraphRetainUserObject, 11030, CUgraph graph, CUuserObject object, unsigned count,
            unsigned flags)
COCLPY_CALL(cuGraphReleaseUserObject, 11030, CUgraph graph, CUuserObject object, unsigned count)
COCLPY_CALL(cuGraphClone, 10000, CUgraph* clone, CUgraph graph)
COCLPY_CALL(cuGraphDestroy, 10000, CUgraph graph)
COCLPY_SECOND(cuGraphAddKernelNode, 12000, COCLPY_NEW_NODE, const CUDA_KERNEL_NODE_PARAMS* launch)
COCLPY_CALL(cuGraphAddMemcpyNode, 10000, COCLPY_NEW_NODE, const CUDA_MEMCPY3D* copy,
    CUcontext context)
COCLPY_CALL(cuGraphAddMemsetNode, 10000, COCLPY_NEW_NODE, const CUDA_MEMSET_NODE_PARAMS* fill,
    CUcontext context)
COCLPY_CALL(cuGraphAddHostNode, 10000, COCLPY_NEW_NODE, const CUDA_HOST_NODE_PARAMS* call)
COCLPY_CALL(cuGraphAddEmptyNode, 10000, COCLPY_NEW_NODE)
COCLPY_CALL(cuGraphAddChildGraphNode, 10000, COCLPY_NEW_NODE, CUgraph child)
COCLPY_CALL(cuGraphAddEventRecordNode, 11010, COCLPY_NEW_NODE, CUevent event)
COCLPY_CALL(cuGraphAddEventWaitNode, 11010, COCLPY_NEW_NODE, CUevent event)
COCLPY_CALL(cuGraphAddMemAllocNode, 11040, COCLPY_NEW_NODE, CUDA_MEM_ALLOC_NODE_PARAMS* allocation)
COCLPY_CALL(cuGraphAddMemFreeNode, 11040, COCLPY_NEW_NODE, CUdeviceptr pointer)
COCLPY_CALL(cuGraphAddDependencies, 10000, CUgraph graph, const CUgraphNode* from,
    const CUgraphNode* to, size_t count)
COCLPY_CALL(cuGraphRemoveDependencies, 10000, CUgraph graph, const CUgraphNode* from,
    const CUgraphNode* to, size_t count)
COCLPY_CALL(cuGraphDestroyNode, 10000, CUgraphNode node)
COCLPY_CALL(cuGraphGetNodes, 10000, CUgraph graph, CUgraphNode* nodes, size_t* count)
COCLPY_CALL(cuGraphGetRootNodes, 10000, CUgraph graph, CUgraphNode* nodes, size_t* count)
COCLPY_CALL(cuGraphGetEdges, 10000, CUgraph graph, CUgraphNode* from, CUgraphNode* to,
    size_t* count)
COCLPY_CALL(cuGraphNodeGetDependencies, 10000, CUgraphNode node, CUgraphNode* nodes, size_t* count)
COCLPY_CALL(cuGraphNodeGetDependentNodes, 10000, CUgraphNode node, CUgraphNode* nodes,
    size_t* count)
COCLPY_CALL(cuGraphNodeGetType, 10000, CUgraphNode node, CUgraphNodeType* type)
COCLPY_CALL(cuGraphNodeFindInClone, 10000, CUgraphNode* found, CUgraphNode node, CUgraph clone)
COCLPY_SECOND(cuGraphKernelNodeGetParams, 12000, CUgraphNode node, CUDA_KERNEL_NODE_PARAMS* launch)
COCLPY_SECOND(cuGraphKernelNodeSetParams, 12000, CUgraphNode node,
    const CUDA_KERNEL_NODE_PARAMS* launch)
COCLPY_CALL(cuGraphKernelNodeGetAttribute, 11000, CUgraphNode node, CUkernelNodeAttrID attribute,
    CUkernelNodeAttrValue* value)
COCLPY_CALL(cuGraphKernelNodeSetAttribute, 11000, CUgraphNode node, CUkernelNodeAttrID attribute,
    const CUkernelNodeAttrValue* value)
COCLPY_CALL(cuGraphMemcpyNodeSetParams, 10000, CUgraphNode node, const CUDA_MEMCPY3D* copy)
COCLPY_CALL(cuGraphMemsetNodeGetParams, 10000, CUgraphNode node, CUDA_MEMSET_NODE_PARAMS* fill)
COCLPY_CALL(cuGraphMemsetNodeSetParams, 10000, CUgraphNode node,
    const CUDA_MEMSET_NODE_PARAMS* fill)
COCLPY_CALL(cuGraphHostNodeGetParams, 10000, CUgraphNode node, CUDA_HOST_NODE_PARAMS* call)
COCLPY_CALL(cuGraphHostNodeSetParams, 10000, CUgraphNode node, const CUDA_HOST_NODE_PARAMS* call)
COCLPY_CALL(cuGraphInstantiateWithFlags, 11040, CUgraphExec* exec, CUgraph graph,
    unsigned long long flags)
COCLPY_CALL(cuGraphInstantiateWithParams, 12000, CUgraphExec* exec, CUgraph graph,
    CUDA_GRAPH_INSTANTIATE_PARAMS* parameters)
COCLPY_SECOND(cuGraphExecKernelNodeSetParams, 12000, CUgraphExec exec, CUgraphNode node,
    const CUDA_KERNEL_NODE_PARAMS* launch)
COCLPY_CALL(cuGraphExecMemcpyNodeSetParams, 10020, CUgraphExec exec, CUgraphNode node,
    const CUDA_MEMCPY3D* copy, CUcontext context)
COCLPY_CALL(cuGraphExecMemsetNodeSetParams, 10020, CUgraphExec exec, CUgraphNode node,
    const CUDA_MEMSET_NODE_PARAMS* fill, CUcontext context)
COCLPY_CALL(cuGraphExecHostNodeSetParams, 10020, CUgraphExec exec, CUgraphNode node,
    const CUDA_HOST_NODE_PARAMS* call)
COCLPY_CALL(cuGraphNodeSetEnabled, 11060, CUgraphExec exec, CUgraphNode node, unsigned enabled)
COCLPY_CALL(cuGraphNodeGetEnabled, 11060, CUgraphExec exec, CUgraphNode node, unsigned* enabled)
COCLPY_SECOND(cuGraphExecUpdate, 12000, CUgraphExec exec, CUgraph graph,
    CUgraphExecUpdateResultInfo* info)
COCLPY_CALL(cuGraphUpload, 11010, CUgraphExec exec, CUstream stream)
COCLPY_CALL(cuGraphLaunch, 10000, CUgraphExec exec, CUstream stream)
COCLPY_CALL(cuGraphExecDestroy, 10000, CUgraphExec exec)
COCLPY_CALL(cuGraphDebugDotPrint, 11030, CUgraph graph, const char* path, unsigned flags)
COCLPY_CALL(cuDeviceGraphMemTrim, 11040, CUdevice device)
COCLPY_CALL(cuDeviceGetGraphMemAttribute, 11040, CUdevice device, CUgraphMem_attribute attribute,
    void* value)
