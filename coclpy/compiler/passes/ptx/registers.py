"""PTX's registers: cells that are read and written freely, and become SSA values at the end."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from coclpy.compiler.analysis.cfg import FlowGraph
from coclpy.compiler.ir.builder import Builder, add_incoming
from coclpy.compiler.ir.nodes import Block, Cell, Function, Instruction, Value, constant
from coclpy.compiler.ir.types import I1, I64, VOID
from coclpy.compiler.passes.ptx.kinds import KINDS, reinterpret
from coclpy.compiler.passes.ptx.syntax import Declaration, PtxError
from coclpy.support.errors import Location

MAX_REGISTERS = 10_000
_TICKS_PER_READING = 1024


@dataclass
class Registers:
    """Those of one function. The carry, and names declared outside braces, outlive a statement."""

    scopes: list[dict[str, Value]] = field(default_factory=lambda: [{}])
    carry: Cell = field(default_factory=lambda: Cell(I1, name="carry"))
    # By the depth of their scopes.
    labels: dict[tuple[int, str], Block] = field(default_factory=dict)
    awaited_labels: dict[str, tuple[Block, Location | None]] = field(default_factory=dict)
    jumps_between_statements: bool = False
    _ticks: Cell = field(default_factory=lambda: Cell(I64, name="ticks"))
    # What each cell was last given and where, which keeps pointers and constants recognisable.
    _latest: dict[Value, tuple[Block, Value]] = field(default_factory=dict)

    def declare(self, builder: Builder, declaration: Declaration) -> None:
        suffixes = declaration.suffixes
        if len(suffixes) != 2 or suffixes[0] != "reg" or suffixes[1] not in KINDS:
            raise PtxError("the declaration " + " ".join(f".{suffix}" for suffix in suffixes))
        if sum(count or 1 for _, count in declaration.names) > MAX_REGISTERS:
            raise PtxError(f"a declaration of over {MAX_REGISTERS:,} registers")
        for stem, count in declaration.names:
            for name in [stem] if count is None else [f"{stem}{index}" for index in range(count)]:
                cell = Cell(KINDS[suffixes[1]].type, name=re.sub(r"\W", "", name))
                self.scopes[-1][name] = cell
                self.write(builder, cell, constant(cell.type, 0))

    def close_scope(self) -> None:
        self.scopes.pop()
        self.labels = {key: it for key, it in self.labels.items() if key[0] <= len(self.scopes)}

    def label(self, builder: Builder, name: str) -> Block:
        """Where a branch leads whose label is in another statement, earlier or later."""
        self.jumps_between_statements = True
        for depth in range(len(self.scopes), 0, -1):
            if block := self.labels.get((depth, name)):
                return block
        if name not in self.awaited_labels:
            self.awaited_labels[name] = builder.new_block(name), builder.location
        return self.awaited_labels[name][0]

    def find(self, name: str) -> Value | None:
        return next((scope[name] for scope in reversed(self.scopes) if name in scope), None)

    def read(self, builder: Builder, register: Value) -> Value:
        if not isinstance(register, Cell):
            return register
        block, value = self._latest.get(register, (None, register))
        return value if block is builder.block else builder.emit("get", register.type, register)

    def write(self, builder: Builder, cell: Cell, value: Value, *, signed: bool = False) -> None:
        stored = reinterpret(builder, value, cell.type, signed=signed)
        builder.emit("set", VOID, cell, stored)
        fills_it = value.type.size == cell.type.size and I1 not in (value.type, cell.type)
        self._latest[cell] = builder.block, value if fills_it else stored

    def read_clock(self, builder: Builder) -> Value:
        """Without a counter, time passes with each reading, so that a loop which waits ends."""
        ticks = builder.binary("add", self.read(builder, self._ticks), _TICKS_PER_READING)
        self.write(builder, self._ticks, ticks)
        cycles = builder.call("__coclpy_clock", I64)
        return builder.select(builder.compare("ne", cycles, 0), cycles, ticks)


def promote_cells(function: Function) -> None:
    """Replace every `get` and `set` by SSA values. All blocks must be reachable."""
    predecessors = FlowGraph(function).predecessors
    at_end: dict[tuple[Block, Value], Value] = {}
    phis: dict[tuple[Block, Value], Instruction] = {}
    unfilled: list[tuple[Block, Value]] = []

    def at_start(block: Block, cell: Value) -> Value:
        if not predecessors[block]:
            return constant(cell.type, 0)
        if (block, cell) not in phis:
            phis[block, cell] = Instruction(cell.type, "phi", [], name=cell.name)
            unfilled.append((block, cell))
        return phis[block, cell]

    replacements: dict[Value, Value] = {}
    for block in function.blocks:
        for each in block.instructions:
            if each.op == "set":
                at_end[block, each.operands[0]] = each.operands[1]
            elif each.op == "get":
                key = block, each.operands[0]
                replacements[each] = at_end.get(key) or at_start(*key)
        block.instructions = [each for each in block.instructions if each.op not in ("get", "set")]
    while unfilled:
        block, cell = unfilled.pop()
        for source in predecessors[block]:
            value = at_end.get((source, cell)) or at_start(source, cell)
            add_incoming(phis[block, cell], source, value)
    _forward_trivial(list(phis.values()), replacements)
    for (block, _), phi in phis.items():
        if phi not in replacements:
            block.instructions.insert(0, phi)
    function.replace_uses(replacements)


def _forward_trivial(phis: list[Instruction], replacements: dict[Value, Value]) -> None:
    """A phi that merges one value with itself is that value."""

    def final(value: Value) -> Value:
        while value in replacements:
            value = replacements[value]
        return value

    count = -1
    while count != len(replacements):
        count = len(replacements)
        for phi in reversed(phis):
            sources = {final(operand) for operand in phi.operands} - {phi}
            if phi not in replacements and len(sources) == 1:
                replacements[phi] = sources.pop()
