// Reads and changes what a graph's nodes do.
#include "api/graph_nodes.h"
#include "os/system.h"

using namespace coclpy;

namespace {

template <class Kind>
const Kind& operation_of(cudaGraphNode_t node) {
  const auto* operation = dynamic_cast<const Kind*>(find_node(node).operation.get());
  require(operation != nullptr);
  return *operation;
}

void replace_launch(GraphNode& node, const cudaKernelNodeParams* parameters) {
  Launch launch = operation_for(parameters);
  if (operation_of<Launch>(handle_of(node)).is_cooperative)
    launch.make_cooperative(open_device(node.device));
  replace(node, std::move(launch));
}

cudaPitchedPtr as_pitched(const Region& region, const cudaExtent& extent) {
  const size_t rows = region.pitch ? region.slice_pitch / region.pitch : 0;
  return {pointer_to(region.address), region.pitch, extent.width, rows};
}

std::string label_of(const Operation& operation) {
  if (const auto* launch = dynamic_cast<const Launch*>(&operation)) return launch->function->symbol;
  constexpr const char* kNames[] = {
      "", "MEMCPY", "MEMSET",    "HOST",     "GRAPH", "EMPTY",      "EVENT_WAIT", "EVENT_RECORD",
      "", "",       "MEM_ALLOC", "MEM_FREE", "",      "CONDITIONAL"};
  return kNames[operation.type()];
}

}  // namespace

cudaError_t cudaGraphKernelNodeGetParams(cudaGraphNode_t node, cudaKernelNodeParams* parameters) {
  return api([&] {
    GraphNode& found = find_node(node);
    const auto* launch = dynamic_cast<const Launch*>(found.operation.get());
    require(launch != nullptr);
    found.shown_parameters = launch->parameters;
    found.shown_arguments.clear();
    for (const Parameter& parameter : launch->function->kernel().parameters)
      found.shown_arguments.push_back(&found.shown_parameters[parameter.offset]);
    output(parameters) = {const_cast<void*>(launch->function->handle),
                          launch->shape.grid,
                          launch->shape.block,
                          unsigned(launch->shape.shared_bytes),
                          found.shown_arguments.data(),
                          nullptr};
  });
}

cudaError_t cudaGraphKernelNodeSetParams(cudaGraphNode_t node, const cudaKernelNodeParams* launch) {
  return api([&] { replace_launch(find_node(node), launch); });
}

cudaError_t cudaGraphMemcpyNodeSetParams(cudaGraphNode_t node, const cudaMemcpy3DParms* copy) {
  return api([&] { replace(find_node(node), operation_for(copy)); });
}

cudaError_t cudaGraphMemsetNodeSetParams(cudaGraphNode_t node, const cudaMemsetParams* fill) {
  return api([&] { replace(find_node(node), operation_for(fill)); });
}

cudaError_t cudaGraphHostNodeSetParams(cudaGraphNode_t node, const cudaHostNodeParams* call) {
  return api([&] { replace(find_node(node), operation_for(call)); });
}

cudaError_t cudaGraphExecKernelNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                             const cudaKernelNodeParams* launch) {
  return api([&] { replace_launch(find_node(executable, node), launch); });
}

cudaError_t cudaGraphExecMemcpyNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                             const cudaMemcpy3DParms* copy) {
  return api([&] { replace(find_node(executable, node), operation_for(copy)); });
}

cudaError_t cudaGraphExecMemcpyNodeSetParams1D(cudaGraphExec_t executable, cudaGraphNode_t node,
                                               void* to, const void* from, size_t size,
                                               cudaMemcpyKind kind) {
  return api([&] { replace(find_node(executable, node), Copy(to, from, size, kind)); });
}

cudaError_t cudaGraphExecMemsetNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                             const cudaMemsetParams* fill) {
  return api([&] { replace(find_node(executable, node), operation_for(fill)); });
}

cudaError_t cudaGraphExecHostNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                           const cudaHostNodeParams* call) {
  return api([&] { replace(find_node(executable, node), operation_for(call)); });
}

cudaError_t cudaGraphNodeSetEnabled(cudaGraphExec_t executable, cudaGraphNode_t node,
                                    unsigned enabled) {
  return api([&] { find_node(executable, node).is_enabled = enabled; });
}

