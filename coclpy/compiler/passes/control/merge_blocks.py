"""Joins a block to its only predecessor when that jumps nowhere else."""

from __future__ import annotations

from coclpy.compiler.analysis.cfg import FlowGraph
from coclpy.compiler.ir.builder import rename_predecessor
from coclpy.compiler.ir.nodes import Block, Function, Module


def merge_blocks(function: Function, module: Module) -> None:
    graph = FlowGraph(function)
    merged: set[Block] = set()
    for block in graph.order:
        while block not in merged and block.terminator.op == "br":
            (following,) = block.successors
            is_latch = following.terminator.op == "next_thread"
            if len(graph.predecessors[following]) > 1 or following.phis or is_latch:
                break
            block.instructions[-1:] = following.instructions
            rename_predecessor(block.successors, following, block)
            merged.add(following)
    function.blocks = [block for block in graph.order if block not in merged]
