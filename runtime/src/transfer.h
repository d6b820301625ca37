// The commands that move bytes, for each memory model. None lets go of the runtime's lock.
#pragma once

#include "memory.h"

namespace COCLPY_INTERNAL coclpy {

// Rows of bytes, `pitch` apart.
struct Rows {
  Address address;
  size_t pitch;
  Slab* slab;  // Null for host memory.

  Rows from_row(size_t row) const { return {address + row * pitch, pitch, slab}; }
};

inline Rows host_bytes(const void* host) { return {address_of(host), 0, nullptr}; }
inline Rows device_bytes(const Allocation& allocation) {
  return {allocation.address, 0, allocation.slab};
}

// At least one side is on the stream's device. Host memory must last until the command completes.
void enqueue_copy(Stream& stream, Rows to, Rows from, size_t width, size_t height = 1);
// Repeats the low `element_size` bytes of `value`.
void enqueue_fill(Stream& stream, Rows to, uint32_t value, size_t element_size, size_t width,
                  size_t height = 1);
// Takes its own copy of `bytes`.
void enqueue_upload(Stream& stream, Rows to, std::string_view bytes);

// These two wait for no stream, and are complete when they return.
void initialise_memory(Device& device, Address address, size_t size, std::string_view start);
void read_memory(Device& device, void* to, Address from, size_t size);

// Lends host-visible memory to the kernels of a device that cannot share it with the host.
// Such a launch is synchronous, so the host never has a moment at which its writes would be lost.
class Loan {
 public:
  explicit Loan(Stream& stream) : stream_(stream) {}

  // Where a kernel finds what `pointer` points to.
  Address borrow(Address pointer);
  // For a kernel that may find any address in memory.
  void borrow_everything();

  template <class Enqueue>
  void run(Enqueue enqueue) {
    if (borrowed_.empty()) return enqueue();
    lend();
    try {
      enqueue();
    } catch (const Failure&) {
      reclaim();
      throw;
    }
    reclaim();
  }

 private:
  void add(Allocation& allocation);
  void lend();
  void reclaim();
  bool is_mapped(const Allocation& allocation) const;
  Rows device_copy(Allocation& allocation) const;

  Stream& stream_;
  std::vector<Allocation*> borrowed_;
};

}  // namespace coclpy
