__device__ int total;
__global__ void count() { atomicAdd(&total, 1); }
