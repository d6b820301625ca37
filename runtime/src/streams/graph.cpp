#include "streams/graph.h"

namespace coclpy {
namespace {

struct HoldReferences : HostTask {
  explicit HoldReferences(UserReferences references) : references(std::move(references)) {}
  void run(cudaError_t) override { references.clear(); }

  UserReferences references;
};

}  // namespace

GraphNode::GraphNode(Graph& graph, OperationPointer operation, std::vector<GraphNode*> dependencies)
    : graph(graph), dependencies(std::move(dependencies)), id(runtime().next_id++) {
  set_operation(std::move(operation));
  runtime().graph_nodes[this] = this;
}

void GraphNode::set_operation(OperationPointer replacement) {
  operation = std::move(replacement);
  if (operation->type() != cudaGraphNodeTypeMemcpy) return;
  // A graph uses host memory as it runs, not when it is launched.
  Copy copy = static_cast<const Copy&>(*operation);
  copy.is_host_memory_lasting = true;
  operation = std::make_shared<Copy>(copy);
}

GraphNode::~GraphNode() { runtime().graph_nodes.erase(this); }

void LaunchOrder::follow_last(Stream& stream) {
  const auto last = stream_.lock();
  if (last && last.get() != &stream) stream.wait_for(last->device, Marker(end_));
}

void LaunchOrder::note_last(Stream& stream) {
  stream_ = stream.shared_from_this();
  end_ = stream.mark();
}

GraphNode& Graph::add(OperationPointer operation, std::vector<GraphNode*> dependencies) {
  if (operation->type() == cudaGraphNodeTypeMemAlloc && !memory)
    memory = std::make_shared<GraphMemory>();
  return *nodes.emplace_back(
      std::make_unique<GraphNode>(*this, std::move(operation), std::move(dependencies)));
}

std::shared_ptr<Graph> Graph::clone() const {
  const auto copy = std::make_shared<Graph>();
  copy->memory = memory;
  copy->resets = resets;
  copy->user_references = user_references;
  std::map<const void*, GraphNode*> twins;
  for (const auto& node : nodes) {
    const OperationPointer snapshot = node->operation->snapshot();
    GraphNode& twin = copy->add(snapshot ? snapshot : node->operation, node->dependencies);
    twin.original_id = node->id;
    twin.is_enabled = node->is_enabled;
    twin.device = node->device;
    twins[node.get()] = &twin;
  }
  for (const auto& twin : copy->nodes)
    for (GraphNode*& dependency : twin->dependencies) dependency = twins[dependency];
  return copy;
}

GraphNode& Graph::clone_of(const GraphNode& original) const {
  for (const auto& node : nodes)
    if (node->original_id == original.id) return *node;
  fail(cudaErrorInvalidValue);
}

void Graph::sort() {
  std::map<const GraphNode*, std::vector<size_t>> dependents;
  std::vector<size_t> waiting_for(nodes.size()), order;
  for (size_t i = 0; i < nodes.size(); ++i) {
    waiting_for[i] = nodes[i]->dependencies.size();
    for (const GraphNode* dependency : nodes[i]->dependencies) dependents[dependency].push_back(i);
    if (waiting_for[i] == 0) order.push_back(i);
  }
  for (size_t done = 0; done < order.size(); ++done)
    for (size_t dependent : dependents[nodes[order[done]].get()])
      if (--waiting_for[dependent] == 0) order.push_back(dependent);
  require(order.size() == nodes.size());
  std::vector<std::unique_ptr<GraphNode>> sorted;
  for (size_t i : order) sorted.push_back(std::move(nodes[i]));
  nodes = std::move(sorted);
}

void Graph::launch(Stream& stream) const {
  // An operation may let go of the lock, and another thread may then change the graph.
  std::vector<OperationPointer> operations = resets;
  for (const auto& node : nodes) {
    if (node->operation->type() == cudaGraphNodeTypeKernel && node->device != stream.device.ordinal)
      fail(cudaErrorNotSupported, "a graph with a kernel for device %d cannot run on device %d",
           node->device, stream.device.ordinal);
    if (node->is_enabled) operations.push_back(node->operation);
  }
  const auto used = memory;
  UserReferences references = user_references;
  if (used) used->follow_last(stream);
  for (const OperationPointer& operation : operations) run(stream, *operation);
  if (used) used->note_last(stream);
  if (!references.empty())
    stream.enqueue_task(std::make_unique<HoldReferences>(std::move(references)));
}

}  // namespace coclpy
