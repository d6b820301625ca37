// A 16-bit floating-point type, its pair, and their conversions. See sixteen_bits.inc.

struct __align__(2) ONE {
 protected:
  unsigned short __x;

 public:
  ONE() = default;
  HOST_DEVICE constexpr ONE(const RAW_ONE& raw) : __x(raw.x) {}
  HOST_DEVICE ONE& operator=(const RAW_ONE& raw) { return __x = raw.x, *this; }
  HOST_DEVICE volatile ONE& operator=(const RAW_ONE& raw) volatile {
    __x = raw.x;
    return *this;
  }
  HOST_DEVICE volatile ONE& operator=(const volatile RAW_ONE& raw) volatile {
    __x = raw.x;
    return *this;
  }
  HOST_DEVICE operator RAW_ONE() const { return {__x}; }
  HOST_DEVICE operator RAW_ONE() const volatile { return {__x}; }

  // From the other 16-bit type.
  typedef FORMAT __format;
  template <class Other, class Format = typename Other::__format>
  explicit HOST_DEVICE ONE(Other other)
      : __x(FORMAT::narrow(Format::widen(__coclpy::bit_cast<unsigned short>(other)))) {}

#if __COCLPY_WITH_CONVERSIONS
#define __COCLPY_FROM(T, bits)        \
  HOST_DEVICE ONE(T x) : __x(bits) {} \
  HOST_DEVICE ONE& operator=(T x) { return __x = bits, *this; }
#define __COCLPY_TO(T) \
  HOST_DEVICE operator T() const { return __coclpy::saturating_cast<T>(FORMAT::widen(__x)); }
#define __COCLPY_BOTH_WAYS(T) __COCLPY_FROM(T, __coclpy::nearest<FORMAT>(x)) __COCLPY_TO(T)
  __COCLPY_FROM(float, FORMAT::narrow(x))
  __COCLPY_FROM(double, FORMAT::round(x, __coclpy::Rounding::rn))
  __COCLPY_BOTH_WAYS(short) __COCLPY_BOTH_WAYS(unsigned short)
  __COCLPY_BOTH_WAYS(int) __COCLPY_BOTH_WAYS(unsigned)
  __COCLPY_BOTH_WAYS(long) __COCLPY_BOTH_WAYS(unsigned long)
  __COCLPY_BOTH_WAYS(long long) __COCLPY_BOTH_WAYS(unsigned long long)
  __COCLPY_TO(char) __COCLPY_TO(signed char) __COCLPY_TO(unsigned char)
  HOST_DEVICE operator float() const { return FORMAT::widen(__x); }
  HOST_DEVICE constexpr operator bool() const { return (__x & 0x7fff) != 0; }
#undef __COCLPY_BOTH_WAYS
#undef __COCLPY_TO
#undef __COCLPY_FROM
#endif
};

struct __align__(4) TWO {
  ONE x, y;

  TWO() = default;
  HOST_DEVICE constexpr TWO(const ONE& low, const ONE& high) : x(low), y(high) {}
  HOST_DEVICE TWO(const RAW_TWO& raw) : x(RAW_ONE{raw.x}), y(RAW_ONE{raw.y}) {}
  HOST_DEVICE TWO& operator=(const RAW_TWO& raw) { return *this = TWO(raw); }
  HOST_DEVICE operator RAW_TWO() const { return __coclpy::bit_cast<RAW_TWO>(*this); }
};

namespace __coclpy {
HOST_DEVICE unsigned short bits_of(ONE a) { return bit_cast<unsigned short>(a); }
HOST_DEVICE unsigned bits_of(TWO a) { return bit_cast<unsigned>(a); }
HOST_DEVICE float widen(ONE a) { return FORMAT::widen(bits_of(a)); }
}  // namespace __coclpy

HOST_DEVICE short NAME(__, _as_short)(ONE a) { return (short)BITS(a); }
HOST_DEVICE unsigned short NAME(__, _as_ushort)(ONE a) { return BITS(a); }
HOST_DEVICE ONE NAME(__short_as_, )(short bits) { return AS_ONE(bits); }
HOST_DEVICE ONE NAME(__ushort_as_, )(unsigned short bits) { return AS_ONE(bits); }

