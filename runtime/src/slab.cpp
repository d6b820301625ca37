#include "device.h"
#include "system.h"

namespace coclpy {
namespace {

void* allocate_usm(Device& device, Space space, size_t size) {
  const cl::Api& api = device.api;
  cl::Status status;
  if (space == Space::Pinned) return api.HostMemAlloc(device.context, nullptr, size, 0, &status);
  const auto allocator = space == Space::Managed ? api.SharedMemAlloc : api.DeviceMemAlloc;
  return allocator(device.context, device.capabilities.id, nullptr, size, 0, &status);
}

void* allocate_svm(Device& device, Space space, size_t size) {
  const bool is_fine = space != Space::Device && device.capabilities.memory == MemoryModel::FineSvm;
  const cl::Bits flags = cl::kMemoryReadWrite | (is_fine ? cl::kMemorySvmFineGrain : cl::Bits());
  // PoCL refuses CUDA's alignment, so the slab aligns its own blocks.
  return device.api.SVMAlloc(device.context, flags, size, 0);
}

}  // namespace

std::unique_ptr<Slab> Slab::create(Device& device, Space space, size_t size, bool is_exclusive) {
  std::unique_ptr<Slab> slab(new Slab(device, space, size, is_exclusive));
  slab->acquire();
  if (!slab->base) return nullptr;
  if (is_exclusive) {
    slab->add_gap(slab->base, size);
  } else {
    const Address first = round_up(slab->base + kAlignment, kAlignment);
    slab->add_gap(first, (slab->base + size - first) / kAlignment * kAlignment);
  }
  return slab;
}

void Slab::acquire() {
  if (device.capabilities.has_addresses()) {
    const bool is_usm = device.capabilities.memory == MemoryModel::Usm;
    base = address_of((is_usm ? allocate_usm : allocate_svm)(device, space, size));
    return;
  }
  // The pages give the slab addresses that nothing else has, and hold the host's managed data.
  void* pages = os::reserve_pages(size + 2 * kGuardBytes);
  if (!pages) return;
  char* first = static_cast<char*>(pages) + kGuardBytes;
  const cl::Bits flags = device.is_host_coherent ? cl::kMemoryUseHostPointer : cl::kMemoryReadWrite;
  cl::Status status;
  buffer_ = device.api.CreateBuffer(device.context, flags, size,
                                    device.is_host_coherent ? first : nullptr, &status);
  if (buffer_)
    base = address_of(first);
  else
    os::release_pages(pages, size + 2 * kGuardBytes);
}

Slab::~Slab() {
  if (!base) return;
  if (buffer_) device.api.ReleaseMemObject(buffer_);
  if (!device.capabilities.has_addresses())
    os::release_pages(pointer_to(base - kGuardBytes), size + 2 * kGuardBytes);
  else if (device.capabilities.memory == MemoryModel::Usm)
    device.api.MemBlockingFree(device.context, pointer_to(base));
  else
    device.api.SVMFree(device.context, pointer_to(base));
}

cl::Buffer Slab::buffer() {
  cl::Status status;
  if (!buffer_)
    buffer_ = device.api.CreateBuffer(device.context, cl::kMemoryUseHostPointer, size,
                                      pointer_to(base), &status);
  return buffer_;
}

Address Slab::take(size_t block_size) {
  const auto best = gaps_by_length_.lower_bound({block_size, 0});
  if (best == gaps_by_length_.end()) return 0;
  const auto [length, start] = best->first;
  remove_gap(gaps_.find(start));
  if (length > block_size) add_gap(start + block_size, length - block_size);
  used_ += block_size;
  return start;
}

void Slab::give_back(Address block, size_t block_size) {
  used_ -= block_size;
  Address start = block, end = block + block_size;
  if (const auto after = gaps_.find(end); after != gaps_.end()) {
    end += after->second;
    remove_gap(after);
  }
  if (auto before = gaps_.lower_bound(start); before != gaps_.begin()) {
    --before;
    if (before->first + before->second == start) {
      start = before->first;
      remove_gap(before);
    }
  }
  add_gap(start, end - start);
}

void Slab::add_gap(Address start, size_t length) {
  gaps_[start] = length;
  gaps_by_length_[{length, start}] = true;
}

void Slab::remove_gap(std::map<Address, size_t>::iterator gap) {
  gaps_by_length_.erase({gap->second, gap->first});
  gaps_.erase(gap);
}

}  // namespace coclpy
