// nvcc's built-in atomics with an order and a scope. Every scope is served by the widest.
#pragma once
#pragma clang system_header

#include "atomics.h"

enum {
  __NV_ATOMIC_RELAXED, __NV_ATOMIC_CONSUME, __NV_ATOMIC_ACQUIRE, __NV_ATOMIC_RELEASE,
  __NV_ATOMIC_ACQ_REL, __NV_ATOMIC_SEQ_CST
};
enum {
  __NV_THREAD_SCOPE_THREAD, __NV_THREAD_SCOPE_BLOCK, __NV_THREAD_SCOPE_CLUSTER,
  __NV_THREAD_SCOPE_DEVICE, __NV_THREAD_SCOPE_SYSTEM
};

#define __COCLPY_SCOPE int scope = __NV_THREAD_SCOPE_SYSTEM
#define __COCLPY_IN_SCOPE if (scope == __NV_THREAD_SCOPE_SYSTEM) __COCLPY_SHARED_WITH_HOST
#define __COCLPY_UPDATE(name)                                                           \
  template <class T, class Value>                                                       \
  __COCLPY_DEVICE T __nv_atomic_##name(T* at, Value value, int order, __COCLPY_SCOPE) { \
    __COCLPY_IN_SCOPE;                                                                  \
    return __atomic_##name(at, T(value), order);                                        \
  }
#define __COCLPY_UPDATES(name)                                                             \
  __COCLPY_UPDATE(fetch_##name)                                                            \
  template <class T, class Value>                                                          \
  __COCLPY_DEVICE void __nv_atomic_##name(T* at, Value value, int order, __COCLPY_SCOPE) { \
    __nv_atomic_fetch_##name(at, value, order, scope);                                     \
  }
__COCLPY_UPDATES(add) __COCLPY_UPDATES(sub) __COCLPY_UPDATES(min) __COCLPY_UPDATES(max)
__COCLPY_UPDATES(and) __COCLPY_UPDATES(or) __COCLPY_UPDATES(xor) __COCLPY_UPDATE(exchange_n)
#undef __COCLPY_UPDATES
#undef __COCLPY_UPDATE

template <class T>
__COCLPY_DEVICE T __nv_atomic_load_n(T* at, int order, int = 0) { return __atomic_load_n(at, order); }
template <class T>
__COCLPY_DEVICE void __nv_atomic_load(T* at, T* to, int order, int = 0) { __atomic_load(at, to, order); }
template <class T, class Value>
__COCLPY_DEVICE void __nv_atomic_store_n(T* at, Value value, int order, int = 0) {
  __atomic_store_n(at, T(value), order);
}
template <class T>
__COCLPY_DEVICE void __nv_atomic_store(T* at, T* from, int order, int = 0) { __atomic_store(at, from, order); }
template <class T>
__COCLPY_DEVICE void __nv_atomic_exchange(T* at, T* from, T* old, int order, __COCLPY_SCOPE) {
  __COCLPY_IN_SCOPE;
  __atomic_exchange(at, from, old, order);
}
template <class T>
__COCLPY_DEVICE bool __nv_atomic_compare_exchange(T* at, T* expected, T* desired, bool, int success,
                                                  int failure, __COCLPY_SCOPE) {
  __COCLPY_IN_SCOPE;
  return __atomic_compare_exchange(at, expected, desired, false, success, failure);
}
template <class T, class Value>
__COCLPY_DEVICE bool __nv_atomic_compare_exchange_n(T* at, T* expected, Value desired, bool, int success,
                                                    int failure, __COCLPY_SCOPE) {
  __COCLPY_IN_SCOPE;
  return __atomic_compare_exchange_n(at, expected, T(desired), false, success, failure);
}
__COCLPY_DEVICE void __nv_atomic_thread_fence(int order, int = 0) { __atomic_thread_fence(order); }

#undef __COCLPY_IN_SCOPE
#undef __COCLPY_SCOPE
