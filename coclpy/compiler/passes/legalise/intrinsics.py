"""Writes out the LLVM intrinsics that have no row in the table, at any integer width."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import partial, reduce

from coclpy.compiler.intrinsics import table
from coclpy.compiler.ir.builder import Builder
from coclpy.compiler.ir.nodes import Function, Instruction, Value, constant
from coclpy.compiler.ir.types import I1, I32, I64, Int, Struct, integer
from coclpy.compiler.passes.legalise.retype import rewrite_where, width

_OVERFLOW = re.compile(r"llvm\.([su])(add|sub|mul)\.with\.overflow\.i")
_NAME = re.compile(r"llvm\.([a-z.]+?)(?:\.(?:[ifp]\d+))*")

Expansion = Callable[..., Value]


def expand_paired_results(function: Function) -> None:
    """The intrinsics that return a struct."""

    def expand(builder: Builder, call: Instruction) -> Value | None:
        if match := _OVERFLOW.match(call.detail):
            pair = _checked(builder, match[1] == "s", match[2], *call.operands)
        elif call.detail.startswith("llvm.sincos."):
            [angle] = call.operands
            names = (f"llvm.{name}.{angle.type}" for name in ("sin", "cos"))
            pair = tuple(builder.call(name, angle.type, angle) for name in names)
        elif call.detail.startswith("llvm.modf."):
            pair = _fraction_and_whole(builder, call.operands[0])
        elif call.detail.startswith("llvm.frexp."):
            pair = _fraction_and_exponent(builder, call.operands[0])
        else:
            return None
        return builder.emit("buildvector", call.type, *pair)

    rewrite_where(function, lambda each: each.op == "call" and type(each.type) is Struct, expand)


def expand_intrinsics(function: Function) -> None:
    rows = table()

    def expand(builder: Builder, call: Instruction) -> Value | None:
        match = _NAME.fullmatch(call.detail)
        if not match or match[1] not in _EXPANSIONS:
            return None
        result = _EXPANSIONS[match[1]](builder, *call.operands)
        return builder.resize(result, call.type, signed=True) if type(call.type) is Int else result

    rewrite_where(function, lambda each: each.op == "call" and each.detail not in rows, expand)


def _checked(
    builder: Builder, is_signed: bool, op: str, left: Value, right: Value
) -> tuple[Value, ...]:
    """The wrapped result, and whether it overflowed."""
    result = builder.binary(op, left, right)
    if op == "mul":
        double = integer(2 * width(left))
        wide = [builder.resize(each, double, signed=is_signed) for each in (left, right, result)]
        return result, builder.compare("ne", builder.binary("mul", wide[0], wide[1]), wide[2])
    if not is_signed:
        return result, builder.compare("ult", *((result, left) if op == "add" else (left, right)))
    should_fall = builder.compare("slt" if op == "add" else "sgt", right, 0)
    return result, builder.binary("xor", builder.compare("slt", result, left), should_fall)


def _fraction_and_whole(builder: Builder, value: Value) -> tuple[Value, ...]:
    type_ = value.type
    whole = builder.call(f"llvm.trunc.{type_}", type_, value)
    is_whole = builder.emit("fcmp", I1, whole, value, detail="oeq")
    rest = builder.select(is_whole, constant(type_, 0), builder.binary("fsub", value, whole))
    return builder.call(f"llvm.copysign.{type_}", type_, rest, value), whole


def _fraction_and_exponent(builder: Builder, value: Value) -> tuple[Value, ...]:
    binary, size = builder.binary, width(value)
    point = {32: 23, 64: 52}[size]
    top = (1 << (size - point - 1)) - 1
    bits = builder.bitcast(value, integer(size))
    fraction = binary("and", bits, (1 << point) - 1)
    exponent = binary("and", binary("lshr", bits, point), top)
    is_subnormal = builder.compare("eq", exponent, 0)
    missing = binary("sub", leading_zeros(builder, fraction), size - point - 1)
    shift = builder.select(is_subnormal, missing, 0)
    fraction = binary("and", binary("shl", fraction, shift), (1 << point) - 1)
    power = binary("sub", builder.select(is_subnormal, constant(bits.type, 1), exponent), shift)
    sign = binary("and", bits, 1 << (size - 1))
    scaled = binary("or", binary("or", sign, fraction), (top // 2 - 1) << point)
    is_ordinary = binary(
        "and", builder.compare("ne", bits, sign), builder.compare("ne", exponent, top)
    )
    power = builder.select(is_ordinary, binary("sub", power, top // 2 - 1), 0)
    result = builder.bitcast(builder.select(is_ordinary, scaled, bits), value.type)
    return result, builder.resize(power, I32)


def _first(builder: Builder, value: Value, *_: Value) -> Value:
    return value


def _choose(predicate: str, builder: Builder, left: Value, right: Value) -> Value:
    return builder.select(builder.compare(predicate, left, right), left, right)


def negate_if(builder: Builder, condition: Value, value: Value) -> Value:
    return builder.select(condition, builder.binary("sub", constant(value.type, 0), value), value)


def absolute(builder: Builder, value: Value, *_: Value) -> Value:
    return negate_if(builder, builder.compare("slt", value, 0), value)


def _three_way(sign: str, builder: Builder, left: Value, right: Value) -> Value:
    above = builder.resize(builder.compare(f"{sign}gt", left, right), I32)
    return builder.select(builder.compare(f"{sign}lt", left, right), constant(I32, -1), above)


def _saturating(is_signed: bool, op: str, builder: Builder, left: Value, right: Value) -> Value:
    result, overflowed = _checked(builder, is_signed, op, left, right)
    limit: Value = constant(left.type, -1 if op == "add" else 0)
    if is_signed:
        sign = builder.binary("ashr", left, width(left) - 1)
        limit = builder.binary("xor", sign, (1 << (width(left) - 1)) - 1)
    return builder.select(overflowed, limit, result)


def _funnel(is_left: bool, builder: Builder, high: Value, low: Value, count: Value) -> Value:
    binary, size = builder.binary, width(high)
    count = binary("urem", count, size) if size & (size - 1) else binary("and", count, size - 1)
    rest = binary("sub", constant(high.type, size - 1), count)
    # The opposite shift is made in two steps, because it may be by the whole width.
    if is_left:
        return binary(
            "or", binary("shl", high, count), binary("lshr", binary("lshr", low, 1), rest)
        )
    return binary("or", binary("shl", binary("shl", high, 1), rest), binary("lshr", low, count))


def _words(builder: Builder, value: Value) -> list[Value]:
    """The 64-bit pieces of an integer, lowest first."""
    return [
        builder.resize(builder.binary("lshr", value, start) if start else value, I64)
        for start in range(0, width(value), 64)
    ]


def _resize_like(builder: Builder, value: Value, model: Value) -> Value:
    return builder.resize(value, integer(width(model)))


def _population(builder: Builder, value: Value) -> Value:
    counts: list[Value] = [builder.call("llvm.ctpop.i64", I64, w) for w in _words(builder, value)]
    return _resize_like(builder, reduce(partial(builder.binary, "add"), counts), value)


def leading_zeros(builder: Builder, value: Value, *_: Value) -> Value:
    count: Value = constant(I64, width(value))
    for index, word in enumerate(_words(builder, value)):
        own = builder.call("llvm.ctlz.i64", I64, word, constant(I1, 0))
        total = builder.binary("add", own, width(value) - 64 * (index + 1))
        count = builder.select(builder.compare("ne", word, 0), total, count)
    return _resize_like(builder, count, value)


def _trailing_zeros(builder: Builder, value: Value, *_: Value) -> Value:
    below = builder.binary("sub", value, 1)
    return _population(builder, builder.binary("and", below, builder.binary("xor", value, -1)))


def _reverse(unit: int, builder: Builder, value: Value) -> Value:
    """Swap halves, then quarters, and so on down to pieces of `unit` bits."""
    binary, size = builder.binary, 1 << (width(value) - 1).bit_length()
    result = builder.resize(value, integer(size))
    step = size // 2
    while step >= unit:
        mask = (1 << size) // ((1 << step) + 1)
        down = binary("and", binary("lshr", result, step), mask)
        result = binary("or", down, binary("shl", binary("and", result, mask), step))
        step //= 2
    if size > width(value):
        result = binary("lshr", result, size - width(value))
    return _resize_like(builder, result, value)


def _mask_pointer(builder: Builder, pointer: Value, mask: Value) -> Value:
    address = builder.emit("ptrtoint", I64, pointer)
    distance = builder.binary("sub", builder.binary("and", address, mask), address)
    return builder.offset(pointer, distance)


_SAME_VALUE = (
    *("expect", "expect.with.probability", "ssa.copy", "annotation", "ptr.annotation"),
    *("launder.invariant.group", "strip.invariant.group", "arithmetic.fence"),
)
_EXPANSIONS: dict[str, Expansion] = {
    **dict.fromkeys(_SAME_VALUE, _first),
    **{f"{sign}min": partial(_choose, f"{sign}lt") for sign in "su"},
    **{f"{sign}max": partial(_choose, f"{sign}gt") for sign in "su"},
    **{f"{sign}cmp": partial(_three_way, sign) for sign in "su"},
    **{f"{s}{op}.sat": partial(_saturating, s == "s", op) for s in "su" for op in ("add", "sub")},
    "abs": absolute,
    "fshl": partial(_funnel, True),
    "fshr": partial(_funnel, False),
    "ctpop": _population,
    "ctlz": leading_zeros,
    "cttz": _trailing_zeros,
    "bswap": partial(_reverse, 8),
    "bitreverse": partial(_reverse, 1),
    "ptrmask": _mask_pointer,
}
