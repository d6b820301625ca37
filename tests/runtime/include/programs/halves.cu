// Conversions, arithmetic and comparisons of half and bfloat16, and the 8-bit formats.
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>

#include "digest.h"

#define MODES(X, name, x) X(name##_rn(x)) X(name##_rz(x)) X(name##_ru(x)) X(name##_rd(x))
#define RELATION(X, name) \
  X(__h##name(a, b)) X(__h##name##2(p, q)) X(__hb##name##2(p, q)) X(__h##name##2_mask(p, q))
#define OPERATIONS(X, format)                                                                   \
  X(__##format##2float(a)) MODES(X, __float2##format, real) X(__double2##format(precise))       \
  MODES(X, __##format##2int, a) MODES(X, __##format##2ushort, a) X(__##format##2short_rn(a))    \
  X(__##format##2ll_rz(a)) X(__##format##2ull_ru(a)) X(__##format##2uint_rd(a))                 \
  MODES(X, __int2##format, whole) X(__ull2##format##_rn(whole)) X(__short2##format##_rz(whole)) \
  X((signed char)a) X((unsigned char)a) X((int)a) X((bool)a) X(One(whole)) X(__nv_bfloat16(a))  \
  X(__hadd(a, b)) X(__hsub(a, b)) X(__hmul(a, b)) X(__hdiv(a, b)) X(__hfma(a, b, c))            \
  X(__hadd_sat(a, b)) X(__hmul_sat(a, b)) X(__hfma_sat(a, b, c)) X(__hfma_relu(a, b, c))        \
  X(__hneg(a)) X(__habs(a)) X(__hisinf(a)) X(__hisnan(a)) X(__hisnan2(p))                       \
  X(__hmax(a, b)) X(__hmin(a, b)) X(__hmax_nan(a, b)) X(__hmin2(p, q))                          \
  X(__hadd2(p, q)) X(__hsub2_sat(p, q)) X(p * q) X(__hfma2(p, q, p)) X(__hcmadd(p, q, q))       \
  X(-p) X(p != q) X(__highs2##format##2(p, q)) X(__##format##22float2(p).y)                     \
  RELATION(X, eq) RELATION(X, ne) RELATION(X, ltu) X(__hequ(a, b)) X(__hge(a, b)) X(a != b)     \
  X(hceil(a)) X(hrint(a)) X(h2floor(p)) X(htrunc(a))

#define KERNEL(format, Type)                                                                  \
  __global__ void format##_operations(const u32* in, u64* out, int count) {                   \
    using One = Type;                                                                         \
    const int i = blockIdx.x * blockDim.x + threadIdx.x;                                      \
    const One a = __ushort_as_##format(in[i]), b = __ushort_as_##format(in[count + i]);       \
    const One c = __ushort_as_##format(in[2 * count + i]);                                    \
    const Type##2 p(a, b), q(b, c);                                                           \
    const float real = __uint_as_float(__float_as_uint(a) ^ in[i] >> 16 >> i % 16 << i % 16); \
    const double precise = __longlong_as_double(__double_as_longlong(real) ^ i % 2);          \
    const int whole = int(in[i]) >> i % 32;                                                   \
    OPERATIONS(EVALUATE, format)                                                              \
  }
KERNEL(half, __half)
KERNEL(bfloat16, __nv_bfloat16)

#define BYTES_OF(X, kind, Type)                                                                    \
  X(__nv_cvt_float_to_fp8(real, __NV_NOSAT, kind)) X(Type(real).__x) X(Type(int(in[i]) >> 22).__x) \
  X(__nv_cvt_fp8_to_halfraw(in[i], kind).x) X(float(Type(real)))
#define BYTES(X)                                                                               \
  BYTES_OF(X, __NV_E4M3, __nv_fp8_e4m3)                                                        \
  BYTES_OF(X, __NV_E5M2, __nv_fp8_e5m2) X(__nv_fp8x4_e4m3(make_float4(real, 1, -real, 3)).__x) \
      X(float2(__nv_fp8x2_e5m2(make_float2(2, real))).y)

__global__ void bytes(const u32* in, u64* out, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const float real = __ushort_as_half(in[i]);
  BYTES(EVALUATE)
}

int main() {
  const int count = 512;
  u32* in = operands({0, 0x8000, 1, 0x83ff, 0x3c00, 0xbc00, 0x4100, 0x7bff, 0x7c00, 0xfc00, 0xfe00},
                     count);
  report({OPERATIONS(NAME, half)}, count,
         [&](u64* out) { half_operations<<<4, 128>>>(in, out, count); });
  report({BYTES(NAME)}, count, [&](u64* out) { bytes<<<4, 128>>>(in, out, count); });
  in = operands({0, 0x8000, 1, 0x807f, 0x3f80, 0xbf80, 0x4020, 0x7f7f, 0x7f80, 0xff80, 0xffc0},
                count);
  report({OPERATIONS(NAME, bfloat16)}, count,
         [&](u64* out) { bfloat16_operations<<<4, 128>>>(in, out, count); });
  const __half sum = __float2half(0.1f) + __half(3);
  printf("host %a %a %a\n", float(sum), float(__nv_bfloat16(0.1)), float(__float2half(1e-7f)));
}
