// Integer, SIMD and single-precision functions that have one right answer, on edge values.
#include "digest.h"

#define LANES(X, name, ...) X(name##2(__VA_ARGS__)) X(name##4(__VA_ARGS__))
#define SIGNS(X, name, suffix) LANES(X, name##s##suffix, a, b) LANES(X, name##u##suffix, a, b)
#define ORDER(X, name) SIGNS(X, __vcmp##name, ) SIGNS(X, __vset##name, )
#define EXTREME(X, name)                                                                         \
  X(__vi##name##3_s32(a, b, c)) X(__vi##name##3_u16x2(a, b, c)) X(__vi##name##_s16x2_relu(a, b)) \
  X(__viadd##name##_u32(a, b, c)) X(__viadd##name##_s16x2_relu(a, b, c))                         \
  X(__vi##name##3_s32_relu(a, b, c)) X(__vib##name##_s32(a, b, &low)) X(low)                     \
  X(__vib##name##_u16x2(a, b, &high, &low)) X(2 * high + low)
#define INTEGERS(X)                                                                       \
  LANES(X, __vabs, a) LANES(X, __vabsss, a) LANES(X, __vneg, a) LANES(X, __vnegss, a)     \
  LANES(X, __vadd, a, b) LANES(X, __vsub, a, b) LANES(X, __vhaddu, a, b)                  \
  LANES(X, __vcmpeq, a, b) LANES(X, __vcmpne, a, b) LANES(X, __vseteq, a, b)              \
  LANES(X, __vsetne, a, b) SIGNS(X, __vadd, s) SIGNS(X, __vsub, s) SIGNS(X, __vabsdiff, ) \
  SIGNS(X, __vavg, ) SIGNS(X, __vmax, ) SIGNS(X, __vmin, ) SIGNS(X, __vsad, )             \
  ORDER(X, ge) ORDER(X, gt) ORDER(X, le) ORDER(X, lt) EXTREME(X, max) EXTREME(X, min)     \
  X(__fns(a, b & 31, int(c % 15) - 7)) X(__byte_perm(a, b, c)) X(abs(int(a)))             \
  X(__dp2a_hi(int(a), int(b), int(c))) X(__dp2a_lo(a, b, c)) X(min(int(a), b)) X(max(a, int(b)))

#define MODES(X, name, ...) \
  X(name##_rn(__VA_ARGS__)) \
  X(name##_rz(__VA_ARGS__)) X(name##_ru(__VA_ARGS__)) X(name##_rd(__VA_ARGS__))
#define FLOATS(X)                                                                             \
  MODES(X, __fadd, x, y) MODES(X, __fsub, x, y) MODES(X, __fmul, x, y) MODES(X, __fdiv, x, y) \
  MODES(X, __frcp, x) MODES(X, __fsqrt, x) MODES(X, __fmaf, x, y, z) X(__frsqrt_rn(x))        \
  MODES(X, __float2int, x) MODES(X, __float2uint, x) MODES(X, __float2ll, x)                  \
  MODES(X, __float2ull, x) MODES(X, __int2float, a) MODES(X, __uint2float, a)                 \
  MODES(X, __ll2float, wide) MODES(X, __ull2float, wide)                                      \
  X(__saturatef(x)) X(roundf(x)) X(nearbyintf(x)) X(lroundf(x)) X(llrintf(x)) X(logbf(x))     \
  X(ilogbf(x)) X(fdimf(x, y)) X(nextafterf(x, y)) X(fmodf(x, y)) X(remainderf(x, y))          \
  X(ldexpf(x, int(b % 600) - 300)) X(scalblnf(x, wide)) X(modff(x, &part)) X(part)            \
  X(frexpf(x, &power)) X(power) X(remquof(x, y, &power)) X(power)

__global__ void integers(const u32* in, u64* out, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const u32 a = in[i], b = in[count + i], c = in[2 * count + i];
  bool high, low;
  INTEGERS(EVALUATE)
}

__global__ void floats(const u32* in, u64* out, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const u32 a = in[i], b = in[count + i];
  const float x = __uint_as_float(a), y = __uint_as_float(b),
              z = __uint_as_float(in[2 * count + i]);
  const long long wide = (long long)((u64)a << 32 | b) >> i % 48;
  float part;
  int power;
  FLOATS(EVALUATE)
}

// Half are near 1, so that their sums and conversions are inexact.
u32 random_float() {
  const u32 word = random_word();
  return random_word() & 1 ? word : (word & 0x87ffffff) + 0x3e000000;
}

int main() {
  const int count = 512;
  u32* in =
      operands({0, 1, ~0u, 0x80000000, 0x7fffffff, 0x80ff7f00, 0x7f808000, 0x80008001}, count);
  report({INTEGERS(NAME)}, count, [&](u64* out) { integers<<<4, 128>>>(in, out, count); });
  in =
      operands({0, 0x80000000, 1, 0x807fffff, 0x00800000, 0x3f800000, 0xbf800000, 0x3effffff,
                0x40200000, 0x4f000000, 0xcf000000, 0x7f7fffff, 0x7f800000, 0xff800000, 0x7fc00000},
               count, random_float);
  report({FLOATS(NAME)}, count, [&](u64* out) { floats<<<4, 128>>>(in, out, count); });
}
