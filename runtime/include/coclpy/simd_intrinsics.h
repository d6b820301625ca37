// SIMD on the bytes or halves of a word, and the fused extremes for dynamic programming.
#pragma once
#pragma clang system_header

#include "integer_intrinsics.h"
#include "math_overloads.h"

namespace __coclpy {

// Applies `operation` to each `Lane` of the words, widened to int, and packs the results.
template <class Lane, class Operation>
__COCLPY_HOST_DEVICE unsigned each_lane(unsigned a, unsigned b, Operation operation) {
  const unsigned bits = 8 * sizeof(Lane);
  unsigned packed = 0;
#pragma unroll
  for (unsigned at = 0; at < 32; at += bits)
    packed |= (operation((Lane)(a >> at), (Lane)(b >> at)) & ((1u << bits) - 1)) << at;
  return packed;
}

// These work on all lanes at once. Setting the top bits aside keeps a carry within its lane.
template <class Lane>
struct Lanes {
  static const unsigned shift = 8 * sizeof(Lane) - 1, tops = shift == 7 ? 0x80808080u : 0x80008000u;

  static __COCLPY_HOST_DEVICE unsigned sum(unsigned a, unsigned b) {
    return ((a & ~tops) + (b & ~tops)) ^ ((a ^ b) & tops);
  }
  static __COCLPY_HOST_DEVICE unsigned difference(unsigned a, unsigned b) {
    return ((a | tops) - (b & ~tops)) ^ (~(a ^ b) & tops);
  }
  static __COCLPY_HOST_DEVICE unsigned one_if_unequal(unsigned a, unsigned b) {
    return (((((a ^ b) & ~tops) + ~tops) | (a ^ b)) & tops) >> shift;
  }
  static __COCLPY_HOST_DEVICE unsigned full_if_unequal(unsigned a, unsigned b) {
    return one_if_unequal(a, b) * (Lane)-1;
  }
};

template <class Lane>
__COCLPY_HOST_DEVICE int saturate(int x) {
  const int span = 1 << 8 * sizeof(Lane), low = (Lane)-1 < 0 ? -span / 2 : 0;
  return x < low ? low : x >= low + span ? low + span - 1 : x;
}

}  // namespace __coclpy

// Templates, which cost nothing until they are called: this header is in every compile.
#define __COCLPY_SIMD_OF(name, Element, parameters, b, ...)                            \
  template <class Lane = Element>                                                      \
  __COCLPY_HOST_DEVICE unsigned name parameters {                                      \
    return __coclpy::each_lane<Lane>(a, b, [](int x, int y) __attribute__((nodebug)) { \
      return (int)(__VA_ARGS__);                                                       \
    });                                                                                \
  }
