"""Removes the cells that are needless where each work-item runs one thread.

set c, x; barrier; y = get c   =>   barrier; (y is x)
"""

from __future__ import annotations

from coclpy.compiler.analysis.cfg import FlowGraph
from coclpy.compiler.ir.nodes import Cell, Function, Module, Value


def forward_cells(kernel: Function, module: Module) -> None:
    graph = FlowGraph(kernel)
    home = {each: block for block in kernel.blocks for each in block.instructions}
    forwarded: dict[Value, Value] = {}
    for cell, users in kernel.users().items():
        if isinstance(cell, Cell):
            write, *reads = users
            if write.op == "set" and all(
                read.op == "get" and graph.dominates(home[write], home[read]) for read in reads
            ):
                forwarded.update(dict.fromkeys(reads, write.operands[1]))
    kernel.replace_uses(forwarded)
