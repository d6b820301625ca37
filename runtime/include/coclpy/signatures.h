// Macros that define one call in terms of another with the same number of parameters.
#pragma once

#include <tuple>

namespace coclpy {

template <std::size_t kPlace, class Result, class... Parameters>
std::tuple_element_t<kPlace, std::tuple<Parameters...>> parameter_of(Result (*)(Parameters...));

}  // namespace coclpy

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
#define COCLPY_EACH_12(ITEM, call) COCLPY_EACH_11(ITEM, call), ITEM(call, 11)
#define COCLPY_EACH_13(ITEM, call) COCLPY_EACH_12(ITEM, call), ITEM(call, 12)
#define COCLPY_EACH_14(ITEM, call) COCLPY_EACH_13(ITEM, call), ITEM(call, 13)
#define COCLPY_EACH_15(ITEM, call) COCLPY_EACH_14(ITEM, call), ITEM(call, 14)
#define COCLPY_EACH_16(ITEM, call) COCLPY_EACH_15(ITEM, call), ITEM(call, 15)
#define COCLPY_EACH_17(ITEM, call) COCLPY_EACH_16(ITEM, call), ITEM(call, 16)
#define COCLPY_EACH_18(ITEM, call) COCLPY_EACH_17(ITEM, call), ITEM(call, 17)
#define COCLPY_EACH_19(ITEM, call) COCLPY_EACH_18(ITEM, call), ITEM(call, 18)
#define COCLPY_EACH_20(ITEM, call) COCLPY_EACH_19(ITEM, call), ITEM(call, 19)
#define COCLPY_EACH_21(ITEM, call) COCLPY_EACH_20(ITEM, call), ITEM(call, 20)
#define COCLPY_EACH_22(ITEM, call) COCLPY_EACH_21(ITEM, call), ITEM(call, 21)
#define COCLPY_EACH_23(ITEM, call) COCLPY_EACH_22(ITEM, call), ITEM(call, 22)
#define COCLPY_PARAMETER(call, place) decltype(coclpy::parameter_of<place>(call)) argument##place
#define COCLPY_ARGUMENT(call, place) argument##place
