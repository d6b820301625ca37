"""Lowers `vprintf(format, buffer)`, where the buffer holds each argument at its own alignment."""

from __future__ import annotations

import re

from coclpy.compiler.analysis.addresses import base_and_offset
from coclpy.compiler.intrinsics import reports
from coclpy.compiler.ir.builder import Builder
from coclpy.compiler.ir.control import choose, loop
from coclpy.compiler.ir.nodes import Constant, Function, Instruction, Value, constant
from coclpy.compiler.ir.types import F64, I32, I64, PTR, Int, Type, align_up
from coclpy.compiler.passes.reports.records import STDOUT, WORD, RecordWriter, literal

_CONVERSION = re.compile(rb"%([-+ #0-9.*hlLzjt]*)(.?)", re.DOTALL)
# The arguments that `cuda_format_step` tells apart, in the low bits of its state.
_NO_ARGUMENT, _FOUR_BYTES, _STRING = 0, 1, 3


def lower_printf(builder: Builder, format_: Value, buffer: Value) -> Value:
    """Gives CUDA's result: the number of arguments, or -1 for a null format."""
    text = None if isinstance(format_, Constant) else literal(format_)
    if text is None:
        return choose(
            builder,
            builder.compare("eq", format_, 0),
            lambda: [constant(I32, -1)],
            lambda: [_print_unknown_format(builder, format_, buffer)],
        )[0]
    stored = _stored_values(builder, buffer)
    arguments, offset = [], 0
    for type_ in argument_types(text):
        offset = align_up(offset, type_.size)
        arguments.append(_argument(builder, buffer, offset, type_, stored.get(offset)))
        offset += type_.size
    RecordWriter(builder).record(STDOUT, [text, *arguments])
    return constant(I32, len(arguments))


def argument_types(format_: bytes) -> list[Type]:
    """What each argument of a format is read as. PTR is a string."""
    types: list[Type] = []
    for modifiers, letter in _CONVERSION.findall(format_):
        types += [I32] * modifiers.count(b"*")
        if letter == b"s":
            types.append(PTR)
        elif letter and letter in b"paefgAEFG":
            types.append(I64)
        elif letter and letter in b"cdiouxX":
            types.append(I64 if letter != b"c" and re.search(b"[lLzjt]", modifiers) else I32)
    return types


def _stored_values(builder: Builder, buffer: Value) -> dict[int, Value]:
    """What this block has put in the buffer. Nothing else points into it."""
    stored: dict[int, Value] = {}
    for instruction in builder.block.instructions:
        if instruction.op == "store":
            pointer, value = instruction.operands
            base, start = base_and_offset(pointer)
            if base is buffer:
                stored = {
                    offset: old
                    for offset, old in stored.items()
                    if offset + old.type.size <= start or offset >= start + value.type.size
                }
                stored[start] = value
        elif instruction.op == "call" and any(
            base_and_offset(operand)[0] is buffer for operand in instruction.operands
        ):
            stored = {}
    return stored if _is_alloca(buffer) else {}


def _is_alloca(value: Value) -> bool:
    return isinstance(value, Instruction) and value.op == "alloca"


def _argument(
    builder: Builder, buffer: Value, offset: int, type_: Type, stored: Value | None
) -> Value:
    if stored and (stored.type == type_ or (stored.type, type_) == (F64, I64)):
        return stored
    if stored and (stored.type, type_) == (PTR, I64):
        return builder.emit("ptrtoint", I64, stored)
    # A format may ask for more than was passed, as `%lu` does of an int.
    if isinstance(buffer, Constant):
        return constant(type_, 0)
    if isinstance(buffer, Instruction) and _is_alloca(buffer) and offset + type_.size > buffer.size:
        return stored if stored and isinstance(type_, Int) else constant(type_, 0)
    return builder.load(type_, builder.offset(buffer, offset))


def _print_unknown_format(builder: Builder, format_: Value, buffer: Value) -> Value:
    """Walk the format once to size the record, and again to fill it."""
    writer = RecordWriter(builder)
    length = writer.length(format_)
    if isinstance(buffer, Constant):
        writer.string(writer.begin(STDOUT, writer.padded(length)), format_, length)
        return constant(I32, 0)
    size, _ = _walk(writer, format_, length, buffer, writer.padded(length), writes=False)
    at = writer.string(writer.begin(STDOUT, size), format_, length)
    return _walk(writer, format_, length, buffer, at, writes=True)[1]


def _walk(
    writer: RecordWriter, format_: Value, length: Value, buffer: Value, at: Value, *, writes: bool
) -> tuple[Value, Value]:
    """Advance `at` past each argument. Gives the last `at` and the number of arguments."""
    builder = writer.builder

    def take(type_: Type, offset: Value, at: Value) -> list[Value]:
        offset = builder.binary("and", builder.binary("add", offset, type_.size - 1), -type_.size)
        value = builder.load(type_, builder.offset(buffer, offset))
        if type_ != PTR:
            at = writer.word(at, value) if writes else builder.binary("add", at, WORD)
        elif writes:
            at = writer.string(at, value, writer.length(value))
        else:
            at = builder.binary("add", at, writer.padded(writer.length(value)))
        return [builder.binary("add", offset, type_.size), at]

    def step(index: Value, state: Value, offset: Value, at: Value, count: Value) -> list[Value]:
        state = builder.call(reports.FORMAT_STEP, I32, state, writer.character(format_, index))
        kind = builder.binary("and", state, 3)

        def wide() -> list[Value]:
            is_string = builder.compare("eq", kind, _STRING)
            return choose(
                builder, is_string, lambda: take(PTR, offset, at), lambda: take(I64, offset, at)
            )

        def argument() -> list[Value]:
            is_narrow = builder.compare("eq", kind, _FOUR_BYTES)
            taken = choose(builder, is_narrow, lambda: take(I32, offset, at), wide)
            return [*taken, builder.binary("add", count, 1)]

        is_text = builder.compare("eq", kind, _NO_ARGUMENT)
        rest = choose(builder, is_text, lambda: [offset, at, count], argument)
        return [builder.binary("add", index, 1), state, *rest]

    zero = constant(I32, 0)
    start = [zero, zero, constant(I64, 0), at, zero]
    *_, end, count = loop(builder, start, lambda i, *_: builder.compare("ult", i, length), step)
    return end, count


def remove_unread_buffers(function: Function, buffers: set[Value]) -> None:
    """Drop the argument buffers whose values all went straight to their records."""
    users = function.users()
    dead: set[Value] = set()
    for buffer in filter(_is_alloca, buffers):
        parts = [buffer]
        for part in parts:
            if part is buffer or (isinstance(part, Instruction) and part.op == "ptradd"):
                parts.extend(users.get(part, ()))
        if all(_only_fills(part, parts) for part in parts[1:]):
            dead.update(parts)
    for block in function.blocks:
        block.instructions = [each for each in block.instructions if each not in dead]


def _only_fills(user: Value, parts: list[Value]) -> bool:
    assert isinstance(user, Instruction)
    if user.op == "store":
        return user.operands[1] not in parts
    return user.op == "ptradd" or user.detail.startswith("llvm.lifetime.")
