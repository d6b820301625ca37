"""Where the threads of a block run together, and which values they agree on.

A block of code is one of three things:

- a *tail*, if no meeting point can follow it. A thread that enters one is as good as finished.
- *converged*, if all unfinished threads run it together.
- part of a *region*, which starts at a branch that threads may take differently, and ends where
  they have all come together again.

Needs normalised loops, and every meeting point at the start of its block.
"""

from __future__ import annotations

import heapq
from collections.abc import Callable
from dataclasses import dataclass, field

from coclpy.compiler.analysis.cfg import FlowGraph, reachable
from coclpy.compiler.analysis.effects import effect_of, is_meeting, space_of
from coclpy.compiler.intrinsics.matrices import OPERATIONS as MATRIX_OPERATIONS
from coclpy.compiler.intrinsics.row import Effect
from coclpy.compiler.intrinsics.threads import BARRIER, BARRIER_COUNT, LOCKSTEP, YIELD
from coclpy.compiler.ir.nodes import Block, Function, Instruction, Value
from coclpy.compiler.ir.types import Space

# Each way into a tail gets its own copy of it. Past this many instructions, threads wait instead.
_TAIL_COPY_LIMIT = 3000


def meeting_of(block: Block) -> Instruction | None:
    first = block.instructions[0]
    return first if is_meeting(first) else None


def is_barrier(meeting: Instruction | None) -> bool:
    return meeting is not None and meeting.detail in (BARRIER, BARRIER_COUNT)


def meets_by_mask(meeting: Instruction) -> bool:
    """Whether its partners may be at another instruction of its kind."""
    return bool(meeting.operands) and meeting.detail not in (BARRIER_COUNT, *MATRIX_OPERATIONS)


@dataclass
class Region:
    """The blocks between a converged block's branch and `join`, which is None if all finish."""

    blocks: set[Block] = field(default_factory=set)
    join: Block | None = None
    has_exit: bool = False

    @property
    def meetings(self) -> list[Instruction]:
        return [meeting for block in self.blocks if (meeting := meeting_of(block))]


class Uniformity:
    def __init__(self, kernel: Function) -> None:
        self.graph = FlowGraph(kernel)
        self.order = self.graph.nested_order
        self.position = {block: index for index, block in enumerate(self.order)}
        self.tails = self._find_tails()
        self.regions: dict[Block, Region] = {}
        self.diverged: set[Block] = set()
        self.varying: set[Value] = set()
        self._settle()
        if between := self._blocks_between_partners():
            self.diverged |= between
            self._settle()
        self.regions = {
            head: region for head, region in self.regions.items() if self.is_converged(head)
        }
        joins = [each.join for each in self.regions.values() if each.join and each.has_exit]
        self.after_exit = reachable(joins, lambda block: block.successors)

    def is_converged(self, block: Block) -> bool:
        return block not in self.tails and block not in self.diverged

    @property
    def barriers_are_plain(self) -> bool:
        """Whether every thread of the block reaches every barrier, as OpenCL demands."""
        return all(
            self.is_converged(block) and block not in self.after_exit
            for block in self.order
            if is_barrier(meeting_of(block))
        )

    def _find_tails(self) -> set[Block]:
        graph = self.graph
        before = reachable(filter(meeting_of, self.order), graph.predecessors.__getitem__)
        tails = set(self.order) - before - {self.order[0]}
        ways_in = sum(target in tails for block in before for target in block.successors)
        if (ways_in - 1) * sum(len(block.instructions) for block in tails) > _TAIL_COPY_LIMIT:
            return {
                block for block in tails if len(block.instructions) == 1 > len(block.successors)
            }
        return tails

    def _settle(self) -> None:
        known = -1
        while known != len(self.varying) + len(self.diverged) + len(self.regions):
            known = len(self.varying) + len(self.diverged) + len(self.regions)
            for block in self.order:
                self._visit(block)

    def _blocks_between_partners(self) -> set[Block]:
        """Lanes that skip an `if` may meet its lanes in a later one, so they cannot wait."""
        by_kind: dict[str, list[Block]] = {}
        for block in self.diverged:
            if (meeting := meeting_of(block)) and meets_by_mask(meeting):
                by_kind.setdefault(meeting.detail, []).append(block)

        between: set[Block] = set()
        for kind, blocks in by_kind.items():
            after = self._until_meetings(blocks, lambda block: block.successors)
            # Once the lanes that met have finished, an operation for the rest only looks converged.
            exits = [self.regions[head] for head in after if head in self.regions]
            joins = [region.join for region in exits if region.join and region.has_exit]
            ahead = self._until_meetings(joins, lambda block: block.successors)
            late = [each for each in ahead if (met := meeting_of(each)) and met.detail == kind]
            ends = [*blocks, *(self.graph.predecessors[each][0] for each in late)]
            before = self._until_meetings(ends, self.graph.predecessors.__getitem__)
            between.update(each for each in after & before if not meeting_of(each))
            between.update(late)
        return between - self.diverged

    def _until_meetings(
        self, starts: list[Block], neighbours: Callable[[Block], list[Block]]
    ) -> set[Block]:
        """What can be reached without passing a converged meeting point."""
        return reachable(
            starts,
            lambda each: () if meeting_of(each) and self.is_converged(each) else neighbours(each),
        )

    def _visit(self, block: Block) -> None:
        if not self.is_converged(block):
            self.varying.update(block.instructions)
            return
        self.varying.update(each for each in block.instructions if self._varies(each))
        if block.terminator in self.varying or not self.diverged.isdisjoint(block.successors):
            region = self.regions[block] = self._region_from(block)
            self.diverged |= region.blocks
            if region.join:
                sources = self.graph.predecessors[region.join]
                if sum(each is block or each in region.blocks for each in sources) > 1:
                    self.varying.update(region.join.phis)

    def _varies(self, instruction: Instruction) -> bool:
        if instruction.calls(BARRIER_COUNT):
            return False
        if instruction.op == "alloca" or effect_of(instruction) is not Effect.PURE:
            return True
        if instruction.op == "load" and space_of(instruction.operands[0]) is Space.PRIVATE:
            return True
        return not self.varying.isdisjoint(instruction.operands)

    def _region_from(self, head: Block) -> Region:
        """Follow the threads in flow order until one converged block is all that they wait at."""
        region = Region()
        frontier: list[int] = []
        seen: set[Block] = set()
        # A thread that waits may need the others to go on past the join, so it lasts to a barrier.
        is_waiting = False
        # One that meets and then finishes may have its partners anywhere ahead, so it never ends.
        after_meeting: set[Block] = set()
        is_endless = False
        targets = head.successors
        while True:
            for target in targets:
                if target in self.tails:
                    region.has_exit = True
                elif target not in seen:
                    seen.add(target)
                    heapq.heappush(frontier, self.position[target])
            if not frontier:
                return region
            block = self.order[heapq.heappop(frontier)]
            meeting = meeting_of(block)
            may_end = not is_endless and (not is_waiting or is_barrier(meeting))
            if not frontier and may_end and not self._is_apart(block, region):
                region.join = block
                return region
            is_waiting = is_waiting or bool(meeting and meeting.detail == YIELD)
            region.blocks.add(block)
            targets = block.successors
            if block in after_meeting or (meeting and meeting.detail != LOCKSTEP):
                after_meeting.update(targets)
                is_endless = is_endless or not targets or not self.tails.isdisjoint(targets)

    def _is_apart(self, block: Block, region: Region) -> bool:
        """Whether threads can reach this block at different times."""
        loops = self.graph.loops_around(block)
        return block in self.diverged or any(loop.header in region.blocks for loop in loops)
