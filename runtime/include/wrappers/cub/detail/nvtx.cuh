// No profiler listens to CUB's ranges, and they are slow to compile.
#ifndef CCCL_DISABLE_NVTX
#define CCCL_DISABLE_NVTX
#endif

#include_next <cub/detail/nvtx.cuh>
