/* A row is the runtime's name, the driver's name, the code and the text. Includers define it. */
COCLPY_ROW(InvalidValue, INVALID_VALUE, 1, "invalid argument")
COCLPY_ROW(MemoryAllocation, OUT_OF_MEMORY, 2, "out of memory")
COCLPY_ROW(InitializationError, NOT_INITIALIZED, 3, "initialization error")
COCLPY_ROW(CudartUnloading, DEINITIALIZED, 4, "driver shutting down")
COCLPY_ROW(ProfilerDisabled, PROFILER_DISABLED, 5,
    "profiler disabled while using external profiling tool")
COCLPY_ROW(ProfilerNotInitialized, PROFILER_NOT_INITIALIZED, 6, "profiler not initialized")
COCLPY_ROW(ProfilerAlreadyStarted, PROFILER_ALREADY_STARTED, 7, "profiler already started")
COCLPY_ROW(ProfilerAlreadyStopped, PROFILER_ALREADY_STOPPED, 8, "profiler already stopped")
COCLPY_ROW(InvalidConfiguration, INVALID_CONFIGURATION, 9, "invalid configuration argument")
COCLPY_ROW(InvalidPitchValue, INVALID_PITCH_VALUE, 12, "invalid pitch argument")
COCLPY_ROW(InvalidSymbol, INVALID_SYMBOL, 13, "invalid device symbol")
COCLPY_ROW(InvalidHostPointer, INVALID_HOST_POINTER, 16, "invalid host pointer")
COCLPY_ROW(InvalidDevicePointer, INVALID_DEVICE_POINTER, 17, "invalid device pointer")
COCLPY_ROW(InvalidTexture, INVALID_TEXTURE, 18, "invalid texture reference")
COCLPY_ROW(InvalidTextureBinding, INVALID_TEXTURE_BINDING, 19, "texture is not bound to a pointer")
COCLPY_ROW(InvalidChannelDescriptor, INVALID_CHANNEL_DESCRIPTOR, 20, "invalid channel descriptor")
COCLPY_ROW(InvalidMemcpyDirection, INVALID_MEMCPY_DIRECTION, 21,
    "invalid copy direction for memcpy")
COCLPY_ROW(AddressOfConstant, ADDRESS_OF_CONSTANT, 22, "invalid address of constant")
COCLPY_ROW(TextureFetchFailed, TEXTURE_FETCH_FAILED, 23, "fetch from texture failed")
COCLPY_ROW(TextureNotBound, TEXTURE_NOT_BOUND, 24, "cannot fetch from a texture that is not bound")
COCLPY_ROW(SynchronizationError, SYNCHRONIZATION_ERROR, 25, "incorrect use of __syncthreads()")
COCLPY_ROW(InvalidFilterSetting, INVALID_FILTER_SETTING, 26,
    "linear filtering not supported for non-float type")
COCLPY_ROW(InvalidNormSetting, INVALID_NORM_SETTING, 27,
    "read as normalized float not supported for data type")
COCLPY_ROW(MixedDeviceExecution, MIXED_DEVICE_EXECUTION, 28, "mixed device execution")
COCLPY_ROW(NotYetImplemented, NOT_YET_IMPLEMENTED, 31, "feature not yet implemented")
COCLPY_ROW(MemoryValueTooLarge, MEMORY_VALUE_TOO_LARGE, 32,
    "memory size or pointer value too large")
COCLPY_ROW(StubLibrary, STUB_LIBRARY, 34, "CUDA driver is a stub library")
COCLPY_ROW(InsufficientDriver, INSUFFICIENT_DRIVER, 35,
    "CUDA driver version is insufficient for CUDA runtime version")
COCLPY_ROW(CallRequiresNewerDriver, CALL_REQUIRES_NEWER_DRIVER, 36,
    "API call is not supported in the installed CUDA driver")
COCLPY_ROW(InvalidSurface, INVALID_SURFACE, 37, "invalid surface reference")
COCLPY_ROW(DuplicateVariableName, DUPLICATE_VARIABLE_NAME, 43, "duplicate global variable name")
COCLPY_ROW(DuplicateTextureName, DUPLICATE_TEXTURE_NAME, 44, "duplicate texture name")
COCLPY_ROW(DuplicateSurfaceName, DUPLICATE_SURFACE_NAME, 45, "duplicate surface name")
COCLPY_ROW(DevicesUnavailable, DEVICE_UNAVAILABLE, 46,
    "CUDA-capable device(s) is/are busy or unavailable")
COCLPY_ROW(IncompatibleDriverContext, INCOMPATIBLE_DRIVER_CONTEXT, 49,
    "incompatible driver context")
COCLPY_ROW(MissingConfiguration, MISSING_CONFIGURATION, 52,
    "__global__ function call is not configured")
COCLPY_ROW(PriorLaunchFailure, PRIOR_LAUNCH_FAILURE, 53,
    "unspecified launch failure in prior launch")
