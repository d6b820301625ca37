template <class T>
__device__ int from_header() {
  __shared__ T one;
  if (threadIdx.x == 0) one.count = 10000;
  __syncthreads();
  return one.count;
}
