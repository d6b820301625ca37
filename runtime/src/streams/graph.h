// Graphs of operations. A launch runs the nodes in one stream, each after those it depends on.
#pragma once

#include "streams/operation.h"

namespace COCLPY_INTERNAL coclpy {

struct GraphNode : Uncopyable {
  GraphNode(Graph& graph, OperationPointer operation, std::vector<GraphNode*> dependencies);
  ~GraphNode();
  void set_operation(OperationPointer replacement);

  Graph& graph;
  OperationPointer operation;
  std::vector<GraphNode*> dependencies;
  const uint64_t id;
  uint64_t original_id = 0;  // Of the node that this was cloned from.
  bool is_enabled = true;
  int device = this_thread().device;
  // What cudaGraphKernelNodeGetParams last handed out.
  std::string shown_parameters;
  std::vector<void*> shown_arguments;
};

// Keeps launches in different streams one after another.
class LaunchOrder {
 public:
  void follow_last(Stream& stream);
  void note_last(Stream& stream);

 private:
  std::weak_ptr<Stream> stream_;  // It ends only once its work has.
  Marker end_;
};

// What a graph allocates is shared by all its copies, which therefore take turns.
struct GraphMemory : LaunchOrder {
  std::vector<OperationPointer> temporaries;  // The libraries'.
};

struct Graph : Uncopyable {
  GraphNode& add(OperationPointer operation, std::vector<GraphNode*> dependencies);
  std::shared_ptr<Graph> clone() const;
  GraphNode& clone_of(const GraphNode& original) const;
  // Puts each node after its dependencies, and fails if they form a cycle.
  void sort();
  // The graph must be sorted.
  void launch(Stream& stream) const;

  std::vector<std::unique_ptr<GraphNode>> nodes;
  std::vector<OperationPointer> resets;  // Of its conditions, before each launch.
  UserReferences user_references;
  bool is_being_captured = false;
  LaunchOrder order;
  std::shared_ptr<GraphMemory> memory;  // Null if it has none.
};

struct Capture {
  std::shared_ptr<Graph> graph;
  uint64_t id, origin_stream;
  cudaStreamCaptureMode mode;
  const ThreadState* thread;
  bool is_active = true, is_spoilt = false;
  uint64_t first_node = 0;  // With a graph of the program's, the least id of a captured node.
};

[[noreturn]] void spoil(Capture& capture, cudaError_t error);

}  // namespace coclpy
