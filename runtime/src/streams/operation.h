// What can be put in a stream. A capturing stream adds it to a graph instead of running it.
#pragma once

#include "runtime.h"

namespace COCLPY_INTERNAL coclpy {

struct Operation {
  virtual ~Operation() = default;
  virtual cudaGraphNodeType type() const = 0;
  // May let go of the runtime's lock.
  virtual void enqueue(Stream& stream) const = 0;
  // A copy for a clone of its graph, or null if it never changes.
  virtual std::shared_ptr<const Operation> snapshot() const { return nullptr; }
};

using OperationPointer = std::shared_ptr<const Operation>;

template <cudaGraphNodeType kType>
struct OperationOf : Operation {
  cudaGraphNodeType type() const override { return kType; }
};

struct Launch : OperationOf<cudaGraphNodeTypeKernel> {
  // Checks the shape, and copies the arguments.
  Launch(const void* kernel, const LaunchShape& shape, void** arguments);
  Launch(const void* kernel, const LaunchShape& shape, std::string_view packed_arguments);
  void enqueue(Stream& stream) const override;
  // Leaves the kernels that it launches in the stream's queue of children.
  void enqueue_alone(Stream& stream) const;
  // Checks that all its blocks can run together, and binds us to that.
  void make_cooperative(Device& device);
  void take_attribute(const cudaLaunchAttribute& attribute, Device& device);

  std::shared_ptr<Function> function;
  LaunchShape shape;
  std::string parameters;
  AdoptedUse adopted;
  bool is_cooperative = false;
  mutable NodeReplay replay;
};

void enqueue_with_children(const Launch& parent, Stream& stream);

// Slices of rows of bytes.
struct Region {
  Address address;
  size_t pitch, slice_pitch;
};

struct Copy : OperationOf<cudaGraphNodeTypeMemcpy> {
  // Each checks its arguments.
  Copy(Region to, Region from, cudaExtent extent, cudaMemcpyKind kind);
  Copy(void* to, const void* from, size_t size, cudaMemcpyKind kind);
  explicit Copy(const cudaMemcpy3DParms& parameters);
  void enqueue(Stream& stream) const override;

  Region to, from;
  cudaExtent extent;
  // Whether ordinary host memory may be used after the call returns, as it is by a graph.
  bool is_host_memory_lasting = false;
};

struct Fill : OperationOf<cudaGraphNodeTypeMemset> {
  Fill(Region to, cudaExtent extent, uint32_t value, size_t element_size = 1);
  void enqueue(Stream& stream) const override;

  Region to;
  cudaExtent extent;
  uint32_t value;
  size_t element_size;
};

struct HostCall : OperationOf<cudaGraphNodeTypeHost> {
  HostCall(cudaHostFn_t function, void* data);
  void enqueue(Stream& stream) const override;

  cudaHostFn_t function;
  void* data;
};

struct RecordEvent : OperationOf<cudaGraphNodeTypeEventRecord> {
  explicit RecordEvent(cudaEvent_t event) : event(event) { runtime().events.get(event); }
  void enqueue(Stream& stream) const override;

  cudaEvent_t event;
};

struct AwaitEvent : OperationOf<cudaGraphNodeTypeWaitEvent> {
  explicit AwaitEvent(cudaEvent_t event) : event(event) { runtime().events.get(event); }
  void enqueue(Stream& stream) const override;

  cudaEvent_t event;
};

// Memory that a graph allocates keeps one address over all launches, as in CUDA.
struct GraphAllocation : Uncopyable, OperationOf<cudaGraphNodeTypeMemAlloc> {
  explicit GraphAllocation(Allocation& allocation);
  ~GraphAllocation() override;
  void enqueue(Stream& stream) const override;
  Allocation* owned() const;  // Null after a reset.

  Address address;
  mutable bool has_run = false;
};

struct Free : OperationOf<cudaGraphNodeTypeMemFree> {
  explicit Free(void* pointer) : pointer(pointer) {}
  void enqueue(Stream& stream) const override;

  void* pointer;
};

// Enqueues `operation` with the default stream's ordering.
void run(Stream& stream, const Operation& operation);
void capture_operation(Stream& stream, OperationPointer operation);

template <class Kind>
void submit(Stream& stream, Kind operation) {
  if (stream.capture)
    capture_operation(stream, std::make_shared<Kind>(std::move(operation)));
  else
    run(stream, operation);
}

void submit_configured(const cudaLaunchConfig_t& config, Launch launch);

// Copies and fills each have a call that takes a stream, and a blocking one that takes none.
using OptionalStream = std::optional<cudaStream_t>;
void perform(OptionalStream stream, const Copy& copy);
void perform(OptionalStream stream, const Fill& fill);

// Fails, and spoils the capture, if using `stream` now would have to wait for captured work.
void forbid_capture(Stream& stream);
void forbid_capture(Device& device);
// The same for a call that no graph can replay, as the modes of the captures and the thread say.
void forbid_unsafe_call();
// Its work still runs. A capture that it began is dropped.
void destroy_stream(Stream& stream);
void capture_event_record(Stream& stream, Event& event);
void capture_event_wait(Stream& stream, const Event& event);

// What CUDA does at a synchronisation: waits, prints what kernels printed, and raises their errors.
void synchronise(Stream& stream);

// Allocates for the user, waiting for memory that streams have freed if there is no other.
Allocation& allocate_or_wait(Device& device, MemoryKind kind, size_t size, unsigned flags = 0);
// Checks that the user may free `pointer` as device memory, and does the accounts.
Allocation& begin_free(const void* pointer);

}  // namespace coclpy
