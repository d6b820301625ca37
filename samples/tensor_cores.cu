// One warp squares a matrix of halves: coclpy run samples/tensor_cores.cu
#include <mma.h>

#include <cstdio>

using namespace nvcuda::wmma;

__managed__ __align__(32) float square[256];

__global__ void multiply() {
  __shared__ __align__(32) half cells[256];
  for (int i = threadIdx.x; i < 256; i += 32) cells[i] = i / 16;
  __syncwarp();
  fragment<matrix_a, 16, 16, 16, half, row_major> a;
  fragment<matrix_b, 16, 16, 16, half, row_major> b;
  fragment<accumulator, 16, 16, 16, float> sums;
  load_matrix_sync(a, cells, 16);
  load_matrix_sync(b, cells, 16);
  fill_fragment(sums, 0);
  mma_sync(sums, a, b, sums);
  store_matrix_sync(square, sums, 16, mem_row_major);
}

int main() {
  multiply<<<1, 32>>>();
  puts(!cudaDeviceSynchronize() && square[255] == 15 * 120 ? "PASSED" : "FAILED");
}
