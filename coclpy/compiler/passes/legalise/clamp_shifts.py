"""Makes a shift by the whole width or more do what NVIDIA's hardware does.

    (1u << lanes) - 1   =>   cuda_shl32(1, lanes) - 1

C++ leaves it undefined and OpenCL wraps the count, but CUDA programs count on every bit leaving.
"""

from __future__ import annotations

import math

from coclpy.compiler.intrinsics.shifts import SHIFTS
from coclpy.compiler.ir.builder import Builder, rewrite
from coclpy.compiler.ir.nodes import Constant, Function, Instruction, Module, Value
from coclpy.compiler.ir.types import I32, Int

_SEARCH_DEPTH = 5


def clamp_shifts(function: Function, module: Module) -> None:
    rewrite(function, _clamp)


def _clamp(builder: Builder, shift: Instruction) -> Value | None:
    callee = SHIFTS.get((shift.op, shift.type))
    if callee is None or _largest(shift.operands[1], _SEARCH_DEPTH) < shift.type.size * 8:
        return None
    value, count = shift.operands
    return builder.call(callee, shift.type, value, builder.resize(count, I32))


def _largest(value: Value, depth: int) -> float:
    """An upper bound, as an unsigned number."""
    if isinstance(value, Constant):
        return value.bits
    if not isinstance(value.type, Int):
        return math.inf
    limit = (1 << value.type.bits) - 1
    if not depth or not isinstance(value, Instruction) or value.op in ("phi", "call", "load"):
        return limit
    bounds = [_largest(operand, depth - 1) for operand in value.operands]
    match value.op, value.operands:
        case "and" | "zext" | "trunc", _:
            return min(limit, *bounds)
        case "urem", _:
            return bounds[1] - 1
        case "lshr", [_, Constant(bits=count)]:
            return bounds[0] // (1 << count % 64)
        case "shl", [_, Constant(bits=count)]:
            return min(limit, bounds[0] * (1 << count % 64))
        case "select", _:
            return max(bounds[1:])
        case "or" | "xor", _:
            return (1 << int(max(bounds)).bit_length()) - 1
        case "sub", [Constant(), _] if bounds[1] <= bounds[0]:
            return bounds[0]
    return limit
