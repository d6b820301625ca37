"""The video instructions: arithmetic on a word's bytes or halves, with no overflow inside."""

from __future__ import annotations

from collections.abc import Callable

from coclpy.compiler.passes.ptx.kinds import Kind
from coclpy.compiler.passes.ptx.operation import Opcode, Operation
from coclpy.compiler.passes.ptx.syntax import Name
from coclpy.compiler.passes.ptx.terms import Term, joined

_SELECTORS = {
    f"{unit}{index}": (bits, index)
    for unit, bits in (("b", 8), ("h", 16))
    for index in range(32 // bits)
}
_RELATIONS = "eq ne lt le gt ge"
_ARITHMETIC: dict[str, Callable[[Term, Term], Term]] = {
    "vadd": Term.__add__,
    "vsub": Term.__sub__,
    "vabsdiff": lambda left, right: (left - right).magnitude(),
    "vmin": Term.at_most,
    "vmax": Term.at_least,
    "vavrg": lambda left, right: (left + right + ((left + right) > -1).resized(left.bits)) >> 1,
}
_SECOND_STEPS = {name: _ARITHMETIC[f"v{name}"] for name in ("add", "min", "max")}


def _exact(value: Term) -> Term:
    return value.resized(64).viewed(signed=True)


def _selected(op: Operation, place: int, kind: Kind) -> Term:
    """An operand, or the part of it that a suffix such as .b2 names."""
    operand = op.operand(place)
    if isinstance(operand, Name):
        register, _, selector = operand.text.rpartition(".")
        if register and selector in _SELECTORS:
            bits, index = _SELECTORS[selector]
            return op.term(Name(register), kind).split(bits)[index]
    return op.term(operand, kind)


def _compute(op: Operation, left: Term, right: Term, bits: int) -> Term:
    name, left, right = op.name.rstrip("24"), _exact(left), _exact(right)
    if name == "vset":
        return _exact(left.compare(op.pick(_RELATIONS), right))
    if name in ("vshl", "vshr"):
        count = right.at_most(32) if op.pick("clamp wrap") == "clamp" else right & 31
        result = left << count if name == "vshl" else left >> count
    else:
        result = _ARITHMETIC[name](left, right)
    return result.saturated(bits, signed=op.kind.signed) if op.has("sat") else result


def _scalar(op: Operation) -> None:
    left, right = op.kinds[-2:]
    result = _compute(op, _selected(op, 1, left), _selected(op, 2, right), 32)
    if step := op.pick(" ".join(_SECOND_STEPS), ""):
        result = _SECOND_STEPS[step](result, _exact(op.term(3)))
    op.write(0, result.resized(32))


def _packed(op: Operation) -> None:
    bits = 32 // int(op.name[-1])
    lefts, rights = op.term(1, op.kinds[-2]).split(bits), op.term(2, op.kinds[-1]).split(bits)
    results = [_compute(op, left, right, bits) for left, right in zip(lefts, rights, strict=True)]
    if op.has("add"):
        op.write(0, sum((result.resized(32) for result in results), op.word(3)))
    else:
        op.write(0, joined([result.resized(bits) for result in results]))


ROWS = (
    *(
        Opcode(name, "u32 s32", "sat add min max", (3, 4), _scalar, type_count=3)
        for name in _ARITHMETIC
        if name != "vavrg"
    ),
    *(
        Opcode(name, "u32 s32", "clamp wrap add", (3, 4), _scalar, type_count=3)
        for name in ("vshl", "vshr")
    ),
    Opcode("vset", "u32 s32", f"{_RELATIONS} add", (3, 4), _scalar, type_count=2),
    *(
        Opcode(f"{name}{lanes}", "u32 s32", "sat add", (4,), _packed, type_count=3)
        for name in _ARITHMETIC
        for lanes in (2, 4)
    ),
    *(
        Opcode(f"vset{lanes}", "u32 s32", f"{_RELATIONS} add", (4,), _packed, type_count=2)
        for lanes in (2, 4)
    ),
)
