// A file for the host compiler, in which stream 0 is the thread's own. The others keep the legacy.
#define CUDA_API_PER_THREAD_DEFAULT_STREAM
#include <cuda.h>

#include <thread>

#include "scenario.h"

unsigned long long legacy_files_stream_id();
const void* step_kernel();

static unsigned long long id_of(cudaStream_t stream) {
  unsigned long long id;
  OK(cudaStreamGetId(stream, &id));
  return id;
}

SCENARIO(stream_zero_is_chosen_by_file) {
  const auto own = id_of(0);
  EXPECT(own == id_of(cudaStreamPerThread) && own != id_of(cudaStreamLegacy));
  EXPECT(legacy_files_stream_id() == id_of(cudaStreamLegacy));
  std::thread([&] { EXPECT(id_of(0) != own); }).join();

  int *data = device_zeros(), key = 1;
  void* arguments[] = {&data, &key};
  cudaGraph_t graph;
  cudaGraphExec_t executable;
  OK(cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeGlobal));
  OK(cuMemsetD32Async(CUdeviceptr(data), 2, kCount, 0));
  OK(cudaLaunchKernel(step_kernel(), 1, kCount, arguments));
  OK(cudaStreamEndCapture(0, &graph));
  EXPECT(first_of(data) == 0);
  OK(cudaGraphInstantiate(&executable, graph));
  OK(cudaGraphLaunch(executable, 0));
  EXPECT(first_of(data) == 7);
}
