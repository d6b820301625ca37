"""Which objects each pointer may point into.

An origin is an alloca, a shared variable, a table or a struct parameter; global memory is one
more. Origins travel through integers and memory too, since C++ moves pointers through both.
"""

from __future__ import annotations

from coclpy.bundle.manifest import ArgumentKind
from coclpy.compiler.intrinsics.pointers import SHARED_POINTER
from coclpy.compiler.ir.nodes import (
    Argument,
    Constant,
    Function,
    Global,
    HiddenArgument,
    Instruction,
    Undefined,
    Value,
)
from coclpy.compiler.ir.types import PTR, Pointer, Space

GLOBAL_MEMORY = Value(PTR, name="global memory")
NULL = Value(PTR, name="null")
# Marks a pointer that was rebuilt from a number, and so has no C pointer to derive from.
NUMBER = Value(PTR, name="number")

_NONE: frozenset[Value] = frozenset()
_ONLY_GLOBAL = frozenset({GLOBAL_MEMORY})


def origin_space(origin: Value) -> Space:
    if isinstance(origin, Instruction):
        return Space.PRIVATE
    if isinstance(origin, Global):
        return Space.SHARED if origin.space is Space.SHARED else Space.CONSTANT
    if isinstance(origin, Argument):
        return Space.PARAMETER if origin.by_value else Space.SHARED
    return Space.GLOBAL


def is_offset_from_null(instruction: Instruction) -> bool:
    """LLVM's other spelling of inttoptr."""
    return instruction.op == "ptradd" and isinstance(instruction.operands[0], Constant)


class Origins:
    def __init__(self, function: Function) -> None:
        self._known: dict[Value, frozenset[Value]] = {}
        self._contents: dict[Value, frozenset[Value]] = {}
        instructions = list(function.instructions())
        roots = [each for each in instructions if each.op == "alloca"]
        operands = dict.fromkeys(operand for each in instructions for operand in each.operands)
        self.objects: list[Value] = [*roots, *filter(_is_object, operands)]
        self._known.update({each: frozenset({each}) for each in self.objects})
        self._changed = True
        while self._changed:
            self._changed = False
            for instruction in instructions:
                self._grow(self._known, instruction, self._flow(instruction))

    def of(self, value: Value) -> frozenset[Value]:
        if value in self._known:
            return self._known[value]
        if not isinstance(value.type, Pointer) or isinstance(value, Instruction | Undefined):
            return _NONE
        return frozenset({NULL}) if isinstance(value, Constant) else _ONLY_GLOBAL

    def targets(self, pointer: Value) -> list[Value]:
        """The objects outside global memory, in a fixed order."""
        origins = self.of(pointer)
        return [each for each in self.objects if each in origins]

    def space(self, pointer: Value) -> Space:
        """GENERIC if it is only known at run time."""
        origins = self.of(pointer)
        spaces = {origin_space(each) for each in origins - {NULL, NUMBER}} or {Space.GLOBAL}
        if len(spaces) > 1 or (NUMBER in origins and spaces != {Space.GLOBAL}):
            return Space.GENERIC
        return spaces.pop()

    def _grow(
        self, sets: dict[Value, frozenset[Value]], key: Value, more: frozenset[Value]
    ) -> None:
        if more and not more <= sets.get(key, _NONE):
            sets[key] = sets.get(key, _NONE) | more
            self._changed = True

    def _flow(self, instruction: Instruction) -> frozenset[Value]:
        op, operands = instruction.op, instruction.operands
        if op in ("icmp", "fcmp", "alloca"):
            return _NONE
        if op == "ptradd" and not is_offset_from_null(instruction):
            return self.of(operands[0])
        if op in ("load", "store", "atomicrmw", "cmpxchg"):
            found = self._through_memory(instruction)
        else:
            found = _NONE.union(*map(self.of, operands[1:] if op == "select" else operands))
        if op in ("phi", "select", "freeze") or not isinstance(instruction.type, Pointer):
            return found if isinstance(instruction.type, Pointer) else found - _ONLY_GLOBAL
        if instruction.calls(SHARED_POINTER):
            shared = {each for each in self.objects if origin_space(each) is Space.SHARED}
            return frozenset({NUMBER, *(shared & found or shared)})
        return found | {GLOBAL_MEMORY, NUMBER}

    def _through_memory(self, access: Instruction) -> frozenset[Value]:
        places = self.of(access.operands[0]) - {NULL, NUMBER}
        if access.op != "load":
            written = self.of(access.operands[-1]) - {GLOBAL_MEMORY, NULL, NUMBER}
            for place in places:
                self._grow(self._contents, place, written)
        if access.op == "store":
            return _NONE
        return _NONE.union(*(self._contents.get(place, _NONE) for place in places))


def _is_object(value: Value) -> bool:
    if isinstance(value, HiddenArgument):
        return value.kind in (ArgumentKind.SHARED, ArgumentKind.PIECE)
    return isinstance(value, Global) or (isinstance(value, Argument) and bool(value.by_value))
