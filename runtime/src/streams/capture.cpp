// Stream capture: operations become nodes, and events between capturing streams become edges.
#include <algorithm>

#include "api/graph_nodes.h"
#include "coclpy/interop.h"

namespace coclpy {
namespace {

Capture& sound_capture(Stream& stream) {
  require(!stream.capture->is_spoilt, cudaErrorStreamCaptureInvalidated);
  return *stream.capture;
}

// Whether everything that was captured comes before the end of the stream that began it.
bool is_joined(const Capture& capture, const std::vector<GraphNode*>& ends) {
  const Graph& graph = *capture.graph;
  std::map<const void*, bool> is_before_end;
  for (const GraphNode* end : ends) is_before_end[end] = true;
  for (auto node = graph.nodes.rbegin(); node != graph.nodes.rend(); ++node) {
    if (!is_before_end[node->get()] && (*node)->id >= capture.first_node) return false;
    for (const GraphNode* dependency : (*node)->dependencies) is_before_end[dependency] = true;
  }
  return true;
}

std::vector<Stream*> capturing_streams() {
  std::vector<Stream*> found;
  for (const auto& device : runtime().devices)
    for (size_t i = 0; device && i < device->streams.size(); ++i)
      if (device->streams[i]->capture) found.push_back(device->streams[i].get());
  return found;
}

// The capture that a use of the legacy stream would have to wait for, or null.
Capture* implied_capture(Stream& stream) {
  if (&stream != &stream.device.default_stream()) return nullptr;
  for (const auto& other : stream.device.streams)
    if (other->capture && other->is_blocking()) return other->capture.get();
  return nullptr;
}

std::shared_ptr<Graph> leave_capture(std::shared_ptr<Capture> capture) {
  capture->is_active = capture->graph->is_being_captured = false;
  for (Stream* stream : capturing_streams()) {
    if (stream->capture != capture) continue;
    stream->capture.reset();
    stream->captured_ends.clear();
  }
  if (!capture->first_node) runtime().graphs.erase(capture->graph.get());
  return std::move(capture->graph);
}

void begin_capture(Stream& stream, cudaStreamCaptureMode mode, std::shared_ptr<Graph> graph) {
  require(unsigned(mode) <= cudaStreamCaptureModeRelaxed);
  require(&stream != &stream.device.default_stream(), cudaErrorStreamCaptureUnsupported);
  require(!stream.capture, cudaErrorIllegalState);
  stream.capture = std::make_shared<Capture>(
      Capture{std::move(graph), runtime().next_id++, stream.id, mode, &this_thread()});
  stream.capture->graph->is_being_captured = true;
  runtime().graphs[stream.capture->graph.get()] = stream.capture->graph;
}

}  // namespace

void spoil(Capture& capture, cudaError_t error) {
  capture.is_spoilt = true;
  fail(error);
}

void capture_operation(Stream& stream, OperationPointer operation) {
  GraphNode& node = sound_capture(stream).graph->add(std::move(operation), stream.captured_ends);
  node.device = stream.device.ordinal;
  stream.captured_ends = {&node};
}

void capture_event_record(Stream& stream, Event& event) {
  sound_capture(stream);
  event.capture = stream.capture;
  event.captured_ends = stream.captured_ends;
}

void capture_event_wait(Stream& stream, const Event& event) {
  if (!event.capture) {
    if (event.marker) spoil(*stream.capture, cudaErrorStreamCaptureIsolation);
    return;
  }
  require(event.capture->is_active);
  if (&stream == &stream.device.default_stream())
    spoil(*event.capture, cudaErrorStreamCaptureImplicit);
  if (!stream.capture) stream.capture = event.capture;
  if (stream.capture != event.capture) spoil(*stream.capture, cudaErrorStreamCaptureMerge);
  std::vector<GraphNode*>& ends = stream.captured_ends;
  for (GraphNode* end : event.captured_ends)
    if (!std::count(ends.begin(), ends.end(), end)) ends.push_back(end);
}

void forbid_capture(Stream& stream) {
  if (stream.capture) spoil(*stream.capture, cudaErrorStreamCaptureUnsupported);
  if (Capture* implied = implied_capture(stream)) spoil(*implied, cudaErrorStreamCaptureImplicit);
}

void forbid_unsafe_call() {
  const ThreadState& thread = this_thread();
  if (thread.capture_mode == cudaStreamCaptureModeRelaxed) return;
  for (const Stream* stream : capturing_streams()) {
    Capture& capture = *stream->capture;
    const bool are_global = capture.mode == cudaStreamCaptureModeGlobal &&
                            thread.capture_mode == cudaStreamCaptureModeGlobal;
    if (are_global || (capture.thread == &thread && capture.mode != cudaStreamCaptureModeRelaxed))
      spoil(capture, cudaErrorStreamCaptureUnsupported);
  }
}

void destroy_stream(Stream& stream) {
  if (stream.capture && stream.capture->origin_stream == stream.id) leave_capture(stream.capture);
  stream.capture.reset();
  stream.is_destroyed = true;
}

void forbid_capture(Device& device) {
  for (const auto& stream : device.streams)
    if (stream->capture) forbid_capture(*stream);
}

}  // namespace coclpy

