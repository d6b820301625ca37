"""Mirrors, built-in tables and images give the values that their portable twins give."""

import os
import subprocess
from pathlib import Path

import pytest

from coclpy.bundle.format import dump_bundle, load_bundle
from coclpy.compiler.frontend.clang import device_ir
from coclpy.compiler.frontend.options import CompileOptions
from coclpy.compiler.frontend.sources import Source
from coclpy.compiler.pipeline import build_bundle
from coclpy.nvcc.libraries import include_dirs

PROGRAM = Path(__file__).with_name("fast_paths.cu")
COARSE = {"COCLPY_MEMORY": "coarse"}
SUCCESS = "cudaSuccess\n"


def sources_in(folder):
    return [file.read_text() for file in folder.glob("*.cl")]


@pytest.mark.skipif(not os.access("/dev/userfaultfd", os.W_OK), reason="needs userfaultfd")
@pytest.mark.parametrize(("distrust", "place"), [("", "on the device"), ("mirrors", "in place")])
def test_system_calls_reach_managed_memory(run_cuda, distrust, place):
    finished = run_cuda(PROGRAM, args=["system_calls"], env=COARSE | {"COCLPY_DISTRUST": distrust})
    assert finished.stdout == f"{place}\n{SUCCESS}"


@pytest.mark.parametrize("scenario", ["random_uses", "writes_beside_kernels"])
def test_mirrors_keep_every_write(run_cuda, scenario):
    assert run_cuda(PROGRAM, args=[scenario], env=COARSE).stdout == SUCCESS


def test_a_kernel_that_watches_for_its_block_is_known_to_wait(run_cuda):
    waiting = [it.name for it in build_bundle([device_ir(PROGRAM)]).kernels if it.may_wait]
    assert waiting == ["add_on_signal"]
    assert run_cuda(PROGRAM, args=["signalled_kernel"]).stdout == SUCCESS


def test_a_wait_on_lent_memory_is_explained(build_cuda):
    settings = os.environ | {"COCLPY_MEMORY": "copies", "COCLPY_DEVICE": "embedded"}
    command = ["timeout", "60", build_cuda(PROGRAM), "signalled_kernel"]
    with subprocess.Popen(command, env=settings, stderr=subprocess.PIPE, text=True) as running:
        said = running.stderr.readline()
        running.terminate()
    assert "will never see a signal" in said


@pytest.mark.parametrize("way", ["host", "kernel", "device"])
def test_a_table_that_was_built_in_may_still_change(run_cuda, tmp_path, way):
    settings = {"COCLPY_DUMP_CL": str(tmp_path)}
    assert run_cuda(PROGRAM, args=["changing_tables", way], env=settings).stdout == SUCCESS
    assert any("1u,2u,3u,4u,5u" in source for source in sources_in(tmp_path))


@pytest.mark.parametrize(("setting", "uses_images"), [("TRUST", True), ("DISTRUST", False)])
def test_an_image_follows_its_array(run_cuda, tmp_path, setting, uses_images):
    settings = {"COCLPY_DUMP_CL": str(tmp_path), f"COCLPY_{setting}": "images"}
    assert run_cuda(PROGRAM, args=["changing_arrays"], env=settings).stdout == SUCCESS
    assert any("#define COCLPY_IMAGES" in it for it in sources_in(tmp_path)) == uses_images


def test_atomics_of_system_scope_are_recorded():
    source = Source.from_text(
        """#include <cuda/atomic>
        __global__ void plain(int *a) { atomicAdd(a, 1); }
        __global__ void named(int *a) { atomicAdd_system(a, 1); }
        __global__ void library(int *a) { ++cuda::atomic_ref<int>(*a); }
        __global__ void narrow(int *a) { ++cuda::atomic_ref<int, cuda::thread_scope_device>(*a); }
        __global__ void built_in(int *a) { __nv_atomic_add(a, 1, __NV_ATOMIC_RELAXED); }
        """,
        "scopes.cu",
    )
    options = CompileOptions(system_include_dirs=tuple(include_dirs()))
    stored = load_bundle(dump_bundle(build_bundle([device_ir(source, options)])))
    marked = [it.name for it in stored.kernels if it.has_system_atomics]
    assert marked == ["named", "library", "built_in"]
