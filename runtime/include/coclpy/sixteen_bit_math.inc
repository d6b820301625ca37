// Arithmetic, comparisons and functions of a 16-bit type and its pair. See sixteen_bits.inc.

#define __COCLPY_PAIRED_1(where, name, pair_name) \
  where TWO pair_name(TWO a) { return TWO(name(a.x), name(a.y)); }
#define __COCLPY_PAIRED_2(name, pair_name) \
  HOST_DEVICE TWO pair_name(TWO a, TWO b) { return TWO(name(a.x, b.x), name(a.y, b.y)); }

HOST_DEVICE bool __hisnan(ONE a) { return (BITS(a) & 0x7fffu) > FORMAT::infinity; }
HOST_DEVICE int __hisinf(ONE a) {
  return (BITS(a) & 0x7fffu) != FORMAT::infinity ? 0 : BITS(a) >> 15 ? -1 : 1;
}
HOST_DEVICE ONE __hneg(ONE a) { return AS_ONE(__hisnan(a) ? 0x7fff : BITS(a) ^ 0x8000); }
HOST_DEVICE ONE __habs(ONE a) { return AS_ONE(__hisnan(a) ? 0x7fff : BITS(a) & 0x7fff); }
HOST_DEVICE ONE __hdiv(ONE a, ONE b) { return NARROW(WIDEN(a) / WIDEN(b)); }
__COCLPY_PAIRED_1(HOST_DEVICE, __hneg, __hneg2)
__COCLPY_PAIRED_1(HOST_DEVICE, __habs, __habs2)
__COCLPY_PAIRED_2(__hdiv, __h2div)

namespace __coclpy {
HOST_DEVICE ONE saturate(ONE a) {
  return AS_ONE(BITS(a) > FORMAT::infinity ? 0 : BITS(a) > FORMAT::one ? FORMAT::one + 0 : BITS(a));
}
HOST_DEVICE ONE rectify(ONE a) { return BITS(a) >> 15 ? AS_ONE(0) : a; }
__COCLPY_PAIRED_1(HOST_DEVICE, saturate, saturate)
__COCLPY_PAIRED_1(HOST_DEVICE, rectify, rectify)
}  // namespace __coclpy

#define __COCLPY_ARITHMETIC_OF(T, as, name)                                                    \
  HOST_DEVICE T __h##name(T a, T b) { return as(FORMAT::name(BITS(a), BITS(b), true)); }       \
  HOST_DEVICE T __h##name##_rn(T a, T b) { return as(FORMAT::name(BITS(a), BITS(b), false)); } \
  HOST_DEVICE T __h##name##_sat(T a, T b) { return __coclpy::saturate(__h##name(a, b)); }
#define __COCLPY_ARITHMETIC(name) \
  __COCLPY_ARITHMETIC_OF(ONE, AS_ONE, name) __COCLPY_ARITHMETIC_OF(TWO, AS_TWO, name##2)
__COCLPY_ARITHMETIC(add) __COCLPY_ARITHMETIC(sub) __COCLPY_ARITHMETIC(mul)

#define __COCLPY_TRUTH(condition) AS_ONE((condition) ? FORMAT::one + 0 : 0)
#define __COCLPY_COMPARISON(name, ...)                                                    \
  HOST_DEVICE bool __h##name(ONE first, ONE second) {                                     \
    const float a = WIDEN(first), b = WIDEN(second);                                      \
    return __VA_ARGS__;                                                                   \
  }                                                                                       \
  HOST_DEVICE bool __hb##name##2(TWO a, TWO b) {                                          \
    return __h##name(a.x, b.x) && __h##name(a.y, b.y);                                    \
  }                                                                                       \
  HOST_DEVICE TWO __h##name##2(TWO a, TWO b) {                                            \
    return TWO(__COCLPY_TRUTH(__h##name(a.x, b.x)), __COCLPY_TRUTH(__h##name(a.y, b.y))); \
  }                                                                                       \
  HOST_DEVICE unsigned __h##name##2_mask(TWO a, TWO b) {                                  \
    return __h##name(a.x, b.x) * 0xffffu | __h##name(a.y, b.y) * 0xffff0000u;             \
  }
