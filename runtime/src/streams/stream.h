// Streams: in-order OpenCL queues, with CUDA's ordering around the default stream.
#pragma once

#include <memory>
#include <vector>

#include "support.h"

namespace COCLPY_INTERNAL coclpy {

struct Capture;
struct Device;
struct GraphNode;
class HostWorker;

// An OpenCL event. An empty marker counts as complete.
class Marker {
 public:
  Marker() = default;
  Marker(const cl::Api& api, cl::Event event);

  explicit operator bool() const { return bool(event_); }
  cl::Event event() const { return event_.get(); }
  // Negative after a failure, cl::kComplete after success, and positive before either.
  cl::Status status() const;
  bool has_ended() const { return status() <= cl::kComplete; }
  cl::Status wait() const;
  // The device's clock at a moment of its command, or zero if the driver keeps no time.
  uint64_t nanoseconds(cl::Uint moment = cl::kProfilingEnd) const;

 private:
  const cl::Api* api_ = nullptr;
  std::shared_ptr<_cl_event> event_;
};

// Something to do on the host once a stream gets there.
struct HostTask {
  virtual ~HostTask() = default;
  virtual void run(cudaError_t status) = 0;
};

class Stream : Uncopyable, public std::enable_shared_from_this<Stream> {
 public:
  Stream(Device& device, unsigned flags);
  // Works in a queue that other OpenCL code made, and uses too.
  Stream(Device& device, cl::Queue adopted, bool is_out_of_order);
  ~Stream();

  // Makes what comes next wait for the work that the default stream puts before it.
  void follow_default_order();
  // Call once before enqueueing each of CUDA's operations.
  void begin_operation();
  // Call after it. This may let go of the runtime's lock, to keep the queue short.
  void end_operation();

  // The queue, for a command that the caller is about to enqueue.
  cl::Queue queue();
  cl::Queue handle() const { return queue_; }
  void flush();
  // Completes when everything enqueued so far has.
  Marker mark();
  // The same, but always a new marker, which tells the time.
  Marker mark_now();
  void wait_on_device(const Marker& marker);
  // The same for a marker of any device. This may let go of the runtime's lock.
  void wait_for(Device& owner, const Marker& marker);
  // Waits for everything enqueued so far, and lets other threads use the runtime meanwhile.
  void finish();
  // The same, for the few callers that cannot let go of the lock.
  void finish_locked();
  bool is_quicker_to_block() const;
  bool is_idle();
  // Takes note of work that has completed, without waiting for any.
  void poll();

  // Keeps `resource` until everything enqueued so far has completed.
  void hold(std::shared_ptr<void> resource);
  void enqueue_task(std::unique_ptr<HostTask> task);
  void enqueue_call(std::function<void()> call);
  bool has_pending_tasks() const;
  // Call just before enqueueing a command that may not end until the host does something.
  void admit_host_wait();
  bool may_await_host();

  // Device memory that only this stream's commands use, one after another.
  class Workspace {
   public:
    Address reserve(Stream& stream, size_t size);

   private:
    std::shared_ptr<void> owner_;
    size_t size_ = 0;
  };

  bool is_blocking() const { return !(flags & cudaStreamNonBlocking); }

  Device& device;
  const unsigned flags;
  const uint64_t id;
  CUctx_st* context = nullptr;  // Null for the streams that every context has.
  bool is_destroyed = false;
  bool has_reports = false;  // Its kernels may have printed since the last drain.
  Workspace parameters, scratch, children;

  std::shared_ptr<Capture> capture;
  std::vector<GraphNode*> captured_ends;  // What the next captured operation depends on.

 private:
  void completed_up_to(uint64_t count);

  cl::Queue queue_;
  bool is_out_of_order_ = false;
  // Counts of commands.
  uint64_t enqueued_ = 0, flushed_ = 0, completed_ = 0, marked_ = 0, throttled_ = 0;
  uint64_t host_wait_ = 0;
  Marker last_marker_, throttle_marker_, after_host_wait_;
  // Counts of operations: its own, how many the default stream has waited for, and the reverse.
  uint64_t operations_ = 0, seen_by_default_ = 0, default_seen_ = 0;
  std::vector<std::pair<uint64_t, std::shared_ptr<void>>> held_;
  std::unique_ptr<HostWorker> worker_;
};

}  // namespace coclpy
