// Holds up whoever touches hidden pages, a system call too, until they are shown again.
#pragma once

#include "support.h"

namespace COCLPY_INTERNAL coclpy {
namespace os {

// Page-aligned zeros of the kind that can be watched, or null. `release_pages` frees them.
void* reserve_shared_pages(size_t size);

class PageWatch : Uncopyable {
 public:
  // `on_touch` runs in a thread of its own, and must show the page.
  explicit PageWatch(std::function<void(Address)> on_touch);
  ~PageWatch();

  // False unless the system lets this process handle the faults of system calls.
  bool is_allowed() const { return faults_ >= 0; }
  // Gives other addresses for the same bytes, which are never hidden, or null if it cannot.
  char* add(Address first, size_t size);
  void remove(Address first, size_t size, char* alias);
  void hide(Address first, size_t size);
  void show(Address first, size_t size);

 private:
  void serve();

  std::function<void(Address)> on_touch_;
  int faults_ = -1, stop_ = -1;
  uintptr_t thread_ = 0;
};

}  // namespace os
}  // namespace coclpy
