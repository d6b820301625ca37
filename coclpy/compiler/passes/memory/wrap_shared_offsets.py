"""Shared addresses have 32 bits in CUDA, so an unsigned index near 2^32 steps backward.

    end[~i]   =>   end[(int)~i]

Needs address spaces.
"""

from __future__ import annotations

from coclpy.compiler.ir.builder import Builder, rewrite
from coclpy.compiler.ir.nodes import Constant, Function, Instruction, Module, Value, constant
from coclpy.compiler.ir.types import I32, I64, Pointer, Space

# These leave a negative number's low bits under zeros, where only the scaling loses them.
_CLEARING_THE_SIGN = frozenset({"lshr", "udiv"})


def wrap_shared_offsets(function: Function, module: Module) -> None:
    def wrap(builder: Builder, offset: Instruction) -> None:
        if offset.op == "ptradd" and offset.type == Pointer(Space.SHARED):
            offset.operands[1] = _wrapped(builder, offset.operands[1], offset.size)

    rewrite(function, wrap)


def _wrapped(builder: Builder, index: Value, size: int) -> Value:
    lost_bits = max((size & -size).bit_length() - 1, 0)
    if isinstance(index, Constant):
        return constant(I64, constant(I32, index.bits << lost_bits).signed >> lost_bits)
    is_widened = isinstance(index, Instruction) and index.op in ("sext", "zext")
    narrow = index.operands[0] if isinstance(index, Instruction) and is_widened else index
    if lost_bits and _may_have_lost_its_sign(narrow):
        raised = builder.binary("shl", builder.resize(narrow, I32), lost_bits)
        return builder.resize(builder.binary("ashr", raised, lost_bits), I64, signed=True)
    is_signed = isinstance(index, Instruction) and (index.op == "sext" or "nneg" in index.flags)
    if is_signed or narrow.type not in (I32, I64):
        return index
    return builder.resize(builder.resize(narrow, I32), I64, signed=True)


def _may_have_lost_its_sign(value: Value) -> bool:
    if not isinstance(value, Instruction) or value.op not in _CLEARING_THE_SIGN:
        return False
    source = value.operands[0]
    return (
        isinstance(source, Instruction)
        and source.op in ("add", "sub")
        and "nuw" not in source.flags
    )
