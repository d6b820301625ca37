// Bit casts and rounding, for device code and for any C++11 host compiler.
#pragma once

#include "../host_defines.h"

namespace __coclpy {

template <class T>
struct Same {
  typedef T type;
};

template <class To, class From>
__COCLPY_HOST_DEVICE To bit_cast(const From& value) {
  static_assert(sizeof(To) == sizeof(From), "a bit cast keeps the size");
  To result;
  __builtin_memcpy((void*)&result, &value, sizeof result);
  return result;
}

enum class Rounding { rn, rz, ru, rd };

// Whether an inexact value of this sign moves away from zero in a directed mode.
__COCLPY_HOST_DEVICE constexpr bool rounds_away(Rounding mode, bool negative) {
  return mode == (negative ? Rounding::rd : Rounding::ru);
}

}  // namespace __coclpy
