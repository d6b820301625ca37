"""The values of LLVM's literals, and the bytes of a variable's initialiser."""

from __future__ import annotations

import struct
from collections.abc import Callable, Sequence

from coclpy.compiler.ir.nodes import Aggregate, Constant, Function, Global, Undefined, Value
from coclpy.compiler.ir.types import Array, Float, Int, Pointer, Struct, Type, Vector
from coclpy.compiler.llvm.reader.syntax import (
    Elements,
    Expression,
    Numbers,
    Operand,
    Splat,
    Statement,
    Symbol,
    Unreadable,
)

MAX_AGGREGATE_ELEMENTS = 1 << 16
MAX_INITIALISER_BYTES = 1 << 31
_ZEROS = frozenset({"false", "null", "zeroinitializer", "undef", "poison"})
_SAME_ADDRESS = frozenset({"addrspacecast", "bitcast", "ptrtoint", "inttoptr"})


def members(type_: Type) -> Sequence[Type]:
    """The types of an aggregate's direct members."""
    if isinstance(type_, Struct):
        return type_.fields
    if isinstance(type_, Array | Vector) and type_.count <= MAX_AGGREGATE_ELEMENTS:
        return [type_.element] * type_.count
    raise Unreadable(f"a value of more than {MAX_AGGREGATE_ELEMENTS} elements")


def member_at(type_: Type, index: int) -> tuple[Type, int]:
    """The type and the byte offset of a member."""
    if isinstance(type_, Struct):
        return type_.fields[index], type_.offsets[index]
    if isinstance(type_, Array | Vector):
        return type_.element, index * type_.element.size
    raise Unreadable("a member of a number")


def _float_bits(type_: Float, text: str) -> int:
    if text.startswith(("0xH", "0xR")):
        return int(text[3:], 16)
    # LLVM prints a float as the double of the same value.
    wide = int(text, 16) if text.startswith("0x") else _bits_of("<d", float(text))
    if type_.bits == 64:
        return wide
    if wide >> 52 & 0x7FF == 0x7FF:
        # Converting a NaN would quieten it.
        return wide >> 63 << 31 | 0xFF << 23 | wide >> 29 & 0x7FFFFF
    return _bits_of("<f", struct.unpack("<d", wide.to_bytes(8, "little"))[0])


def _bits_of(layout: str, value: float) -> int:
    return int.from_bytes(struct.pack(layout, value), "little")


def literal_bits(type_: Type, text: str) -> int:
    if text in _ZEROS:
        return 0
    if isinstance(type_, Int):
        return 1 if text == "true" else int(text) & ((1 << type_.bits) - 1)
    if isinstance(type_, Float):
        return _float_bits(type_, text)
    raise Unreadable("a number of no numeric type")


def literal(type_: Type, text: str) -> Value:
    if text in ("undef", "poison"):
        return Undefined(type_)
    if isinstance(type_, Int | Float | Pointer):
        return Constant(type_, literal_bits(type_, text))
    return Aggregate(type_, [literal(member, text) for member in members(type_)])


class Initialiser:
    """Writes a constant into a variable's `initial` and `relocations`."""

    def __init__(self, variable: Global, lookup: Callable[[str], Global | Function]) -> None:
        self._variable = variable
        self._lookup = lookup
        self._bytes = bytearray()

    def write(self, operand: Operand) -> None:
        self._place(0, operand.type, operand.value)
        self._variable.initial = bytes(self._bytes.rstrip(b"\0"))

    def _place(self, offset: int, type_: Type, value: Expression) -> None:
        if isinstance(value, str):
            if bits := literal_bits(type_, value):
                self._put(offset, bits.to_bytes(type_.size, "little"))
        elif isinstance(value, bytes):
            self._put(offset, value)
        elif isinstance(value, Numbers):
            element, _ = member_at(type_, 0)
            size = element.size
            numbers = (literal_bits(element, text).to_bytes(size, "little") for text in value.texts)
            self._put(offset, b"".join(numbers))
        elif isinstance(value, Splat):
            self._place(offset, type_, Elements([value.operand] * len(members(type_))))
        elif isinstance(value, Elements):
            for index, each in enumerate(value.operands):
                self._place(offset + member_at(type_, index)[1], each.type, each.value)
        else:
            self._place_address(offset, type_, value)

    def _place_address(self, offset: int, type_: Type, value: Expression) -> None:
        target, addend = self._address(value)
        if type_.size != 8:
            raise Unreadable("a variable initialised with part of an address")
        if target:
            self._variable.relocations.append((offset, target, addend))
        else:
            self._put(offset, (addend % 2**64).to_bytes(8, "little"))

    def _put(self, offset: int, data: bytes) -> None:
        if offset > MAX_INITIALISER_BYTES:
            raise Unreadable("an initialiser of more than 2 GB")
        self._bytes.extend(bytes(max(offset - len(self._bytes), 0)))
        self._bytes[offset : offset + len(data)] = data

    def _address(self, value: Expression) -> tuple[Global | Function | None, int]:
        if isinstance(value, Symbol):
            return self._lookup(value.name), 0
        if isinstance(value, str):
            return None, 0 if value in _ZEROS else int(value)
        if isinstance(value, Statement):
            target, addend = self._address(value.operands[0].value)
            steps = [self._address(operand.value) for operand in value.operands[1:]]
            numbers = [number for symbol, number in steps if symbol is None]
            if len(numbers) == len(steps):
                return target, addend + _displacement(value, numbers)
        raise Unreadable("a variable initialised with arithmetic on addresses")


def _displacement(statement: Statement, numbers: list[int]) -> int:
    if statement.op in _SAME_ADDRESS:
        return 0
    if statement.op in ("add", "sub"):
        return numbers[0] if statement.op == "add" else -numbers[0]
    if statement.op != "getelementptr":
        raise Unreadable("a variable initialised with arithmetic on addresses")
    type_: Type = Array(statement.subject, 0)
    total = 0
    for number in numbers:
        type_, offset = member_at(type_, number)
        total += offset
    return total
