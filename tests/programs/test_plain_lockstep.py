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

__global__ void own_slots(int* data, int k) {
  __shared__ int slots[4][32];
  for (int row = 0; row < 4; ++row) slots[row][threadIdx.x] = data[32 * row + threadIdx.x];
  data[threadIdx.x] = slots[k & 3][threadIdx.x];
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


def test_threads_that_keep_to_their_own_slots_never_meet(coclpy_command, tmp_path):
    path = tmp_path / "slots.cu"
    path.write_text(SOURCE[SOURCE.index("__global__ void own") : SOURCE.index("int main")])
    coclpy_command("compile", path, "-o", path.with_suffix(".cl"))
    assert "barrier" not in path.with_suffix(".cl").read_text()
