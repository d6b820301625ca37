// Copies that a group shares. They finish at once, so waiting is only a barrier.
#ifndef _COOPERATIVE_GROUPS_MEMCPY_ASYNC_H_
#define _COOPERATIVE_GROUPS_MEMCPY_ASYNC_H_

#include "../cooperative_groups.h"

#if defined(__CUDA__)
#pragma clang system_header

namespace cooperative_groups {
namespace __v1 {
namespace details {

template <class Unit, class Group>
__COCLPY_DEVICE void copy_units(const Group& group, void* to, const void* from, size_t bytes) {
  for (size_t i = group.thread_rank(); i < bytes / sizeof(Unit); i += group.size())
    ((Unit*)to)[i] = ((const Unit*)from)[i];
}

}  // namespace details

template <class Group, class T, class Size>
__COCLPY_DEVICE void memcpy_async(const Group& group, T* to, const T* from, const Size& size) {
  const size_t bytes = size;
  if (alignof(T) >= 4 && bytes % 4 == 0)
    details::copy_units<unsigned>(group, to, from, bytes);
  else
    details::copy_units<char>(group, to, from, bytes);
}

template <class Group, class Size>
__COCLPY_DEVICE void memcpy_async(const Group& group, void* to, const void* from,
                                  const Size& size) {
  details::copy_units<char>(group, to, from, size);
}

// This form counts elements.
template <class Group, class T, class Room, class Count>
__COCLPY_DEVICE void memcpy_async(const Group& group, T* to, const Room& room, const T* from,
                                  const Count& count) {
  memcpy_async(group, to, from, min((size_t)room, (size_t)count) * sizeof(T));
}

template <class Group>
__COCLPY_DEVICE void wait(const Group& group) { group.sync(); }
template <unsigned Stages, class Group>
__COCLPY_DEVICE void wait_prior(const Group& group) { group.sync(); }

}  // namespace __v1
}  // namespace cooperative_groups

#endif
#endif
