#pragma once

#include <atomic>
#include <thread>

#include "scenario.h"

inline cudaStream_t new_stream(unsigned flags = cudaStreamDefault) {
  cudaStream_t stream;
  OK(cudaStreamCreateWithFlags(&stream, flags));
  return stream;
}

inline cudaEvent_t new_event(unsigned flags = cudaEventDefault) {
  cudaEvent_t event;
  OK(cudaEventCreate(&event, flags));
  return event;
}

inline void wait_until_open(void* gate) {
  while (!*static_cast<std::atomic<bool>*>(gate)) std::this_thread::yield();
}

inline cudaGraphExec_t instantiate(cudaGraph_t graph) {
  cudaGraphExec_t executable;
  OK(cudaGraphInstantiate(&executable, graph, nullptr, nullptr, 0));
  return executable;
}
