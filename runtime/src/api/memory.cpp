// Allocation, and questions about pointers.
#include "streams/operation.h"

namespace coclpy {

Allocation& allocate_or_wait(Device& device, MemoryKind kind, size_t size, unsigned flags) {
  device.collect_freed();
  if (Allocation* allocation = try_allocate(device, kind, size, flags)) return *allocation;
  if (!device.pending_frees.empty() || !device.freed_by_graphs.empty()) device.synchronise();
  return allocate(device, kind, size, flags);
}

Allocation& begin_free(const void* pointer) {
  Allocation* allocation = find_allocation(address_of(pointer));
  require(allocation && allocation->address == address_of(pointer) && !allocation->is_freed &&
          !allocation->is_variable &&
          (allocation->kind == MemoryKind::Device || allocation->kind == MemoryKind::Managed));
  if (allocation->pool) allocation->pool->used -= allocation->size;
  allocation->is_freed = true;
  return *allocation;
}

}  // namespace coclpy

using namespace coclpy;

namespace {

constexpr size_t kPitchAlignment = 512;

void allocate_into(void** pointer, MemoryKind kind, size_t size, unsigned flags = 0) {
  output(pointer) = nullptr;
  Device& device = current_device();
  forbid_unsafe_call();
  if (size) *pointer = pointer_to(allocate_or_wait(device, kind, size, flags).address);
}

// Freeing waits for the device, as in CUDA. Host memory may be in use on any device.
void release_when_idle(Allocation& allocation) {
  const Address address = allocation.address;
  const Device* owner = allocation.is_on_device() ? allocation.device : nullptr;
  allocation.is_freed = true;
  for (const auto& device : runtime().devices)
    if (device && (!owner || device.get() == owner)) device->synchronise();
  if (Allocation* idle = find_allocation(address)) release(*idle);
}

Allocation& host_allocation(void* pointer, MemoryKind kind, cudaError_t otherwise) {
  current_device();
  forbid_unsafe_call();
  Allocation* allocation = find_allocation(address_of(pointer));
  require(allocation && allocation->kind == kind && !allocation->is_freed, otherwise);
  require(allocation->address == address_of(pointer));
  return *allocation;
}

Allocation& host_visible_allocation(const void* pointer, size_t size) {
  Allocation* allocation = find_range(address_of(pointer), size);
  require(allocation && !allocation->is_on_device());
  return *allocation;
}

// Prefetches and advice are hints. What remains of them is their checks.
cudaError_t accept_hint(const void* pointer, size_t size, int device, cudaStream_t stream) {
  return api([&] {
    find_stream(stream);
    if (device != cudaCpuDeviceId) capabilities_of(device);
    require(host_visible_allocation(pointer, size).kind == MemoryKind::Managed);
  });
}

int device_at(cudaMemLocation location) {
  return location.type == cudaMemLocationTypeDevice ? location.id : cudaCpuDeviceId;
}

cudaMemoryType memory_type(const Allocation& allocation) {
  if (allocation.is_on_device()) return cudaMemoryTypeDevice;
  return allocation.kind == MemoryKind::Managed ? cudaMemoryTypeManaged : cudaMemoryTypeHost;
}

}  // namespace

cudaError_t cudaMalloc(void** pointer, size_t size) {
  return api([&] { allocate_into(pointer, MemoryKind::Device, size); });
}

cudaError_t cudaMallocPitch(void** pointer, size_t* pitch, size_t width, size_t height) {
  return api([&] {
    require(width < SIZE_MAX / 2, cudaErrorMemoryAllocation);
    output(pitch) = round_up(width, kPitchAlignment);
    allocate_into(pointer, MemoryKind::Device,
                  checked_product(*pitch, height, cudaErrorMemoryAllocation));
  });
}

cudaError_t cudaMalloc3D(cudaPitchedPtr* pointer, cudaExtent extent) {
  size_t rows;
  if (!pointer) return record_error(cudaErrorInvalidValue);
  if (__builtin_mul_overflow(extent.height, extent.depth, &rows)) rows = SIZE_MAX;
  *pointer = {nullptr, 0, extent.width, extent.height};
  return cudaMallocPitch(&pointer->ptr, &pointer->pitch, extent.width, rows);
}

