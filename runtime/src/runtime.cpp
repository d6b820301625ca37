#include "runtime.h"

#include <atomic>
#include <cstdlib>
#include <new>

#include "streams/operation.h"
#include "os/system.h"

namespace coclpy {
namespace {

// Raise it when objects that `Runtime` leads to change, so that unlike copies are refused.
constexpr uint64_t kLayoutVersion = 4;

// A plain pointer, because static destructors make calls after thread-local objects are gone.
thread_local ThreadState* state_of_thread;

void release_thread_streams(const ThreadState* thread) {
  std::lock_guard lock(runtime().mutex);
  for (const auto& device : runtime().devices) {
    if (!device || !device->thread_streams.count(thread)) continue;
    destroy_stream(*device->thread_streams[thread]);
    device->thread_streams.erase(thread);
  }
}

void forget_thread() {
  await_compilation(*state_of_thread);
  if (state_of_thread->has_own_stream && !runtime().is_forked)
    release_thread_streams(state_of_thread);
  --runtime().threads;
  delete state_of_thread;
  state_of_thread = nullptr;
}

struct ThreadEnd {
  ~ThreadEnd() {
    // This runs before the program's static destructors, which may free what a kernel uses.
    if (os::is_main_thread())
      finish_queued_work();
    else
      forget_thread();
  }
};

ThreadState& find_thread_state() {
  if (!state_of_thread) {
    state_of_thread = new ThreadState;
    ++runtime().threads;
    static thread_local ThreadEnd end;
  }
  return *state_of_thread;
}

void end_profile() {
  if (!runtime().is_forked) runtime().profile.finish();
}

void* create_runtime() {
  auto* created = new Runtime;
  created->thread_state = find_thread_state;
  if (created->profile.is_on()) atexit(end_profile);
  return created;
}

cudaError_t discover() {
  Runtime& state = runtime();
  try {
    // Two runtimes would neither know each other's memory nor wait for each other's kernels.
    if (const std::string holder = os::holder_of_unlike_copy(); !holder.empty())
      fail(cudaErrorSystemDriverMismatch,
           "%s holds the runtime of another release of coclpy than the rest of this process; "
           "link all of them again with one release",
           holder.c_str());
    state.capabilities = visible_devices();
  } catch (const Failure& failure) {
    return failure.code;
  }
  state.devices.resize(state.capabilities.size());
  os::call_in_forked_children([] { runtime().is_forked = true; });
  if (state.profile.is_on()) atexit(end_profile);  // Before the drivers' destructors.
  atexit(begin_exit);
  return cudaSuccess;
}

Stream& thread_stream(Device& device) {
  this_thread().has_own_stream = true;
  const auto found = device.thread_streams.find(&this_thread());
  if (found != device.thread_streams.end()) return *found->second;
  Stream& created = device.create_stream(cudaStreamDefault);
  device.thread_streams[&this_thread()] = &created;
  return created;
}

}  // namespace

Runtime& runtime() {
  // Not a guarded static: the dynamic loader may hold its lock while another thread is in here.
  static std::atomic<Runtime*> shared;
  Runtime* found = shared.load(std::memory_order_acquire);
  if (found) return *found;
  constexpr uint64_t layout = kLayoutVersion << 48 | sizeof(Runtime) << 32 | sizeof(Device) << 16 |
                              (sizeof(Stream) + sizeof(Allocation));
  found = static_cast<Runtime*>(os::process_wide(layout, create_runtime));
  shared.store(found, std::memory_order_release);
  return *found;
}

void start_discovery() {
  if (!runtime().discovery) runtime().discovery = discover();
}

int device_count() {
  Runtime& state = runtime();
  start_discovery();
  require(*state.discovery == cudaSuccess, *state.discovery);
  return int(state.capabilities.size());
}

const Capabilities& capabilities_of(int ordinal) {
  // An adopted device is known only to a thread that was put on it.
  if (ordinal == this_thread().device && size_t(ordinal) < runtime().devices.size() &&
      runtime().devices[ordinal])
    return runtime().devices[ordinal]->capabilities;
  require(ordinal < device_count() && ordinal >= 0, cudaErrorInvalidDevice);
  return runtime().capabilities[ordinal];
}

Device& open_device(int ordinal) {
  const Capabilities& capabilities = capabilities_of(ordinal);
  auto& device = runtime().devices[ordinal];
  if (device) return *device;
  device = std::make_unique<Device>(capabilities, ordinal);
  device->primary_context = &primary_context(ordinal);
  return *device;
}

Device& current_device() {
  const ThreadState& thread = this_thread();
  if (thread.contexts.empty()) {
    require(!thread.is_in_driver_call, cudaErrorDeviceUninitialized);
    use_primary_context(thread.device);
  }
  Device& device = open_device(thread.device);
  device.check_healthy();
  if (Context* context = thread.is_in_driver_call ? nullptr : device.primary_context)
    context->is_held_by_runtime |= context->handle() == thread.contexts.back();
  return device;
}

CUctx_st* current_context() {
  const std::vector<CUctx_st*>& contexts = this_thread().contexts;
  return contexts.empty() ? nullptr : contexts.back();
}

Context& primary_context(int ordinal) {
  capabilities_of(ordinal);
  for (const auto& [handle, context] : runtime().contexts)
    if (context->is_primary && context->device == ordinal) return *context;
  const auto context = std::make_shared<Context>(Context{ordinal, true, 0, runtime().next_id++});
  runtime().contexts[context.get()] = context;
  return *context;
}

void use_primary_context(int ordinal) {
  ThreadState& thread = this_thread();
  Context& primary = primary_context(open_device(ordinal).ordinal);
  primary.is_held_by_runtime = true;
  thread.device = ordinal;
  if (!thread.contexts.empty()) thread.contexts.pop_back();
  thread.contexts.push_back(primary.handle());
}

void reset_device(int ordinal) {
  capabilities_of(ordinal);
  Runtime& state = runtime();
  Device* device = state.devices[ordinal].get();
  if (!device) return;
  try {
    device->synchronise();
  } catch (const Failure&) {
    // A reset is how a program recovers from a failure.
  }
  erase_if(state.streams, [&](const auto& entry) { return &entry.second->device == device; });
  erase_if(state.events, [&](const auto& entry) { return entry.second->device == device; });
  erase_if(state.pools, [&](const auto& entry) { return entry.second->device == ordinal; });
  state.managed_addresses.clear();
  state.devices[ordinal].reset();
}

Stream& find_stream(cudaStream_t handle) {
  if (handle == cudaStreamPerThread || (!handle && this_thread().defaults_to_own_stream))
    return thread_stream(current_device());
  if (handle == cudaStreamLegacy || !handle) return current_device().default_stream();
  Stream& stream = *runtime().streams.get(handle);
  stream.device.check_healthy();
  return stream;
}

cudaError_t record_error(cudaError_t error) {
  if (error != cudaSuccess && error != cudaErrorNotReady) this_thread().last_error = error;
  return error;
}

cudaError_t enter_api(void (*body)(void*), void* context) {
  if (this_thread().is_in_callback) return cudaErrorNotPermitted;
  if (runtime().is_forked) {
    notice("a process that was forked after CUDA had started cannot use it");
    return cudaErrorInitializationError;
  }
  std::lock_guard lock(runtime().mutex);
  try {
    body(context);
    return cudaSuccess;
  } catch (const Failure& failure) {
    return failure.code;
  } catch (const std::bad_alloc&) {
    return cudaErrorMemoryAllocation;
  } catch (const std::exception& error) {
    notice("a CUDA call failed: %s", error.what());
    return cudaErrorUnknown;
  }
}

}  // namespace coclpy
