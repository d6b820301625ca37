// CUDA's double-precision math API and intrinsics. Each __coclpy_f64_ callee is a row of
// coclpy/intrinsics/doubles.py. Clang's builtins stand in where the optimiser can fold them.
#pragma once

#define COCLPY_F64 static inline __attribute__((device, always_inline))
#define COCLPY_F64_ROW extern "C" __attribute__((device, const, nothrow))

#define COCLPY_BUILTIN_1(name) \
    COCLPY_F64 double name(double x) { return __builtin_##name(x); }
#define COCLPY_BUILTIN_2(name) \
    COCLPY_F64 double name(double x, double y) { return __builtin_##name(x, y); }
#define COCLPY_CALL_1(Result, name, row, Operand)      \
    COCLPY_F64_ROW Result __coclpy_f64_##row(Operand); \
    COCLPY_F64 Result name(Operand x) { return __coclpy_f64_##row(x); }
#define COCLPY_CALL_2(name, row, First, Second)              \
    COCLPY_F64_ROW double __coclpy_f64_##row(First, Second); \
    COCLPY_F64 double name(First x, Second y) { return __coclpy_f64_##row(x, y); }
#define COCLPY_ROW_1(name) COCLPY_CALL_1(double, name, name, double)
#define COCLPY_ROW_2(name) COCLPY_CALL_2(name, name, double, double)

COCLPY_BUILTIN_1(fabs) COCLPY_BUILTIN_1(sqrt) COCLPY_BUILTIN_1(floor) COCLPY_BUILTIN_1(ceil)
COCLPY_BUILTIN_1(trunc) COCLPY_BUILTIN_1(round) COCLPY_BUILTIN_1(rint) COCLPY_BUILTIN_1(nearbyint)
COCLPY_BUILTIN_1(exp) COCLPY_BUILTIN_1(exp2) COCLPY_BUILTIN_1(log) COCLPY_BUILTIN_1(log2)
COCLPY_BUILTIN_1(log10) COCLPY_BUILTIN_1(sin) COCLPY_BUILTIN_1(cos) COCLPY_BUILTIN_1(tan)
COCLPY_BUILTIN_1(asin) COCLPY_BUILTIN_1(acos) COCLPY_BUILTIN_1(atan) COCLPY_BUILTIN_1(sinh)
COCLPY_BUILTIN_1(cosh) COCLPY_BUILTIN_1(tanh)
COCLPY_BUILTIN_2(copysign) COCLPY_BUILTIN_2(fmin) COCLPY_BUILTIN_2(fmax) COCLPY_BUILTIN_2(pow)
COCLPY_BUILTIN_2(atan2)

COCLPY_ROW_1(exp10) COCLPY_ROW_1(expm1) COCLPY_ROW_1(log1p) COCLPY_ROW_1(logb) COCLPY_ROW_1(sinpi)
COCLPY_ROW_1(cospi) COCLPY_ROW_1(asinh) COCLPY_ROW_1(acosh) COCLPY_ROW_1(atanh) COCLPY_ROW_1(cbrt)
COCLPY_ROW_1(rcbrt) COCLPY_ROW_1(rsqrt) COCLPY_ROW_1(erf) COCLPY_ROW_1(erfc) COCLPY_ROW_1(erfcx)
COCLPY_ROW_1(erfinv) COCLPY_ROW_1(erfcinv) COCLPY_ROW_1(normcdf) COCLPY_ROW_1(normcdfinv)
COCLPY_ROW_1(lgamma) COCLPY_ROW_1(tgamma) COCLPY_ROW_1(j0) COCLPY_ROW_1(j1) COCLPY_ROW_1(y0)
COCLPY_ROW_1(y1) COCLPY_ROW_1(cyl_bessel_i0) COCLPY_ROW_1(cyl_bessel_i1)
COCLPY_ROW_2(fmod) COCLPY_ROW_2(remainder) COCLPY_ROW_2(nextafter) COCLPY_ROW_2(hypot)
COCLPY_CALL_1(int, ilogb, ilogb, double)
COCLPY_CALL_2(ldexp, ldexp, double, int)
COCLPY_CALL_2(jn, jn, int, double)
COCLPY_CALL_2(yn, yn, int, double)

// Intrinsics with a rounding mode. Those that round to nearest are rows too, so that they are
// never contracted.
#define COCLPY_ROUNDED(mode)                                                                   \
    COCLPY_CALL_2(__dadd_##mode, add_##mode, double, double)                                   \
    COCLPY_CALL_2(__dmul_##mode, mul_##mode, double, double)                                   \
    COCLPY_CALL_2(__ddiv_##mode, div_##mode, double, double)                                   \
    COCLPY_CALL_1(double, __dsqrt_##mode, sqrt_##mode, double)                                 \
    COCLPY_CALL_1(float, __double2float_##mode, to_float_##mode, double)                       \
    COCLPY_CALL_1(int, __double2int_##mode, to_int_##mode, double)                             \
    COCLPY_CALL_1(unsigned, __double2uint_##mode, to_uint_##mode, double)                      \
    COCLPY_CALL_1(long long, __double2ll_##mode, to_long_##mode, double)                       \
    COCLPY_CALL_1(unsigned long long, __double2ull_##mode, to_ulong_##mode, double)            \
    COCLPY_CALL_1(double, __ll2double_##mode, from_long_##mode, long long)                     \
    COCLPY_CALL_1(double, __ull2double_##mode, from_ulong_##mode, unsigned long long)          \
    COCLPY_F64_ROW double __coclpy_f64_fma_##mode(double, double, double);                     \
    COCLPY_F64 double __fma_##mode(double x, double y, double z) {                             \
        return __coclpy_f64_fma_##mode(x, y, z);                                               \
    }                                                                                          \
    COCLPY_F64 double __dsub_##mode(double x, double y) { return __dadd_##mode(x, -y); }       \
    COCLPY_F64 double __drcp_##mode(double x) { return __ddiv_##mode(1.0, x); }
COCLPY_ROUNDED(rn) COCLPY_ROUNDED(rz) COCLPY_ROUNDED(ru) COCLPY_ROUNDED(rd)

COCLPY_F64 double __int2double_rn(int x) { return x; }
COCLPY_F64 double __uint2double_rn(unsigned x) { return x; }
COCLPY_F64 long long __double_as_longlong(double x) { return __builtin_bit_cast(long long, x); }
COCLPY_F64 double __longlong_as_double(long long x) { return __builtin_bit_cast(double, x); }
COCLPY_F64 int __double2hiint(double x) { return (int)(__double_as_longlong(x) >> 32); }
COCLPY_F64 int __double2loint(double x) { return (int)__double_as_longlong(x); }
COCLPY_F64 double __hiloint2double(int high, int low) {
    return __builtin_bit_cast(double, (unsigned long long)(unsigned)high << 32 | (unsigned)low);
}

COCLPY_F64 double fma(double x, double y, double z) { return __builtin_fma(x, y, z); }
COCLPY_F64 double fdivide(double x, double y) { return x / y; }
COCLPY_F64 double fdim(double x, double y) { return x <= y ? 0.0 : __dsub_rn(x, y); }
COCLPY_F64 double nan(const char*) { return __builtin_nan(""); }
COCLPY_F64 long long llrint(double x) { return __double2ll_rn(x); }
COCLPY_F64 long long llround(double x) { return __double2ll_rz(round(x)); }
COCLPY_F64 long lrint(double x) { return llrint(x); }
COCLPY_F64 long lround(double x) { return llround(x); }
COCLPY_F64 double scalbn(double x, int n) { return ldexp(x, n); }
COCLPY_F64 double scalbln(double x, long n) {
    return ldexp(x, n > 4096 ? 4096 : n < -4096 ? -4096 : (int)n);
}

COCLPY_F64 void sincos(double x, double* sine, double* cosine) {
    *sine = sin(x);
    *cosine = cos(x);
}
COCLPY_F64 void sincospi(double x, double* sine, double* cosine) {
    *sine = sinpi(x);
    *cosine = cospi(x);
}
COCLPY_F64 double modf(double x, double* whole) {
    *whole = trunc(x);
    return copysign(__builtin_isinf(x) ? 0.0 : __dsub_rn(x, trunc(x)), x);
}

COCLPY_F64_ROW double __coclpy_f64_frexp_fraction(double);
COCLPY_F64_ROW int __coclpy_f64_frexp_exponent(double);
COCLPY_F64 double frexp(double x, int* exponent) {
    *exponent = __coclpy_f64_frexp_exponent(x);
    return __coclpy_f64_frexp_fraction(x);
}
COCLPY_F64_ROW int __coclpy_f64_remquo_quotient(double, double);
COCLPY_F64 double remquo(double x, double y, int* quotient) {
    *quotient = __coclpy_f64_remquo_quotient(x, y);
    return remainder(x, y);
}

// A vector's length or its reciprocal, scaled by a power of two so that no square overflows.
COCLPY_F64 double __coclpy_length(int count, const double* values, bool reciprocal) {
    double largest = 0, sum = 0;
    for (int i = 0; i < count; i++) largest = fmax(largest, fabs(values[i]));
    if (__builtin_isinf(largest)) return reciprocal ? 0.0 : largest;
    double scale = largest > 0x1p400 ? 0x1p-600 : largest < 0x1p-400 ? 0x1p600 : 1.0;
    for (int i = 0; i < count; i++) sum = fma(values[i] * scale, values[i] * scale, sum);
    return reciprocal ? rsqrt(sum) * scale : sqrt(sum) / scale;
}
COCLPY_F64 double norm(int count, const double* values) {
    return __coclpy_length(count, values, false);
}
COCLPY_F64 double rnorm(int count, const double* values) {
    return __coclpy_length(count, values, true);
}
COCLPY_F64 double rhypot(double x, double y) {
    const double values[] = {x, y};
    return rnorm(2, values);
}
COCLPY_F64 double norm3d(double x, double y, double z) {
    const double values[] = {x, y, z};
    return norm(3, values);
}
COCLPY_F64 double rnorm3d(double x, double y, double z) {
    const double values[] = {x, y, z};
    return rnorm(3, values);
}
COCLPY_F64 double norm4d(double x, double y, double z, double w) {
    const double values[] = {x, y, z, w};
    return norm(4, values);
}
COCLPY_F64 double rnorm4d(double x, double y, double z, double w) {
    const double values[] = {x, y, z, w};
    return rnorm(4, values);
}

#undef COCLPY_ROUNDED
#undef COCLPY_ROW_2
#undef COCLPY_ROW_1
#undef COCLPY_CALL_2
#undef COCLPY_CALL_1
#undef COCLPY_BUILTIN_2
#undef COCLPY_BUILTIN_1
#undef COCLPY_F64_ROW
#undef COCLPY_F64
