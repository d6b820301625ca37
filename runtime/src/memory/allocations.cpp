// The table of every allocation in the process, by address.
#include "runtime.h"

namespace coclpy {

Allocation& enter_allocation(Allocation allocation) {
  allocation.context = current_context();
  allocation.id = runtime().next_id++;
  Allocation& entered = runtime().allocations.emplace(allocation.address, allocation).first->second;
  if (!entered.is_on_device()) runtime().host_visible.emplace(entered.address, &entered);
  return entered;
}

Allocation* try_allocate(Device& device, MemoryKind kind, size_t size, unsigned flags) {
  Allocation allocation = {0, size ? size : 1, kind, &device};
  allocation.flags = flags;
  return device.heap.place(allocation) ? &enter_allocation(allocation) : nullptr;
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
  return enter_allocation({address, size, MemoryKind::Registered, &device});
}

void release(Allocation& allocation) {
  const Address address = allocation.address;
  if (allocation.slab) allocation.device->heap.remove(allocation);
  ++runtime().releases;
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
  if (allocation) require(size <= allocation->end() - address);
  return allocation;
}

bool is_coherent(const Allocation& allocation, const Device& device) {
  if (device.reaches_host_memory) return true;
  return allocation.slab && allocation.device == &device &&
         allocation.slab->backing != Backing::Pages && allocation.slab->space != Space::Device;
}

}  // namespace coclpy
