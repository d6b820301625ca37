"""Leaves i1 only in logic, equality, selects, phis and `zext`, as C's `bool` is used."""

from __future__ import annotations

from coclpy.compiler.ir.builder import Builder
from coclpy.compiler.ir.nodes import Function, Instruction, Value, constant
from coclpy.compiler.ir.types import I1, I8, I32, Int
from coclpy.compiler.passes.legalise.retype import load_at, repeat, rewrite_where, store_at

_LOGIC = {"add": "xor", "sub": "xor", "mul": "and"}
# With one bit, the second operand of these has only one valid value.
_IDENTITIES = frozenset({"udiv", "sdiv", "shl", "lshr", "ashr"})
_FROM_BOOLEAN = {"sext": -1, "sitofp": -1, "uitofp": 1}
_TO_BOOLEAN = frozenset(
    {"trunc", "load", "fptoui", "fptosi", "urem", "srem", *_LOGIC, *_IDENTITIES}
)
_ON_BOOLEAN = frozenset({"store", "icmp", *_FROM_BOOLEAN})


def widen_booleans(function: Function) -> None:
    rewrite_where(function, _applies, _widen)
    for block in function.blocks:
        switch = block.terminator
        if switch.op == "switch" and _is_boolean(switch.operands[0]):
            builder = Builder(function, block, block.instructions.pop().location)
            switch.operands = [builder.resize(each, I32) for each in switch.operands]
            builder.append(switch)


def _is_boolean(value: Value) -> bool:
    return type(value.type) is Int and value.type.bits == 1


def _applies(instruction: Instruction) -> bool:
    if instruction.op in _TO_BOOLEAN:
        return _is_boolean(instruction)
    return instruction.op in _ON_BOOLEAN and _is_boolean(instruction.operands[-1])


def _widen(builder: Builder, instruction: Instruction) -> Value | None:
    op, operands, type_ = instruction.op, instruction.operands, instruction.type
    if op in _LOGIC:
        return builder.binary(_LOGIC[op], operands[0], operands[1])
    if op in _IDENTITIES:
        return operands[0]
    if op in _FROM_BOOLEAN:
        return builder.select(operands[0], constant(type_, _FROM_BOOLEAN[op]), 0)
    match op:
        case "urem" | "srem":
            return constant(I1, 0)
        case "store":
            store_at(builder, instruction, 0, builder.resize(operands[1], I8))
            return instruction
        case "icmp" if instruction.detail in ("eq", "ne"):
            return None
        case "icmp":
            true = -1 if instruction.detail[0] == "s" else 1
            left, right = (builder.select(each, constant(I32, true), 0) for each in operands)
            return builder.compare(instruction.detail, left, right)
        case "load":
            number: Value = load_at(builder, instruction, 0, I8)
        case "trunc":
            number = operands[0]
        case _:
            number = repeat(builder, instruction, I32, *operands)
    return builder.compare("ne", builder.binary("and", number, 1), 0)
