// What coclpy/compiler/frontend/repairs/ inserts into code that nvcc accepts and clang does not.
#pragma once
#pragma clang system_header

#include "bits.h"

namespace __coclpy {

template <bool first, class A, class B>
struct Either : Same<A> {};
template <class A, class B>
struct Either<false, A, B> : Same<B> {};

// The type that arithmetic is done in: bytes for a pointer to void.
template <class T>
using Counted =
    typename Either<__is_pointer(T) && __is_void(__remove_pointer(T)), const volatile char*, T>::type;

// A pointer that has moved has the type that it had before.
template <class A, class B, class Result>
using Moved =
    typename Either<__is_pointer(Result), typename Either<__is_pointer(A), A, B>::type, Result>::type;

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
    static_assert(__is_scalar(A),           "cast the pointer to void that also gets here"); \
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

template <class T, class Dependent>
__COCLPY_HOST_DEVICE constexpr T&& checked_later(T&& value, Dependent) {
  return static_cast<T&&>(value);
}

template <class Dependent>
__COCLPY_HOST_DEVICE int default_names_a_parameter(Dependent) {
  static_assert(sizeof(Dependent) == 0, "a default argument cannot name a parameter");
}

#if __cplusplus >= 201402L
// The text of an asm statement, with strings in place of some operands.
struct PtxText {
  char text[4096] = {};
  size_t length = 0;

  constexpr explicit PtxText(const char* start) { append(start); }
  constexpr const char* data() const { return text; }
  constexpr size_t size() const { return length; }
  constexpr void append(const char* more) {
    while (*more) text[length++] = *more++;
  }

  constexpr PtxText with(int operand, const char* string) const {
    PtxText pasted("");
    for (size_t at = 0, end = 0; at < length; at = end) {
      int number = 0;
      for (end = at + 1; text[at] == '%' && text[end] >= '0' && text[end] <= '9'; ++end)
        number = number * 10 + text[end] - '0';
      if (end > at + 1 && number == operand) {
        pasted.append(string);
        continue;
      }
      end += end == at + 1 && text[at] == '%' && text[end] == '%';
      while (at < end) pasted.text[pasted.length++] = text[at++];
    }
    return pasted;
  }
};
#endif

}  // namespace __coclpy
