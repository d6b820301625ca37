// Memory that the user's other processes can map.
#pragma once

#include <memory>

#include "support.h"

namespace COCLPY_INTERNAL coclpy {
namespace os {

class SharedFile : Uncopyable {
 public:
  // Leads another process to the file, for as long as this one has it open.
  struct Name {
    int32_t process, descriptor;
    uint64_t identity;
  };

  // Each of the three gives null if it fails.
  static std::shared_ptr<SharedFile> create(size_t size);
  static std::shared_ptr<SharedFile> open(const Name& name);
  static std::shared_ptr<SharedFile> of_descriptor(int descriptor);
  explicit SharedFile(int descriptor) : descriptor_(descriptor) {}
  ~SharedFile();

  Name name() const;
  size_t size() const;
  int new_descriptor() const;
  bool write(size_t offset, const void* bytes, size_t size);
  // Replaces the pages at `place`.
  bool map(Address place, size_t offset, size_t size) const;
  // At addresses of its own, until the last copy of the result goes. Null if it fails.
  std::shared_ptr<void> view(size_t offset, size_t size) const;

 private:
  const int descriptor_;
};

// Puts the process's own zeros in the place of a file's pages.
void unshare_pages(Address first, size_t size);
int32_t own_process();
bool is_running(int32_t process);

}  // namespace os
}  // namespace coclpy
