#include <algorithm>

#include "api/graph_nodes.h"

using namespace coclpy;

namespace {

bool depends_on(const GraphNode& node, const GraphNode& other) {
  return std::count(node.dependencies.begin(), node.dependencies.end(), &other);
}

// CUDA's way of listing: a null array asks for the count, and a long one is padded with nulls.
void write_list(const std::vector<const GraphNode*>& found, cudaGraphNode_t* nodes, size_t* count) {
  require(count != nullptr);
  for (size_t i = 0; nodes && i < *count; ++i)
    nodes[i] = i < found.size() ? handle_of(*found[i]) : nullptr;
  *count = nodes ? std::min(*count, found.size()) : found.size();
}

template <class Predicate>
void list_nodes(const Graph& graph, cudaGraphNode_t* nodes, size_t* count, Predicate is_wanted) {
  std::vector<const GraphNode*> found;
  for (const auto& node : graph.nodes)
    if (is_wanted(*node)) found.push_back(node.get());
  write_list(found, nodes, count);
}

std::vector<std::vector<size_t>> topology(const Graph& graph) {
  std::map<const void*, size_t> places;
  std::vector<std::vector<size_t>> edges;
  for (const auto& node : graph.nodes) {
    places[node.get()] = edges.size();
    edges.emplace_back();
    for (const GraphNode* dependency : node->dependencies)
      edges.back().push_back(places[dependency]);
  }
  return edges;
}

cudaGraphExecUpdateResult update(Graph& executable, const Graph& source) {
  const ChildGraph sorted(source);
  const auto& nodes = sorted.graph->nodes;
  if (topology(executable) != topology(*sorted.graph))
    return cudaGraphExecUpdateErrorTopologyChanged;
  for (size_t i = 0; i < nodes.size(); ++i)
    if (executable.nodes[i]->operation->type() != nodes[i]->operation->type())
      return cudaGraphExecUpdateErrorNodeTypeChanged;
  for (size_t i = 0; i < nodes.size(); ++i) executable.nodes[i]->set_operation(nodes[i]->operation);
  executable.memory = source.memory;
  executable.resets = source.resets;
  executable.user_references = source.user_references;
  return cudaGraphExecUpdateSuccess;
}

}  // namespace

cudaError_t cudaGraphCreate(cudaGraph_t* graph, unsigned flags) {
  return api([&] {
    require(flags == 0);
    runtime().graphs.add(output(graph), std::make_shared<Graph>());
  });
}

cudaError_t cudaGraphClone(cudaGraph_t* clone, cudaGraph_t graph) {
  return api([&] { runtime().graphs.add(output(clone), find_graph(graph).clone()); });
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
  return api([&] {
    // Its end may take other graphs out of the table.
    const std::shared_ptr<Graph> kept = runtime().graphs.get(graph, cudaErrorInvalidValue);
    require(!kept->is_being_captured, cudaErrorIllegalState);
    runtime().graphs.erase(graph);
  });
}

cudaError_t cudaGraphAddKernelNode(COCLPY_NEW_NODE, const cudaKernelNodeParams* launch) {
  return add_node(node, graph, dependencies, count, [&] { return operation_for(launch); });
}

cudaError_t cudaGraphAddMemcpyNode(COCLPY_NEW_NODE, const cudaMemcpy3DParms* copy) {
  return add_node(node, graph, dependencies, count, [&] { return operation_for(copy); });
}

cudaError_t cudaGraphAddMemcpyNode1D(COCLPY_NEW_NODE, void* to, const void* from, size_t size,
                                     cudaMemcpyKind kind) {
  return add_node(node, graph, dependencies, count, [&] { return Copy(to, from, size, kind); });
}

cudaError_t cudaGraphAddMemsetNode(COCLPY_NEW_NODE, const cudaMemsetParams* fill) {
  return add_node(node, graph, dependencies, count, [&] { return operation_for(fill); });
}

