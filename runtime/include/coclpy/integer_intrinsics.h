// Integer intrinsics, and SIMD on the bytes or halves of a word.
#pragma once
#pragma clang system_header

#include "../vector_types.h"

__COCLPY_DEVICE int __popc(unsigned x) { return __builtin_popcount(x); }
__COCLPY_DEVICE int __popcll(unsigned long long x) { return __builtin_popcountll(x); }
__COCLPY_DEVICE int __clz(int x) { return __builtin_clzg((unsigned)x, 32); }
__COCLPY_DEVICE int __clzll(long long x) { return __builtin_clzg((unsigned long long)x, 64); }
__COCLPY_DEVICE int __ffs(int x) { return __builtin_ffs(x); }
__COCLPY_DEVICE int __ffsll(long long x) { return __builtin_ffsll(x); }
__COCLPY_DEVICE unsigned __brev(unsigned x) { return __builtin_bitreverse32(x); }
__COCLPY_DEVICE unsigned long long __brevll(unsigned long long x) {
  return __builtin_bitreverse64(x);
}

// The position of the `offset`th set bit, counting up or down from `base`.
__COCLPY_DEVICE unsigned __fns(unsigned mask, unsigned base, int offset) {
  if (offset == 0) return mask >> base & 1 ? base : ~0u;
  const int step = offset > 0 ? 1 : -1;
  for (unsigned bit = base; bit < 32; bit += step)
    if (mask >> bit & 1 && (offset -= step) == 0) return bit;
  return ~0u;
}

__COCLPY_PURE unsigned __coclpy_byte_perm(unsigned, unsigned, unsigned);
__COCLPY_DEVICE unsigned __byte_perm(unsigned x, unsigned y, unsigned selector) {
  return __coclpy_byte_perm(x, y, selector & 0x7777);
}

__COCLPY_DEVICE unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift) {
  return __builtin_elementwise_fshl(high, low, shift);
}
__COCLPY_DEVICE unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift) {
  return __builtin_elementwise_fshr(high, low, shift);
}
__COCLPY_DEVICE unsigned __funnelshift_lc(unsigned low, unsigned high, unsigned shift) {
  return shift < 32 ? __funnelshift_l(low, high, shift) : low;
}
__COCLPY_DEVICE unsigned __funnelshift_rc(unsigned low, unsigned high, unsigned shift) {
  return shift < 32 ? __funnelshift_r(low, high, shift) : high;
}

#define __COCLPY_ROW(T, name)            \
  __COCLPY_PURE T __coclpy_##name(T, T); \
  __COCLPY_DEVICE T __##name(T x, T y) { return __coclpy_##name(x, y); }
__COCLPY_ROW(int, mulhi) __COCLPY_ROW(unsigned, umulhi)
__COCLPY_ROW(long long, mul64hi) __COCLPY_ROW(unsigned long long, umul64hi)
#undef __COCLPY_ROW

__COCLPY_DEVICE int __mul24(int x, int y) {
  return (unsigned)((int)((unsigned)x << 8) >> 8) * (unsigned)((int)((unsigned)y << 8) >> 8);
}
__COCLPY_DEVICE unsigned __umul24(unsigned x, unsigned y) {
  return (x & 0xffffff) * (y & 0xffffff);
}
__COCLPY_DEVICE unsigned __sad(int x, int y, unsigned z) {
  return z + (x > y ? (unsigned)x - y : (unsigned)y - x);
}
__COCLPY_DEVICE unsigned __usad(unsigned x, unsigned y, unsigned z) {
  return z + (x > y ? x - y : y - x);
}
__COCLPY_DEVICE int __hadd(int x, int y) { return (x & y) + ((x ^ y) >> 1); }
__COCLPY_DEVICE int __rhadd(int x, int y) { return (x | y) - ((x ^ y) >> 1); }
__COCLPY_DEVICE unsigned __uhadd(unsigned x, unsigned y) { return (x & y) + ((x ^ y) >> 1); }
__COCLPY_DEVICE unsigned __urhadd(unsigned x, unsigned y) { return (x | y) - ((x ^ y) >> 1); }

