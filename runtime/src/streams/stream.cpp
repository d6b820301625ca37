#include <algorithm>

#include "streams/host_worker.h"
#include "runtime.h"

namespace coclpy {
namespace {

// The host runs at most twice this many commands ahead, so that a long loop takes flat memory.
constexpr uint64_t kCommandsBetweenThrottles = 2048;

}  // namespace

Marker::Marker(const cl::Api& api, cl::Event event) : api_(&api), event_(event, api.ReleaseEvent) {}

cl::Status Marker::status() const {
  cl::Status status = cl::kComplete;
  if (!event_) return status;
  const cl::Status error =
      api_->GetEventInfo(event(), cl::kEventStatus, sizeof status, &status, nullptr);
  return error ? error : status;
}

cl::Status Marker::wait() const {
  const cl::Event awaited = event();
  return awaited ? api_->WaitForEvents(1, &awaited) : cl::kSuccess;
}

uint64_t Marker::nanoseconds(cl::Uint moment) const {
  uint64_t time = 0;
  return api_->GetEventProfilingInfo(event(), moment, sizeof time, &time, nullptr) ? 0 : time;
}

Stream::Stream(Device& device, unsigned flags)
    : device(device), flags(flags), id(runtime().next_id++) {
  cl::Status status;
  queue_ = device.api.CreateCommandQueue(device.context, device.capabilities.id,
                                         cl::kQueueProfiling, &status);
  check(status, "create a queue");
}

Stream::Stream(Device& device, cl::Queue adopted, bool is_out_of_order)
    : device(device),
      flags(cudaStreamNonBlocking),
      id(runtime().next_id++),
      queue_(adopted),
      is_out_of_order_(is_out_of_order) {
  check(device.api.RetainCommandQueue(queue_), "share a queue");
}

Stream::~Stream() {
  if (completed_ < enqueued_) device.api.Finish(queue_);
  worker_.reset();
  last_marker_ = throttle_marker_ = after_host_wait_ = {};
  device.api.ReleaseCommandQueue(queue_);
}

void Stream::follow_default_order() {
  Stream& default_stream = device.default_stream();
  if (this == &default_stream) {
    for (const auto& other : device.streams) {
      if (other.get() == this || !other->is_blocking()) continue;
      if (other->seen_by_default_ != other->operations_) wait_on_device(other->mark());
      other->seen_by_default_ = other->operations_;
    }
  } else if (is_blocking() && default_seen_ != default_stream.operations_) {
    wait_on_device(default_stream.mark());
    default_seen_ = default_stream.operations_;
  }
}

void Stream::begin_operation() {
  follow_default_order();
  ++operations_;
}

void Stream::end_operation() {
  ++operations_;  // If it let go of the lock, another stream may have seen only its start.
  flush();
  if (enqueued_ < std::max(throttled_, completed_) + kCommandsBetweenThrottles) return;
  const auto alive = shared_from_this();
  const Marker earlier = throttle_marker_;
  const uint64_t earlier_count = throttled_;
  throttle_marker_ = mark();
  throttled_ = enqueued_;
  device.wait(earlier);
  completed_up_to(earlier_count);
}

cl::Queue Stream::queue() {
  if (is_out_of_order_) device.api.EnqueueBarrierWithWaitList(queue_, 0, nullptr, nullptr);
  ++enqueued_;
  return queue_;
}

void Stream::flush() {
  // A flush adds a tenth to the cost of a launch.
  const bool is_needless = device.capabilities.starts_work_unasked && !device.has_run_tasks;
  if (is_needless || flushed_ == enqueued_) return;
  flushed_ = enqueued_;
  device.check_execution(device.api.Flush(queue_));
}

Marker Stream::mark() {
  if (completed_ == enqueued_) return {};
  return marked_ == enqueued_ ? last_marker_ : mark_now();
}

Marker Stream::mark_now() {
  cl::Event event;
  device.check_execution(device.api.EnqueueMarkerWithWaitList(queue(), 0, nullptr, &event));
  last_marker_ = Marker(device.api, event);
  marked_ = enqueued_;
  device.reports.note_marker(*this, last_marker_);
  flush();
  return last_marker_;
}

void Stream::wait_on_device(const Marker& marker) {
  if (marker.status() == cl::kComplete) return;
  const cl::Event event = marker.event();
  device.check_execution(device.api.EnqueueBarrierWithWaitList(queue(), 1, &event, nullptr));
  hold(std::make_shared<Marker>(marker));
}

// OpenCL's events do not cross contexts.
void Stream::wait_for(Device& owner, const Marker& marker) {
  &owner == &device ? wait_on_device(marker) : owner.wait(marker);
}

void Stream::finish() {
  if (is_quicker_to_block()) return finish_locked();
  const auto alive = shared_from_this();
  const Marker end = mark();
  const uint64_t count = enqueued_;
  device.wait(end);
  completed_up_to(count);
}

// A lone thread can do without a marker, and keep the lock.
bool Stream::is_quicker_to_block() const {
  return !device.capabilities.has_cheap_markers && runtime().threads == 1 && !device.has_run_tasks;
}

void Stream::finish_locked() {
  if (completed_ == enqueued_) return;
  device.check_execution(device.api.Finish(queue_));
  completed_up_to(enqueued_);
}

bool Stream::is_idle() {
  if (!device.has_ended(mark())) return false;
  completed_up_to(enqueued_);
  return true;
}

void Stream::poll() {
  if (completed_ < marked_ && last_marker_.status() == cl::kComplete) completed_up_to(marked_);
}

void Stream::hold(std::shared_ptr<void> resource) {
  held_.emplace_back(enqueued_, std::move(resource));
}

void Stream::completed_up_to(uint64_t count) {
  completed_ = std::max(completed_, count);
  held_.erase(held_.begin(), std::find_if(held_.begin(), held_.end(), [&](const auto& held) {
                return held.first > completed_;
              }));
}

void Stream::enqueue_task(std::unique_ptr<HostTask> task) {
  load_managed_variables(device);
  if (!device.capabilities.is_thread_safe) {
    finish_locked();
    return run_host_task(*task, cudaSuccess);
  }
  device.has_run_tasks = true;
  if (!worker_) worker_ = std::make_unique<HostWorker>(device.api);
  const Marker start = mark();
  cl::Status status;
  const cl::Event event = device.api.CreateUserEvent(device.context, &status);
  check(status, "create an event");
  const Marker done(device.api, event);
  admit_host_wait();
  wait_on_device(done);
  worker_->add(start, std::move(task), done);
}

void Stream::enqueue_call(std::function<void()> call) {
  struct Call : HostTask {
    explicit Call(std::function<void()> call) : call(std::move(call)) {}
    void run(cudaError_t) override { call(); }
    std::function<void()> call;
  };
  enqueue_task(std::make_unique<Call>(std::move(call)));
}

void Stream::admit_host_wait() {
  device.mirrors.settle();
  host_wait_ = enqueued_ + 1;
  after_host_wait_ = {};
}

bool Stream::may_await_host() {
  if (host_wait_ <= completed_) return false;
  if (!after_host_wait_) after_host_wait_ = mark();
  if (after_host_wait_.has_ended()) host_wait_ = 0;
  return host_wait_ != 0;
}

bool Stream::has_pending_tasks() const { return worker_ && worker_->is_busy(); }

Address Stream::Workspace::reserve(Stream& stream, size_t size) {
  if (size > size_) {
    if (owner_) stream.hold(std::move(owner_));
    size_ = 0;
    owner_.reset(&allocate(stream.device, MemoryKind::Internal, size),
                 [](Allocation* allocation) { release(*allocation); });
    size_ = size;
  }
  return static_cast<Allocation*>(owner_.get())->address;
}

}  // namespace coclpy
