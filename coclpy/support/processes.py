"""Runs the compilers and linkers, and leaves none behind after an interrupt."""

from __future__ import annotations

import os
import shlex
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import NamedTuple, TypeVar

from coclpy.support.errors import CoclpyError, CompileError, ToolError

Item = TypeVar("Item")
Result = TypeVar("Result")

echo_commands = False

_lock = threading.RLock()
_running: set[subprocess.Popen[bytes]] = set()
_stopping = threading.Event()


class Finished(NamedTuple):
    """What a program returned and printed."""

    status: int
    output: bytes
    messages: str

    def check(self, program: str) -> Finished:
        """Raises the program's own messages if it failed."""
        if self.status < 0:
            raise CompileError(f"{self.messages}{program} was stopped by signal {-self.status}")
        if self.status:
            raise ToolError(self.messages.rstrip() or f"{program}: exit status {self.status}")
        return self


def run(command: Sequence[str], variables: Mapping[str, str] | None = None) -> Finished:
    """Runs a program with no shell and no input, and collects what it prints."""
    if echo_commands:
        print("#$", shlex.join(command), file=sys.stderr)
    with _start(command, {**os.environ, **(variables or {})}) as process:
        try:
            output, messages = process.communicate()
        finally:
            process.terminate()
            with _lock:
                _running.discard(process)
    return Finished(process.returncode, output, messages.decode(errors="replace"))


def _start(command: Sequence[str], environment: Mapping[str, str]) -> subprocess.Popen[bytes]:
    with _lock:
        if _stopping.is_set():
            raise CoclpyError("interrupted")
        try:
            process = subprocess.Popen(
                command,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                env=environment,
            )
        except OSError as error:
            raise CoclpyError(f"cannot run {command[0]}: {error.strerror}") from error
        except ValueError as error:
            raise CoclpyError(f"cannot run {command[0]}: {error}") from error
        _running.add(process)
    return process


def stop_all() -> None:
    """Ends every running program and refuses new ones. For a command that is about to exit."""
    with _lock:
        _stopping.set()
        for process in _running:
            process.terminate()


@contextmanager
def pool() -> Iterator[ThreadPoolExecutor]:
    """A thread for each processor. Leaving waits for the jobs that began, and drops the rest."""
    workers = ThreadPoolExecutor(len(os.sched_getaffinity(0)))
    try:
        yield workers
    finally:
        workers.shutdown(cancel_futures=True)


def map_parallel(job: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    """`job` of each item, in parallel."""
    with pool() as workers:
        return list(workers.map(job, items))
