#include "streams.h"

namespace {

cudaGraph_t captured_steps(cudaStream_t stream, int* data, std::vector<int> keys) {
  cudaGraph_t graph;
  OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  for (int key : keys) step<<<1, kCount, 0, stream>>>(data, key);
  OK(cudaStreamEndCapture(stream, &graph));
  return graph;
}

}  // namespace

SCENARIO(work_is_asynchronous) {
  int *held = device_zeros(), *running = device_zeros(), value;
  const cudaStream_t gated = new_stream(), independent = new_stream(cudaStreamNonBlocking);
  const cudaEvent_t start = new_event(), end = new_event();
  std::atomic<bool> gate(false);
  OK(cudaEventRecord(start, gated));
  OK(cudaEventSynchronize(start));
  OK(cudaLaunchHostFunc(gated, wait_until_open, &gate));
  step<<<1, kCount, 0, gated>>>(held, 1);
  OK(cudaEventRecord(end, gated));
  step<<<1, kCount>>>(held, 2);

  step<<<1, kCount, 0, independent>>>(running, 4);
  OK(cudaMemcpyAsync(&value, running, sizeof value, cudaMemcpyDefault, independent));
  OK(cudaStreamSynchronize(independent));
  float milliseconds;
  EXPECT(value == 4 && cudaStreamQuery(gated) == cudaErrorNotReady);
  EXPECT(cudaStreamQuery(0) == cudaErrorNotReady && cudaEventQuery(end) == cudaErrorNotReady);
  EXPECT(cudaEventElapsedTime(&milliseconds, start, end) == cudaErrorNotReady);
  OK(cudaGetLastError());
  OK(cudaStreamDestroy(gated));
  std::this_thread::sleep_for(std::chrono::milliseconds(30));
  gate = true;
  EXPECT(first_of(held) == 5);
  OK(cudaEventElapsedTime(&milliseconds, start, end));
  EXPECT(milliseconds >= 29);
}

SCENARIO(stale_handles_are_errors) {
  const cudaStream_t stream = new_stream();
  const cudaEvent_t gone = new_event(), untimed = new_event(cudaEventDisableTiming);
  OK(cudaStreamDestroy(stream));
  OK(cudaEventDestroy(gone));
  OK(cudaEventRecord(untimed));
  float milliseconds;
  RETURNS(cudaErrorInvalidResourceHandle, cudaStreamSynchronize(stream));
  RETURNS(cudaErrorInvalidResourceHandle, cudaStreamDestroy(0));
  RETURNS(cudaErrorInvalidResourceHandle, cudaEventRecord(gone));
  RETURNS(cudaErrorInvalidResourceHandle, cudaEventElapsedTime(&milliseconds, untimed, untimed));
  RETURNS(cudaErrorInvalidValue, cudaGraphLaunch(cudaGraphExec_t(&milliseconds), 0));
  cudaError_t inside = cudaSuccess;
  const auto call_cuda = [](void* error) { *(cudaError_t*)error = cudaDeviceSynchronize(); };
  OK(cudaLaunchHostFunc(0, call_cuda, &inside));
  OK(cudaDeviceSynchronize());
  EXPECT(inside == cudaErrorNotPermitted);
  cudaGetLastError();
}

SCENARIO(threads_share_the_runtime) {
  constexpr int kThreads = 4, kRounds = 40;
  std::vector<std::thread> threads;
  for (int id = 0; id < kThreads; ++id)
    threads.emplace_back([id] {
      const cudaStream_t stream = id == 0 ? 0 : id == 1 ? cudaStreamPerThread : new_stream(id % 2);
      for (int round = 0; round < kRounds; ++round) {
        int *data = device_zeros(), value = 0;
        OK(cudaStreamSynchronize(0));
        step<<<1, kCount, 0, stream>>>(data, id);
        step<<<1, kCount, 0, stream>>>(data, round);
        OK(cudaMemcpyAsync(&value, data, sizeof value, cudaMemcpyDefault, stream));
        OK(cudaStreamSynchronize(stream));
        EXPECT(value == 3 * id + round);
        OK(cudaFree(data));
      }
    });
  for (std::thread& thread : threads) thread.join();
}

SCENARIO(graphs_built_by_hand) {
  int *data = device_zeros(), key = 2, host[kCount] = {}, seen = 0;
  cudaGraph_t graph;
  OK(cudaGraphCreate(&graph, 0));
  cudaGraphNode_t fill, launch, copy, call;
  // Added last to first, so that only the edges give the order.
  int* places[] = {&seen, host};
  const cudaHostNodeParams note = {[](void* p) { *((int**)p)[0] = *((int**)p)[1]; }, places};
  OK(cudaGraphAddHostNode(&call, graph, nullptr, 0, &note));
  OK(cudaGraphAddMemcpyNode1D(&copy, graph, nullptr, 0, host, data, kBytes, cudaMemcpyDefault));
  void* arguments[] = {&data, &key};
  cudaKernelNodeParams kernel = {(void*)step, 1, kCount, 0, arguments, nullptr};
  OK(cudaGraphAddKernelNode(&launch, graph, nullptr, 0, &kernel));
  const cudaMemsetParams pattern = {data, 0, 1000, sizeof(int), kCount, 1};
  OK(cudaGraphAddMemsetNode(&fill, graph, nullptr, 0, &pattern));
  const cudaGraphNode_t order[] = {fill, launch, copy, call};
  OK(cudaGraphAddDependencies(graph, order, order + 1, 3));
  size_t edges = 0;
  OK(cudaGraphGetEdges(graph, nullptr, nullptr, &edges));
  EXPECT(edges == 3);

  cudaGraphExec_t executable = instantiate(graph);
  const auto result = [&] {
    OK(cudaGraphLaunch(executable, 0));
    OK(cudaStreamSynchronize(0));
    return seen;
  };
  key = 7;
  EXPECT(result() == 3002);
  OK(cudaGraphExecKernelNodeSetParams(executable, launch, &kernel));
  EXPECT(result() == 3007);
  OK(cudaGraphKernelNodeGetParams(launch, &kernel));
  EXPECT(*static_cast<int*>(kernel.kernelParams[1]) == 2);
  OK(cudaGraphNodeSetEnabled(executable, launch, 0));
  EXPECT(result() == 1000);
  OK(cudaGraphExecDestroy(executable));

  OK(cudaGraphAddDependencies(graph, &call, &fill, 1));
  RETURNS(cudaErrorInvalidValue, cudaGraphInstantiate(&executable, graph));
  OK(cudaGraphDestroy(graph));
}

