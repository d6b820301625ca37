"""Moves a segmented kernel's local arrays to global scratch when they are large."""

from __future__ import annotations

from coclpy.bundle.manifest import ArgumentKind
from coclpy.compiler.analysis.effects import is_meeting
from coclpy.compiler.intrinsics.segments import THREAD_SCRATCH
from coclpy.compiler.ir.builder import Builder, rewrite
from coclpy.compiler.ir.nodes import (
    Constant,
    Function,
    Instruction,
    Module,
    Undefined,
    Value,
    constant,
)
from coclpy.compiler.ir.types import I32, Pointer, Space, align_up
from coclpy.compiler.passes.memory.bind_arguments import hidden_argument

_ALIGN = 16
_PRIVATE, _GLOBAL = Pointer(Space.PRIVATE), Pointer(Space.GLOBAL)


def scratch_bytes_per_thread(kernel: Function, module: Module) -> int:
    """What this pass would move, or 0."""
    allocas = (each for each in kernel.instructions() if each.op == "alloca")
    total = sum(align_up(alloca.size, _ALIGN) for alloca in allocas)
    needs_copies = any(map(is_meeting, kernel.instructions()))
    return total if total > module.limits.stack_per_thread and needs_copies else 0


def move_to_scratch(kernel: Function, module: Module) -> None:
    total, offset = scratch_bytes_per_thread(kernel, module), 0
    if not total:
        return
    hidden_argument(kernel, ArgumentKind.SCRATCH).type = _GLOBAL

    def move(builder: Builder, instruction: Instruction) -> Value | None:
        nonlocal offset
        if instruction.type == _PRIVATE:
            instruction.type = _GLOBAL
        instruction.operands = [
            Constant(_GLOBAL, 0)
            if isinstance(each, Constant | Undefined) and each.type == _PRIVATE
            else each
            for each in instruction.operands
        ]
        if instruction.op != "alloca":
            return None
        place = builder.call(THREAD_SCRATCH, _GLOBAL, constant(I32, total), constant(I32, offset))
        offset += align_up(instruction.size, _ALIGN)
        return place

    rewrite(kernel, move)
