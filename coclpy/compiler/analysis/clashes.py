"""Whether two lanes of one warp can reach the same bytes through two accesses."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import NamedTuple

from coclpy.compiler.analysis.cfg import FlowGraph, Loop
from coclpy.compiler.analysis.effects import accessed_type
from coclpy.compiler.analysis.positions import WARP, Positions
from coclpy.compiler.analysis.sums import Sum, Sums
from coclpy.compiler.analysis.uniformity import is_barrier
from coclpy.compiler.ir.nodes import Block, Instruction, Value
from coclpy.compiler.ir.types import Pointer

_Condition = tuple[Value, bool]
# Lanes, each with its offset.
_Pattern = frozenset[tuple[int, int]]
# The sign of `right - left` where a comparison holds, and its least magnitude.
_ORDERS = {"lt": (1, 1), "le": (1, 0), "gt": (-1, 1), "ge": (-1, 0)}
_NEAREST_CONDITIONS = 12


class _Lanes(NamedTuple):
    """What each thread's position adds to an address, and what position asks of those that run."""

    terms: frozenset[tuple[Value, int]]
    conditions: frozenset[_Condition]


@dataclass(eq=False)
class Access:
    """`rest` is the address without the terms in `lanes`. No sum in `bounds` is negative here."""

    instruction: Instruction
    block: Block
    lanes: _Lanes
    rest: Sum
    bounds: list[Sum]

    @cached_property
    def size(self) -> int:
        return accessed_type(self.instruction).size

    @cached_property
    def root(self) -> Value | None:
        """The argument or variable that it points into, if that is known."""
        roots = (each for each in self.rest.terms if isinstance(each.type, Pointer))
        return next((each for each in roots if not isinstance(each, Instruction)), None)

    def given(self, term: Value, value: int) -> Access:
        """The same access where `term` is known."""
        known = self.rest.plus(Sum({term: 1}, -value), -self.rest.terms.get(term, 0))
        return replace(self, rest=known, bounds=[])


