"""Copies a kernel's code into loops over threads, and carries values from one loop to the next."""

from __future__ import annotations

import heapq
from collections.abc import Callable
from dataclasses import dataclass, field

from coclpy.compiler.analysis.aliasing import Hazard, reordering_hazard
from coclpy.compiler.analysis.effects import effect_of, may_fault, space_of
from coclpy.compiler.analysis.uniformity import Uniformity
from coclpy.compiler.intrinsics import table
from coclpy.compiler.intrinsics.row import Effect
from coclpy.compiler.intrinsics.segments import PREFIX, THREAD_SCRATCH
from coclpy.compiler.intrinsics.threads import THREAD_INDEX, THREAD_RANK
from coclpy.compiler.ir.builder import Builder, add_incoming
from coclpy.compiler.ir.edit import incoming
from coclpy.compiler.ir.nodes import Block, Cell, Constant, Function, Instruction, Value, constant
from coclpy.compiler.ir.types import I1, I32, VOID, Float, Space, Type

# Recomputing an index keeps addresses linear in the thread, which drivers need to vectorise.
_RECOMPUTE_LIMIT = 24
_THREAD_IDENTITY = frozenset({*THREAD_INDEX, THREAD_RANK, THREAD_SCRATCH})
_RESULT_TYPES: dict[str, Type] = {"void": VOID, "bool": I1, "uint": I32}

EdgeHandler = Callable[[Block, Block], None]


def call(builder: Builder, name: str, *operands: Value | int) -> Instruction:
    """A call to a row of `intrinsics.segments`."""
    values = [constant(I32, each) if isinstance(each, int) else each for each in operands]
    return builder.call(PREFIX + name, _RESULT_TYPES[table()[PREFIX + name].result], *values)


def read(builder: Builder, cell: Cell) -> Instruction:
    return builder.emit("get", cell.type, cell)


def write(builder: Builder, cell: Cell, value: Value | int) -> None:
    builder.emit("set", VOID, cell, constant(cell.type, value) if isinstance(value, int) else value)


@dataclass
class ThreadLoop:
    """A loop being written. `top` runs for every thread, and `body` for those that pass `guard`."""

    top: Builder
    body: Builder
    first: Block
    skipped: Builder
    latch: Block
    guard: Value | None = None
    values: dict[Value, Value] = field(default_factory=dict)
    defined: set[Value] = field(default_factory=set)
    accesses: list[Instruction] = field(default_factory=list)
    blocks: set[Block] = field(default_factory=set)
    written: set[Space] = field(default_factory=set)
    is_independent: bool = True
    has_exit: bool = False


