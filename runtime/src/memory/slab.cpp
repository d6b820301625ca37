#include <utility>

#include "device.h"
#include "memory/sharing.h"
#include "os/system.h"

namespace coclpy {
namespace {

// Intel's GPUs refuse more than their largest allocation unless asked.
cl::Bits size_flags(const Device& device, size_t size) {
  const Capabilities& limits = device.capabilities;
  return limits.takes_any_size && size > limits.max_allocation ? cl::kMemoryAnySize : cl::Bits();
}

void* allocate_usm(Device& device, Space space, size_t size) {
  const cl::Api& api = device.api;
  const cl::Bits flags[] = {cl::kMemoryFlags, size_flags(device, size), 0};
  const cl::Bits* properties = flags[1] ? flags : nullptr;
  cl::Status status;
  if (space == Space::Pinned) return api.HostMemAlloc(device.context, properties, size, 0, &status);
  const auto allocator = space == Space::Managed ? api.SharedMemAlloc : api.DeviceMemAlloc;
  return allocator(device.context, device.capabilities.id, properties, size, 0, &status);
}

void* allocate_svm(Device& device, Space space, size_t size) {
  const cl::Bits flags = cl::kMemoryReadWrite | size_flags(device, size) |
                         (space != Space::Device ? cl::kMemorySvmFineGrain : cl::Bits());
  // PoCL refuses CUDA's alignment, so the slab aligns its own blocks.
  return device.api.SVMAlloc(device.context, flags, size, 0);
}

// Whether a kernel works in the mapped bytes of `buffer`, and at the host's address for them.
bool is_zero_copy(Device& device, cl::Buffer buffer, const void* mapped) {
  const BuiltKernel probe(device, "locate", "locate",
                          "__kernel void locate(__global ulong *at) { *at = (ulong)at; }", "",
                          false);
  const cl::Api& api = device.api;
  const cl::Queue queue = device.service().queue();
  const size_t one = 1;
  return probe.kernel && !api.SetKernelArg(probe.kernel, 0, sizeof buffer, &buffer) &&
         !api.EnqueueNDRangeKernel(queue, probe.kernel, 1, nullptr, &one, &one, 0, nullptr,
                                   nullptr) &&
         !api.Finish(queue) && *static_cast<const Address*>(mapped) == address_of(mapped);
}

void release_mapped(Device& device, cl::Buffer buffer, void* mapped) {
  const cl::Queue queue = device.service().queue();
  if (mapped) device.api.EnqueueUnmapMemObject(queue, buffer, mapped, 0, nullptr, nullptr);
  device.api.Finish(queue);
  device.api.ReleaseMemObject(buffer);
}

void release_pages(Address base, size_t size) {
  os::release_pages(pointer_to(base - kGuardBytes), size + 2 * kGuardBytes);
}

}  // namespace

std::unique_ptr<Slab> Slab::create(Device& device, Space space, size_t size, bool is_exclusive,
                                   Address place) {
  std::unique_ptr<Slab> slab(new Slab(device, space, size, is_exclusive));
  slab->acquire();
  if (!slab->storage) return nullptr;
  slab->base = place ? place : slab->storage;
  if (is_exclusive) {
    slab->add_gap(slab->base, size);
  } else {
    // Only pages that are wholly the slab's can be given to another process.
    const size_t unit = can_share_memory(device.capabilities) ? kSharedGranule : kAlignment;
    const Address first = round_up(slab->base + kAlignment, unit);
    slab->add_gap(first, (slab->base + size - first) / unit * unit);
  }
  return slab;
}

std::unique_ptr<Slab> Slab::create_mirrored(Device& device, size_t array_size) {
  const size_t lead = round_up(array_size / 16, kGuardBytes);
  const size_t size = lead + round_up(array_size, kGuardBytes) + kGuardBytes;
  std::unique_ptr<Slab> slab(new Slab(device, Space::Managed, size, true));
  slab->is_mirrored_ = true;
  slab->acquire();
  if (!(slab->base = slab->storage)) return nullptr;
  slab->add_gap(slab->base + lead, array_size);
  device.mirrors.add(*slab);
  return slab;
}

std::unique_ptr<Slab> Slab::over_pages(Device& device, Address base, size_t size,
                                       std::shared_ptr<void> owner) {
  auto slab = std::make_unique<Slab>(device, nullptr, base, size);
  slab->backing = Backing::Pages;
  slab->imported = std::move(owner);
  slab->add_gap(base, size);
  return slab;
}

void Slab::acquire() {
  const MemoryModel model = device.capabilities.memory;
  const bool is_shareable = model == MemoryModel::Usm || model == MemoryModel::FineSvm;
  if (space != Space::Device && !is_shareable) {
    if (device.api.CreateBufferNV) acquire_zero_copy();
    if (!storage) acquire_pages();
  } else if (device.reaches_host_memory && size > device.capabilities.max_allocation) {
    acquire_pages();
  } else if (model == MemoryModel::Buffers) {
    acquire_buffer();
  } else {
    const auto allocator = model == MemoryModel::Usm ? allocate_usm : allocate_svm;
    storage = address_of(allocator(device, space, size));
    // NVIDIA's driver holds only shared virtual memory to its largest allocation.
    if (!storage && space == Space::Device && size > device.capabilities.max_allocation)
      acquire_buffer();
  }
}

void Slab::acquire_pages() {
  backing = Backing::Pages;
  const auto reserve = is_mirrored_ ? os::reserve_shared_pages : os::reserve_pages;
  if (void* pages = reserve(size + 2 * kGuardBytes))
    storage = address_of(pages) + kGuardBytes;
}

void Slab::acquire_buffer() {
  // The pages give the slab addresses that nothing else has, and hold the host's managed data.
  acquire_pages();
  if (!storage) return;
  const bool is_in_place = device.reaches_host_memory;
  const cl::Bits flags = is_in_place ? cl::kMemoryUseHostPointer : cl::kMemoryReadWrite;
  cl::Status status;
  buffer_ = device.api.CreateBuffer(device.context, flags | size_flags(device, size), size,
                                    is_in_place ? pointer_to(storage) : nullptr, &status);
  backing = Backing::Driver;
  is_plain_buffer = true;
  if (!buffer_) release_pages(std::exchange(storage, 0), size);
}

void Slab::acquire_zero_copy() {
  cl::Status status;
  const cl::Buffer buffer = device.api.CreateBufferNV(
      device.context, cl::kMemoryReadWrite, cl::kMemoryOnHostNV, size, nullptr, &status);
  if (!buffer) return;
  void* mapped =
      device.api.EnqueueMapBuffer(device.service().queue(), buffer, true, cl::kMapReadWrite, 0,
                                  size, 0, nullptr, nullptr, &status);
  if (!mapped || !is_zero_copy(device, buffer, mapped))
    return release_mapped(device, buffer, mapped);
  backing = Backing::ZeroCopy;
  buffer_ = buffer;
  storage = address_of(mapped);
}

Slab::~Slab() {
  exported.reset();
  if (!storage || is_adopted_) return;
  if (backing == Backing::ZeroCopy) {
    release_mapped(device, buffer_, pointer_to(storage));
    return;
  }
  if (buffer_) device.api.ReleaseMemObject(buffer_);
  if (backing == Backing::Pages || is_plain_buffer)
    release_pages(storage, size);
  else if (device.capabilities.memory == MemoryModel::Usm)
    device.api.MemBlockingFree(device.context, pointer_to(storage));
  else
    device.api.SVMFree(device.context, pointer_to(storage));
}

cl::Buffer Slab::buffer() {
  // On Intel's discrete GPUs, a buffer over memory that the host can reach is a copy of it.
  const bool would_go_stale =
      space != Space::Device && device.capabilities.memory == MemoryModel::Usm;
  if (backing != Backing::Driver || would_go_stale) return nullptr;
  cl::Status status;
  if (!buffer_)
    buffer_ = device.api.CreateBuffer(device.context, cl::kMemoryUseHostPointer, size,
                                      pointer_to(storage), &status);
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
