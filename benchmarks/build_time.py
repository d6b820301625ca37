"""Times builds of the conformance programs, beside nvcc's if it is installed.

python benchmarks/build_time.py [CASE or GROUP ...]     builds, with the translation cache off
python benchmarks/build_time.py --rerun                 what a cached `coclpy run` adds
"""

from __future__ import annotations

import argparse
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from statistics import geometric_mean, median
from typing import NamedTuple

from coclpy.cli.conformance import find_cases
from coclpy.nvcc.libraries import include_dirs
from coclpy.support.files import scratch_dir

COCLPY = (sys.executable, "-Pm", "coclpy")
UNCACHED = {"COCLPY_CACHE": "0"}


class Cost(NamedTuple):
    """Of a command and all that it starts. `megabytes` is the peak of the largest process."""

    wall: float
    cpu: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.wall:6.2f} s {self.cpu:6.2f} CPU s {self.megabytes:5.0f} MB"


def measure(command: Sequence[str | Path], env: dict[str, str] | None = None) -> Cost | None:
    """What `command` costs, or None if it fails."""
    quiet = subprocess.DEVNULL
    started = time.perf_counter()
    process = subprocess.Popen(command, env=os.environ | (env or {}), stdout=quiet, stderr=quiet)
    _, process.returncode, usage = os.wait4(process.pid, 0)
    cost = Cost(
        time.perf_counter() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024
    )
    return None if process.returncode else cost


def compare_builds(names: Sequence[str], scratch: Path) -> None:
    """Prints each case's costs, and the geometric means of the ratios."""
    nvcc = shutil.which("nvcc")
    eigen = [f"-I{folder}" for folder in include_dirs() if "eigen" in folder.name]
    warmed: set[tuple[str, ...]] = set()
    pairs = []
    for case in find_cases(names):
        arguments = [str(case.source), "-o", str(scratch / "program"), *eigen, *case.flags]
        if tuple(case.flags) not in warmed:
            # An installation builds its precompiled headers and libraries once.
            warmed.add(tuple(case.flags))
            measure([*COCLPY, "build", *arguments])
        ours = measure([*COCLPY, "build", *arguments], UNCACHED)
        theirs = measure([nvcc, *arguments]) if nvcc else None
        print(f"{case.name:32} coclpy {ours or 'failed'}   nvcc {theirs or '-'}", flush=True)
        if ours and theirs:
            pairs.append((ours, theirs))
    if pairs:
        wall = geometric_mean(ours.wall / theirs.wall for ours, theirs in pairs)
        cpu = geometric_mean(ours.cpu / theirs.cpu for ours, theirs in pairs)
        print(f"coclpy / nvcc over {len(pairs)} cases: {wall:.2f} in time, {cpu:.2f} in CPU time")


def time_rerun(scratch: Path) -> None:
    """Prints how much longer a cached `coclpy run` takes than the program alone."""
    source, program = scratch / "idle.cu", scratch / "idle"
    source.write_text("#include <vector>\n__global__ void idle() {}\nint main() {}\n")
    subprocess.run([*COCLPY, "build", source, "-o", program], check=True)
    cached, alone = (
        median(cost.wall for _ in range(11) if (cost := measure(command)))
        for command in ([*COCLPY, "run", str(source)], [str(program)])
    )
    print(f"a cached run adds {cached - alone:.3f} s")


def main() -> None:
    """Runs the measurement that the arguments choose."""
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("cases", nargs="*")
    parser.add_argument("--rerun", action="store_true")
    chosen = parser.parse_args()
    with scratch_dir() as scratch:
        if chosen.rerun:
            time_rerun(scratch)
        else:
            compare_builds(chosen.cases, scratch)


if __name__ == "__main__":
    main()
