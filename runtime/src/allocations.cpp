// The table of every allocation in the process, by address.
#include "runtime.h"

namespace coclpy {
namespace {

// Memory that is page-locked only to be copied quickly need not be at a device address.
bool prefers_pinned_buffer(const Allocation& allocation) {
  const Capabilities& device = allocation.device->capabilities;
  return allocation.kind == MemoryKind::Pinned && !device.copies_svm_quickly &&
         !(allocation.flags & cudaHostAllocMapped);
}

bool place_in_pinned_buffer(Allocation& allocation) {
  const PinnedBuffer pinned = create_pinned_buffer(*allocation.device, allocation.size);
  allocation.pinned_buffer = pinned.buffer;
  allocation.address = address_of(pinned.host);
  return pinned.buffer != nullptr;
}

Allocation& enter(Allocation allocation) {
  Allocation& entered = runtime().allocations.emplace(allocation.address, allocation).first->second;
  if (!entered.is_on_device()) runtime().host_visible.emplace(entered.address, &entered);
  return entered;
}

}  // namespace

PinnedBuffer create_pinned_buffer(Device& device, size_t size) {
  cl::Status status;
  const cl::Buffer buffer = device.api.CreateBuffer(device.context, cl::kMemoryAllocateHostPointer,
                                                    size, nullptr, &status);
  if (!buffer) return {};
  void* host =
      device.api.EnqueueMapBuffer(device.service().queue(), buffer, true, cl::kMapReadWrite, 0,
                                  size, 0, nullptr, nullptr, &status);
  if (host) return {buffer, static_cast<char*>(host)};
  device.api.ReleaseMemObject(buffer);
  return {};
}

void release_pinned_buffer(Device& device, const PinnedBuffer& pinned) {
  const cl::Queue queue = device.service().queue();
  device.api.EnqueueUnmapMemObject(queue, pinned.buffer, pinned.host, 0, nullptr, nullptr);
  device.api.Finish(queue);
  device.api.ReleaseMemObject(pinned.buffer);
}

Allocation* try_allocate(Device& device, MemoryKind kind, size_t size, unsigned flags) {
  Allocation allocation = {0, size ? size : 1, kind, &device};
  allocation.flags = flags;
  const bool is_pinned = prefers_pinned_buffer(allocation) && place_in_pinned_buffer(allocation);
  if (!is_pinned && !device.heap.place(allocation)) return nullptr;
  if (is_host_mapped(allocation))
    check(device.api.EnqueueSVMMap(device.service().queue(), true, cl::kMapReadWrite,
                                   pointer_to(allocation.address), allocation.size, 0, nullptr,
                                   nullptr),
          "map host-visible memory");
  return &enter(allocation);
}

Allocation& allocate(Device& device, MemoryKind kind, size_t size, unsigned flags) {
  Allocation* allocation = try_allocate(device, kind, size, flags);
  require(allocation != nullptr, cudaErrorMemoryAllocation);
  return *allocation;
}

Allocation& register_host_memory(Device& device, Address address, size_t size) {
  const auto next = runtime().allocations.lower_bound(address);
  const Allocation* overlapped = find_allocation(address);
  if (!overlapped && next != runtime().allocations.end() && next->first - address < size)
    overlapped = &next->second;
  if (overlapped)
    fail(overlapped->kind == MemoryKind::Registered ? cudaErrorHostMemoryAlreadyRegistered
                                                    : cudaErrorInvalidValue);
  return enter({address, size, MemoryKind::Registered, &device});
}

void release(Allocation& allocation) {
  Device& device = *allocation.device;
  const Address address = allocation.address;
  while (!allocation.mirrors.empty()) release(*allocation.mirrors.back());
  if (allocation.mirrored)
    erase_if(allocation.mirrored->mirrors,
             [&](Allocation* mirror) { return mirror == &allocation; });
  if (is_host_mapped(allocation)) {
    const cl::Queue queue = device.service().queue();
    device.api.EnqueueSVMUnmap(queue, pointer_to(address), 0, nullptr, nullptr);
    device.api.Finish(queue);
  }
  if (allocation.pinned_buffer)
    release_pinned_buffer(device, {allocation.pinned_buffer, pointer_to(address)});
  if (allocation.slab) device.heap.remove(allocation);
  runtime().host_visible.erase(address);
  runtime().allocations.erase(address);
}

void release_all(Device& device) {
  std::vector<Address> owned;
  for (const auto& [address, allocation] : runtime().allocations)
    if (allocation.device == &device) owned.push_back(address);
  for (Address address : owned)
    if (Allocation* allocation = find_allocation(address)) release(*allocation);
}

Allocation* find_allocation(Address address) {
  auto found = runtime().allocations.upper_bound(address);
  if (found == runtime().allocations.begin()) return nullptr;
  --found;
  return address - found->first < found->second.size ? &found->second : nullptr;
}

Allocation* find_range(Address address, size_t size) {
  Allocation* allocation = find_allocation(address);
  if (allocation) require(size <= allocation->address + allocation->size - address);
  return allocation;
}

bool is_host_mapped(const Allocation& allocation) {
  return allocation.slab && !allocation.is_on_device() && !allocation.device->is_host_coherent &&
         allocation.device->capabilities.has_addresses();
}

bool is_coherent(const Allocation& allocation, const Device& device) {
  return allocation.slab && allocation.device == &device && device.is_host_coherent;
}

Address device_address(Allocation& allocation, Device& device, Address address) {
  if (allocation.slab && allocation.device == &device) return address;
  if (allocation.is_on_device())
    fail(cudaErrorInvalidValue,
         "memory of device %d was given to device %d, and peer access is "
         "not supported; copy it with cudaMemcpyPeer",
         allocation.device->ordinal, device.ordinal);
  for (const Allocation* mirror : allocation.mirrors)
    if (mirror->device == &device) return mirror->address + (address - allocation.address);
  Allocation& mirror = allocate(device, MemoryKind::Internal, allocation.size);
  mirror.mirrored = &allocation;
  allocation.mirrors.push_back(&mirror);
  return mirror.address + (address - allocation.address);
}

}  // namespace coclpy
