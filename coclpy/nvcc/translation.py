"""Turns device IR into a stored bundle: kernel by kernel, in parallel and through the cache."""

from __future__ import annotations

import dataclasses
import gc
import os
import re
import time
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from coclpy.nvcc.managed import managed_symbols
from coclpy.support import cache
from coclpy.support.cache import Entry

if TYPE_CHECKING:
    from coclpy.compiler.llvm.split import Part

_ARCHITECTURE_NOTE = re.compile(r"; architecture (\d+)\n")
# Processes repay their start on this much text, or after this long with most of the work left.
_LONG_TEXT, _LONG_SECONDS = 4 << 20, 1
# A parallel make may be running one of these on every processor.
_MOST_PROCESSES = 4


def with_architecture(module: str, architecture: int) -> str:
    """The module, with a note that `translate` puts in its bundle."""
    return f"; architecture {architecture}\n{module}"


def translate(
    modules: Sequence[str], dump_dir: Path | None = None, line_directives: bool = False
) -> Entry:
    """The bundle of `modules`, with a warning for each kernel that cannot be translated."""
    key = _key("bundle", line_directives, *modules)
    if dump_dir is None and (entry := cache.load(key)):
        return entry
    entry = _build(modules, dump_dir, line_directives)
    cache.store(key, entry)
    return entry


def load_compiler() -> None:
    """Imports the compiler, which is slow, so that a caller can do it while clang runs."""
    # Imports make no garbage, and looking for some is a quarter of their time.
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        import coclpy.compiler.pipeline  # noqa: F401
    finally:
        if was_collecting:
            gc.enable()


def _key(kind: object, line_directives: bool, *texts: str) -> str:
    settings = cache.compiler_fingerprint(), line_directives, os.environ.get("COCLPY_VERIFY")
    return cache.make_key(kind, *settings, *(text.encode() for text in texts))


def _build(modules: Sequence[str], dump_dir: Path | None, line_directives: bool) -> Entry:
    from coclpy.bundle.format import dump_bundle, load_bundle
    from coclpy.bundle.merge import merge_bundles
    from coclpy.compiler.llvm.optimise import link
    from coclpy.compiler.llvm.split import Part, split_module

    parts = [Part(link(modules), None)] if dump_dir else split_module(link(modules))
    bundle = merge_bundles(map(load_bundle, _translate_parts(parts, dump_dir, line_directives)))
    managed = {symbol for module in modules for symbol in managed_symbols(module)}
    variables = tuple(
        dataclasses.replace(variable, is_managed=variable.symbol in managed)
        for variable in bundle.variables
    )
    notes = filter(None, map(_ARCHITECTURE_NOTE.match, modules))
    architecture = max((int(note[1]) for note in notes), default=0)
    warnings = "".join(
        f"warning: launching {kernel.name} will fail: {kernel.error}\n"
        for kernel in bundle.kernels
        if kernel.error
    )
    bundle = dataclasses.replace(bundle, variables=variables, architecture=architecture)
    return Entry(dump_bundle(bundle), warnings)


def _translate_parts(
    parts: Sequence[Part], dump_dir: Path | None, line_directives: bool
) -> Iterator[bytes]:
    translate_one = partial(_translate_part, dump_dir=dump_dir, line_directives=line_directives)
    if len(parts) == 1:
        yield translate_one(parts[0])
        return
    keys = [_key(part.kernels, line_directives, part.text) for part in parts]
    known = list(map(cache.load, keys))
    missing = [part for part, entry in zip(parts, known, strict=True) if not entry]
    from tqdm import tqdm  # Slow to import, and only large files need it.

    results = _in_processes(translate_one, missing)
    made = iter(tqdm(results, "translating", len(missing), leave=False, disable=None, delay=2))
    for key, entry in zip(keys, known, strict=True):
        if not entry:
            cache.store(key, entry := Entry(next(made)), evicts=False)
        yield entry.data


def _in_processes(job: partial[bytes], parts: Sequence[Part]) -> Iterator[bytes]:
    # Some of the load is this build's own two compilers.
    processors = len(os.sched_getaffinity(0))
    count = min(processors - int(os.getloadavg()[0] - 2), processors, len(parts), _MOST_PROCESSES)
    is_long = sum(len(part.text) for part in parts) > _LONG_TEXT
    started, done = time.monotonic(), 0
    while done < len(parts) and not (is_long and count > 1):
        yield job(parts[done])
        done += 1
        seconds = time.monotonic() - started
        is_long = min(seconds, seconds / done * (len(parts) - done) / 2) > _LONG_SECONDS
    if done == len(parts):
        return
    import multiprocessing  # Slow to import, and seldom needed.

    with multiprocessing.get_context("spawn").Pool(count) as workers:
        yield from workers.imap(job, parts[done:])


def _translate_part(part: Part, dump_dir: Path | None, line_directives: bool) -> bytes:
    from coclpy.bundle.format import dump_bundle
    from coclpy.compiler.pipeline import PipelineOptions, build_bundle

    # The parts of a module must agree on the numbers that stand for its functions.
    identity = "" if part.kernels is None else "a part"
    options = PipelineOptions(part.kernels, dump_dir, line_directives, identity=identity)
    return dump_bundle(build_bundle([part.text], options))
