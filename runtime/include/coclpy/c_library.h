// The C library's headers that nvcc includes, and device versions of what needs their types.
#pragma once
#pragma clang system_header

// CUDA's traits see __device__ functions, but clang hides those from the host's templates.
// This brings libstdc++'s <type_traits>, and the definitions of what that declares.
#if __has_include(<bits/move.h>)
#include <bits/c++config.h>
#pragma clang force_cuda_host_device begin
#include <bits/move.h>
#pragma clang force_cuda_host_device end
#endif

#include "math_overloads.h"

#ifndef __CUDACC_RTC__
#include <assert.h>
#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <cmath>
#include <cstdlib>
#include <new>
#include <utility>
#endif

// The numbers of the classes are glibc's.
__COCLPY_DEVICE int fpclassify(float x) {
  return __builtin_fpclassify(0, 1, 4, 3, 2, x);
}
__COCLPY_DEVICE int fpclassify(double x) {
  return __builtin_fpclassify(0, 1, 4, 3, 2, x);
}

// CUDA gives the host this overload too.
template <class = void>
void sincos(float x, float* sine, float* cosine) {
  *sine = __builtin_sinf(x);
  *cosine = __builtin_cosf(x);
}

__COCLPY_DEVICE void* memcpy(void* to, const void* from, size_t bytes) {
  return __builtin_memcpy(to, from, bytes);
}
__COCLPY_DEVICE void* memset(void* to, int byte, size_t bytes) {
  return __builtin_memset(to, byte, bytes);
}

// The device's cycle counter, or 0 where it has none.
__COCLPY_EFFECT unsigned long long __coclpy_clock();

// Without a counter, time passes with each reading, so that a loop which waits for it ends.
__COCLPY_DEVICE long long clock64() {
  static unsigned readings;
  if (const unsigned long long cycles = __coclpy_clock()) return cycles;
  return 1024ll * __atomic_add_fetch(&readings, 1, __ATOMIC_RELAXED);
}
__COCLPY_DEVICE clock_t clock() { return clock64(); }

// CUDA allows the sleep to last no time at all.
__COCLPY_DEVICE void __nanosleep(unsigned) {}
