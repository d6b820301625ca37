"""Runs gcc or clang on one source, and notes which files it read."""

from __future__ import annotations

import functools
import os
import re
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from coclpy.compiler.frontend.depfiles import depfile_flags, read_depfile
from coclpy.compiler.frontend.sources import Source, input_flags
from coclpy.compiler.frontend.toolchain import is_system_header, search_dirs
from coclpy.support import cache, processes
from coclpy.support.cache import Entry, Inputs
from coclpy.support.errors import ToolError
from coclpy.support.files import scratch_dir

Compile = Callable[[Sequence[str], Source], Entry]

_NO_INPUTS = Inputs()

# Wrappers such as `FMT_HAS_INCLUDE(<x>)` match too.
_SOUGHT_HEADER = re.compile(rb'_(?:has_include|HAS_INCLUDE)\w*\s*\(\s*[<"]([^>"\n\0]+)')
_COMPUTED_HEADER = re.compile(rb'__has_include(?:_next)?\s*\(\s*[^<"\s]')
# Words that bring in the time, or a file that no compiler lists or that no `#include` finds.
_UNLISTED_INPUT = (b"__DATE__", b"__TIME__", b"__TIMESTAMP__", b".incbin", b"__has_embed")
_UNLISTED_DIRECTIVE = (re.compile(rb'\.include\s*\\?"'), re.compile(rb"#[ \t]*embed\b"))
_UNLISTED_FLAG = re.compile(
    r"@|-B|-Wa,|-Xassembler|--?specs|--config|-m\w+=native"
    r"|-f((pass-)?plugin|profile-(\w+-)?use|auto-profile|branch-probabilities|[\w-]+list=)"
)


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
    command: Sequence[str], source: Source, compile_source: Compile = compile_once
) -> Entry:
    """`compile_source`, from the cache if nothing that it read has changed."""
    surroundings = os.getcwd(), cache.compiler_environment(), cache.stamp(command[:1])
    key = cache.make_key(command, surroundings, _front_end(), source.name, source.text)
    if entry := cache.load(key):
        return entry
    started = time.time()
    entry = with_all_inputs(compile_source(command, source), command, source)
    if any(map(_UNLISTED_FLAG.match, command)):
        entry = entry._replace(inputs=entry.inputs._replace(complete=False))
    cache.store(key, entry, started)
    return entry


def with_all_inputs(entry: Entry, command: Sequence[str], source: Source) -> Entry:
    """Adds what a compiler's list of files leaves out: where it looked, and what it missed."""
    texts = {file: Path(file).read_bytes() for file in entry.inputs.files if os.path.isfile(file)}
    texts |= {source.name: source.text, "": os.fsencode("\n".join(command))}
    sought = {os.fsdecode(name) for text in texts.values() for name in _SOUGHT_HEADER.findall(text)}
    general = tuple(word for word in command if not word.startswith("-cuid="))
    searched = _search_dirs(general, cache.make_key(os.getcwd(), cache.compiler_environment()))
    folders = (".", os.path.dirname(source.name) or ".", *searched)
    is_garbled = "\N{REPLACEMENT CHARACTER}" in "".join(folders)
    complete = not is_garbled and not any(map(_hides_inputs, texts, texts.values()))
    return entry._replace(inputs=entry.inputs.merge(Inputs((), folders, tuple(sought), complete)))


@functools.lru_cache(maxsize=16)
def _search_dirs(command: tuple[str, ...], surroundings: str) -> list[str]:
    return search_dirs(command)


def _hides_inputs(name: str, text: bytes) -> bool:
    return (
        any(word in text for word in _UNLISTED_INPUT)
        or any(directive.search(text) for directive in _UNLISTED_DIRECTIVE)
        or (not is_system_header(name) and _COMPUTED_HEADER.search(text) is not None)
    )


@functools.cache
def _front_end() -> str:
    """Our repairs to a source are among its inputs."""
    return cache.folder_stamp(Path(__file__).parent)
