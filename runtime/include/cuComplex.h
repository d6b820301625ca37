/* Complex numbers as float2 and double2, for C, C++ and device code. */
#pragma once
#define CU_COMPLEX_H_

#ifndef __CUDACC_RTC__
#include <math.h>
#endif

#include "host_defines.h"
#include "vector_types.h"

#ifdef __COCLPY_CUCOMPLEX_IS_CUPYS
#include "cupy/complex.cuh"
typedef complex<float> cuFloatComplex;
typedef complex<double> cuDoubleComplex;
#else
typedef float2 cuFloatComplex;
typedef double2 cuDoubleComplex;
#endif
typedef cuFloatComplex cuComplex;

#define COCLPY_COMPLEX_FUNCTION __host__ __device__ static __inline__

/* `f` is the suffix of the single-precision names, and empty for double. */
#define COCLPY_COMPLEX(Complex, Real, f)                                                      \
  COCLPY_COMPLEX_FUNCTION Complex make_##Complex(Real real, Real imaginary) {                 \
    Complex z;                                                                                \
    z.x = real, z.y = imaginary;                                                              \
    return z;                                                                                 \
  }                                                                                           \
  COCLPY_COMPLEX_FUNCTION Real cuCreal##f(Complex z) { return z.x; }                          \
  COCLPY_COMPLEX_FUNCTION Real cuCimag##f(Complex z) { return z.y; }                          \
  COCLPY_COMPLEX_FUNCTION Real cuCabs##f(Complex z) { return hypot##f(z.x, z.y); }            \
  COCLPY_COMPLEX_FUNCTION Complex cuConj##f(Complex z) { return make_##Complex(z.x, -z.y); }  \
  COCLPY_COMPLEX_FUNCTION Complex cuCadd##f(Complex a, Complex b) {                           \
    return make_##Complex(a.x + b.x, a.y + b.y);                                              \
  }                                                                                           \
  COCLPY_COMPLEX_FUNCTION Complex cuCsub##f(Complex a, Complex b) {                           \
    return make_##Complex(a.x - b.x, a.y - b.y);                                              \
  }                                                                                           \
  COCLPY_COMPLEX_FUNCTION Complex cuCmul##f(Complex a, Complex b) {                           \
    return make_##Complex(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);                      \
  }                                                                                           \
  COCLPY_COMPLEX_FUNCTION Complex cuCfma##f(Complex a, Complex b, Complex c) {                \
    return make_##Complex(a.x * b.x + c.x - a.y * b.y, a.x * b.y + c.y + a.y * b.x);          \
  }                                                                                           \
  /* Both are first scaled so that the divisor's square cannot overflow. */                   \
  COCLPY_COMPLEX_FUNCTION Complex cuCdiv##f(Complex a, Complex b) {                           \
    Real scale = 1 / (fabs##f(b.x) + fabs##f(b.y));                                           \
    Complex divisor = make_##Complex(b.x * scale, b.y * scale);                               \
    Complex top = cuCmul##f(make_##Complex(a.x * scale, a.y * scale), cuConj##f(divisor));    \
    Real inverse = 1 / (divisor.x * divisor.x + divisor.y * divisor.y);                       \
    return make_##Complex(top.x * inverse, top.y * inverse);                                  \
  }

COCLPY_COMPLEX(cuFloatComplex, float, f)
COCLPY_COMPLEX(cuDoubleComplex, double, )

COCLPY_COMPLEX_FUNCTION cuComplex make_cuComplex(float real, float imaginary) {
  return make_cuFloatComplex(real, imaginary);
}

COCLPY_COMPLEX_FUNCTION cuDoubleComplex cuComplexFloatToDouble(cuFloatComplex z) {
  return make_cuDoubleComplex(z.x, z.y);
}

COCLPY_COMPLEX_FUNCTION cuFloatComplex cuComplexDoubleToFloat(cuDoubleComplex z) {
  return make_cuFloatComplex((float)z.x, (float)z.y);
}

#undef COCLPY_COMPLEX
#undef COCLPY_COMPLEX_FUNCTION
