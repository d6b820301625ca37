// Device memory that several processes use. That takes a device which works in the host's pages.
#pragma once

#include "memory/memory.h"
#include "opencl/capabilities.h"
#include "os/shared_file.h"

namespace COCLPY_INTERNAL coclpy {

// No system has larger pages.
constexpr size_t kSharedGranule = 64 * kKiB;

bool can_share_memory(const Capabilities& device);
void require_sharing(const Capabilities& device);
// Fails with a message in the place of giving null.
std::shared_ptr<os::SharedFile> require_file(std::shared_ptr<os::SharedFile> file);

// The parts of a slab that have moved into a file, keeping their addresses.
class SharedPages : Uncopyable {
 public:
  explicit SharedPages(const Slab& slab);
  ~SharedPages() { os::unshare_pages(first_, size_); }

  // Gives the allocation's offset in the file. No kernel may be running.
  size_t add(const Allocation& allocation);

  std::shared_ptr<os::SharedFile> file;

 private:
  Address first_;
  size_t size_;
  std::vector<bool> is_shared_;  // By granule.
};

// What a handle to exported memory holds.
struct SharedRange {
  os::SharedFile::Name file;
  uint64_t offset, size;
  uint64_t pool = 0;  // The identity of its pool's file.
};

bool can_be_exported(const Allocation& allocation);
SharedRange export_memory(Allocation& allocation);
Allocation& import_memory(Device& device, const SharedRange& range);
// Enters mapped pages as the device's memory. `owner` is kept for as long as they are.
Allocation& enter_shared_pages(Device& device, Address first, size_t size, std::shared_ptr<void> owner);

}  // namespace coclpy
