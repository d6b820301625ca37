"""Emits the code that writes one record of the report buffer (docs/launch-contract.md)."""

from __future__ import annotations

from collections.abc import Sequence

from coclpy.compiler.analysis.addresses import base_and_offset
from coclpy.compiler.intrinsics import reports
from coclpy.compiler.ir.builder import Builder
from coclpy.compiler.ir.control import choose, loop
from coclpy.compiler.ir.nodes import Constant, Global, Text, Value, constant
from coclpy.compiler.ir.types import I8, I32, I64, PTR, Int, align_up

STDOUT, STDERR = 1, 2
WORD = 8
NULL_TEXT = b"(null)"


def literal(pointer: Value) -> bytes | None:
    """The string that this pointer points to, if it is known and cannot change."""
    if isinstance(pointer, Constant) and pointer.bits == 0:
        return NULL_TEXT
    base, offset = base_and_offset(pointer)
    if isinstance(base, Global) and base.is_immutable and not base.relocations and offset >= 0:
        return base.initial[offset:].partition(b"\0")[0]
    return None


class RecordWriter:
    """Methods that write take the offset `at` to write to, and give the next one."""

    def __init__(self, builder: Builder) -> None:
        self.builder = builder
        self.buffer = builder.call(reports.REPORT_BUFFER, PTR)

    def record(self, stream: int, parts: Sequence[bytes | Value]) -> None:
        """Write a format and its arguments. A pointer stands for its string."""
        parts = [_known(part) for part in parts]
        lengths = {
            part: self.length(part)
            for part in dict.fromkeys(parts)
            if isinstance(part, Value) and part.type == PTR
        }
        known = [part for part in parts if part not in lengths]
        size: Value = constant(I32, sum(map(_known_size, known)))
        for part in parts:
            if isinstance(part, Value) and part in lengths:
                size = self.builder.binary("add", self.padded(lengths[part]), size)
        at = self.begin(stream, size)
        for part in parts:
            if isinstance(part, bytes):
                at = self.text(at, part)
            elif part in lengths:
                at = self.string(at, part, lengths[part])
            else:
                at = self.word(at, part)

    def begin(self, stream: int, size: Value) -> Value:
        return self._write(reports.PRINT_BEGIN, constant(I32, stream), size)

    def text(self, at: Value, text: bytes) -> Value:
        return self._write(reports.PRINT_TEXT, at, Text(I32, 0, text))

    def word(self, at: Value, value: Value) -> Value:
        if isinstance(value.type, Int):
            return self._write(reports.PRINT_WORD, at, self.builder.resize(value, I64))
        return self._write(reports.PRINT_WORD, at, self.builder.bitcast(value, I64))

    def string(self, at: Value, pointer: Value, length: Value) -> Value:
        builder = self.builder

        def copy(index: Value, at: Value) -> list[Value]:
            at = self._write(reports.PRINT_CHAR, at, self.character(pointer, index))
            return [builder.binary("add", index, 1), at]

        def characters() -> list[Value]:
            start = [constant(I32, 0), at]
            _, end = loop(builder, start, lambda i, _: builder.compare("ult", i, length), copy)
            return [self.text(end, b"")]

        is_null = builder.compare("eq", pointer, 0)
        return choose(builder, is_null, lambda: [self.text(at, NULL_TEXT)], characters)[0]

    def length(self, pointer: Value) -> Value:
        """0 for a null pointer, whose text pads to the same size as an empty string."""
        builder, zero = self.builder, constant(I32, 0)

        def count() -> Sequence[Value]:
            return loop(
                builder,
                [zero],
                lambda index: builder.compare("ne", self.character(pointer, index), 0),
                lambda index: [builder.binary("add", index, 1)],
            )

        return choose(builder, builder.compare("eq", pointer, 0), lambda: [zero], count)[0]

    def padded(self, length: Value) -> Value:
        return self.builder.binary("and", self.builder.binary("add", length, WORD), -WORD)

    def character(self, pointer: Value, index: Value) -> Value:
        return self.builder.load(I8, self.builder.offset(pointer, self.builder.resize(index, I64)))

    def _write(self, callee: str, *operands: Value) -> Value:
        result = self.builder.call(callee, I32, self.buffer, *operands)
        result.name = "at"
        return result


def _known(part: bytes | Value) -> bytes | Value:
    text = literal(part) if isinstance(part, Value) and part.type == PTR else None
    return part if text is None else text


def _known_size(part: bytes | Value) -> int:
    return align_up(len(part) + 1, WORD) if isinstance(part, bytes) else WORD
