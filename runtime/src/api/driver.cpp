// The driver API's calls that are runtime calls under another name. The two share their error
// codes, their streams and their events.
#include <cuda.h>

#include <cstdio>

#include "api/driver.h"
#include "streams/operation.h"
#include "api/properties.h"

using namespace coclpy;

namespace {

template <class Allocate>
CUresult allocate_address(CUdeviceptr* address, size_t size, Allocate allocate) {
  if (!address || size == 0) return CUDA_ERROR_INVALID_VALUE;
  void* pointer = nullptr;
  const CUresult result = as_driver([&] { return allocate(&pointer); });
  *address = address_of(pointer);
  return result;
}

Region driver_region(CUmemorytype type, const void* host, CUdeviceptr device, size_t x, size_t y,
                     size_t pitch) {
  require(type != CU_MEMORYTYPE_ARRAY, cudaErrorNotSupported);
  const Address start = type == CU_MEMORYTYPE_HOST ? address_of(host) : device;
  return {start + y * pitch + x, pitch, 0};
}

CUresult copy_rectangle(const CUDA_MEMCPY2D* copy, OptionalStream stream) {
  return driver_api([&] {
    const CUDA_MEMCPY2D& c = output(copy);
    perform(stream, Copy(driver_region(c.dstMemoryType, c.dstHost, c.dstDevice, c.dstXInBytes,
                                       c.dstY, c.dstPitch),
                         driver_region(c.srcMemoryType, c.srcHost, c.srcDevice, c.srcXInBytes,
                                       c.srcY, c.srcPitch),
                         {c.WidthInBytes, c.Height, 1}, cudaMemcpyDefault));
  });
}

template <class Element>
CUresult fill_elements(CUdeviceptr to, Element value, size_t count, OptionalStream stream) {
  return driver_api([&] {
    const size_t size = checked_product(count, sizeof value);
    perform(stream, Fill({to, size, size}, {size, 1, 1}, value, sizeof value));
  });
}

}  // namespace

CUresult cuInit(unsigned flags) {
  return driver_api([&] {
    require(flags == 0);
    device_count();
  });
}

CUresult cuDriverGetVersion(int* version) { return forward(cudaDriverGetVersion, version); }

CUresult cuGetErrorName(CUresult error, const char** name) {
  if (!name) return CUDA_ERROR_INVALID_VALUE;
  *name = error == CUDA_SUCCESS ? "CUDA_SUCCESS" : nullptr;
#define COCLPY_ROW(runtime_name, driver_name, code, text) \
  if (error == code) *name = "CUDA_ERROR_" #driver_name;
#include "coclpy/error_list.h"
#undef COCLPY_ROW
  return *name ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuGetErrorString(CUresult error, const char** text) {
  const CUresult result = cuGetErrorName(error, text);
  if (result == CUDA_SUCCESS) *text = cudaGetErrorString(cudaError_t(error));
  return result;
}

CUresult cuDeviceGet(CUdevice* device, int ordinal) {
  return driver_api([&] {
    capabilities_of(ordinal);
    output(device) = ordinal;
  });
}

CUresult cuDeviceGetCount(int* count) { return forward(cudaGetDeviceCount, count); }

CUresult cuDeviceGetName(char* name, int length, CUdevice device) {
  return driver_api([&] {
    require(name && length > 0);
    snprintf(name, length, "%s", capabilities_of(device).name.c_str());
  });
}

CUresult cuDeviceGetUuid(CUuuid* uuid, CUdevice device) {
  return driver_api([&] { output(uuid) = properties_of(device).uuid; });
}

CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute attribute, CUdevice device) {
  return forward(cudaDeviceGetAttribute, value, cudaDeviceAttr(attribute), device);
}

CUresult cuDeviceComputeCapability(int* major, int* minor, CUdevice device) {
  return driver_api([&] {
    output(major) = properties_of(device).major;
    output(minor) = properties_of(device).minor;
  });
}

