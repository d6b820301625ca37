// threadIdx, blockIdx, blockDim, gridDim and warpSize.
#ifndef __DEVICE_LAUNCH_PARAMETERS_H__
#define __DEVICE_LAUNCH_PARAMETERS_H__

#include "vector_types.h"

#if defined(__CUDA__)

#define __COCLPY_AXIS(axis, source)                           \
  __declspec(property(get = __get_##axis)) unsigned int axis; \
  static __COCLPY_DEVICE unsigned int __get_##axis() {        \
    return __nvvm_read_ptx_sreg_##source##_##axis();          \
  }

// Variables rather than macros, since host code commonly names its own `blockDim` and `gridDim`.
#define __COCLPY_BUILTIN_VARIABLE(name, source)                       \
  struct __coclpy_##name {                                            \
    __COCLPY_AXIS(x, source)                                          \
    __COCLPY_AXIS(y, source)                                          \
    __COCLPY_AXIS(z, source)                                          \
    __COCLPY_DEVICE operator uint3() const { return uint3{x, y, z}; } \
    __COCLPY_DEVICE operator dim3() const { return dim3(x, y, z); }   \
  };                                                                  \
  static constexpr __coclpy_##name name __attribute__((unused)) = {};

__COCLPY_BUILTIN_VARIABLE(threadIdx, tid)
__COCLPY_BUILTIN_VARIABLE(blockIdx, ctaid)
__COCLPY_BUILTIN_VARIABLE(blockDim, ntid)
__COCLPY_BUILTIN_VARIABLE(gridDim, nctaid)
#undef __COCLPY_BUILTIN_VARIABLE
#undef __COCLPY_AXIS

static constexpr int warpSize __attribute__((unused)) = 32;

#else

// Declared only, so that editors and host compilers can parse device code.
extern const uint3 threadIdx, blockIdx;
extern const dim3 blockDim, gridDim;
extern const int warpSize;

#endif

#endif
