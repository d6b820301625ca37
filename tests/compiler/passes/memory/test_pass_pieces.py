"""Structs that are too large to be arguments, read through pieces or through a buffer."""

import pytest

from coclpy.bundle.format import load_bundle
from coclpy.bundle.manifest import ArgumentKind

PROGRAM = """
#include <cstdio>
struct Field { int* data; long size; };
struct State { char tag; Field fields[60]; short last[3]; };
struct Bytes { char each[1001]; };
struct __attribute__((packed)) Packed { char skipped[1022]; int across; };

__global__ void few(char sign, State state, int step, Bytes bytes, long* total) {
  *total += sign * step * (state.tag + *state.fields[7].data + state.fields[41].size) +
            state.last[2] * bytes.each[1000] + bytes.each[31] - bytes.each[32];
}
__global__ void packed(Packed value, long* total) { *total += value.across; }
__global__ void indexed(State state, int i, long* total) { *total += state.fields[i].size; }
__global__ void many(State state, long* total) {
#pragma unroll
  for (int i = 0; i < 60; ++i) *total += i * state.fields[i].size;
}

int main() {
  long *total, expected = 0, found;
  int *cells, values[] = {5, 11};
  cudaMalloc(&total, 8), cudaMemset(total, 0, 8);
  cudaMalloc(&cells, 8), cudaMemcpy(cells, values, 8, cudaMemcpyHostToDevice);
  State state = {};
  Bytes bytes = {};
  // One thing changes at a time, so that a repeated launch must notice each.
  for (int i = 0; i < 40; ++i) {
    if (i % 5 == 0) state.fields[7].data = cells + i % 2;
    if (i % 5 == 1) state.fields[41].size = i, state.tag = 3;
    if (i % 5 == 2) state.last[2] = -i;
    if (i % 5 == 3) bytes.each[1000] = i;
    if (i % 5 == 4) bytes.each[31] = i, bytes.each[32] = 2 * i;
    const int sign = i < 20 ? 1 : -1, step = i / 7;
    few<<<1, 1>>>(sign, state, step, bytes, total);
    const int value = values[state.fields[7].data - cells];
    expected += sign * step * (state.tag + value + state.fields[41].size) +
                state.last[2] * bytes.each[1000] + bytes.each[31] - bytes.each[32];
  }
  packed<<<1, 1>>>({{}, 0x1020304}, total);
  indexed<<<1, 1>>>(state, 41, total);
  many<<<1, 1>>>(state, total);
  expected += 0x1020304 + 42 * state.fields[41].size;
  cudaMemcpy(&found, total, 8, cudaMemcpyDeviceToHost);
  printf("%ld", found - expected);
}
"""


@pytest.mark.parametrize("limits", ["", "minimal"])
def test_each_launch_sees_its_own_struct(run_cuda, limits):
    assert run_cuda(PROGRAM, env={"COCLPY_LIMITS": limits}).stdout == "0"


def test_only_a_kernel_that_reads_too_much_takes_a_buffer(coclpy_command, tmp_path):
    (tmp_path / "state.cu").write_text(PROGRAM)
    coclpy_command("build", "-fatbin", "state.cu", "-o", "state.fatbin", cwd=tmp_path)
    kernels = load_bundle((tmp_path / "state.fatbin").read_bytes()).kernels
    kinds = {it.name: [each.kind for each in it.forms[0].arguments] for it in kernels}
    assert kinds["few"].count(ArgumentKind.PIECE) == 7
    assert ArgumentKind.PARAMETERS not in kinds["few"]
    assert ArgumentKind.PARAMETERS in kinds["indexed"] and ArgumentKind.PARAMETERS in kinds["many"]
