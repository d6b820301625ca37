"""Makes explicit the places where CUDA code counts on other threads without saying so.

    s[t] = a; b = s[t ^ 1];          =>   store; lockstep; load
    while (!*flag) {}   (volatile)   =>   while (!*flag) { yield; }

Needs address spaces and normalised loops.
"""

from __future__ import annotations

from coclpy.compiler.analysis.cfg import FlowGraph
from coclpy.compiler.analysis.exchanges import unguarded_exchanges
from coclpy.compiler.analysis.waiting import waiting_loops
from coclpy.compiler.intrinsics.threads import LOCKSTEP, YIELD
from coclpy.compiler.ir.nodes import MEMORY_ACCESSES, Function, Instruction, Module
from coclpy.compiler.ir.types import VOID


def mark_meetings(kernel: Function, module: Module) -> None:
    graph = FlowGraph(kernel)
    marks = {graph.latches(loop.header)[0].terminator: YIELD for loop in waiting_loops(graph)}
    exchanges, loops = unguarded_exchanges(graph), graph.innermost
    for block in graph.order:
        accesses = [
            each for each in block.instructions if each.op in MEMORY_ACCESSES or each in exchanges
        ]
        sources = graph.predecessors[block]
        for access in exchanges.intersection(accesses):
            # Ahead of its branch, a mark is more often one that all threads reach together.
            is_arm = len(sources) == 1 and loops.get(sources[0]) is loops.get(block)
            marks[sources[0].terminator if is_arm and access is accesses[0] else access] = LOCKSTEP
    for block in graph.order:
        unmarked, block.instructions = block.instructions, []
        for each in unmarked:
            if each in marks:
                mark = Instruction(VOID, "call", [], detail=marks[each], location=each.location)
                block.instructions.append(mark)
            block.instructions.append(each)
