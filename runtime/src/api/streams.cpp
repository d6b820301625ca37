#include <algorithm>

#include "streams/operation.h"

namespace coclpy {
namespace {

struct FunctionTask : HostTask {
  explicit FunctionTask(const HostCall& call) : call(call) {}
  void run(cudaError_t status) override {
    if (status == cudaSuccess) call.function(call.data);
  }

  HostCall call;
};

struct CallbackTask : HostTask {
  CallbackTask(cudaStreamCallback_t callback, cudaStream_t stream, void* data)
      : callback(callback), stream(stream), data(data) {}
  void run(cudaError_t status) override { callback(stream, status, data); }

  cudaStreamCallback_t callback;
  cudaStream_t stream;
  void* data;
};

// A stream is done only when the work that the default stream puts before its end is.
Stream& awaited_stream(cudaStream_t handle) {
  Stream& stream = find_stream(handle);
  forbid_capture(stream);
  forbid_unsafe_call();
  stream.follow_default_order();
  return stream;
}

}  // namespace

void run(Stream& stream, const Operation& operation) {
  forbid_capture(stream);
  const auto alive = stream.shared_from_this();
  stream.begin_operation();
  operation.enqueue(stream);
  stream.end_operation();
}

void synchronise(Stream& stream) {
  Device& device = stream.device;
  const auto alive = stream.shared_from_this();
  const bool has_reports = stream.has_reports;
  stream.finish();
  device.collect_freed();
  if (has_reports)
    device.reports.wait_and_drain();
  else
    device.reports.drain();
}

HostCall::HostCall(cudaHostFn_t function, void* data) : function(function), data(data) {
  require(function != nullptr);
}

void HostCall::enqueue(Stream& stream) const {
  stream.enqueue_task(std::make_unique<FunctionTask>(*this));
}

}  // namespace coclpy

using namespace coclpy;

cudaError_t cudaStreamCreateWithPriority(cudaStream_t* handle, unsigned flags, int) {
  return api([&] {
    require(handle && flags <= cudaStreamNonBlocking);
    Stream& stream = current_device().create_stream(flags);
    stream.context = current_context();
    runtime().streams.add(*handle, stream.shared_from_this());
  });
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
  return cudaStreamCreateWithPriority(stream, flags, 0);
}

cudaError_t cudaStreamCreate(cudaStream_t* stream) {
  return cudaStreamCreateWithFlags(stream, cudaStreamDefault);
}

cudaError_t cudaStreamDestroy(cudaStream_t handle) {
  return api([&] {
    Stream& stream = *runtime().streams.get(handle);
    destroy_stream(stream);
    runtime().streams.erase(handle);
    stream.device.forget_finished_streams();
  });
}

cudaError_t cudaStreamSynchronize(cudaStream_t handle) {
  return api([&] { synchronise(awaited_stream(handle)); });
}

cudaError_t cudaStreamQuery(cudaStream_t handle) {
  bool is_idle = false;
  const cudaError_t error = api([&] {
    Stream& stream = awaited_stream(handle);
    is_idle = stream.is_idle();
    if (is_idle) stream.device.reports.drain();
  });
  return error == cudaSuccess && !is_idle ? cudaErrorNotReady : error;
}

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned* flags) {
  return api([&] { output(flags) = find_stream(stream).flags; });
}

// OpenCL's queues have no priorities. CUDA clamps a priority to the device's range, which is 0.
cudaError_t cudaStreamGetPriority(cudaStream_t stream, int* priority) {
  return api([&] {
    find_stream(stream);
    output(priority) = 0;
  });
}

cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
  return api([&] {
    device_count();
    if (least) *least = 0;
    if (greatest) *greatest = 0;
  });
}

cudaError_t cudaStreamGetId(cudaStream_t stream, unsigned long long* id) {
  return api([&] { output(id) = find_stream(stream).id; });
}

// Both attributes are hints.
cudaError_t cudaStreamGetDevice(cudaStream_t stream, int* device) {
  return api([&] { output(device) = find_stream(stream).device.ordinal; });
}

cudaError_t cudaStreamSetAttribute(cudaStream_t stream, cudaStreamAttrID attribute,
                                   const cudaStreamAttrValue* value) {
  return api([&] {
    find_stream(stream);
    require(value && (attribute == cudaLaunchAttributeAccessPolicyWindow ||
                      attribute == cudaLaunchAttributePriority));
  });
}

cudaError_t cudaStreamAddCallback(cudaStream_t handle, cudaStreamCallback_t callback, void* data,
                                  unsigned flags) {
  return api([&] {
    require(callback && flags == 0);
    Stream& stream = find_stream(handle);
    forbid_capture(stream);
    stream.begin_operation();
    stream.enqueue_task(std::make_unique<CallbackTask>(callback, handle, data));
    stream.end_operation();
  });
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* data) {
  return api([&] { submit(find_stream(stream), HostCall(function, data)); });
}
