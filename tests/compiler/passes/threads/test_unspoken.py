"""Lockstep and waiting that the source does not spell out."""

from pathlib import Path

import pytest

NEVER_MEET = """
__global__ void own_slots(int* data, int k) {
  __shared__ int slots[4][32];
  for (int row = 0; row < 4; ++row) slots[row][threadIdx.x] = data[32 * row + threadIdx.x];
  data[threadIdx.x] = slots[k & 3][threadIdx.x];
}
__global__ void halves(float* data) {
  __shared__ float sums[256];
  sums[threadIdx.x] = data[threadIdx.x];
  for (int half = blockDim.x / 2; half; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half) sums[threadIdx.x] += sums[threadIdx.x + half];
  }
  if (threadIdx.x == 0) *data = sums[0];
}
__global__ void retries(int* data) {
  for (int seen = *data, old; old = seen, (seen = atomicCAS(data, old, old * 3)) != old;) {}
}
"""


@pytest.mark.parametrize("form", ["loops", "local"])
def test_lanes_stay_in_step_and_waits_end(run_cuda, form):
    finished = run_cuda(Path(__file__).with_name("unspoken.cu"), env={"COCLPY_WARPS": form})
    assert finished.stdout == "done\n"


def test_proven_independence_costs_nothing(coclpy_command, tmp_path):
    (tmp_path / "plain.cu").write_text(NEVER_MEET)
    text = coclpy_command("compile", tmp_path / "plain.cu", "--target", "nvidia").stdout
    assert text.count("__kernel") == 3
    assert "native_" not in text
