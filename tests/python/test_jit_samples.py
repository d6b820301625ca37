"""The Python samples, each of which checks its own results."""

import runpy
import sys
from pathlib import Path

import pytest

SAMPLES = Path(__file__).parents[2] / "samples"


@pytest.mark.parametrize("name", ["vector_add_ptx", "warp_softmax", "templated_reduction"])
def test_sample(name, python_device, capsys):
    runpy.run_path(str(SAMPLES / f"{name}.py"), run_name="__main__")
    assert "NumPy's" in capsys.readouterr().out


def test_mandelbrot_without_a_toolchain(run_command, selected_device, tmp_path):
    """With no program on the path, coclpy takes its bundled headers and gives PoCL a linker."""
    env = {"PATH": "", "POCL_CACHE_DIR": str(tmp_path / "pocl")}
    run_command([sys.executable, SAMPLES / "mandelbrot.py"], cwd=tmp_path, env=env)
    header, _, pixels = (tmp_path / "mandelbrot.ppm").read_bytes().partition(b"\n")
    assert (header, len(pixels)) == (b"P6 768 600 255", 768 * 600 * 3)
