"""Lowers converged code: uniform values and branches run once, and the rest in thread loops."""

from __future__ import annotations

from coclpy.compiler.analysis.effects import is_meeting, may_fault, space_of
from coclpy.compiler.analysis.uniformity import Region, Uniformity, meeting_of
from coclpy.compiler.intrinsics import matrices, threads
from coclpy.compiler.ir.builder import Builder
from coclpy.compiler.ir.edit import incoming
from coclpy.compiler.ir.nodes import Block, Cell, Function, Instruction, Value, constant
from coclpy.compiler.ir.types import I32, VOID
from coclpy.compiler.passes.threads.segment.matrices import read_words, show_words
from coclpy.compiler.passes.threads.segment.scheduler import Scheduler
from coclpy.compiler.passes.threads.segment.thread_loops import (
    ThreadLoop,
    ThreadLoops,
    call,
    read,
    write,
)


class Skeleton:
    def __init__(self, kernel: Function, uniformity: Uniformity) -> None:
        self.kernel = kernel
        self.facts = uniformity
        self.loops = ThreadLoops(kernel, uniformity)
        self.team = self.loops.team
        self.alive = Cell(I32, name="alive")
        self.scheduler = Scheduler(self.loops, self.alive)
        self.users = kernel.users()
        self.block_of = {each: block for block in kernel.blocks for each in block.instructions}
        self.steering = self._find_steering()
        self.starts: dict[Block, Block] = {}
        self.uniform_cells: dict[Value, Cell] = {}
        self.current = uniformity.order[0]

    def build(self) -> None:
        allocas = [each for each in self.kernel.instructions() if each.op == "alloca"]
        self.kernel.blocks = [self.team.block]
        # Threads that never meet run one after another, and can reuse one set of local arrays.
        self.loops.shares_arrays = bool(allocas) and not any(map(meeting_of, self.facts.order))
        for alloca in allocas:
            alloca.flags = frozenset(() if self.loops.shares_arrays else {"per_thread"})
            self.team.append(alloca)
        self._start_threads()
        self._lower_chain(self.facts.order[0])
        for block in self.facts.order[1:]:
            if block in self.starts:
                self.team.block = self.starts[block]
                self._read_uniform_phis(block)
                self._lower_chain(block)
        self.loops.save_values()

    def _find_steering(self) -> set[Value]:
        """The uniform values that control flow or uniform phis need outside the thread loops."""
        stack: list[Value] = [
            each
            for each in self.block_of
            if each not in self.facts.varying
            and (each.op == "phi" or not self.facts.tails.issuperset(each.targets))
        ]
        steering: set[Value] = set()
        while stack:
            value = stack.pop()
            if isinstance(value, Instruction) and value not in steering:
                steering.add(value)
                stack.extend(() if is_meeting(value) else value.operands)
        return steering

    def _start_threads(self) -> None:
        is_scheduled = any(region.meetings for region in self.facts.regions.values())
        if self.facts.after_exit or is_scheduled:
            loop = self.loops.open()
            write(loop.body, self.alive, 1)
            write(loop.body, self.scheduler.state, 0)
            loop.body.jump(loop.latch)
            self.loops.close()

    def _open(self) -> ThreadLoop:
        if self.loops.loop:
            return self.loops.loop
        loop = self.loops.open()
        if self.current in self.facts.after_exit:
            loop.guard = self._is_alive(loop.top)
        return loop

    def _is_alive(self, builder: Builder) -> Value:
        return builder.compare("ne", read(builder, self.alive), 0)

    def _cut(self) -> None:
        """End the open thread loop, if any, at the point that its body has reached."""
        if self.loops.loop:
            self.loops.loop.body.jump(self.loops.loop.latch)
            self._close()

    def _close(self) -> None:
        loop = self.loops.loop
        assert loop
        self._share_homes(loop)
        self.loops.close()
        if loop.has_exit:
            self._return_if_all_finished()

    def _return_if_all_finished(self) -> None:
        """Uniform code may only run while some thread would have run it."""
        go_on, finished = self.team.new_block(), self.team.new_block()
        self.team.branch(self.loops.any_thread(self._is_alive), go_on, finished)
        Builder(self.kernel, finished).emit("ret", VOID)
        self.team.block = go_on

    def _share_homes(self, loop: ThreadLoop) -> None:
        """Let a loop variable's next value overwrite it, once the old one is no longer needed."""
        graph = self.facts.graph
        cycle = graph.innermost.get(self.current)
        if not cycle:
            return
        (latch,) = graph.latches(cycle.header)
        for phi in cycle.header.phis:
            following = incoming(phi, latch)
            if (
                phi in self.facts.varying
                and isinstance(following, Instruction)
                and following in loop.defined
                and following not in self.loops.homes
                and self.facts.is_converged(self.block_of[following])
                and graph.innermost.get(self.block_of[following]) is cycle
                and all(
                    user in self.loops.copied
                    and user.op != "phi"
                    and self.block_of[user] in cycle.blocks
                    for user in self.users.get(phi, ())
                )
            ):
                self.loops.homes[following] = self.loops.home(phi)

    def _read_uniform_phis(self, block: Block) -> None:
        for phi in block.phis:
            if phi not in self.facts.varying:
                self.loops.uniform[phi] = read(self.team, self._uniform_cell(phi))

    def _uniform_cell(self, phi: Instruction) -> Cell:
        cell = Cell(phi.type, name=phi.name, is_per_thread=False)
        return self.uniform_cells.setdefault(phi, cell)

    def _lower_chain(self, block: Block | None) -> None:
        while block:
            self.current = block
            for instruction in block.instructions[:-1]:
                self.team.location = instruction.location
                if is_meeting(instruction):
                    self._meet(instruction)
                elif instruction.op not in ("phi", "alloca"):
                    self._place(instruction)
            block = self._lower_terminator(block)

    def _place(self, instruction: Instruction) -> None:
        if instruction in self.steering and self._depends_on_open_loop(instruction):
            self._cut()
        if (
            instruction in self.facts.varying
            or self._depends_on_open_loop(instruction)
            or not all(map(self._is_known_to_team, instruction.operands))
        ):
            self._open()
            self.loops.copy(instruction)
        else:
            self.loops.uniform[instruction] = self._copy_for_team(instruction)

    def _is_known_to_team(self, value: Value) -> bool:
        return not isinstance(value, Instruction) or value in self.loops.uniform

    def _copy_for_team(self, instruction: Instruction) -> Instruction:
        copy = instruction.copy()
        copy.operands = [self.loops.value(operand) for operand in instruction.operands]
        return self.team.append(copy)

    def _depends_on_open_loop(self, instruction: Instruction) -> bool:
        loop = self.loops.loop
        if not loop or not may_fault(instruction):
            return False
        is_load = instruction.op == "load"
        return loop.has_exit or (is_load and space_of(instruction.operands[0]) in loop.written)

    def _lower_terminator(self, block: Block) -> Block | None:
        """Returns the block that continues in the same thread loop, if there is one."""
        successors = block.successors
        if self.facts.tails.issuperset(successors):
            self._finish(block)
            return None
        if block in self.facts.regions:
            return self._lower_region(block, self.facts.regions[block])
        if len(successors) == 1:
            if self.facts.graph.predecessors[successors[0]] == [block]:
                return successors[0]
            self._jump(block, successors[0])
            return None
        self._cut()
        branch = self._copy_for_team(block.terminator)
        edges = {target: self.team.new_block() for target in successors}
        branch.targets = [edges[target] for target in branch.targets]
        for target, edge in edges.items():
            self.team.block = edge
            if target in self.facts.tails:
                self._finish(block, target)
            else:
                self._jump(block, target)
        return None

    def _finish(self, block: Block, only: Block | None = None) -> None:
        """Run the tails after `block`, or the one tail that a uniform branch chose, and return."""
        targets = [only] if only else block.successors
        if any(len(each.instructions) > 1 or each.successors for each in targets):
            loop = self._open()
            self.loops.copy_tails(block, only, lambda: loop.body.jump(loop.latch))
            self.loops.close()
        elif self.loops.loop:
            self.loops.loop.body.jump(self.loops.loop.latch)
            self.loops.close()
        # Without a last barrier, PoCL can send every work-item down the first one's branch.
        call(self.team, "team_barrier")
        self.team.emit("ret", VOID)

    def _jump(self, source: Block, target: Block) -> None:
        if self.loops.loop:
            self._share_homes(self.loops.loop)
        if self.loops.phis_to_assign(source, target):
            self._open()
            self.loops.assign_phis(source, target)
        self._cut()
        self._jump_as_team(source, target)

    def _jump_as_team(self, source: Block, target: Block) -> None:
        for phi in target.phis:
            if phi not in self.facts.varying:
                write(self.team, self._uniform_cell(phi), self.loops.value(incoming(phi, source)))
        if target not in self.starts:
            self.starts[target] = self.team.new_block(target.name)
        self.team.jump(self.starts[target])

    def _lower_region(self, head: Block, region: Region) -> Block | None:
        loop, join = self._open(), region.join
        if join is None:
            self.scheduler.run(head, region)
            self.team.emit("ret", VOID)
            return None
        every_source = self.facts.graph.predecessors[join]
        sources = [each for each in every_source if each is head or each in region.blocks]

        def leave(source: Block, target: Block) -> None:
            self.loops.assign_phis(source, target)
            loop.body.jump(loop.latch)

        def finish() -> None:
            write(loop.body, self.alive, 0)
            loop.body.jump(loop.skipped.block)

        if region.meetings:
            self.scheduler.run(head, region)
            if region.has_exit or loop.has_exit:
                self._return_if_all_finished()
        else:
            loop.has_exit |= region.has_exit
            if sources == every_source:
                self.loops.copy_onward(head, region.blocks, leave, finish, stop=join)
                return join
            self.loops.copy_onward(head, region.blocks, leave, finish)
            self._close()
        self._jump_as_team(sources[0], join)
        return None

    def _meet(self, meeting: Instruction) -> None:
        name, operands = meeting.detail, meeting.operands
        if name == threads.BARRIER_COUNT:
            self._tally(operands[0])
            call(self.team, "team_barrier")
            self.loops.uniform[meeting] = call(self.team, "exchange_count")
        elif name in matrices.OPERATIONS:
            self.loops.define(meeting, self._exchange_words(meeting))
        elif meeting.type == VOID:
            self._cut()
            call(self.team, "team_barrier")
        else:
            self.loops.define(meeting, self._exchange(name, operands))
        self.loops.copied.add(meeting)

    def _exchange_words(self, meeting: Instruction) -> Instruction:
        loop = self._open()
        show_words(self.loops, meeting)
        if meeting.detail in matrices.TILE_LOADS:
            call(loop.skipped, "words_withdraw")
        self._cut()
        call(self.team, f"words_{matrices.OPERATIONS[meeting.detail].name}")
        self._open()
        return read_words(self.loops, meeting)

    def _exchange(self, name: str, operands: list[Value]) -> Instruction:
        value = self.loops.value
        if name in threads.SHUFFLES:
            return self._shuffle(threads.SHUFFLES[name], operands[1], operands[2:])
        self._tally(operands[1] if name == threads.BALLOT else constant(I32, 1))
        if name not in (threads.BALLOT, threads.ACTIVE_MASK):
            self._publish(operands[1])
        body = self._open().body
        lanes = call(body, "exchange_ballot")
        if name != threads.ACTIVE_MASK:
            lanes = body.binary("and", lanes, value(operands[0]))
        if name in (threads.BALLOT, threads.ACTIVE_MASK):
            return lanes
        return call(body, f"exchange_{threads.REDUCTIONS.get(name, 'match')}", lanes)

    def _shuffle(self, mode: str, data: Value, pattern: list[Value]) -> Instruction:
        self._publish(data)
        if all(map(self._is_known_to_team, pattern)):
            shared_pattern = [self.loops.value(each) for each in pattern]
            call(self.team, f"exchange_permute_{mode}", *shared_pattern)
            return call(self._open().body, f"exchange_permuted_{mode}", *shared_pattern)
        body = self._open().body
        lane = call(body, f"source_lane_{mode}", *map(self.loops.value, pattern))
        return call(body, "exchange_get", lane)

    def _publish(self, value: Value) -> None:
        """Show each thread's value to the others. Threads that have finished show zero."""
        loop = self._open()
        call(loop.body, "exchange_put", self.loops.value(value))
        call(loop.skipped, "exchange_put", 0)
        self._cut()
        call(self.team, "exchange_flip")

    def _tally(self, predicate: Value) -> None:
        self._publish(predicate)
        call(self.team, "exchange_tally")
