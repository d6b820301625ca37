// flags: --target cpu
__global__ void tally(int *data) {
  int counts[400];
  counts[data[0]] = 1, counts[data[1]] = 2;
  __syncthreads();
  data[threadIdx.x] = counts[data[2]];
}
