"""Lowers a region whose threads may reach meeting points at different times.

Each thread holds the number of its next segment. A sweep runs every segment in flow order for the
threads that are ready at it, so they reconverge as a warp's lanes do. A thread at a meeting point
waits until those that it names arrive at one of the same kind, here or elsewhere. Sweeps repeat
until every thread has left the region.
"""

from __future__ import annotations

from coclpy.compiler.analysis.cfg import Loop
from coclpy.compiler.analysis.uniformity import Region, is_barrier, meeting_of
from coclpy.compiler.intrinsics import matrices, threads
from coclpy.compiler.ir.builder import Builder
from coclpy.compiler.ir.nodes import Block, Cell, Instruction, Value
from coclpy.compiler.ir.types import I32, I64, VOID
from coclpy.compiler.passes.threads.interleave_loops import TURN_COUNTER
from coclpy.compiler.passes.threads.segment.matrices import read_words, show_words
from coclpy.compiler.passes.threads.segment.thread_loops import ThreadLoops, call, read, write

# templates/threads/schedule.cl.j2 gives these three codes their meaning.
_YIELDED, _AT_BARRIER, _FIRST_WARP_CODE = 2, 3, 4
_WARP_OPERATIONS = (
    threads.SYNC_WARP,
    threads.BALLOT,
    threads.MATCH,
    *threads.SHUFFLES,
    *threads.REDUCTIONS,
)
_OUTSIDE = 0
_EVERY_LANE = -1


