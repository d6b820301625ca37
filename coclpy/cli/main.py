"""The entry points. Each command is a module here with `main(arguments) -> int`."""

from __future__ import annotations

import atexit
import gc
import importlib
import os
import signal
import sys
from types import FrameType

import coclpy
from coclpy.support.errors import CoclpyError, InternalError, ToolError

# A command's module is imported only when it is chosen, which keeps a cached run quick.
COMMANDS = {
    "compile": "translate a CUDA source to OpenCL C",
    "run": "build a CUDA program, or find it in the cache, and run it",
    "build": "stand in for nvcc (also installed as coclpy-nvcc)",
    "exec": "start a program that uses CUDA's libraries, on ours",
    "devices": "list the OpenCL devices and what each offers",
    "selftest": "run the conformance programs on a device",
}

_USAGE_STATUS = 2
_ALLOCATIONS_BETWEEN_COLLECTIONS = 500_000


class _Stopped(KeyboardInterrupt):
    """A signal asked us to end."""

    def __init__(self, number: int) -> None:
        self.number = number


def main() -> int:
    """`coclpy COMMAND ...`"""
    command, *arguments = sys.argv[1:] or [""]
    if command in COMMANDS:
        return _run_command(command, arguments, "coclpy")
    if command in ("-V", "--version"):
        print(f"coclpy {coclpy.__version__}")
        return 0
    if command in ("-h", "--help", "help"):
        print(_usage())
        return 0
    problem = f"coclpy: error: unknown command {command!r}\n" if command else ""
    print(problem + _usage(), file=sys.stderr)
    return _USAGE_STATUS


def nvcc() -> int:
    """`coclpy-nvcc ...`"""
    return _run_command("build", sys.argv[1:], "coclpy-nvcc")


def _usage() -> str:
    rows = "".join(f"  {name:<10}{summary}\n" for name, summary in COMMANDS.items())
    return (
        "usage: coclpy COMMAND [ARGUMENTS]\n\nRuns CUDA C++ on OpenCL devices.\n\n"
        f"{rows}\n`coclpy COMMAND --help` describes each."
    )


def _run_command(command: str, arguments: list[str], program: str) -> int:
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) is not signal.SIG_IGN:
            signal.signal(number, _stop)
    # A command is short, and most of what it allocates is code that lives to the end.
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)
    try:
        status: int = importlib.import_module(f"coclpy.cli.{command}").main(arguments)
        sys.stdout.flush()
    except _Stopped as stopped:
        print(f"{program}: interrupted", file=sys.stderr)
        return 128 + stopped.number
    except BrokenPipeError:
        _discard_output()
        return 128 + signal.SIGPIPE
    except Exception as error:
        if os.environ.get("COCLPY_TRACEBACK"):
            raise
        _discard_output()
        print(_describe(error, program), file=sys.stderr)
        return 1
    return status


def _describe(error: Exception, program: str) -> str:
    match error:
        case ToolError():
            from coclpy.nvcc.libraries import explain_missing_header

            cause = explain_missing_header(str(error))
            return f"{error}\n{program}: error: {cause}" if cause else str(error)
        case CoclpyError():
            return f"{program}: error: {error}"
        case OSError(strerror=str(reason), filename=name):
            return f"{program}: error: {f'{name}: ' if name else ''}{reason}"
        case MemoryError():
            return f"{program}: error: out of memory"
    detail = f"{type(error).__name__}: {error} (COCLPY_TRACEBACK=1 shows where)"
    return f"{program}: {InternalError(detail)}"


def _discard_output() -> None:
    """Python flushes stdout once more as it exits, and would complain if that failed too."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _stop(number: int, frame: FrameType | None) -> None:
    if processes := sys.modules.get("coclpy.support.processes"):
        processes.stop_all()
    raise _Stopped(number)
