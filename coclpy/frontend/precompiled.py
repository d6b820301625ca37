"""Precompiles the header that every CUDA source starts with, which is most of a small build."""

from __future__ import annotations

import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from coclpy import cache
from coclpy.errors import CoclpyError, ToolError
from coclpy.files import locked, write_output
from coclpy.frontend.compilation import compile_once, header_environment
from coclpy.frontend.sources import Source
from coclpy.resources import INCLUDE_DIR

_PRELUDE = INCLUDE_DIR / "coclpy" / "prelude.h"
PLAIN_PRELUDE_FLAGS = ["-include", str(_PRELUDE)]

_HEADERS_KEPT = 24
_EMIT = (
    "-S",
    "-fpch-instantiate-templates",
    "-Xclang",
    "-emit-pch",
    "-Xclang",
    "-fno-pch-timestamp",
)


def prelude_flags(command: Sequence[str], *, afresh: bool = False) -> list[str]:
    """Flags that give the clang of `command` the prelude, precompiled if missing or stale."""
    try:
        return ["-Xclang", "-include-pch", "-Xclang", str(_current_header(command, afresh))]
    except ToolError:
        raise
    except (OSError, CoclpyError):
        return PLAIN_PRELUDE_FLAGS  # There is nowhere to keep it, such as on a full disk.


def _current_header(command: Sequence[str], afresh: bool) -> Path:
    folder = cache.build_dir() / "precompiled"
    folder.mkdir(exist_ok=True)
    key = cache.make_key(command, cache.stamp(command[:1]), header_environment())
    header = folder / f"{key}.pch"
    if afresh or not _is_current(header):
        with locked(header.with_suffix(".lock")):
            if afresh or not _is_current(header):
                _precompile(command, header)
                _forget_oldest(folder)
    return header


def _is_current(header: Path) -> bool:
    record = cache.read_entry(header.with_suffix(".record"))
    return record is not None and record.data == cache.stamp([header]).encode()


def _precompile(command: Sequence[str], header: Path) -> None:
    started = time.time()
    entry = compile_once([*command, *_EMIT, "-x", "cuda"], Source.read(_PRELUDE))
    write_output(header, entry.data)
    record = cache.Entry(cache.stamp([header]).encode(), inputs=entry.inputs)
    cache.write_entry(header.with_suffix(".record"), record, started)


def _forget_oldest(folder: Path) -> None:
    with suppress(OSError):
        records = sorted(folder.glob("*.record"), key=lambda record: record.stat().st_mtime)
        for record in records[:-_HEADERS_KEPT]:
            for file in folder.glob(f"{record.stem}.*"):
                file.unlink()