cudaError_t cudaGraphNodeGetEnabled(cudaGraphExec_t executable, cudaGraphNode_t node,
                                    unsigned* enabled) {
  return api([&] { output(enabled) = find_node(executable, node).is_enabled; });
}

cudaError_t cudaGraphExecChildGraphNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                                 cudaGraph_t child) {
  return api([&] { replace(find_node(executable, node), ChildGraph(find_graph(child))); });
}

cudaError_t cudaGraphMemcpyNodeSetParams1D(cudaGraphNode_t node, void* to, const void* from,
                                           size_t size, cudaMemcpyKind kind) {
  return api([&] { replace(find_node(node), Copy(to, from, size, kind)); });
}

cudaError_t cudaGraphMemcpyNodeGetParams(cudaGraphNode_t node, cudaMemcpy3DParms* parameters) {
  return api([&] {
    const Copy& copy = operation_of<Copy>(node);
    output(parameters) = {nullptr,
                          {},
                          as_pitched(copy.from, copy.extent),
                          nullptr,
                          {},
                          as_pitched(copy.to, copy.extent),
                          copy.extent,
                          cudaMemcpyDefault};
  });
}

cudaError_t cudaGraphMemsetNodeGetParams(cudaGraphNode_t node, cudaMemsetParams* parameters) {
  return api([&] {
    const Fill& fill = operation_of<Fill>(node);
    output(parameters) = {pointer_to(fill.to.address),
                          fill.to.pitch,
                          fill.value,
                          unsigned(fill.element_size),
                          fill.extent.width / fill.element_size,
                          fill.extent.height};
  });
}

cudaError_t cudaGraphHostNodeGetParams(cudaGraphNode_t node, cudaHostNodeParams* parameters) {
  return api([&] {
    output(parameters) = {operation_of<HostCall>(node).function, operation_of<HostCall>(node).data};
  });
}

// The other attributes are hints, which are not kept.
cudaError_t cudaGraphKernelNodeGetAttribute(cudaGraphNode_t node, cudaKernelNodeAttrID attribute,
                                            cudaKernelNodeAttrValue* value) {
  return api([&] {
    output(value) = {};
    value->cooperative =
        operation_of<Launch>(node).is_cooperative && attribute == cudaLaunchAttributeCooperative;
  });
}

cudaError_t cudaGraphKernelNodeSetAttribute(cudaGraphNode_t node, cudaKernelNodeAttrID attribute,
                                            const cudaKernelNodeAttrValue* value) {
  return api([&] {
    Launch launch = operation_of<Launch>(node);
    launch.replay = {};
    launch.take_attribute({attribute, output(value)}, open_device(find_node(node).device));
    replace(find_node(node), std::move(launch));
  });
}

cudaError_t cudaGraphDebugDotPrint(cudaGraph_t graph, const char* path, unsigned) {
  return api([&] {
    require(path != nullptr);
    std::string text = "digraph dot {\n";
    for (const auto& node : find_graph(graph).nodes) {
      const std::string name = "node_" + std::to_string(node->id);
      text += name + " [label=\"" + label_of(*node->operation) + "\"];\n";
      for (const GraphNode* earlier : node->dependencies)
        text += "node_" + std::to_string(earlier->id) + " -> " + name + ";\n";
    }
    require(os::replace_file(path, text + "}\n"), cudaErrorOperatingSystem);
  });
}

cudaError_t cudaDeviceGetGraphMemAttribute(int ordinal, cudaGraphMemAttributeType attribute,
                                           void* value) {
  return api([&] {
    require(attribute == cudaGraphMemAttrUsedMemCurrent ||
                attribute == cudaGraphMemAttrReservedMemCurrent,
            cudaErrorNotSupported);
    uint64_t& bytes = output(static_cast<uint64_t*>(value)) = 0;
    for (const auto& [address, allocation] : runtime().allocations)
      if (allocation.is_graphs && allocation.device == &open_device(ordinal))
        bytes += allocation.size;
  });
}

// A graph keeps its memory as long as it lives, and a synchronisation frees that of the others.
cudaError_t cudaDeviceGraphMemTrim(int ordinal) {
  return api([&] {
    Device& device = open_device(ordinal);
    if (!device.freed_by_graphs.empty()) device.synchronise();
  });
}
