__global__ void halves(int *out) {
  __shared__ int cells[128];
  cells[threadIdx.x] = threadIdx.x;
  asm volatile("bar.sync %0, 64;" : : "r"(1 + threadIdx.x / 64) : "memory");
  out[threadIdx.x] = cells[threadIdx.x ^ 63];
}
