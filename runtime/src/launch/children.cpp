// Dynamic parallelism: once a kernel has ended, runs what it queued, and what that queues.
#include <coclpy/child_queue.h>

#include <algorithm>
#include <cstring>
#include <deque>

#include "api/properties.h"
#include "memory/transfer.h"
#include "streams/operation.h"

namespace coclpy {
namespace {

// CUDA empties its queue while the parent runs, so ours has to hold far more than CUDA's limit.
constexpr size_t kLeastQueueBytes = 32 * kMiB, kMostQueueBytes = 1024 * kMiB;
constexpr size_t kBytesPerPendingLaunch = 512;
constexpr uint64_t kKernelNumberMask = (uint64_t(1) << 48) - 1;

static_assert(sizeof(CoclpyChild) == 64 && sizeof(CoclpyChildQueue) % 64 == 0);
static_assert(cudaDevAttrMax <= sizeof CoclpyChildQueue::attributes / sizeof(int));

class Family : Uncopyable {
 public:
  explicit Family(Stream& stream) : stream_(stream), device_(stream.device) {
    const size_t limit = device_.limits[cudaLimitDevRuntimePendingLaunchCount];
    empty_.most_tails = std::min(limit, kMostQueueBytes / kBytesPerPendingLaunch);
    empty_.capacity = std::max(kLeastQueueBytes, empty_.most_tails * kBytesPerPendingLaunch);
    empty_.device = device_.ordinal;
    const cudaDeviceProp properties = properties_of(device_.ordinal);
    for (int i = 0; i < cudaDevAttrMax; ++i)
      empty_.attributes[i] = attribute_of(properties, cudaDeviceAttr(i)).value_or(0);
    queue_ = stream.children.reserve(stream, sizeof empty_ + empty_.capacity);
  }

  void run(const Launch& first) {
    for (start(first); !pending_.empty();) {
      const OperationPointer next = std::move(pending_.front());
      pending_.pop_front();
      const auto* launch = dynamic_cast<const Launch*>(next.get());
      launch && launch->function->kernel().has_children() ? start(*launch) : next->enqueue(stream_);
    }
  }

 private:
  void start(const Launch& parent) {
    enqueue_upload(stream_, {queue_, 0, device_.heap.find(queue_)},
                   {reinterpret_cast<const char*>(&empty_), sizeof empty_});
    parent.enqueue_alone(stream_);
    // With the lock, so that no other thread's work comes between a parent and its children.
    stream_.finish_locked();
    try {
      collect(parent.function->module);
    } catch (const Failure&) {
      device_.sticky_error = cudaErrorLaunchFailure;
      fail(cudaErrorLaunchFailure, "kernel %s queued work that cannot run",
           parent.function->kernel().name.c_str());
    }
  }

  void collect(const std::shared_ptr<Module>& module) {
    unsigned claimed;
    read_memory(device_, &claimed, queue_, sizeof claimed);
    std::string records(std::min(claimed, empty_.capacity), '\0');
    if (!records.empty())
      read_memory(device_, records.data(), queue_ + sizeof empty_, records.size());
    std::vector<OperationPointer> children, tails;
    CoclpyChild child;
    for (std::string_view rest = records; rest.size() >= sizeof child;
         rest.remove_prefix(child.size)) {
      memcpy(&child, rest.data(), sizeof child);
      if (child.size == 0) break;
      require(child.size >= sizeof child && child.size <= rest.size());
      if (child.kind != coclpyChildUnused)
        (child.is_tail ? tails : children)
            .push_back(
                operation_for(module, child, rest.substr(sizeof child, child.size - sizeof child)));
    }
    pending_.insert(pending_.begin(), tails.begin(), tails.end());
    pending_.insert(pending_.begin(), children.begin(), children.end());
  }

  OperationPointer operation_for(const std::shared_ptr<Module>& module, const CoclpyChild& child,
                                 std::string_view parameters) {
    const size_t bytes = child.bytes;
    if (child.kind == coclpyChildCopy)
      return std::make_shared<Copy>(pointer_to(child.target), pointer_to(child.source), bytes,
                                    cudaMemcpyDefault);
    if (child.kind == coclpyChildFill)
      return std::make_shared<Fill>(Region{child.target, bytes, bytes}, cudaExtent{bytes, 1, 1},
                                    uint8_t(child.source));
    const LaunchShape shape = {{child.grid[0], child.grid[1], child.grid[2]},
                               {child.block[0], child.block[1], child.block[2]},
                               bytes};
    return std::make_shared<Launch>(find_kernel(module, child.target), shape, parameters);
  }

  // The host's own handle comes first, since the program may have set attributes on it.
  const void* find_kernel(const std::shared_ptr<Module>& module, uint64_t number) {
    const void*& known = kernels_[number];
    if (known) return known;
    for (const Kernel& kernel : module->bundle.kernels) {
      if ((hash_bytes(kernel.symbol) & kKernelNumberMask) != number) continue;
      for (const auto& [handle, function] : runtime().functions)
        if (function->definition == &kernel) return known = handle;
      add_function(module, kernel.symbol, &kernel);
      return known = &kernel;
    }
    fail(cudaErrorInvalidDeviceFunction, "a kernel launched one that its module lacks");
  }

  Stream& stream_;
  Device& device_;
  CoclpyChildQueue empty_ = {};
  Address queue_;
  std::deque<OperationPointer> pending_;
  std::map<uint64_t, const void*> kernels_;
};

}  // namespace

void enqueue_with_children(const Launch& parent, Stream& stream) { Family(stream).run(parent); }

}  // namespace coclpy
