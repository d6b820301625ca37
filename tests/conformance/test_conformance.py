"""Each program here prints exactly what it printed under NVIDIA's CUDA. A script checks itself."""

import sys
from pathlib import Path

import pytest

from coclpy.cli.conformance import find_cases

# A case of these groups costs as much as ten others, so only some of them run by default.
HEAVY_GROUPS = ("eigen/", "libs/")
HEAVY_BY_DEFAULT = {
    "eigen/cwise_sqrt",
    "eigen/max_two_axes",
    "libs/cub_block",
    "libs/cublas_gemm",
    "libs/curand_device",
}
SCRIPTS = sorted(Path(__file__).parent.glob("*/*.py"))


def as_parameter(case):
    is_slow = case.name.startswith(HEAVY_GROUPS) and case.name not in HEAVY_BY_DEFAULT
    return pytest.param(case, id=case.name, marks=[pytest.mark.slow] if is_slow else [])


@pytest.mark.parametrize("case", [as_parameter(case) for case in find_cases()])
def test_case(case, selected_device):
    failure = case.check()
    assert failure is None, failure


@pytest.mark.slow
@pytest.mark.parametrize("script", SCRIPTS, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_script(script, run_command, tmp_path, selected_device):
    finished = run_command([sys.executable, script], cwd=tmp_path, status=None)
    assert finished.returncode == 0, finished.stderr
