"""Reads source files as people save them, and shows clang a clean text under the same name."""

from __future__ import annotations

import codecs
import json
import os
from collections.abc import Mapping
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


def input_flags(name: str, texts: Mapping[str, bytes], scratch: Path) -> list[str]:
    """Flags that make clang compile `name`, with each of `texts` in place of the file so named."""
    if os.path.isfile(name):
        return [*_overlay_flags(texts, scratch), name]
    copy = scratch / "source"
    copy.write_bytes(b"#line 1 " + c_string(name).encode() + b"\n" + texts[name])
    others = {other: text for other, text in texts.items() if other != name}
    return [*_overlay_flags(others, scratch), f"-iquote{os.path.dirname(name) or '.'}", str(copy)]


def c_string(text: str) -> str:
    """`text` as a C string literal."""
    plain = frozenset(range(32, 127)) - frozenset(b'"\\?')
    spelled = (chr(byte) if byte in plain else f"\\{byte:03o}" for byte in os.fsencode(text))
    return f'"{"".join(spelled)}"'


def _overlay_flags(texts: Mapping[str, bytes], scratch: Path) -> list[str]:
    roots = []
    for number, (name, text) in enumerate(texts.items()):
        if _is_on_disk(name, text):
            continue
        copy = scratch / f"overlay{number}"
        copy.write_bytes(text)
        roots.append(
            {"type": "file", "name": os.path.abspath(name), "external-contents": str(copy)}
        )
    if not roots:
        return []
    overlay = {"version": 0, "use-external-names": False, "roots": roots}
    description = scratch / "overlay.json"
    description.write_bytes(os.fsencode(json.dumps(overlay, ensure_ascii=False)))
    return ["-ivfsoverlay", str(description)]


def _is_on_disk(name: str, text: bytes) -> bool:
    return os.path.isfile(name) and Path(name).read_bytes() == text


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