cudaError_t cudaGraphAddHostNode(COCLPY_NEW_NODE, const cudaHostNodeParams* call) {
  return add_node(node, graph, dependencies, count, [&] { return operation_for(call); });
}

cudaError_t cudaGraphAddEmptyNode(COCLPY_NEW_NODE) {
  return add_node(node, graph, dependencies, count, [&] { return Nothing(); });
}

cudaError_t cudaGraphAddChildGraphNode(COCLPY_NEW_NODE, cudaGraph_t child) {
  return add_node(node, graph, dependencies, count, [&] { return ChildGraph(find_graph(child)); });
}

cudaError_t cudaGraphAddEventRecordNode(COCLPY_NEW_NODE, cudaEvent_t event) {
  return add_node(node, graph, dependencies, count, [&] { return RecordEvent(event); });
}

cudaError_t cudaGraphAddEventWaitNode(COCLPY_NEW_NODE, cudaEvent_t event) {
  return add_node(node, graph, dependencies, count, [&] { return AwaitEvent(event); });
}

cudaError_t cudaGraphAddMemAllocNode(COCLPY_NEW_NODE, cudaMemAllocNodeParams* wanted) {
  return add_node(node, graph, dependencies, count, [&] {
    const cudaMemLocation place = output(wanted).poolProps.location;
    require(place.type == cudaMemLocationTypeDevice && wanted->bytesize);
    for (size_t i = 0; i < wanted->accessDescCount; ++i)
      require(wanted->accessDescs[i].location.id == place.id, cudaErrorPeerAccessUnsupported);
    Allocation& allocation = allocate(open_device(place.id), MemoryKind::Device, wanted->bytesize);
    wanted->dptr = pointer_to(allocation.address);
    return GraphAllocation(allocation);
  });
}

cudaError_t cudaGraphAddMemFreeNode(COCLPY_NEW_NODE, void* pointer) {
  return add_node(node, graph, dependencies, count, [&] {
    require(find_allocation(address_of(pointer)) != nullptr);
    return Free(pointer);
  });
}

cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t handle, cudaGraphNode_t* dependencies,
                                                size_t count, unsigned flags) {
  return api([&] {
    Stream& stream = find_stream(handle);
    require(stream.capture != nullptr, cudaErrorIllegalState);
    require(flags <= cudaStreamSetCaptureDependencies && (dependencies || count == 0));
    std::vector<GraphNode*> ends;
    if (flags == cudaStreamAddCaptureDependencies) ends = stream.captured_ends;
    for (size_t i = 0; i < count; ++i) {
      GraphNode* end = &find_node(*stream.capture->graph, dependencies[i]);
      if (!std::count(ends.begin(), ends.end(), end)) ends.push_back(end);
    }
    stream.captured_ends = std::move(ends);
  });
}

cudaError_t cudaGraphAddDependencies(cudaGraph_t handle, const cudaGraphNode_t* from,
                                     const cudaGraphNode_t* to, size_t count) {
  return api([&] {
    const Graph& graph = find_graph(handle);
    require(count == 0 || (from && to));
    for (size_t i = 0; i < count; ++i) {
      GraphNode &earlier = find_node(graph, from[i]), &later = find_node(graph, to[i]);
      require(&earlier != &later && !depends_on(later, earlier));
      later.dependencies.push_back(&earlier);
    }
  });
}

cudaError_t cudaGraphRemoveDependencies(cudaGraph_t handle, const cudaGraphNode_t* from,
                                        const cudaGraphNode_t* to, size_t count) {
  return api([&] {
    const Graph& graph = find_graph(handle);
    require(count == 0 || (from && to));
    for (size_t i = 0; i < count; ++i) {
      GraphNode &earlier = find_node(graph, from[i]), &later = find_node(graph, to[i]);
      require(depends_on(later, earlier));
      erase_if(later.dependencies, [&](const GraphNode* each) { return each == &earlier; });
    }
  });
}

