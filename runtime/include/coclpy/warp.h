// Barriers, fences and warp functions, over the compiler's 32-bit meeting points.
#pragma once
#pragma clang system_header

#include "../device_launch_parameters.h"

__COCLPY_MEETING unsigned __coclpy_barrier_count(unsigned predicate);
__COCLPY_MEETING unsigned __coclpy_named_barrier(unsigned name, unsigned count, unsigned vote,
                                                 unsigned waits);
__COCLPY_MEETING void __coclpy_sync_warp(unsigned mask);
__COCLPY_MEETING unsigned __coclpy_active_mask();
__COCLPY_MEETING unsigned __coclpy_ballot(unsigned mask, unsigned predicate);
__COCLPY_MEETING unsigned __coclpy_match(unsigned mask, unsigned value);

namespace __coclpy {

// Any value as the 32-bit words that lanes exchange.
template <class T>
struct Words {
  static constexpr unsigned count = (sizeof(T) + 3) / 4;
  unsigned word[count];

  __COCLPY_DEVICE explicit Words(const T& value) : word() {
    __builtin_memcpy(word, &value, sizeof(T));
  }
  __COCLPY_DEVICE void store(T& value) const { __builtin_memcpy((void*)&value, word, sizeof(T)); }
};

template <class T>
__COCLPY_DEVICE unsigned match_any(unsigned mask, T value) {
  Words<T> words(value);
  unsigned peers = ~0u;
#pragma unroll
  for (unsigned i = 0; i < words.count; ++i) peers &= __coclpy_match(mask, words.word[i]);
  return peers;
}

__COCLPY_DEVICE unsigned thread_rank() {
  return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}
__COCLPY_DEVICE unsigned lane() { return thread_rank() % 32; }

}  // namespace __coclpy

// __syncthreads itself is built into clang.
__COCLPY_DEVICE int __syncthreads_count(int predicate) {
  return __coclpy_barrier_count(predicate != 0);
}
__COCLPY_DEVICE void __barrier_sync(unsigned) { __syncthreads(); }
__COCLPY_DEVICE void __barrier_sync_count(unsigned name, unsigned count) {
  __coclpy_named_barrier(name & 15, count, 0, true);
}
__COCLPY_DEVICE int __syncthreads_and(int predicate) { return !__syncthreads_count(!predicate); }
__COCLPY_DEVICE int __syncthreads_or(int predicate) { return !!__syncthreads_count(predicate); }
__COCLPY_DEVICE void __syncwarp(unsigned mask = ~0u) { __coclpy_sync_warp(mask); }

__COCLPY_DEVICE void __threadfence_block() { asm volatile("membar.cta;" : : : "memory"); }
__COCLPY_DEVICE void __threadfence() { __atomic_thread_fence(__ATOMIC_SEQ_CST); }
__COCLPY_DEVICE void __threadfence_system() { asm volatile("membar.sys;" : : : "memory"); }

__COCLPY_DEVICE unsigned __activemask() { return __coclpy_active_mask(); }
__COCLPY_DEVICE unsigned __ballot_sync(unsigned mask, int predicate) {
  return __coclpy_ballot(mask, predicate != 0);
}
__COCLPY_DEVICE int __any_sync(unsigned mask, int predicate) {
  return __ballot_sync(mask, predicate) != 0;
}
__COCLPY_DEVICE int __all_sync(unsigned mask, int predicate) {
  return !__any_sync(mask, !predicate);
}
__COCLPY_DEVICE int __uni_sync(unsigned mask, int predicate) {
  return __all_sync(mask, predicate) | !__any_sync(mask, predicate);
}
__COCLPY_DEVICE unsigned __ballot(int predicate) {
  return __ballot_sync(__activemask(), predicate);
}
__COCLPY_DEVICE int __any(int predicate) { return __any_sync(__activemask(), predicate); }
__COCLPY_DEVICE int __all(int predicate) { return __all_sync(__activemask(), predicate); }

