// flags: --target cpu
__global__ void relay(int *data) {
  int first = data[threadIdx.x];
  __syncthreads();
  data[63 - threadIdx.x] = first;
  __syncthreads();
  int second = data[threadIdx.x];
  __syncthreads();
  data[threadIdx.x ^ 1] = second;
}
