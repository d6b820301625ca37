"""Finds where lanes may pass values through memory with no barrier in between.

    s[row * 33 + x] = a;  b = s[x * 33 + row];

That is a race, but it works on NVIDIA's GPUs and much code counts on it. In shared memory, and in
volatile global memory, two accesses keep their order across a warp unless they provably cannot
clash. In plain global memory they do so where the addresses show a clash.
"""

from __future__ import annotations

from typing import NamedTuple

from coclpy.compiler.analysis.cfg import FlowGraph, Loop, reachable
from coclpy.compiler.analysis.clashes import Access, Clashes
from coclpy.compiler.analysis.effects import is_meeting, space_of
from coclpy.compiler.intrinsics.copies import COPIES
from coclpy.compiler.ir.nodes import MEMORY_ACCESSES, Block, Instruction
from coclpy.compiler.ir.types import Space

# After this many proofs in one kernel, any two accesses to an object are taken to clash.
_MOST_PROOFS = 30_000


class _Since(NamedTuple):
    """Since an access: the outermost loop that has turned, and a block where lanes have waited."""

    repeated: Loop | None = None
    waited: Block | None = None


# The accesses that no meeting in the source has followed yet.
_Pending = dict[Access, _Since]


def unguarded_exchanges(graph: FlowGraph) -> set[Instruction]:
    """The accesses that must wait for the other lanes' earlier ones."""
    return _Search(graph).run()


class _Search:
    def __init__(self, graph: FlowGraph) -> None:
        self.graph = graph
        self.clashes = Clashes(graph)
        self.accesses = self._accesses_at_risk()
        self.found: set[Instruction] = set()
        self.proofs = 0
        self.before_writes = {shared: self._leading_to_writes(shared) for shared in (False, True)}

    def _leading_to_writes(self, shared: bool) -> set[Block]:
        """The blocks that write this kind of memory or come before one. Other loads are safe."""

        def writes(each: Instruction) -> bool:
            if access := self.accesses.get(each):
                return each.op != "load" and _is_shared(access) == shared
            return each.detail in COPIES.values()

        writing = (block for block in self.graph.order if any(map(writes, block.instructions)))
        return reachable(writing, self.graph.predecessors.__getitem__)

    def _accesses_at_risk(self) -> dict[Instruction, Access]:
        accesses = [
            self.clashes.describe(each, block)
            for block in self.graph.order
            for each in block.instructions
            if each.op in MEMORY_ACCESSES
            and space_of(each.operands[0]) in (Space.SHARED, Space.GLOBAL)
        ]
        if any(_is_volatile(each) and not _is_shared(each) for each in accesses):
            return {each.instruction: each for each in accesses}
        loaded, stored = (
            {frozenset(each.rest.terms) for each in accesses if each.instruction.op == op}
            for op in ("load", "store")
        )
        both = loaded & stored
        kept = (each for each in accesses if _is_shared(each) or frozenset(each.rest.terms) in both)
        return {each.instruction: each for each in kept}

    def run(self) -> set[Instruction]:
        at_start: dict[Block, _Pending] = {}
        at_end: dict[Block, _Pending] = {}
        is_settled = not self.accesses
        while not is_settled:
            is_settled = True
            for block in self.graph.order:
                pending = self._arriving(block, at_end, at_start.get(block, {}))
                if pending != at_start.get(block):
                    at_start[block], is_settled = pending, False
                    at_end[block] = self._follow(block, pending.copy())
        return self.found

    def _arriving(self, block: Block, at_end: dict[Block, _Pending], known: _Pending) -> _Pending:
        pending = known.copy()
        for source in self.graph.predecessors[block]:
            turned = self.graph.loops[block] if self.graph.is_back_edge(source, block) else None
            for access, (repeated, waited) in at_end.get(source, {}).items():
                if waited and turned:
                    waited = block
                elif waited and not self._has_passed(waited, block):
                    waited = None
                other = pending.get(access, _Since(repeated, waited))
                outermost = max(other.repeated, repeated, turned, key=_block_count)
                pending[access] = _Since(outermost, waited and other.waited)
        return pending

    def _has_passed(self, waited: Block, block: Block) -> bool:
        """A lane that goes round a wait, or leaves its loop early, is not held up by it."""
        loop = self.graph.innermost.get(waited)
        return self.graph.dominates(waited, block) and (not loop or block in loop.blocks)

    def _follow(self, block: Block, pending: _Pending) -> _Pending:
        for each in block.instructions:
            if is_meeting(each):
                pending = {}
            elif each.detail in COPIES.values():
                if any(_is_shared(earlier) and not it.waited for earlier, it in pending.items()):
                    self.found.add(each)
                    pending = {key: _Since(since.repeated, block) for key, since in pending.items()}
            elif access := self.accesses.get(each):
                if each in self.found or any(
                    not waited and self._clash(earlier, access, repeated)
                    for earlier, (repeated, waited) in pending.items()
                ):
                    self.found.add(each)
                    pending = {key: _Since(since.repeated, block) for key, since in pending.items()}
                if block in self.before_writes[_is_shared(access)]:
                    pending[access] = _Since(pending.get(access, _Since()).repeated)
        return pending

    def _clash(self, first: Access, second: Access, repeated: Loop | None) -> bool:
        ops = {first.instruction.op, second.instruction.op}
        if ops == {"load"} or ops.isdisjoint(("load", "store")):
            return False
        if _is_shared(first) != _is_shared(second):
            return False
        volatiles = _is_volatile(first) + _is_volatile(second)
        are_two_objects = first.root and second.root and first.root is not second.root
        # Two arguments may point to one array, which matters only if both are volatile.
        if are_two_objects and (_is_shared(first) or volatiles < 2):
            return False
        if _is_shared(first) or volatiles:
            self.proofs += 1
            return self.proofs > _MOST_PROOFS or self.clashes.is_possible(first, second, repeated)
        is_same_place = (first.lanes, first.rest) == (second.lanes, second.rest)
        return (
            ops == {"load", "store"}
            and not is_same_place
            and self.clashes.is_certain(first, second, repeated)
        )


def _is_shared(access: Access) -> bool:
    return space_of(access.instruction.operands[0]) is Space.SHARED


def _is_volatile(access: Access) -> bool:
    return access.instruction.op in ("load", "store") and "volatile" in access.instruction.flags


def _block_count(loop: Loop | None) -> int:
    return len(loop.blocks) if loop else 0
