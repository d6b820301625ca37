"""Moves, packing, and conversions between numbers."""

from __future__ import annotations

from coclpy.compiler.ir.nodes import Value
from coclpy.compiler.ir.types import F32, F64, I8, PTR, Float, integer
from coclpy.compiler.passes.ptx import reals
from coclpy.compiler.passes.ptx.fragments import halves_of_fp8
from coclpy.compiler.passes.ptx.kinds import KINDS, Kind, reinterpret
from coclpy.compiler.passes.ptx.operation import Opcode, Operation
from coclpy.compiler.passes.ptx.reals import ROUNDINGS
from coclpy.compiler.passes.ptx.syntax import Group, Name
from coclpy.compiler.passes.ptx.terms import Term, joined

_NUMBERS = "u8 u16 u32 u64 s8 s16 s32 s64 f16 bf16 f32 f64"
_TO_WHOLE = {"rni": "rint", "rzi": "trunc", "rmi": "floor", "rpi": "ceil"}
_WHOLE_ROUNDINGS = " ".join(_TO_WHOLE)
_MOVABLE = "pred b16 b32 b64 b128 u16 u32 u64 s16 s32 s64 f32 f64"
_TF32_SPARE_BITS = 13
_FP8_PAIRS = "e4m3x2 e5m2x2 f16x2 f32"


def _move(op: Operation) -> None:
    target, source = op.operands
    if isinstance(source, Group):
        part = _part(op, source)
        op.write(0, joined([op.term(element, part) for element in source.elements]))
    elif isinstance(target, Group):
        fields = op.term(1).split(_part(op, target).bits)
        for element, field in zip(target.elements, fields, strict=True):
            op.write(element, field)
    elif isinstance(source, Name) and op.kind.bits == 64 and (value := op.raw(1)).type == PTR:
        op.write(0, value)
    else:
        op.write(0, op.read(1))


def _part(op: Operation, group: Group) -> Kind:
    count = len(group.elements)
    if count not in (1, 2, 4) or f"b{op.kind.bits // count}" not in KINDS:
        raise op.error(f"with a group of {count} operands")
    return KINDS[f"b{op.kind.bits // count}"]


def _convert(op: Operation) -> None:
    target, source = op.kinds
    if source.real:
        value = reals.read_lanes(op, 1, source)[0]
        if whole := op.pick(_WHOLE_ROUNDINGS, "" if target.real else None):
            value = reals.call(op.builder, _TO_WHOLE[whole], value)
        if not target.real:
            op.write(0, _to_integer(op, value, target))
            return
        if target.real == F64:
            value = reals.widened(op.builder, value, F64)
        reals.write_lanes(op, [value], target, op.pick(ROUNDINGS, "rn"))
    elif target.real:
        rounding = op.pick(ROUNDINGS, "rn")
        if target.real in (F32, F64):
            value = _from_integer(op.term(1, source), target.real, rounding)
        else:
            value = _from_integer(op.term(1, source), F32, "odd")
        reals.write_lanes(op, [value], target, rounding)
    else:
        number = op.term(1, source)
        if op.has("sat"):
            number = number.saturated(target.bits, signed=target.signed)
        op.write(0, number.resized(target.bits).viewed(signed=target.signed))


def _to_integer(op: Operation, value: Value, target: Kind) -> Term:
    """Saturates. NaN gives 0, or just the top bit when 64 bits are involved."""
    wide = integer(max(target.bits, 32))
    cast = op.builder.emit("fptosi" if target.signed else "fptoui", wide, value)
    result = Term(op.builder, cast, target.signed).saturated(target.bits, signed=target.signed)
    result = result.resized(target.bits)
    if value.type != F64 and target.bits != 64:
        return result
    is_nan = reals.compare(op.builder, "uno", value, value)
    return is_nan.choose(result.like(1 << (target.bits - 1)), result)


def _from_integer(number: Term, type_: Float, rounding: str) -> Value:
    builder, precision = number.builder, reals.PRECISION[type_]
    if rounding == "rn" or number.bits <= precision:
        return builder.emit("sitofp" if number.signed else "uitofp", type_, number.value)
    size = (number.magnitude() if number.signed else number).viewed(signed=False)
    lost = size & size.low_mask(size.bit_length().at_least(precision) - precision)
    bits = reals.bits_of(builder, builder.emit("uitofp", type_, (size - lost).value))
    is_negative = number < 0
    bits = reals.rounded_away(bits, lost.compare("ne", 0), is_negative, rounding)
    bits = is_negative.choose(bits | reals.sign_bit(type_), bits)
    return reinterpret(builder, bits.value, type_)


def _from_f32(op: Operation) -> None:
    """To two halves, the first operand in the upper one, or to tf32."""
    target, source = op.kinds
    if source.name != "f32" or len(op.operands) != (3 if target.real else 2) or target is source:
        raise op.error("with these types and operands")
    if target.real:
        lanes = [reals.read_lanes(op, place, source)[0] for place in (2, 1)]
        reals.write_lanes(op, lanes, target, op.pick("rn rz"))
        return
    bits = reals.bits_of(op.builder, op.read(1, F32))
    rounded = (bits + (1 << (_TF32_SPARE_BITS - 1))) & (-1 << _TF32_SPARE_BITS)
    is_nan = bits & ~reals.sign_bit(F32) > reals.infinity_bits(F32)
    op.write(0, is_nan.choose(bits, rounded))


def _to_fp8(op: Operation) -> None:
    """The first operand, or the upper half, goes to the upper byte."""
    builder, (target, source) = op.builder, op.kinds
    places = range(len(op.operands) - 1, 0, -1)
    lanes = [it for place in places if source.real for it in reals.read_lanes(op, place, source)]
    if len(lanes) != 2 or target.real:
        raise op.error("with these types and operands")
    callee = f"__coclpy_float_to_{target.name[:4]}"
    codes = [Term(builder, builder.call(callee, I8, lane)) for lane in lanes]
    op.write(0, joined([_rectified(op, code) for code in codes]))


def _rectified(op: Operation, bits: Term) -> Term:
    """These conversions give NaN no sign."""
    return (bits.viewed(signed=True) < 0).choose(bits.like(0), bits) if op.has("relu") else bits


def _convert_fp8(op: Operation) -> None:
    if op.kind.name == "f16x2" and not op.kinds[1].real:
        halves = halves_of_fp8(op.term(1, op.kinds[1]), op.kinds[1]).split(16)
        op.write(0, joined([_rectified(op, half) for half in halves]))
    else:
        _to_fp8(op)


ROWS = (
    Opcode("mov", _MOVABLE, "", (2,), _move),
    Opcode(
        "cvt",
        _NUMBERS,
        f"{ROUNDINGS} {_WHOLE_ROUNDINGS} ftz sat relu satfinite",
        (2,),
        _convert,
        type_count=2,
    ),
    Opcode("cvt", "f16x2 bf16x2 f32", "rn rz relu satfinite", (3,), _from_f32, type_count=2),
    Opcode("cvt.rn", _FP8_PAIRS, "relu satfinite", (2, 3), _convert_fp8, type_count=2),
    Opcode("cvt.rna", "tf32 f32", "", (2,), _from_f32, type_count=2),
)
