// Conversions and arithmetic on the bits of floating-point formats narrower than float.
#pragma once

#include "bits.h"

#if defined(__CUDA_ARCH__)
__COCLPY_PURE float __coclpy_half_to_float(unsigned short);
__COCLPY_PURE unsigned short __coclpy_float_to_half(float);
__COCLPY_PURE unsigned short __coclpy_float_to_bfloat16(float);
#define __COCLPY_ARITHMETIC_ROWS(kind, Bits)                   \
  __COCLPY_PURE Bits __coclpy_##kind##_add(Bits, Bits);         \
  __COCLPY_PURE Bits __coclpy_##kind##_mul(Bits, Bits);         \
  __COCLPY_PURE Bits __coclpy_##kind##_fma(Bits, Bits, Bits);   \
  __COCLPY_PURE Bits __coclpy_##kind##_fusible_add(Bits, Bits); \
  __COCLPY_PURE Bits __coclpy_##kind##_fusible_sub(Bits, Bits); \
  __COCLPY_PURE Bits __coclpy_##kind##_fusible_mul(Bits, Bits);
__COCLPY_ARITHMETIC_ROWS(half, unsigned short)
__COCLPY_ARITHMETIC_ROWS(half2, unsigned)
__COCLPY_ARITHMETIC_ROWS(bfloat16, unsigned short)
__COCLPY_ARITHMETIC_ROWS(bfloat162, unsigned)
#undef __COCLPY_ARITHMETIC_ROWS
#endif

namespace __coclpy {

// A number taken apart: `magnitude` times 2 to the `exponent`, unless it is not finite.
struct Unpacked {
  unsigned long long magnitude;
  int exponent;
  bool negative, infinite, nan;
};

template <int exponent_bits, int fraction_bits>
__COCLPY_HOST_DEVICE Unpacked unpack_bits(unsigned long long bits) {
  const unsigned long long hidden = 1ull << fraction_bits, fraction = bits & (hidden - 1);
  const int top = (1 << exponent_bits) - 1, field = (int)(bits >> fraction_bits) & top;
  return {field ? hidden | fraction : fraction, (field ? field : 1) - top / 2 - fraction_bits,
          bits >> (exponent_bits + fraction_bits) != 0, field == top && !fraction,
          field == top && fraction};
}
__COCLPY_HOST_DEVICE Unpacked unpack(float x) { return unpack_bits<8, 23>(bit_cast<unsigned>(x)); }
__COCLPY_HOST_DEVICE Unpacked unpack(double x) {
  return unpack_bits<11, 52>(bit_cast<unsigned long long>(x));
}
template <class Integer>
__COCLPY_HOST_DEVICE Unpacked unpack(Integer x) {
  const bool negative = (Integer)-1 < 1 && (long long)x < 0;
  const unsigned long long bits = (unsigned long long)x;
  return {negative ? 0 - bits : bits, 0, negative, false, false};
}

// The bits of a finite number's magnitude, which pass the format's largest if it overflows.
template <int exponent_bits, int fraction_bits>
__COCLPY_HOST_DEVICE unsigned round_magnitude(Unpacked x, Rounding mode) {
  if (x.magnitude == 0) return 0;
  const int lowest = 2 - (1 << (exponent_bits - 1));
  const int leading = 63 - __builtin_clzll(x.magnitude) + x.exponent;
  const int binade = leading > lowest ? leading : lowest;
  const int dropped = binade - fraction_bits - x.exponent;
  const unsigned long long half = 1ull << 63;
  const unsigned long long kept = dropped <= 0   ? x.magnitude << -dropped
                                  : dropped < 64 ? x.magnitude >> dropped
                                                 : 0;
  const unsigned long long rest = dropped <= 0    ? 0
                                  : dropped <= 64 ? x.magnitude << (64 - dropped)
                                                  : 1;
  const bool up = mode == Rounding::rn ? rest > half - (kept & 1)
                                       : rest != 0 && rounds_away(mode, x.negative);
  return ((unsigned)(binade - lowest) << fraction_bits) + (unsigned)kept + up;
}

// What the two 16-bit formats share. `Format` adds the conversions from and to float.
template <class Format, int exponent_bits>
struct SixteenBits {
  typedef unsigned short Bits;
  enum : unsigned {
    fraction_bits = 15 - exponent_bits,
    sign = 0x8000,
    nan = 0x7fff,
    infinity = ((1 << exponent_bits) - 1) << fraction_bits,
    one = ((1 << (exponent_bits - 1)) - 1) << fraction_bits,
  };

  template <class Number>
  static __COCLPY_HOST_DEVICE Bits round(Number number, Rounding mode) {
    const Unpacked x = unpack(number);
    // The hardware keeps the sign and payload of a double's NaN, but not of a float's.
    if (x.nan && sizeof number < 8) return nan;
    if (x.nan) {
      const unsigned payload = (unsigned)(x.magnitude >> (52 - fraction_bits));
      return (Bits)((x.negative ? sign + 0 : 0) | infinity | 1 << (fraction_bits - 1) | payload);
    }
    const bool overflows = x.infinite || mode == Rounding::rn || rounds_away(mode, x.negative);
    const unsigned limit = overflows ? infinity + 0 : infinity - 1;
    const unsigned size =
        x.infinite ? limit : round_magnitude<exponent_bits, fraction_bits>(x, mode);
    return (Bits)((size < limit ? size : limit) | (x.negative ? sign + 0 : 0));
  }

