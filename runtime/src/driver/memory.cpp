// The driver API's allocations, and its questions about pointers.
#include "driver/driver.h"
#include "memory/sharing.h"

using namespace coclpy;

namespace {

template <class T>
void answer_with(void* place, T value) {
  output(static_cast<T*>(place)) = value;
}

// For memory that CUDA does not know, `allocation` is null and the answers are zeros.
void describe_pointer(void* place, CUpointer_attribute attribute, Address address,
                      const Allocation* allocation) {
  static const Allocation unknown = {0, 0, MemoryKind::Registered, nullptr};
  const Allocation& it = allocation ? *allocation : unknown;
  const bool is_managed = it.kind == MemoryKind::Managed;
  const unsigned type = it.is_on_device() || is_managed ? CU_MEMORYTYPE_DEVICE : CU_MEMORYTYPE_HOST;
  switch (attribute) {
    case CU_POINTER_ATTRIBUTE_CONTEXT: return answer_with(place, it.pool ? nullptr : it.context);
    case CU_POINTER_ATTRIBUTE_MEMORY_TYPE: return answer_with(place, allocation ? type : 0);
    case CU_POINTER_ATTRIBUTE_DEVICE_POINTER: return answer_with(place, allocation ? address : 0);
    case CU_POINTER_ATTRIBUTE_HOST_POINTER:
      return answer_with(place, it.is_on_device() ? 0 : address);
    case CU_POINTER_ATTRIBUTE_BUFFER_ID: return answer_with(place, it.id);
    case CU_POINTER_ATTRIBUTE_IS_MANAGED: return answer_with<unsigned>(place, is_managed);
    case CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL:
      return answer_with(place, allocation ? it.device->ordinal : cudaInvalidDeviceId);
    case CU_POINTER_ATTRIBUTE_RANGE_START_ADDR: return answer_with(place, it.address);
    case CU_POINTER_ATTRIBUTE_RANGE_SIZE: return answer_with(place, it.size);
    case CU_POINTER_ATTRIBUTE_MEMPOOL_HANDLE: return answer_with(place, it.pool.get());
    case CU_POINTER_ATTRIBUTE_MAPPED: return answer_with<bool>(place, allocation);
    case CU_POINTER_ATTRIBUTE_ACCESS_FLAGS:
      return answer_with<unsigned>(place, allocation ? CU_MEM_ACCESS_FLAGS_PROT_READWRITE : 0);
    case CU_POINTER_ATTRIBUTE_ALLOWED_HANDLE_TYPES: return answer_with<unsigned>(place, 0);
    case CU_POINTER_ATTRIBUTE_IS_LEGACY_CUDA_IPC_CAPABLE:
      return answer_with(place, allocation && !it.pool && can_be_exported(it));
    case CU_POINTER_ATTRIBUTE_SYNC_MEMOPS:
    case CU_POINTER_ATTRIBUTE_IS_GPU_DIRECT_RDMA_CAPABLE: return answer_with(place, false);
    default: fail(cudaErrorInvalidValue);
  }
}

}  // namespace

CUresult cuMemAlloc(CUdeviceptr* address, size_t size) {
  return size ? forward(cudaMalloc, address, size) : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuMemAllocPitch(CUdeviceptr* address, size_t* pitch, size_t width, size_t height,
                         unsigned) {
  return width && height ? forward(cudaMallocPitch, address, pitch, width, height)
                         : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuMemAllocManaged(CUdeviceptr* address, size_t size, unsigned flags) {
  return size ? forward(cudaMallocManaged, address, size, flags) : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuMemGetAddressRange(CUdeviceptr* base, size_t* size, CUdeviceptr address) {
  return driver_api([&] {
    const Allocation* allocation = find_allocation(address);
    require(allocation != nullptr, cudaErrorSymbolNotFound);
    if (base) *base = allocation->address;
    if (size) *size = allocation->size;
  });
}

CUresult cuPointerGetAttribute(void* value, CUpointer_attribute attribute, CUdeviceptr address) {
  return driver_api([&] {
    const Allocation* allocation = find_allocation(address);
    require(allocation &&
            !(allocation->is_on_device() && attribute == CU_POINTER_ATTRIBUTE_HOST_POINTER));
    describe_pointer(value, attribute, address, allocation);
  });
}

CUresult cuPointerGetAttributes(unsigned count, CUpointer_attribute* attributes, void** values,
                                CUdeviceptr address) {
  return driver_api([&] {
    require(count && attributes && values);
    for (unsigned i = 0; i < count; ++i)
      describe_pointer(values[i], attributes[i], address, find_allocation(address));
  });
}

// The one attribute that can be set concerns other hardware's direct access, which nothing has.
CUresult cuPointerSetAttribute(const void* value, CUpointer_attribute attribute,
                               CUdeviceptr address) {
  return driver_api([&] {
    require(value && attribute == CU_POINTER_ATTRIBUTE_SYNC_MEMOPS && find_allocation(address));
  });
}
