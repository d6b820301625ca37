__global__ void either(int *data, bool is_near) {
  __shared__ int near[32];
  (is_near ? near : data)[threadIdx.x] = 1;
  __syncthreads();
  data[32] = near[0];
}
