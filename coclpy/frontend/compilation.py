"""Runs gcc or clang on one source, and notes which files it read."""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from coclpy import cache, processes
from coclpy.cache import Entry, Inputs
from coclpy.errors import ToolError
from coclpy.files import scratch_dir
from coclpy.frontend.depfiles import depfile_flags, read_depfile
from coclpy.frontend.sources import Source, input_flags

Compile = Callable[[Sequence[str], Source], Entry]

_NO_INPUTS = Inputs()


class RejectedError(ToolError):
    """A compiler's errors, and the files that it had read."""

    def __init__(self, messages: str, inputs: Inputs = _NO_INPUTS) -> None:
        super().__init__(messages)
        self.inputs = inputs


def compile_once(command: Sequence[str], source: Source, headers: Sequence[Source] = ()) -> Entry:
    """What `command` writes for `source`. Clang reads `headers` in place of the files so named."""
    with scratch_dir() as scratch:
        depfile, output = scratch / "depfile", scratch / "output"
        files = [*depfile_flags(depfile), "-o", str(output), *input_flags(source, headers, scratch)]
        finished = processes.run([*command, *files])
        inputs = _inputs(source, depfile, scratch)
        try:
            finished.check(os.path.basename(command[0]))
        except ToolError as error:
            raise RejectedError(str(error), inputs) from None
        return Entry(output.read_bytes(), finished.messages, inputs)


def _inputs(source: Source, depfile: Path, scratch: Path) -> Inputs:
    listed = read_depfile(depfile) if depfile.exists() else ()
    # A precompiled header stands for the files that it was made from, which are listed too.
    read = [file for file in listed if not file.startswith(str(scratch)) and file[-4:] != ".pch"]
    return Inputs(tuple(dict.fromkeys([source.name] * os.path.isfile(source.name) + read)))


def compile_cached(
    command: Sequence[str],
    source: Source,
    include_dirs: Sequence[str],
    compile_source: Compile = compile_once,
) -> Entry:
    """`compile_source`, from the cache if nothing that it read has changed."""
    surroundings = os.getcwd(), header_environment(), cache.stamp(command[:1])
    key = cache.make_key(command, surroundings, source.name, source.text)
    if entry := cache.load(key):
        return entry
    started = time.time()
    entry = compile_source(command, source)
    folders = (os.path.dirname(source.name) or ".", *include_dirs)
    entry = entry._replace(inputs=entry.inputs._replace(search_dirs=folders))
    cache.store(key, entry, started)
    return entry


def header_environment() -> list[str | None]:
    """The environment variables that change what gcc and clang read."""
    return [os.environ.get(name) for name in ("CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH")]
