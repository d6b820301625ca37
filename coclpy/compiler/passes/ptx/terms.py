"""Integer expressions written with Python's operators, which fold constants as they emit."""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from coclpy.compiler.ir.builder import Builder
from coclpy.compiler.ir.nodes import Constant, Value, constant
from coclpy.compiler.ir.types import I1, Int, integer

_FOLDS: dict[str, Callable[[int, int], int]] = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "and": operator.and_,
    "or": operator.or_,
    "xor": operator.xor,
    "shl": operator.lshift,
    "lshr": operator.rshift,
    "ashr": operator.rshift,
}
_COMMUTATIVE = frozenset({"add", "mul", "and", "or", "xor"})


@dataclass(frozen=True)
class Term:
    """`signed` decides comparisons, `>>` and widening. Results take it from the left operand."""

    builder: Builder
    value: Value
    signed: bool = False

    @property
    def bits(self) -> int:
        assert isinstance(self.value.type, Int)
        return self.value.type.bits

    @property
    def known(self) -> int | None:
        if not isinstance(self.value, Constant):
            return None
        return self.value.signed if self.signed else self.value.bits

    def like(self, other: Term | int) -> Term:
        value = constant(self.value.type, other) if isinstance(other, int) else other.value
        return Term(self.builder, value, self.signed)

    def viewed(self, *, signed: bool) -> Term:
        return Term(self.builder, self.value, signed)

    def resized(self, bits: int) -> Term:
        value = self.builder.resize(self.value, integer(bits), signed=self.signed)
        return Term(self.builder, value, self.signed)

    def apply(self, op: str, other: Term | int) -> Term:
        left, right = self, self.like(other)
        if left.known is not None and right.known is not None and op in _FOLDS:
            count = right.known % self.bits if "sh" in op else right.known
            return self.like(_FOLDS[op](left.known, count))
        if left.known is not None and op in _COMMUTATIVE:
            left, right = right, left
        if right.known == 0 and op in _FOLDS:
            return right if op in ("mul", "and") else left
        if op == "and" and right.known == self.like(-1).known:
            return left
        return Term(self.builder, self.builder.binary(op, left.value, right.value), self.signed)

    def compare(self, relation: str, other: Term | int) -> Term:
        """`relation` is eq, ne, lt, le, gt or ge."""
        right = self.like(other)
        if self.known is not None and right.known is not None:
            holds = getattr(operator, relation)(self.known, right.known)
            return Term(self.builder, constant(I1, holds))
        prefix = "" if relation in ("eq", "ne") else "s" if self.signed else "u"
        return Term(self.builder, self.builder.compare(prefix + relation, self.value, right.value))

    def choose(self, if_true: Term, if_false: Term | int) -> Term:
        other = if_true.like(if_false)
        if self.known is not None:
            return if_true if self.known else other
        chosen = self.builder.select(self.value, if_true.value, other.value)
        return Term(self.builder, chosen, if_true.signed)

    def at_most(self, other: Term | int) -> Term:
        return (self < other).choose(self, other)

    def at_least(self, other: Term | int) -> Term:
        return (self > other).choose(self, other)

    def magnitude(self) -> Term:
        return (self < 0).choose(-self, self)

    def saturated(self, bits: int, *, signed: bool) -> Term:
        """The nearest value that an integer of that kind holds, in this term's own width."""
        result = self
        if self.signed and (not signed or bits < self.bits):
            result = result.at_least(-(1 << (bits - 1)) if signed else 0)
        if bits - signed < self.bits - self.signed:
            result = result.at_most((1 << (bits - signed)) - 1)
        return result

    def shifted(self, op: str, count: Term) -> Term:
        """Shift by any count, as PTX does: bits past the width are gone."""
        count = count.viewed(signed=False)
        if op == "ashr":
            return self.apply(op, count.at_most(self.bits - 1).resized(self.bits))
        moved = self.apply(op, (count & (self.bits - 1)).resized(self.bits))
        return (count < self.bits).choose(moved, 0)

    def low_mask(self, count: Term) -> Term:
        """A value of this width with its `count` lowest bits set."""
        return ~self.like(-1).shifted("shl", count)

    def split(self, bits: int) -> list[Term]:
        """Its fields of that width, lowest first."""
        return [(self >> start).resized(bits) for start in range(0, self.bits, bits)]

    def intrinsic(self, name: str, *more: Value) -> Term:
        call = self.builder.call(f"llvm.{name}.i{self.bits}", self.value.type, self.value, *more)
        return Term(self.builder, call, self.signed)

    def bit_length(self) -> Term:
        return self.like(self.bits) - self.intrinsic("ctlz", constant(I1, 0))

    def __add__(self, other: Term | int) -> Term:
        return self.apply("add", other)

    def __sub__(self, other: Term | int) -> Term:
        return self.apply("sub", other)

    def __mul__(self, other: Term | int) -> Term:
        return self.apply("mul", other)

    def __and__(self, other: Term | int) -> Term:
        return self.apply("and", other)

    def __or__(self, other: Term | int) -> Term:
        return self.apply("or", other)

    def __xor__(self, other: Term | int) -> Term:
        return self.apply("xor", other)

    def __lshift__(self, count: Term | int) -> Term:
        return self.apply("shl", count)

    def __rshift__(self, count: Term | int) -> Term:
        return self.apply("ashr" if self.signed else "lshr", count)

    def __invert__(self) -> Term:
        return self ^ -1

    def __neg__(self) -> Term:
        return self.like(0) - self

    def __lt__(self, other: Term | int) -> Term:
        return self.compare("lt", other)

    def __gt__(self, other: Term | int) -> Term:
        return self.compare("gt", other)


def joined(fields: Sequence[Term]) -> Term:
    """The fields side by side, the first lowest."""
    total = sum(field.bits for field in fields)
    wide = [field.viewed(signed=False).resized(total) for field in fields]
    result = wide[0]
    for index, field in enumerate(wide[1:], 1):
        result |= field << (index * fields[0].bits)
    return result
