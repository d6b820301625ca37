// A million each of launches, allocations and graph replays from 8 threads:
// results must be right, and memory flat.
//
//   coclpy run benchmarks/stress/stress.cu [-- LAUNCHES]
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <thread>
#include <vector>

constexpr int kThreads = 8, kLanes = 32, kLaunchesPerRound = 100;
constexpr double kAllowedGrowthMiB = 16;

__host__ __device__ unsigned advance(unsigned state, unsigned key) {
  return (state ^ state >> 13) * 2654435761u + key;
}

__global__ void tick(unsigned* states, unsigned key) {
  states[threadIdx.x] = advance(states[threadIdx.x], key + threadIdx.x);
}

double resident_mib() {
  long pages = 0;
  if (FILE* file = fopen("/proc/self/statm", "r")) {
    if (fscanf(file, "%*d %ld", &pages) != 1) pages = 0;
    fclose(file);
  }
  return double(pages) * sysconf(_SC_PAGESIZE) / (1 << 20);
}

bool is_round_right(cudaStream_t stream, unsigned seed) {
  unsigned *states, result[kLanes];
  cudaMalloc(&states, sizeof result << seed % 12);
  cudaMemsetAsync(states, 0, sizeof result, stream);
  cudaGraph_t graph;
  cudaGraphExec_t replay;
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeThreadLocal);
  tick<<<1, kLanes, 0, stream>>>(states, seed);
  cudaStreamEndCapture(stream, &graph);
  cudaGraphInstantiate(&replay, graph);
  for (int i = 0; i < kLaunchesPerRound; ++i) {
    void* passing;
    cudaMallocAsync(&passing, 64 << i % 12, stream);
    tick<<<1, kLanes, 0, stream>>>(states, seed + i);
    cudaGraphLaunch(replay, stream);
    cudaFreeAsync(passing, stream);
  }
  cudaGraphExecDestroy(replay);
  cudaGraphDestroy(graph);
  cudaMemcpyAsync(result, states, sizeof result, cudaMemcpyDeviceToHost, stream);
  cudaStreamSynchronize(stream);
  cudaFree(states);
  for (unsigned lane = 0; lane < kLanes; ++lane) {
    unsigned expected = 0;
    for (int i = 0; i < kLaunchesPerRound; ++i)
      expected = advance(advance(expected, seed + i + lane), seed + lane);
    if (result[lane] != expected) return false;
  }
  return cudaGetLastError() == cudaSuccess;
}

// Gives the number of wrong rounds.
int run_threads(int rounds_each) {
  std::atomic<int> wrong(0);
  std::vector<std::thread> threads;
  for (int id = 0; id < kThreads; ++id)
    threads.emplace_back([&, id] {
      cudaStream_t stream = cudaStreamPerThread;
      if (id % 2) cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
      for (int round = 0; round < rounds_each; ++round)
        wrong += !is_round_right(stream, id * rounds_each + round);
      if (id % 2) cudaStreamDestroy(stream);
    });
  for (std::thread& thread : threads) thread.join();
  return wrong;
}

int main(int argc, char** argv) {
  constexpr int kStages = 10;
  const long wanted = argc > 1 ? atol(argv[1]) : 1000000;
  const int rounds = std::max(wanted / (kStages * kThreads * kLaunchesPerRound), 1L);
  const long launches = long(kStages) * kThreads * rounds * kLaunchesPerRound;
  const auto start = std::chrono::steady_clock::now();
  int wrong = run_threads(rounds);
  const double early = resident_mib();
  for (int stage = 1; stage < kStages; ++stage) wrong += run_threads(rounds);
  const double late = resident_mib();
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;

  printf("%ld launches, allocations and replays from %d threads in %.1f s, %d wrong\n", launches,
         kThreads, elapsed.count(), wrong);
  printf("resident memory: %.1f MiB after a tenth, %.1f MiB at the end\n", early, late);
  return wrong || late - early > kAllowedGrowthMiB;
}
