"""Refuses what no pass could lower, before the emitter meets it."""

from __future__ import annotations

from coclpy.compiler.intrinsics import table
from coclpy.compiler.intrinsics.helpers import find_helper
from coclpy.compiler.intrinsics.pointers import ON_SHARED_MEMORY
from coclpy.compiler.ir.nodes import Function, Instruction, Module, Undefined
from coclpy.compiler.ir.types import Float
from coclpy.support.errors import UnsupportedError

_REFUSAL = "__coclpy_unsupported_"
_ADVICE = "docs/supported.md lists what can be used instead"


def check_lowered(function: Function, module: Module) -> None:
    for instruction in function.instructions():
        if construct := _unlowered(instruction, module):
            raise UnsupportedError(construct, _ADVICE, instruction.location or function.location)


def _unlowered(instruction: Instruction, module: Module) -> str:
    name = instruction.detail
    if instruction.op == "atomicrmw":
        kind = f"{'f' if isinstance(instruction.type, Float) else 'u'}{instruction.type.size * 8}"
        is_known = find_helper(f"cuda_atomic_{name}_{kind}_global")
        return "" if is_known else f"the atomic operation {name} on {instruction.type}"
    if name in ON_SHARED_MEMORY and any(isinstance(it, Undefined) for it in instruction.operands):
        return "ldmatrix or cp.async on memory of another space"
    if instruction.op != "call" or name in table():
        return ""
    if name.startswith(_REFUSAL):
        return name.removeprefix(_REFUSAL).replace("_", " ")
    callee = module.functions.get(name)
    return "" if callee and callee.blocks else f"a call to {name}"
