"""Runs the compilers and linkers, and leaves none behind after an interrupt."""

from __future__ import annotations

import os
import shlex
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from typing import NamedTuple, TypeVar

from coclpy.errors import CoclpyError, CompileError

Item = TypeVar("Item")
Result = TypeVar("Result")

echo_commands = False

_lock = threading.Lock()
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


class ToolError(CompileError):
    """A compiler's or linker's own messages, which need no prefix of ours."""


def run(command: Sequence[str]) -> Finished:
    """Runs a program with no shell and no input, and collects what it prints."""
    if echo_commands:
        print("#$", shlex.join(command), file=sys.stderr)
    with _start(command) as process:
        try:
            output, messages = process.communicate()
        finally:
            process.terminate()
            with _lock:
                _running.discard(process)
    return Finished(process.returncode, output, messages.decode(errors="replace"))


def _start(command: Sequence[str]) -> subprocess.Popen[bytes]:
    with _lock:
        if _stopping.is_set():
            raise CoclpyError("interrupted")
        try:
            process = subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.PIPE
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
def _pool(workers: int) -> Iterator[ThreadPoolExecutor]:
    pool = ThreadPoolExecutor(workers)
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)


@contextmanager
def in_background(job: Callable[[], Result]) -> Iterator[Future[Result]]:
    """Runs `job` beside the body, and waits for it on the way out."""
    with _pool(1) as pool:
        yield pool.submit(job)


def map_parallel(job: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    """`job` of each item, on as many threads as there are processors."""
    if len(items) < 2:
        return [job(item) for item in items]
    with _pool(len(os.sched_getaffinity(0))) as pool:
        return list(pool.map(job, items))
