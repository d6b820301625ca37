"""Stand-alone OpenCL C: its text, and that plain pyopencl can run it.

`REFRESH_SNAPSHOTS=1 pytest tests/compiler` rewrites the snapshots.
"""

import os
from functools import cache
from pathlib import Path

import numpy as np
import pyopencl as cl
import pyopencl.array
import pytest

from coclpy.compiler.codegen.standalone import TARGET_MACROS
from coclpy.compiler.frontend.clang import device_ir
from coclpy.compiler.frontend.options import FULL_DEBUG_INFO, CompileOptions
from coclpy.compiler.pipeline import PipelineOptions, build_source

SNAPSHOTS = Path(__file__).with_name("snapshots")


@cache
def translated(name, target=""):
    module = device_ir(SNAPSHOTS / f"{name}.cu", CompileOptions(clang_flags=FULL_DEBUG_INFO))
    return build_source([module], PipelineOptions(target=target))


@pytest.fixture(scope="module")
def queue():
    return cl.CommandQueue(cl.create_some_context(interactive=False))


def launch(queue, name, kernel, threads, *arguments):
    """Runs one block, and returns the last array."""
    program = cl.Program(queue.context, translated(name)).build()
    held = [cl.array.to_device(queue, each) if each.ndim else each for each in arguments]
    values = [each.data if each.ndim else each for each in held]
    getattr(program, kernel)(queue, (threads,), (threads,), *values)
    return [each for each in held if each.ndim][-1].get()


@pytest.mark.parametrize("name", sorted(path.stem for path in SNAPSHOTS.glob("*.cu")))
def test_text_is_as_reviewed(name):
    snapshot = SNAPSHOTS / f"{name}.cl"
    if os.environ.get("REFRESH_SNAPSHOTS"):
        snapshot.write_text(translated(name))
    assert translated(name) == snapshot.read_text()


def test_plain_kernel_keeps_its_arguments(queue):
    x, y = np.arange(8, dtype="f4"), np.ones(8, "f4")
    result = launch(queue, "saxpy", "saxpy", 8, np.float32(2), x, y, np.int32(6))
    assert result.tolist() == [1, 3, 5, 7, 9, 11, 1, 1]


def test_return_from_nested_loops(queue):
    rows, place = np.arange(12, dtype="i4")[::-1].copy(), np.zeros(4, "i4")
    sizes = map(np.int32, (4, 3, 9))
    assert launch(queue, "control_flow", "find", 4, rows, *sizes, place).tolist() == [2, 1, 0, -1]


def test_shared_memory_and_tables(queue):
    data = np.arange(64, dtype="f4")
    expected = data[::-1] * np.tile([0.5, 0.25, 0.125, 2], 16)
    assert launch(queue, "control_flow", "reverse", 64, data).tolist() == expected.tolist()


def test_shuffles(queue):
    data = np.arange(96, dtype="i4") ** 2
    sums = launch(queue, "warp_sum", "warp_sum", 96, data, np.zeros(3, "i4"))
    assert sums.tolist() == data.reshape(3, 32).sum(axis=1).tolist()


@pytest.mark.parametrize("target", ["cpu", "minimal"])
def test_kernels_of_different_forms_share_a_target_file(queue, target):
    program = cl.Program(queue.context, translated("control_flow", target)).build("-w")
    assert sorted(program.kernel_names.split(";")) == ["find", "reverse"]


@pytest.mark.parametrize("target", TARGET_MACROS)
def test_each_target_gets_its_form_of_warps(target):
    is_native = target not in ("cpu", "minimal")
    text = translated("warp_sum", target)
    assert ("native_shuffle" in text, "exchange_put" in text) == (is_native, not is_native)


def test_doubles_atomics_and_unused_arguments(queue):
    x, count = np.array([4.0, 9.0]), np.zeros(1, "u8")
    assert launch(queue, "doubles", "roots", 2, np.int32(0), count, x).tolist() == [-3.5, -5.5]
