"""Small programs for the faults that random kernels found, and for C++ that they do not write."""

from pathlib import Path

import pytest

ALL_LEAVE_BEFORE_A_MEETING = r"""
#include <cstdio>
__global__ void sums(unsigned* out, unsigned period) {
  unsigned value = threadIdx.x, mask = ~0u, turns = threadIdx.x % period;
  for (unsigned i = 0; mask = __ballot_sync(mask, i < turns), i < turns; ++i)
    for (unsigned j = 0; j < threadIdx.x / 32; ++j) value = __reduce_add_sync(mask, value);
  out[threadIdx.x] = value;
}
int main() {
  unsigned *out, results[64];
  cudaMalloc(&out, sizeof results);
  sums<<<1, 64>>>(out, 2);
  cudaMemcpy(results, out, sizeof results, cudaMemcpyDeviceToHost);
  printf("%u %u %u\n", results[1], results[32], results[33]);
}
"""


@pytest.mark.parametrize("form", ["loops", pytest.param("local", marks=pytest.mark.slow)])
def test_a_loop_ends_when_all_threads_leave_just_before_a_divergent_meeting(run_cuda, form):
    finished = run_cuda(ALL_LEAVE_BEFORE_A_MEETING, env={"COCLPY_WARPS": form}, timeout=60)
    assert finished.stdout == f"1 32 {sum(range(33, 64, 2))}\n"


def test_unusual_language(run_cuda):
    output = run_cuda(Path(__file__).with_name("unusual_language.cu")).stdout
    assert output.splitlines() == ["5 -120 5 1 333", "3 5 4 3 2", "19 1"]
