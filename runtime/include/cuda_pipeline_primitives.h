// Asynchronous copies into shared memory.
#ifndef _CUDA_PIPELINE_PRIMITIVES_H_
#define _CUDA_PIPELINE_PRIMITIVES_H_

#include "cuda_runtime.h"

#if defined(__CUDA__)

// `size` is 4, 8 or 16, and both addresses are aligned to it. The last `zeros` bytes are not read.
__COCLPY_DEVICE void __pipeline_memcpy_async(void* to, const void* from, size_t size,
                                             size_t zeros = 0) {
#define __COCLPY_COPY(bytes)                                                          \
  asm volatile("cp.async.ca.shared.global [%0], [%1], " #bytes ", %2;" ::"l"(to), "l"(from), \
               "r"((unsigned)(size - zeros)) : "memory")
  if (size == 16) __COCLPY_COPY(16);
  else if (size == 8) __COCLPY_COPY(8);
  else __COCLPY_COPY(4);
#undef __COCLPY_COPY
}
__COCLPY_DEVICE void __pipeline_commit() { asm volatile("cp.async.commit_group;" ::: "memory"); }
__COCLPY_DEVICE void __pipeline_wait_prior(size_t pending) {
  asm volatile("cp.async.wait_group %0;" ::"r"((unsigned)pending) : "memory");
}

#endif
#endif
