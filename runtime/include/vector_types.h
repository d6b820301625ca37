// char1 to double4 with CUDA's sizes and alignments, and dim3.
#ifndef __VECTOR_TYPES_H__
#define __VECTOR_TYPES_H__

#include "host_defines.h"

// Applies X to each family's name and element type.
#define __COCLPY_VECTOR_FAMILIES(X)                                                              \
  X(char, signed char) X(uchar, unsigned char) X(short, short) X(ushort, unsigned short)         \
  X(int, int) X(uint, unsigned int) X(long, long) X(ulong, unsigned long) X(longlong, long long) \
  X(ulonglong, unsigned long long) X(float, float) X(double, double)

#define __COCLPY_VECTOR_TYPES(name, T)                                 \
  typedef struct name##1 { T x; } name##1;                             \
  typedef struct __align__(2 * sizeof(T)) name##2 { T x, y; } name##2; \
  typedef struct name##3 { T x, y, z; } name##3;                       \
  typedef struct __align__(sizeof(T) < 4 ? 4 * sizeof(T) : 16) name##4 { T x, y, z, w; } name##4;
__COCLPY_VECTOR_FAMILIES(__COCLPY_VECTOR_TYPES)
#undef __COCLPY_VECTOR_TYPES

typedef struct dim3 {
  unsigned int x, y, z;
#ifdef __cplusplus
  __COCLPY_HOST_DEVICE constexpr dim3(unsigned int __x = 1, unsigned int __y = 1,
                                      unsigned int __z = 1)
      : x(__x), y(__y), z(__z) {}
  __COCLPY_HOST_DEVICE constexpr dim3(uint3 __v) : x(__v.x), y(__v.y), z(__v.z) {}
  __COCLPY_HOST_DEVICE constexpr operator uint3() const { return uint3{x, y, z}; }
#endif
} dim3;

#endif
