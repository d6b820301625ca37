"""The conformance programs, each beside what it printed under NVIDIA's CUDA."""

from __future__ import annotations

import difflib
import os
import shlex
import subprocess
import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from coclpy.support.errors import CoclpyError
from coclpy.support.files import scratch_dir
from coclpy.support.resources import BENCHMARK_DIR, CONFORMANCE_DIR

_FLAGS = ("-std=c++17", "-arch=sm_90", "--extended-lambda", "--expt-relaxed-constexpr")
_FLAGS_MARK = "// flags:"
_BUILD_SECONDS = 900
_LINES_SHOWN = 12


class CaseError(CoclpyError):
    """A case did not build, did not run, or printed something else."""


@dataclass(frozen=True)
class Case:
    """One program. A line `// flags: ...` among its first three adds compiler flags."""

    source: Path

    @property
    def name(self) -> str:
        """Its group and its name, such as `warp/scan`."""
        return f"{self.source.parent.name}/{self.source.stem}"

    @property
    def flags(self) -> list[str]:
        """The nvcc flags that it is built with."""
        lines = self.source.read_text().splitlines()[:3]
        own = [line.removeprefix(_FLAGS_MARK) for line in lines if line.startswith(_FLAGS_MARK)]
        return [*_FLAGS, *shlex.split(" ".join(own))]

    def build(self, program: Path) -> None:
        """Builds it as `program`."""
        command = [sys.executable, "-Pm", "coclpy", "build", str(self.source), "-o", str(program)]
        _call("build", [*command, *self.flags], {}, _BUILD_SECONDS)

    def run(self, command: Sequence[str], env: Mapping[str, str], timeout: float = 300) -> None:
        """Runs the built program, with `env` added to the environment, and compares its output."""
        printed = _call("run", command, env, timeout)
        expected = self.source.with_suffix(".out").read_text()
        if printed != expected:
            lines = expected.splitlines(), printed.splitlines()
            changes = list(difflib.unified_diff(*lines, "CUDA", "coclpy", n=0, lineterm=""))
            raise CaseError("\n".join(["wrong output", *changes[:_LINES_SHOWN]]))

    def check(self, env: Mapping[str, str] | None = None, timeout: float = 300) -> str | None:
        """Builds and runs it. Returns what went wrong, if anything did."""
        with scratch_dir() as scratch:
            try:
                self.build(scratch / "program")
                self.run([str(scratch / "program")], env or {}, timeout)
            except CaseError as error:
                return str(error)
        return None


def benchmark(name: str, env: Mapping[str, str], timeout: float) -> float | str:
    """The milliseconds that one of the benchmarks takes at its small size, or what went wrong."""
    with scratch_dir() as scratch:
        try:
            Case(BENCHMARK_DIR / f"{name}.cu").build(scratch / name)
            return float(_call("run", [str(scratch / name), "small"], env, timeout).split()[-1])
        except CaseError as error:
            return str(error)


def find_cases(names: Iterable[str] = ()) -> list[Case]:
    """The cases of some groups or names, such as `warp` or `lang/lambdas`; by default, all."""
    cases = [Case(source) for source in sorted(CONFORMANCE_DIR.glob("*/*.cu"))]
    chosen: list[Case] = []
    for name in (name.removesuffix(".cu").rstrip("/") for name in names):
        matching = [case for case in cases if name in (case.name, *case.name.split("/"))]
        if not matching:
            groups = ", ".join(sorted({case.source.parent.name for case in cases}))
            raise CoclpyError(f"no conformance case is called {name!r}; the groups are {groups}")
        chosen += matching
    return list(dict.fromkeys(chosen)) or cases


def _call(step: str, command: Sequence[str], env: Mapping[str, str], timeout: float) -> str:
    try:
        finished = subprocess.run(
            command,
            capture_output=True,
            text=True,
            errors="replace",
            env={**os.environ, **env},
            timeout=timeout,
        )
    except subprocess.TimeoutExpired as error:
        raise CaseError(f"{step}: no result after {timeout:g} s") from error
    if finished.returncode:
        tail = (finished.stdout + finished.stderr).splitlines()[-_LINES_SHOWN:]
        raise CaseError("\n".join([f"{step}: exit status {finished.returncode}", *tail]))
    return finished.stdout