HOST_DEVICE float NAME(__, 2float)(ONE a) { return WIDEN(a); }
HOST_DEVICE ONE NAME(__float2, )(float x) { return NARROW(x); }
HOST_DEVICE ONE NAME(__float2, _rn)(float x) { return NARROW(x); }
HOST_DEVICE ONE NAME(__double2, )(double x) {
  return AS_ONE(FORMAT::round(x, __coclpy::Rounding::rn));
}

#define __COCLPY_FROM(T, name, mode)                           \
  HOST_DEVICE ONE NAME(__##name##2, _##mode)(T x) {            \
    return AS_ONE(FORMAT::round(x, __coclpy::Rounding::mode)); \
  }
#define __COCLPY_TO(T, name, mode, whole)                 \
  HOST_DEVICE T NAME(__, 2##name##_##mode)(ONE a) {       \
    return __coclpy::saturating_cast<T>(whole(WIDEN(a))); \
  }
#define __COCLPY_DIRECTED(T, name) \
  __COCLPY_FROM(T, name, rz) __COCLPY_FROM(T, name, ru) __COCLPY_FROM(T, name, rd)
#define __COCLPY_BOTH_WAYS(T, name)                                                            \
  HOST_DEVICE ONE NAME(__##name##2, _rn)(T x) { return AS_ONE(__coclpy::nearest<FORMAT>(x)); } \
  __COCLPY_DIRECTED(T, name)                                                                   \
  __COCLPY_TO(T, name, rn, __builtin_rintf) __COCLPY_TO(T, name, rz, )                         \
  __COCLPY_TO(T, name, ru, __builtin_ceilf) __COCLPY_TO(T, name, rd, __builtin_floorf)
__COCLPY_DIRECTED(float, float)
__COCLPY_BOTH_WAYS(short, short) __COCLPY_BOTH_WAYS(unsigned short, ushort)
__COCLPY_BOTH_WAYS(int, int) __COCLPY_BOTH_WAYS(unsigned, uint)
__COCLPY_BOTH_WAYS(long long, ll) __COCLPY_BOTH_WAYS(unsigned long long, ull)
__COCLPY_TO(signed char, char, rz, ) __COCLPY_TO(unsigned char, uchar, rz, )
#undef __COCLPY_BOTH_WAYS
#undef __COCLPY_DIRECTED
#undef __COCLPY_TO
#undef __COCLPY_FROM

HOST_DEVICE TWO NAME(make_, 2)(ONE low, ONE high) { return TWO(low, high); }
HOST_DEVICE TWO NAME(__halves2, 2)(ONE low, ONE high) { return TWO(low, high); }
HOST_DEVICE TWO __COCLPY_BROADCAST(ONE a) { return TWO(a, a); }
HOST_DEVICE TWO NAME(__floats2, 2_rn)(float low, float high) {
  return TWO(NARROW(low), NARROW(high));
}
HOST_DEVICE TWO NAME(__float2, 2_rn)(float x) { return TWO(NARROW(x), NARROW(x)); }
HOST_DEVICE TWO NAME(__float22, 2_rn)(float2 v) { return TWO(NARROW(v.x), NARROW(v.y)); }
HOST_DEVICE float2 NAME(__, 22float2)(TWO a) { return make_float2(WIDEN(a.x), WIDEN(a.y)); }
HOST_DEVICE float __low2float(TWO a) { return WIDEN(a.x); }
HOST_DEVICE float __high2float(TWO a) { return WIDEN(a.y); }
HOST_DEVICE ONE NAME(__low2, )(TWO a) { return a.x; }
HOST_DEVICE ONE NAME(__high2, )(TWO a) { return a.y; }
HOST_DEVICE TWO NAME(__low2, 2)(TWO a) { return TWO(a.x, a.x); }
HOST_DEVICE TWO NAME(__high2, 2)(TWO a) { return TWO(a.y, a.y); }
HOST_DEVICE TWO NAME(__lows2, 2)(TWO a, TWO b) { return TWO(a.x, b.x); }
HOST_DEVICE TWO NAME(__highs2, 2)(TWO a, TWO b) { return TWO(a.y, b.y); }
HOST_DEVICE TWO __lowhigh2highlow(TWO a) { return TWO(a.y, a.x); }
