// Integer intrinsics: bits, products, averages and dot products.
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

#define __COCLPY_DOT_PRODUCT(T, name, row, A, B)                            \
  __COCLPY_PURE T __coclpy_##row(T, T, T);                                  \
  __COCLPY_DEVICE T name(T a, T b, T c) { return __coclpy_##row(a, b, c); } \
  __COCLPY_DEVICE T name(A a, B b, T c) {                                   \
    return name(__builtin_bit_cast(T, a), __builtin_bit_cast(T, b), c);     \
  }
__COCLPY_DOT_PRODUCT(int, __dp4a, dp4a_int, char4, char4)
__COCLPY_DOT_PRODUCT(int, __dp2a_lo, dp2a_lo_int, short2, char4)
__COCLPY_DOT_PRODUCT(int, __dp2a_hi, dp2a_hi_int, short2, char4)
__COCLPY_DOT_PRODUCT(unsigned, __dp4a, dp4a_uint, uchar4, uchar4)
__COCLPY_DOT_PRODUCT(unsigned, __dp2a_lo, dp2a_lo_uint, ushort2, uchar4)
__COCLPY_DOT_PRODUCT(unsigned, __dp2a_hi, dp2a_hi_uint, ushort2, uchar4)
#undef __COCLPY_DOT_PRODUCT
