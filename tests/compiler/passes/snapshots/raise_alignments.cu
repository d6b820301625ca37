__global__ void stage(const int4 *in, short *out) {
  __shared__ short tile[256];
  *(int4 *)&tile[8 * threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  out[threadIdx.x] = tile[threadIdx.x];
}