COCLPY_ROW(LaunchMaxDepthExceeded, LAUNCH_MAX_DEPTH_EXCEEDED, 65,
    "launch would exceed maximum depth of nested launches")
COCLPY_ROW(LaunchFileScopedTex, LAUNCH_FILE_SCOPED_TEX, 66,
    "launched kernel uses file-scoped textures")
COCLPY_ROW(LaunchFileScopedSurf, LAUNCH_FILE_SCOPED_SURF, 67,
    "launched kernel uses file-scoped surfaces")
COCLPY_ROW(SyncDepthExceeded, SYNC_DEPTH_EXCEEDED, 68, "synchronization depth exceeded")
COCLPY_ROW(LaunchPendingCountExceeded, LAUNCH_PENDING_COUNT_EXCEEDED, 69,
    "too many pending launches")
COCLPY_ROW(InvalidDeviceFunction, INVALID_DEVICE_FUNCTION, 98, "invalid device function")
COCLPY_ROW(NoDevice, NO_DEVICE, 100, "no CUDA-capable device is detected")
COCLPY_ROW(InvalidDevice, INVALID_DEVICE, 101, "invalid device ordinal")
COCLPY_ROW(StartupFailure, STARTUP_FAILURE, 127, "startup failure in cuda runtime")
COCLPY_ROW(InvalidKernelImage, INVALID_IMAGE, 200, "device kernel image is invalid")
COCLPY_ROW(DeviceUninitialized, INVALID_CONTEXT, 201, "invalid device context")
COCLPY_ROW(MapBufferObjectFailed, MAP_FAILED, 205, "mapping of buffer object failed")
COCLPY_ROW(UnmapBufferObjectFailed, UNMAP_FAILED, 206, "unmapping of buffer object failed")
COCLPY_ROW(ArrayIsMapped, ARRAY_IS_MAPPED, 207, "array is mapped")
COCLPY_ROW(AlreadyMapped, ALREADY_MAPPED, 208, "resource already mapped")
COCLPY_ROW(NoKernelImageForDevice, NO_BINARY_FOR_GPU, 209,
    "no kernel image is available for execution on the device")
COCLPY_ROW(AlreadyAcquired, ALREADY_ACQUIRED, 210, "resource already acquired")
COCLPY_ROW(NotMapped, NOT_MAPPED, 211, "resource not mapped")
COCLPY_ROW(NotMappedAsArray, NOT_MAPPED_AS_ARRAY, 212, "resource not mapped as array")
COCLPY_ROW(NotMappedAsPointer, NOT_MAPPED_AS_POINTER, 213, "resource not mapped as pointer")
COCLPY_ROW(ECCUncorrectable, ECC_UNCORRECTABLE, 214, "uncorrectable ECC error encountered")
COCLPY_ROW(UnsupportedLimit, UNSUPPORTED_LIMIT, 215, "limit is not supported on this architecture")
COCLPY_ROW(DeviceAlreadyInUse, CONTEXT_ALREADY_IN_USE, 216,
    "exclusive-thread device already in use by a different thread")
COCLPY_ROW(PeerAccessUnsupported, PEER_ACCESS_UNSUPPORTED, 217,
    "peer access is not supported between these two devices")
COCLPY_ROW(InvalidPtx, INVALID_PTX, 218, "a PTX JIT compilation failed")
COCLPY_ROW(InvalidGraphicsContext, INVALID_GRAPHICS_CONTEXT, 219,
    "invalid OpenGL or DirectX context")
COCLPY_ROW(NvlinkUncorrectable, NVLINK_UNCORRECTABLE, 220, "uncorrectable NVLink error")
COCLPY_ROW(JitCompilerNotFound, JIT_COMPILER_NOT_FOUND, 221, "PTX JIT compiler library not found")
COCLPY_ROW(UnsupportedPtxVersion, UNSUPPORTED_PTX_VERSION, 222,
    "the provided PTX was compiled with an unsupported toolchain.")
COCLPY_ROW(InvalidSource, INVALID_SOURCE, 300, "invalid source")
COCLPY_ROW(FileNotFound, FILE_NOT_FOUND, 301, "file not found")
COCLPY_ROW(SharedObjectSymbolNotFound, SHARED_OBJECT_SYMBOL_NOT_FOUND, 302,
    "shared object symbol not found")
COCLPY_ROW(SharedObjectInitFailed, SHARED_OBJECT_INIT_FAILED, 303,
    "shared object initialization failed")
COCLPY_ROW(OperatingSystem, OPERATING_SYSTEM, 304,
    "OS call failed or operation not supported on this OS")
COCLPY_ROW(InvalidResourceHandle, INVALID_HANDLE, 400, "invalid resource handle")
COCLPY_ROW(IllegalState, ILLEGAL_STATE, 401,
    "the operation cannot be performed in the present state")
