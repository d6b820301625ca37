// A device in use: its OpenCL context, and everything that cudaDeviceReset throws away.
#pragma once

#include <optional>

#include "memory/adoption.h"
#include "memory/mirror.h"
#include "opencl/program.h"
#include "os/shared_file.h"
#include "launch/reports.h"
#include "streams/stream.h"

namespace COCLPY_INTERNAL coclpy {

// All pools draw on the device's heap; a pool keeps only its own accounts.
struct MemoryPool {
  int device;
  uint64_t used = 0, most_used = 0, release_threshold = 0;
  int reuse_policies[3] = {1, 1, 1};
  std::shared_ptr<os::SharedFile> file = {};  // Stands for it in other processes, if it is shared.
};

// Memory that a stream freed while it still had work queued.
struct PendingFree {
  Allocation* allocation;
  uint64_t stream_id;
  Marker unused_after;
};

// Releases the context after the members of `Device` that depend on it.
struct ContextOwner : Uncopyable {
  ContextOwner(const Capabilities& capabilities, Adoption* adoption);
  ~ContextOwner() { api.ReleaseContext(context); }

  const cl::Api& api;
  cl::Context context;
  Adoption* const adoption;  // Null unless other OpenCL code made the context.
};

struct Device : ContextOwner {
  Device(const Capabilities& capabilities, int ordinal, Adoption* adoption = nullptr);
  ~Device();

  Stream& default_stream() { return *streams.front(); }
  // For the runtime's own transfers, which wait for no stream.
  Stream& service() { return *service_; }
  Stream& create_stream(unsigned flags);
  void forget_finished_streams();

  // These two let other threads use the runtime meanwhile.
  void without_lock(const std::function<void()>& work);
  void wait(const Marker& marker);
  bool has_ended(const Marker& marker);
  void synchronise();
  // A failure of work on the device sticks, as in CUDA.
  void check_execution(cl::Status status);
  void check_healthy();

  // Whether work is queued that may not end until the host does something.
  bool may_await_host();
  void collect_freed();

  bool keeps_time();
  Address device_heap();
  Address locks();
  Address grid_arrivals();

  const Capabilities& capabilities;
  const int ordinal;
  // Whether kernels run in the host's address space, so that any host pointer serves them.
  const bool reaches_host_memory;
  struct Context* primary_context = nullptr;  // Null if the device is adopted.
  bool has_run_tasks = false;
  cudaError_t sticky_error = cudaSuccess;
  unsigned flags = cudaDeviceMapHost;
  size_t limits[cudaLimitPersistingL2CacheSize + 1];
  cudaFuncCache cache_preference = cudaFuncCachePreferNone;

  Mirrors mirrors{*this};
  Heap heap{*this};
  Reports reports{*this};
  std::vector<std::shared_ptr<Stream>> streams;
  std::map<const void*, Stream*> thread_streams;
  std::vector<Marker> first_launches;  // A driver inside this process compiles at these.
  std::vector<PendingFree> pending_frees;
  std::vector<Allocation*> freed_by_graphs;  // Released at the next `synchronise`.
  std::shared_ptr<MemoryPool> default_pool, pool;
  std::map<uint64_t, std::vector<Address>> variables;  // By module.
  std::map<uint64_t, KernelBuilds> builds;             // By function.
  Marker last_cooperative_launch;
  Address device_heap_address = 0;
  // Trials' verdicts.
  std::optional<bool> has_native_warps, has_independent_warps, has_exact_fma, has_wave_products;

 private:
  std::shared_ptr<Stream> service_;
  Address locks_ = 0, grid_arrivals_ = 0;
  std::optional<bool> keeps_time_;
};

}  // namespace coclpy
