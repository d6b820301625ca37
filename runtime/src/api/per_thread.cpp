// The twins of the calls that use a stream, for code in which stream 0 is the thread's own.
#include <cuda.h>

#include <utility>

#include "coclpy/signatures.h"
#include "runtime.h"

namespace {

template <class Call, class... Arguments>
auto in_own_stream(Call call, Arguments... arguments) {
  const bool before = std::exchange(coclpy::this_thread().defaults_to_own_stream, true);
  const auto result = call(arguments...);
  coclpy::this_thread().defaults_to_own_stream = before;
  return result;
}

}  // namespace

#define COCLPY_TWIN(call, suffix, count)                                         \
  extern "C" auto call##_##suffix(COCLPY_EACH_##count(COCLPY_PARAMETER, call)) { \
    return in_own_stream(call, COCLPY_EACH_##count(COCLPY_ARGUMENT, call));      \
  }

COCLPY_RUNTIME_STREAM_CALLS(COCLPY_TWIN)
COCLPY_DRIVER_STREAM_CALLS(COCLPY_TWIN)
