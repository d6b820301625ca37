"""Builds the programs in kernels/ and cliffs/ two ways, and prints the ratio of their times.

    python benchmarks/compare.py nvcc      against `nvcc -O3`, on an NVIDIA GPU
    python benchmarks/compare.py openmp    against plain_loops.cpp, on a CPU
    python benchmarks/compare.py local     against our own `local` form of warps

A ratio below 1 means that coclpy's default is faster. A wrong result ends the comparison. Programs
already in the --bin folder are not built again, so they can be built on another machine.
"""

from __future__ import annotations

import argparse
import importlib.metadata
import os
import re
import statistics
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
GROUPS = ("kernels", "cliffs")
COPIES = ("up_pageable", "down_pageable", "up_pinned", "down_pinned")
PLAIN_LOOPS = ("nbody", "reduce", "softmax", "spmv", "stencil3d", "triad")
# These time the runtime, so they stay out of the kernels' mean.
NOT_KERNELS = ("copies", "launch_latency")
CUDA_FLAGS = ("-O3", "-std=c++17", "-arch=sm_90", "--expt-relaxed-constexpr", "--extended-lambda")
SOURCES = {source.stem: source for group in GROUPS for source in sorted(HERE.glob(f"{group}/*.cu"))}


def eigen_flags() -> list[str]:
    folder = os.environ.get("EIGEN3_INCLUDE_DIR") or importlib.metadata.distribution(
        "cmeel-eigen"
    ).locate_file("cmeel.prefix/include/eigen3")
    return [f"-I{folder}"]


def build(compiler: str, name: str, folder: Path) -> Path:
    program = folder / compiler / name
    if not program.exists():
        program.parent.mkdir(parents=True, exist_ok=True)
        if compiler == "g++":
            flags = ["-O3", "-march=native", "-fopenmp", str(HERE / f"{name}.cpp")]
        else:
            own = re.match(r"// flags: (.*)", SOURCES[name].read_text())
            flags = [*CUDA_FLAGS, str(SOURCES[name]), *(own[1].split() if own else ())]
            flags += eigen_flags() if "eigen" in name else []
        subprocess.run([compiler, *flags, "-o", str(program)], check=True)
    return program


def milliseconds(command: list[str], settings: dict[str, str]) -> float:
    done = subprocess.run(command, capture_output=True, text=True, env=os.environ | settings)
    words = done.stdout.split()
    if done.returncode or words[-2:-1] != ["ok"]:
        sys.exit(f"{command[0]} failed: {(done.stdout + done.stderr)[-400:]}")
    return float(words[-1])


def compare(name: str, mode: list[str], options: argparse.Namespace) -> float:
    size = options.size or ("large" if options.baseline == "nvcc" else "small")
    ours = [str(build("coclpy-nvcc", name, options.bin)), size, *mode]
    theirs, settings = ours, {"COCLPY_WARPS": "local"}
    if options.baseline == "nvcc":
        theirs = [str(build("nvcc", name, options.bin)), size, *mode]
    elif options.baseline == "openmp":
        theirs = [str(build("g++", "plain_loops", options.bin)), name]
    if options.rounds == 0:
        return 1.0
    rounds = [
        (milliseconds(ours, {}), milliseconds(theirs, settings)) for _ in range(options.rounds)
    ]
    first, second = (statistics.median(times) for times in zip(*rounds, strict=True))
    print(
        f"{' '.join([name, *mode]):24}{first:12.4f}{second:12.4f}{first / second:8.2f}", flush=True
    )
    return first / second


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("baseline", choices=("nvcc", "openmp", "local"))
    parser.add_argument("names", nargs="*", help="default: all")
    parser.add_argument("--size", choices=("small", "large"))
    parser.add_argument("--rounds", type=int, default=3, help="0 only builds")
    parser.add_argument("--bin", type=Path, default=HERE.parent / "build" / "benchmarks")
    options = parser.parse_intermixed_args()
    names = options.names or (PLAIN_LOOPS if options.baseline == "openmp" else SOURCES)
    print(f"{'':24}{'coclpy ms':>12}{options.baseline + ' ms':>12}{'ratio':>8}")
    ratios: dict[str, list[float]] = {group: [] for group in (*GROUPS, "all")}
    for name in names:
        for mode in [[each] for each in COPIES] if name == "copies" else [[]]:
            ratio = compare(name, mode, options)
            for group in () if name in NOT_KERNELS else (SOURCES[name].parent.name, "all"):
                ratios[group].append(ratio)
    for group, found in ratios.items():
        if found and options.rounds:
            mean = statistics.geometric_mean(found)
            print(f"{group}: geometric mean {mean:.3f}, worst {max(found):.2f}")


if __name__ == "__main__":
    main()
