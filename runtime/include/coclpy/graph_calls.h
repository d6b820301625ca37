/* The runtime API's graphs. cuda_runtime_api.h includes this. */
#pragma once

/* Stream capture */
COCLPY_API cudaError_t cudaStreamBeginCapture(cudaStream_t stream, enum cudaStreamCaptureMode mode);
COCLPY_API cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph);
COCLPY_API cudaError_t cudaStreamIsCapturing(cudaStream_t stream,
                                             enum cudaStreamCaptureStatus* status);
COCLPY_API cudaError_t cudaStreamGetCaptureInfo(
    cudaStream_t stream, enum cudaStreamCaptureStatus* status,
    unsigned long long* id COCLPY_DEFAULT(0), cudaGraph_t* graph COCLPY_DEFAULT(0),
    const cudaGraphNode_t** dependencies COCLPY_DEFAULT(0), size_t* count COCLPY_DEFAULT(0));
COCLPY_API cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t stream,
                                                           cudaGraphNode_t* dependencies,
                                                           size_t count,
                                                           unsigned flags COCLPY_DEFAULT(0));
COCLPY_API cudaError_t cudaThreadExchangeStreamCaptureMode(enum cudaStreamCaptureMode* mode);

/* Graphs */
COCLPY_API cudaError_t cudaGraphCreate(cudaGraph_t* graph, unsigned flags);
COCLPY_API cudaError_t cudaUserObjectCreate(cudaUserObject_t* object, void* data,
                                            cudaHostFn_t destroy, unsigned count, unsigned flags);
COCLPY_API cudaError_t cudaUserObjectRetain(cudaUserObject_t object, unsigned count COCLPY_DEFAULT(1));
COCLPY_API cudaError_t cudaUserObjectRelease(cudaUserObject_t object, unsigned count COCLPY_DEFAULT(1));
COCLPY_API cudaError_t cudaGraphRetainUserObject(cudaGraph_t graph, cudaUserObject_t object,
                                                 unsigned count COCLPY_DEFAULT(1),
                                                 unsigned flags COCLPY_DEFAULT(0));
COCLPY_API cudaError_t cudaGraphReleaseUserObject(cudaGraph_t graph, cudaUserObject_t object,
                                                  unsigned count COCLPY_DEFAULT(1));
COCLPY_API cudaError_t cudaGraphClone(cudaGraph_t* clone, cudaGraph_t graph);
COCLPY_API cudaError_t cudaGraphDestroy(cudaGraph_t graph);
COCLPY_API cudaError_t cudaGraphAddKernelNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                              const cudaGraphNode_t* dependencies, size_t count,
                                              const struct cudaKernelNodeParams* launch);
COCLPY_API cudaError_t cudaGraphAddMemcpyNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                              const cudaGraphNode_t* dependencies, size_t count,
                                              const struct cudaMemcpy3DParms* copy);
COCLPY_API cudaError_t cudaGraphAddMemcpyNode1D(cudaGraphNode_t* node, cudaGraph_t graph,
                                                const cudaGraphNode_t* dependencies, size_t count,
                                                void* to, const void* from, size_t size,
                                                enum cudaMemcpyKind kind);
COCLPY_API cudaError_t cudaGraphAddMemsetNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                              const cudaGraphNode_t* dependencies, size_t count,
                                              const struct cudaMemsetParams* fill);
COCLPY_API cudaError_t cudaGraphAddHostNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                            const cudaGraphNode_t* dependencies, size_t count,
                                            const struct cudaHostNodeParams* call);
COCLPY_API cudaError_t cudaGraphAddEmptyNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                             const cudaGraphNode_t* dependencies, size_t count);
COCLPY_API cudaError_t cudaGraphAddChildGraphNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                                  const cudaGraphNode_t* dependencies, size_t count,
                                                  cudaGraph_t child);
COCLPY_API cudaError_t cudaGraphAddEventRecordNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                                   const cudaGraphNode_t* dependencies,
                                                   size_t count, cudaEvent_t event);
COCLPY_API cudaError_t cudaGraphAddEventWaitNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                                 const cudaGraphNode_t* dependencies, size_t count,
                                                 cudaEvent_t event);
COCLPY_API cudaError_t cudaGraphAddMemAllocNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                                const cudaGraphNode_t* dependencies, size_t count,
                                                struct cudaMemAllocNodeParams* allocation);
COCLPY_API cudaError_t cudaGraphAddMemFreeNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                               const cudaGraphNode_t* dependencies, size_t count,
                                               void* pointer);
COCLPY_API cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                                const cudaGraphNode_t* to, size_t count);
COCLPY_API cudaError_t cudaGraphRemoveDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                                   const cudaGraphNode_t* to, size_t count);
COCLPY_API cudaError_t cudaGraphDestroyNode(cudaGraphNode_t node);
COCLPY_API cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count);
COCLPY_API cudaError_t cudaGraphGetRootNodes(cudaGraph_t graph, cudaGraphNode_t* nodes,
                                             size_t* count);
COCLPY_API cudaError_t cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t* from,
                                         cudaGraphNode_t* to, size_t* count);
COCLPY_API cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t* nodes,
                                                    size_t* count);
COCLPY_API cudaError_t cudaGraphNodeGetDependentNodes(cudaGraphNode_t node, cudaGraphNode_t* nodes,
                                                      size_t* count);
