"""Floating-point arithmetic. Halves are computed in a wider type and rounded once."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from coclpy.compiler.ir.nodes import Value, constant
from coclpy.compiler.ir.types import F32, F64, Float
from coclpy.compiler.passes.ptx import reals
from coclpy.compiler.passes.ptx.kinds import reinterpret
from coclpy.compiler.passes.ptx.operation import Opcode, Operation
from coclpy.compiler.passes.ptx.reals import ROUNDINGS

_WIDE = "f32 f64"
_HALVES = "f16 f16x2 bf16 bf16x2"
_ALL = f"{_WIDE} {_HALVES}"
_DIRECTIONS = {"rz": "rz", "rm": "rd", "rp": "ru"}
_APPROXIMATE = {"sin": "sin", "cos": "cos", "lg2": "log2", "ex2": "exp2", "tanh": "tanh"}


def _each_lane(compute: Callable[..., Value], op: Operation) -> None:
    sources = [reals.read_lanes(op, place, op.kind) for place in range(1, len(op.operands))]
    reals.write_lanes(op, [compute(op, *lane) for lane in zip(*sources, strict=True)], op.kind)


def _directed(op: Operation, name: str, *operands: Value) -> Value | None:
    """The operation as a helper, unless it rounds to nearest."""
    rounding, type_ = op.pick(ROUNDINGS, "rn"), operands[0].type
    if rounding == "rn":
        return None
    prefix = "__coclpy_f64" if type_ == F64 else "__coclpy"
    return op.builder.call(f"{prefix}_{name}_{_DIRECTIONS[rounding]}", type_, *operands)


def _arithmetic(op: Operation, left: Value, right: Value) -> Value:
    if op.name == "sub" and op.has(*_DIRECTIONS):
        right = op.builder.emit("fneg", right.type, right)
    directed = _directed(op, "mul" if op.name == "mul" else "add", left, right)
    # Without a rounding modifier, the assembler may fuse a multiplication and an addition.
    flags = () if op.has("rn") or op.kind.name not in _WIDE.split() else ("contract",)
    return directed or op.builder.binary(f"f{op.name}", left, right, *flags)


def _fused(op: Operation, left: Value, right: Value, addend: Value) -> Value:
    if op.kind.real in (F32, F64):
        directed = _directed(op, "fma", left, right, addend)
        return directed or reals.call(op.builder, "fma", left, right, addend)
    # Rounding to odd in f32 leaves the second rounding, to a half, the same as a single one.
    below, above = (
        op.builder.call(f"__coclpy_fma_{direction}", F32, left, right, addend)
        for direction in ("rd", "ru")
    )
    is_odd = (reals.bits_of(op.builder, below) & 1).compare("ne", 0)
    return op.builder.select(is_odd.value, below, above)


def _divide(op: Operation, left: Value, right: Value) -> Value:
    flags = ("afn",) if op.has("approx", "full") else ()
    return _directed(op, "div", left, right) or op.builder.binary("fdiv", left, right, *flags)


def _reciprocal(op: Operation, value: Value) -> Value:
    return _divide(op, constant(value.type, 1), value)


def _root(op: Operation, value: Value) -> Value:
    root = _directed(op, "sqrt", value) or reals.call(op.builder, "sqrt", value)
    return _reciprocal(op, root) if op.name == "rsqrt" else root


def _extreme(op: Operation, left: Value, right: Value) -> Value:
    """Unlike OpenCL's fmin, this puts -0 below +0."""
    builder, is_min = op.builder, op.name == "min"
    result = reals.call(builder, "minnum" if is_min else "maxnum", left, right)
    zero = reals.bits_of(builder, left).apply(
        "or" if is_min else "and", reals.bits_of(builder, right)
    )
    is_tie = reals.compare(builder, "oeq", left, right)
    bits = is_tie.choose(zero, reals.bits_of(builder, result))
    if op.has("NaN"):
        assert isinstance(left.type, Float)
        not_a_number = bits.like(reals.sign_bit(left.type) - 1)
        bits = reals.compare(builder, "uno", left, right).choose(not_a_number, bits)
    return reinterpret(builder, bits.value, left.type)


def _approximate(op: Operation, value: Value) -> Value:
    return reals.call(op.builder, _APPROXIMATE[op.name], value)


def _row(name: str, types: str, modifiers: str, count: int, lane: Callable[..., Value]) -> Opcode:
    return Opcode(name, types, modifiers, (count + 1,), partial(_each_lane, lane))


ROWS = (
    *(_row(name, _WIDE, f"{ROUNDINGS} ftz sat", 2, _arithmetic) for name in ("add", "sub", "mul")),
    *(_row(name, _HALVES, "rn ftz sat", 2, _arithmetic) for name in ("add", "sub", "mul")),
    *(_row(name, _WIDE, f"{ROUNDINGS} ftz sat", 3, _fused) for name in ("fma", "mad")),
    _row("fma", _HALVES, "rn ftz sat relu", 3, _fused),
    _row("div", _WIDE, f"{ROUNDINGS} approx full ftz", 2, _divide),
    _row("rcp", _WIDE, f"{ROUNDINGS} approx ftz", 1, _reciprocal),
    _row("sqrt", _WIDE, f"{ROUNDINGS} approx ftz", 1, _root),
    _row("rsqrt.approx", _WIDE, "ftz", 1, _root),
    *(_row(name, _ALL, "ftz NaN", 2, _extreme) for name in ("min", "max")),
    _row("abs", _ALL, "ftz", 1, lambda op, value: reals.call(op.builder, "fabs", value)),
    _row("neg", _ALL, "ftz", 1, lambda op, value: op.builder.emit("fneg", value.type, value)),
    _row("copysign", _WIDE, "", 2, lambda op, a, b: reals.call(op.builder, "copysign", b, a)),
    *(_row(f"{name}.approx", f"f32 {_HALVES}", "ftz", 1, _approximate) for name in _APPROXIMATE),
)
