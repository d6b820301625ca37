"""Lanes that exchange values through plain shared memory with no barrier, as older code does."""

import pytest

from coclpy.compiler.frontend.clang import device_ir
from coclpy.compiler.frontend.sources import Source
from coclpy.compiler.pipeline import build_bundle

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


BUFFERED = """
__global__ void __launch_bounds__(64) rotate(int* data, int turns) {
  __shared__ int cells[2][64];
  int value = data[threadIdx.x];
#pragma unroll 1
  for (int turn = 0, side = 0; turn < turns; ++turn, STEP) {
    cells[WRITTEN][threadIdx.x] = value;
    __syncthreads();
    value = cells[READ][threadIdx.x ^ 1];
  }
  data[threadIdx.x] = value;
}
"""


@pytest.mark.parametrize(
    ("step", "written", "read", "form"),
    [
        ("side ^= 1", "side", "side", "direct"),
        ("side = 1 - side", "side", "side", "direct"),
        ("0", "turn & 1", "turn & 1", "direct"),
        ("side ^= 1", "side", "side ^ 1", "native"),
        ("side ^= turns & 1", "side", "side", "native"),
        ("++turn", "turn & 1", "turn & 1", "native"),
        ("0", "0", "0", "native"),
    ],
)
def test_only_a_true_double_buffer_needs_no_lockstep(step, written, read, form):
    text = BUFFERED.replace("STEP", step).replace("WRITTEN", written).replace("READ", read)
    (kernel,) = build_bundle([device_ir(Source.from_text(text, "rotate.cu"))]).kernels
    assert kernel.forms[0].kind.value == form
