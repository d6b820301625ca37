// flags: --target minimal
__global__ void count(unsigned long long *total) { atomicAdd(total, 1); }
