#include <algorithm>

#include "memory/sharing.h"
#include "runtime.h"
#include "os/system.h"

namespace coclpy {
namespace {

constexpr size_t kFirstSlabBytes = 32 * kMiB, kLargestGrowth = 2048 * kMiB;
constexpr size_t kLeastSpareBytes = 256 * kMiB;
constexpr size_t kExclusiveSlabsBesidePool = 8;

// Each block ends with unused bytes, so that a pointer just outside an array is in no other.
size_t block_size_for(size_t size) { return round_up(size, kAlignment) + kAlignment; }

size_t slab_size_for(size_t blocks_size) {
  return round_up(blocks_size + 2 * kAlignment, 4 * kKiB);
}

size_t block_size_of(const Allocation& allocation) {
  return allocation.slab->is_exclusive ? allocation.size : block_size_for(allocation.size);
}

Space space_for(const Capabilities& device, MemoryKind kind) {
  // Oclgrind checks the bounds only of what has a buffer of its own.
  if (kind == MemoryKind::Pinned && !device.is_simulator()) return Space::Pinned;
  // Buffers all go to the kernel as arguments, so there are as few as can be.
  return kind == MemoryKind::Managed && device.has_addresses() ? Space::Managed : Space::Device;
}

size_t capacity_of(const Capabilities& device, Space space) {
  return space == Space::Device ? device.global_bytes : os::memory_bytes();
}

bool may_need_many_slabs(const Kernel& kernel) {
  const auto pointers = std::count_if(kernel.parameters.begin(), kernel.parameters.end(),
                                      [](const Parameter& each) { return each.is_pointer; });
  return kernel.follows_pointers || size_t(pointers) > kExclusiveSlabsBesidePool;
}

}  // namespace

bool Heap::place(Allocation& allocation) {
  const Space space = space_for(device_.capabilities, allocation.kind);
  if (allocation.size > capacity_of(device_.capabilities, space)) return false;
  const size_t block_size = block_size_for(allocation.size);
  const auto take_from = [&](Slab* slab) {
    allocation.slab = slab;
    allocation.address = slab ? slab->take(block_size_of(allocation)) : 0;
    if (allocation.address && space == Space::Device) used_ += block_size;
    return allocation.address != 0;
  };
  if (allocation.address || wants_own_slab(allocation))
    return take_from(add_slab(space, allocation.size, true, allocation.address));
  if (device_.mirrors.is_offered_for(allocation) &&
      take_from(keep(Slab::create_mirrored(device_, allocation.size))))
    return true;
  // Intel moves a shared allocation whole, and keeps the host from all of it during a kernel.
  if (space == Space::Managed && device_.capabilities.memory == MemoryModel::Usm)
    return take_from(add_slab(space, block_size + 2 * kAlignment, false));
  Slab* spare = nullptr;
  for (const auto& slab : slabs_) {
    const bool is_oversized = space == Space::Device && slab->backing == Backing::Pages;
    if (slab->space != space || slab->is_exclusive || is_oversized) continue;
    if (!slab->is_empty() && take_from(slab.get())) return true;
    // A small block would keep a large slab from going back to the driver.
    const size_t most = std::max(kLeastSpareBytes, 4 * block_size);
    const bool fits = block_size + 2 * kAlignment <= slab->size && slab->size <= most;
    if (slab->is_empty() && fits && (!spare || slab->size < spare->size)) spare = slab.get();
  }
  return take_from(spare) || take_from(grow(space, block_size));
}

void Heap::place_in(std::unique_ptr<Slab> slab, Allocation& allocation) {
  slab->take(slab->size);
  used_ += block_size_for(allocation.size);
  allocation.slab = keep(std::move(slab));
}

void Heap::remove(const Allocation& allocation) {
  Slab& slab = *allocation.slab;
  if (slab.space == Space::Managed) device_.mirrors.remove(slab);
  slab.give_back(allocation.address, block_size_of(allocation));
  if (slab.space == Space::Device) used_ -= block_size_for(allocation.size);
  if (!slab.is_empty()) return;
  // Empty slabs stay, so that a loop of cudaMalloc and cudaFree does not reach the driver. Without
  // addresses each is an argument of some kernels, so there must be few.
  const Capabilities& limits = device_.capabilities;
  const size_t share = limits.has_addresses() ? capacity_of(limits, slab.space) / 8 : 0;
  release_empty_slabs(slab.space, std::max(share, kLeastSpareBytes));
}

Slab* Heap::find(Address address) const {
  Slab* nearby = nullptr;
  for (const auto& slab : slabs_) {
    if (address - slab->base < slab->size) return slab.get();
    if (slab->is_exclusive && address - slab->base + kAlignment < slab->size + 2 * kAlignment)
      nearby = slab.get();
  }
  return nearby;
}

Slab* Heap::lend_slab(size_t size) {
  if (reserved_bytes(Space::Device) + size > device_.capabilities.global_bytes / 4 * 3) return nullptr;
  Slab* slab = keep(Slab::create(device_, Space::Device, size, true));
  if (slab) slab->take(size);
  return slab;
}

void Heap::take_back(Slab& slab) {
  erase_if(slabs_, [&](const auto& each) { return each.get() == &slab; });
  ++generation_;
}

size_t Heap::available_bytes() const {
  return device_.capabilities.global_bytes - std::min(used_, device_.capabilities.global_bytes);
}

void Heap::release_spare_slabs() {
  for (Space space : {Space::Device, Space::Managed, Space::Pinned}) release_empty_slabs(space, 0);
}

size_t Heap::reserved_bytes(Space space) const {
  size_t total = 0;
  for (const auto& slab : slabs_) total += slab->space == space ? slab->size : 0;
  return total;
}

Slab* Heap::add_slab(Space space, size_t size, bool is_exclusive, Address place) {
  const Capabilities& limits = device_.capabilities;
  const size_t asked = size;
  if (!is_exclusive && can_share_memory(limits)) size += 2 * kSharedGranule;
  if (space == Space::Device && reserved_bytes(space) + size > limits.global_bytes / 8 * 7)
    device_.mirrors.evict_all();
  // Drivers commit memory late, and would fail in a kernel what CUDA fails here.
  const bool fits = reserved_bytes(space) + size <= capacity_of(limits, space);
  auto slab = fits || limits.is_simulator()
                  ? Slab::create(device_, space, size, is_exclusive, place)
                  : nullptr;
  if (!slab)
    return release_empty_slabs(space, 0) ? add_slab(space, asked, is_exclusive, place) : nullptr;
  return keep(std::move(slab));
}

Slab* Heap::keep(std::unique_ptr<Slab> slab) {
  if (!slab) return nullptr;
  ++generation_;
  return slabs_.emplace_back(std::move(slab)).get();
}

// Slabs grow with the total, which keeps their number logarithmic.
Slab* Heap::grow(Space space, size_t block_size) {
  const Capabilities& limits = device_.capabilities;
  if (!limits.has_addresses()) release_empty_slabs(space, 0);
  const size_t needed = slab_size_for(block_size), reserved = reserved_bytes(space);
  size_t generous = (limits.is_simulator() ? 2 * kMiB : kFirstSlabBytes)
                    << std::min<size_t>(slabs_.size(), 16);
  // With addresses, a further slab costs little, so it need not be much larger than its use.
  if (limits.has_addresses() || space != Space::Device)
    generous = std::clamp(reserved / 4, kFirstSlabBytes, kLargestGrowth);
  generous = std::min(generous, limits.max_allocation - kMiB);
  // Programs tend to allocate the same size again, and a whole number of those wastes nothing.
  for (size_t blocks = generous / block_size; blocks > 1; blocks /= 2)
    if (Slab* slab = add_slab(space, slab_size_for(blocks * block_size), false)) return slab;
  Slab* slab = add_slab(space, needed, false);
  if (!slab && needed > limits.max_allocation && reserved + needed <= capacity_of(limits, space))
    notice("%s allows at most %zu MiB in one allocation", limits.name.c_str(),
           limits.max_allocation / kMiB);
  return slab;
}

// Oclgrind checks the bounds of buffers, so there an allocation gets its own if kernels can
// still be given all that they need.
bool Heap::wants_own_slab(const Allocation& allocation) const {
  if (!device_.capabilities.is_simulator() || allocation.kind == MemoryKind::Internal) return false;
  if (slabs_.size() < kExclusiveSlabsBesidePool) return true;
  for (const auto& [handle, module] : runtime().modules)
    for (const Kernel& kernel : module->bundle.kernels)
      if (may_need_many_slabs(kernel)) return false;
  return true;
}

bool Heap::release_empty_slabs(Space space, size_t spare_bytes) {
  const uint64_t before = generation_;
  for (size_t place = slabs_.size(); place--;) {
    const Slab& slab = *slabs_[place];
    if (slab.space != space || !slab.is_empty()) continue;
    if (!slab.is_exclusive && slab.size <= spare_bytes) {
      spare_bytes -= slab.size;
    } else {
      slabs_.erase(slabs_.begin() + place);
      ++generation_;
    }
  }
  return generation_ != before;
}

}  // namespace coclpy
