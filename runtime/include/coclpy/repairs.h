// What coclpy/compiler/frontend/repairs.py inserts into code that gcc accepts and clang does not.
#pragma once
#pragma clang system_header

#include <type_traits>

namespace __coclpy {

// The type that arithmetic is done in: bytes for a pointer to void.
template <class T>
using Counted = typename std::conditional<
    std::is_pointer<T>::value && std::is_void<typename std::remove_pointer<T>::type>::value,
    const volatile char*, T>::type;

// A pointer that has moved has the type that it had before.
template <class A, class B, class Result>
using Moved = typename std::conditional<
    std::is_pointer<Result>::value,
    typename std::conditional<std::is_pointer<A>::value, A, B>::type, Result>::type;

template <class T>
struct Operand {
  T value;
};

// Put beside an operator, it takes over that operation and leaves the operands' text alone.
struct Step {
  template <class T>
  __COCLPY_HOST_DEVICE constexpr Operand<T> operator=(T value) const { return {value}; }
};

#define __COCLPY_STEP(op)                                                                  \
  template <class A>                                                                       \
  __COCLPY_HOST_DEVICE constexpr Operand<A> operator op(A a, Step) { return {a}; }         \
  template <class A, class B,                                                              \
            class R = Moved<A, B, decltype(Counted<A>() op Counted<B>())>>                 \
  __COCLPY_HOST_DEVICE constexpr R operator op(Operand<A> a, B b) {                        \
    return (R)((Counted<A>)a.value op(Counted<B>) b);                                      \
  }                                                                                        \
  template <class A, class B>                                                              \
  __COCLPY_HOST_DEVICE A& operator op##=(A& a, Operand<B> b) {                             \
    static_assert(std::is_scalar<A>::value, "cast the pointer to void that also gets here"); \
    return a = a op Step() op b.value;                                                     \
  }                                                                                        \
  template <class A>                                                                       \
  __COCLPY_HOST_DEVICE A& operator op##op(Operand<A&> a) { return a.value op##= Step() = 1; } \
  template <class A>                                                                       \
  __COCLPY_HOST_DEVICE A operator op##op(Operand<A&> a, int) {                             \
    const A old = a.value;                                                                 \
    return op##op a, old;                                                                  \
  }
__COCLPY_STEP(+)
__COCLPY_STEP(-)
#undef __COCLPY_STEP

template <class A>
__COCLPY_HOST_DEVICE Operand<A&> stepping(A& a) { return {a}; }

// An array of variable length, which takes its first elements by assignment.
template <class T>
struct Filling {
  static_assert(__is_trivially_constructible(T) && __is_trivially_copyable(T),
                "an array of variable length needs a plain type to take an initialiser");
  void* array;
  size_t bytes;

  template <size_t count>
  decltype(nullptr) operator=(const T (&first)[count]) const {
    const T rest[1] = {};
    for (size_t i = 0; i < bytes / sizeof(T); ++i)
      __builtin_memcpy((T*)array + i, i < count ? first + i : rest, sizeof(T));
    return nullptr;
  }
};

}  // namespace __coclpy
