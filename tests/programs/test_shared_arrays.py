"""Shared arrays when one work-item runs the block."""

# Each thread picks an array, so a vectorised loop holds their addresses in vectors.
CHOICE = r"""
#include <cstdio>

__global__ void pick(int* data) {
  __shared__ int even[64], odd[64];
  int t = threadIdx.x;
  even[t] = t + blockIdx.x, odd[t] = -t - blockIdx.x;
  __syncthreads();
  int* chosen = data[blockIdx.x * 64 + t] ? odd : even;
  data[blockIdx.x * 64 + t] = chosen[63 - t];
}

int main() {
  const int blocks = 2000;
  int *data, wrong = 0;
  cudaMallocManaged(&data, blocks * 64 * sizeof(int));
  for (int i = 0; i < blocks * 64; ++i) data[i] = i % 3 == 0;
  pick<<<blocks, 64>>>(data);
  cudaDeviceSynchronize();
  for (int i = 0; i < blocks * 64; ++i)
    wrong += data[i] != (i % 3 == 0 ? -1 : 1) * (63 - i % 64 + i / 64);
  printf("%d wrong\n", wrong);
}
"""
IDLE_WARP = r"""
#include <cstdio>

__global__ void total(int* sums, int n) {
  __shared__ int partial[2];
  if (blockIdx.x * 64 + threadIdx.x >= n) return;
  if (threadIdx.x % 32 == 0) partial[threadIdx.x / 32] = 7;
  __syncthreads();
  sums[blockIdx.x] = partial[0] + partial[1];
}

int main() {
  int* sums;
  cudaMallocManaged(&sums, 100 * sizeof(int));
  total<<<100, 64>>>(sums, 99 * 64 + 8);
  cudaDeviceSynchronize();
  printf("%d %d\n", sums[98], sums[99]);
}
"""


def test_a_slot_that_an_idle_warp_never_wrote_is_zero(run_cuda):
    assert run_cuda(IDLE_WARP, env={"COCLPY_WARPS": "loops"}).stdout == "14 7\n"


def test_each_block_sees_its_own_arrays(run_cuda):
    assert run_cuda(CHOICE).stdout == "0 wrong\n"
