"""Runs a program under Oclgrind, which checks every access that its kernels make."""

from __future__ import annotations

import linecache
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Sequence

from coclpy.support.errors import CoclpyError
from coclpy.support.files import scratch_dir

_OPTIONS = ("--data-races", "--max-errors", "1000", "--local-mem-size", "65536")
_PLACE = re.compile(r"At line (\d+)(?: \(column \d+\))? of (.+):")


def run_checked(descriptor: int, arguments: Sequence[str]) -> int:
    """Runs the program in an open file. The status is 1 if it succeeds but Oclgrind objects."""
    oclgrind = shutil.which("oclgrind")
    if oclgrind is None:
        raise CoclpyError("--check needs Oclgrind (Debian and Ubuntu: apt install oclgrind)")
    environment = {name: value for name, value in os.environ.items() if name != "COCLPY_DEVICE"}
    # In the other forms one work-item runs many threads, which hides their races.
    environment["COCLPY_WARPS"] = "local"
    with scratch_dir() as scratch:
        log = scratch / "log"
        log.touch()
        command = [oclgrind, *_OPTIONS, "--log", str(log), f"/proc/self/fd/{descriptor}"]
        status = subprocess.call([*command, *arguments], pass_fds=[descriptor], env=environment)
        report = _summarise(log.read_text(errors="replace"))
    print(report or "coclpy: Oclgrind found no errors", file=sys.stderr)
    return 128 - status if status < 0 else status or int(bool(report))


def _summarise(log: str) -> str:
    """One message for each kind of error at each line. Oclgrind's own quote the OpenCL C."""
    messages: dict[object, str] = {}
    for error in filter(None, map(str.strip, re.split(r"\n(?=\S)", log))):
        headline = re.sub(r" address 0x\w+", "", error.splitlines()[0])
        places = tuple(dict.fromkeys((file, int(line)) for line, file in _PLACE.findall(error)))
        messages.setdefault((headline, places), _describe(headline, places) if places else error)
    return "\n".join(messages.values())


def _describe(headline: str, places: Sequence[tuple[str, int]]) -> str:
    words = [headline[0].lower() + headline[1:], *["the other access"] * (len(places) - 1)]
    return "\n".join(
        f"{file}:{line}: {said}\n    {linecache.getline(file, line).strip()}"
        for (file, line), said in zip(places, words, strict=True)
    )
