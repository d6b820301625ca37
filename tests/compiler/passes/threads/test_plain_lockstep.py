"""Lanes that exchange values through plain shared memory with no barrier, as older code does."""

SOURCE = r"""
#include <cstdio>

__global__ void transpose_twice(int* data) {
  __shared__ int tile[8][33];
  const int x = threadIdx.x, row = x % 8, first = x - row;
  for (int k = 0; k < 8; ++k) tile[k][x] = data[32 * k + x];
  int sum = 0;
  for (int k = 0; k < 8; ++k) tile[row][first + k] = sum += tile[row][first + k];
  for (int k = 0; k < 8; ++k) data[32 * k + x] = tile[k][x];
}

int main() {
  int* data;
  cudaMallocManaged(&data, 256 * sizeof(int));
  for (int i = 0; i < 256; ++i) data[i] = i;
  transpose_twice<<<1, 32>>>(data);
  cudaDeviceSynchronize();
  for (int i = 0; i < 256; ++i) printf("%d\n", data[i]);
}
"""


def test_each_lane_sees_the_others_values(run_cuda):
    expected = [sum(range(i - i % 8, i + 1)) for i in range(256)]
    assert list(map(int, run_cuda(SOURCE).stdout.split())) == expected