class Clashes:
    def __init__(self, graph: FlowGraph) -> None:
        self._positions = Positions(graph)
        self._sums = Sums(graph)
        self._conditions = _dominating_conditions(graph)
        self._patterns: dict[_Pattern, _Pattern] = {}
        self._warps = cache(self._find_warps)
        self._differences = cache(_differences)
        self._gaps = cache(self._find_gaps)
        self._remainders = cache(self._find_remainders)

    def describe(self, instruction: Instruction, block: Block) -> Access:
        conditions = self._conditions[block]
        address = self._sums.of(instruction.operands[0])
        terms, rest = self._separate(address)
        lanes = _Lanes(terms, frozenset(each for each in conditions if each[0] in self._positions))
        return Access(instruction, block, lanes, rest, list(self._bounds(conditions)))

    def is_certain(self, first: Access, second: Access, repeated: Loop | None) -> bool:
        """Whether the addresses alone show a clash, with nothing unknown between them."""
        users = first.block, second.block
        return (
            first.rest.terms == second.rest.terms
            and all(self._sums.is_common(each, users, repeated) for each in first.rest.terms)
            and self.is_possible(first, second, repeated)
        )

    def is_possible(self, first: Access, second: Access, repeated: Loop | None) -> bool:
        """False only with a proof. `repeated` is the outermost loop that turns between the two."""
        if toggle := self._flipped_between(first, second, repeated):
            cases = ((first.given(toggle, bit), second.given(toggle, 1 - bit)) for bit in (0, 1))
            return any(self.is_possible(*case, repeated) for case in cases)
        gap, users = second.rest.plus(first.rest, -1), (first.block, second.block)
        unrelated = [
            term
            for access in (first, second)
            for term in access.rest.terms.items()
            if not self._sums.is_common(term[0], users, repeated)
        ]
        step = widths = 0
        for term, count in (*gap.terms.items(), *unrelated):
            if multiple := self._sums.block_widths.get(term):
                widths = math.gcd(widths, count * multiple)
            else:
                step = math.gcd(step, count)
        overlaps = range(1 - second.size - gap.constant, first.size - gap.constant)
        return any(
            (each % modulus if modulus else each) in remainders
            for modulus, remainders in self._remainders(first.lanes, second.lanes, step, widths)
            for each in overlaps
        ) and (bool(unrelated) or not self._is_kept_apart(first, second, gap))

    def _flipped_between(
        self, first: Access, second: Access, repeated: Loop | None
    ) -> Value | None:
        """The side of a double buffer, if `second` comes exactly one turn after `first`.

        It does where a barrier in every turn lies after it and before `first`, since no two
        accesses with a barrier between them are compared.
        """
        terms = (*first.rest.terms, *second.rest.terms)
        toggle = next(
            (it for it in terms if repeated and self._sums.toggles.get(it) is repeated), None
        )
        if (
            not toggle
            or not repeated
            or not repeated.blocks.issuperset((first.block, second.block))
        ):
            return None
        graph = self._sums.graph

        def precedes(early: Instruction, home: Block, late: Instruction, block: Block) -> bool:
            if home is block:
                return block.instructions.index(early) < block.instructions.index(late)
            return graph.dominates(home, block)

        (latch,) = graph.latches(repeated.header)
        is_parted = any(
            graph.innermost.get(block) is repeated
            and graph.dominates(block, latch)
            and precedes(each, block, first.instruction, first.block)
            and not precedes(each, block, second.instruction, second.block)
            and graph.position[second.block] <= graph.position[block]
            for block in repeated.blocks
            for each in block.instructions
            if is_barrier(each)
        )
        return toggle if is_parted else None

    def _is_kept_apart(self, first: Access, second: Access, gap: Sum) -> bool:
        """As `t < n` keeps `a[t]` apart from every `a[t + n]`."""
        for access, sign in ((first, 1), (second, -1)):
            for bound in access.bounds:
                terms, rest = self._separate(bound)
                shared = next((each for each in rest.terms if each in gap.terms), None)
                if shared is None:
                    continue
                # The gap is `factor` times the bound, and a part that position alone decides.
                factor = gap.terms[shared] // rest.terms[shared]
                left = gap.plus(rest, -factor)
                if left.terms:
                    continue
                moved = Sum(dict(access.lanes.terms)).plus(Sum(dict(terms)), sign * factor)
                lanes = access.lanes._replace(terms=frozenset(moved.terms.items()))
                pair = (lanes, second.lanes) if sign > 0 else (first.lanes, lanes)
                gaps = [each + left.constant for _, each in self._gaps(*pair)]
                if all(each >= first.size if factor > 0 else each <= -second.size for each in gaps):
                    return True
        return False

    def _separate(self, value: Sum) -> tuple[frozenset[tuple[Value, int]], Sum]:
        terms = frozenset(each for each in value.terms.items() if each[0] in self._positions)
        return terms, value.plus(Sum(dict(terms)), -1)

    def _bounds(self, conditions: tuple[_Condition, ...]) -> Iterator[Sum]:
        for test, holds in conditions:
            if isinstance(test, Instruction) and test.op == "icmp" and test.detail[1:] in _ORDERS:
                sign, least = _ORDERS[test.detail[1:]]
                if not holds:
                    sign, least = -sign, 1 - least
                left, right = map(self._sums.of, test.operands)
                yield Sum({}, -least).plus(right.plus(left, -1), sign)

    def _find_remainders(
        self, first: _Lanes, second: _Lanes, step: int, widths: int
    ) -> list[tuple[int, set[int]]]:
        """The gaps, without what unknown multiples of `step` and of block widths could add."""
        found: dict[int, set[int]] = {}
        for width, gap in self._gaps(first, second):
            modulus = math.gcd(step, widths * width)
            found.setdefault(modulus, set()).add(gap % modulus if modulus else gap)
        return list(found.items())

    def _find_gaps(self, first: _Lanes, second: _Lanes) -> set[tuple[int, int]]:
        """For each width of block, how far one lane's address can be from another's."""
        widths = (thread[1][0] for thread in self._positions.threads[::WARP])
        warps = zip(widths, self._warps(first), self._warps(second), strict=True)
        pairs = {(width, to - at, earlier, later) for width, (at, earlier), (to, later) in warps}
        return {
            (width, shift + each)
            for width, shift, earlier, later in pairs
            for each in self._differences(earlier, later)
        }

    def _find_warps(self, lanes: _Lanes) -> list[tuple[int, _Pattern]]:
        """For each warp, the offset of its first lane that runs, and the others' from there."""
        offsets, warps = self._offsets(lanes), []
        for start in range(0, len(offsets), WARP):
            warp = offsets[start : start + WARP]
            origin = next((each for each in warp if each is not None), 0)
            pattern = frozenset((n, at - origin) for n, at in enumerate(warp) if at is not None)
            warps.append((origin, self._patterns.setdefault(pattern, pattern)))
        return warps

    def _offsets(self, lanes: _Lanes) -> list[int | None]:
        """For each thread; None for one that does not run the access."""
        table = self._positions.table
        sums = [0] * len(self._positions.threads)
        for term, count in lanes.terms:
            sums = [total + count * each for total, each in zip(sums, table(term), strict=True)]
        offsets: list[int | None] = list(sums)
        for test, holds in lanes.conditions:
            pairs = zip(offsets, table(test), strict=True)
            offsets = [offset if bool(result) == holds else None for offset, result in pairs]
        return offsets


def _differences(earlier: _Pattern, later: _Pattern) -> set[int]:
    return {to - at for lane, at in earlier for other, to in later if lane != other}


def _dominating_conditions(graph: FlowGraph) -> dict[Block, tuple[_Condition, ...]]:
    """The tests, and their results, that a thread has passed on any way to each block."""
    found: dict[Block, tuple[_Condition, ...]] = {graph.order[0]: ()}
    for block in graph.order[1:]:
        above = graph.dominator[block]
        found[block], branch = found[above], above.terminator
        is_arm = graph.predecessors[block] == [above] and len(above.successors) == 2
        if is_arm and branch.op == "condbr":
            tests = _parts(branch.operands[0], holds=block is branch.targets[0])
            found[block] = (*found[above], *tests)[-_NEAREST_CONDITIONS:]
    return found


def _parts(test: Value, *, holds: bool) -> list[_Condition]:
    is_joined = isinstance(test, Instruction) and test.op == ("and" if holds else "or")
    parts = test.operands if isinstance(test, Instruction) and is_joined else []
    return [(each, holds) for each in (*parts, test)]
