extern "C" __global__ void warp_sum(const int* in, int* out) {
  int sum = in[threadIdx.x];
#pragma unroll 1
  for (int offset = 16; offset > 0; offset /= 2) sum += __shfl_down_sync(0xffffffff, sum, offset);
  if (threadIdx.x % 32 == 0) out[threadIdx.x / 32] = sum;
}
