from pathlib import Path

import pytest


@pytest.mark.parametrize("limits", ["", "minimal"])
def test_pointers_reach_the_right_space(run_cuda, limits):
    finished = run_cuda(Path(__file__).with_name("pointers.cu"), env={"COCLPY_LIMITS": limits})
    assert finished.stdout == "cudaSuccess, last failure at line 0\n"
