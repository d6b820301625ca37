"""Grids at their limits."""

from pathlib import Path

import pytest

GRIDS = Path(__file__).with_name("grids.cu")


@pytest.mark.parametrize("limits", ["", "minimal"])
def test_promised_blocks_run_together(run_cuda, limits):
    finished = run_cuda(GRIDS, args=["promises"], env={"COCLPY_LIMITS": limits})
    assert finished.stdout.split() == ["together"] * 2


@pytest.mark.slow
def test_promised_blocks_that_want_many_registers_run_together(run_cuda):
    assert run_cuda(GRIDS, args=["registers"]).stdout == "together\n"


@pytest.mark.slow
@pytest.mark.parametrize("counted", ["threads", "blocks"])
def test_a_grid_beyond_32_bits_runs_whole(run_cuda, counted):
    assert run_cuda(GRIDS, args=[counted]).stdout == "whole\n"


def test_collectives_that_end_in_an_atomic(run_cuda):
    source = """
    #include <cooperative_groups/reduce.h>
    #include <cooperative_groups/scan.h>
    #include <cstdio>
    #include <cuda/atomic>
    namespace cg = cooperative_groups;
    __global__ void run(int* out) {
      const auto tile = cg::tiled_partition<4>(cg::this_thread_block());
      cuda::atomic_ref<int, cuda::thread_scope_device> running(out[4]), total(out[5]);
      const int value = threadIdx.x + 1;
      out[threadIdx.x] = cg::inclusive_scan_update(tile, running, value);
      cg::reduce_store_async(tile, total, value, cg::plus<int>());
    }
    int main() {
      int* out;
      cudaMallocManaged(&out, 24);
      out[4] = out[5] = 100;
      run<<<1, 4>>>(out);
      cudaDeviceSynchronize();
      for (int i = 0; i < 6; ++i) printf("%d ", out[i]);
    }"""
    assert run_cuda(source).stdout == "101 103 106 110 110 10 "
