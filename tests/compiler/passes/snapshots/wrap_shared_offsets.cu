__global__ void before(int *out, unsigned step) {
  __shared__ int row[64];
  row[threadIdx.x] = threadIdx.x;
  __syncthreads();
  *out = (row + 32)[step];
}
