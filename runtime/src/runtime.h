// The state of the whole process, the lock that guards it, and the edge where API calls enter.
#pragma once

#include <cuda_runtime_api.h>

#include <atomic>
#include <mutex>

#include "device.h"
#include "os/kernel_faults.h"
#include "profile.h"
#include "launch/module.h"

namespace COCLPY_INTERNAL coclpy {

struct Graph;

// What every device reports, and holds launches to.
constexpr int kDefaultArchitecture = 80;
constexpr size_t kWarpSize = 32, kMaxBlockThreads = 1024;
constexpr size_t kSharedBytes = 48 * kKiB, kMaxParameterBytes = 32 * kKiB;
constexpr unsigned kMaxBlock[3] = {1024, 1024, 64}, kMaxGrid[3] = {0x7FFFFFFF, 65535, 65535};

struct LaunchShape {
  dim3 grid, block;
  size_t shared_bytes;

  size_t threads() const { return size_t(block.x) * block.y * block.z; }
  size_t blocks() const { return size_t(grid.x) * grid.y * grid.z; }
};

// A launch between `<<<` and its call.
struct PendingCall {
  LaunchShape shape;
  cudaStream_t stream;
  std::string parameters;

  void set_argument(const void* argument, size_t size, size_t offset);
};

// A context of the driver API.
struct Context {
  int device;
  bool is_primary;
  int references;
  uint64_t id;
  unsigned flags = 0;
  bool is_held_by_runtime = false;

  CUctx_st* handle() const { return reinterpret_cast<CUctx_st*>(const_cast<Context*>(this)); }
};

struct ThreadState {
  int device = 0;
  cudaError_t last_error = cudaSuccess;
  bool is_in_callback = false, has_own_stream = false, defaults_to_own_stream = false;
  cudaStreamCaptureMode capture_mode = cudaStreamCaptureModeGlobal;
  std::vector<PendingCall> calls;
  std::vector<CUctx_st*> contexts;
  bool is_in_driver_call = false;
  std::vector<Marker> first_launches;  // Those of `Device::first_launches` that it made.
};

struct Event {
  Device* device;
  unsigned flags;
  Marker marker = {};
  // The host's clock at the record, for drivers that keep no time.
  std::shared_ptr<std::atomic<uint64_t>> host_time = {};
  std::shared_ptr<Capture> capture = {};  // Set if a capturing stream recorded it last.
  std::vector<GraphNode*> captured_ends = {};
  std::shared_ptr<class SharedEvent> shared = {};
};

// The live objects of one type, so that a stale or wild handle is an error and not a crash.
template <class T>
struct Handles : std::map<const void*, std::shared_ptr<T>> {
  template <class Handle>
  void add(Handle& handle, std::shared_ptr<T> object) {
    handle = reinterpret_cast<Handle>(object.get());
    const void* key = object.get();
    (*this)[key] = std::move(object);
  }

  const std::shared_ptr<T>& get(const void* handle,
                                cudaError_t error = cudaErrorInvalidResourceHandle) const {
    const auto found = this->find(handle);
    require(found != this->end(), error);
    return found->second;
  }
};

struct UserObject;
using UserReferences = std::map<std::shared_ptr<UserObject>, size_t>;

// It is never destroyed, because programs make CUDA calls from static destructors.
struct Runtime {
  std::mutex mutex;
  ThreadState& (*thread_state)();
  bool is_forked = false;  // The drivers' threads stayed behind in the parent.
  std::atomic<bool> is_exiting{false}, has_abandoned_work{false};
  std::atomic<int> running_builds{0};
  uint64_t next_id = 1;
  std::atomic<int> threads{0};  // Those that have made a call and still live.

  std::optional<cudaError_t> discovery;
  std::vector<Capabilities> capabilities;
  std::vector<std::unique_ptr<Device>> devices;  // Null until used.
  std::map<Address, Allocation> allocations;
  std::map<Address, Allocation*> host_visible;
  uint64_t releases = 0;  // How many allocations have ended.

  int architecture = 0;  // The highest that a source of the program asked for.
  Handles<Module> modules;
  Handles<Function> functions;
  std::map<const void*, Symbol> symbols;
  ManagedAddresses managed_addresses;
  Handles<Stream> streams;
  Handles<Event> events;
  Handles<MemoryPool> pools;
  Handles<Context> contexts;
  Handles<Graph> graphs, executable_graphs;
  std::map<const void*, std::weak_ptr<UserObject>> user_objects;
  UserReferences user_references;  // The program's own. Graphs hold the others.
  std::map<const void*, GraphNode*> graph_nodes;
  bool has_noted_soft_f64 = false;
  Profile profile;
  os::KernelFaults kernel_faults;

  // The state of a part of the API that few programs use, made at its first call.
  template <class State>
  State& extension(const char* name) {
    std::shared_ptr<void>& state = extensions[name];
    if (!state) state = std::make_shared<State>();
    return *static_cast<State*>(state.get());
  }
  std::map<std::string, std::shared_ptr<void>> extensions;
};

Runtime& runtime();
inline ThreadState& this_thread() { return runtime().thread_state(); }

void start_discovery();
int device_count();
const Capabilities& capabilities_of(int ordinal);
Device& open_device(int ordinal);
// The calling thread's device. It fails if an error has stuck to it.
Device& current_device();
void reset_device(int ordinal);

CUctx_st* current_context();  // Null if the thread has none.
Context& primary_context(int ordinal);
// Makes it current, in place of the one that was.
void use_primary_context(int ordinal);

Stream& find_stream(cudaStream_t handle);
inline const std::shared_ptr<MemoryPool>& find_pool(cudaMemPool_t handle) {
  return runtime().pools.get(handle, cudaErrorInvalidValue);
}

// Waits a while for queued work, as the process ends.
void finish_queued_work();
// The same, and refuses builds from then on. It must run before a driver's own destructors.
void begin_exit();
// For a thread that ends, as it may be calling exit, which takes a driver apart in any order.
void await_compilation(const ThreadState& thread);

cudaError_t record_error(cudaError_t error);
cudaError_t enter_api(void (*body)(void*), void* context);

// Runs the body of an API call under the runtime's lock, and gives its result.
template <class Body>
cudaError_t api(Body body) {
  return record_error(enter_api([](void* context) { (*static_cast<Body*>(context))(); }, &body));
}

}  // namespace coclpy
