"""What an instruction does besides computing its result."""

from __future__ import annotations

from coclpy.compiler.intrinsics import table
from coclpy.compiler.intrinsics.pointers import (
    CHILDREN,
    GRID,
    HEAP,
    LAST_ERROR,
    POINTER_SPACE,
    SHARED_POINTER,
)
from coclpy.compiler.intrinsics.reports import REPORT_BUFFER
from coclpy.compiler.intrinsics.row import Effect
from coclpy.compiler.ir.nodes import TERMINATORS, Instruction, Value
from coclpy.compiler.ir.types import VOID, Pointer, Space, Type

_WRITES = frozenset({"store", "atomicrmw", "cmpxchg", "fence", "set", "each_thread", "asm"})
_ALWAYS_RUN = _WRITES | TERMINATORS
_DIVISIONS = frozenset({"udiv", "sdiv", "urem", "srem"})
_LOWERED_LATE = frozenset(
    {CHILDREN, GRID, HEAP, LAST_ERROR, POINTER_SPACE, REPORT_BUFFER, SHARED_POINTER}
)


def effect_of(instruction: Instruction) -> Effect:
    if instruction.op == "call":
        if row := table().get(instruction.detail):
            return row.effect
        # Functions of the module are pure. An intrinsic without a row must live to be refused.
        name = instruction.detail
        is_unknown = name.startswith(("llvm.", "__coclpy_")) and name not in _LOWERED_LATE
        return Effect.SIDE_EFFECT if is_unknown else Effect.PURE
    if instruction.op in _WRITES or "volatile" in instruction.flags:
        return Effect.SIDE_EFFECT
    return Effect.PURE


def is_meeting(instruction: Instruction) -> bool:
    return instruction.op == "call" and effect_of(instruction) is Effect.MEETING


def must_run(instruction: Instruction) -> bool:
    """Whether it stays where it is even if nothing uses its result."""
    if instruction.op == "call":
        return effect_of(instruction) in (Effect.SIDE_EFFECT, Effect.MEETING)
    return instruction.op in _ALWAYS_RUN or "volatile" in instruction.flags


def may_fault(instruction: Instruction) -> bool:
    """Whether a pure instruction could crash or hang if run where the source does not run it."""
    if instruction.op == "call":
        return instruction.detail not in table()
    if instruction.op == "load":
        return space_of(instruction.operands[0]) is not Space.PARAMETER
    return instruction.op in _DIVISIONS


def accessed_type(access: Instruction) -> Type:
    return access.operands[1].type if access.type == VOID else access.type


def space_of(pointer: Value) -> Space:
    assert isinstance(pointer.type, Pointer)
    return pointer.type.space