using namespace coclpy;

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode) {
  return api([&] { begin_capture(find_stream(stream), mode, std::make_shared<Graph>()); });
}

// An edge's data can only relax the order, so ignoring it is right.
cudaError_t cudaStreamBeginCaptureToGraph(cudaStream_t handle, cudaGraph_t graph,
                                          const cudaGraphNode_t* dependencies, const cudaGraphEdgeData*,
                                          size_t count, cudaStreamCaptureMode mode) {
  return api([&] {
    require(dependencies || count == 0);
    std::vector<GraphNode*> ends;
    for (size_t i = 0; i < count; ++i) ends.push_back(&find_node(find_graph(graph), dependencies[i]));
    Stream& stream = find_stream(handle);
    begin_capture(stream, mode, runtime().graphs.get(graph, cudaErrorInvalidValue));
    stream.capture->first_node = runtime().next_id;
    stream.captured_ends = std::move(ends);
  });
}

cudaError_t cudaStreamEndCapture(cudaStream_t handle, cudaGraph_t* graph) {
  return api([&] {
    if (graph) *graph = nullptr;
    Stream& stream = find_stream(handle);
    const std::shared_ptr<Capture> capture = stream.capture;
    require(capture != nullptr, cudaErrorIllegalState);
    if (capture->origin_stream != stream.id) spoil(*capture, cudaErrorStreamCaptureUnmatched);
    const bool is_whole = is_joined(*capture, stream.captured_ends);
    const std::shared_ptr<Graph> captured = leave_capture(capture);
    require(capture->thread == &this_thread() || capture->mode == cudaStreamCaptureModeRelaxed,
            cudaErrorStreamCaptureWrongThread);
    require(!capture->is_spoilt, cudaErrorStreamCaptureInvalidated);
    require(is_whole, cudaErrorStreamCaptureUnjoined);
    if (graph) runtime().graphs.add(*graph, captured);
  });
}

cudaError_t cudaStreamGetCaptureInfo(cudaStream_t handle, cudaStreamCaptureStatus* status,
                                     unsigned long long* id, cudaGraph_t* graph,
                                     const cudaGraphNode_t** dependencies, size_t* count) {
  return api([&] {
    Stream& stream = find_stream(handle);
    require(!implied_capture(stream), cudaErrorStreamCaptureImplicit);
    output(status) = cudaStreamCaptureStatusNone;
    if (!stream.capture) return;
    *status = stream.capture->is_spoilt ? cudaStreamCaptureStatusInvalidated
                                        : cudaStreamCaptureStatusActive;
    if (id) *id = stream.capture->id;
    if (graph) *graph = reinterpret_cast<cudaGraph_t>(stream.capture->graph.get());
    if (dependencies)
      *dependencies = reinterpret_cast<const cudaGraphNode_t*>(stream.captured_ends.data());
    if (count) *count = stream.captured_ends.size();
  });
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* status) {
  return cudaStreamGetCaptureInfo(stream, status);
}

cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode* mode) {
  return api([&] {
    require(unsigned(output(mode)) <= cudaStreamCaptureModeRelaxed);
    std::swap(*mode, this_thread().capture_mode);
  });
}

cudaError_t coclpyAllocateForGraph(cudaStream_t handle, void** pointer, size_t size) {
  return api([&] {
    Stream& stream = find_stream(handle);
    require(stream.capture && pointer, cudaErrorIllegalState);
    const std::shared_ptr<Graph> graph = stream.capture->graph;
    if (!graph->memory) graph->memory = std::make_shared<GraphMemory>();
    Allocation& allocation = allocate_or_wait(stream.device, MemoryKind::Device, size);
    graph->memory->temporaries.push_back(std::make_shared<GraphAllocation>(allocation));
    *pointer = pointer_to(allocation.address);
  });
}
