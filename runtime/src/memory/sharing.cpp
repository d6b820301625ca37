#include "memory/sharing.h"

#include "runtime.h"

namespace coclpy {

bool can_share_memory(const Capabilities& device) {
  return device.is_cpu && (device.memory == MemoryModel::Usm || device.memory == MemoryModel::FineSvm);
}

void require_sharing(const Capabilities& device) {
  if (!can_share_memory(device))
    fail(cudaErrorNotSupported, "processes cannot share the memory or events of %s; send copies instead",
         device.name.c_str());
}

std::shared_ptr<os::SharedFile> require_file(std::shared_ptr<os::SharedFile> file) {
  if (!file)
    fail(cudaErrorInvalidValue,
         "shared memory cannot be opened: its handle is wrong, its owner has ended or is another "
         "user, or too many files are open");
  return file;
}

SharedPages::SharedPages(const Slab& slab)
    : first_(round_up(slab.base, kSharedGranule)),
      size_((slab.base + slab.size - first_) / kSharedGranule * kSharedGranule),
      is_shared_(size_ / kSharedGranule) {
  file = require_file(os::SharedFile::create(size_));
}

size_t SharedPages::add(const Allocation& allocation) {
  const size_t start = allocation.address - first_;
  for (size_t at = start - start % kSharedGranule; at < start + allocation.size; at += kSharedGranule) {
    if (is_shared_.at(at / kSharedGranule)) continue;
    require(file->write(at, pointer_to(first_ + at), kSharedGranule) &&
                file->map(first_ + at, at, kSharedGranule),
            cudaErrorMemoryAllocation);
    is_shared_[at / kSharedGranule] = true;
  }
  return start;
}

bool can_be_exported(const Allocation& allocation) {
  return can_share_memory(allocation.device->capabilities) && allocation.kind == MemoryKind::Device &&
         !allocation.is_variable && !allocation.is_freed && !allocation.is_graphs &&
         !allocation.slab->is_exclusive;
}

SharedRange export_memory(Allocation& allocation) {
  Device& device = *allocation.device;
  require_sharing(device.capabilities);
  require(can_be_exported(allocation));
  for (const auto& stream : device.streams) stream->finish_locked();
  std::shared_ptr<SharedPages>& pages = allocation.slab->exported;
  if (!pages) pages = std::make_shared<SharedPages>(*allocation.slab);
  return {pages->file->name(), pages->add(allocation), allocation.size};
}

Allocation& import_memory(Device& device, const SharedRange& range) {
  require_sharing(device.capabilities);
  const auto file = require_file(os::SharedFile::open(range.file));
  const size_t lead = range.offset % kSharedGranule;
  const std::shared_ptr<void> pages = file->view(range.offset - lead, checked_sum(lead, range.size));
  require(pages != nullptr, cudaErrorMapBufferObjectFailed);
  return enter_shared_pages(device, address_of(pages.get()) + lead, range.size, pages);
}

Allocation& enter_shared_pages(Device& device, Address first, size_t size, std::shared_ptr<void> owner) {
  Allocation allocation = {first, size, MemoryKind::Device, &device};
  device.heap.place_in(Slab::over_pages(device, first, size, std::move(owner)), allocation);
  return enter_allocation(allocation);
}

}  // namespace coclpy
