// flags: --target cpu
__global__ void neighbour(int *data) { data[threadIdx.x] += __shfl_down_sync(~0u, data[threadIdx.x], 1); }
