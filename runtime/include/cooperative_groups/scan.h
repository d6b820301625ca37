// Scans over tiles and coalesced groups, and the operators that they and reductions take.
#ifndef _COOPERATIVE_GROUPS_SCAN_H_
#define _COOPERATIVE_GROUPS_SCAN_H_

#include "../cooperative_groups.h"

#if defined(__CUDA__)
#pragma clang system_header

namespace cooperative_groups {
namespace __v1 {

#define __COCLPY_OPERATOR(name, ...)                                     \
  template <class T>                                                     \
  struct name {                                                          \
    __COCLPY_DEVICE T operator()(T a, T b) const { return __VA_ARGS__; } \
  };
__COCLPY_OPERATOR(plus, a + b)
__COCLPY_OPERATOR(less, b < a ? b : a)
__COCLPY_OPERATOR(greater, a < b ? b : a)
__COCLPY_OPERATOR(bit_and, a & b)
__COCLPY_OPERATOR(bit_or, a | b)
__COCLPY_OPERATOR(bit_xor, a ^ b)
#undef __COCLPY_OPERATOR

template <class Group, class T, class Operator = plus<T>>
__COCLPY_DEVICE T inclusive_scan(const Group& group, T value, Operator&& operation = Operator()) {
  for (unsigned delta = 1; delta < group.size(); delta *= 2) {
    const T earlier = group.shfl_up(value, delta);
    if (delta <= group.thread_rank()) value = operation(value, earlier);
  }
  return value;
}

template <class Group, class T, class Operator = plus<T>>
__COCLPY_DEVICE T exclusive_scan(const Group& group, T value, Operator&& operation = Operator()) {
  const T earlier = group.shfl_up(inclusive_scan(group, value, operation), 1);
  return group.thread_rank() == 0 ? T{} : earlier;
}

}  // namespace __v1
}  // namespace cooperative_groups

#endif
#endif
