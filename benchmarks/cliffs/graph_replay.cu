// A captured chain of 200 tiny kernels, replayed as one graph.
#include "../kernels/bench.h"

constexpr int kNodes = 200, kCount = 4096;

__global__ void add(int* values, int amount) { values[blockIdx.x * blockDim.x + threadIdx.x] += amount; }

int main(int argc, char** argv) {
  bench::start("graph_replay", argc, argv);
  int* values = bench::allocate<int>(kCount);
  cudaStream_t stream;
  cudaGraph_t graph;
  cudaGraphExec_t replay;
  CHECK(cudaStreamCreate(&stream));
  CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  for (int node = 0; node < kNodes; ++node) add<<<kCount / 256, 256, 0, stream>>>(values, node);
  CHECK(cudaStreamEndCapture(stream, &graph));
  CHECK(cudaGraphInstantiateWithFlags(&replay, graph, 0));

  int replays = 0;
  float ms = bench::medianMs([&] { CHECK(cudaGraphLaunch(replay, 0)), ++replays; });

  return bench::finish(bench::matches(values, kCount, kCount, 0, 0, [&](size_t) { return replays * (kNodes * (kNodes - 1) / 2) - 1; }), ms);
}