CUresult cuDeviceTotalMem(size_t* bytes, CUdevice device) {
  return driver_api([&] { output(bytes) = capabilities_of(device).global_bytes; });
}

CUresult cuDeviceCanAccessPeer(int* can, CUdevice device, CUdevice peer) {
  return forward(cudaDeviceCanAccessPeer, can, device, peer);
}

CUresult cuMemGetInfo(size_t* available, size_t* total) {
  return forward(cudaMemGetInfo, available, total);
}

CUresult cuMemAlloc(CUdeviceptr* address, size_t size) {
  return allocate_address(address, size, [&](void** pointer) { return cudaMalloc(pointer, size); });
}

CUresult cuMemAllocPitch(CUdeviceptr* address, size_t* pitch, size_t width, size_t height,
                         unsigned) {
  return allocate_address(address, width && height, [&](void** pointer) {
    return cudaMallocPitch(pointer, pitch, width, height);
  });
}

CUresult cuMemAllocManaged(CUdeviceptr* address, size_t size, unsigned flags) {
  return allocate_address(address, size,
                          [&](void** pointer) { return cudaMallocManaged(pointer, size, flags); });
}

CUresult cuMemAllocAsync(CUdeviceptr* address, size_t size, CUstream stream) {
  return allocate_address(address, size,
                          [&](void** pointer) { return cudaMallocAsync(pointer, size, stream); });
}

CUresult cuMemFree(CUdeviceptr address) { return forward(cudaFree, pointer_to(address)); }

CUresult cuMemFreeAsync(CUdeviceptr address, CUstream stream) {
  return forward(cudaFreeAsync, pointer_to(address), stream);
}

CUresult cuMemGetAddressRange(CUdeviceptr* base, size_t* size, CUdeviceptr address) {
  return driver_api([&] {
    const Allocation* allocation = find_allocation(address);
    require(allocation != nullptr, cudaErrorSymbolNotFound);
    if (base) *base = allocation->address;
    if (size) *size = allocation->size;
  });
}

CUresult cuMemAllocHost(void** pointer, size_t size) { return cuMemHostAlloc(pointer, size, 0); }

CUresult cuMemHostAlloc(void** pointer, size_t size, unsigned flags) {
  return forward(cudaHostAlloc, pointer, size, flags);
}

CUresult cuMemFreeHost(void* pointer) { return forward(cudaFreeHost, pointer); }

CUresult cuMemHostRegister(void* pointer, size_t size, unsigned flags) {
  return forward(cudaHostRegister, pointer, size, flags);
}

CUresult cuMemHostUnregister(void* pointer) { return forward(cudaHostUnregister, pointer); }

CUresult cuMemHostGetDevicePointer(CUdeviceptr* address, void* host, unsigned flags) {
  return allocate_address(
      address, 1, [&](void** pointer) { return cudaHostGetDevicePointer(pointer, host, flags); });
}

CUresult cuMemcpy(CUdeviceptr to, CUdeviceptr from, size_t size) {
  return forward(cudaMemcpy, pointer_to(to), pointer_to(from), size, cudaMemcpyDefault);
}

CUresult cuMemcpyHtoD(CUdeviceptr to, const void* from, size_t size) {
  return forward(cudaMemcpy, pointer_to(to), from, size, cudaMemcpyHostToDevice);
}

CUresult cuMemcpyDtoH(void* to, CUdeviceptr from, size_t size) {
  return forward(cudaMemcpy, to, pointer_to(from), size, cudaMemcpyDeviceToHost);
}

CUresult cuMemcpyDtoD(CUdeviceptr to, CUdeviceptr from, size_t size) {
  return forward(cudaMemcpy, pointer_to(to), pointer_to(from), size, cudaMemcpyDeviceToDevice);
}

CUresult cuMemcpy2D(const CUDA_MEMCPY2D* copy) { return copy_rectangle(copy, {}); }

