"""Reads source files as people save them, and shows clang a clean text under the same name."""

from __future__ import annotations

import codecs
import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from coclpy.errors import CompileError

MAX_SOURCE_BYTES = 256 << 20

# UTF-32 comes first, since its little-endian mark starts with that of UTF-16.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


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
        """A source file, in UTF-8 or any encoding that extends ASCII, or in UTF-16 or UTF-32."""
        try:
            with open(path, "rb") as file:
                data = file.read(MAX_SOURCE_BYTES + 1)
        except IsADirectoryError as error:
            raise CompileError(f"{path} is a folder, not a source file") from error
        except OSError as error:
            raise CompileError(f"cannot read {path}: {error.strerror}") from error
        if len(data) > MAX_SOURCE_BYTES:
            raise CompileError(f"{path} is larger than the limit of {MAX_SOURCE_BYTES >> 20} MB")
        return Source(as_argument(path), _narrow(data, path))


def as_argument(path: str | Path) -> str:
    """A spelling of `path` that no program takes for an option or for a file of options."""
    name = str(path)
    return f"./{name}" if name.startswith(("-", "@")) else name


def input_flags(source: Source, headers: Sequence[Source], scratch: Path) -> list[str]:
    """Flags that make a compiler read `source` under its name, whatever the disk holds."""
    flags = _overlay_flags(headers, scratch)
    if os.path.isfile(source.name) and Path(source.name).read_bytes() == source.text:
        return [*flags, source.name]
    copy = scratch / "text" / "source"
    copy.parent.mkdir()
    text = source.text.removeprefix(codecs.BOM_UTF8)
    copy.write_bytes(f"#line 1 {c_string(source.name)}\n".encode() + text)
    return [*flags, "-iquote", os.path.dirname(source.name) or ".", str(copy)]


def c_string(text: str) -> str:
    """`text` as a C string literal."""
    plain = frozenset(range(32, 127)) - frozenset(b'"\\?')
    spelled = (chr(byte) if byte in plain else f"\\{byte:03o}" for byte in os.fsencode(text))
    return f'"{"".join(spelled)}"'


def _overlay_flags(files: Sequence[Source], scratch: Path) -> list[str]:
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


def _narrow(data: bytes, path: str | Path) -> bytes:
    if encoding := _wide_encoding(data):
        try:
            data = data.decode(encoding).encode()
        except UnicodeError as error:
            raise CompileError(f"{path} is a binary file, not source code") from error
    if b"\0" in data.rstrip(b"\0\x1a\r\n") or (data and not data.strip(b"\0")):
        raise CompileError(f"{path} is a binary file, not source code")
    return data


def _wide_encoding(data: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    # Without a mark, UTF-16 shows as ASCII with a zero beside each character.
    start = data[:8]
    if len(start) == 8 and start.count(0) == 4:
        if not any(start[1::2]):
            return "utf-16-le"
        if not any(start[::2]):
            return "utf-16-be"
    return None
