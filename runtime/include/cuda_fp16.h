// __half and __half2. They need no OpenCL extension.
#ifndef __CUDA_FP16_H__
#define __CUDA_FP16_H__
#define __CUDA_FP16_TYPES_EXIST__

#include "vector_functions.h"

#define __COCLPY_TYPE(suffix) __half##suffix
#define __COCLPY_NAME(prefix, suffix) prefix##half##suffix
#define __COCLPY_BROADCAST __half2half2
#define __COCLPY_FORMAT __coclpy::HalfFormat
#ifdef __CUDA_NO_HALF_CONVERSIONS__
#define __COCLPY_WITH_CONVERSIONS 0
#else
#define __COCLPY_WITH_CONVERSIONS 1
#endif
#ifdef __CUDA_NO_HALF_OPERATORS__
#define __COCLPY_WITH_OPERATORS 0
#else
#define __COCLPY_WITH_OPERATORS 1
#endif
#ifdef __CUDA_NO_HALF2_OPERATORS__
#define __COCLPY_WITH_PAIR_OPERATORS 0
#else
#define __COCLPY_WITH_PAIR_OPERATORS 1
#endif
#include "coclpy/sixteen_bits.inc"

#ifdef __cplusplus
typedef __half half, __nv_half, nv_half;
typedef __half2 half2, __nv_half2, nv_half2;
typedef __half_raw __nv_half_raw;
typedef __half2_raw __nv_half2_raw;
#endif

#define CUDART_INF_FP16 __ushort_as_half(0x7c00)
#define CUDART_NAN_FP16 __ushort_as_half(0x7fff)
#define CUDART_MIN_DENORM_FP16 __ushort_as_half(0x0001)
#define CUDART_MAX_NORMAL_FP16 __ushort_as_half(0x7bff)
#define CUDART_NEG_ZERO_FP16 __ushort_as_half(0x8000)
#define CUDART_ZERO_FP16 __ushort_as_half(0x0000)
#define CUDART_ONE_FP16 __ushort_as_half(0x3c00)

#endif
