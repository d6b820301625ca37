// The edge where driver API calls enter. They leave the runtime API's last error as it was, and
// unlike its calls they do not make a context when the thread has none.
#pragma once

#include <cuda.h>

#include <utility>

#include "streams/operation.h"

namespace COCLPY_INTERNAL coclpy {

template <class Call>
CUresult as_driver(Call call) {
  ThreadState& thread = this_thread();
  const cudaError_t last = thread.last_error;
  const bool was_in_driver_call = std::exchange(thread.is_in_driver_call, true);
  const cudaError_t error = call();
  thread.is_in_driver_call = was_in_driver_call;
  thread.last_error = last;
  return CUresult(error);
}

template <class Body>
CUresult driver_api(Body body) {
  return as_driver([&] { return api(body); });
}

// The two APIs name their types differently, and lay them out alike.
template <class To, class From>
To as_runtime_type(From value) {
  if constexpr (std::is_class_v<From>)
    return __builtin_bit_cast(To, value);
  else
    return (To)value;
}

template <class... Parameters, class... Arguments>
CUresult forward(cudaError_t (*call)(Parameters...), Arguments... arguments) {
  return as_driver([&] { return call(as_runtime_type<Parameters>(arguments)...); });
}

// Also serves CUDA_MEMCPY3D_PEER, which has the same layout.
cudaMemcpy3DParms as_runtime_copy(const CUDA_MEMCPY3D* copy);
Launch launch_with(const void* function, const LaunchShape& shape, void** arguments, void** extra);

}  // namespace coclpy
