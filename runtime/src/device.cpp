#include <algorithm>

#include "runtime.h"
#include "os/system.h"
#include "memory/transfer.h"

namespace coclpy {
namespace {

constexpr size_t kLockBytes = 4 * kKiB;

// Drivers that share the host's memory usually work in a host pointer's pages, but need not.
bool uses_host_pages_in_place(const ContextOwner& owner, cl::Device id) {
  const cl::Api& api = owner.api;
  constexpr size_t kSize = 4 * kKiB;
  auto* words = static_cast<volatile uint32_t*>(os::reserve_pages(kSize));
  require(words != nullptr, cudaErrorMemoryAllocation);
  void* pages = const_cast<uint32_t*>(words);
  cl::Status status;
  const cl::Queue queue = api.CreateCommandQueue(owner.context, id, 0, &status);
  const cl::Buffer buffer =
      api.CreateBuffer(owner.context, cl::kMemoryUseHostPointer, kSize, pages, &status);
  bool is_in_place = queue && buffer;
  for (uint32_t value = 1; value <= 2 && is_in_place; ++value) {
    words[0] = value;
    api.EnqueueCopyBuffer(queue, buffer, buffer, 0, 64, sizeof value, 0, nullptr, nullptr);
    is_in_place = api.Finish(queue) == cl::kSuccess && words[16] == value;
  }
  if (buffer) api.ReleaseMemObject(buffer);
  if (queue) api.ReleaseCommandQueue(queue);
  os::release_pages(pages, kSize);
  return is_in_place;
}

bool runs_in_host_memory(const ContextOwner& owner, const Capabilities& device) {
  if (!device.is_cpu) return false;
  if (device.has_addresses()) return device.memory != MemoryModel::CoarseSvm;
  return setting("COCLPY_MEMORY") != "copies" && uses_host_pages_in_place(owner, device.id);
}

Address allocate_zeros(Device& device, size_t size, std::string_view start = {}) {
  const Address address = allocate(device, MemoryKind::Internal, size).address;
  initialise_memory(device, address, size, start);
  return address;
}

}  // namespace

ContextOwner::ContextOwner(const Capabilities& capabilities, Adoption* adoption)
    : api(capabilities.api), adoption(adoption) {
  if (capabilities.is_refused)
    fail(cudaErrorDevicesUnavailable,
         "results on %s can differ from CUDA's: %s. Choose another device with COCLPY_DEVICE, or "
         "set COCLPY_INEXACT=allow",
         capabilities.name.c_str(), driver_faults(capabilities).c_str());
  if (!capabilities.has_own_linker && !os::provide_linker())
    fail(cudaErrorDevicesUnavailable, "the driver of %s needs the linker ld; install gcc",
         capabilities.name.c_str());
  if (!capabilities.recomputes_soundly) os::set_setting("POCL_PREGION_VALUE_REMAT", "0");
  if (adoption) {
    check(api.RetainContext(context = adoption->context), "share a context");
    return;
  }
  constexpr intptr_t kContextPlatform = 0x1084;
  const intptr_t properties[] = {kContextPlatform, intptr_t(capabilities.platform), 0};
  cl::Status status;
  context = api.CreateContext(properties, 1, &capabilities.id, nullptr, nullptr, &status);
  if (!context)
    fail(cudaErrorDevicesUnavailable, "the OpenCL driver could not open %s (error %d)",
         capabilities.name.c_str(), status);
}

Device::Device(const Capabilities& capabilities, int ordinal, Adoption* adoption)
    : ContextOwner(capabilities, adoption),
      capabilities(capabilities),
      ordinal(ordinal),
      reaches_host_memory(runs_in_host_memory(*this, capabilities)),
      limits{kKiB, capabilities.is_simulator() ? kMiB : 8 * kMiB, 8 * kMiB, 2, 2048, 64, 0},
      service_(std::make_shared<Stream>(*this, cudaStreamNonBlocking)) {
  create_stream(cudaStreamDefault);
  if (!capabilities.stays_out_of_the_process) os::contain_driver(runtime().kernel_faults);
}

Device::~Device() {
  streams.clear();
  reports.close();
  release_all(*this);
  heap.release_spare_slabs();
  if (!capabilities.stays_out_of_the_process) runtime().kernel_faults.has_happened = false;
}

void Device::check_healthy() {
  if (!capabilities.stays_out_of_the_process && runtime().kernel_faults.has_happened)
    sticky_error = cudaErrorIllegalAddress;
  require(sticky_error == cudaSuccess, sticky_error);
}

Stream& Device::create_stream(unsigned stream_flags) {
  forget_finished_streams();
  return *streams.emplace_back(std::make_shared<Stream>(*this, stream_flags));
}

void Device::forget_finished_streams() {
  erase_if(streams, [](const auto& stream) { return stream->is_destroyed && stream->is_idle(); });
}

void Device::without_lock(const std::function<void()>& work) {
  if (!capabilities.is_thread_safe) return work();
  runtime().mutex.unlock();
  const Finally relock([] { runtime().mutex.lock(); });
  work();
}

void Device::wait(const Marker& marker) {
  cl::Status status = cl::kSuccess;
  if (marker) without_lock([&] { status = marker.wait(); });
  check_execution(status);
}

bool Device::has_ended(const Marker& marker) {
  if (!capabilities.is_thread_safe) wait(marker);
  const cl::Status status = marker.status();
  if (status < 0) check_execution(status);
  return status == cl::kComplete;
}

void Device::synchronise() {
  std::vector<Allocation*> unused;
  unused.swap(freed_by_graphs);
  // Other threads may add streams and work meanwhile, and this waits for neither.
  std::vector<Marker> ends;
  for (const auto& stream : streams) {
    if (stream->is_quicker_to_block()) stream->finish_locked();
    ends.push_back(stream->mark());
  }
  for (const Marker& end : ends) wait(end);
  for (const auto& stream : streams) stream->poll();
  erase_if(first_launches, [](const Marker& launch) { return launch.has_ended(); });
  for (Allocation* allocation : unused) release(*allocation);
  forget_finished_streams();
  collect_freed();
  reports.drain();
}

void Device::check_execution(cl::Status status) {
  if (status == cl::kSuccess) return;
  if (sticky_error == cudaSuccess) {
    sticky_error = cudaErrorLaunchFailure;
    notice("work on %s failed (OpenCL error %d); `coclpy run --check` finds bad accesses",
           capabilities.name.c_str(), status);
  }
  check_healthy();
}

bool Device::may_await_host() {
  return std::any_of(streams.begin(), streams.end(),
                     [](const auto& stream) { return stream->may_await_host(); });
}

void Device::collect_freed() {
  erase_if(pending_frees, [](const PendingFree& pending) {
    if (!pending.unused_after.has_ended()) return false;
    release(*pending.allocation);
    return true;
  });
}

bool Device::keeps_time() {
  if (!keeps_time_) {
    const Marker marker = service().mark_now();
    check_execution(marker.wait());
    keeps_time_ = marker.nanoseconds() > 1000;  // Some answer with a small constant.
  }
  return *keeps_time_;
}

Address Device::device_heap() {
  const uint64_t size = round_up(limits[cudaLimitMallocHeapSize], kAlignment) + kAlignment;
  if (!device_heap_address)
    device_heap_address =
        allocate_zeros(*this, size, {reinterpret_cast<const char*>(&size), sizeof size});
  return device_heap_address;
}

Address Device::grid_arrivals() {
  if (!grid_arrivals_) grid_arrivals_ = allocate_zeros(*this, sizeof(uint32_t));
  return grid_arrivals_;
}

Address Device::locks() {
  if (!locks_) locks_ = allocate_zeros(*this, kLockBytes);
  return locks_;
}

}  // namespace coclpy
