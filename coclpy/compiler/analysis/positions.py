"""Values that follow from a thread's place in its block, worked out for every lane.

The block's shape is unknown until launch, so this covers each way to lay out a small, a middling
and a large block in powers of two, along the axes that the kernel reads and within its bounds.
"""

from __future__ import annotations

import operator
from collections.abc import Callable
from functools import cached_property
from itertools import product

from coclpy.compiler.analysis.cfg import FlowGraph
from coclpy.compiler.intrinsics.threads import BLOCK_SIZE, THREAD_INDEX, THREAD_RANK
from coclpy.compiler.ir.nodes import Constant, Instruction, Value
from coclpy.compiler.ir.types import Int

WARP = 32
_THREAD_COUNTS_BY_AXES = {1: (32, 128, 1024), 2: (32, 256), 3: (32, 64)}
_DEEPEST = 32
_INDICES = frozenset({*THREAD_INDEX, *BLOCK_SIZE, THREAD_RANK})

_Operation = Callable[..., int]
_SIGNED: dict[str, _Operation] = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "and": operator.and_,
    "or": operator.or_,
    "xor": operator.xor,
    "shl": lambda value, count: value << (count & 63),
    "ashr": lambda value, count: value >> (count & 63),
    "sdiv": lambda left, right: int(left / (right or 1)),
    "srem": lambda left, right: left - right * int(left / (right or 1)),
    "select": lambda test, if_true, if_false: if_true if test else if_false,
    "sext": int,
    "trunc": int,
    "eq": operator.eq,
    "ne": operator.ne,
    **{f"s{order}": getattr(operator, order) for order in ("lt", "le", "gt", "ge")},
}
_UNSIGNED: dict[str, _Operation] = {
    "lshr": _SIGNED["ashr"],
    "udiv": lambda left, right: left // (right or 1),
    "urem": lambda left, right: left % (right or 1),
    "zext": int,
    **{f"u{order}": getattr(operator, order) for order in ("lt", "le", "gt", "ge")},
}


class Positions:
    """`value in positions` if its indices and block sizes decide it for a thread."""

    def __init__(self, graph: FlowGraph) -> None:
        self._depths: dict[Value, int] = {}
        self._tables: dict[Value, list[int]] = {}
        read = set()
        for each in (each for block in graph.order for each in block.instructions):
            if each.op == "call" and each.detail in _INDICES:
                self._depths[each] = 0
                read.add(each.detail)
            elif _name(each) in _SIGNED or _name(each) in _UNSIGNED:
                depth = 1 + max(map(self._depth, each.operands))
                if depth < _DEEPEST:
                    self._depths[each] = depth
        self._axes = [0, *(at for at in (1, 2) if read & {THREAD_INDEX[at], BLOCK_SIZE[at]})]
        largest = max(1 << (graph.function.max_threads - 1).bit_length(), WARP)
        self._counts = {min(count, largest) for count in _THREAD_COUNTS_BY_AXES[len(self._axes)]}

    def __contains__(self, value: Value) -> bool:
        return value in self._depths

    def _depth(self, value: Value) -> int:
        is_number = isinstance(value, Constant) and isinstance(value.type, Int)
        return 0 if is_number else self._depths.get(value, _DEEPEST)

    @cached_property
    def threads(self) -> list[tuple[int, tuple[int, ...]]]:
        """The rank and the block's shape, for each entry of a table. Warps are adjacent."""
        sizes = [[1 << at for at in range(11)] if axis in self._axes else [1] for axis in range(3)]
        return [
            (rank, (x, y, z))
            for x, y, z in product(*sizes)
            if x * y * z in self._counts
            for rank in range(x * y * z)
        ]

    def table(self, value: Value) -> list[int]:
        """The signed value for each of `threads`."""
        if isinstance(value, Constant):
            return [value.signed] * len(self.threads)
        if value not in self._tables:
            assert isinstance(value, Instruction)
            is_index = value.op == "call"
            self._tables[value] = self._index(value.detail) if is_index else self._compute(value)
        return self._tables[value]

    def _index(self, name: str) -> list[int]:
        if name == THREAD_RANK:
            return [rank for rank, _ in self.threads]
        if name in BLOCK_SIZE:
            return [shape[BLOCK_SIZE.index(name)] for _, shape in self.threads]
        axis = THREAD_INDEX.index(name)
        return [(rank % x, rank // x % y, rank // x // y)[axis] for rank, (x, y, _) in self.threads]

    def _compute(self, instruction: Instruction) -> list[int]:
        name, operands = _name(instruction), list(map(self.table, instruction.operands))
        if name in _UNSIGNED:
            span = 2 * _sign_bit(instruction.operands[0])
            operands = [[each % span for each in table] for table in operands]
        sign = _sign_bit(instruction)
        results = map(_UNSIGNED.get(name) or _SIGNED[name], *operands)
        return [(each + sign) % (2 * sign) - sign for each in results]


def _name(instruction: Instruction) -> str:
    return instruction.detail if instruction.op == "icmp" else instruction.op


def _sign_bit(value: Value) -> int:
    assert isinstance(value.type, Int)
    return 1 << (value.type.bits - 1)
