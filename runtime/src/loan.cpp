#include <algorithm>

#include "runtime.h"
#include "transfer.h"

namespace coclpy {
namespace {

// A pointer may be an array's end, or lie a little before it, as in code that counts from one.
Allocation* allocation_at_or_beside(Address pointer) {
  if (Allocation* inside = find_allocation(pointer)) return inside;
  if (Allocation* ended = find_allocation(pointer - 1)) return ended;
  return find_allocation(pointer + kAlignment);
}

}  // namespace

Address Loan::borrow(Address pointer) {
  if (!pointer || (runtime().host_visible.empty() && runtime().devices.size() == 1)) return pointer;
  Allocation* allocation = allocation_at_or_beside(pointer);
  if (!allocation) return pointer;
  add(allocation->mirrored ? *allocation->mirrored : *allocation);
  return device_address(*allocation, stream_.device, pointer);
}

void Loan::borrow_everything() {
  const auto is_here = [&](const Allocation* each) {
    return each->slab && each->device == &stream_.device;
  };
  const size_t named = borrowed_.size();
  for (const auto& [address, allocation] : runtime().host_visible) {
    if (is_coherent(*allocation, stream_.device)) continue;
    const auto& mirrors = allocation->mirrors;
    if ((is_here(allocation) || std::any_of(mirrors.begin(), mirrors.end(), is_here)) &&
        !std::count(borrowed_.begin(), borrowed_.begin() + named, allocation))
      borrowed_.push_back(allocation);
  }
}

void Loan::add(Allocation& allocation) {
  if (!allocation.is_on_device() && !is_coherent(allocation, stream_.device) &&
      !std::count(borrowed_.begin(), borrowed_.end(), &allocation))
    borrowed_.push_back(&allocation);
}

bool Loan::is_mapped(const Allocation& allocation) const {
  return allocation.device == &stream_.device && is_host_mapped(allocation);
}

Rows Loan::device_copy(Allocation& allocation) const {
  const Address address = device_address(allocation, stream_.device, allocation.address);
  return device_bytes(*find_allocation(address));
}

void Loan::lend() {
  Device& device = stream_.device;
  // A copy or a host function in another stream may still be writing to the host's side.
  for (const auto& stream : device.streams) stream->finish_locked();
  for (Allocation* allocation : borrowed_) {
    void* host = pointer_to(allocation->address);
    if (is_mapped(*allocation))
      device.check_execution(
          device.api.EnqueueSVMUnmap(stream_.queue(), host, 0, nullptr, nullptr));
    else
      enqueue_copy(stream_, device_copy(*allocation), host_bytes(host), allocation->size);
  }
}

void Loan::reclaim() {
  Device& device = stream_.device;
  for (Allocation* allocation : borrowed_) {
    void* host = pointer_to(allocation->address);
    if (is_mapped(*allocation))
      device.check_execution(device.api.EnqueueSVMMap(stream_.queue(), false, cl::kMapReadWrite,
                                                      host, allocation->size, 0, nullptr, nullptr));
    else if (!(allocation->flags & cudaHostRegisterReadOnly))
      enqueue_copy(stream_, host_bytes(host), device_copy(*allocation), allocation->size);
  }
  stream_.finish_locked();
}

}  // namespace coclpy
