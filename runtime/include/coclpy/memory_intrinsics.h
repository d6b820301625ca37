// Loads and stores with cache hints, and questions about a pointer's address space.
#pragma once
#pragma clang system_header

#include "bits.h"

#ifndef __CUDACC_RTC__
#include <stddef.h>
#endif

namespace __coclpy {

// A type that moves `bytes` in one access.
template <size_t bytes>
struct Bits {
  typedef unsigned type __attribute__((ext_vector_type(bytes / 4)));
};
template <> struct Bits<1> : Same<unsigned char> {};
template <> struct Bits<2> : Same<unsigned short> {};
template <> struct Bits<4> : Same<unsigned> {};
template <> struct Bits<8> : Same<unsigned long long> {};

template <class T>
__COCLPY_DEVICE T load_fresh(const T* address) {
  const typename Bits<sizeof(T)>::type bits =
      *(const volatile typename Bits<sizeof(T)>::type*)address;
  return __builtin_bit_cast(T, bits);
}

}  // namespace __coclpy

// The empty pack lets a program's own template of the same name win, being more specialised.
#define __COCLPY_LOAD(name, value)    \
  template <class T, class... Unused> \
  __COCLPY_DEVICE T name(const T* address, Unused...) { return value; }
#define __COCLPY_STORE(name)                                                      \
  template <class T>                                                              \
  __COCLPY_DEVICE void name(T* address, typename __coclpy::Same<T>::type value) { \
    *address = value;                                                             \
  }

__COCLPY_LOAD(__ldg, *address)
__COCLPY_LOAD(__ldca, *address)
__COCLPY_LOAD(__ldcs, *address)
__COCLPY_LOAD(__ldlu, *address)
// Programs use these two to see what other blocks have written.
__COCLPY_LOAD(__ldcg, __coclpy::load_fresh(address))
__COCLPY_LOAD(__ldcv, __coclpy::load_fresh(address))
__COCLPY_STORE(__stwb) __COCLPY_STORE(__stcg) __COCLPY_STORE(__stcs) __COCLPY_STORE(__stwt)
#undef __COCLPY_STORE
#undef __COCLPY_LOAD

__COCLPY_PURE unsigned __coclpy_pointer_space(const void*);
__COCLPY_PURE void* __coclpy_shared_pointer(unsigned);
// Constant memory is global memory here, so the two cannot be told apart.
__COCLPY_EFFECT unsigned __coclpy_unsupported_test_for_constant_memory();

__COCLPY_DEVICE unsigned __isGlobal(const void* p) { return __coclpy_pointer_space(p) == 1; }
__COCLPY_DEVICE unsigned __isShared(const void* p) { return __coclpy_pointer_space(p) == 2; }
// A cluster is always one block.
__COCLPY_DEVICE unsigned __isClusterShared(const void* p) { return __isShared(p); }
__COCLPY_DEVICE unsigned __isCtaShared(const void* p) { return __isShared(p); }
__COCLPY_DEVICE unsigned __isLocal(const void* p) { return __coclpy_pointer_space(p) == 3; }
__COCLPY_DEVICE unsigned __isConstant(const void*) {
  return __coclpy_unsupported_test_for_constant_memory();
}
__COCLPY_DEVICE unsigned __isGridConstant(const void* p) { return __isConstant(p); }

__COCLPY_DEVICE size_t __cvta_generic_to_shared(const void* p) { return (unsigned)(size_t)p; }
__COCLPY_DEVICE void* __cvta_shared_to_generic(size_t address) {
  return __coclpy_shared_pointer((unsigned)address);
}
#define __COCLPY_WHOLE_ADDRESSES(space)                                                 \
  __COCLPY_DEVICE size_t __cvta_generic_to_##space(const void* p) { return (size_t)p; } \
  __COCLPY_DEVICE void* __cvta_##space##_to_generic(size_t address) { return (void*)address; }
__COCLPY_WHOLE_ADDRESSES(global) __COCLPY_WHOLE_ADDRESSES(constant) __COCLPY_WHOLE_ADDRESSES(local)
#undef __COCLPY_WHOLE_ADDRESSES

// A kernel starts only once the one before it has ended, which leaves these nothing to do.
__COCLPY_DEVICE void cudaGridDependencySynchronize() {}
__COCLPY_DEVICE void cudaTriggerProgrammaticLaunchCompletion() {}
