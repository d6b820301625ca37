"""Reads source files as people save them, and shows clang a clean text under the same name."""

from __future__ import annotations

import codecs
import json
import os
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from coclpy.support.errors import CompileError

MAX_SOURCE_BYTES = 256 << 20
# Where a compiler reads a text that is not on the disk, after one line that names it.
COPY_NAME = "/coclpy-text/source"
STANDARD_INPUT = "<stdin>"


class Source(NamedTuple):
    """A source's name in messages, and its text. No file of that name has to exist."""

    name: str
    text: bytes

    @staticmethod
    def from_text(text: str, name: str = "source.cu") -> Source:
        """A source held in a string. Its quoted includes are found from the current folder."""
        return Source(name, text.removeprefix("\ufeff").encode(errors="replace"))

    @staticmethod
    def read(path: str | Path) -> Source:
        """A source file's bytes. Only UTF-16, which no compiler reads, is converted."""
        try:
            data = _standard_input() if str(path) == STANDARD_INPUT else _start_of(path)
        except IsADirectoryError as error:
            raise CompileError(f"{path} is a folder, not a source file") from error
        except OSError as error:
            raise CompileError(f"cannot read {path}: {error.strerror}") from error
        if len(data) > MAX_SOURCE_BYTES:
            raise CompileError(f"{path} is larger than the limit of {MAX_SOURCE_BYTES >> 20} MB")
        if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            data = data.decode("utf-16", errors="replace").encode()
        if b"\0" in (data.rstrip(b"\0\x1a\r\n") or data):
            raise CompileError(
                f"{path} is a binary file, or is UTF-32 or UTF-16 without a byte order mark; "
                "save source code as UTF-8"
            )
        return Source(as_argument(path), data)


def _start_of(file: str | Path | int) -> bytes:
    with open(file, "rb") as opened:
        return opened.read(MAX_SOURCE_BYTES + 1)


@cache
def _standard_input() -> bytes:
    return _start_of(os.dup(0))


def as_argument(path: str | Path) -> str:
    """A spelling of `path` that no program takes for an option or for a file of options."""
    name = str(path)
    return f"./{name}" if name.startswith(("-", "@")) else name


def input_flags(source: Source, headers: Sequence[Source], scratch: Path) -> list[str]:
    """Flags that make a compiler read `source` under its name, whatever the disk holds."""
    flags = overlay_flags(headers, scratch)
    if os.path.isfile(source.name) and Path(source.name).read_bytes() == source.text:
        return [*flags, source.name]
    copy = Path(f"{scratch}{COPY_NAME}")
    copy.parent.mkdir()
    text = source.text.removeprefix(codecs.BOM_UTF8)
    copy.write_bytes(f"#line 1 {c_string(source.name)}\n".encode() + text)
    return [*flags, "-iquote", os.path.dirname(source.name) or ".", str(copy)]


def c_string(text: str) -> str:
    """`text` as a C string literal."""
    plain = frozenset(range(32, 127)) - frozenset(b'"\\?')
    spelled = (chr(byte) if byte in plain else f"\\{byte:03o}" for byte in os.fsencode(text))
    return f'"{"".join(spelled)}"'


def overlay_flags(files: Sequence[Source], scratch: Path) -> list[str]:
    """Flags that make clang see `files` under their names."""
    if not files:
        return []
    roots = []
    for number, (name, text) in enumerate(files):
        copy = scratch / f"overlay{number}"
        copy.write_bytes(text)
        path = os.path.abspath(name)
        roots.append({"type": "file", "name": path, "external-contents": str(copy)})
    overlay = {"version": 0, "use-external-names": False, "roots": roots}
    description = scratch / "overlay.json"
    description.write_bytes(os.fsencode(json.dumps(overlay, ensure_ascii=False)))
    return ["-ivfsoverlay", str(description)]
