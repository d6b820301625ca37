"""Integers and addresses as sums of multiples of other values, so that two can be subtracted."""

from __future__ import annotations

from dataclasses import dataclass, field

from coclpy.compiler.analysis.cfg import FlowGraph, Loop
from coclpy.compiler.analysis.effects import effect_of, space_of
from coclpy.compiler.analysis.induction import step_of
from coclpy.compiler.intrinsics.row import Effect
from coclpy.compiler.intrinsics.threads import BLOCK_SIZE
from coclpy.compiler.ir.edit import incoming
from coclpy.compiler.ir.nodes import Block, Constant, Instruction, Value
from coclpy.compiler.ir.types import I32, I64, Space

_MOST_TERMS = 16


@dataclass
class Sum:
    terms: dict[Value, int] = field(default_factory=dict)
    constant: int = 0

    def plus(self, other: Sum, factor: int = 1) -> Sum:
        terms = self.terms.copy()
        for value, count in other.terms.items():
            terms[value] = terms.get(value, 0) + count * factor
        terms = {value: count for value, count in terms.items() if count}
        return Sum(terms, self.constant + other.constant * factor)


class Sums:
    """Needs normalised loops. A loop's counter is its start plus a term for the distance gone.

    `block_widths` holds, for terms that are multiples of blockDim.x, how many of those at least.
    `toggles` holds the terms that are 0 and 1 in turn, each with its loop.
    """

    def __init__(self, graph: FlowGraph) -> None:
        self.graph = graph
        self.block_widths: dict[Value, int] = {}
        self.toggles: dict[Value, Loop] = {}
        self._homes: dict[Value, Block] = {
            each: block for block in graph.order for each in block.instructions
        }
        self._varying = self._find_varying()
        self._sums: dict[Value, Sum] = {}
        for block in graph.order:
            for each in block.instructions:
                if loop := self._loop_that_toggles(each):
                    self.toggles[each] = loop
                found = self._counter(each, block) if each.op == "phi" else self._split(each)
                if found and len(found.terms) <= _MOST_TERMS:
                    self._sums[each] = found

    def of(self, value: Value) -> Sum:
        if isinstance(value, Constant):
            return Sum({}, value.signed)
        return self._sums.get(value) or Sum({value: 1})

    def is_common(self, term: Value, users: tuple[Block, Block], repeated: Loop | None) -> bool:
        """Whether any two lanes see one value in these blocks, if `repeated` turns in between."""
        if term not in self._homes:
            return True
        home = self._homes[term]
        loop = self.graph.innermost.get(home)
        return (
            term not in self._varying
            and not (repeated and home in repeated.blocks)
            and (not loop or loop.blocks.issuperset(users))
        )

    def _find_varying(self) -> set[Value]:
        varying: set[Value] = set()
        known = -1
        while known != len(varying):
            known = len(varying)
            for each, block in self._homes.items():
                assert isinstance(each, Instruction)
                if each not in varying and (
                    not varying.isdisjoint(each.operands) or self._may_differ(each, block)
                ):
                    varying.add(each)
        return varying

    def _may_differ(self, each: Instruction, block: Block) -> bool:
        if each.op == "phi" and block not in self.graph.loops:
            return True
        if each.op == "load" and space_of(each.operands[0]) is Space.PRIVATE:
            return True
        # Lanes may have left a loop on different turns.
        homes = (self._homes[operand] for operand in each.operands if operand in self._homes)
        loops = (self.graph.innermost[home] for home in homes if home in self.graph.innermost)
        return effect_of(each) is not Effect.PURE or any(block not in at.blocks for at in loops)

    def _loop_that_toggles(self, each: Instruction) -> Loop | None:
        """For `side ^= 1` and `side = 1 - side` from 0 or 1, and for `turn & 1`."""
        is_parity = each.op == "and" and _is_one(each.operands[1])
        phi = each.operands[0] if is_parity else each
        loop = self.graph.loops.get(self._homes[phi]) if phi in self._homes else None
        if not loop or not isinstance(phi, Instruction) or phi.op != "phi" or phi in self._varying:
            return None
        (latch,) = self.graph.latches(loop.header)
        step = incoming(phi, latch)
        if not isinstance(step, Instruction) or len(step.operands) != 2:
            return None
        left, right = step.operands
        if is_parity:
            return loop if step.op == "add" and left is phi and _is_one(right) else None
        flips = (step.op == "xor" and left is phi and _is_one(right)) or (
            step.op == "sub" and right is phi and _is_one(left)
        )
        starts = (value for value in phi.operands if value is not step)
        return (
            loop
            if flips and all(isinstance(it, Constant) and it.bits < 2 for it in starts)
            else None
        )

    def _split(self, each: Instruction) -> Sum | None:
        if each.op in ("sext", "zext", "trunc") and {each.type, each.operands[0].type} == {
            I32,
            I64,
        }:
            return self.of(each.operands[0])
        if each.op != "ptradd" and (each.type not in (I32, I64) or len(each.operands) != 2):
            return None
        left, right = map(self.of, each.operands)
        if each.op in ("add", "ptradd") or "disjoint" in each.flags:
            return left.plus(right, each.size if each.op == "ptradd" else 1)
        if each.op == "xor" and each.operands[0] in self.toggles and _is_one(each.operands[1]):
            return right.plus(left, -1)
        if each.op == "sub":
            return left.plus(right, -1)
        if each.op in ("mul", "shl") and not right.terms:
            return Sum().plus(
                left, right.constant if each.op == "mul" else 1 << right.constant % 64
            )
        if each.op == "mul":
            self.block_widths[each] = _widths_in(left) or _widths_in(right)
        return None

    def _counter(self, phi: Instruction, block: Block) -> Sum | None:
        if block not in self.graph.loops:
            return None
        (latch,) = self.graph.latches(block)
        step = step_of(phi, latch)
        if not step:
            return None
        (amount,) = (each for each in step.operands if each is not phi)
        (start,) = (incoming(phi, each) for each in phi.targets if each is not latch)
        distance = Value(I64)
        self._homes[distance] = block
        if amount in self._varying:
            self._varying.add(distance)
        stride = self.of(amount)
        self.block_widths[distance] = _widths_in(stride)
        unit = (1 if stride.terms else stride.constant) * (step.size or 1)
        return self.of(start).plus(Sum({distance: unit}))


def _is_one(value: Value) -> bool:
    return isinstance(value, Constant) and value.bits == 1


def _widths_in(value: Sum) -> int:
    """How many times blockDim.x this is, or 0 if it is something else."""
    if len(value.terms) != 1 or value.constant:
        return 0
    ((term, count),) = value.terms.items()
    return count if isinstance(term, Instruction) and term.calls(BLOCK_SIZE[0]) else 0
