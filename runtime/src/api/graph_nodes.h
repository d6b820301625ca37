// What the calls on graphs share: finding nodes, and making their operations.
#pragma once

#include "driver/driver.h"
#include "streams/graph.h"

namespace COCLPY_INTERNAL coclpy {

struct Nothing : OperationOf<cudaGraphNodeTypeEmpty> {
  void enqueue(Stream&) const override {}
};

struct ChildGraph : OperationOf<cudaGraphNodeTypeGraph> {
  explicit ChildGraph(const Graph& source) : graph(source.clone()) { graph->sort(); }
  void enqueue(Stream& stream) const override { graph->launch(stream); }

  std::shared_ptr<Graph> graph;
};

inline Graph& find_graph(cudaGraph_t graph) {
  return *runtime().graphs.get(graph, cudaErrorInvalidValue);
}

inline const std::shared_ptr<Graph>& find_executable(cudaGraphExec_t executable) {
  return runtime().executable_graphs.get(executable, cudaErrorInvalidValue);
}

inline GraphNode& find_node(cudaGraphNode_t node) {
  const auto found = runtime().graph_nodes.find(node);
  require(found != runtime().graph_nodes.end());
  return *found->second;
}

inline GraphNode& find_node(const Graph& graph, cudaGraphNode_t handle) {
  GraphNode& node = find_node(handle);
  require(&node.graph == &graph);
  return node;
}

inline GraphNode& find_node(cudaGraphExec_t executable, cudaGraphNode_t node) {
  return find_executable(executable)->clone_of(find_node(node));
}

inline cudaGraphNode_t handle_of(const GraphNode& node) {
  return reinterpret_cast<cudaGraphNode_t>(const_cast<GraphNode*>(&node));
}

inline Launch operation_for(const cudaKernelNodeParams* launch) {
  const LaunchShape shape = {output(launch).gridDim, launch->blockDim, launch->sharedMemBytes};
  return launch_with(launch->func, shape, launch->kernelParams, launch->extra);
}

inline Copy operation_for(const cudaMemcpy3DParms* copy) { return Copy(output(copy)); }

inline Fill operation_for(const cudaMemsetParams* fill) {
  const size_t width = checked_product(output(fill).width, fill->elementSize);
  return {{address_of(fill->dst), fill->pitch, 0},
          {width, fill->height, 1},
          fill->value,
          fill->elementSize};
}

inline HostCall operation_for(const cudaHostNodeParams* call) {
  return {output(call).fn, call->userData};
}

template <class Make>
cudaError_t add_node(cudaGraphNode_t* node, cudaGraph_t handle, const cudaGraphNode_t* dependencies,
                     size_t count, Make make) {
  return api([&] {
    require(node && (dependencies || count == 0));
    Graph& graph = find_graph(handle);
    std::vector<GraphNode*> before;
    for (size_t i = 0; i < count; ++i) before.push_back(&find_node(graph, dependencies[i]));
    *node = handle_of(graph.add(OperationPointer(new auto(make())), std::move(before)));
  });
}

template <class Kind>
void replace(GraphNode& node, Kind operation) {
  require(node.operation->type() == operation.type());
  node.set_operation(std::make_shared<Kind>(std::move(operation)));
}

}  // namespace coclpy
