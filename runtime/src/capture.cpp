// Stream capture: operations become nodes, and events between capturing streams become edges.
#include <algorithm>

#include "graph.h"

namespace coclpy {
namespace {

[[noreturn]] void spoil(Capture& capture, cudaError_t error) {
  capture.is_spoilt = true;
  fail(error);
}

Capture& sound_capture(Stream& stream) {
  require(!stream.capture->is_spoilt, cudaErrorStreamCaptureInvalidated);
  return *stream.capture;
}

// Whether everything that was captured comes before the end of the stream that began it.
bool is_joined(const Graph& graph, const std::vector<GraphNode*>& ends) {
  std::map<const void*, bool> is_before_end;
  for (const GraphNode* end : ends) is_before_end[end] = true;
  for (auto node = graph.nodes.rbegin(); node != graph.nodes.rend(); ++node) {
    if (!is_before_end[node->get()]) return false;
    for (const GraphNode* dependency : (*node)->dependencies) is_before_end[dependency] = true;
  }
  return true;
}

void leave_capture(Capture& capture) {
  capture.is_active = false;
  for (const auto& device : runtime().devices) {
    if (!device) continue;
    for (const auto& stream : device->streams) {
      if (stream->capture.get() != &capture) continue;
      stream->capture.reset();
      stream->captured_ends.clear();
    }
  }
}

void begin_capture(Stream& stream, cudaStreamCaptureMode mode) {
  require(unsigned(mode) <= cudaStreamCaptureModeRelaxed);
  require(&stream != &stream.device.default_stream(), cudaErrorStreamCaptureUnsupported);
  require(!stream.capture, cudaErrorIllegalState);
  stream.capture =
      std::make_shared<Capture>(Capture{std::make_shared<Graph>(), runtime().next_id++, stream.id});
  stream.capture->graph->is_being_captured = true;
  runtime().graphs[stream.capture->graph.get()] = stream.capture->graph;
}

}  // namespace

void capture_operation(Stream& stream, OperationPointer operation) {
  GraphNode& node = sound_capture(stream).graph->add(std::move(operation), stream.captured_ends);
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
  if (&stream != &stream.device.default_stream()) return;
  for (const auto& other : stream.device.streams)
    if (other->capture && other->is_blocking())
      spoil(*other->capture, cudaErrorStreamCaptureImplicit);
}

void forbid_capture(Device& device) {
  for (const auto& stream : device.streams)
    if (stream->capture) forbid_capture(*stream);
}

}  // namespace coclpy

using namespace coclpy;

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode) {
  return api([&] { begin_capture(find_stream(stream), mode); });
}

// What the header calls in code built with `--default-stream per-thread`.
extern "C" cudaError_t cudaStreamBeginCapture_ptsz(cudaStream_t stream,
                                                   cudaStreamCaptureMode mode) {
  this_thread().captures_default_stream = true;
  return cudaStreamBeginCapture(stream ? stream : cudaStreamPerThread, mode);
}

cudaError_t cudaStreamEndCapture(cudaStream_t handle, cudaGraph_t* graph) {
  return api([&] {
    if (graph) *graph = nullptr;
    Stream& stream = find_stream(handle);
    const std::shared_ptr<Capture> capture = stream.capture;
    require(capture != nullptr, cudaErrorIllegalState);
    if (capture->origin_stream != stream.id) spoil(*capture, cudaErrorStreamCaptureUnmatched);
    const std::shared_ptr<Graph> captured = std::move(capture->graph);
    const bool is_whole = is_joined(*captured, stream.captured_ends);
    captured->is_being_captured = false;
    leave_capture(*capture);
    runtime().graphs.erase(captured.get());
    require(!capture->is_spoilt, cudaErrorStreamCaptureInvalidated);
    require(is_whole, cudaErrorStreamCaptureUnjoined);
    if (graph) runtime().graphs.add(*graph, captured);
  });
}

cudaError_t cudaStreamGetCaptureInfo(cudaStream_t handle, cudaStreamCaptureStatus* status,
                                     unsigned long long* id, cudaGraph_t* graph,
                                     const cudaGraphNode_t** dependencies, size_t* count) {
  return api([&] {
    const Stream& stream = find_stream(handle);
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

// The mode says which unsafe calls CUDA refuses during capture. Here those calls are safe.
cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode* mode) {
  return api([&] { std::swap(output(mode), this_thread().capture_mode); });
}
