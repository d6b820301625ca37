"""Runs a program under Oclgrind, which checks every access that its kernels make."""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
from collections.abc import Sequence

from coclpy.errors import CoclpyError
from coclpy.files import scratch_dir

_OPTIONS = ("--data-races", "--max-errors", "20", "--local-mem-size", "65536")


def run_checked(descriptor: int, arguments: Sequence[str]) -> int:
    """Runs the program in an open file. The status is 1 if it succeeds but Oclgrind objects."""
    oclgrind = shutil.which("oclgrind")
    if oclgrind is None:
        raise CoclpyError("--check needs Oclgrind (Debian and Ubuntu: apt install oclgrind)")
    environment = {name: value for name, value in os.environ.items() if name != "COCLPY_DEVICE"}
    with scratch_dir() as scratch:
        log = scratch / "log"
        log.touch()
        command = [oclgrind, *_OPTIONS, "--log", str(log), f"/proc/self/fd/{descriptor}"]
        status = subprocess.call([*command, *arguments], pass_fds=[descriptor], env=environment)
        report = log.read_text(errors="replace").strip()
    print(report or "coclpy: Oclgrind found no errors", file=sys.stderr)
    return 128 - status if status < 0 else status or int(bool(report))
