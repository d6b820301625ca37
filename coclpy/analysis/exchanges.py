"""Finds lanes that pass values through plain shared memory with no barrier in between.

    s[row * 33 + x] = a;  b = s[x * 33 + row];

That is a race, but it works on NVIDIA's GPUs and older code counts on it. Addresses are worked out
for the first lanes of a block and the first turn of each loop, and only a clash among those counts,
so a kernel whose threads keep to their own slots stays free of meeting points.
"""

from __future__ import annotations

import operator
from collections.abc import Callable
from dataclasses import dataclass, field

from coclpy.analysis.cfg import FlowGraph
from coclpy.analysis.effects import is_meeting, space_of
from coclpy.intrinsics import threads
from coclpy.ir.edit import incoming
from coclpy.ir.nodes import Block, Constant, Instruction, Value
from coclpy.ir.types import Pointer, Space

_LANES = range(16)
_SAMPLE_BLOCK_WIDTH = 256
_OBJECT_SPACING = 1 << 32

_Sample = tuple[int, ...]
_INDICES: dict[str, _Sample] = {
    **dict.fromkeys((*threads.THREAD_INDEX, *threads.BLOCK_INDEX), (0,) * len(_LANES)),
    **dict.fromkeys(threads.BLOCK_SIZE, (1,) * len(_LANES)),
    threads.BLOCK_SIZE[0]: (_SAMPLE_BLOCK_WIDTH,) * len(_LANES),
    threads.THREAD_INDEX[0]: tuple(_LANES),
    threads.THREAD_RANK: tuple(_LANES),
}
_OPERATIONS: dict[str, Callable[..., int]] = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "and": operator.and_,
    "or": operator.or_,
    "xor": operator.xor,
    "shl": lambda value, count: value << (count & 63),
    **dict.fromkeys(("lshr", "ashr"), lambda value, count: value >> (count & 63)),
    **dict.fromkeys(("udiv", "sdiv"), lambda left, right: left // (right or 1)),
    **dict.fromkeys(("urem", "srem"), lambda left, right: left % (right or 1)),
}
_OPERATIONS.update(dict.fromkeys(("zext", "sext", "trunc", "freeze"), int))
_LIMIT = 1 << 62


@dataclass
class _Pending:
    """Since the last meeting point: the lanes, as a mask, that touched each address."""

    stored: dict[int, int] = field(default_factory=dict)
    loaded: dict[int, int] = field(default_factory=dict)

    def include(self, other: _Pending) -> None:
        for own, more in ((self.stored, other.stored), (self.loaded, other.loaded)):
            for address, lanes in more.items():
                own[address] = own.get(address, 0) | lanes


def unguarded_exchanges(graph: FlowGraph) -> set[Instruction]:
    """The shared accesses that must wait for the other lanes' earlier ones."""
    accesses = {each for block in graph.order for each in block.instructions if _is_plain(each)}
    if {each.op for each in accesses} != {"load", "store"}:
        return set()
    samples = _sample_values(graph)
    found: set[Instruction] = set()
    at_end: dict[Block, _Pending] = {}
    for block in graph.order:
        pending = _Pending()
        for source in graph.predecessors[block]:
            pending.include(at_end.get(source, _Pending()))
        for each in block.instructions:
            if is_meeting(each):
                pending = _Pending()
            elif each in accesses and (addresses := samples.get(each.operands[0])):
                if _is_anothers(addresses, pending.stored if each.op == "load" else pending.loaded):
                    found.add(each)
                    pending = _Pending()
                own = pending.loaded if each.op == "load" else pending.stored
                for lane, address in enumerate(addresses):
                    own[address] = own.get(address, 0) | 1 << lane
        at_end[block] = pending
    # Branches are ignored, so `if (t < n) s[t] += s[t + n]` looks like a store that must wait.
    # Only a load of another lane's value shows that the kernel counts on lockstep.
    return found if any(each.op == "load" for each in found) else set()


def _is_plain(each: Instruction) -> bool:
    return (
        each.op in ("load", "store")
        and "volatile" not in each.flags
        and space_of(each.operands[0]) is Space.SHARED
    )


def _is_anothers(addresses: _Sample, touched: dict[int, int]) -> bool:
    return any(
        address in touched and not touched[address] >> lane & 1
        for lane, address in enumerate(addresses)
    )


def _sample_values(graph: FlowGraph) -> dict[Value, _Sample]:
    """Each lane's value, for what follows from indices and constants. Objects lie far apart."""
    samples: dict[Value, _Sample] = {}

    def sample(value: Value) -> _Sample | None:
        if isinstance(value, Constant):
            return (value.signed,) * len(_LANES)
        if value.type == Pointer(Space.SHARED) and not isinstance(value, Instruction):
            return samples.setdefault(value, (len(samples) * _OBJECT_SPACING,) * len(_LANES))
        return samples.get(value)

    for block in graph.order:
        entries = [
            each for each in graph.predecessors[block] if not graph.is_back_edge(each, block)
        ]
        for each in block.instructions:
            result = None
            if each.op == "phi" and len(entries) == 1:
                result = sample(incoming(each, entries[0]))
            elif each.op == "call":
                result = _INDICES.get(each.detail)
            elif each.op in ("load", "store"):
                sample(each.operands[0])
            elif each.op == "ptradd" or each.op in _OPERATIONS:
                known = [values for values in map(sample, each.operands) if values]
                result = _compute(each, known) if len(known) == len(each.operands) else None
            if result and max(map(abs, result)) < _LIMIT:
                samples[each] = result
    return samples


def _compute(each: Instruction, operands: list[_Sample]) -> _Sample:
    if each.op == "ptradd":
        return tuple(base + index * each.size for base, index in zip(*operands, strict=True))
    return tuple(map(_OPERATIONS[each.op], *operands))