COCLPY_ROW(SymbolNotFound, NOT_FOUND, 500, "named symbol not found")
COCLPY_ROW(NotReady, NOT_READY, 600, "device not ready")
COCLPY_ROW(IllegalAddress, ILLEGAL_ADDRESS, 700, "an illegal memory access was encountered")
COCLPY_ROW(LaunchOutOfResources, LAUNCH_OUT_OF_RESOURCES, 701,
    "too many resources requested for launch")
COCLPY_ROW(LaunchTimeout, LAUNCH_TIMEOUT, 702, "the launch timed out and was terminated")
COCLPY_ROW(LaunchIncompatibleTexturing, LAUNCH_INCOMPATIBLE_TEXTURING, 703,
    "launch uses incompatible texturing mode")
COCLPY_ROW(PeerAccessAlreadyEnabled, PEER_ACCESS_ALREADY_ENABLED, 704,
    "peer access is already enabled")
COCLPY_ROW(PeerAccessNotEnabled, PEER_ACCESS_NOT_ENABLED, 705, "peer access has not been enabled")
COCLPY_ROW(SetOnActiveProcess, PRIMARY_CONTEXT_ACTIVE, 708,
    "cannot set while device is active in this process")
COCLPY_ROW(ContextIsDestroyed, CONTEXT_IS_DESTROYED, 709, "context is destroyed")
COCLPY_ROW(Assert, ASSERT, 710, "device-side assert triggered")
COCLPY_ROW(TooManyPeers, TOO_MANY_PEERS, 711, "peer mapping resources exhausted")
COCLPY_ROW(HostMemoryAlreadyRegistered, HOST_MEMORY_ALREADY_REGISTERED, 712,
    "part or all of the requested memory range is already mapped")
COCLPY_ROW(HostMemoryNotRegistered, HOST_MEMORY_NOT_REGISTERED, 713,
    "pointer does not correspond to a registered memory region")
COCLPY_ROW(HardwareStackError, HARDWARE_STACK_ERROR, 714, "hardware stack error")
COCLPY_ROW(IllegalInstruction, ILLEGAL_INSTRUCTION, 715, "an illegal instruction was encountered")
COCLPY_ROW(MisalignedAddress, MISALIGNED_ADDRESS, 716, "misaligned address")
COCLPY_ROW(InvalidAddressSpace, INVALID_ADDRESS_SPACE, 717,
    "operation not supported on global/shared address space")
COCLPY_ROW(InvalidPc, INVALID_PC, 718, "invalid program counter")
COCLPY_ROW(LaunchFailure, LAUNCH_FAILED, 719, "unspecified launch failure")
COCLPY_ROW(CooperativeLaunchTooLarge, COOPERATIVE_LAUNCH_TOO_LARGE, 720,
    "too many blocks in cooperative launch")
COCLPY_ROW(NotPermitted, NOT_PERMITTED, 800, "operation not permitted")
COCLPY_ROW(NotSupported, NOT_SUPPORTED, 801, "operation not supported")
COCLPY_ROW(SystemNotReady, SYSTEM_NOT_READY, 802, "system not yet initialized")
COCLPY_ROW(SystemDriverMismatch, SYSTEM_DRIVER_MISMATCH, 803,
    "system has unsupported display driver / cuda driver combination")
COCLPY_ROW(StreamCaptureUnsupported, STREAM_CAPTURE_UNSUPPORTED, 900,
    "operation not permitted when stream is capturing")
COCLPY_ROW(StreamCaptureInvalidated, STREAM_CAPTURE_INVALIDATED, 901,
    "operation failed due to a previous error during capture")
COCLPY_ROW(StreamCaptureMerge, STREAM_CAPTURE_MERGE, 902,
    "operation would result in a merge of separate capture sequences")
COCLPY_ROW(StreamCaptureUnmatched, STREAM_CAPTURE_UNMATCHED, 903,
    "capture was not ended in the same stream as it began")
COCLPY_ROW(StreamCaptureUnjoined, STREAM_CAPTURE_UNJOINED, 904,
    "capturing stream has unjoined work")
COCLPY_ROW(StreamCaptureIsolation, STREAM_CAPTURE_ISOLATION, 905,
    "dependency created on uncaptured work in another stream")
COCLPY_ROW(StreamCaptureImplicit, STREAM_CAPTURE_IMPLICIT, 906,
    "operation would make the legacy stream depend on a capturing blocking stream")
COCLPY_ROW(CapturedEvent, CAPTURED_EVENT, 907,
    "operation not permitted on an event last recorded in a capturing stream")
COCLPY_ROW(StreamCaptureWrongThread, STREAM_CAPTURE_WRONG_THREAD, 908,
    "attempt to terminate a thread-local capture sequence from another thread")
COCLPY_ROW(Timeout, TIMEOUT, 909, "wait operation timed out")
COCLPY_ROW(GraphExecUpdateFailure, GRAPH_EXEC_UPDATE_FAILURE, 910,
    "the graph update was not performed because it included changes which violated constraints "
    "specific to instantiated graph update")
COCLPY_ROW(Unknown, UNKNOWN, 999, "unknown error")