cudaError_t cudaMallocManaged(void** pointer, size_t size, unsigned flags) {
  return api([&] {
    require(flags == cudaMemAttachGlobal || flags == cudaMemAttachHost);
    allocate_into(pointer, MemoryKind::Managed, size);
  });
}

cudaError_t cudaHostAlloc(void** pointer, size_t size, unsigned flags) {
  return api([&] {
    require(flags <= (cudaHostAllocPortable | cudaHostAllocMapped | cudaHostAllocWriteCombined));
    allocate_into(pointer, MemoryKind::Pinned, size, flags);
  });
}

cudaError_t cudaMallocHost(void** pointer, size_t size) {
  return cudaHostAlloc(pointer, size, cudaHostAllocDefault);
}

cudaError_t cudaFree(void* pointer) {
  return api([&] {
    current_device();
    if (!pointer) return;
    forbid_unsafe_call();
    Allocation& allocation = begin_free(pointer);
    if (!allocation.is_graphs) release_when_idle(allocation);
  });
}

cudaError_t cudaFreeHost(void* pointer) {
  return api([&] {
    if (pointer)
      release_when_idle(host_allocation(pointer, MemoryKind::Pinned, cudaErrorInvalidValue));
  });
}

cudaError_t cudaHostRegister(void* pointer, size_t size, unsigned flags) {
  return api([&] {
    require(pointer && size && flags < 2 * cudaHostRegisterReadOnly);
    checked_sum(address_of(pointer), size);
    forbid_unsafe_call();
    register_host_memory(current_device(), address_of(pointer), size).flags = flags;
  });
}

cudaError_t cudaHostUnregister(void* pointer) {
  return api([&] {
    release_when_idle(
        host_allocation(pointer, MemoryKind::Registered, cudaErrorHostMemoryNotRegistered));
  });
}

cudaError_t cudaHostGetDevicePointer(void** device, void* host, unsigned flags) {
  return api([&] {
    require(flags == 0);
    current_device();
    host_visible_allocation(host, 0);
    output(device) = host;
  });
}

cudaError_t cudaHostGetFlags(unsigned* flags, void* host) {
  return api([&] { output(flags) = host_visible_allocation(host, 0).flags | cudaHostAllocMapped; });
}

cudaError_t cudaMemGetInfo(size_t* available, size_t* total) {
  return api([&] {
    Device& device = current_device();
    device.collect_freed();
    if (available) *available = device.heap.available_bytes();
    if (total) *total = device.capabilities.global_bytes;
  });
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer) {
  return api([&] {
    device_count();
    void* address = const_cast<void*>(pointer);
    output(attributes) = {cudaMemoryTypeUnregistered, cudaInvalidDeviceId, nullptr, address};
    Allocation* allocation = find_allocation(address_of(pointer));
    if (!allocation) return;
    *attributes = {memory_type(*allocation), allocation->device->ordinal, address,
                   allocation->is_on_device() ? nullptr : address};
  });
}

cudaError_t cudaMemPrefetchAsync(const void* pointer, size_t size, int device,
                                 cudaStream_t stream) {
  return accept_hint(pointer, size, device, stream);
}

cudaError_t cudaMemPrefetchAsync_v2(const void* pointer, size_t size, cudaMemLocation location,
                                    unsigned, cudaStream_t stream) {
  return accept_hint(pointer, size, device_at(location), stream);
}

cudaError_t cudaMemAdvise(const void* pointer, size_t size, cudaMemoryAdvise advice, int device) {
  const bool names_device =
      advice == cudaMemAdviseSetPreferredLocation || advice == cudaMemAdviseSetAccessedBy;
  return accept_hint(pointer, size, names_device ? device : cudaCpuDeviceId, nullptr);
}

cudaError_t cudaMemAdvise_v2(const void* pointer, size_t size, cudaMemoryAdvise advice,
                             cudaMemLocation location) {
  return cudaMemAdvise(pointer, size, advice, device_at(location));
}

cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, void* pointer, size_t size, unsigned) {
  return accept_hint(pointer, size, cudaCpuDeviceId, stream);
}
