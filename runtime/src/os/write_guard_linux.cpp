#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <condition_variable>
#include <cstring>
#include <mutex>
#include <utility>

#include "os/write_guard.h"

namespace coclpy::os {
namespace {

struct Guards {
  std::mutex mutex;
  std::condition_variable opened;
  WriteGuard all;
  unsigned raised = 0;
  uint64_t openings = 0;
};

// Never freed, as a store may fault while the process exits.
std::atomic<Guards*> in_use;

Guards& guards() {
  static Guards* const made = in_use = new Guards;
  return *made;
}

}  // namespace

void WriteGuard::raise() const {
  Guards& it = guards();
  const std::lock_guard lock(it.mutex);
  intercept_page_faults();
  ++it.raised;
  if (!complaint.empty()) it.all.complaint = complaint, it.all.patience = patience;
  for (const auto& [start, size] : ranges) {
    const Address first = start - start % getpagesize();
    const auto pages = std::pair(first, round_up(start + size - first, getpagesize()));
    if (std::count(it.all.ranges.begin(), it.all.ranges.end(), pages)) continue;
    it.all.ranges.push_back(pages);
    // This may run in a stream's host task, where no call is there to return an error from.
    if (mprotect(pointer_to(first), pages.second, PROT_READ))
      notice("managed memory cannot be guarded for a kernel's atomics: %s", strerror(errno)), abort();
  }
}

void WriteGuard::lower() const {
  Guards& it = guards();
  const std::lock_guard lock(it.mutex);
  if (--it.raised) return;
  for (const auto& [first, size] : std::exchange(it.all, {}).ranges)
    mprotect(pointer_to(first), size, PROT_READ | PROT_WRITE);
  ++it.openings;
  it.opened.notify_all();
}

bool wait_at_guard(Address address) {
  if (!in_use) return false;
  Guards& it = *in_use;
  std::unique_lock lock(it.mutex);
  const uint64_t openings = it.openings;
  const auto holds_it = [&](const auto& range) { return address - range.first < range.second; };
  // The pages may have opened since the fault. A wild store will fault a second time.
  thread_local uint64_t retried_after;
  if (std::none_of(it.all.ranges.begin(), it.all.ranges.end(), holds_it))
    return std::exchange(retried_after, openings) != openings;
  const auto is_open = [&] { return it.openings != openings; };
  while (!it.opened.wait_for(lock, std::chrono::seconds(it.all.patience), is_open))
    if (!it.all.complaint.empty()) notice("%s", it.all.complaint.c_str()), abort();
  return true;
}

}  // namespace coclpy::os
