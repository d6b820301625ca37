"""Chooses C types. The IR's integers have no sign, and its pointers no element type."""

from __future__ import annotations

import math
from collections import Counter
from dataclasses import dataclass, field

from coclpy.compiler.analysis.effects import accessed_type, space_of
from coclpy.compiler.ir.nodes import (
    MEMORY_ACCESSES,
    Argument,
    Cell,
    Constant,
    Function,
    Global,
    HiddenArgument,
    Instruction,
    Undefined,
    Value,
)
from coclpy.compiler.ir.types import (
    F32,
    I8,
    VOID,
    Float,
    Int,
    Pointer,
    Space,
    Type,
    Vector,
    integer,
)

_INTEGERS = {8: "char", 16: "short", 32: "int", 64: "long"}
_SIGNED_OPS = frozenset({"sext", "sdiv", "srem", "ashr", "sitofp", "fptosi", "ptradd"})
_UNSIGNED_OPS = frozenset({"udiv", "urem", "lshr", "uitofp", "fptoui"})
_WRAPPING_OPS = frozenset({"add", "sub", "mul", "shl"})
_SAME_POINTER_OPS = frozenset({"ptradd", "phi", "select", "get", "set"})
_ESCAPING_OPS = frozenset({"call", "ptrtoint"})
_QUALIFIERS = {Space.GLOBAL: "__global ", Space.CONSTANT: "__constant "}


def integer_name(bits: int, is_signed: bool) -> str:
    return "bool" if bits == 1 else ("" if is_signed else "u") + _INTEGERS[bits]


def table_entries(initial: bytes, size: int, element: Type) -> list[Constant]:
    data = initial.ljust(size, b"\0") or b"\0"
    return [
        Constant(element, int.from_bytes(data[start : start + element.size], "little"))
        for start in range(0, len(data), element.size)
    ]


@dataclass(eq=False)
class Family:
    """Pointers that are derived from each other, and so share one C type."""

    members: list[Value] = field(default_factory=list)
    accesses: list[Instruction] = field(default_factory=list)
    is_written: bool = False
    element: Type = I8
    is_signed: bool = False
    is_table: bool = False
    """Whether it only reads `__constant__` variables, whose contents a launcher may build in."""


