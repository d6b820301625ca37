// Reductions over tiles and coalesced groups.
#ifndef _COOPERATIVE_GROUPS_REDUCE_H_
#define _COOPERATIVE_GROUPS_REDUCE_H_

#include "scan.h"

#if defined(__CUDA__)
#pragma clang system_header

namespace cooperative_groups {
namespace __v1 {
namespace details {

template <unsigned Size, class T, class Operator>
__COCLPY_DEVICE T reduce_by_shuffles(const thread_block_tile<Size>& tile, T value,
                                     Operator& operation) {
  if constexpr (Size > 32) {
    value = gather_from_warps(tile, reduce_by_shuffles(own_tile<32>(), value, operation));
    return reduce_by_shuffles(own_tile<Size / 32>(), value, operation);
  }
#pragma unroll
  for (unsigned flip = Size / 2; flip > 0; flip /= 2)
    value = operation(value, tile.shfl_xor(value, flip));
  return value;
}

template <unsigned Size>
__COCLPY_DEVICE constexpr bool is_wide(const thread_block_tile<Size>*) { return Size > 32; }
__COCLPY_DEVICE constexpr bool is_wide(const coalesced_group*) { return false; }

template <class T, class Operator>
__COCLPY_DEVICE T reduce_by_shuffles(const coalesced_group& group, T value, Operator& operation) {
  return group.shfl(inclusive_scan(group, value, operation), group.size() - 1);
}

}  // namespace details

template <class Group, class T, class Operator>
__COCLPY_DEVICE T reduce(const Group& group, T value, Operator operation) {
  return details::reduce_by_shuffles(group, value, operation);
}

// The standard operators on 32-bit integers need only one meeting of the lanes.
#define __COCLPY_REDUCE_OF(T, Operand, Operator, name)                              \
  template <class Group>                                                            \
  __COCLPY_DEVICE T reduce(const Group& group, T value, Operator<T> operation) {    \
    if constexpr (details::is_wide((Group*)nullptr))                                \
      return details::reduce_by_shuffles(group, value, operation);                  \
    else                                                                            \
      return __reduce_##name##_sync(details::Access::lanes(group), (Operand)value); \
  }
#define __COCLPY_REDUCE(Signed, Operator, name)   \
  __COCLPY_REDUCE_OF(int, Signed, Operator, name) \
  __COCLPY_REDUCE_OF(unsigned, unsigned, Operator, name)
__COCLPY_REDUCE(int, plus, add)
__COCLPY_REDUCE(int, less, min)
__COCLPY_REDUCE(int, greater, max)
__COCLPY_REDUCE(unsigned, bit_and, and)
__COCLPY_REDUCE(unsigned, bit_or, or)
__COCLPY_REDUCE(unsigned, bit_xor, xor)
#undef __COCLPY_REDUCE
#undef __COCLPY_REDUCE_OF

template <class Group, class T, class Operator>
__COCLPY_DEVICE void reduce_store_async(const Group& group, T* result, T value,
                                        Operator operation) {
  const T total = reduce(group, value, operation);
  if (group.thread_rank() == 0) *result = total;
}

template <class Group, class Atomic, class T, class Operator>
__COCLPY_DEVICE auto reduce_store_async(const Group& group, Atomic&& result, T value,
                                        Operator operation) -> decltype(result.store(value)) {
  const T total = reduce(group, value, operation);
  if (group.thread_rank() == 0) result.store(total);
}

template <class Group, class Atomic, class T, class Operator>
__COCLPY_DEVICE void reduce_update_async(const Group& group, Atomic&& result, T value,
                                         Operator operation) {
  const T total = reduce(group, value, operation);
  if (group.thread_rank() == 0) details::update(result, total, operation);
}

}  // namespace __v1
}  // namespace cooperative_groups

#endif
#endif
