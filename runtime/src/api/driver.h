// The edge where driver API calls enter. They leave the runtime API's last error as it was.
#pragma once

#include <cuda.h>

#include "runtime.h"

namespace COCLPY_INTERNAL coclpy {

template <class Call>
CUresult as_driver(Call call) {
  const cudaError_t last = this_thread().last_error;
  const cudaError_t error = call();
  this_thread().last_error = last;
  return CUresult(error);
}

template <class Body>
CUresult driver_api(Body body) {
  return as_driver([&] { return api(body); });
}

template <class... Parameters, class... Arguments>
CUresult forward(cudaError_t (*call)(Parameters...), Arguments... arguments) {
  return as_driver([&] { return call(arguments...); });
}

}  // namespace coclpy
