// Cooperative groups beyond plain tiles, every warp matrix shape and type, and narrow atomics.
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cuda_bf16.h>
#include <cuda_pipeline.h>
#include <mma.h>

#include "digest.h"

namespace cg = cooperative_groups;
using namespace nvcuda::wmma;

struct Triple {
  short a, b, c;
};

__device__ u32 sum_in_shared(cg::thread_group group, u32* shared, u32 value) {
  shared[threadIdx.x] = value;
  group.sync();
  u32 sum = 0;
  for (u32 k = 0; k < group.size(); ++k) sum += shared[threadIdx.x - group.thread_rank() + k];
  group.sync();
  return sum;
}

#define GROUPS(X)                                                                               \
  X((u64)cg::this_grid().thread_rank()) X((u64)cg::this_grid().size())                          \
  X(sum_in_shared(block, shared, v)) X(sum_in_shared(cg::tiled_partition(block, 8), shared, v)) \
  X(tile.meta_group_size()) X(tile.match_any(v % 3))                                            \
  X(tile.shfl(Triple{short(v), 2, short(i)}, 5))                                                \
  X(cg::reduce(tile, v * 0.1f, cg::plus<float>())) X(cg::reduce(tile, int(v), cg::less<int>())) \
  X(cg::exclusive_scan(tile, v)) X(cg::reduce(tile, u64(v) << 9, cg::bit_xor<u64>()))           \
  X(some.size()) X(some.thread_rank()) X(some.meta_group_size()) X(some.meta_group_rank())      \
  X(some.ballot(v & 64)) X(some.shfl(v, 0)) X(some.shfl_down(v, 1)) X(some.shfl_up(v, 2))       \
  X(cg::reduce(some, u64(v), cg::plus<u64>())) X(cg::inclusive_scan(some, v))                   \
  X(cg::binary_partition(tile, v & 1).size())                                                   \
  X(cg::binary_partition(tile, v & 1).meta_group_rank())                                        \
  X((cg::memcpy_async(block, shared, in, sizeof shared), cg::wait(block), shared[63 - threadIdx.x]))

__global__ void groups(const u32* in, u64* out, int count) {
  __shared__ u32 shared[64];
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const u32 v = in[i];
  const cg::thread_block block = cg::this_thread_block();
  const cg::thread_block_tile<16> tile = cg::tiled_partition<16>(block);
  const cg::coalesced_group some = cg::labeled_partition(tile, v % 3);
  GROUPS(EVALUATE)
}

// Small integers, so that every order of summing agrees. `out` gets the product, then the
// accumulator as each lane holds it.
template <int M, int N, int K, class T, class Stored, class Sum>
__global__ void multiply(const u32* in, u64* out) {
  __shared__ __align__(32) Stored a[32 * 16], b[32 * 16];
  __shared__ __align__(32) Sum c[M * N];
  for (int i = threadIdx.x; i < 32 * 16; i += 32) a[i] = float(in[i] % 7), b[i] = float(in[i] % 5);
  __syncwarp();
  fragment<matrix_a, M, N, K, T, row_major> left;
  fragment<matrix_b, M, N, K, T, col_major> right;
  fragment<accumulator, M, N, K, Sum> sum;
  fill_fragment(sum, Sum(1));
  load_matrix_sync(left, a, 16);
  load_matrix_sync(right, b, 16);
  mma_sync(sum, left, right, sum);
  store_matrix_sync(c, sum, N, mem_row_major);
  for (int i = threadIdx.x; i < M * N; i += 32) out[i] = int(c[i]);
  for (int e = 0; e < sum.num_elements; ++e) out[256 + 32 * e + threadIdx.x] = int(sum.x[e]);
}

__global__ void narrow_atomics(u64* out) {
  atomicAdd((__half*)out + threadIdx.x % 3, __float2half(threadIdx.x % 5));
  atomicAdd((__half2*)(out + 1), __floats2half2_rn(1, 0.25f));
  atomicAdd((__nv_bfloat16*)(out + 2) + 1, __float2bfloat16(1));
  atomicCAS((unsigned short*)(out + 3) + threadIdx.x % 4, 0, threadIdx.x % 4 + 7);
}

int main() {
  u32* in = operands({}, 512);
  report({GROUPS(NAME)}, 128, [&](u64* out) { groups<<<2, 64>>>(in, out, 128); });
#define MULTIPLY(...)                           \
  report({#__VA_ARGS__, "  its fragment"}, 256, \
         [&](u64* out) { multiply<__VA_ARGS__><<<1, 32>>>(in, out); });
  MULTIPLY(16, 16, 16, __half, __half, __half)
  MULTIPLY(32, 8, 16, __nv_bfloat16, __nv_bfloat16, float)
  MULTIPLY(8, 32, 16, signed char, signed char, int)
  MULTIPLY(16, 16, 8, precision::tf32, float, float)
  MULTIPLY(8, 8, 4, double, double, double)
  report({"narrow atomics"}, 4, [&](u64* out) { narrow_atomics<<<1, 96>>>(out); });
}
