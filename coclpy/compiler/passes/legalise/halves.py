"""Keeps `_Float16` and `__bf16` values as their 16 bits, and computes on them in float.

One rounding from float gives the correctly rounded half for + - * / and sqrt, because float has
more than twice the precision.
"""

from __future__ import annotations

import re
from collections.abc import Sequence

from coclpy.compiler.ir.builder import Builder
from coclpy.compiler.ir.nodes import Constant, Function, Instruction, Value, constant
from coclpy.compiler.ir.types import BF16, F16, F32, F64, I16, I32, Float, Type, integer
from coclpy.compiler.passes.legalise.retype import Parts, Retyping, refuse, repeat, width

_FRACTION_BITS: dict[Type, int] = {F16: 10, BF16: 7, F32: 23, F64: 52}
_HALF_SUFFIX = re.compile(r"\.b?f16\b")
_SIGN, _NAN = 0x8000, 0x7FFF


def promote_halves(function: Function) -> None:
    _Promotion(function).run()


def _bias(type_: Type) -> int:
    return (1 << (8 * type_.size - _FRACTION_BITS[type_] - 2)) - 1


def _infinity(type_: Type) -> int:
    return (2 * _bias(type_) + 1) << _FRACTION_BITS[type_]


def _at_least(builder: Builder, value: Value, bound: int) -> Value:
    return builder.select(builder.compare("sgt", value, bound), value, bound)


def _at_most(builder: Builder, value: Value, bound: int) -> Value:
    return builder.select(builder.compare("ult", value, bound), value, bound)


def _to_float(builder: Builder, bits: Value, type_: Type) -> Value:
    binary, word = builder.binary, builder.resize(bits, I32)
    if type_ == BF16:
        return builder.bitcast(binary("shl", word, 16), F32)
    magnitude = binary("and", word, _SIGN - 1)
    moved = binary("shl", magnitude, _FRACTION_BITS[F32] - _FRACTION_BITS[F16])
    result = builder.select(
        builder.compare("uge", magnitude, _infinity(F16)),
        binary("or", moved, _infinity(F32)),
        binary("add", moved, (_bias(F32) - _bias(F16)) << _FRACTION_BITS[F32]),
    )
    subnormal = binary("fmul", builder.emit("uitofp", F32, magnitude), constant(F32, 2.0**-24))
    is_subnormal = builder.compare("ult", magnitude, 1 << _FRACTION_BITS[F16])
    result = builder.select(is_subnormal, builder.bitcast(subnormal, I32), result)
    return builder.bitcast(binary("or", result, binary("shl", binary("and", word, _SIGN), 16)), F32)


def _round(builder: Builder, value: Value, type_: Type) -> Value:
    """The bits of the nearest half, with ties to even."""
    binary, size = builder.binary, width(value)
    wide, narrow = _FRACTION_BITS[value.type], _FRACTION_BITS[type_]
    bits = builder.bitcast(value, integer(size))
    one = constant(bits.type, 1)
    magnitude = binary("and", bits, (1 << (size - 1)) - 1)
    # Counted from the smallest normal exponent, the significand's leading bit carries into it.
    exponent = binary("sub", _at_least(builder, binary("lshr", magnitude, wide), 1), 1)
    significand = binary("sub", magnitude, binary("shl", exponent, wide))
    exponent = binary("sub", exponent, _bias(value.type) - _bias(type_))
    kept_exponent = _at_least(builder, exponent, 0)
    distance = binary("add", binary("sub", kept_exponent, exponent), wide - narrow)
    shift = _at_most(builder, distance, wide + 2)
    below_half = binary("sub", binary("shl", one, binary("sub", shift, 1)), 1)
    nudge = binary("add", below_half, binary("and", binary("lshr", significand, shift), 1))
    rounded = binary("lshr", binary("add", significand, nudge), shift)
    result: Value = binary("add", binary("shl", kept_exponent, narrow), rounded)
    sign = binary("and", binary("lshr", bits, size - 16), _SIGN)
    result = binary("or", _at_most(builder, result, _infinity(type_)), sign)
    is_number = builder.compare("ule", magnitude, _infinity(value.type))
    return builder.resize(builder.select(is_number, result, _NAN), I16)


class _Promotion(Retyping):
    def removes(self, type_: Type) -> bool:
        return isinstance(type_, Float) and type_.bits == 16

    def part_types(self, type_: Type) -> Sequence[Type]:
        return [I16]

    def constant_parts(self, value: Value) -> Parts:
        assert isinstance(value, Constant)
        return [Constant(I16, value.bits)]

    def convert(self, instruction: Instruction) -> Parts:
        builder, op = self.builder, instruction.op
        operands = [self.parts(each)[0] for each in instruction.operands]
        if op == "bitcast":
            return operands
        if op == "fneg":
            return [builder.binary("xor", operands[0], _SIGN)]
        if op == "fptrunc":
            return [_round(builder, operands[0], instruction.type)]
        if op == "fpext":
            return [self._widen(instruction.operands[0], instruction.type)]
        if op in ("load", "store") or (op, instruction.detail) == ("atomicrmw", "xchg"):
            type_ = instruction.type if op == "store" else I16
            return [repeat(builder, instruction, type_, *operands)]
        is_opaque = op == "call" and not instruction.detail.startswith("llvm.")
        if is_opaque or op in ("atomicrmw", "asm") or "fpclass" in instruction.detail:
            refuse(instruction)
        return [self._compute(instruction)]

    def _compute(self, instruction: Instruction) -> Value:
        rounds_twice = instruction.detail.startswith(("llvm.fma.", "llvm.fmuladd.")) or (
            instruction.op in ("sitofp", "uitofp") and instruction.type == BF16
        )
        wide = F64 if rounds_twice else F32
        operands = [self._widen(each, wide) for each in instruction.operands]
        is_half = self.removes(instruction.type)
        result = repeat(self.builder, instruction, wide if is_half else instruction.type, *operands)
        result.detail, result.flags = _HALF_SUFFIX.sub(f".{wide}", result.detail), frozenset()
        return _round(self.builder, result, instruction.type) if is_half else result

    def _widen(self, value: Value, type_: Type) -> Value:
        if not self.removes(value.type):
            return value
        single = _to_float(self.builder, self.parts(value)[0], value.type)
        return single if type_ == F32 else self.builder.emit("fpext", type_, single)
