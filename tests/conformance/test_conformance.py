"""Each program here prints exactly what it printed under NVIDIA's CUDA."""

import pytest

from coclpy.conformance import find_cases


@pytest.mark.parametrize("case", find_cases(), ids=lambda case: case.name)
def test_case(case, selected_device):
    failure = case.check()
    assert failure is None, failure