SCENARIO(graphs_update_nest_and_allocate) {
  int *data = device_zeros(), *temporary;
  const cudaStream_t stream = new_stream();
  const cudaGraphExec_t inner = instantiate(captured_steps(stream, data, {1, 1}));
  cudaGraphExecUpdateResultInfo info;
  OK(cudaGraphExecUpdate(inner, captured_steps(stream, data, {2, 1}), &info));
  RETURNS(cudaErrorGraphExecUpdateFailure,
          cudaGraphExecUpdate(inner, captured_steps(stream, data, {5}), &info));
  EXPECT(info.result == cudaGraphExecUpdateErrorTopologyChanged);

  cudaGraph_t graph;
  OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  OK(cudaGraphLaunch(inner, stream));
  OK(cudaMallocAsync(&temporary, kBytes, stream));
  OK(cudaMemcpyAsync(temporary, data, kBytes, cudaMemcpyDefault, stream));
  step<<<1, kCount, 0, stream>>>(temporary, 0);
  OK(cudaMemcpyAsync(data, temporary, kBytes, cudaMemcpyDefault, stream));
  OK(cudaFreeAsync(temporary, stream));
  OK(cudaStreamEndCapture(stream, &graph));
  const cudaGraphExec_t outer = instantiate(graph);
  OK(cudaGraphDestroy(graph));
  for (int round = 0; round < 2; ++round) OK(cudaGraphLaunch(outer, stream));
  OK(cudaGraphExecDestroy(outer));
  OK(cudaDeviceSynchronize());
  EXPECT(first_of(data) == (21 * 9 + 7) * 3);
  RETURNS(cudaErrorInvalidValue, cudaMemset(temporary, 0, kBytes));
}

SCENARIO(capture_refuses_what_it_cannot_record) {
  int* data = device_zeros();
  const cudaStream_t stream = new_stream(), branch = new_stream();
  const cudaEvent_t fork = new_event();
  cudaGraph_t graph;
  RETURNS(cudaErrorStreamCaptureUnsupported,
          cudaStreamBeginCapture(0, cudaStreamCaptureModeGlobal));
  RETURNS(cudaErrorIllegalState, cudaStreamEndCapture(stream, &graph));

  OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  RETURNS(cudaErrorStreamCaptureUnsupported, cudaStreamSynchronize(stream));
  RETURNS(cudaErrorStreamCaptureInvalidated, cudaStreamEndCapture(stream, &graph));

  OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  RETURNS(cudaErrorStreamCaptureImplicit, cudaMemset(data, 1, kBytes));
  RETURNS(cudaErrorStreamCaptureInvalidated, cudaStreamEndCapture(stream, &graph));

  OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  OK(cudaEventRecord(fork, stream));
  OK(cudaStreamWaitEvent(branch, fork));
  step<<<1, kCount, 0, branch>>>(data, 1);
  RETURNS(cudaErrorStreamCaptureUnjoined, cudaStreamEndCapture(stream, &graph));
  EXPECT(graph == nullptr && first_of(data) == 0);
}

SCENARIO(graph_memory_outlives_its_graph) {
  const cudaStream_t stream = new_stream();
  cudaGraph_t graph;
  cudaGraphNode_t node;
  cudaStreamCaptureStatus status;
  cudaMemAllocNodeParams wanted = {};
  wanted.poolProps.location = {cudaMemLocationTypeDevice, 0};
  wanted.bytesize = kBytes;
  OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  OK(cudaStreamGetCaptureInfo(stream, &status, nullptr, &graph));
  OK(cudaGraphAddMemAllocNode(&node, graph, nullptr, 0, &wanted));
  OK(cudaStreamUpdateCaptureDependencies(stream, &node, 1, cudaStreamSetCaptureDependencies));
  int* data = static_cast<int*>(wanted.dptr);
  OK(cudaMemsetAsync(data, 0, kBytes, stream));
  step<<<1, kCount, 0, stream>>>(data, 6);
  OK(cudaStreamEndCapture(stream, &graph));
  const cudaGraphExec_t executable = instantiate(graph);
  OK(cudaGraphLaunch(executable, stream));
  OK(cudaGraphExecDestroy(executable));
  OK(cudaGraphDestroy(graph));
  OK(cudaDeviceSynchronize());
  EXPECT(first_of(data) == 6);

  OK(cudaGraphCreate(&graph, 0));
  OK(cudaGraphAddMemFreeNode(&node, graph, nullptr, 0, data));
  OK(cudaGraphLaunch(instantiate(graph), stream));
  OK(cudaStreamSynchronize(stream));
  RETURNS(cudaErrorInvalidValue, cudaMemset(data, 0, kBytes));
}
