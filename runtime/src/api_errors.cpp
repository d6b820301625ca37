#include <utility>

#include "coclpy/interop.h"
#include "runtime.h"

using namespace coclpy;

namespace {

constexpr const char* kUnrecognised = "unrecognized error code";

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

const char* cudaGetErrorName(cudaError_t error) {
  switch (error) {
    case cudaSuccess: return "cudaSuccess";
#define COCLPY_ROW(name, driver_name, code, text) \
  case code: return "cudaError" #name;
#include "coclpy/error_list.h"
#undef COCLPY_ROW
    default: return kUnrecognised;
  }
}

const char* cudaGetErrorString(cudaError_t error) {
  switch (error) {
    case cudaSuccess: return "no error";
#define COCLPY_ROW(name, driver_name, code, text) \
  case code: return text;
#include "coclpy/error_list.h"
#undef COCLPY_ROW
    default: return kUnrecognised;
  }
}