COCLPY_API cudaError_t cudaGraphNodeGetType(cudaGraphNode_t node, enum cudaGraphNodeType* type);
COCLPY_API cudaError_t cudaGraphNodeFindInClone(cudaGraphNode_t* found, cudaGraphNode_t node,
                                                cudaGraph_t clone);
COCLPY_API cudaError_t cudaGraphKernelNodeGetParams(cudaGraphNode_t node,
                                                    struct cudaKernelNodeParams* launch);
COCLPY_API cudaError_t cudaGraphKernelNodeSetParams(cudaGraphNode_t node,
                                                    const struct cudaKernelNodeParams* launch);
COCLPY_API cudaError_t cudaGraphMemcpyNodeSetParams(cudaGraphNode_t node,
                                                    const struct cudaMemcpy3DParms* copy);
COCLPY_API cudaError_t cudaGraphMemsetNodeSetParams(cudaGraphNode_t node,
                                                    const struct cudaMemsetParams* fill);
COCLPY_API cudaError_t cudaGraphHostNodeSetParams(cudaGraphNode_t node,
                                                  const struct cudaHostNodeParams* call);
COCLPY_API cudaError_t cudaGraphInstantiate(cudaGraphExec_t* exec, cudaGraph_t graph,
                                            unsigned long long flags COCLPY_DEFAULT(0));
COCLPY_API cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* exec, cudaGraph_t graph,
                                                     unsigned long long flags COCLPY_DEFAULT(0));
COCLPY_API cudaError_t cudaGraphExecKernelNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                                        const struct cudaKernelNodeParams* launch);
COCLPY_API cudaError_t cudaGraphExecMemcpyNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                                        const struct cudaMemcpy3DParms* copy);
COCLPY_API cudaError_t cudaGraphExecMemcpyNodeSetParams1D(cudaGraphExec_t exec,
                                                          cudaGraphNode_t node, void* to,
                                                          const void* from, size_t size,
                                                          enum cudaMemcpyKind kind);
COCLPY_API cudaError_t cudaGraphExecMemsetNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                                        const struct cudaMemsetParams* fill);
COCLPY_API cudaError_t cudaGraphExecHostNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                                      const struct cudaHostNodeParams* call);
COCLPY_API cudaError_t cudaGraphNodeSetEnabled(cudaGraphExec_t exec, cudaGraphNode_t node,
                                               unsigned enabled);
COCLPY_API cudaError_t cudaGraphExecUpdate(cudaGraphExec_t exec, cudaGraph_t graph,
                                           cudaGraphExecUpdateResultInfo* info);
COCLPY_API cudaError_t cudaGraphUpload(cudaGraphExec_t exec, cudaStream_t stream);
COCLPY_API cudaError_t cudaGraphLaunch(cudaGraphExec_t exec, cudaStream_t stream);
COCLPY_API cudaError_t cudaGraphExecDestroy(cudaGraphExec_t exec);
COCLPY_API cudaError_t cudaStreamBeginCaptureToGraph(cudaStream_t stream, cudaGraph_t graph,
                                                     const cudaGraphNode_t* dependencies,
                                                     const cudaGraphEdgeData* edges, size_t count,
                                                     enum cudaStreamCaptureMode mode);
COCLPY_API cudaError_t cudaGraphAddNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                        const cudaGraphNode_t* dependencies, size_t count,
                                        struct cudaGraphNodeParams* parameters);
COCLPY_API cudaError_t cudaGraphConditionalHandleCreate(cudaGraphConditionalHandle* handle,
                                                        cudaGraph_t graph,
                                                        unsigned initial COCLPY_DEFAULT(0),
                                                        unsigned flags COCLPY_DEFAULT(0));
COCLPY_API cudaError_t cudaGraphKernelNodeGetAttribute(cudaGraphNode_t node,
                                                       cudaKernelNodeAttrID attribute,
                                                       cudaKernelNodeAttrValue* value);
COCLPY_API cudaError_t cudaGraphKernelNodeSetAttribute(cudaGraphNode_t node,
                                                       cudaKernelNodeAttrID attribute,
                                                       const cudaKernelNodeAttrValue* value);
COCLPY_API cudaError_t cudaGraphMemcpyNodeGetParams(cudaGraphNode_t node,
                                                    struct cudaMemcpy3DParms* copy);
COCLPY_API cudaError_t cudaGraphMemcpyNodeSetParams1D(cudaGraphNode_t node, void* to,
                                                      const void* from, size_t size,
                                                      enum cudaMemcpyKind kind);
COCLPY_API cudaError_t cudaGraphMemsetNodeGetParams(cudaGraphNode_t node,
                                                    struct cudaMemsetParams* fill);
COCLPY_API cudaError_t cudaGraphHostNodeGetParams(cudaGraphNode_t node,
                                                  struct cudaHostNodeParams* call);
COCLPY_API cudaError_t cudaGraphExecChildGraphNodeSetParams(cudaGraphExec_t exec,
                                                            cudaGraphNode_t node,
                                                            cudaGraph_t child);
COCLPY_API cudaError_t cudaGraphNodeGetEnabled(cudaGraphExec_t exec, cudaGraphNode_t node,
                                               unsigned* enabled);
COCLPY_API cudaError_t cudaGraphDebugDotPrint(cudaGraph_t graph, const char* path, unsigned flags);
COCLPY_API cudaError_t cudaDeviceGraphMemTrim(int device);
COCLPY_API cudaError_t cudaDeviceGetGraphMemAttribute(int device,
                                                      enum cudaGraphMemAttributeType attribute,
                                                      void* value);
