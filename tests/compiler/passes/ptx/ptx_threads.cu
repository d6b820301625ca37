// PTX that makes threads work together. ptx_threads.out is what an NVIDIA GPU printed.
#include <cuda_fp16.h>

#include "ptx_checks.h"

#define WARP_CHECKS(R)                                                                        \
  R("shfl.sync.bfly.b32 t|p, %1, 5, 0x1c1f, -1; selp.u32 %0, t, 7, p")                        \
  R("shfl.sync.down.b32 t|p, %1, 3, 20, -1; selp.u32 %0, t, 7, p")                            \
  R("shfl.sync.up.b32 %0, %1, %2, 0x1002, -1")                                                \
  R("shfl.sync.idx.b32 %0, %1, %2, 0x181f, -1")                                               \
  R("setp.lt.u32 p, %2, 68; vote.sync.all.pred p, p, -1; selp.u32 %0, 1, 0, p")               \
  R("setp.lt.u32 p, %2, 69; vote.sync.any.pred p, !p, -1; selp.u32 %0, 1, 0, p")              \
  R("setp.gt.u32 p, %2, 68; vote.sync.uni.pred p, p, -1; selp.u32 %0, 1, 0, p")               \
  R("match.any.sync.b32 %0, %2, -1")                                                          \
  R("setp.eq.u32 p, %2, 0; selp.u32 t, 1, 0, p; match.all.sync.b32 %0|p, t, -1")              \
  R("redux.sync.min.s32 %0, %1, -1")                                                          \
  R("setp.lt.u32 p, %2, 30; bar.red.popc.u32 %0, 0, p")                                       \
  R("setp.lt.u32 p, %2, 69; barrier.red.and.pred p, 1, p; selp.u32 %0, 1, 0, p")
#define CHECK(text)                                                                           \
  asm volatile("{ .reg .b32 t; .reg .pred p; " text "; }" : "=r"(word) : "r"(in.c), "r"(in.d)); \
  results.add(word);
#define NAME(text) text,

__global__ void warps(const Inputs* inputs, Results results) {
  const Inputs in = inputs[blockIdx.x * blockDim.x + threadIdx.x];
  u32 word;
  WARP_CHECKS(CHECK)
  asm volatile(".reg .u32 kept;");
  asm volatile("mul.lo.u32 kept, %0, 3;" ::"r"(in.a));
  if (in.d & 1) asm volatile("not.b32 kept, kept;");
  asm volatile("mov.u32 %0, kept;" : "=r"(word));
  results.add(word);
}

__device__ u32 window(const void* pointer) {
  u32 address;
  asm("{ .reg .u64 t; cvta.to.shared.u64 t, %1; cvt.u32.u64 %0, t; }" : "=r"(address) : "l"(pointer));
  return address;
}

__global__ void memory(const Inputs* inputs, Results results) {
  __shared__ uint4 tile[64];
  __shared__ u32 totals[4];
  __shared__ u64 barrier;
  const u32 i = threadIdx.x;
  const Inputs* in = inputs + blockIdx.x * 64 + i;
  if (i < 4) totals[i] = 0;
  if (i == 0) asm volatile("mbarrier.init.shared.b64 [%0], 64;" ::"r"(window(&barrier)) : "memory");
  __syncthreads();
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(window(tile + i)), "l"(in - i % 2), "r"(i % 17) : "memory");
  asm volatile("cp.async.commit_group; cp.async.wait_group %0;" ::"n"(0) : "memory");
  asm volatile("red.shared.max.s32 [%0], %1; red.relaxed.cta.shared.inc.u32 [%0+4], 9;" ::"r"(window(totals)), "r"(in->c) : "memory");
  asm volatile("{ .reg .b32 old; atom.add.noftz.f16x2 old, [%0], %1; }" ::"l"(totals + 2), "r"(i % 2 ? 0x3c00 : 0x40000000) : "memory");
  asm volatile("{ .reg .b64 state; .reg .pred done; mbarrier.arrive.shared.b64 state, [%0];"
               "wait%=: mbarrier.test_wait.shared.b64 done, [%0], state; @!done bra wait%=; }" ::"r"(window(&barrier)) : "memory");
  u32 low, high;
  asm volatile("ld.volatile.v2.u32 {%0, %1}, [%2+8];" : "=r"(low), "=r"(high) : "l"(tile + 63 - i) : "memory");
  results.add(u64(low ^ tile[63 - i].x) << 32 | high);
  results.add(totals[i % 3]);
  asm("{ .reg .pred p; isspacep.shared p, %1; selp.u32 %0, 1, 0, p; }" : "=r"(low) : "l"(in->d & 1 ? (const void*)in : tile));
  results.add(low);
}

// Small whole numbers keep every sum exact, in whatever order it is taken.
__global__ void matrices(const Inputs* inputs, Results results) {
  __shared__ __align__(16) __half tiles[2][32][8];
  const Inputs in = inputs[blockIdx.x * blockDim.x + threadIdx.x];
  __half* row = tiles[threadIdx.x / 32][threadIdx.x % 32];
  for (int k = 0; k < 8; ++k) row[k] = __int2half_rn(int(in.c >> 4 * k & 15) - 8);
  __syncthreads();
  u32 a[4], b[2];
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];" : "=r"(a[0]), "=r"(a[1]), "=r"(a[2]), "=r"(a[3]) : "r"(window(row)) : "memory");
  asm volatile("ldmatrix.sync.aligned.m8n8.x2.trans.shared.b16 {%0, %1}, [%2];" : "=r"(b[0]), "=r"(b[1]) : "r"(window(row)) : "memory");
  results.add(u64(a[0] + 3 * a[1] + 5 * a[2] + 7 * a[3]) << 32 | (b[0] + 3 * b[1]));
  float d[4] = {1, 2, 3, float(in.d)};
  asm volatile("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
               : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3]) : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]));
  results.add(int(d[0]) + 3 * int(d[1]) + 5 * int(d[2]) + 7 * int(d[3]));
  int sums[2] = {1, 2};
  asm volatile("mma.sync.aligned.m8n8k16.row.col.s32.s8.u8.s32 {%0, %1}, {%2}, {%3}, {%0, %1};" : "+r"(sums[0]), "+r"(sums[1]) : "r"(in.c), "r"(u32(in.z)));
  results.add(sums[0] + 3 * sums[1]);
}

int main() {
  return run_checks(warps, {WARP_CHECKS(NAME) "a register across statements"}) ||
         run_checks(memory, {"cp.async", "atomics", "isspacep"}) ||
         run_checks(matrices, {"ldmatrix", "mma f16", "mma s8"});
}
