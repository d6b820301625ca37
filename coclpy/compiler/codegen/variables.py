"""Finds the values that can share one C variable, as they did in the source: `sum += x`."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator

from coclpy.compiler.analysis.cfg import FlowGraph
from coclpy.compiler.codegen.c_types import CTypes
from coclpy.compiler.ir.nodes import Block, Function, Instruction, Value
from coclpy.compiler.ir.types import Pointer, Vector

# Sharing only saves copies, so a huge kernel gets as much of it as these steps pay for.
_STEPS = 300_000
_NAMESAKES_TRIED = 3

# In each block, the spans from a value's definition or the start to its last use or the end.
_Life = dict[Block, list[tuple[float, float]]]


def shared_variables(function: Function, types: CTypes, inlined: set[Value]) -> dict[Value, Value]:
    """For each value that shares a variable, the one value that stands for them all."""
    sharing = _Sharing(function, types, inlined)
    values = [each for each in function.instructions() if sharing.has_variable(each)]
    for phi in (each for each in values if each.op == "phi"):
        for operand in reversed(phi.operands):
            if isinstance(operand, Instruction) and sharing.has_variable(operand):
                sharing.join(phi, operand)
    namesakes: dict[str, list[Instruction]] = defaultdict(list)
    for value in (each for each in values if each.name):
        earlier = namesakes[value.name]
        if not any(sharing.join(each, value) for each in earlier[-_NAMESAKES_TRIED:]):
            earlier.append(value)
    return {value: sharing.leader(value) for value in values}


def steady_reads(function: Function, types: CTypes, inlined: set[Value]) -> set[Value]:
    """The reads of cells that need no variable, as the cell keeps its value to their last use."""
    sharing = _Sharing(function, types, inlined)
    reads = (each for each in function.instructions() if each.op == "get" and each not in inlined)
    # A CPU has no masked load of anything narrower.
    return {each for each in reads if each.type.size >= 4 and sharing.is_steady(each)}


class _Sharing:
    def __init__(self, function: Function, types: CTypes, inlined: set[Value]) -> None:
        self._types, self._inlined = types, inlined
        self._predecessors = FlowGraph(function).predecessors
        self._places = {
            each: (block, -1 if each.op == "phi" else index)
            for block in function.blocks
            for index, each in enumerate(block.instructions)
        }
        self._leaders: dict[Instruction, Instruction] = {}
        self._lives: dict[Instruction, _Life] = {}
        self._steps = _STEPS

    def has_variable(self, value: Instruction) -> bool:
        is_plain = value.op != "alloca" and not isinstance(value.type, Vector)
        return is_plain and value in self._types.users and value not in self._inlined

    def leader(self, value: Instruction) -> Instruction:
        while value in self._leaders:
            value = self._leaders[value]
        return value

    def join(self, first: Instruction, second: Instruction) -> bool:
        first, second = self.leader(first), self.leader(second)
        if first is second or self._steps < 0 or not self._are_alike(first, second):
            return first is second
        kept, added = self._life(first), self._life(second)
        for block, spans in added.items():
            others = kept.get(block, ())
            self._steps -= 1 + len(spans) * len(others)
            if any(start < to and at < end for start, end in spans for at, to in others):
                return False
        for block, spans in self._lives.pop(second).items():
            kept.setdefault(block, []).extend(spans)
        self._leaders[second] = first
        return True

    def is_steady(self, read: Instruction) -> bool:
        if self._steps < 0:
            return False
        life, users = self._life(read), self._types.users[read.operands[0]]
        self._steps -= len(users)
        writes = (self._places[each] for each in users if each.op == "set")
        return not any(
            start < at < end for block, at in writes for start, end in life.get(block, ())
        )

    def _are_alike(self, first: Value, second: Value) -> bool:
        if isinstance(first.type, Pointer) and first.type == second.type:
            return self._types.of(first) == self._types.of(second)
        return first.type == second.type

    def _life(self, value: Instruction) -> _Life:
        if value not in self._lives:
            home, start = self._places[value]
            ends: dict[Block, float] = {home: start + 0.5}
            pending = list(self._reads(value))
            while pending:
                block, index = pending.pop()
                if block not in ends:
                    pending += ((source, math.inf) for source in self._predecessors[block])
                ends[block] = max(index, ends.get(block, index))
            self._steps -= len(ends)
            self._lives[value] = {
                block: [(start if block is home else -1, end)] for block, end in ends.items()
            }
        return self._lives[value]

    def _reads(self, value: Value) -> Iterator[tuple[Block, float]]:
        for user in dict.fromkeys(self._types.users.get(value, ())):
            if user.op == "phi":
                edges = zip(user.targets, user.operands, strict=True)
                yield from ((at, len(at.instructions)) for at, each in edges if each is value)
            elif user in self._inlined:
                yield from self._reads(user)
            else:
                yield self._places[user]
