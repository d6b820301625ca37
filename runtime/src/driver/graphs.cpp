// The driver API's graph calls whose parameters differ from the runtime API's.
#include "driver/driver.h"

using namespace coclpy;

namespace {

template <class... Parameters, class... Arguments>
CUresult forward_launch(const CUDA_KERNEL_NODE_PARAMS* given, cudaError_t (*call)(Parameters...),
                        Arguments... arguments) {
  if (!given) return CUDA_ERROR_INVALID_VALUE;
  const cudaKernelNodeParams launch = {given->func ? (void*)given->func : (void*)given->kern,
                                       {given->gridDimX, given->gridDimY, given->gridDimZ},
                                       {given->blockDimX, given->blockDimY, given->blockDimZ},
                                       given->sharedMemBytes,
                                       given->kernelParams,
                                       given->extra};
  return forward(call, arguments..., &launch);
}

template <class... Parameters, class... Arguments>
CUresult forward_copy(const CUDA_MEMCPY3D* given, cudaError_t (*call)(Parameters...),
                      Arguments... arguments) {
  cudaMemcpy3DParms copy;
  const CUresult error = driver_api([&] { copy = as_runtime_copy(given); });
  return error ? error : forward(call, arguments..., &copy);
}

}  // namespace

CUresult cuGraphAddKernelNode(COCLPY_NEW_NODE, const CUDA_KERNEL_NODE_PARAMS* launch) {
  return forward_launch(launch, cudaGraphAddKernelNode, node, graph, dependencies, count);
}

CUresult cuGraphKernelNodeSetParams(CUgraphNode node, const CUDA_KERNEL_NODE_PARAMS* launch) {
  return forward_launch(launch, cudaGraphKernelNodeSetParams, node);
}

CUresult cuGraphExecKernelNodeSetParams(CUgraphExec exec, CUgraphNode node,
                                        const CUDA_KERNEL_NODE_PARAMS* launch) {
  return forward_launch(launch, cudaGraphExecKernelNodeSetParams, exec, node);
}

CUresult cuGraphKernelNodeGetParams(CUgraphNode node, CUDA_KERNEL_NODE_PARAMS* launch) {
  cudaKernelNodeParams it;
  const CUresult error =
      launch ? forward(cudaGraphKernelNodeGetParams, node, &it) : CUDA_ERROR_INVALID_VALUE;
  if (!error)
    *launch = {CUfunction(it.func), it.gridDim.x,  it.gridDim.y,      it.gridDim.z,
               it.blockDim.x,       it.blockDim.y, it.blockDim.z,     it.sharedMemBytes,
               it.kernelParams,     nullptr,       CUkernel(it.func), nullptr};
  return error;
}

CUresult cuGraphAddMemcpyNode(COCLPY_NEW_NODE, const CUDA_MEMCPY3D* copy, CUcontext) {
  return forward_copy(copy, cudaGraphAddMemcpyNode, node, graph, dependencies, count);
}

CUresult cuGraphMemcpyNodeSetParams(CUgraphNode node, const CUDA_MEMCPY3D* copy) {
  return forward_copy(copy, cudaGraphMemcpyNodeSetParams, node);
}

CUresult cuGraphExecMemcpyNodeSetParams(CUgraphExec exec, CUgraphNode node,
                                        const CUDA_MEMCPY3D* copy, CUcontext) {
  return forward_copy(copy, cudaGraphExecMemcpyNodeSetParams, exec, node);
}

CUresult cuGraphAddMemsetNode(COCLPY_NEW_NODE, const CUDA_MEMSET_NODE_PARAMS* fill, CUcontext) {
  return forward(cudaGraphAddMemsetNode, node, graph, dependencies, count, fill);
}

CUresult cuGraphExecMemsetNodeSetParams(CUgraphExec exec, CUgraphNode node,
                                        const CUDA_MEMSET_NODE_PARAMS* fill, CUcontext) {
  return forward(cudaGraphExecMemsetNodeSetParams, exec, node, fill);
}

CUresult cuGraphInstantiateWithParams(CUgraphExec* exec, CUgraph graph,
                                      CUDA_GRAPH_INSTANTIATE_PARAMS* parameters) {
  if (!parameters) return CUDA_ERROR_INVALID_VALUE;
  const CUresult error = cuGraphInstantiateWithFlags(exec, graph, parameters->flags);
  parameters->hErrNode_out = nullptr;
  parameters->result_out = error ? CUDA_GRAPH_INSTANTIATE_ERROR : CUDA_GRAPH_INSTANTIATE_SUCCESS;
  return error;
}
