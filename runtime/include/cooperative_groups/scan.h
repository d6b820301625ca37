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

namespace details {

template <class Group, class T, class Operator>
__COCLPY_DEVICE T scan_lanes(const Group& group, T value, Operator& operation) {
  for (unsigned delta = 1; delta < group.size(); delta *= 2) {
    const T earlier = group.shfl_up(value, delta);
    if (delta <= group.thread_rank()) value = operation(value, earlier);
  }
  return value;
}

// The first thread has no exclusive result.
template <bool IsExclusive, class T, class Operator>
__COCLPY_DEVICE T scan(const coalesced_group& group, T value, Operator& operation) {
  value = scan_lanes(group, value, operation);
  return IsExclusive ? group.shfl_up(value, 1) : value;
}

template <bool IsExclusive, unsigned Size, class T, class Operator>
__COCLPY_DEVICE T scan(const thread_block_tile<Size>& tile, T value, Operator& operation) {
  const auto lanes = own_tile<(Size < 32 ? Size : 32)>();
  const T inclusive = scan_lanes(lanes, value, operation);
  value = IsExclusive ? lanes.shfl_up(inclusive, 1) : inclusive;
  if constexpr (Size > 32) {
    const auto warps = own_tile<Size / 32>();
    const T totals = scan_lanes(warps, gather_from_warps(tile, inclusive), operation);
    const unsigned warp = tile.thread_rank() / 32;
    const T before = warps.shfl(totals, warp ? warp - 1 : 0);
    if (warp) value = IsExclusive && lanes.thread_rank() == 0 ? before : operation(value, before);
  }
  return value;
}

#define __COCLPY_UPDATE(Operator, name)                                   \
  template <class Atomic, class T>                                        \
  __COCLPY_DEVICE T update(Atomic& atomic, T value, const Operator<T>&) { \
    return atomic.fetch_##name(value);                                    \
  }
__COCLPY_UPDATE(plus, add)
__COCLPY_UPDATE(less, min)
__COCLPY_UPDATE(greater, max)
__COCLPY_UPDATE(bit_and, and)
__COCLPY_UPDATE(bit_or, or)
__COCLPY_UPDATE(bit_xor, xor)
#undef __COCLPY_UPDATE

template <class Atomic, class T, class Operator>
__COCLPY_DEVICE T update(Atomic& atomic, T value, const Operator& operation) {
  T old = atomic.load();
  while (!atomic.compare_exchange_weak(old, operation(old, value))) {}
  return old;
}

// The last thread adds the group's total, and all get what was there before.
template <class Group, class Atomic, class T, class Operator>
__COCLPY_DEVICE T update_once(const Group& group, Atomic& atomic, T total, Operator& operation) {
  if (group.thread_rank() == group.size() - 1) total = update(atomic, total, operation);
  return group.shfl(total, group.size() - 1);
}

}  // namespace details

template <class Group, class T, class Operator = plus<T>>
__COCLPY_DEVICE T inclusive_scan(const Group& group, T value, Operator&& operation = Operator()) {
  return details::scan<false>(group, value, operation);
}

template <class Group, class T, class Operator = plus<T>>
__COCLPY_DEVICE T exclusive_scan(const Group& group, T value, Operator&& operation = Operator()) {
  const T earlier = details::scan<true>(group, value, operation);
  return group.thread_rank() == 0 ? T{} : earlier;
}

template <class Group, class Atomic, class T, class Operator = plus<T>>
__COCLPY_DEVICE T inclusive_scan_update(const Group& group, Atomic&& atomic, T value,
                                        Operator&& operation = Operator()) {
  value = inclusive_scan(group, value, operation);
  return operation(details::update_once(group, atomic, value, operation), value);
}

template <class Group, class Atomic, class T, class Operator = plus<T>>
__COCLPY_DEVICE T exclusive_scan_update(const Group& group, Atomic&& atomic, T value,
                                        Operator&& operation = Operator()) {
  const T earlier = exclusive_scan(group, value, operation);
  const bool is_first = group.thread_rank() == 0;
  const T total = is_first ? value : operation(earlier, value);
  const T old = details::update_once(group, atomic, total, operation);
  return is_first ? old : operation(old, earlier);
}

}  // namespace __v1
}  // namespace cooperative_groups

#endif
#endif
