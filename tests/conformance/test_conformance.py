"""Each program here prints exactly what it printed under NVIDIA's CUDA."""

import pytest

from coclpy.conformance import find_cases

# A case of these groups costs as much as ten others, so only some of them run by default.
HEAVY_GROUPS = ("eigen/", "libs/")
HEAVY_BY_DEFAULT = {
    "eigen/cwise_sqrt",
    "eigen/max_two_axes",
    "libs/cub_block",
    "libs/cublas_gemm",
    "libs/curand_device",
}


def as_parameter(case):
    is_slow = case.name.startswith(HEAVY_GROUPS) and case.name not in HEAVY_BY_DEFAULT
    return pytest.param(case, id=case.name, marks=[pytest.mark.slow] if is_slow else [])


@pytest.mark.parametrize("case", [as_parameter(case) for case in find_cases()])
def test_case(case, selected_device):
    failure = case.check()
    assert failure is None, failure
