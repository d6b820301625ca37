"""Floating-point operands: lanes, flushing, clamping and rounding in a chosen direction."""

from __future__ import annotations

from coclpy.compiler.ir.builder import Builder
from coclpy.compiler.ir.nodes import Value, constant
from coclpy.compiler.ir.types import BF16, F16, F32, F64, I1, Float, integer
from coclpy.compiler.passes.ptx.kinds import Kind, reinterpret
from coclpy.compiler.passes.ptx.operation import Operation
from coclpy.compiler.passes.ptx.syntax import Operand
from coclpy.compiler.passes.ptx.terms import Term, joined

PRECISION = {F16: 11, BF16: 8, F32: 24, F64: 53}
ROUNDINGS = "rn rz rm rp"


def bits_of(builder: Builder, value: Value) -> Term:
    return Term(builder, reinterpret(builder, value, integer(8 * value.type.size)))


def sign_bit(type_: Float) -> int:
    return 1 << (type_.bits - 1)


def infinity_bits(type_: Float) -> int:
    return sign_bit(type_) - (1 << (PRECISION[type_] - 1))


def compare(builder: Builder, predicate: str, left: Value, right: Value | float) -> Term:
    other = right if isinstance(right, Value) else constant(left.type, right)
    return Term(builder, builder.emit("fcmp", I1, left, other, detail=predicate))


def call(builder: Builder, name: str, *operands: Value) -> Value:
    return builder.call(f"llvm.{name}.{operands[0].type}", operands[0].type, *operands)


def widened(builder: Builder, value: Value, type_: Float) -> Value:
    if value.type in (F16, BF16):
        value = builder.emit("fpext", F32, value)
    return value if value.type == type_ else builder.emit("fpext", type_, value)


def narrowed(builder: Builder, value: Value, type_: Float, rounding: str = "rn") -> Term:
    """The bits of `value` in a type that is no wider."""
    if value.type == type_:
        return bits_of(builder, value)
    assert isinstance(value.type, Float)
    nearest = builder.emit("fptrunc", type_, value)
    bits = bits_of(builder, nearest)
    if rounding == "rn":
        return bits
    back = widened(builder, nearest, value.type)
    grew = compare(builder, "ogt", call(builder, "fabs", back), call(builder, "fabs", value))
    toward_zero = bits - grew.resized(bits.bits)
    is_inexact, is_negative = (
        compare(builder, "one", back, value),
        compare(builder, "olt", value, 0),
    )
    return rounded_away(toward_zero, is_inexact, is_negative, rounding)


def rounded_away(toward_zero: Term, is_inexact: Term, is_negative: Term, rounding: str) -> Term:
    """Finish a rounding that began by truncating. "odd" keeps enough to round once more."""
    if rounding == "odd":
        return toward_zero | is_inexact.resized(toward_zero.bits)
    if rounding == "rz":
        return toward_zero
    goes_away = is_inexact & (is_negative if rounding == "rm" else ~is_negative)
    return toward_zero + goes_away.resized(toward_zero.bits)


def read_lanes(op: Operation, place: int | Operand, kind: Kind) -> list[Value]:
    """Each lane of an operand as an f32 or an f64."""
    assert kind.real
    builder = op.builder
    if kind.real in (F32, F64):
        return [_flushed(op, op.read(place, kind.real), kind.real)]
    lanes = [reinterpret(builder, half.value, kind.real) for half in op.term(place, kind).split(16)]
    return [widened(builder, _flushed(op, lane, kind.real), F32) for lane in lanes]


def write_lanes(op: Operation, lanes: list[Value], kind: Kind, rounding: str = "rn") -> None:
    assert kind.real
    results = [_finished(op, lane, kind.real, rounding) for lane in lanes]
    halves = len(results) > 1
    op.write(0, joined([bits_of(op.builder, each) for each in results]) if halves else results[0])


def _finished(op: Operation, value: Value, type_: Float, rounding: str) -> Value:
    builder, zero, one = op.builder, constant(value.type, 0), constant(value.type, 1)
    if op.has("sat"):
        value = builder.select(compare(builder, "ogt", value, zero).value, value, zero)
        value = builder.select(compare(builder, "olt", value, one).value, value, one)
    if op.has("relu"):
        value = builder.select(compare(builder, "ugt", value, zero).value, value, zero)
    if value.type != type_:
        bits = narrowed(builder, value, type_, rounding)
        if op.has("satfinite"):
            bits -= (bits & ~sign_bit(type_)).compare("eq", infinity_bits(type_)).resized(bits.bits)
        if type_.bits == 16:
            bits = compare(builder, "uno", value, value).choose(bits.like(0x7FFF), bits)
        value = reinterpret(builder, bits.value, type_)
    return _flushed(op, value, type_)


def _flushed(op: Operation, value: Value, type_: Float) -> Value:
    """.ftz makes subnormals zero. In a conversion it applies to the f32 side alone."""
    if not op.has("ftz") or (op.name == "cvt" and type_ != F32):
        return value
    bits = bits_of(op.builder, value)
    is_small = (bits & infinity_bits(type_)).compare("eq", 0)
    return reinterpret(op.builder, is_small.choose(bits & sign_bit(type_), bits).value, type_)
