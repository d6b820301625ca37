"""An installed coclpy works away from the checkout."""

import shutil
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PYTHON_USER = """
import coclpy, numpy
values = numpy.zeros(1, numpy.int32)
coclpy.jit("__global__ void fill(int* p) { *p = 7; }").fill[1, 1](values)
print(values)
"""


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["wheel", "git"])
def test_a_fresh_environment_runs_a_sample(kind, run_command, tmp_path):
    scripts = tmp_path / "venv" / "bin"
    run_command([sys.executable, "-m", "venv", scripts.parent])
    package = f"git+{ROOT.as_uri()}"
    if kind == "wheel":
        run_command([scripts / "pip", "wheel", "--no-deps", "-w", tmp_path, ROOT], timeout=1200)
        (package,) = tmp_path.glob("*-manylinux_*.whl")
    run_command([scripts / "pip", "install", package], timeout=1200)
    shutil.copy(ROOT / "samples" / "reduce.cu", tmp_path)
    away = {"cwd": tmp_path, "env": {"COCLPY_CACHE_DIR": str(tmp_path / "cache")}}
    assert "PASSED" in run_command([scripts / "coclpy", "run", "reduce.cu"], **away).stdout
    assert not list(tmp_path.glob("cache/toolkit-*/libcoclpy.a")), "the runtime was not prebuilt"
    run_command([scripts / "coclpy", "selftest", "basics/hello"], **away)

    # No compiler, no linker and no system OpenCL.
    bare = {"PATH": str(scripts), "OCL_ICD_VENDORS": str(tmp_path / "none")}
    away = {"cwd": tmp_path, "env": bare | {"COCLPY_CACHE_DIR": str(tmp_path / "bare")}}
    finished = run_command([scripts / "coclpy", "run", "reduce.cu"], timeout=1200, **away)
    assert "PASSED" in finished.stdout
    assert run_command([scripts / "python", "-c", PYTHON_USER], **away).stdout == "[7]\n"
