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


def test_each_block_sees_its_own_arrays(run_cuda):
    assert run_cuda(CHOICE).stdout == "0 wrong\n"
