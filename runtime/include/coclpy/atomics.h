// Atomic functions. All are relaxed, as in CUDA, and the block's are as strong as the plain.
#pragma once
#pragma clang system_header

#include "../vector_types.h"

// LLVM calls every atomic's scope the system's, so the compiler looks for PTX's word for it.
#define __COCLPY_SHARED_WITH_HOST asm volatile("// atom.sys")

#define __COCLPY_ALL_SCOPES(prefix, T, name, parameters, ...)       \
  prefix __COCLPY_DEVICE T name parameters { __VA_ARGS__; }         \
  prefix __COCLPY_DEVICE T name##_block parameters { __VA_ARGS__; } \
  prefix __COCLPY_DEVICE T name##_system parameters { __COCLPY_SHARED_WITH_HOST; __VA_ARGS__; }
#define __COCLPY_ATOMIC(T, name, builtin)               \
  __COCLPY_ALL_SCOPES(, T, name, (T* address, T value), \
                      return builtin(address, value, __ATOMIC_RELAXED))
#define __COCLPY_ATOMIC_CAS(T)                                                         \
  __COCLPY_ALL_SCOPES(, T, atomicCAS, (T* address, T expected, T desired),             \
                      __atomic_compare_exchange_n(address, &expected, desired, false,  \
                                                  __ATOMIC_RELAXED, __ATOMIC_RELAXED); \
                      return expected)
#define __COCLPY_ATOMIC_ORDER_AND_BITS(T)           \
  __COCLPY_ATOMIC(T, atomicMin, __atomic_fetch_min) \
  __COCLPY_ATOMIC(T, atomicMax, __atomic_fetch_max) \
  __COCLPY_ATOMIC(T, atomicAnd, __atomic_fetch_and) \
  __COCLPY_ATOMIC(T, atomicOr, __atomic_fetch_or)   \
  __COCLPY_ATOMIC(T, atomicXor, __atomic_fetch_xor)
#define __COCLPY_INTEGER_ATOMICS(T)                   \
  __COCLPY_ATOMIC(T, atomicAdd, __atomic_fetch_add)   \
  __COCLPY_ATOMIC(T, atomicExch, __atomic_exchange_n) \
  __COCLPY_ATOMIC_ORDER_AND_BITS(T)                   \
  __COCLPY_ATOMIC_CAS(T)

__COCLPY_INTEGER_ATOMICS(int)
__COCLPY_INTEGER_ATOMICS(unsigned)
__COCLPY_INTEGER_ATOMICS(unsigned long long)
__COCLPY_ATOMIC_ORDER_AND_BITS(long long)
__COCLPY_ATOMIC_CAS(unsigned short)
__COCLPY_ATOMIC(int, atomicSub, __atomic_fetch_sub)
__COCLPY_ATOMIC(unsigned, atomicSub, __atomic_fetch_sub)
__COCLPY_ATOMIC(float, atomicAdd, __atomic_fetch_add)

__COCLPY_ALL_SCOPES(, unsigned, atomicInc, (unsigned* address, unsigned limit),
                    return __scoped_atomic_fetch_uinc(address, limit, __ATOMIC_RELAXED,
                                                      __MEMORY_SCOPE_SYSTEM))
__COCLPY_ALL_SCOPES(, unsigned, atomicDec, (unsigned* address, unsigned limit),
                    return __scoped_atomic_fetch_udec(address, limit, __ATOMIC_RELAXED,
                                                      __MEMORY_SCOPE_SYSTEM))
__COCLPY_ALL_SCOPES(, float, atomicExch, (float* address, float value),
                    return __builtin_bit_cast(
                        float, atomicExch((unsigned*)address, __builtin_bit_cast(unsigned, value))))
// A template, so that the version which code for older GPUs defines itself wins.
__COCLPY_ALL_SCOPES(template <class = void>, double, atomicAdd, (double* address, double value),
                    return __atomic_fetch_add(address, value, __ATOMIC_RELAXED))
// As in CUDA, each element is atomic and the vector is not.
__COCLPY_ALL_SCOPES(template <class = void>, float2, atomicAdd, (float2* to, float2 v),
                    return {atomicAdd(&to->x, v.x), atomicAdd(&to->y, v.y)})
__COCLPY_ALL_SCOPES(template <class = void>, float4, atomicAdd, (float4* to, float4 v),
                    return {atomicAdd(&to->x, v.x), atomicAdd(&to->y, v.y),
                            atomicAdd(&to->z, v.z), atomicAdd(&to->w, v.w)})

#undef __COCLPY_INTEGER_ATOMICS
#undef __COCLPY_ATOMIC_ORDER_AND_BITS
#undef __COCLPY_ATOMIC_CAS
#undef __COCLPY_ATOMIC
#undef __COCLPY_ALL_SCOPES
