// The buffer through which kernels print and raise errors. docs/launch-contract.md has its layout.
#pragma once

#include <optional>

#include "memory/memory.h"
#include "streams/stream.h"

namespace COCLPY_INTERNAL coclpy {

// Formats one record's payload as printf would.
std::string format_record(std::string_view payload);

// What kernels wrote to stdout and to stderr, and the first error that they raised.
struct Transcript {
  std::string texts[2];
  cudaError_t error = cudaSuccess;
};

// Kernels that report run one at a time, which keeps their output in launch order, and means
// that the buffer is safe to read once the last of them has ended.
class Reports : Uncopyable {
 public:
  explicit Reports(Device& device) : device_(device) {}

  // Call before a kernel that reports is enqueued. Gives the buffer.
  Address prepare(Stream& stream);
  // Call as it is enqueued.
  void note_writer(Stream& stream);
  // Call for each new marker. An event on every launch would more than double its cost on NVIDIA's
  // driver.
  void note_marker(const Stream& stream, const Marker& marker);
  // Call while the device still has its queues.
  void close();
  bool is_at(Address address) const { return address == buffer_; }
  bool is_allocated() const { return buffer_ != 0; }
  // The buffer, if it is zero-copy memory, which kernels take as an OpenCL buffer. Otherwise null.
  cl::Buffer mailbox() const { return mailbox_ ? mailbox_->buffer_object() : nullptr; }

  // Prints what kernels wrote and raises their error, unless one of them is still running.
  void drain();
  // The same, but waits for such a kernel.
  void wait_and_drain();

  std::optional<Transcript> kept;  // If set, reports go here, and no error sticks.

 private:
  Marker writer_end();
  void forget_writer();
  void clear(size_t record_bytes);
  void read(void* to, size_t offset, size_t size);
  // Then finding that nothing was reported takes no command.
  bool is_in_host_memory() const;

  Device& device_;
  std::unique_ptr<Slab> mailbox_;
  Address buffer_ = 0;
  uint32_t capacity_ = 0;
  std::shared_ptr<Stream> writer_;  // Of the last kernel. Null when there is nothing to read.
  Marker writer_end_;               // The first marker after that kernel, once there is one.
};

}  // namespace coclpy
