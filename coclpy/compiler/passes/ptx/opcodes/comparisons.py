"""Comparisons, and choosing between values."""

from __future__ import annotations

from coclpy.compiler.ir.nodes import constant
from coclpy.compiler.ir.types import F32
from coclpy.compiler.passes.ptx import reals
from coclpy.compiler.passes.ptx.kinds import Kind
from coclpy.compiler.passes.ptx.operation import Opcode, Operation
from coclpy.compiler.passes.ptx.terms import Term

_VALUES = "b16 b32 b64 u16 u32 u64 s16 s32 s64 f32 f64"
_ORDERED = ("eq", "ne", "lt", "le", "gt", "ge")
_UNSIGNED = {"lo": "lt", "ls": "le", "hi": "gt", "hs": "ge"}
_REAL = {
    **{relation: f"o{relation}" for relation in _ORDERED},
    **{f"{relation}u": f"u{relation}" for relation in _ORDERED},
    "num": "ord",
    "nan": "uno",
}
_MODIFIERS = " ".join([*_REAL, *_UNSIGNED, "and or xor ftz"])
_CLASSES = "finite infinite number notanumber normal subnormal"


def _holds(op: Operation, kind: Kind) -> list[Term]:
    """The comparison of operands 1 and 2, for each lane."""
    if kind.real:
        predicate = _REAL[op.pick(" ".join(_REAL))]
        lanes = zip(reals.read_lanes(op, 1, kind), reals.read_lanes(op, 2, kind), strict=True)
        return [reals.compare(op.builder, predicate, left, right) for left, right in lanes]
    relation = op.pick(" ".join([*_ORDERED, *_UNSIGNED]))
    left = op.term(1, kind).viewed(signed=kind.signed and relation not in _UNSIGNED)
    return [left.compare(_UNSIGNED.get(relation, relation), op.term(2, kind))]


def _combined(op: Operation, holds: Term) -> Term:
    logic = op.pick("and or xor", "")
    return holds.apply(logic, op.predicate(3)) if logic else holds


def _set_predicate(op: Operation) -> None:
    first, *second = _holds(op, op.kind)
    op.write_pair(_combined(op, first), lambda: _combined(op, second[0] if second else ~first))


def _set(op: Operation) -> None:
    if op.kind.name not in ("u32", "s32", "f32"):
        raise op.error("with that type of result")
    holds = _combined(op, _holds(op, op.kinds[1])[0])
    if op.kind.real:
        op.write(0, op.builder.select(holds.value, constant(F32, 1), 0))
    else:
        op.write(0, holds.viewed(signed=True).resized(32))


def _select(op: Operation) -> None:
    op.write(0, op.builder.select(op.predicate(3).value, op.read(1), op.read(2)))


def _select_by_sign(op: Operation) -> None:
    if op.kinds[1].real:
        condition = reals.compare(op.builder, "oge", reals.read_lanes(op, 3, op.kinds[1])[0], 0)
    else:
        condition = op.term(3, op.kinds[1]).compare("ge", 0)
    op.write(0, op.builder.select(condition.value, op.read(1), op.read(2)))


def _test_class(op: Operation) -> None:
    assert op.kind.real
    size = reals.bits_of(op.builder, op.read(1)) & ~reals.sign_bit(op.kind.real)
    infinity, least_normal = (
        reals.infinity_bits(op.kind.real),
        1 << (reals.PRECISION[op.kind.real] - 1),
    )
    is_subnormal = size - 1 < least_normal - 1
    classes = {
        "finite": size < infinity,
        "infinite": size.compare("eq", infinity),
        "number": size < infinity + 1,
        "notanumber": size > infinity,
        "normal": (size < infinity) & ~is_subnormal,  # PTX counts zero as normal.
        "subnormal": is_subnormal,
    }
    op.write(0, classes[op.pick(_CLASSES)])


ROWS = (
    Opcode("setp", f"{_VALUES} f16 f16x2 bf16 bf16x2", _MODIFIERS, (3, 4), _set_predicate),
    Opcode("set", _VALUES, _MODIFIERS, (3, 4), _set, type_count=2),
    Opcode("selp", _VALUES, "", (4,), _select),
    Opcode("slct", _VALUES, "ftz", (4,), _select_by_sign, type_count=2),
    Opcode("testp", "f32 f64", _CLASSES, (2,), _test_class),
)
