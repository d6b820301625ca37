__global__ void roots(int, unsigned long long *count, double *x) {
  x[threadIdx.x] = 0.5 - 2 * sqrt(x[threadIdx.x]);
  atomicAdd(count, 1);
}
