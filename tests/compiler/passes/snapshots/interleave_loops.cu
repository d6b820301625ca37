// flags: --target cpu
__global__ void fill(int *data, int count) {
  for (int i = threadIdx.x; i < count; i += blockDim.x) data[i] = i;
}
