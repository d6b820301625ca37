// What waits for what, and what a capture allows.
#include "streams.h"

unsigned long long legacy_files_stream_id() {
  unsigned long long id;
  OK(cudaStreamGetId(0, &id));
  return id;
}

const void* step_kernel() { return reinterpret_cast<const void*>(step); }

// Holds a launch of `first` in one stream, and expects one of `second` to wait in another.
static void expect_turns(cudaGraphExec_t first, cudaGraphExec_t second) {
  const cudaStream_t held = new_stream(), other = new_stream();
  std::atomic<bool> gate(false);
  OK(cudaLaunchHostFunc(held, wait_until_open, &gate));
  OK(cudaGraphLaunch(first, held));
  OK(cudaGraphLaunch(second, other));
  std::this_thread::sleep_for(std::chrono::milliseconds(50));
  EXPECT(cudaStreamQuery(other) == cudaErrorNotReady);
  gate = true;
  OK(cudaDeviceSynchronize());
}

SCENARIO(graphs_that_share_anything_take_turns) {
  const cudaStream_t stream = new_stream();
  int* data = device_zeros();
  cudaGraph_t graph;
  OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  OK(cudaMemsetAsync(data, 0, kBytes, stream));
  OK(cudaStreamEndCapture(stream, &graph));
  const cudaGraphExec_t executable = instantiate(graph);
  expect_turns(executable, executable);

  OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  OK(cudaMallocAsync(&data, kBytes, stream));
  OK(cudaMemsetAsync(data, 0, kBytes, stream));
  OK(cudaFreeAsync(data, stream));
  OK(cudaStreamEndCapture(stream, &graph));
  expect_turns(instantiate(graph), instantiate(graph));
}

SCENARIO(a_blocking_stream_ends_after_legacy_work) {
  std::atomic<bool> gate(false);
  OK(cudaLaunchHostFunc(0, wait_until_open, &gate));
  EXPECT(cudaStreamQuery(cudaStreamPerThread) == cudaErrorNotReady);
  OK(cudaStreamQuery(new_stream(cudaStreamNonBlocking)));
  gate = true;
  OK(cudaDeviceSynchronize());
}

SCENARIO(capture_modes_decide_who_may_allocate) {
  const cudaStream_t stream = new_stream();
  for (int captures = 0; captures < 3; ++captures)
    for (int threads = 0; threads < 3; ++threads)
      for (bool is_stranger : {false, true}) {
        // The modes are global, thread-local and relaxed.
        const bool is_refused = is_stranger ? !captures && !threads : captures < 2 && threads < 2;
        const auto allocate = [&] {
          auto mode = cudaStreamCaptureMode(threads);
          void* data;
          OK(cudaThreadExchangeStreamCaptureMode(&mode));
          RETURNS(is_refused ? cudaErrorStreamCaptureUnsupported : 0, cudaMalloc(&data, 4));
          OK(cudaThreadExchangeStreamCaptureMode(&mode));
        };
        cudaGraph_t graph;
        OK(cudaStreamBeginCapture(stream, cudaStreamCaptureMode(captures)));
        is_stranger ? std::thread(allocate).join() : allocate();
        RETURNS(is_refused ? cudaErrorStreamCaptureInvalidated : 0,
                cudaStreamEndCapture(stream, &graph));
      }
}

SCENARIO(captures_end_cleanly) {
  int* data = device_zeros();
  const cudaStream_t stream = new_stream(), branch = new_stream();
  const cudaEvent_t event = new_event();
  cudaGraph_t graph;
  cudaStreamCaptureStatus status;
  float milliseconds;
  OK(cudaEventRecord(event));

  OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  RETURNS(cudaErrorStreamCaptureImplicit, cudaStreamIsCapturing(0, &status));
  cudaResourceDesc resource = {cudaResourceTypeLinear};
  resource.res.linear = {data, cudaCreateChannelDesc<int>(), kBytes};
  const cudaTextureDesc sampling = {};
  cudaTextureObject_t texture;
  OK(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr));
  OK(cudaEventRecord(event, stream));
  OK(cudaStreamWaitEvent(branch, event));
  OK(cudaMemsetAsync(data, 0, kBytes, branch));
  OK(cudaStreamDestroy(branch));
  RETURNS(cudaErrorStreamCaptureUnjoined, cudaStreamEndCapture(stream, &graph));
  RETURNS(cudaErrorInvalidValue, cudaEventElapsedTime(&milliseconds, event, event));

  OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  std::thread([&] {
    RETURNS(cudaErrorStreamCaptureWrongThread, cudaStreamEndCapture(stream, &graph));
  }).join();

  OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  OK(cudaStreamDestroy(stream));
  OK(cudaFree(data));
}