class Scheduler:
    def __init__(self, loops: ThreadLoops, alive: Cell) -> None:
        self.loops = loops
        self.team = loops.team
        self.facts = loops.uniformity
        self.alive = alive
        self.state = Cell(I32, name="next_segment")
        self.numbers: dict[Block, int] = {}
        self.owned: dict[Block, set[Block]] = {}
        self.can_block = False

    def run(self, head: Block, region: Region) -> None:
        """Lower the region, starting in the open thread loop at the branch of `head`."""
        self._find_segments(head, region)
        self.can_block = any(each.detail != threads.LOCKSTEP for each in region.meetings)
        if self.can_block:
            call(self._body, "schedule_enter")
        self._copy_segment(head)
        sweep = self._label()
        open_loops: list[tuple[Loop, Block]] = []
        for start in self.numbers:
            self._end_loops(open_loops, start)
            if start in self.facts.graph.loops and _has_meeting(self.facts.graph.loops[start]):
                open_loops.append((self.facts.graph.loops[start], self._start_loop(start)))
            self._run_segment(start)
        self._end_loops(open_loops, None)
        if self.can_block:
            self._repeat_if(call(self.team, "schedule_is_unfinished"), sweep)

    @property
    def _body(self) -> Builder:
        assert self.loops.loop
        return self.loops.loop.body

    def _find_segments(self, head: Block, region: Region) -> None:
        """A segment starts at a meeting, at a loop around one, and where two segments join."""
        graph = self.facts.graph
        owner = {head: head}
        self.numbers, self.owned = {}, {head: set()}
        for block in sorted(region.blocks, key=self.facts.position.__getitem__):
            owners = {owner[each] for each in graph.predecessors[block] if each in owner}
            is_header = block in graph.loops and _has_meeting(graph.loops[block])
            if meeting_of(block) or is_header or len(owners) > 1:
                owner[block], self.owned[block] = block, set()
                self.numbers[block] = len(self.numbers) + 1
            else:
                owner[block] = owners.pop()
                self.owned[owner[block]].add(block)

    def _label(self) -> Block:
        block = self.team.new_block()
        self.team.jump(block)
        self.team.block = block
        return block

    def _start_loop(self, header: Block) -> Block:
        """Where no thread can be held up, all are on the same turn, and the team counts it."""
        counters = [phi for phi in header.phis if TURN_COUNTER in phi.flags and not self.can_block]
        cell = Cell(I64, name="turn", is_per_thread=False)
        write(self.team, cell, 0)
        label = self._label()
        for phi in counters:
            turn = self.loops.uniform[phi] = read(self.team, cell)
            write(self.team, cell, self.team.binary("add", turn, 1))
        return label

    def _repeat_if(self, condition: Value, label: Block) -> None:
        after = self.team.new_block()
        self.team.branch(condition, label, after)
        self.team.block = after

    def _end_loops(self, open_loops: list[tuple[Loop, Block]], following: Block | None) -> None:
        while open_loops and following not in open_loops[-1][0].blocks:
            loop, label = open_loops.pop()
            self._repeat_if(self._any_thread_at(loop.header), label)
            self.loops.forget_uniform(loop.header.phis)

    def _any_thread_at(self, start: Block) -> Value:
        return self.loops.any_thread(lambda builder: self._is_at(builder, start))

    def _is_at(self, builder: Builder, start: Block) -> Value:
        return builder.compare("eq", read(builder, self.state), self.numbers[start])

    def _run_segment(self, start: Block) -> None:
        meeting = meeting_of(start)
        if meeting:
            self.team.location = meeting.location
            self._release(meeting, start)
        loop = self.loops.open()
        loop.guard = self._is_at(loop.top, start)
        if meeting and meeting.detail != threads.LOCKSTEP:
            loop.guard = loop.top.binary("and", loop.guard, call(loop.top, "schedule_is_ready"))
        if meeting and meeting.detail in matrices.OPERATIONS:
            self.loops.define(meeting, read_words(self.loops, meeting))
        elif meeting and meeting.type != VOID:
            self.loops.define(meeting, call(loop.body, "schedule_result"))
        for instruction in start.instructions[:-1]:
            if instruction is not meeting and instruction.op != "phi":
                self.loops.copy(instruction)
        self._copy_segment(start)

    def _copy_segment(self, start: Block) -> None:
        self.loops.copy_onward(start, self.owned[start], self._move, self._finish)
        self.loops.close()

    def _move(self, source: Block, target: Block) -> None:
        self.loops.assign_phis(source, target)
        meeting = meeting_of(target) if target in self.numbers else None
        if meeting and meeting.detail != threads.LOCKSTEP:
            self._wait(meeting, target)
        self._go_to(self.numbers.get(target, _OUTSIDE))

    def _finish(self) -> None:
        write(self._body, self.alive, 0)
        self._go_to(_OUTSIDE)

    def _go_to(self, number: int) -> None:
        assert self.loops.loop
        write(self._body, self.state, number)
        if number == _OUTSIDE and self.can_block:
            call(self._body, "schedule_leave")
        self._body.jump(self.loops.loop.latch)

    def _code(self, meeting: Instruction, start: Block) -> int:
        """Threads meet those that wait with the same code."""
        if is_barrier(meeting):
            return _AT_BARRIER
        if meeting.detail == threads.YIELD:
            return _YIELDED
        if meeting.detail not in _WARP_OPERATIONS:
            return _FIRST_WARP_CODE + len(_WARP_OPERATIONS) + self.numbers[start]
        return _FIRST_WARP_CODE + _WARP_OPERATIONS.index(meeting.detail)

    def _wait(self, meeting: Instruction, start: Block) -> None:
        if meeting.detail in matrices.OPERATIONS:
            show_words(self.loops, meeting)
            call(self._body, "schedule_wait", self._code(meeting, start), _EVERY_LANE, 0, 0)
            return
        operands: list[Value | int] = [self.loops.value(each) for each in meeting.operands]
        if meeting.detail in threads.SHUFFLES:
            mode = threads.SHUFFLES[meeting.detail]
            operands[2:] = [call(self._body, f"source_lane_{mode}", *operands[2:])]
        elif meeting.detail == threads.BARRIER_COUNT:
            operands.insert(0, 0)
        elif meeting.detail == threads.ACTIVE_MASK:
            operands = [0, 1]
        mask, value, lane = [*operands, 0, 0, 0][:3]
        call(self._body, "schedule_wait", self._code(meeting, start), mask, value, lane)

    def _release(self, meeting: Instruction, start: Block) -> None:
        name = meeting.detail
        if name == threads.LOCKSTEP:
            call(self.team, "team_barrier")
        elif is_barrier(meeting):
            call(self.team, "schedule_release_barrier")
        elif operation := matrices.OPERATIONS.get(name):
            call(self.team, f"schedule_release_{operation.name}", self._code(meeting, start))
        elif name != threads.YIELD:
            kind = "shuffle" if name in threads.SHUFFLES else "ballot"
            kind = "match" if name == threads.MATCH else threads.REDUCTIONS.get(name, kind)
            call(self.team, f"schedule_release_{kind}", self._code(meeting, start))


def _has_meeting(loop: Loop) -> bool:
    return any(map(meeting_of, loop.blocks))
