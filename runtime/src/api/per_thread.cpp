// The twins of the calls that use a stream, for code in which stream 0 is the thread's own.
#include <cuda.h>

#include <tuple>
#include <utility>

#include "runtime.h"

namespace {

template <size_t kPlace, class Result, class... Parameters>
std::tuple_element_t<kPlace, std::tuple<Parameters...>> parameter_of(Result (*)(Parameters...));

template <class Call, class... Arguments>
auto in_own_stream(Call call, Arguments... arguments) {
  const bool before = std::exchange(coclpy::this_thread().defaults_to_own_stream, true);
  const auto result = call(arguments...);
  coclpy::this_thread().defaults_to_own_stream = before;
  return result;
}

}  // namespace

#define COCLPY_EACH_1(ITEM, call) ITEM(call, 0)
#define COCLPY_EACH_2(ITEM, call) COCLPY_EACH_1(ITEM, call), ITEM(call, 1)
#define COCLPY_EACH_3(ITEM, call) COCLPY_EACH_2(ITEM, call), ITEM(call, 2)
#define COCLPY_EACH_4(ITEM, call) COCLPY_EACH_3(ITEM, call), ITEM(call, 3)
#define COCLPY_EACH_5(ITEM, call) COCLPY_EACH_4(ITEM, call), ITEM(call, 4)
#define COCLPY_EACH_6(ITEM, call) COCLPY_EACH_5(ITEM, call), ITEM(call, 5)
#define COCLPY_EACH_7(ITEM, call) COCLPY_EACH_6(ITEM, call), ITEM(call, 6)
#define COCLPY_EACH_8(ITEM, call) COCLPY_EACH_7(ITEM, call), ITEM(call, 7)
#define COCLPY_EACH_9(ITEM, call) COCLPY_EACH_8(ITEM, call), ITEM(call, 8)
#define COCLPY_EACH_11(ITEM, call) COCLPY_EACH_9(ITEM, call), ITEM(call, 9), ITEM(call, 10)
#define COCLPY_PARAMETER(call, place) decltype(parameter_of<place>(call)) argument##place
#define COCLPY_ARGUMENT(call, place) argument##place
#define COCLPY_TWIN(call, suffix, count)                                         \
  extern "C" auto call##_##suffix(COCLPY_EACH_##count(COCLPY_PARAMETER, call)) { \
    return in_own_stream(call, COCLPY_EACH_##count(COCLPY_ARGUMENT, call));      \
  }

COCLPY_RUNTIME_STREAM_CALLS(COCLPY_TWIN)
COCLPY_DRIVER_STREAM_CALLS(COCLPY_TWIN)