class CTypes:
    def __init__(self, function: Function) -> None:
        self.users = function.users()
        self._families: dict[Value, Family] = {}
        self._chosen: dict[Value, str] = {}
        accesses = [each for each in function.instructions() if each.op in MEMORY_ACCESSES]
        self._group_pointers(function)
        for access in accesses:
            self.family(access.operands[0]).accesses.append(access)
            self.family(access.operands[0]).is_written |= access.op != "load"
        for family in dict.fromkeys(self._families.values()):
            self._choose_element(family)
            family.is_table = self._is_table(family)
        self._punned = _punned_spaces(accesses)

    def family(self, pointer: Value) -> Family:
        if pointer not in self._families:
            self._families[pointer] = Family([pointer])
        return self._families[pointer]

    def _group_pointers(self, function: Function) -> None:
        for instruction in function.instructions():
            if instruction.op not in _SAME_POINTER_OPS and instruction.op not in _ESCAPING_OPS:
                continue
            pointers = [
                each
                for each in (instruction, *instruction.operands)
                if isinstance(each.type, Pointer) and not isinstance(each, Constant | Undefined)
            ]
            if instruction.op in _SAME_POINTER_OPS:
                for other in pointers[1:]:
                    self._merge(self.family(pointers[0]), self.family(other))
            else:
                for pointer in pointers:
                    self.family(pointer).is_written = True

    def _merge(self, first: Family, second: Family) -> None:
        if first is not second:
            small, large = sorted((first, second), key=lambda family: len(family.members))
            large.members += small.members
            large.is_written |= small.is_written
            self._families.update(dict.fromkeys(small.members, large))

    def _is_table(self, family: Family) -> bool:
        if family.is_written or not all(map(_may_be_in_table, family.members)):
            return False
        users = (user for member in family.members for user in self.users.get(member, ()))
        return any(isinstance(each, HiddenArgument) for each in family.members) and not any(
            "volatile" in user.flags or user.op == "icmp" for user in users
        )

    def _choose_element(self, family: Family) -> None:
        types = Counter(map(accessed_type, family.accesses))
        if not types:
            return
        family.element = types.most_common(1)[0][0]
        if space_of(family.members[0]) is Space.PRIVATE:
            # PoCL 3 gives a work-group one copy of an array that is only indexed after a cast.
            family.element = min(types, key=lambda each: (each.size, -types[each]))
        tables = [each for each in family.members if isinstance(each, Global) and each.initial]
        if isinstance(family.element, Vector) and (len(types) > 1 or tables):
            family.element = family.element.element
        if isinstance(family.element, Float) and not all(
            math.isfinite(entry.real)
            for table in tables
            for entry in table_entries(table.initial, table.size, family.element)
        ):
            family.element = integer(family.element.bits)
        values = [each.operands[1] if each.type == VOID else each for each in family.accesses]
        family.is_signed = self._is_signed([*family.members[:8], *values[:8]], family.element)

    def _is_signed(self, values: list[Value], type_: Type) -> bool:
        """Whichever sign the source declared, or else saves the most casts."""
        if not isinstance(type_, Int) or type_.bits < 32:
            return False
        votes = 0
        for value in values:
            if isinstance(value, Argument) and value.source_type:
                return not any(word in value.source_type for word in ("unsigned", "uint", "size_t"))
            if isinstance(value.type, Int):
                votes += sum(map(_sign_vote, self.users.get(value, ())[:8]))
        return votes >= 0

    def name(self, type_: Type, *, is_signed: bool = False) -> str:
        if isinstance(type_, Int):
            return integer_name(type_.bits, is_signed)
        if isinstance(type_, Vector):
            element = self.name(type_.element)
            return f"{element}{'x' if element == 'f64' else ''}{type_.count}"
        if isinstance(type_, Float):
            return "float" if type_ == F32 else "f64"
        return "void"

    def of(self, value: Value) -> str:
        """The type of a variable that holds this value. A pointer's ends in `*`."""
        if value not in self._chosen:
            self._chosen[value] = self._choose(value)
        return self._chosen[value]

    def _choose(self, value: Value) -> str:
        if isinstance(value.type, Pointer):
            return f"{self.qualifier(value)}{self.element(value)} *"
        return self.name(value.type, is_signed=self._is_signed([value], value.type))

    def stored(self, type_: Type, space: Space, *, is_signed: bool = False) -> str:
        """The type through which to access memory. Vectors and bytes may alias anyway."""
        name = self.name(type_, is_signed=is_signed)
        may_alias = space in self._punned and not isinstance(type_, Vector) and type_.size > 1
        return f"any_{name}" if may_alias else name

    def element(self, pointer: Value) -> str:
        family = self.family(pointer)
        return self.stored(family.element, space_of(pointer), is_signed=family.is_signed)

    def qualifier(self, pointer: Value) -> str:
        """The address space, and `const` for global memory that is only read."""
        space = space_of(pointer)
        if space is Space.SHARED:
            return "SHARED "
        if self.family(pointer).is_table:
            return "TABLE "
        is_const = space is Space.GLOBAL and not self.family(pointer).is_written
        return _QUALIFIERS.get(space, "") + ("const " if is_const else "")


def _may_be_in_table(pointer: Value) -> bool:
    if isinstance(pointer, HiddenArgument):
        return pointer.variable is not None and pointer.variable.space is Space.CONSTANT
    return isinstance(pointer, Cell) or (
        isinstance(pointer, Instruction) and pointer.op in _SAME_POINTER_OPS
    )


def _sign_vote(instruction: Instruction) -> int:
    op = instruction.op
    if op == "icmp":
        return {"s": 1, "u": -1}.get(instruction.detail[0], 0)
    if op in _SIGNED_OPS or instruction.flags & {"nsw", "nneg"}:
        return 1
    return -1 if op in _UNSIGNED_OPS or op in _WRAPPING_OPS or op == "zext" else 0


def _punned_spaces(accesses: list[Instruction]) -> set[Space]:
    """Spaces written and accessed as several types, where C's aliasing rules would not hold."""
    types: dict[Space, set[Type]] = {}
    written = set()
    for access in accesses:
        space, type_ = space_of(access.operands[0]), accessed_type(access)
        if type_.size > 1 and not isinstance(type_, Vector):
            types.setdefault(space, set()).add(type_)
            if access.op != "load":
                written.add(space)
    return {space for space in written if len(types[space]) > 1} | {Space.PARAMETER}