class ThreadLoops:
    """`team` writes the code that each work-item runs once; it stays ahead of the open loop."""

    def __init__(self, kernel: Function, uniformity: Uniformity) -> None:
        self.kernel = kernel
        self.uniformity = uniformity
        self.team = Builder(kernel, Block("entry"))
        self.loop: ThreadLoop | None = None
        self.uniform: dict[Value, Value] = {}
        self.homes: dict[Value, Cell] = {}
        self.copied: set[Instruction] = set()
        self.shares_arrays = False
        self._definitions: dict[Value, Value] = {}
        self._costs: dict[Value, int] = {}

    def open(self) -> ThreadLoop:
        assert not (self.shares_arrays and self.copied), "shared arrays cannot outlive one loop"
        top, first, skipped, latch = (self.team.new_block() for _ in range(4))
        builders = [
            Builder(self.kernel, each, self.team.location) for each in (top, first, skipped)
        ]
        self.loop = ThreadLoop(builders[0], builders[1], first, builders[2], latch)
        self.loop.is_independent = not self.shares_arrays
        self.loop.top.emit("each_thread", VOID)
        return self.loop

    def close(self) -> None:
        """End the open loop. Its body must have jumped to the latch or to `skipped`."""
        loop, self.loop = self.loop, None
        assert loop
        top = loop.top.block
        # LLVM's vectoriser takes "threads are independent" to allow reordering within one too.
        hazard = Hazard.ALWAYS
        if loop.is_independent:
            hazard = reordering_hazard(loop.accesses, self._repeated_in(loop))
        top.instructions[0].detail = hazard.name
        if loop.guard:
            loop.top.branch(loop.guard, loop.first, loop.skipped.block)
        else:
            loop.top.jump(loop.first)
        loop.skipped.jump(loop.latch)
        self.team.jump(top)
        self.team.block = self.team.new_block()
        loop.latch.instructions.append(Instruction(VOID, "next_thread", [], [top, self.team.block]))

    def _repeated_in(self, loop: ThreadLoop) -> set[Instruction]:
        """The instructions of the source's loops that each thread runs whole inside this one."""
        cycles = self.uniformity.graph.loops
        inner = (cycles[block] for block in loop.blocks if block in cycles)
        return {each for cycle in inner for block in cycle.blocks for each in block.instructions}

    def any_thread(self, test: Callable[[Builder], Value]) -> Value:
        """Whether `test` holds for some thread of the block."""
        found = Cell(I32, name="found", is_per_thread=False)
        write(self.team, found, 0)
        loop = self.open()
        holds = loop.body.resize(test(loop.body), I32)
        write(loop.body, found, loop.body.binary("or", read(loop.body, found), holds))
        loop.body.jump(loop.latch)
        self.close()
        return call(self.team, "team_any", read(self.team, found))

    def home(self, value: Value) -> Cell:
        if value not in self.homes:
            self.homes[value] = Cell(value.type, name=value.name)
        return self.homes[value]

    def value(self, old: Value) -> Value:
        """What stands for `old` in the open loop."""
        if not isinstance(old, Instruction) or old.op == "alloca":
            return old
        if old in self.uniform:
            return self.uniform[old]
        loop = self.loop
        assert loop
        if old not in loop.values:
            if self._cost(old, _RECOMPUTE_LIMIT) <= _RECOMPUTE_LIMIT:
                copy = old.copy()
                copy.operands = [self.value(operand) for operand in old.operands]
                loop.values[old] = loop.top.append(copy)
            else:
                loop.values[old] = read(loop.top, self.home(old))
        return loop.values[old]

    def _cost(self, value: Value, depth: int) -> int:
        """How many instructions recompute a value from the thread's index and uniform values."""
        if not isinstance(value, Instruction) or value.op == "alloca" or value in self.uniform:
            return 0
        if value not in self._costs:
            cost = _RECOMPUTE_LIMIT + 1
            if depth and _can_recompute(value):
                cost = 1 + sum(self._cost(operand, depth - 1) for operand in value.operands)
            self._costs[value] = cost
        return self._costs[value]

    def forget_uniform(self, values: list[Instruction]) -> None:
        """From here on these differ by thread, so nothing may be recomputed from them."""
        if any([self.uniform.pop(value, None) for value in values]):
            self._costs.clear()

    def define(self, old: Value, new: Instruction) -> None:
        assert self.loop
        new.name = old.name
        self.loop.values[old] = new
        self.loop.defined.add(old)
        self._definitions[new] = old

    def copy(self, old: Instruction) -> None:
        loop = self.loop
        assert loop
        new = old.copy()
        new.operands = [self.value(operand) for operand in old.operands]
        self.define(old, loop.body.append(new))
        self.copied.add(old)
        if old.op in ("load", "store"):
            loop.accesses.append(old)
        if old.op == "store" and "volatile" not in old.flags:
            loop.written.add(space_of(old.operands[0]))
        elif effect_of(old) is Effect.SIDE_EFFECT:
            loop.written.update(Space)
            loop.is_independent = False

    def assign_phis(self, source: Block, target: Block) -> None:
        """Store what the varying phis of a block in another loop take from this edge."""
        for phi in self.phis_to_assign(source, target):
            value = self.value(incoming(phi, source))
            assert self.loop
            write(self.loop.body, self.home(phi), value)

    def phis_to_assign(self, source: Block, target: Block) -> list[Instruction]:
        """Undefined values are assigned too: a cell's life starts at its first write."""
        return [
            phi
            for phi in target.phis
            if phi in self.uniformity.varying
            and self.homes.get(incoming(phi, source)) is not self.home(phi)
        ]

    def copy_onward(
        self,
        start: Block,
        inside: set[Block],
        on_edge: EdgeHandler,
        on_return: Callable[[], None],
        stop: Block | None = None,
    ) -> None:
        """Copy the terminator of `start`, and then the tails and `inside` blocks that follow.

        The handlers end the current block, for a jump to anywhere else and for a thread's end.
        If `stop` is given, the body is left in its copy, after the phis.
        """
        copy = _RegionCopy(self, inside | {stop} if stop else inside, on_edge, on_return)
        copy.copy_terminator(start)
        copy.copy_waiting(stop)

    def copy_tails(self, start: Block, only: Block | None, on_return: Callable[[], None]) -> None:
        """Copy all that follows `start`, or all that follows its jump to `only`."""
        copy = _RegionCopy(self, set(), self.assign_phis, on_return)
        if only:
            copy.body.jump(copy.edge(start, copy.body.block, only))
        else:
            copy.copy_terminator(start)
        copy.copy_waiting(None)

    def save_values(self) -> None:
        """Store each value that another loop reads, where it is defined."""
        for block in self.kernel.blocks:
            old, block.instructions = block.instructions, []
            builder = Builder(self.kernel, block)
            unsaved: list[Instruction] = []
            for instruction in old:
                if instruction.op != "phi":
                    for each in unsaved:
                        write(builder, self.homes[self._definitions[each]], each)
                    unsaved = []
                block.instructions.append(instruction)
                if self._definitions.get(instruction) in self.homes:
                    unsaved.append(instruction)


