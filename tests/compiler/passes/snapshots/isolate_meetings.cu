__global__ void relay(int *data) {
  data[threadIdx.x] = 1;
  __syncthreads();
  data[64 + threadIdx.x] = data[63 - threadIdx.x];
}
