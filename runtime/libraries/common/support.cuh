// What the libraries share: failures, launches and scratch memory.
#pragma once

#include <coclpy/interop.h>
#include <cuda_runtime.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <new>
#include <stdexcept>
#include <vector>

namespace coclpy::libraries {

using Index = long long;

// Thrown inside a library, and turned into that library's own status at its boundary.
enum class Failure { not_initialised, invalid_value, not_supported, out_of_memory, execution_failed };

inline void require(bool condition, Failure failure = Failure::invalid_value) {
  if (!condition) throw failure;
}

inline void check(cudaError_t error) {
  require(error == cudaSuccess,
          error == cudaErrorMemoryAllocation ? Failure::out_of_memory : Failure::execution_failed);
}

inline bool device_is_cpu() {
  int is_cpu;
  check(coclpyIsCpu(&is_cpu));
  return is_cpu;
}

template <typename Real>
bool is_computed_in_software() {
  int has_doubles = 1;
  if (sizeof(Real) == 8) check(coclpyHasFloat64(&has_doubles));
  return !has_doubles;
}

// Runs `work`, and returns success (0 in every library) or what `translate` makes of its failure.
template <typename Status, typename Work>
Status status_of(Status (*translate)(Failure), Work work) {
  try {
    work();
    return Status(0);
  } catch (Failure failure) {
    return translate(failure);
  } catch (const std::bad_alloc&) {
    return translate(Failure::out_of_memory);
  } catch (const std::logic_error&) {
    return translate(Failure::invalid_value);
  }
}

// The object behind a pointer that the caller must supply.
template <typename T>
T& given(T* pointer) {
  require(pointer != nullptr);
  return *pointer;
}

__host__ __device__ constexpr Index divide_up(Index a, Index b) { return (a + b - 1) / b; }
__host__ __device__ constexpr Index smaller(Index a, Index b) { return a < b ? a : b; }
__host__ __device__ constexpr Index larger(Index a, Index b) { return a > b ? a : b; }

template <typename T>
struct Exactly {
  using type = T;
};

// Unlike <<<>>> and cudaGetLastError, this leaves an earlier error for the program to find.
template <typename... Parameters>
void launch(void (*kernel)(Parameters...), dim3 grid, dim3 block, cudaStream_t stream,
            typename Exactly<Parameters>::type... arguments) {
  void* addresses[] = {&arguments...};
  check(cudaLaunchKernel(reinterpret_cast<const void*>(kernel), grid, block, addresses, 0, stream));
}

constexpr int kBlockThreads = 256;

template <typename Body>
__global__ void for_each_kernel(Index count, Body body) {
  Index i = Index(blockIdx.x) * kBlockThreads + threadIdx.x;
  if (i < count) body(i);
}

// Calls body(0) to body(count - 1) on the device, a thread for each.
template <typename Body>
void for_each(cudaStream_t stream, Index count, Body body) {
  if (count > 0)
    launch(for_each_kernel<Body>, unsigned(divide_up(count, kBlockThreads)), kBlockThreads, stream, count, body);
}

// Our own memory is no part of a capture that is under way, and must not spoil it.
class RelaxedCapture {
 public:
  RelaxedCapture() { cudaThreadExchangeStreamCaptureMode(&mode_); }
  RelaxedCapture(const RelaxedCapture&) = delete;
  ~RelaxedCapture() { cudaThreadExchangeStreamCaptureMode(&mode_); }

 private:
  cudaStreamCaptureMode mode_ = cudaStreamCaptureModeRelaxed;
};

inline void* allocate_on_device(size_t bytes) {
  RelaxedCapture relaxed;
  void* block;
  check(cudaMalloc(&block, bytes));
  return block;
}

inline void free_on_device(void* block) {
  RelaxedCapture relaxed;
  cudaFree(block);
}

// A copy of the host's bytes that is complete on return. It uses no stream of the program's.
inline std::shared_ptr<void> constant_on_device(const void* bytes, size_t size) {
  std::shared_ptr<void> block(allocate_on_device(size), free_on_device);
  check(coclpyInitialise(block.get(), bytes, size));
  return block;
}

// Device memory for the temporaries of one stream's calls, which the stream's order keeps apart.
// Queued work may still use an outgrown block. In a capture, the blocks belong to the graph.
class Workspace {
 public:
  Workspace(cudaStream_t stream, bool is_captured) : stream_(stream), is_captured_(is_captured) {}

  template <typename T>
  T* take(Index count) {
    size_t bytes = divide_up(count * sizeof(T), kAlignment) * kAlignment;
    if (used_ + bytes > capacity_) grow(used_ + bytes);
    used_ += bytes;
    return reinterpret_cast<T*>(block_ + used_ - bytes);
  }

  // Gives back, when it ends, whatever was taken during its life.
  class Scope {
   public:
    explicit Scope(Workspace& workspace) : workspace_(workspace), used_(workspace.used_) {}
    Scope(const Scope&) = delete;
    ~Scope() { workspace_.used_ = used_; }

   private:
    Workspace& workspace_;
    size_t used_;
  };

 private:
  static constexpr size_t kAlignment = 256;

  void grow(size_t needed) {
    size_t capacity = std::max(needed, 2 * capacity_);
    void* block;
    if (is_captured_) check(coclpyAllocateForGraph(stream_, &block, capacity));
    else block = owned_.emplace_back(allocate_on_device(capacity), free_on_device).get();
    block_ = static_cast<char*>(block), capacity_ = capacity;
  }

  cudaStream_t stream_;
  bool is_captured_;
  std::vector<std::shared_ptr<void>> owned_;
  char* block_ = nullptr;
  size_t capacity_ = 0, used_ = 0;
};

// Where one call's work goes.
struct Queue {
  cudaStream_t stream;
  Workspace& workspace;
};

// The part of a library's handle that runs work. Threads may share a handle, so calls take turns.
class Dispatcher {
 public:
  cudaStream_t stream = nullptr;

  // For the handle's settings, which hold even if its stream has been destroyed.
  template <typename Work>
  void access(Work work) {
    std::lock_guard<std::mutex> turn(mutex_);
    work();
  }

  template <typename Work>
  void run(Work work) {
    run_in(stream, work);
  }

  // `chosen` is read under the lock.
  template <typename Work>
  void run_in(const cudaStream_t& chosen, Work work) {
    std::lock_guard<std::mutex> turn(mutex_);
    Queue queue{chosen, workspace(chosen)};
    Workspace::Scope scope(queue.workspace);
    work(queue);
  }

 private:
  static constexpr size_t kMostWorkspaces = 64;

  // A handle such as cudaStreamPerThread names many streams, so they are told apart by id.
  Workspace& workspace(cudaStream_t stream) {
    unsigned long long stream_id, capture_id = 0;
    cudaStreamCaptureStatus status;
    check(cudaStreamGetId(stream, &stream_id));
    check(cudaStreamGetCaptureInfo(stream, &status, &capture_id));
    std::pair key(stream_id, capture_id);
    if (workspaces_.size() == kMostWorkspaces && !workspaces_.count(key)) workspaces_.clear();
    return workspaces_.try_emplace(key, stream, capture_id != 0).first->second;
  }

  std::mutex mutex_;
  std::map<std::pair<unsigned long long, unsigned long long>, Workspace> workspaces_;
};

}  // namespace coclpy::libraries