CUresult cuMemcpyAsync(CUdeviceptr to, CUdeviceptr from, size_t size, CUstream stream) {
  return forward(cudaMemcpyAsync, pointer_to(to), pointer_to(from), size, cudaMemcpyDefault,
                 stream);
}

CUresult cuMemcpyHtoDAsync(CUdeviceptr to, const void* from, size_t size, CUstream stream) {
  return forward(cudaMemcpyAsync, pointer_to(to), from, size, cudaMemcpyHostToDevice, stream);
}

CUresult cuMemcpyDtoHAsync(void* to, CUdeviceptr from, size_t size, CUstream stream) {
  return forward(cudaMemcpyAsync, to, pointer_to(from), size, cudaMemcpyDeviceToHost, stream);
}

CUresult cuMemcpyDtoDAsync(CUdeviceptr to, CUdeviceptr from, size_t size, CUstream stream) {
  return forward(cudaMemcpyAsync, pointer_to(to), pointer_to(from), size, cudaMemcpyDeviceToDevice,
                 stream);
}

CUresult cuMemcpy2DAsync(const CUDA_MEMCPY2D* copy, CUstream stream) {
  return copy_rectangle(copy, stream);
}

CUresult cuMemsetD8(CUdeviceptr to, unsigned char value, size_t count) {
  return fill_elements(to, value, count, {});
}

CUresult cuMemsetD16(CUdeviceptr to, unsigned short value, size_t count) {
  return fill_elements(to, value, count, {});
}

CUresult cuMemsetD32(CUdeviceptr to, unsigned value, size_t count) {
  return fill_elements(to, value, count, {});
}

CUresult cuMemsetD8Async(CUdeviceptr to, unsigned char value, size_t count, CUstream stream) {
  return fill_elements(to, value, count, stream);
}

CUresult cuMemsetD16Async(CUdeviceptr to, unsigned short value, size_t count, CUstream stream) {
  return fill_elements(to, value, count, stream);
}

CUresult cuMemsetD32Async(CUdeviceptr to, unsigned value, size_t count, CUstream stream) {
  return fill_elements(to, value, count, stream);
}

CUresult cuStreamCreate(CUstream* stream, unsigned flags) {
  return forward(cudaStreamCreateWithFlags, stream, flags);
}

CUresult cuStreamCreateWithPriority(CUstream* stream, unsigned flags, int priority) {
  return forward(cudaStreamCreateWithPriority, stream, flags, priority);
}

CUresult cuStreamDestroy(CUstream stream) { return forward(cudaStreamDestroy, stream); }

CUresult cuStreamSynchronize(CUstream stream) { return forward(cudaStreamSynchronize, stream); }

CUresult cuStreamQuery(CUstream stream) { return forward(cudaStreamQuery, stream); }

CUresult cuStreamWaitEvent(CUstream stream, CUevent event, unsigned flags) {
  return forward(cudaStreamWaitEvent, stream, event, flags);
}

CUresult cuLaunchHostFunc(CUstream stream, CUhostFn function, void* data) {
  return forward(cudaLaunchHostFunc, stream, function, data);
}

CUresult cuEventCreate(CUevent* event, unsigned flags) {
  return forward(cudaEventCreateWithFlags, event, flags);
}

CUresult cuEventDestroy(CUevent event) { return forward(cudaEventDestroy, event); }

CUresult cuEventRecord(CUevent event, CUstream stream) {
  return forward(cudaEventRecord, event, stream);
}

CUresult cuEventQuery(CUevent event) { return forward(cudaEventQuery, event); }

CUresult cuEventSynchronize(CUevent event) { return forward(cudaEventSynchronize, event); }

CUresult cuEventElapsedTime(float* milliseconds, CUevent start, CUevent end) {
  return forward(cudaEventElapsedTime, milliseconds, start, end);
}
