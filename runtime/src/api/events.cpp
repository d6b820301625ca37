#include <chrono>

#include "memory/sharing.h"
#include "streams/graph.h"
#include "streams/shared_event.h"

namespace coclpy {
namespace {

// A copy, because waiting lets other threads record or destroy the event.
Event recorded_event(cudaEvent_t handle) {
  const Event& event = *runtime().events.get(handle);
  event.device->check_healthy();
  if (event.capture && event.capture->is_active) spoil(*event.capture, cudaErrorCapturedEvent);
  // It stood for an edge of a graph, and for no moment.
  require(!event.capture);
  return event;
}

uint64_t time_of(const Event& event) {
  require(event.marker && !(event.flags & cudaEventDisableTiming), cudaErrorInvalidResourceHandle);
  require(event.device->has_ended(event.marker), cudaErrorNotReady);
  return event.host_time ? event.host_time->load() : event.marker.nanoseconds();
}

}  // namespace

void RecordEvent::enqueue(Stream& stream) const {
  Event& target = *runtime().events.get(event);
  require(target.device == &stream.device, cudaErrorInvalidResourceHandle);
  if (!(target.flags & cudaEventDisableTiming) && !stream.device.keeps_time()) {
    target.host_time = std::make_shared<std::atomic<uint64_t>>();
    stream.enqueue_call([time = target.host_time] {
      *time = std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
    });
  }
  target.marker = stream.mark_now();
  target.capture.reset();
  if (const auto shared = target.shared) shared->record(stream);
}

void AwaitEvent::enqueue(Stream& stream) const {
  const Event awaited = *runtime().events.get(event);
  awaited.shared ? awaited.shared->await(stream) : stream.wait_for(*awaited.device, awaited.marker);
}

}  // namespace coclpy

using namespace coclpy;

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  return api([&] {
    require(flags <= (cudaEventBlockingSync | cudaEventDisableTiming | cudaEventInterprocess));
    Event made = {&current_device(), flags};
    if (flags & cudaEventInterprocess) {
      require(flags & cudaEventDisableTiming);
      require_sharing(made.device->capabilities);
      made.shared = SharedEvent::create();
    }
    runtime().events.add(output(event), std::make_shared<Event>(made));
  });
}

cudaError_t cudaEventCreate(cudaEvent_t* event) {
  return cudaEventCreateWithFlags(event, cudaEventDefault);
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  return api([&] { require(runtime().events.erase(event), cudaErrorInvalidResourceHandle); });
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t handle, unsigned flags) {
  return api([&] {
    require(flags <= cudaEventRecordExternal);
    Stream& stream = find_stream(handle);
    if (stream.capture && !flags)
      capture_event_record(stream, *runtime().events.get(event));
    else
      submit(stream, RecordEvent(event));
  });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return cudaEventRecordWithFlags(event, stream, cudaEventRecordDefault);
}

cudaError_t cudaStreamWaitEvent(cudaStream_t handle, cudaEvent_t event, unsigned flags) {
  return api([&] {
    require(flags <= cudaEventWaitExternal);
    Stream& stream = find_stream(handle);
    const Event& awaited = *runtime().events.get(event);
    if ((stream.capture || awaited.capture) && !flags)
      capture_event_wait(stream, awaited);
    else
      submit(stream, AwaitEvent(event));
  });
}

cudaError_t cudaEventQuery(cudaEvent_t handle) {
  bool has_ended = false;
  const cudaError_t error = api([&] {
    const Event event = recorded_event(handle);
    forbid_unsafe_call();
    has_ended = event.shared ? event.shared->has_ended(event.shared->latest())
                             : event.device->has_ended(event.marker);
    if (has_ended) event.device->reports.drain();
  });
  return error == cudaSuccess && !has_ended ? cudaErrorNotReady : error;
}

cudaError_t cudaEventSynchronize(cudaEvent_t handle) {
  return api([&] {
    const Event event = recorded_event(handle);
    forbid_unsafe_call();
    if (event.shared)
      event.device->without_lock([&, record = event.shared->latest()] { event.shared->wait(record); });
    else
      event.device->wait(event.marker);
    event.device->reports.drain();
  });
}

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
  return api([&] {
    const Event first = recorded_event(start), last = recorded_event(end);
    require(first.device == last.device, cudaErrorInvalidResourceHandle);
    output(milliseconds) = float(int64_t(time_of(last) - time_of(first)) / 1e6);
  });
}