#define __COCLPY_DOT_PRODUCT(T, name, row, A, B)                             \
  __COCLPY_PURE T __coclpy_##row(T, T, T);                                   \
  __COCLPY_DEVICE T name(T a, T b, T c) { return __coclpy_##row(a, b, c); }  \
  __COCLPY_DEVICE T name(A a, B b, T c) {                                    \
    return name(__builtin_bit_cast(T, a), __builtin_bit_cast(T, b), c);      \
  }
__COCLPY_DOT_PRODUCT(int, __dp4a, dp4a_int, char4, char4)
__COCLPY_DOT_PRODUCT(int, __dp2a_lo, dp2a_lo_int, short2, char4)
__COCLPY_DOT_PRODUCT(int, __dp2a_hi, dp2a_hi_int, short2, char4)
__COCLPY_DOT_PRODUCT(unsigned, __dp4a, dp4a_uint, uchar4, uchar4)
__COCLPY_DOT_PRODUCT(unsigned, __dp2a_lo, dp2a_lo_uint, ushort2, uchar4)
__COCLPY_DOT_PRODUCT(unsigned, __dp2a_hi, dp2a_hi_uint, ushort2, uchar4)
#undef __COCLPY_DOT_PRODUCT

namespace __coclpy {

// Applies `operation` to each `Lane` of the words, widened to int, and packs the results.
template <class Lane, class Operation>
__COCLPY_DEVICE unsigned each_lane(unsigned a, unsigned b, Operation operation) {
  const unsigned bits = 8 * sizeof(Lane);
  unsigned packed = 0;
#pragma unroll
  for (unsigned at = 0; at < 32; at += bits)
    packed |= (operation((Lane)(a >> at), (Lane)(b >> at)) & ((1u << bits) - 1)) << at;
  return packed;
}

template <class Lane>
__COCLPY_DEVICE int saturate(int x) {
  const int span = 1 << 8 * sizeof(Lane), low = (Lane)-1 < 0 ? -span / 2 : 0;
  return x < low ? low : x >= low + span ? low + span - 1 : x;
}

}  // namespace __coclpy

// Templates, which cost nothing until they are called: this header is in every compile.
#define __COCLPY_SIMD_OF(name, Element, parameters, b, ...)                              \
  template <class Lane = Element>                                                        \
  __COCLPY_DEVICE unsigned name parameters {                                             \
    return __coclpy::each_lane<Lane>(a, b, [](int x, int y) __attribute__((nodebug)) {   \
      return (int)(__VA_ARGS__);                                                         \
    });                                                                                  \
  }
#define __COCLPY_SIMD_1(name, ...)                                      \
  __COCLPY_SIMD_OF(name##2, short, (unsigned a), 0, __VA_ARGS__)        \
  __COCLPY_SIMD_OF(name##4, signed char, (unsigned a), 0, __VA_ARGS__)
#define __COCLPY_SIMD(name, sign, ...)                                              \
  __COCLPY_SIMD_OF(name##2, sign short, (unsigned a, unsigned b), b, __VA_ARGS__)   \
  __COCLPY_SIMD_OF(name##4, sign char, (unsigned a, unsigned b), b, __VA_ARGS__)
#define __COCLPY_SIMD_SIGNS(name, suffix, ...)        \
  __COCLPY_SIMD(name##s##suffix, signed, __VA_ARGS__) \
  __COCLPY_SIMD(name##u##suffix, unsigned, __VA_ARGS__)
#define __COCLPY_SIMD_ORDER(name, operator)              \
  __COCLPY_SIMD_SIGNS(__vcmp##name, , -(x operator y))   \
  __COCLPY_SIMD_SIGNS(__vset##name, , x operator y)

__COCLPY_SIMD_1(__vabs, x < 0 ? -x : x)
__COCLPY_SIMD_1(__vabsss, __coclpy::saturate<Lane>(x < 0 ? -x : x))
__COCLPY_SIMD_1(__vneg, -x)
__COCLPY_SIMD_1(__vnegss, __coclpy::saturate<Lane>(-x))
__COCLPY_SIMD(__vadd, unsigned, x + y)
__COCLPY_SIMD(__vsub, unsigned, x - y)
__COCLPY_SIMD(__vhaddu, unsigned, (x + y) >> 1)
__COCLPY_SIMD(__vcmpeq, unsigned, -(x == y))
__COCLPY_SIMD(__vcmpne, unsigned, -(x != y))
__COCLPY_SIMD(__vseteq, unsigned, x == y)
__COCLPY_SIMD(__vsetne, unsigned, x != y)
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

#define __COCLPY_SIMD_SUM(suffix, Element, dot)                         \
  template <class Lane = Element>                                       \
  __COCLPY_DEVICE unsigned __vsad##suffix(unsigned a, unsigned b) {     \
    return dot(__vabsdiff##suffix<Lane>(a, b), 0x01010101u, 0u);        \
  }
__COCLPY_SIMD_SUM(s2, short, __dp2a_lo)
__COCLPY_SIMD_SUM(u2, unsigned short, __dp2a_lo)
__COCLPY_SIMD_SUM(s4, signed char, __dp4a)
__COCLPY_SIMD_SUM(u4, unsigned char, __dp4a)

#undef __COCLPY_SIMD_SUM
#undef __COCLPY_SIMD_ORDER
#undef __COCLPY_SIMD_SIGNS
#undef __COCLPY_SIMD
#undef __COCLPY_SIMD_1
#undef __COCLPY_SIMD_OF
