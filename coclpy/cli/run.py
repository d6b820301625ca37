"""`coclpy run`: builds a program, or finds it in the cache, and becomes it."""

from __future__ import annotations

import atexit
import os
import shutil
import signal
import sys
import time

from coclpy.nvcc.libraries import include_dirs
from coclpy.support import cache
from coclpy.support.cache import Entry

_HELP = """\
usage: coclpy run [--check] SOURCES [NVCC OPTIONS] [-- ARGUMENTS]

Builds a CUDA program and runs it with ARGUMENTS. An unchanged program comes from the cache.
The exit status is the program's, and only the program writes to standard output.

  --check   run under Oclgrind, and report bad accesses and races at their CUDA lines

Other options are those of coclpy-nvcc."""


def main(arguments: list[str]) -> int:
    """Runs the program. Returns only under `--check` or `--help`."""
    split = arguments.index("--") if "--" in arguments else len(arguments)
    words, program_arguments = arguments[:split], arguments[split + 1 :]
    if "-h" in words or "--help" in words:
        print(_HELP)
        return 0
    program = _find_or_build(words)
    sys.stderr.write(program.messages)
    sys.stderr.flush()
    name, _, code = program.data.partition(b"\0")
    # A file in memory needs no clean-up, and no cache or folder that allows programs.
    descriptor = os.memfd_create("coclpy")
    with open(descriptor, "wb", closefd=False) as file:
        file.write(code)
    if "--check" in words:
        from coclpy.nvcc.oclgrind import run_checked

        return run_checked(descriptor, program_arguments)
    atexit._run_exitfuncs()
    for number in (signal.SIGPIPE, signal.SIGXFSZ):  # Python ignores these, and that is inherited.
        signal.signal(number, signal.SIG_DFL)
    os.execve(descriptor, [os.fsdecode(name), *program_arguments], os.environ)


def _find_or_build(words: list[str]) -> Entry:
    settings = [os.getcwd(), os.environ.get("PATH"), cache.compiler_environment()]
    compilers = ("g++", "c++", "clang++", os.environ.get("COCLPY_CLANG", ""))
    installed = [
        sys.prefix,
        include_dirs(),
        cache.stamp(filter(None, map(shutil.which, compilers))),
    ]
    key = cache.make_key("program", words, settings, installed, cache.compiler_fingerprint())
    if program := cache.load(key):
        return program

    # Importing the driver takes longer than all the rest of a cached run.
    from coclpy.nvcc.build import build_for_running

    started = time.time()
    checked = "--check" in words
    program, repeatable = build_for_running([w for w in words if w != "--check"], checked)
    if repeatable:
        cache.store(key, program, started)
    return program
