// Macros that define one call in terms of another with the same number of parameters.
#pragma once

#include <tuple>

#include "support.h"

namespace COCLPY_INTERNAL coclpy {

template <size_t kPlace, class Result, class... Parameters>
std::tuple_element_t<kPlace, std::tuple<Parameters...>> parameter_of(Result (*)(Parameters...));

}  // namespace coclpy

#define COCLPY_EACH_0(ITEM, call)
#define COCLPY_EACH_1(ITEM, call) ITEM(call, 0)
#define COCLPY_EACH_2(ITEM, call) COCLPY_EACH_1(ITEM, call), ITEM(call, 1)
#define COCLPY_EACH_3(ITEM, call) COCLPY_EACH_2(ITEM, call), ITEM(call, 2)
#define COCLPY_EACH_4(ITEM, call) COCLPY_EACH_3(ITEM, call), ITEM(call, 3)
#define COCLPY_EACH_5(ITEM, call) COCLPY_EACH_4(ITEM, call), ITEM(call, 4)
#define COCLPY_EACH_6(ITEM, call) COCLPY_EACH_5(ITEM, call), ITEM(call, 5)
#define COCLPY_EACH_7(ITEM, call) COCLPY_EACH_6(ITEM, call), ITEM(call, 6)
#define COCLPY_EACH_8(ITEM, call) COCLPY_EACH_7(ITEM, call), ITEM(call, 7)
#define COCLPY_EACH_9(ITEM, call) COCLPY_EACH_8(ITEM, call), ITEM(call, 8)
#define COCLPY_EACH_10(ITEM, call) COCLPY_EACH_9(ITEM, call), ITEM(call, 9)
#define COCLPY_EACH_11(ITEM, call) COCLPY_EACH_10(ITEM, call), ITEM(call, 10)
#define COCLPY_PARAMETER(call, place) decltype(coclpy::parameter_of<place>(call)) argument##place
#define COCLPY_ARGUMENT(call, place) argument##place