def _can_recompute(instruction: Instruction) -> bool:
    if instruction.op == "call":
        return instruction.detail in _THREAD_IDENTITY or (
            instruction.detail.startswith("llvm.nvvm.read")
            and effect_of(instruction) is Effect.PURE
        )
    if instruction.op in ("phi", "load") or isinstance(instruction.type, Float):
        return False
    if may_fault(instruction):
        divisor = instruction.operands[1]
        return isinstance(divisor, Constant) and divisor.signed > 0
    return effect_of(instruction) is Effect.PURE


class _RegionCopy:
    def __init__(
        self,
        loops: ThreadLoops,
        inside: set[Block],
        on_edge: EdgeHandler,
        on_return: Callable[[], None],
    ) -> None:
        assert loops.loop
        self.loops = loops
        self.body = loops.loop.body
        self.inside = inside
        self.on_edge = on_edge
        self.on_return = on_return
        self.copies: dict[Block, Block] = {}
        self.waiting: list[int] = []

    def copy_waiting(self, stop: Block | None) -> None:
        while self.waiting:
            block = self.loops.uniformity.order[heapq.heappop(self.waiting)]
            if block is not stop:
                phi_count = self._enter(block)
                for instruction in block.instructions[phi_count:-1]:
                    self.loops.copy(instruction)
                self.copy_terminator(block)
        if stop:
            self._enter(stop)

    def _enter(self, block: Block) -> int:
        assert self.loops.loop
        self.loops.loop.blocks.add(block)
        self.body.block = self.copies[block]
        for old, new in zip(block.phis, self.body.block.phis, strict=True):
            self.loops.define(old, new)
            self.loops.copied.add(old)
        return len(block.phis)

    def copy_terminator(self, block: Block) -> None:
        old, here = block.terminator, self.body.block
        self.body.location = old.location
        if not old.targets:
            self.on_return()
            return
        new = old.copy()
        new.operands = [self.loops.value(operand) for operand in old.operands]
        self.loops.copied.add(old)
        here.instructions.append(new)
        targets = {target: self.edge(block, here, target) for target in block.successors}
        new.targets = [targets[target] for target in old.targets]

    def edge(self, source: Block, here: Block, target: Block) -> Block:
        if target not in self.inside and target not in self.loops.uniformity.tails:
            edge = self.body.block = self.body.new_block()
            self.on_edge(source, target)
            return edge
        if target not in self.copies:
            self.copies[target] = self.body.new_block(target.name)
            phis = [Instruction(phi.type, "phi", []) for phi in target.phis]
            self.copies[target].instructions = phis
            heapq.heappush(self.waiting, self.loops.uniformity.position[target])
        for old, new in zip(target.phis, self.copies[target].phis, strict=True):
            add_incoming(new, here, self.loops.value(incoming(old, source)))
        return self.copies[target]
