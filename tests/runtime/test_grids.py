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
