// The edge where calls of api_embedding.cpp and api_device_list.cpp enter.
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
