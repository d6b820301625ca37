// __nv_bfloat16 and __nv_bfloat162. They need no OpenCL extension.
#ifndef __CUDA_BF16_H__
#define __CUDA_BF16_H__
#define __CUDA_BF16_TYPES_EXIST__

#include "cuda_fp16.h"

#define __COCLPY_TYPE(suffix) __nv_bfloat16##suffix
#define __COCLPY_NAME(prefix, suffix) prefix##bfloat16##suffix
#define __COCLPY_BROADCAST __bfloat162bfloat162
#define __COCLPY_FORMAT __coclpy::Bfloat16Format
#ifdef __CUDA_NO_BFLOAT16_CONVERSIONS__
#define __COCLPY_WITH_CONVERSIONS 0
#else
#define __COCLPY_WITH_CONVERSIONS 1
#endif
#ifdef __CUDA_NO_BFLOAT16_OPERATORS__
#define __COCLPY_WITH_OPERATORS 0
#else
#define __COCLPY_WITH_OPERATORS 1
#endif
#ifdef __CUDA_NO_BFLOAT162_OPERATORS__
#define __COCLPY_WITH_PAIR_OPERATORS 0
#else
#define __COCLPY_WITH_PAIR_OPERATORS 1
#endif
#include "coclpy/sixteen_bits.inc"

#ifdef __cplusplus
typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;
#endif

#define CUDART_INF_BF16 __ushort_as_bfloat16(0x7f80)
#define CUDART_NAN_BF16 __ushort_as_bfloat16(0x7fff)
#define CUDART_MIN_DENORM_BF16 __ushort_as_bfloat16(0x0001)
#define CUDART_MAX_NORMAL_BF16 __ushort_as_bfloat16(0x7f7f)
#define CUDART_NEG_ZERO_BF16 __ushort_as_bfloat16(0x8000)
#define CUDART_ZERO_BF16 __ushort_as_bfloat16(0x0000)
#define CUDART_ONE_BF16 __ushort_as_bfloat16(0x3f80)

#endif
