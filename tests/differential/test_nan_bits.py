"""A NaN that is only moved keeps its sign and payload, and stays signalling."""

from pathlib import Path

import pytest


@pytest.mark.parametrize("form", ["loops", pytest.param("local", marks=pytest.mark.slow)])
def test_every_way_of_moving_a_nan_keeps_its_bits(run_cuda, form):
    finished = run_cuda(Path(__file__).with_name("nan_moves.cu"), env={"COCLPY_WARPS": form})
    assert finished.stdout.splitlines() == ["ffa00001", "fff4000000000001", "fd01", "ffa1"]
