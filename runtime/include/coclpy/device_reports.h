// printf, assert and traps in device code. The compiler turns them into records for the host.
#pragma once

#ifndef __CUDACC_RTC__
#include <assert.h>
#include <stddef.h>
#include <stdio.h>
#endif

#include "device_heap.h"

extern "C" {

__attribute__((device)) int printf(const char* format, ...);
__attribute__((device)) int vprintf(const char* format, const char* arguments);

// Merged calls would take their strings at run time.
__attribute__((device, noreturn, nomerge)) void __assertfail(const char* expression,
                                                             const char* file, unsigned line,
                                                             const char* function,
                                                             size_t character_size);

// What the C library's assert macro calls: glibc's and musl's, then Apple's.
__attribute__((device, always_inline, noreturn)) inline void __assert_fail(const char* expression,
                                                                           const char* file,
                                                                           unsigned line,
                                                                           const char* function) {
    __assertfail(expression, file, line, function, sizeof(char));
}

__attribute__((device, always_inline, noreturn)) inline void __assert_rtn(const char* function,
                                                                          const char* file,
                                                                          int line,
                                                                          const char* expression) {
    __assertfail(expression, file, line, function, sizeof(char));
}

}  // extern "C"

__attribute__((device, always_inline, noreturn)) inline void __trap() { __builtin_trap(); }
__attribute__((device, always_inline)) inline void __brkpt() { __builtin_trap(); }

namespace std {
using ::printf;
}