// The forms without _sync are templates so that old code's own overloads of them win.
#define __COCLPY_SHUFFLE_OF(T, name, mode, Lane)                                     \
  __COCLPY_DEVICE T name##_sync(unsigned mask, T value, Lane lane, int width = 32) { \
    return __coclpy::shuffle_##mode(mask, value, lane, width);                       \
  }                                                                                  \
  template <class = void>                                                            \
  __COCLPY_DEVICE T name(T value, Lane lane, int width = 32) {                       \
    return __coclpy::shuffle_##mode(__activemask(), value, lane, width);             \
  }
#define __COCLPY_SHUFFLES_OF(T)                       \
  __COCLPY_SHUFFLE_OF(T, __shfl, index, int)          \
  __COCLPY_SHUFFLE_OF(T, __shfl_up, up, unsigned)     \
  __COCLPY_SHUFFLE_OF(T, __shfl_down, down, unsigned) \
  __COCLPY_SHUFFLE_OF(T, __shfl_xor, xor, int)

#define __COCLPY_SHUFFLE_MODE(mode)                                                          \
  __COCLPY_MEETING unsigned __coclpy_shuffle_##mode(unsigned, unsigned, unsigned, unsigned); \
  namespace __coclpy {                                                                       \
  template <class T>                                                                         \
  __COCLPY_DEVICE T shuffle_##mode(unsigned mask, T value, unsigned lane, unsigned width) {  \
    Words<T> words(value);                                                                   \
    _Pragma("unroll") for (unsigned i = 0; i < words.count; ++i)                             \
      words.word[i] = __coclpy_shuffle_##mode(mask, words.word[i], lane, width);             \
    words.store(value);                                                                      \
    return value;                                                                            \
  }                                                                                          \
  }
__COCLPY_SHUFFLE_MODE(index)
__COCLPY_SHUFFLE_MODE(up)
__COCLPY_SHUFFLE_MODE(down)
__COCLPY_SHUFFLE_MODE(xor)
#undef __COCLPY_SHUFFLE_MODE

#define __COCLPY_EXCHANGES_OF(T)                                                      \
  __COCLPY_SHUFFLES_OF(T)                                                             \
  __COCLPY_DEVICE unsigned __match_any_sync(unsigned mask, T value) {                 \
    return __coclpy::match_any(mask, value);                                          \
  }                                                                                   \
  __COCLPY_DEVICE unsigned __match_all_sync(unsigned mask, T value, int* all_equal) { \
    const unsigned peers = __coclpy::match_any(mask, value);                          \
    *all_equal = peers == __ballot_sync(mask, 1);                                     \
    return *all_equal ? peers : 0;                                                    \
  }
__COCLPY_EXCHANGES_OF(int)
__COCLPY_EXCHANGES_OF(unsigned)
__COCLPY_EXCHANGES_OF(long)
__COCLPY_EXCHANGES_OF(unsigned long)
__COCLPY_EXCHANGES_OF(long long)
__COCLPY_EXCHANGES_OF(unsigned long long)
__COCLPY_EXCHANGES_OF(float)
__COCLPY_EXCHANGES_OF(double)
#undef __COCLPY_EXCHANGES_OF

#define __COCLPY_REDUCTION(T, name, operation)                               \
  __COCLPY_MEETING unsigned __coclpy_reduce_##operation(unsigned, unsigned); \
  __COCLPY_DEVICE T __reduce_##name##_sync(unsigned mask, T value) {         \
    return __coclpy_reduce_##operation(mask, value);                         \
  }
__COCLPY_REDUCTION(int, add, add)
__COCLPY_REDUCTION(int, min, min)
__COCLPY_REDUCTION(int, max, max)
__COCLPY_REDUCTION(unsigned, add, add)
__COCLPY_REDUCTION(unsigned, min, umin)
__COCLPY_REDUCTION(unsigned, max, umax)
__COCLPY_REDUCTION(unsigned, and, and)
__COCLPY_REDUCTION(unsigned, or, or)
__COCLPY_REDUCTION(unsigned, xor, xor)
#undef __COCLPY_REDUCTION
