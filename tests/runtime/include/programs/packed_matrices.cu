// Products of 4-bit and 1-bit warp matrices against plain loops, and nvcc's ordered atomics.
#include <mma.h>

#include <cstdio>

using namespace nvcuda::wmma;
namespace kinds = experimental::precision;

__managed__ unsigned words[64];
__managed__ int sums[64], wrong;

template <class Kind, int k>
__global__ void multiply() {
  fragment<matrix_a, 8, 8, k, Kind, row_major> a;
  fragment<matrix_b, 8, 8, k, Kind, col_major> b;
  fragment<accumulator, 8, 8, k, int> c;
  load_matrix_sync(a, words, k);
  load_matrix_sync(b, words + 32, k);
  fill_fragment(c, 3);
  if constexpr (k == 128) bmma_sync(c, a, b, c);
  else mma_sync(c, a, b, c);
  store_matrix_sync(sums, c, 8, mem_row_major);
  for (int cell = threadIdx.x; cell < 64; cell += 32) {
    int sum = 3;
    for (int bit = 0; bit < 128; bit += 128 / k) {
      const unsigned x = words[cell / 8 * 4 + bit / 32] >> bit % 32, y = words[32 + cell % 8 * 4 + bit / 32] >> bit % 32;
      if (k == 128) sum += (x ^ y) & 1;
      else sum += std::is_same<Kind, kinds::s4>() ? (int(x << 28) >> 28) * (int(y << 28) >> 28) : (x & 15) * (y & 15);
    }
    __nv_atomic_fetch_add(&wrong, sum != __nv_atomic_load_n(&sums[cell], __NV_ATOMIC_RELAXED), __NV_ATOMIC_ACQ_REL,
                          __NV_THREAD_SCOPE_DEVICE);
  }
}

int main() {
  for (unsigned i = 0; i < 64; ++i) words[i] = (i + 1) * 2654435761u;
  multiply<kinds::s4, 32><<<1, 32>>>();
  multiply<kinds::u4, 32><<<1, 32>>>();
  multiply<kinds::b1, 128><<<1, 32>>>();
  const int status = cudaDeviceSynchronize();
  printf("status %d, %d wrong\n", status, wrong);
}
