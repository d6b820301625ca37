"""Delivers the records that printf and assert leave in the report buffer."""

from __future__ import annotations

import ctypes
import functools
import re
import struct
import sys
from collections.abc import Iterator
from typing import Any

import pyopencl as cl

from coclpy.python.errors import LaunchError

_HEADER = struct.Struct("<4I")

BUFFER_BYTES = 8 << 20
EMPTY_HEADER = _HEADER.pack(0, BUFFER_BYTES - _HEADER.size, 0, 0)

_STDOUT = 1
_DEVICE_ERRORS = {710: "an assertion failed", 719: "a thread trapped"}
_RECORD = struct.Struct("<2I")
_CONVERSION = re.compile(
    rb"%(?P<style>[-+ #0']*(?:\*|\d*)(?:\.(?:\*|\d*))?)(?P<length>hh|ll|[hljztL]?)"
    rb"(?P<letter>[%diouxXcspfFeEgGaA])"
)


def deliver(queue: cl.CommandQueue, buffer: cl.Buffer, done: cl.Event, kernel: str) -> None:
    """Waits for a kernel, prints what it printed, raises what it raised, and empties the buffer."""
    header = bytearray(_HEADER.size)
    cl.enqueue_copy(queue, header, buffer, wait_for=[done])
    claimed, available, error, _ = _HEADER.unpack(header)
    if not claimed and not error:
        return
    contents = bytearray(_HEADER.size + min(claimed, available))
    cl.enqueue_copy(queue, contents, buffer)
    cl.enqueue_copy(queue, buffer, EMPTY_HEADER.ljust(len(contents), b"\0")).wait()
    messages = list(_read_messages(memoryview(contents)[_HEADER.size :]))
    sys.stdout.write("".join(text for stream, text in messages if stream == _STDOUT))
    if claimed > available:
        print(f"coclpy: {kernel} printed over {available} bytes; the rest is lost", file=sys.stderr)
    complaints = [text for stream, text in messages if stream != _STDOUT]
    if error:
        cause = _DEVICE_ERRORS.get(error, f"CUDA error {error}")
        others = f"and {len(complaints) - 1} more" if len(complaints) > 1 else ""
        raise LaunchError(f"{kernel}: {cause}\n{''.join(complaints[:1])}{others}".rstrip())
    sys.stderr.write("".join(complaints))


def _read_messages(records: memoryview) -> Iterator[tuple[int, str]]:
    """The stream and the text of each record."""
    start = 0
    while start + _RECORD.size <= len(records):
        size, stream = _RECORD.unpack_from(records, start)
        if size < _RECORD.size or start + size > len(records):
            return
        body = _Body(bytes(records[start + _RECORD.size : start + size]))
        text = _CONVERSION.sub(functools.partial(_convert, body), body.string())
        yield stream, text.decode(errors="replace")
        start += size


class _Body:
    """Hands out a record's strings and words in order."""

    def __init__(self, data: bytes) -> None:
        self._rest = data

    def string(self) -> bytes:
        text = self._rest.partition(b"\0")[0]
        self._rest = self._rest[len(text) // 8 * 8 + 8 :]
        return text

    def word(self, layout: str) -> Any:
        word, self._rest = self._rest[:8].ljust(8, b"\0"), self._rest[8:]
        return struct.unpack_from(layout, word)[0]


def _convert(body: _Body, match: re.Match[bytes]) -> bytes:
    style, length, letter = match.groups()
    if letter == b"%":
        return b"%"
    values: list[object] = [ctypes.c_int(body.word("<i")) for _ in range(style.count(b"*"))]
    if letter == b"s":
        length, value = b"", body.string()
        values.append(value)
    elif letter in b"fFeEgGaA":
        length = b""
        values.append(ctypes.c_double(body.word("<d")))
    elif letter == b"p":
        length = b""
        values.append(ctypes.c_void_p(body.word("<Q")))
    elif letter == b"c" or length in (b"", b"h", b"hh"):
        length = b"" if letter == b"c" else length
        values.append(ctypes.c_int(body.word("<i")))
    else:
        length = b"ll"
        values.append(ctypes.c_longlong(body.word("<q")))
    return _format(b"%" + style + length + letter, values)


def _format(conversion: bytes, values: list[object]) -> bytes:
    """One conversion by the C library, which is what formats CUDA's printf too."""
    size = max(_snprintf()(None, 0, conversion, *values), 0)
    text = ctypes.create_string_buffer(size + 1)
    _snprintf()(text, size + 1, conversion, *values)
    return text.raw[:size]


@functools.cache
def _snprintf() -> Any:
    function = ctypes.CDLL(None).snprintf
    function.argtypes = (ctypes.c_char_p, ctypes.c_size_t, ctypes.c_char_p)
    return function
