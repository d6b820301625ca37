#include <utility>

#include "coclpy/error_texts.h"
#include "coclpy/interop.h"
#include "runtime.h"

using namespace coclpy;

namespace {

// An error that has stuck to the device outlasts cudaGetLastError.
cudaError_t last_error_or_sticky(cudaError_t last) {
  cudaError_t sticky = cudaSuccess;
  api([&] {
    const auto& devices = runtime().devices;
    const size_t current = this_thread().device;
    if (current < devices.size() && devices[current]) sticky = devices[current]->sticky_error;
  });
  return last == cudaSuccess ? sticky : last;
}

}  // namespace

cudaError_t cudaGetLastError() {
  return last_error_or_sticky(std::exchange(this_thread().last_error, cudaSuccess));
}

cudaError_t cudaPeekAtLastError() { return last_error_or_sticky(this_thread().last_error); }

cudaError_t coclpyRecordError(cudaError_t error) { return record_error(error); }

const char* cudaGetErrorName(cudaError_t error) { return coclpy_errors::name_of(error); }

const char* cudaGetErrorString(cudaError_t error) { return coclpy_errors::text_of(error); }
