// Lends host memory to the kernels of a device that cannot share it with the host.
#pragma once

#include <string>

#include "memory/memory.h"

namespace COCLPY_INTERNAL coclpy {

// A buffer that stands for a range of addresses. Kernels translate between the two.
struct Window {
  cl::Buffer buffer = nullptr;
  Address first = 0;
  size_t size = 0;
};

Window window_of(Slab& slab);
const Window* window_at(const std::vector<Window>& windows, Address address);

// The device works on a copy, and the host takes back only the bytes that changed there, so other
// host threads may use the rest meanwhile. The launch is synchronous: two copies of a counter
// could not both be added to.
class Loan {
 public:
  explicit Loan(Stream& stream) : stream_(stream) {}

  // Lends what `pointer` points to, if kernels cannot reach it otherwise.
  void borrow(Address pointer);
  // For a kernel that may find any address in memory.
  void borrow_everything();
  void add(const Allocation& allocation) { borrowed_[allocation.address] = &allocation; }
  void leave_out(const Slab& slab) {
    erase_if(borrowed_, [&](const auto& entry) { return entry.second->slab == &slab; });
  }
  bool is_empty() const { return borrowed_.empty(); }

  // Makes room for what lies in none of the device's buffers, in `most` windows if it can.
  std::vector<Window> open_windows(size_t most);

  template <class Enqueue>
  void run(Enqueue enqueue) {
    if (is_empty()) return enqueue();
    lend();
    try {
      enqueue();
    } catch (const Failure&) {
      reclaim();
      throw;
    }
    if (may_await_host) explain_long_wait();
    reclaim();
  }

  // Whether the host and the kernel may both update one word, which is then an error.
  bool has_shared_atomics = false;
  bool may_await_host = false;

 private:
  bool needs_loan(const Allocation* allocation) const;
  bool lies_in_a_buffer(const Allocation& allocation) const;
  std::vector<Window> cover(size_t longest_gap) const;
  Window window_for(const Allocation& allocation) const;
  void lend();
  void explain_long_wait();
  void reclaim();

  Stream& stream_;
  std::map<Address, const Allocation*> borrowed_;
  std::vector<Window> windows_;
  std::vector<std::shared_ptr<_cl_mem>> buffers_;
  std::vector<std::string> lent_bytes_;  // In the order of `borrowed_`.
};

}  // namespace coclpy
