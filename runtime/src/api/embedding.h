// The edge where calls of embedding.cpp and device_list.cpp enter.
#pragma once

#include "runtime.h"

namespace COCLPY_INTERNAL coclpy {

cudaError_t enter_explained(void (*body)(void*), void* context);

// As `api`, but keeps the cause of a failure for the caller, and leaves the last error alone.
template <class Body>
cudaError_t explained(Body body) {
  return enter_explained([](void* context) { (*static_cast<Body*>(context))(); }, &body);
}

}  // namespace coclpy

struct CoclpyLaunch {
  const void* kernel;
  cudaStream_t stream;
  dim3 grid, block;
  size_t shared_bytes, parameter_bytes;
  const coclpy::Address* reached;  // Null, or ended by a zero.
  coclpy::cl::Event* first_event;  // Null if it is not wanted.
  bool shares_addresses, takes_addresses;
};

// Launches after `after`, which is null or ends with one. Gives an event for the caller to release,
// or null if the launch was captured or `coclpyLaunchError` has an error.
extern "C" coclpy::cl::Event coclpyLaunch(const CoclpyLaunch* given, const char* parameters,
                                          const coclpy::cl::Event* after);