cudaError_t cudaGraphDestroyNode(cudaGraphNode_t handle) {
  return api([&] {
    const GraphNode* node = &find_node(handle);
    Graph& graph = node->graph;
    require(!graph.is_being_captured, cudaErrorStreamCaptureUnsupported);
    for (const auto& other : graph.nodes)
      erase_if(other->dependencies, [&](const GraphNode* each) { return each == node; });
    erase_if(graph.nodes, [&](const auto& each) { return each.get() == node; });
  });
}

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count) {
  return api(
      [&] { list_nodes(find_graph(graph), nodes, count, [](const auto&) { return true; }); });
}

cudaError_t cudaGraphGetRootNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count) {
  return api([&] {
    list_nodes(find_graph(graph), nodes, count,
               [](const GraphNode& node) { return node.dependencies.empty(); });
  });
}

cudaError_t cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t* from, cudaGraphNode_t* to,
                              size_t* count) {
  return api([&] {
    require(!from == !to);
    std::vector<const GraphNode*> earlier, later;
    for (const auto& node : find_graph(graph).nodes) {
      earlier.insert(earlier.end(), node->dependencies.begin(), node->dependencies.end());
      later.resize(earlier.size(), node.get());
    }
    size_t room = output(count);
    write_list(earlier, from, &room);
    write_list(later, to, count);
  });
}

cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t* nodes,
                                         size_t* count) {
  return api([&] {
    const auto& dependencies = find_node(node).dependencies;
    write_list({dependencies.begin(), dependencies.end()}, nodes, count);
  });
}

cudaError_t cudaGraphNodeGetDependentNodes(cudaGraphNode_t handle, cudaGraphNode_t* nodes,
                                           size_t* count) {
  return api([&] {
    const GraphNode& node = find_node(handle);
    list_nodes(node.graph, nodes, count,
               [&](const auto& other) { return depends_on(other, node); });
  });
}

cudaError_t cudaGraphNodeGetType(cudaGraphNode_t node, cudaGraphNodeType* type) {
  return api([&] { output(type) = find_node(node).operation->type(); });
}

cudaError_t cudaGraphNodeFindInClone(cudaGraphNode_t* found, cudaGraphNode_t node,
                                     cudaGraph_t clone) {
  return api([&] { output(found) = handle_of(find_graph(clone).clone_of(find_node(node))); });
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* executable, cudaGraph_t graph,
                                          unsigned long long flags) {
  return api([&] {
    if (flags & cudaGraphInstantiateFlagDeviceLaunch)
      fail(cudaErrorNotSupported, "launching graphs from a kernel is not supported");
    runtime().executable_graphs.add(output(executable), ChildGraph(find_graph(graph)).graph);
  });
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t* executable, cudaGraph_t graph,
                                 unsigned long long flags) {
  return cudaGraphInstantiateWithFlags(executable, graph, flags);
}

cudaError_t cudaGraphExecUpdate(cudaGraphExec_t executable, cudaGraph_t graph,
                                cudaGraphExecUpdateResultInfo* info) {
  return api([&] {
    output(info) = {cudaGraphExecUpdateError, nullptr, nullptr};
    info->result = update(*find_executable(executable), find_graph(graph));
    require(info->result == cudaGraphExecUpdateSuccess, cudaErrorGraphExecUpdateFailure);
  });
}

// Uploading only moves work ahead of the first launch, so there is nothing that must be done.
cudaError_t cudaGraphUpload(cudaGraphExec_t executable, cudaStream_t stream) {
  return api([&] {
    find_executable(executable);
    find_stream(stream);
  });
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t executable, cudaStream_t handle) {
  return api([&] {
    Stream& stream = find_stream(handle);
    const std::shared_ptr<Graph> graph = find_executable(executable);
    if (stream.capture) return submit(stream, ChildGraph(*graph));
    forbid_capture(stream);
    graph->order.follow_last(stream);
    graph->launch(stream);
    graph->order.note_last(stream);
  });
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable) {
  return api([&] { require(runtime().executable_graphs.erase(executable)); });
}
