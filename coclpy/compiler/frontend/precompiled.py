"""Precompiles the header that every CUDA source starts with, which is most of a small build."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from coclpy.compiler.frontend.compilation import compile_once, with_all_inputs
from coclpy.compiler.frontend.sources import Source
from coclpy.compiler.frontend.toolchain import is_system_header
from coclpy.support import cache
from coclpy.support.errors import CoclpyError, ToolError
from coclpy.support.resources import INCLUDE_DIR

_PRELUDE = INCLUDE_DIR / "coclpy" / "prelude.h"
_PLAIN_FLAGS = ["-include", str(_PRELUDE)]

_HEADERS_KEPT = 24
_EMIT = (
    "-S",
    "-fpch-instantiate-templates",
    "-Xclang",
    "-emit-pch",
    "-Xclang",
    "-fno-pch-timestamp",
)


def compile_after_prelude(
    start: Sequence[str], rest: Sequence[str], source: Source, headers: Sequence[Source]
) -> cache.Entry:
    """`compile_once`, with the prelude as the flags in `start` make it."""
    # The precompiled prelude holds the unrepaired text of a system header.
    if "-E" in rest or any(is_system_header(each.name) for each in headers):
        return compile_once([*start, *_PLAIN_FLAGS, *rest], source, headers)
    try:
        return compile_once([*start, *_prelude_flags(start), *rest], source, headers)
    except ToolError as error:
        # Clang found it out of date or damaged, for all our checks.
        if not re.search("precompiled (header|file)|(PCH|AST) file", str(error)):
            raise
    return compile_once([*start, *_prelude_flags(start, afresh=True), *rest], source, headers)


def _prelude_flags(command: Sequence[str], *, afresh: bool = False) -> list[str]:
    """Flags that give the clang of `command` the prelude, precompiled if missing or stale."""
    try:
        return ["-Xclang", "-include-pch", "-Xclang", str(_current_header(command, afresh))]
    except ToolError:
        raise
    except (OSError, CoclpyError):
        return _PLAIN_FLAGS  # There is nowhere to keep it, such as on a full disk.


def _current_header(command: Sequence[str], afresh: bool) -> Path:
    folder = cache.build_dir() / "precompiled"
    folder.mkdir(mode=0o700, exist_ok=True)
    key = cache.make_key(command, cache.stamp(command[:1]), cache.compiler_environment())
    if afresh:
        (folder / f"{key}.pch.record").unlink(missing_ok=True)

    def precompile() -> cache.Entry:
        _forget_oldest(folder)
        source = Source.read(_PRELUDE)
        entry = compile_once([*command, *_EMIT, "-x", "cuda"], source)
        return with_all_inputs(entry, [*command, "-x", "cuda"], source)

    return cache.kept_file(folder / f"{key}.pch", key, precompile)


def _forget_oldest(folder: Path) -> None:
    with suppress(OSError):
        records = sorted(folder.glob("*.record"), key=lambda record: record.stat().st_mtime)
        for record in records[:-_HEADERS_KEPT]:
            for file in folder.glob(f"{record.stem}*"):
                file.unlink()
