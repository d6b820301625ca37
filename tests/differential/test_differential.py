"""Random kernels give the results of host C++, or of a plain model of warps."""

import pytest
from differential import failures

pytestmark = pytest.mark.usefixtures("selected_device")


def batches(quick, slow):
    rest = [range(start, start + 25) for start in range(quick, quick + slow, 25)]
    return [range(quick), *(pytest.param(seeds, marks=pytest.mark.slow) for seeds in rest)]


@pytest.mark.parametrize("seeds", batches(quick=8, slow=100), ids=str)
def test_the_language(seeds):
    assert failures("language", seeds, ["default"]) == {}


@pytest.mark.parametrize(
    "seed", [10806, 10809], ids=["local arrays and a uniform load", "nested tangles"]
)
def test_kernels_that_found_faults(seed):
    assert failures("language", range(seed, seed + 1), ["default"]) == {}


# Seed 2 goes wrong on PoCL in the local form if clang is allowed to optimise it.
@pytest.mark.parametrize("seeds", batches(quick=3, slow=50), ids=str)
def test_warps_and_barriers(seeds):
    assert failures("warps", seeds, ["loops", "local"]) == {}


@pytest.mark.parametrize("seeds", batches(quick=25, slow=275), ids=str)
def test_floats_memory_and_repeated_launches(seeds):
    assert failures("mixed", seeds, ["loops", "local"]) == {}


def test_a_partial_warp_votes_after_a_shuffle():
    assert failures("mixed", [120], ["loops"]) == {}
