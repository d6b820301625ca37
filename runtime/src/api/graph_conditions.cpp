// Conditional nodes, and the call that adds a node of any type.
#include "api/graph_nodes.h"
#include "memory/transfer.h"

using namespace coclpy;

namespace {

// A condition is a word of device memory, which lives as long as a graph that may reset it.
struct ResetCondition : OperationOf<cudaGraphNodeTypeMemset> {
  ResetCondition(Allocation& word, std::optional<unsigned> value) : word(word), value(value) {}
  void enqueue(Stream& stream) const override {
    if (value) Fill({word.address, 4, 0}, {4, 1, 1}, *value, 4).enqueue(stream);
  }

  GraphAllocation word;
  std::optional<unsigned> value;
};

// The bodies that the program may still add to. They go with their node.
struct OpenBodies : Uncopyable {
  ~OpenBodies() {
    for (cudaGraph_t handle : handles) runtime().graphs.erase(handle);
  }

  std::vector<cudaGraph_t> handles;
};

// The host waits for the condition, and then enqueues the body that it chooses.
struct Conditional : OperationOf<cudaGraphNodeTypeConditional> {
  explicit Conditional(cudaConditionalNodeParams& parameters)
      : condition(parameters.handle), kind(parameters.type), open(std::make_shared<OpenBodies>()) {
    const unsigned most = kind == cudaGraphCondTypeWhile ? 1
                          : kind == cudaGraphCondTypeIf  ? 2
                                                         : UINT16_MAX;
    require(find_allocation(condition) && kind <= cudaGraphCondTypeSwitch &&
            parameters.size - 1 < most);
    for (unsigned i = 0; i < parameters.size; ++i)
      runtime().graphs.add(open->handles.emplace_back(),
                           bodies.emplace_back(std::make_shared<Graph>()));
    parameters.phGraph_out = open->handles.data();
  }

  OperationPointer snapshot() const override {
    const auto copy = std::make_shared<Conditional>(*this);
    copy->open.reset();
    for (std::shared_ptr<Graph>& body : copy->bodies) body = ChildGraph(*body).graph;
    return copy;
  }

  void enqueue(Stream& stream) const override {
    do {
      unsigned value;
      stream.finish_locked();
      read_memory(stream.device, &value, condition, sizeof value);
      const size_t chosen = kind == cudaGraphCondTypeSwitch ? value : !value;
      if (chosen >= bodies.size()) return;
      bodies[chosen]->launch(stream);
    } while (kind == cudaGraphCondTypeWhile);
  }

  Address condition;
  cudaGraphConditionalNodeType kind;
  std::vector<std::shared_ptr<Graph>> bodies;
  std::shared_ptr<OpenBodies> open;
};

}  // namespace

cudaError_t cudaGraphConditionalHandleCreate(cudaGraphConditionalHandle* handle, cudaGraph_t owner,
                                             unsigned initial, unsigned flags) {
  return api([&] {
    require(handle && flags <= cudaGraphCondAssignDefault);
    Graph& graph = find_graph(owner);
    Allocation& word = allocate(current_device(), MemoryKind::Device, sizeof initial);
    initialise_memory(*word.device, word.address, word.size, {});
    graph.resets.push_back(
        std::make_shared<ResetCondition>(word, flags ? std::optional(initial) : std::nullopt));
    *handle = word.address;
  });
}

cudaError_t cudaGraphAddNode(COCLPY_NEW_NODE, cudaGraphNodeParams* it) {
  const auto add = [&](auto call, auto... parameters) {
    return call(node, graph, dependencies, count, parameters...);
  };
  switch (it ? int(it->type) : -1) {
    case cudaGraphNodeTypeKernel:
      return add(cudaGraphAddKernelNode, reinterpret_cast<cudaKernelNodeParams*>(&it->kernel));
    case cudaGraphNodeTypeMemcpy: return add(cudaGraphAddMemcpyNode, &it->memcpy.copyParams);
    case cudaGraphNodeTypeMemset: return add(cudaGraphAddMemsetNode, &it->memset);
    case cudaGraphNodeTypeHost: return add(cudaGraphAddHostNode, &it->host);
    case cudaGraphNodeTypeGraph: return add(cudaGraphAddChildGraphNode, it->graph.graph);
    case cudaGraphNodeTypeEmpty: return add(cudaGraphAddEmptyNode);
    case cudaGraphNodeTypeWaitEvent: return add(cudaGraphAddEventWaitNode, it->eventWait.event);
    case cudaGraphNodeTypeEventRecord:
      return add(cudaGraphAddEventRecordNode, it->eventRecord.event);
    case cudaGraphNodeTypeMemAlloc: return add(cudaGraphAddMemAllocNode, &it->alloc);
    case cudaGraphNodeTypeMemFree: return add(cudaGraphAddMemFreeNode, it->free.dptr);
    case cudaGraphNodeTypeConditional:
      return add_node(node, graph, dependencies, count,
                      [&] { return Conditional(it->conditional); });
    default: return record_error(cudaErrorInvalidValue);
  }
}
