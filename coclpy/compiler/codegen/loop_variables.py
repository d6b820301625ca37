"""Finds the values that can overwrite their loop variable at once: `i = i + 1`, with no copy."""

from __future__ import annotations

import math
from collections.abc import Iterator

from coclpy.compiler.analysis.cfg import FlowGraph
from coclpy.compiler.codegen.inlining import Users
from coclpy.compiler.ir.edit import incoming
from coclpy.compiler.ir.nodes import Block, Function, Instruction, Value


def loop_variables(
    function: Function, users: Users, inlined: set[Value]
) -> dict[Value, Instruction]:
    """For each such value, the phi whose variable it takes."""
    graph = FlowGraph(function)
    places = {
        each: (block, index)
        for block in (function.blocks if graph.loops else ())
        for index, each in enumerate(block.instructions)
    }

    def reads(value: Value) -> Iterator[tuple[Block, float]]:
        for user in users.get(value, ()):
            if user.op == "phi":
                edges = zip(user.targets, user.operands, strict=True)
                yield from ((source, math.inf) for source, operand in edges if operand is value)
            elif user in inlined:
                yield from reads(user)
            else:
                yield places[user]

    shared: dict[Value, Instruction] = {}
    for header, loop in graph.loops.items():
        latch, *others = graph.latches(header)
        sources = graph.predecessors[latch]
        last = sources[0] if len(latch.instructions) == len(sources) == 1 else latch
        for phi in header.phis if not others and graph.innermost[last] is loop else ():
            value = incoming(phi, latch)
            if not isinstance(value, Instruction) or value.op == "phi" or value in inlined:
                continue
            block, index = places[value]
            if block is last and all(
                at <= index if where is last else where in loop.blocks and where is not latch
                for where, at in reads(phi)
            ):
                shared.setdefault(value, phi)
    return shared
