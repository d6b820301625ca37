// Stands in front of CCCL's header of this name. No profiler listens to its ranges, and they are slow to compile.
#ifndef CCCL_DISABLE_NVTX
#define CCCL_DISABLE_NVTX
#endif

#include_next <cuda/__nvtx/nvtx.h>
