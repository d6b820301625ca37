"""`coclpy selftest`: the conformance programs on one device, with a report to attach to a bug."""

from __future__ import annotations

import argparse
import dataclasses
import json
import os
import platform
import re
import sys
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from tqdm import tqdm

import coclpy
from coclpy.cli.conformance import Case, benchmark, find_cases
from coclpy.cli.paths import path_verdicts
from coclpy.native.devices import Capabilities, choose_device, list_devices
from coclpy.nvcc import libraries
from coclpy.support.files import check_output, write_output

_REPORT_FORMAT = 1
_BENCHMARKS = ("triad", "reduce", "scan", "softmax", "sgemm", "launch_latency")
_OUTCOMES = ("passed", "failed", "skipped")
_SETTINGS = ("COCLPY_", "OCL_", "POCL_", "RUSTICL_")
# The headers that only an extra brings, and the name of that extra.
_EXTRAS = {"cub": "cccl", "thrust": "cccl", "Eigen": "eigen", "unsupported": "eigen"}


class _Result(NamedTuple):
    case: str
    outcome: str
    seconds: float
    detail: str


def main(arguments: list[str]) -> int:
    """Runs each case in a process of its own, so a crash or a hang fails only that case."""
    chosen = _parser().parse_args(arguments)
    cases = find_cases(chosen.cases)
    if chosen.list:
        print("\n".join(case.name for case in cases))
        return 0
    check_output(chosen.report, [])
    device = choose_device(chosen.device)
    index = list_devices().index(device)
    print(f"{len(cases)} cases on device {index}, {device.capabilities.name}", flush=True)
    env = {"COCLPY_DEVICE": str(index), "CUDA_VISIBLE_DEVICES": "0"}
    paths = path_verdicts(index, device.capabilities)
    results: list[_Result] = []
    times: dict[str, float | str] = {}
    try:
        with tqdm(cases, unit="case", leave=False, disable=None) as progress:
            for case in progress:
                progress.set_postfix_str(f"{_count(results)['failed']} failed: {case.name}")
                results.append(_run(case, env, chosen.timeout))
                # A terminal has the bar for what passed. A log gets a line for every case.
                if progress.disable or results[-1].outcome != "passed":
                    progress.write(f"[{len(results)}/{len(cases)}] {_describe(results[-1])}")
                    sys.stdout.flush()
        for name in _BENCHMARKS if chosen.benchmarks or not chosen.cases else ():
            times[name] = taken = benchmark(name, env, chosen.timeout)
            print(f"{name}: {taken}{' ms' * isinstance(taken, float)}", flush=True)
    finally:
        # An interrupted run still leaves what it found.
        report = _report(device.capabilities, results, len(cases))
        report |= {"paths": paths, "benchmarks": times}
        write_output(chosen.report, (json.dumps(report, indent=2) + "\n").encode())
    print(f"\n{_table(results)}\n\nThe report is in {chosen.report}")
    outcomes = {result.outcome for result in results}
    return 0 if "passed" in outcomes and "failed" not in outcomes else 1


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="coclpy selftest",
        description="Builds and runs CUDA programs on a device, and compares what they print with "
        "what they printed under NVIDIA's CUDA. It needs a C++ compiler, as coclpy run does.",
    )
    parser.add_argument("cases", nargs="*", help="features or cases, such as warp or lang/lambdas")
    parser.add_argument("--device", help="an index or part of a name (default: COCLPY_DEVICE)")
    parser.add_argument(
        "--report",
        type=Path,
        default=Path("coclpy-selftest.json"),
        metavar="FILE",
        help="where the JSON report goes (default: %(default)s)",
    )
    parser.add_argument(
        "--timeout",
        type=_seconds,
        default=300,
        metavar="SECONDS",
        help="how long one program may run (default: %(default)s)",
    )
    parser.add_argument(
        "--benchmarks", action="store_true", help="time six kernels, as a run of every case does"
    )
    parser.add_argument("--list", action="store_true", help="name the cases and stop")
    return parser


def _seconds(text: str) -> float:
    if not 0 < float(text) < 1e6:
        raise ValueError(text)
    return float(text)


def _run(case: Case, env: Mapping[str, str], timeout: float) -> _Result:
    if extra := _missing_extra(case):
        return _Result(case.name, "skipped", 0, f"needs pip install 'coclpy[{extra}]'")
    started = time.monotonic()
    failure = case.check(env, timeout)
    seconds = round(time.monotonic() - started, 2)
    return _Result(case.name, "failed" if failure else "passed", seconds, failure or "")


def _missing_extra(case: Case) -> str | None:
    for header in re.findall(r"#include <(\w+/.+)>", case.source.read_text()):
        extra = _EXTRAS.get(header.partition("/")[0])
        if extra and not any((folder / header).exists() for folder in libraries.include_dirs()):
            return extra
    return None


def _describe(result: _Result) -> str:
    return "\n    ".join([f"{result.case} {result.outcome}", *result.detail.splitlines()])


def _count(results: Sequence[_Result]) -> dict[str, int]:
    return {name: sum(result.outcome == name for result in results) for name in _OUTCOMES}


def _by_feature(results: Sequence[_Result]) -> dict[str, dict[str, int]]:
    features: dict[str, list[_Result]] = {}
    for result in results:
        features.setdefault(result.case.partition("/")[0], []).append(result)
    return {feature: _count(own) for feature, own in features.items()}


def _table(results: Sequence[_Result]) -> str:
    counts = {**_by_feature(results), "all": _count(results)}
    rows = [("feature", *_OUTCOMES), *((name, *own.values()) for name, own in counts.items())]
    return "\n".join("{:<12}{:>8}{:>8}{:>8}".format(*row) for row in rows)


def _report(device: Capabilities, results: Sequence[_Result], total: int) -> dict[str, object]:
    return {
        "format": _REPORT_FORMAT,
        "coclpy": coclpy.__version__,
        "python": platform.python_version(),
        "system": platform.platform(),
        "settings": {name: text for name, text in os.environ.items() if name.startswith(_SETTINGS)},
        "device": dataclasses.asdict(device),
        "complete": len(results) == total,
        "totals": _count(results),
        "features": _by_feature(results),
        "cases": [result._asdict() for result in results],
    }
