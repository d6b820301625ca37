"""Gives every loop one way in and one way back.

    goto inside; top: a; inside: b; goto top
    =>  entry = 1; for (;;) { if (entry == 0) a; else b; ... }

A cycle with several entries gets a header that picks among them, so no code is duplicated. Then
each header has two predecessors: a preheader and a latch that only jumps to it.
"""

from __future__ import annotations

from collections.abc import Iterator

from coclpy.compiler.analysis.cfg import FlowGraph, reachable, reverse_postorder_within
from coclpy.compiler.ir.builder import Builder, add_incoming
from coclpy.compiler.ir.edit import join_edges, retarget
from coclpy.compiler.ir.nodes import Block, Function, Instruction, Module, Undefined, constant
from coclpy.compiler.ir.types import I32, VOID


def normalise_loops(function: Function, module: Module) -> None:
    graph = FlowGraph(function)
    if not graph.is_reducible:
        _untangle(function, graph)
        graph = FlowGraph(function)
    for header in graph.loops:
        latches = graph.latches(header)
        entries = [each for each in graph.predecessors[header] if each not in latches]
        for sources in (entries, latches):
            if len(sources) > 1 or len(sources[0].successors) > 1:
                join_edges(function, sources, header)


def _untangle(function: Function, graph: FlowGraph) -> None:
    """Work inwards: without its entries, what is left of a cycle holds only its inner cycles."""
    tangles = []
    pending = [set(graph.order)]
    while pending:
        for cycle in _cycles(graph, pending.pop()):
            entries = [each for each in cycle if not cycle.issuperset(graph.predecessors[each])]
            pending.append(cycle.difference(entries))
            if len(entries) > 1:
                tangles.append(sorted(entries, key=graph.position.__getitem__))
    for entries in tangles:
        _add_dispatcher(function, graph, entries)


def _cycles(graph: FlowGraph, blocks: set[Block]) -> Iterator[set[Block]]:
    """The strongly connected parts of `blocks`, which this empties."""

    def sources(block: Block) -> set[Block]:
        return blocks.intersection(graph.predecessors[block])

    for first in reverse_postorder_within(sorted(blocks, key=graph.position.__getitem__)):
        if first in blocks:
            cycle = reachable([first], sources)
            blocks -= cycle
            if len(cycle) > 1:
                yield cycle


def _add_dispatcher(function: Function, graph: FlowGraph, entries: list[Block]) -> None:
    builder = Builder(function, entries[0], entries[0].terminator.location)
    dispatcher = builder.block = builder.new_block("dispatch")
    choice = builder.phi(I32)
    choice.name = "entry"
    edges = {
        entry: [join_edges(function, [source], entry) for source in graph.predecessors[entry]]
        for entry in entries
    }
    for number, entry in enumerate(entries):
        for edge in edges[entry]:
            retarget(edge, entry, dispatcher)
            add_incoming(choice, edge, constant(I32, number))
    for entry in entries:
        for phi in entry.phis:
            entry.instructions.remove(phi)
            dispatcher.instructions.append(phi)
            for edge in choice.targets:
                if edge not in edges[entry]:
                    add_incoming(phi, edge, Undefined(phi.type))
    cases = [constant(I32, number) for number in range(1, len(entries))]
    builder.append(Instruction(VOID, "switch", [choice, *cases], entries))
