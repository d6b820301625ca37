"""What release 0.1.0 wrote still works, or is refused by name."""

import platform
from pathlib import Path

import pytest

from coclpy.bundle.format import dump_bundle, load_bundle

FOLDER = Path(__file__).parent / "release_0_1"
# The sum of 3 * i + 5 for each i below 64, the second prime, and the sum times 1.5.
PRINTED = "total 6368 3 9552.0\nlast 7, assert 710\n"
CALLER = """
#include <cstdio>
int add_on_device(int);
__global__ void show(int value) { printf("%d\\n", value); }
int main() { show<<<1, 1>>>(add_on_device(2)); return cudaDeviceSynchronize(); }
"""

needs_x86 = pytest.mark.skipif(platform.machine() != "x86_64", reason="the objects are x86-64's")


@pytest.mark.parametrize(
    ("kind", "settings"),
    [("fatbin", {}), ("cubin", {"COCLPY_WARPS": "local"}), ("ptx", {"COCLPY_LIMITS": "minimal"})],
)
def test_a_module_runs(run_cuda, kind, settings):
    finished = run_cuda(FOLDER / "use_module.cpp", args=[FOLDER / f"module.{kind}"], env=settings)
    assert finished.stdout == PRINTED
    assert "module.cu:36" in finished.stderr and "value > 0" in finished.stderr


def test_the_same_source_gives_the_same_results_today(run_cuda, coclpy_command, tmp_path):
    coclpy_command("build", "-ptx", FOLDER / "module.cu", "-o", tmp_path / "module.ptx")
    assert run_cuda(FOLDER / "use_module.cpp", args=[tmp_path / "module.ptx"]).stdout == PRINTED


def test_format_2_holds_all_of_a_module_in_less_room():
    stored = (FOLDER / "module.ptx").read_bytes()
    bundle = load_bundle(stored)
    assert [kernel.name for kernel in bundle.kernels] == ["fill", "sum", "report", "check"]
    assert load_bundle(dump_bundle(bundle)) == bundle
    assert len(dump_bundle(bundle)) < len(stored) / 2


@needs_x86
@pytest.mark.parametrize("old", ["whole.o", "-lold"])
def test_an_object_that_reads_the_old_device_properties_is_refused(
    coclpy_command, run_command, tmp_path, old
):
    (tmp_path / "main.cu").write_text(CALLER)
    run_command(["ar", "rcs", tmp_path / "libold.a", FOLDER / "whole.o"])
    inputs = ["-L.", old] if old.startswith("-l") else [FOLDER / old]
    finished = coclpy_command("build", "main.cu", *inputs, cwd=tmp_path, status=1)
    assert "compiled by an earlier release of coclpy; compile it again" in finished.stderr
    assert not (tmp_path / "a.out").exists()


@needs_x86
def test_a_relocatable_object_is_refused_by_name(coclpy_command, tmp_path):
    (tmp_path / "main.cu").write_text(CALLER)
    finished = coclpy_command("build", "main.cu", FOLDER / "relocatable.o", cwd=tmp_path, status=1)
    assert "relocatable.o was compiled by another release of coclpy" in finished.stderr
    assert not (tmp_path / "a.out").exists()
