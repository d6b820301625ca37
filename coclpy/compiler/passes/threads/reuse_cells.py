"""Lets values that are never alive together share a per-thread cell.

Each cell is an array with a slot for every thread. An unrolled kernel can have thousands, which
would overflow the cache and then the stack of a CPU's worker.
"""

from __future__ import annotations

import heapq

from coclpy.compiler.analysis.cfg import FlowGraph
from coclpy.compiler.ir.nodes import Cell, Function, Module, Value
from coclpy.compiler.ir.types import Pointer, Type


def reuse_cells(kernel: Function, module: Module) -> None:
    spans = _live_spans(FlowGraph(kernel))
    in_use: dict[Type, list[tuple[int, int, Cell]]] = {}
    shared: dict[Value, Value] = {}
    for number, (cell, (start, end)) in enumerate(sorted(spans.items(), key=lambda item: item[1])):
        busy = in_use.setdefault(cell.type, [])
        if busy and busy[0][0] < start:
            free = shared[cell] = heapq.heappop(busy)[2]
            heapq.heappush(busy, (end, number, free))
        else:
            heapq.heappush(busy, (end, number, cell))
    kernel.replace_uses(shared)


def _live_spans(graph: FlowGraph) -> dict[Cell, tuple[int, int]]:
    """From a cell's first thread loop to its last, and to the end of each loop that it enters."""
    order = graph.nested_order
    last = {loop: index for index, block in enumerate(order) for loop in graph.loops_around(block)}
    first = {graph.loops[block]: index for index, block in enumerate(order) if block in graph.loops}
    spans: dict[Cell, tuple[int, int]] = {}
    for block in order:
        around = list(graph.loops_around(block))
        for access in block.instructions:
            cell = access.operands[0] if access.op in ("get", "set") else None
            # Pointers keep their own cells, since each has its own C type.
            if (
                not isinstance(cell, Cell)
                or not cell.is_per_thread
                or isinstance(cell.type, Pointer)
            ):
                continue
            (threads,) = (
                each for each in around if each.header.instructions[0].op == "each_thread"
            )
            start, end = spans.get(cell, (first[threads], last[threads]))
            entered = [last[loop] for loop in around if first[loop] > start]
            spans[cell] = (start, max(end, last[threads], *entered))
    return spans
