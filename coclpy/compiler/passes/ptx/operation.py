"""One row of the opcode table, and one instruction as its row's function sees it."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from coclpy.compiler.ir.builder import Builder
from coclpy.compiler.ir.nodes import Cell, Constant, Value, constant
from coclpy.compiler.ir.types import F32, I1, I32, PTR, VOID, Float, Type, integer
from coclpy.compiler.passes.ptx.kinds import KINDS, Kind, reinterpret
from coclpy.compiler.passes.ptx.registers import Registers
from coclpy.compiler.passes.ptx.special import CLOCKS, SPECIAL_REGISTERS
from coclpy.compiler.passes.ptx.syntax import (
    Address,
    Command,
    Group,
    Name,
    Number,
    Operand,
    PtxError,
)
from coclpy.compiler.passes.ptx.terms import Term

_SINK = Name("_")
_F32_OVERFLOW = 2.0**128 - 2.0**103


@dataclass(frozen=True)
class Opcode:
    """`types` and `modifiers` list the suffixes that may follow `name`, in any order.

    `operands` has each number of operands that it may take. An opcode that `is_pure` may be run
    even where its guard is false.
    """

    name: str
    types: str
    modifiers: str
    operands: tuple[int, ...]
    lower: Callable[[Operation], None]
    type_count: int = 1
    is_pure: bool = True

    def matches(self, command: Command) -> bool:
        kinds = [word for word in command.words[1:] if word in KINDS]
        others = {word for word in command.words if word not in KINDS}
        required = set(self.name.split("."))
        return (
            len(kinds) == (self.type_count if self.types else 0)
            and set(kinds) <= set(self.types.split())
            and required <= others <= required | set(self.modifiers.split())
        )


class Operation:
    """Operands are named by position, or given themselves. Operand 0 is usually the result."""

    def __init__(
        self, builder: Builder, registers: Registers, command: Command, guard: Value | None = None
    ) -> None:
        self.builder = builder
        self.registers = registers
        self.command = command
        self.guard = guard
        self.name = command.words[0]
        self.operands = command.operands
        self.kinds = [KINDS[word] for word in command.words[1:] if word in KINDS]

    @property
    def kind(self) -> Kind:
        return self.kinds[0]

    def error(self, problem: str) -> PtxError:
        return PtxError(f"{self.command} {problem}")

    def has(self, *modifiers: str) -> bool:
        return any(modifier in self.command.words[1:] for modifier in modifiers)

    def pick(self, choices: str, default: str | None = None) -> str:
        """The one modifier among these that the instruction has."""
        found = [word for word in self.command.words[1:] if word in choices.split()]
        if len(found) == 1:
            return found[0]
        if found or default is None:
            raise self.error(f"without exactly one of .{' .'.join(choices.split())}")
        return default

    def operand(self, place: int | Operand) -> Operand:
        if not isinstance(place, int):
            return place
        if place >= len(self.operands):
            raise self.error(f"with {len(self.operands)} operands")
        return self.operands[place]

    def elements(self, place: int, count: int) -> Sequence[Operand]:
        operand = self.operand(place)
        elements = operand.elements if isinstance(operand, Group) else (operand,)
        if len(elements) != count:
            raise self.error(f"with a group of {len(elements)} operands, not {count}")
        return elements

    def raw(self, place: int | Operand) -> Value:
        """A register's value in whatever type it was last given."""
        operand = self.operand(place)
        if not isinstance(operand, Name):
            raise self.error("with another kind of operand where a register belongs")
        if register := self.registers.find(operand.text):
            return self.registers.read(self.builder, register)
        if operand.text in SPECIAL_REGISTERS:
            return SPECIAL_REGISTERS[operand.text](self.builder).value
        if operand.text in CLOCKS:
            return self.registers.read_clock(self.builder)
        raise PtxError(f"the register {operand.text}")

    def read(self, place: int | Operand, type_: Type | None = None) -> Value:
        operand, type_ = self.operand(place), type_ or self.kind.type
        if isinstance(operand, Number):
            return _literal(operand, type_)
        value = reinterpret(self.builder, self.raw(operand), type_)
        if not (isinstance(operand, Name) and operand.is_inverted):
            return value
        if type_ != I1:
            raise self.error(f"with ! before {operand.text}, which is no predicate")
        return (~Term(self.builder, value)).value

    def term(self, place: int | Operand, kind: Kind | None = None) -> Term:
        kind = kind or self.kind
        return Term(self.builder, self.read(place, integer(kind.bits)), kind.signed)

    def word(self, place: int | Operand) -> Term:
        return self.term(place, KINDS["u32"])

    def predicate(self, place: int | Operand) -> Term:
        return self.term(place, KINDS["pred"])

    def fence(self) -> None:
        """Orders memory in the scope that the instruction names."""
        scope = "block" if self.has("cta") else "system" if self.has("sys") else "device"
        self.builder.emit("fence", VOID, detail=scope)

    def number(self, place: int) -> int:
        known = self.word(place).known
        if known is None:
            raise self.error(f"whose operand {place + 1} is not a constant")
        return known

    def address(self, place: int, *, is_shared: bool) -> Value:
        operand = self.operand(place)
        if not isinstance(operand, Address):
            raise self.error("without an [address]")
        base = self.raw(operand.base)
        if (
            self.has("global")
            and not is_shared
            and base.type == I32
            and not isinstance(base, Constant)
        ):
            raise self.error("with a 32-bit address")
        pointer = self.shared_pointer(base) if is_shared else reinterpret(self.builder, base, PTR)
        return self.builder.offset(pointer, operand.offset)

    def shared_pointer(self, address: Value) -> Value:
        if address.type == PTR:
            return address
        window = reinterpret(self.builder, address, I32)
        return self.builder.call("__coclpy_shared_pointer", PTR, window)

    def write(self, place: int | Operand, result: Value | Term) -> None:
        operand = self.operand(place)
        if operand == _SINK:
            return
        cell = self.registers.find(operand.text) if isinstance(operand, Name) else None
        if not isinstance(cell, Cell):
            raise self.error("whose result does not go to a declared register")
        if isinstance(result, Term):
            self.set(cell, result.value, signed=result.signed)
        else:
            self.set(cell, result)

    def write_pair(self, first: Value | Term, second: Callable[[], Term]) -> None:
        """Write `d` or `d|p`."""
        operand = self.operand(0)
        if isinstance(operand, Group) and operand.is_pair:
            self.write(operand.elements[1], second())
            operand = operand.elements[0]
        self.write(operand, first)

    def set(self, cell: Cell, value: Value, *, signed: bool = False) -> None:
        builder = self.builder
        if self.guard:
            old = reinterpret(builder, self.registers.read(builder, cell), cell.type)
            new = reinterpret(builder, value, cell.type, signed=signed)
            value = builder.select(self.guard, new, old)
        self.registers.write(builder, cell, value, signed=signed)


def _literal(number: Number, type_: Type) -> Value:
    value = number.value
    if isinstance(type_, Float):
        if number.bits is not None and math.isnan(value) and number.bits >> type_.bits == 0:
            return Constant(type_, number.bits)
        overflows = type_ == F32 and abs(value) >= _F32_OVERFLOW
        return constant(type_, math.copysign(math.inf, value) if overflows else value)
    if isinstance(value, int):
        return constant(type_, bool(value) if type_ == I1 else value)
    if number.bits is None:
        raise PtxError(f"{value} where an integer belongs")
    return constant(type_, number.bits)