  // A float has over twice their precision, so rounding through it changes no sum or product.
  // `may_fuse` lets a device round a product and a sum as one.
  static __COCLPY_HOST_DEVICE Bits add(Bits a, Bits b, bool /* may_fuse */) {
    return Format::narrow(Format::widen(a) + Format::widen(b));
  }
  static __COCLPY_HOST_DEVICE Bits sub(Bits a, Bits b, bool) { return add(a, b ^ sign, false); }
  static __COCLPY_HOST_DEVICE Bits mul(Bits a, Bits b, bool) {
    return Format::narrow(Format::widen(a) * Format::widen(b));
  }

  static __COCLPY_HOST_DEVICE unsigned pair(Bits low, Bits high) {
    return low | (unsigned)high << 16;
  }
#define __COCLPY_PAIRED(name)                                                           \
  static __COCLPY_HOST_DEVICE unsigned name##2(unsigned a, unsigned b, bool may_fuse) { \
    return pair(Format::name((Bits)a, (Bits)b, may_fuse),                               \
                Format::name((Bits)(a >> 16), (Bits)(b >> 16), may_fuse));              \
  }
  __COCLPY_PAIRED(add) __COCLPY_PAIRED(sub) __COCLPY_PAIRED(mul)
#undef __COCLPY_PAIRED
#if defined(__CUDA__)
  static __device__ Bits fma(Bits a, Bits b, Bits c);
  static __device__ unsigned fma2(unsigned a, unsigned b, unsigned c);
#endif
};

// The device's arithmetic. `fuses` is whether nvcc would fuse this kind of number.
#define __COCLPY_ON_DEVICE(kind, T, two, fuses, signs)                                           \
  static __COCLPY_HOST_DEVICE T add##two(T a, T b, bool may_fuse) {                              \
    return may_fuse && fuses ? __coclpy_##kind##_fusible_add(a, b) : __coclpy_##kind##_add(a, b); \
  }                                                                                              \
  static __COCLPY_HOST_DEVICE T sub##two(T a, T b, bool may_fuse) {                              \
    return may_fuse && fuses ? __coclpy_##kind##_fusible_sub(a, b) : add##two(a, b ^ signs, 0);  \
  }                                                                                              \
  static __COCLPY_HOST_DEVICE T mul##two(T a, T b, bool may_fuse) {                              \
    return may_fuse && fuses ? __coclpy_##kind##_fusible_mul(a, b) : __coclpy_##kind##_mul(a, b); \
  }                                                                                              \
  static __COCLPY_DEVICE T fma##two(T a, T b, T c) { return __coclpy_##kind##_fma(a, b, c); }

struct HalfFormat : SixteenBits<HalfFormat, 5> {
#if defined(__CUDA_ARCH__)
  static __COCLPY_HOST_DEVICE float widen(Bits a) { return __coclpy_half_to_float(a); }
  static __COCLPY_HOST_DEVICE Bits narrow(float x) { return __coclpy_float_to_half(x); }
  __COCLPY_ON_DEVICE(half, Bits, , __COCLPY_FUSES_HALF, 0x8000)
  __COCLPY_ON_DEVICE(half2, unsigned, 2, __COCLPY_FUSES_HALF, 0x80008000)
#else
  static __COCLPY_HOST_DEVICE float widen(Bits a) {
    const Unpacked x = unpack_bits<5, 10>(a);
    if (x.nan) return bit_cast<float>(0x7fffffff);
    const float unit = bit_cast<float>((x.exponent + 127) << 23);
    const float size = x.infinite ? __builtin_inff() : (float)x.magnitude * unit;
    return x.negative ? -size : size;
  }
  static __COCLPY_HOST_DEVICE Bits narrow(float x) { return round(x, Rounding::rn); }
#endif
};

struct Bfloat16Format : SixteenBits<Bfloat16Format, 8> {
  static __COCLPY_HOST_DEVICE float widen(Bits a) { return bit_cast<float>((unsigned)a << 16); }
  static __COCLPY_HOST_DEVICE Bits narrow(float x) {
#if defined(__CUDA_ARCH__)
    if (!__builtin_constant_p(x)) return __coclpy_float_to_bfloat16(x);
#endif
    const unsigned bits = bit_cast<unsigned>(x);
    return (Bits)((bits & 0x7fffffff) > 0x7f800000 ? nan + 0
                                                   : (bits + 0x7fff + (bits >> 16 & 1)) >> 16);
  }
#if defined(__CUDA_ARCH__)
  __COCLPY_ON_DEVICE(bfloat16, Bits, , __COCLPY_FUSES_BFLOAT16, 0x8000)
  __COCLPY_ON_DEVICE(bfloat162, unsigned, 2, __COCLPY_FUSES_BFLOAT16, 0x80008000)
#endif
};
#undef __COCLPY_ON_DEVICE

// An integer rounded to nearest: through a float where that is exact, which is quicker.
template <class Format, class Integer>
__COCLPY_HOST_DEVICE unsigned short nearest(Integer x) {
  const bool small = unpack(x).magnitude <= 1 << 24;
  return small ? Format::narrow((float)x) : Format::round(x, Rounding::rn);
}

// A float as an integer, truncated and saturated. NaN gives what NVIDIA's conversions give.
template <class Integer>
__COCLPY_HOST_DEVICE Integer saturating_cast(float x) {
  const bool is_signed = (Integer)-1 < 1;
  const unsigned long long top = 1ull << (8 * sizeof(Integer) - 1);
  const float limit = is_signed ? (float)top : 2 * (float)top;
  const Integer lowest = (Integer)(is_signed ? top : 0);
  if (x != x) return (Integer)(sizeof(Integer) == 8 ? top : 0);
  return x >= limit ? (Integer)~lowest : x > (float)lowest ? (Integer)x : lowest;
}

}  // namespace __coclpy
