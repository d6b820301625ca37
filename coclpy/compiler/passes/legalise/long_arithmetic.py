"""Writes division and float conversions of integers over 64 bits in terms of shifts and sums."""

from __future__ import annotations

from coclpy.compiler.ir.builder import Builder, add_incoming
from coclpy.compiler.ir.nodes import Function, Instruction, Value, constant
from coclpy.compiler.ir.types import F32, I32, I64, Int, Type, integer
from coclpy.compiler.passes.legalise.intrinsics import absolute, leading_zeros, negate_if
from coclpy.compiler.passes.legalise.retype import rewrite_where, width

_DIVISIONS = ("udiv", "urem", "sdiv", "srem")
_TO_FLOAT = ("uitofp", "sitofp")
_OPERATIONS = frozenset({*_DIVISIONS, *_TO_FLOAT, "fptoui", "fptosi"})


def expand_long_arithmetic(function: Function) -> None:
    rewrite_where(function, _applies, _expand)


def _applies(instruction: Instruction) -> bool:
    if instruction.op not in _OPERATIONS:
        return False
    return width(instruction.operands[0] if instruction.op in _TO_FLOAT else instruction) > 64


def _expand(builder: Builder, instruction: Instruction) -> Value:
    op, operands, type_ = instruction.op, instruction.operands, instruction.type
    if op.startswith("fpto"):
        assert isinstance(type_, Int)
        return _from_float(builder, operands[0], type_)
    if op == "uitofp":
        return _to_float(builder, operands[0], type_)
    if op in ("udiv", "urem"):
        return _divide(builder, *operands)[op == "urem"]
    magnitudes = [absolute(builder, each) for each in operands]
    sign = builder.binary("xor", operands[0], operands[1]) if op == "sdiv" else operands[0]
    is_negative = builder.compare("slt", sign, 0)
    if op == "sitofp":
        result = _to_float(builder, magnitudes[0], type_)
        return builder.select(is_negative, builder.emit("fneg", type_, result), result)
    return negate_if(builder, is_negative, _divide(builder, *magnitudes)[op == "srem"])


def _divide(builder: Builder, dividend: Value, divisor: Value) -> tuple[Value, Value]:
    """The quotient and the remainder, with one turn of a loop for each bit of the quotient."""
    binary, type_ = builder.binary, integer(width(dividend))
    zeros = [builder.resize(leading_zeros(builder, each), I32) for each in (divisor, dividend)]
    gap = binary("sub", zeros[0], zeros[1])
    is_valid = builder.compare("ult", gap, type_.bits)
    gap = builder.select(is_valid, gap, 0)
    starts = [dividend, constant(type_, 0), binary("shl", divisor, builder.resize(gap, type_)), gap]
    before, body = builder.block, builder.new_block()
    builder.jump(body)
    builder.block = body
    phis = [builder.phi(start.type, [(before, start)]) for start in starts]
    for phi, name in zip(phis, ("remainder", "quotient", "divisor", "bit"), strict=True):
        phi.name = name
    remainder, quotient, shifted, turns = phis
    fits = builder.compare("uge", remainder, shifted)
    ends = [
        builder.select(fits, binary("sub", remainder, shifted), remainder),
        binary("or", binary("shl", quotient, 1), builder.resize(fits, type_)),
        binary("lshr", shifted, 1),
        binary("sub", turns, 1),
    ]
    for phi, end in zip(phis, ends, strict=True):
        add_incoming(phi, body, end)
    after = builder.new_block()
    builder.branch(builder.compare("ne", turns, 0), body, after)
    builder.block = after
    return ends[1], ends[0]


def _float_layout(type_: Type) -> tuple[int, int]:
    """The number of fraction bits, and the exponent's bias."""
    return (23, 127) if type_ == F32 else (52, 1023)


def _to_float(builder: Builder, value: Value, type_: Type) -> Value:
    """Round the top 64 bits, in which the lowest stands for all that were dropped, then scale."""
    binary, (point, bias) = builder.binary, _float_layout(type_)
    zeros = builder.resize(leading_zeros(builder, value), I32)
    excess = binary("sub", constant(I32, width(value) - 64), zeros)
    excess = builder.select(builder.compare("sgt", excess, 0), excess, 0)
    shift = builder.resize(excess, integer(width(value)))
    top = binary("lshr", value, shift)
    is_inexact = builder.compare("ne", binary("shl", top, shift), value)
    word = binary("or", builder.resize(top, I64), builder.resize(is_inexact, I64))
    exponent = binary(
        "add", builder.select(builder.compare("ult", excess, bias), excess, bias), bias
    )
    scale = binary("shl", builder.resize(exponent, integer(8 * type_.size)), point)
    return binary("fmul", builder.emit("uitofp", type_, word), builder.bitcast(scale, type_))


def _from_float(builder: Builder, value: Value, type_: Int) -> Value:
    binary, (point, bias) = builder.binary, _float_layout(value.type)
    bits = builder.bitcast(value, integer(width(value)))
    significand = binary("or", binary("and", bits, (1 << point) - 1), 1 << point)
    exponent = binary("and", builder.resize(binary("lshr", bits, point), I32), 2 * bias + 1)
    left = binary("sub", exponent, bias + point)
    right = binary("sub", constant(I32, bias + point), exponent)
    wide = builder.resize(significand, type_)
    magnitude = builder.select(
        builder.compare("sgt", left, 0),
        binary("shl", wide, builder.resize(left, type_)),
        binary("lshr", wide, builder.resize(right, type_)),
    )
    magnitude = builder.select(builder.compare("uge", exponent, bias), magnitude, 0)
    return negate_if(builder, builder.compare("slt", bits, 0), magnitude)
