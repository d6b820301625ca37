// Half-precision GEMM on wmma: each warp owns a 32 x 64 part of a 128 x 128 tile, staged through shared memory.
#include <cuda_fp16.h>
#include <mma.h>

#include "../kernels/bench.h"

using namespace nvcuda::wmma;
constexpr int kTile = 128, kDepth = 32, kStride = kDepth + 8;

// C = A * transpose(B), all row-major.
__global__ void __launch_bounds__(256) gemm(const half* __restrict__ a, const half* __restrict__ b, float* __restrict__ c, int n) {
  __shared__ __align__(32) half as[kTile * kStride], bs[kTile * kStride];
  const int warp = threadIdx.x / 32, row = warp / 2 * 32, col = warp % 2 * 64;
  fragment<accumulator, 16, 16, 16, float> sums[2][4];
  for (auto& line : sums)
    for (auto& sum : line) fill_fragment(sum, 0.0f);
  for (int k = 0; k < n; k += kDepth) {
    for (int i = threadIdx.x; i < kTile * kDepth / 8; i += 256) {
      const int r = i / 4, d = i % 4 * 8;
      *(int4*)&as[r * kStride + d] = *(const int4*)&a[size_t(blockIdx.y * kTile + r) * n + k + d];
      *(int4*)&bs[r * kStride + d] = *(const int4*)&b[size_t(blockIdx.x * kTile + r) * n + k + d];
    }
    __syncthreads();
#pragma unroll
    for (int d = 0; d < kDepth; d += 16) {
      fragment<matrix_a, 16, 16, 16, half, row_major> left[2];
      fragment<matrix_b, 16, 16, 16, half, col_major> right;
#pragma unroll
      for (int i = 0; i < 2; ++i) load_matrix_sync(left[i], &as[(row + 16 * i) * kStride + d], kStride);
#pragma unroll
      for (int j = 0; j < 4; ++j) {
        load_matrix_sync(right, &bs[(col + 16 * j) * kStride + d], kStride);
#pragma unroll
        for (int i = 0; i < 2; ++i) mma_sync(sums[i][j], left[i], right, sums[i][j]);
      }
    }
    __syncthreads();
  }
#pragma unroll
  for (int i = 0; i < 2; ++i)
#pragma unroll
    for (int j = 0; j < 4; ++j)
      store_matrix_sync(&c[size_t(blockIdx.y * kTile + row + 16 * i) * n + blockIdx.x * kTile + col + 16 * j], sums[i][j], n, mem_row_major);
}

int main(int argc, char** argv) {
  bench::start("tensor_gemm", argc, argv);
  const int n = bench::large ? 2048 : 256;
  auto draw = [](bench::Random& r) { return __float2half(float(int(r.next() % 9) - 4)); };
  auto a = bench::randomInput<half>(n * n, 1, draw), b = bench::randomInput<half>(n * n, 2, draw);
  float* c = bench::allocate<float>(n * n);

  float ms = bench::medianMs([&] { gemm<<<dim3(n / kTile, n / kTile), 256>>>(a.device, b.device, c, n); });

  bool ok = bench::matches(c, n * n, 1 << 12, 0, 0, [&](size_t i) {
    double sum = 0;
    for (int k = 0; k < n; ++k) sum += __half2float(a[i / n * n + k]) * __half2float(b[i % n * n + k]);
    return sum;
  });
  return bench::finish(ok, ms);
}
