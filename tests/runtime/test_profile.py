"""COCLPY_PROFILE."""

import json
from collections import Counter

PROGRAM = r"""
#include <nvtx3/nvToolsExt.h>
__global__ void brief(float* x) { *x += 1; }
__global__ void lengthy(float* x) { for (int i = 0; i < 3000000; ++i) *x = *x * 0.5f + 1; }
int main() {
  float *x, value;
  cudaMalloc(&x, 4);
  cudaMemset(x, 0, 4);
  const nvtxRangeId_t all = nvtxRangeStartA("all");
  nvtxRangePushA("say \"step\"");
  for (int i = 0; i < 5; ++i) brief<<<1, 1>>>(x);
  nvtxRangePop();
  lengthy<<<1, 1>>>(x);
  cudaMemcpy(&value, x, 4, cudaMemcpyDeviceToHost);
  nvtxRangeEnd(all);
  return value != 2;
}
"""


def test_the_trace_has_kernels_transfers_builds_and_ranges(run_cuda, tmp_path):
    finished = run_cuda(PROGRAM, env={"COCLPY_PROFILE": str(tmp_path / "trace.json")})
    events = json.loads((tmp_path / "trace.json").read_text())
    counts = Counter((event["ph"], event["name"].partition("(")[0]) for event in events)
    assert counts["X", "brief"] == 5
    for name in ("lengthy", "copy", "fill", "build lengthy"):
        assert counts["X", name] == 1
    assert counts["B", 'say "step"'] == counts["b", "all"] == counts["e", "all"] == 1
    rows = [line.split() for line in finished.stderr.splitlines()[1:]]
    assert {(row[4].partition("(")[0], row[2]) for row in rows} == {
        ("lengthy", "1"),
        ("brief", "5"),
    }


def test_a_trace_that_cannot_be_written_is_named_and_the_program_runs(run_cuda, tmp_path):
    finished = run_cuda(PROGRAM, env={"COCLPY_PROFILE": str(tmp_path / "no" / "trace.json")})
    assert "cannot write to COCLPY_PROFILE" in finished.stderr
