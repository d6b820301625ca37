// Volta's m8n8k4 product in each layout, with float and half sums.
#include <cuda_fp16.h>

#include <cstdio>

__device__ unsigned pair(int seed) {
  const half2 both = __floats2half2_rn(seed * 7 % 11 - 5, seed * 5 % 13 - 6);
  return reinterpret_cast<const unsigned&>(both);
}

#define MULTIPLY(layouts)                                                                                   \
  asm volatile("mma.sync.aligned.m8n8k4." layouts ".f32.f16.f16.f32 {%0,%1,%2,%3,%4,%5,%6,%7}, {%8,%9}, "   \
               "{%10,%11}, {%0,%1,%2,%3,%4,%5,%6,%7};"                                                      \
               : "+f"(f[0]), "+f"(f[1]), "+f"(f[2]), "+f"(f[3]), "+f"(f[4]), "+f"(f[5]), "+f"(f[6]), "+f"(f[7]) \
               : "r"(a0), "r"(a1), "r"(b0), "r"(b1));                                                       \
  asm volatile("mma.sync.aligned.m8n8k4." layouts ".f16.f16.f16.f16 {%0,%1,%2,%3}, {%4,%5}, {%6,%7}, "      \
               "{%0,%1,%2,%3};"                                                                             \
               : "+r"(h[0]), "+r"(h[1]), "+r"(h[2]), "+r"(h[3]) : "r"(a0), "r"(a1), "r"(b0), "r"(b1));      \
  for (int i = 0; i < 8; ++i) {                                                                             \
    atomicAdd(sums, int(f[i]) * (8 * lane + i + 1));                                                        \
    atomicAdd(sums + 1, __half2int_rn(__ushort_as_half(h[i / 2] >> i % 2 * 16)) * (8 * lane + i + 1));      \
  }                                                                                                         \
  sums += 2

__global__ void multiply(int* sums) {
  const int lane = threadIdx.x;
  const unsigned a0 = pair(lane), a1 = pair(lane + 40), b0 = pair(3 * lane + 1), b1 = pair(2 * lane + 90);
  float f[8] = {1, 2, 3, 4, 5, 6, 7, 8};
  unsigned h[4] = {pair(1), pair(2), pair(3), pair(4)};
  MULTIPLY("row.col");
  MULTIPLY("col.row");
  MULTIPLY("row.row");
  MULTIPLY("col.col");
}

int main() {
  int *device, sums[8];
  cudaMalloc(&device, sizeof sums);
  cudaMemset(device, 0, sizeof sums);
  multiply<<<1, 32>>>(device);
  if (cudaMemcpy(sums, device, sizeof sums, cudaMemcpyDeviceToHost)) return 1;
  for (int i = 0; i < 8; i += 2) printf("%d %d\n", sums[i], sums[i + 1]);
}
