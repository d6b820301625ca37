// Asynchronous copies into shared memory. Ours finish at once, so there is nothing to wait for.
#ifndef _CUDA_PIPELINE_PRIMITIVES_H_
#define _CUDA_PIPELINE_PRIMITIVES_H_

#include "cuda_runtime.h"

#if defined(__CUDA__)

// `size` is 4, 8 or 16, and both addresses are aligned to it. The last `zeros` bytes are not read.
__COCLPY_DEVICE void __pipeline_memcpy_async(void* to, const void* from, size_t size,
                                             size_t zeros = 0) {
  if (zeros != 0) {
    for (size_t i = 0; i < size; ++i)
      ((char*)to)[i] = i + zeros < size ? ((const char*)from)[i] : 0;
  } else if (size == 16) {
    *(uint4*)to = *(const uint4*)from;
  } else if (size == 8) {
    *(uint2*)to = *(const uint2*)from;
  } else {
    *(unsigned*)to = *(const unsigned*)from;
  }
}
__COCLPY_DEVICE void __pipeline_commit() {}
__COCLPY_DEVICE void __pipeline_wait_prior(size_t) {}

#endif
#endif
