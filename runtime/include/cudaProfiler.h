/* With no profiler attached these calls do nothing in CUDA either. */
#ifndef __cuda_profiler_h__
#define __cuda_profiler_h__

#include "cuda.h"

static __inline__ CUresult cuProfilerStart(void) { return CUDA_SUCCESS; }
static __inline__ CUresult cuProfilerStop(void) { return CUDA_SUCCESS; }

#endif