__COCLPY_COMPARISON(eq, a == b) __COCLPY_COMPARISON(neu, a != b)
__COCLPY_COMPARISON(ne, a < b || a > b) __COCLPY_COMPARISON(equ, !(a < b || a > b))
__COCLPY_COMPARISON(lt, a < b) __COCLPY_COMPARISON(geu, !(a < b))
__COCLPY_COMPARISON(le, a <= b) __COCLPY_COMPARISON(gtu, !(a <= b))
__COCLPY_COMPARISON(gt, a > b) __COCLPY_COMPARISON(leu, !(a > b))
__COCLPY_COMPARISON(ge, a >= b) __COCLPY_COMPARISON(ltu, !(a >= b))
HOST_DEVICE TWO __hisnan2(TWO a) { return __hneu2(a, a); }

// `zeros` combines equal operands, so that -0 is less than 0.
#define __COCLPY_EXTREME(name, wins, zeros)                                  \
  HOST_DEVICE ONE name##_nan(ONE a, ONE b) {                                 \
    if (__hisnan(a) || __hisnan(b)) return AS_ONE(FORMAT::nan);              \
    return __heq(a, b) ? AS_ONE(BITS(a) zeros BITS(b)) : wins(a, b) ? a : b; \
  }                                                                          \
  HOST_DEVICE ONE name(ONE a, ONE b) {                                       \
    return name##_nan(__hisnan(a) ? b : a, __hisnan(b) ? a : b);             \
  }                                                                          \
  __COCLPY_PAIRED_2(name, name##2) __COCLPY_PAIRED_2(name##_nan, name##2_nan)
__COCLPY_EXTREME(__hmax, __hgt, &)
__COCLPY_EXTREME(__hmin, __hlt, |)

#define __COCLPY_OPERATOR(T, symbol, name)                                     \
  HOST_DEVICE T operator symbol(const T& a, const T& b) { return name(a, b); } \
  HOST_DEVICE T& operator symbol##=(T& a, const T& b) { return a = name(a, b); }
#define __COCLPY_STEP(T, symbol, name, one)                         \
  HOST_DEVICE T& operator symbol(T& a) { return a = name(a, one); } \
  HOST_DEVICE T operator symbol(T& a, int) {                        \
    const T old = a;                                                \
    return symbol a, old;                                           \
  }
#define __COCLPY_RELATION(T, symbol, name) \
  HOST_DEVICE bool operator symbol(const T& a, const T& b) { return name(a, b); }
#define __COCLPY_OPERATORS(T, two, both, divide, one)                              \
  __COCLPY_OPERATOR(T, +, __hadd##two) __COCLPY_OPERATOR(T, -, __hsub##two)        \
  __COCLPY_OPERATOR(T, *, __hmul##two) __COCLPY_OPERATOR(T, /, divide)             \
  __COCLPY_STEP(T, ++, __hadd##two, one) __COCLPY_STEP(T, --, __hsub##two, one)    \
  __COCLPY_RELATION(T, ==, both##eq##two) __COCLPY_RELATION(T, !=, both##neu##two) \
  __COCLPY_RELATION(T, <, both##lt##two) __COCLPY_RELATION(T, <=, both##le##two)   \
  __COCLPY_RELATION(T, >, both##gt##two) __COCLPY_RELATION(T, >=, both##ge##two)   \
  HOST_DEVICE T operator+(const T& a) { return a; }                                \
  HOST_DEVICE T operator-(const T& a) { return __hneg##two(a); }
#if __COCLPY_WITH_OPERATORS
__COCLPY_OPERATORS(ONE, , __h, __hdiv, AS_ONE(FORMAT::one))
#endif
#if __COCLPY_WITH_PAIR_OPERATORS
__COCLPY_OPERATORS(TWO, 2, __hb, __h2div, AS_TWO(FORMAT::one * 0x10001u))
#endif

#if defined(__CUDA__)

#define __COCLPY_FUSED(T, name, as, operation)                                              \
  __COCLPY_DEVICE T name(T a, T b, T c) {                                                   \
    return as(FORMAT::operation(BITS(a), BITS(b), BITS(c)));                                \
  }                                                                                         \
  __COCLPY_DEVICE T name##_sat(T a, T b, T c) { return __coclpy::saturate(name(a, b, c)); } \
  __COCLPY_DEVICE T name##_relu(T a, T b, T c) { return __coclpy::rectify(name(a, b, c)); }
__COCLPY_FUSED(ONE, __hfma, AS_ONE, fma)
__COCLPY_FUSED(TWO, __hfma2, AS_TWO, fma2)

// a * b + c on complex numbers.
__COCLPY_DEVICE TWO __hcmadd(TWO a, TWO b, TWO c) {
  return TWO(__hfma(__hneg(a.y), b.y, __hfma(a.x, b.x, c.x)),
             __hfma(a.y, b.x, __hfma(a.x, b.y, c.y)));
}

#define __COCLPY_FUNCTION(name, single)                                   \
  __COCLPY_DEVICE ONE h##name(ONE a) { return NARROW(single(WIDEN(a))); } \
  __COCLPY_PAIRED_1(__COCLPY_DEVICE, h##name, h2##name)
__COCLPY_FUNCTION(ceil, ceilf) __COCLPY_FUNCTION(floor, floorf) __COCLPY_FUNCTION(rint, rintf)
__COCLPY_FUNCTION(trunc, truncf) __COCLPY_FUNCTION(sqrt, sqrtf) __COCLPY_FUNCTION(rsqrt, rsqrtf)
__COCLPY_FUNCTION(rcp, __frcp_rn) __COCLPY_FUNCTION(sin, sinf) __COCLPY_FUNCTION(cos, cosf)
__COCLPY_FUNCTION(exp, expf) __COCLPY_FUNCTION(exp2, exp2f) __COCLPY_FUNCTION(exp10, exp10f)
__COCLPY_FUNCTION(log, logf) __COCLPY_FUNCTION(log2, log2f) __COCLPY_FUNCTION(log10, log10f)
__COCLPY_FUNCTION(tanh, tanhf)

__COCLPY_SHUFFLES_OF(ONE)
__COCLPY_SHUFFLES_OF(TWO)

// Templates, so that the versions which code for older GPUs defines itself win.
#define __COCLPY_ATOMIC_ADD(T, Word, as, add)                                   \
  template <class = void>                                                       \
  __COCLPY_DEVICE T atomicAdd(T* address, T value) {                            \
    for (Word seen = *(volatile Word*)address;;) {                              \
      const Word assumed = seen;                                                \
      seen = atomicCAS((Word*)address, assumed, BITS(add(as(assumed), value))); \
      if (seen == assumed) return as(seen);                                     \
    }                                                                           \
  }
__COCLPY_ATOMIC_ADD(ONE, unsigned short, AS_ONE, __hadd_rn)
__COCLPY_ATOMIC_ADD(TWO, unsigned, AS_TWO, __hadd2_rn)

#undef __COCLPY_ATOMIC_ADD
#undef __COCLPY_FUNCTION
#undef __COCLPY_FUSED
#endif

#undef __COCLPY_OPERATORS
#undef __COCLPY_RELATION
#undef __COCLPY_STEP
#undef __COCLPY_OPERATOR
#undef __COCLPY_EXTREME
#undef __COCLPY_COMPARISON
#undef __COCLPY_TRUTH
#undef __COCLPY_ARITHMETIC
#undef __COCLPY_ARITHMETIC_OF
#undef __COCLPY_PAIRED_2
#undef __COCLPY_PAIRED_1
