// flags: --target intel
__global__ void swap(int *data) {
  __shared__ int row[32];
  row[threadIdx.x] = data[threadIdx.x];
  data[threadIdx.x] = row[threadIdx.x ^ 1];
}