#define __COCLPY_SIMD_1(name, ...)                               \
  __COCLPY_SIMD_OF(name##2, short, (unsigned a), 0, __VA_ARGS__) \
  __COCLPY_SIMD_OF(name##4, signed char, (unsigned a), 0, __VA_ARGS__)
#define __COCLPY_SIMD(name, sign, ...)                                            \
  __COCLPY_SIMD_OF(name##2, sign short, (unsigned a, unsigned b), b, __VA_ARGS__) \
  __COCLPY_SIMD_OF(name##4, sign char, (unsigned a, unsigned b), b, __VA_ARGS__)
#define __COCLPY_SIMD_WHOLE(name, ...)                                               \
  template <class Each = __coclpy::Lanes<unsigned short>>                            \
  __COCLPY_HOST_DEVICE unsigned name##2(unsigned a, unsigned b) { return __VA_ARGS__; } \
  template <class Each = __coclpy::Lanes<unsigned char>>                             \
  __COCLPY_HOST_DEVICE unsigned name##4(unsigned a, unsigned b) { return __VA_ARGS__; }
#define __COCLPY_SIMD_SIGNS(name, suffix, ...)        \
  __COCLPY_SIMD(name##s##suffix, signed, __VA_ARGS__) \
  __COCLPY_SIMD(name##u##suffix, unsigned, __VA_ARGS__)
#define __COCLPY_SIMD_ORDER(name, operator)            \
  __COCLPY_SIMD_SIGNS(__vcmp##name, , -(x operator y)) \
  __COCLPY_SIMD_SIGNS(__vset##name, , x operator y)

__COCLPY_SIMD_1(__vabs, x < 0 ? -x : x)
__COCLPY_SIMD_1(__vabsss, __coclpy::saturate<Lane>(x < 0 ? -x : x))
__COCLPY_SIMD_1(__vneg, -x)
__COCLPY_SIMD_1(__vnegss, __coclpy::saturate<Lane>(-x))
__COCLPY_SIMD_WHOLE(__vadd, Each::sum(a, b))
__COCLPY_SIMD_WHOLE(__vsub, Each::difference(a, b))
__COCLPY_SIMD_WHOLE(__vcmpeq, ~Each::full_if_unequal(a, b))
__COCLPY_SIMD_WHOLE(__vcmpne, Each::full_if_unequal(a, b))
__COCLPY_SIMD_WHOLE(__vseteq, Each::one_if_unequal(a, b) ^ (Each::tops >> Each::shift))
__COCLPY_SIMD_WHOLE(__vsetne, Each::one_if_unequal(a, b))
__COCLPY_SIMD(__vhaddu, unsigned, (x + y) >> 1)
__COCLPY_SIMD_SIGNS(__vadd, s, __coclpy::saturate<Lane>(x + y))
__COCLPY_SIMD_SIGNS(__vsub, s, __coclpy::saturate<Lane>(x - y))
__COCLPY_SIMD_SIGNS(__vabsdiff, , x > y ? x - y : y - x)
__COCLPY_SIMD_SIGNS(__vavg, , (x + y + (x + y >= 0)) >> 1)
__COCLPY_SIMD_SIGNS(__vmax, , x > y ? x : y)
__COCLPY_SIMD_SIGNS(__vmin, , x < y ? x : y)
__COCLPY_SIMD_ORDER(ge, >=)
__COCLPY_SIMD_ORDER(gt, >)
__COCLPY_SIMD_ORDER(le, <=)
__COCLPY_SIMD_ORDER(lt, <)

#define __COCLPY_SIMD_SUM(suffix, Element, dot)                     \
  template <class Lane = Element>                                   \
  __COCLPY_DEVICE unsigned __vsad##suffix(unsigned a, unsigned b) { \
    return dot(__vabsdiff##suffix<Lane>(a, b), 0x01010101u, 0u);    \
  }
__COCLPY_SIMD_SUM(s2, short, __dp2a_lo)
__COCLPY_SIMD_SUM(u2, unsigned short, __dp2a_lo)
__COCLPY_SIMD_SUM(s4, signed char, __dp4a)
__COCLPY_SIMD_SUM(u4, unsigned char, __dp4a)

#undef __COCLPY_SIMD_SUM
#undef __COCLPY_SIMD_ORDER
#undef __COCLPY_SIMD_SIGNS
#undef __COCLPY_SIMD_WHOLE
#undef __COCLPY_SIMD
#undef __COCLPY_SIMD_1
#undef __COCLPY_SIMD_OF

// These run on the host too. `better` is the extreme of two words, and `add` is their sum.
#define __COCLPY_FUSED(extreme, kind, T, better, add)               \
  template <class = void>                                           \
  __COCLPY_HOST_DEVICE T __vi##extreme##3_##kind(T a, T b, T c) {   \
    return better(better(a, b), c);                                 \
  }                                                                 \
  template <class = void>                                           \
  __COCLPY_HOST_DEVICE T __viadd##extreme##_##kind(T a, T b, T c) { \
    return better((T)add(a, b), c);                                 \
  }
#define __COCLPY_RECTIFIED(extreme, kind, T, better, larger)               \
  template <class = void>                                                  \
  __COCLPY_HOST_DEVICE T __vi##extreme##_##kind##_relu(T a, T b) {         \
    return larger(better(a, b), 0);                                        \
  }                                                                        \
  template <class = void>                                                  \
  __COCLPY_HOST_DEVICE T __vi##extreme##3_##kind##_relu(T a, T b, T c) {   \
    return larger(__vi##extreme##3_##kind(a, b, c), 0);                    \
  }                                                                        \
  template <class = void>                                                  \
  __COCLPY_HOST_DEVICE T __viadd##extreme##_##kind##_relu(T a, T b, T c) { \
    return larger(__viadd##extreme##_##kind(a, b, c), 0);                  \
  }
#define __COCLPY_WRAPPING_SUM(a, b) ((unsigned)(a) + (unsigned)(b))
#define __COCLPY_EXTREME_OF_SIGN(extreme, sign, T)                                 \
  __COCLPY_FUSED(extreme, sign##32, T, extreme, __COCLPY_WRAPPING_SUM)             \
  __COCLPY_FUSED(extreme, sign##16x2, unsigned, __v##extreme##sign##2, __vadd2)    \
  template <class = void>                                                          \
  __COCLPY_HOST_DEVICE T __vib##extreme##_##sign##32(T a, T b, bool* first_wins) { \
    *first_wins = extreme(a, b) == a;                                              \
    return extreme(a, b);                                                          \
  }                                                                                \
  template <class = void>                                                          \
  __COCLPY_HOST_DEVICE unsigned __vib##extreme##_##sign##16x2(                     \
      unsigned a, unsigned b, bool* first_wins_high, bool* first_wins_low) {       \
    const unsigned best = __v##extreme##sign##2(a, b);                             \
    *first_wins_high = (best ^ a) >> 16 == 0;                                      \
    *first_wins_low = (best ^ a) << 16 == 0;                                       \
    return best;                                                                   \
  }
#define __COCLPY_EXTREME(extreme)                     \
  __COCLPY_EXTREME_OF_SIGN(extreme, s, int)           \
  __COCLPY_EXTREME_OF_SIGN(extreme, u, unsigned)      \
  __COCLPY_RECTIFIED(extreme, s32, int, extreme, max) \
  __COCLPY_RECTIFIED(extreme, s16x2, unsigned, __v##extreme##s2, __vmaxs2)
__COCLPY_EXTREME(max)
__COCLPY_EXTREME(min)

#undef __COCLPY_EXTREME
#undef __COCLPY_EXTREME_OF_SIGN
#undef __COCLPY_WRAPPING_SUM
#undef __COCLPY_RECTIFIED
#undef __COCLPY_FUSED
