__global__ void vote(int *x) { x[threadIdx.x] = __any_sync(~0u, x[threadIdx.x]); }
