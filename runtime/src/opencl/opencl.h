// The part of OpenCL that the runtime uses, declared here so that building needs no OpenCL package.
#pragma once

#include <cstddef>
#include <cstdint>

struct _cl_platform_id;
struct _cl_device_id;
struct _cl_context;
struct _cl_command_queue;
struct _cl_mem;
struct _cl_program;
struct _cl_kernel;
struct _cl_event;

namespace coclpy::cl {

using Platform = _cl_platform_id*;
using Device = _cl_device_id*;
using Context = _cl_context*;
using Queue = _cl_command_queue*;
using Buffer = _cl_mem*;
using Program = _cl_program*;
using Kernel = _cl_kernel*;
using Event = _cl_event*;
using Status = int32_t;
using Uint = uint32_t;
using Bits = uint64_t;

enum : Status {
  kSuccess = 0,
  kComplete = 0,
  kSubmitted = 2,
  kAllocationFailure = -4,
  kOutOfResources = -5,
  kOutOfHostMemory = -6,
  kInvalidKernelArguments = -52,
  kInvalidWorkGroupSize = -54,
};

enum : Uint {
  kPlatformVersion = 0x0901,
  kPlatformName = 0x0902,
  kDeviceType = 0x1000,
  kDeviceComputeUnits = 0x1002,
  kDeviceMaxWorkGroupSize = 0x1004,
  kDeviceMaxWorkItemSizes = 0x1005,
  kDeviceClockMegahertz = 0x100C,
  kDeviceAddressBits = 0x100D,
  kDeviceMaxAllocation = 0x1010,
  kDeviceSingleConfig = 0x101B,
  kDeviceCacheSize = 0x101E,
  kDeviceGlobalSize = 0x101F,
  kDeviceLocalSize = 0x1023,
  kDeviceErrorCorrection = 0x1024,
  kDeviceAvailable = 0x1027,
  kDeviceCompilerAvailable = 0x1028,
  kDeviceName = 0x102B,
  kDriverVersion = 0x102D,
  kDeviceVersion = 0x102F,
  kDeviceExtensions = 0x1030,
  kDeviceHostUnifiedMemory = 0x1035,
  kDeviceSvmCapabilities = 0x1053,
  kDeviceMaxSubGroups = 0x105C,
  kRed = 0x10B0,
  kRedGreen = 0x10B2,
  kRedGreenBlueAlpha = 0x10B5,
  kSnorm8 = 0x10D0,
  kSnorm16 = 0x10D1,
  kUnorm8 = 0x10D2,
  kUnorm16 = 0x10D3,
  kHalf = 0x10DD,
  kFloat = 0x10DE,
  kMemoryFlags = 0x1101,
  kProgramBinarySizes = 0x1165,
  kProgramBinaries = 0x1166,
  kProgramBuildLog = 0x1183,
  kKernelWorkGroupSize = 0x11B0,
  kKernelSvmPointers = 0x11B6,
  kEventQueue = 0x11D0,
  kEventStatus = 0x11D3,
  kProfilingQueued = 0x1280,
  kProfilingStart = 0x1282,
  kProfilingEnd = 0x1283,
  kDeviceUuid = 0x106A,
  kDeviceMajorNV = 0x4000,
  kDeviceMinorNV = 0x4001,
  kDeviceMaxWorkGroupSizeAMD = 0x4031,
  kKernelIndirectHostAccess = 0x4200,
  kKernelIndirectDeviceAccess = 0x4201,
  kKernelIndirectSharedAccess = 0x4202,
  kDeviceSlicesIntel = 0x4252,
  kDeviceCoresPerSliceIntel = 0x4253,
};

enum : Bits {
  kTypeCpu = 1 << 1,
  kTypeGpu = 1 << 2,
  kTypeAll = 0xFFFFFFFF,
  kSubnormals = 1 << 0,
  kExactDivideSqrt = 1 << 7,
  kSvmCoarseBuffer = 1 << 0,
  kSvmFineBuffer = 1 << 1,
  kQueueProfiling = 1 << 1,
  kMemoryReadWrite = 1 << 0,
  kMemoryReadOnly = 1 << 2,
  kMemoryUseHostPointer = 1 << 3,
  kMemorySvmFineGrain = 1 << 10,
  kMemoryAnySize = 1 << 23,
  kMemoryOnHostNV = 1 << 0,
  kMapReadWrite = 3,
};

// The last three parameters of every command: the events to wait for, and the event to return.
#define COCLPY_EVENTS Uint, const Event*, Event*
#define COCLPY_QUERY Uint, size_t, void*, size_t*
#define COCLPY_RECTANGLE const size_t*, const size_t*, const size_t*, size_t, size_t, size_t, size_t

// CALL(place in a driver's dispatch table, result, name, parameters...)
#define COCLPY_OPENCL_CALLS(CALL)                                                                 \
  CALL(1, Status, GetPlatformInfo, Platform, COCLPY_QUERY)                                        \
  CALL(2, Status, GetDeviceIDs, Platform, Bits, Uint, Device*, Uint*)                             \
  CALL(3, Status, GetDeviceInfo, Device, COCLPY_QUERY)                                            \
  CALL(4, Context, CreateContext, const intptr_t*, Uint, const Device*, void*, void*, Status*)    \
  CALL(6, Status, RetainContext, Context)                                                         \
  CALL(7, Status, ReleaseContext, Context)                                                        \
  CALL(9, Queue, CreateCommandQueue, Context, Device, Bits, Status*)                              \
  CALL(10, Status, RetainCommandQueue, Queue)                                                     \
  CALL(11, Status, ReleaseCommandQueue, Queue)                                                    \
  CALL(14, Buffer, CreateBuffer, Context, Bits, size_t, void*, Status*)                           \
  CALL(15, Buffer, CreateImage2D, Context, Bits, const Uint*, size_t, size_t, size_t, void*,      \
       Status*)                                                                                   \
  CALL(16, Buffer, CreateImage3D, Context, Bits, const Uint*, size_t, size_t, size_t, size_t,     \
       size_t, void*, Status*)                                                                    \
  CALL(18, Status, ReleaseMemObject, Buffer)                                                      \
  CALL(26, Program, CreateProgramWithSource, Context, Uint, const char**, const size_t*, Status*) \
  CALL(27, Program, CreateProgramWithBinary, Context, Uint, const Device*, const size_t*,         \
       const char**, Status*, Status*)                                                            \
  CALL(29, Status, ReleaseProgram, Program)                                                       \
  CALL(30, Status, BuildProgram, Program, Uint, const Device*, const char*, void*, void*)         \
  CALL(32, Status, GetProgramInfo, Program, COCLPY_QUERY)                                         \
  CALL(33, Status, GetProgramBuildInfo, Program, Device, COCLPY_QUERY)                            \
  CALL(34, Kernel, CreateKernel, Program, const char*, Status*)                                   \
  CALL(37, Status, ReleaseKernel, Kernel)                                                         \
  CALL(38, Status, SetKernelArg, Kernel, Uint, size_t, const void*)                               \
  CALL(40, Status, GetKernelWorkGroupInfo, Kernel, Device, COCLPY_QUERY)                          \
  CALL(41, Status, WaitForEvents, Uint, const Event*)                                             \
  CALL(42, Status, GetEventInfo, Event, COCLPY_QUERY)                                             \
  CALL(43, Status, RetainEvent, Event)                                                            \
  CALL(44, Status, ReleaseEvent, Event)                                                           \
  CALL(45, Status, GetEventProfilingInfo, Event, COCLPY_QUERY)                                    \
  CALL(46, Status, Flush, Queue)                                                                  \
  CALL(47, Status, Finish, Queue)                                                                 \
  CALL(48, Status, EnqueueReadBuffer, Queue, Buffer, Uint, size_t, size_t, void*, COCLPY_EVENTS)  \
  CALL(49, Status, EnqueueWriteBuffer, Queue, Buffer, Uint, size_t, size_t, const void*,          \
       COCLPY_EVENTS)                                                                             \
  CALL(50, Status, EnqueueCopyBuffer, Queue, Buffer, Buffer, size_t, size_t, size_t,              \
       COCLPY_EVENTS)                                                                             \
  CALL(55, Status, EnqueueCopyBufferToImage, Queue, Buffer, Buffer, size_t, const size_t*,        \
       const size_t*, COCLPY_EVENTS)                                                              \
  CALL(56, void*, EnqueueMapBuffer, Queue, Buffer, Uint, Bits, size_t, size_t, COCLPY_EVENTS,     \
       Status*)                                                                                   \
  CALL(58, Status, EnqueueUnmapMemObject, Queue, Buffer, void*, COCLPY_EVENTS)                    \
  CALL(59, Status, EnqueueNDRangeKernel, Queue, Kernel, Uint, const size_t*, const size_t*,       \
       const size_t*, COCLPY_EVENTS)                                                              \
  CALL(84, Event, CreateUserEvent, Context, Status*)                                              \
  CALL(85, Status, SetUserEventStatus, Event, Status)                                             \
  CALL(86, Status, EnqueueReadBufferRect, Queue, Buffer, Uint, COCLPY_RECTANGLE, void*,           \
       COCLPY_EVENTS)                                                                             \
  CALL(87, Status, EnqueueWriteBufferRect, Queue, Buffer, Uint, COCLPY_RECTANGLE, const void*,    \
       COCLPY_EVENTS)                                                                             \
  CALL(88, Status, EnqueueCopyBufferRect, Queue, Buffer, Buffer, COCLPY_RECTANGLE, COCLPY_EVENTS) \
  CALL(102, Status, EnqueueFillBuffer, Queue, Buffer, const void*, size_t, size_t, size_t,        \
       COCLPY_EVENTS)                                                                             \
  CALL(105, Status, EnqueueMarkerWithWaitList, Queue, COCLPY_EVENTS)                              \
  CALL(106, Status, EnqueueBarrierWithWaitList, Queue, COCLPY_EVENTS)                             \
  CALL(107, void*, GetExtensionFunctionAddressForPlatform, Platform, const char*)

// A driver older than OpenCL 2.0 may have a table that ends before these.
#define COCLPY_SVM_CALLS(CALL)                                                                   \
  CALL(126, void*, SVMAlloc, Context, Bits, size_t, Uint)                                        \
  CALL(127, void, SVMFree, Context, void*)                                                       \
  CALL(129, Status, EnqueueSVMMemcpy, Queue, Uint, void*, const void*, size_t, COCLPY_EVENTS)    \
  CALL(130, Status, EnqueueSVMMemFill, Queue, void*, const void*, size_t, size_t, COCLPY_EVENTS) \
  CALL(134, Status, SetKernelArgSVMPointer, Kernel, Uint, const void*)                           \
  CALL(135, Status, SetKernelExecInfo, Kernel, Uint, size_t, const void*)

// One platform's entry points.
struct Api {
#define COCLPY_FIELD(place, result, name, ...) result (*name)(__VA_ARGS__) = nullptr;
  COCLPY_OPENCL_CALLS(COCLPY_FIELD)
  COCLPY_SVM_CALLS(COCLPY_FIELD)
#undef COCLPY_FIELD

  // Intel's unified shared memory. Its copy, fill and argument calls replace those of SVM above.
  void* (*HostMemAlloc)(Context, const Bits*, size_t, Uint, Status*) = nullptr;
  void* (*DeviceMemAlloc)(Context, Device, const Bits*, size_t, Uint, Status*) = nullptr;
  void* (*SharedMemAlloc)(Context, Device, const Bits*, size_t, Uint, Status*) = nullptr;
  Status (*MemBlockingFree)(Context, void*) = nullptr;

  // NVIDIA's way to zero-copy memory.
  Buffer (*CreateBufferNV)(Context, Bits, Bits, size_t, void*, Status*) = nullptr;
};

}  // namespace coclpy::cl
