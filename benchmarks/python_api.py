"""Times the Python API against its targets: `python benchmarks/python_api.py`."""

from __future__ import annotations

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable

import numpy as np
import pyopencl as cl

import coclpy

SAXPY = """
__global__ void saxpy(float a, const float *x, float *y, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] += a * x[i];
}
"""
SAXPY_OPENCL = """
__kernel void saxpy(float a, __global const float *x, __global float *y, int n) {
  int i = get_global_id(0);
  if (i < n) y[i] += a * x[i];
}
"""
RUNS = 7
LAUNCHES = 200
ROUNDS = 50

NOT_COMPILED = """
import subprocess
subprocess.Popen = None
"""


def in_new_process(setup: str, timed: str, check: str = "") -> float:
    """The seconds that `timed` takes in a new interpreter."""
    lines = ["import sys, time", setup, "start = time.perf_counter()", timed]
    lines += ["print(time.perf_counter() - start)", check]
    command = [sys.executable, "-c", "\n".join(lines)]
    return float(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


def median_of(measure: Callable[[int], float]) -> float:
    return statistics.median(measure(run) for run in range(RUNS))


def saxpy_variant(number: int) -> str:
    return SAXPY.replace("a * x[i]", f"a * x[i] + {number}")


def translation_seconds(run: int) -> float:
    start = time.perf_counter()
    coclpy.jit(saxpy_variant(100 + run))
    return time.perf_counter() - start


def launch_seconds() -> tuple[float, float]:
    """The host's time for one launch by coclpy and by pyopencl, taken in turns."""
    x, y = coclpy.zeros(256, np.float32), coclpy.zeros(256, np.float32)
    queue, module = coclpy.default_stream(), coclpy.jit(SAXPY)
    kernel = cl.Program(queue.context, SAXPY_OPENCL).build().saxpy
    kernel.set_scalar_arg_dtypes([np.float32, None, None, np.int32])

    def per_launch(launch: Callable[[], object]) -> float:
        start = time.perf_counter()
        for _ in range(LAUNCHES):
            launch()
        seconds = time.perf_counter() - start
        queue.finish()
        return seconds / LAUNCHES

    ours, theirs = [], []
    for _ in range(ROUNDS):
        ours.append(per_launch(lambda: module.saxpy[1, 256](2.0, x, y, 256)))
        theirs.append(per_launch(lambda: kernel(queue, (256,), (256,), 2.0, x.data, y.data, 256)))
    return statistics.median(ours), statistics.median(theirs)


def report(what: str, value: float, unit: str, target: float | None = None) -> bool:
    is_met = target is None or value < target
    verdict = f"target {target:g}: {'met' if is_met else 'MISSED'}" if target else ""
    print(f"{what:<46}{value:>8.2f} {unit:<3} {verdict}".rstrip(), flush=True)
    return is_met


def main() -> int:
    print(coclpy.default_stream().device.name)
    loaded = "import numpy, pyopencl.array, coclpy"
    importing = median_of(lambda _: in_new_process("", "import coclpy"))
    coclpy.jit(SAXPY)
    translating = median_of(translation_seconds)
    first = median_of(lambda run: in_new_process(loaded, f"coclpy.jit({saxpy_variant(run)!r})"))
    cached = median_of(
        lambda _: in_new_process(
            loaded + NOT_COMPILED, f"coclpy.jit({SAXPY!r})", "assert 'llvmlite' not in sys.modules"
        )
    )
    ours, theirs = launch_seconds()
    verdicts = [
        report("import coclpy", importing * 1e3, "ms", 50),
        report("translate a new kernel", translating * 1e3, "ms", 500),
        report("  as the first of a process", first * 1e3, "ms"),
        report("load a cached one, without clang or llvmlite", cached * 1e3, "ms"),
        report("launch on device arrays", ours * 1e6, "us"),
        report("  the same through pyopencl", theirs * 1e6, "us"),
        report("  ratio", ours / theirs, "x", 1.1),
    ]
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ["COCLPY_CACHE_DIR"] = folder
        sys.exit(main())
