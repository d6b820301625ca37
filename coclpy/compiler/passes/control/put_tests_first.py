"""Puts a loop's test back at its top, where LLVM has made a guard and a test at the end.

    if (i < n) do { ...; i += 2; } while (i < n);   =>   while (i < n) { ...; i += 2; }

Only for the reader: the driver turns it round again. Needs normalised loops.
"""

from __future__ import annotations

from coclpy.compiler.analysis.cfg import FlowGraph, Loop
from coclpy.compiler.analysis.effects import is_meeting, may_fault, must_run
from coclpy.compiler.ir.builder import Builder, add_incoming
from coclpy.compiler.ir.edit import incoming, take_incoming
from coclpy.compiler.ir.nodes import Block, Constant, Function, Instruction, Module, Value


def put_tests_first(function: Function, module: Module) -> None:
    graph = FlowGraph(function)
    # Each rewrite outdates the graph around it, so neighbours are left as they are.
    touched: set[Block] = set()
    for loop in graph.loops.values():
        if not any(is_meeting(each) for block in loop.blocks for each in block.instructions):
            _turn(function, graph, loop, touched)


def _turn(function: Function, graph: FlowGraph, loop: Loop, touched: set[Block]) -> None:
    header = loop.header
    if len(graph.predecessors[header]) != 2:
        return
    entry, latch = graph.predecessors[header]
    guard, last = graph.predecessors[entry][:1], graph.predecessors[latch]
    if len(graph.predecessors[entry]) != 1 or len(last) != 1 or len(latch.instructions) > 1:
        return
    first_branch, last_branch = guard[0].terminator, last[0].terminator
    if not first_branch.op == last_branch.op == "condbr" or touched & {*guard, *last, entry}:
        return
    if "unroll" in last_branch.flags:
        return
    side = first_branch.targets.index(entry)
    after, leaving = first_branch.targets[1 - side], last[0]
    if last_branch.targets[side] is not latch or after in loop.blocks:
        return
    if (between := last_branch.targets[1 - side]) is not after:
        is_empty = len(between.instructions) == 1 and graph.predecessors[between] == last
        if not is_empty or between.successors != [after]:
            return
        leaving = between
    first_test, last_test = first_branch.operands[0], last_branch.operands[0]
    if not (isinstance(first_test, Instruction) and isinstance(last_test, Instruction)):
        return
    if (first_test.op, last_test.op, first_test.detail) != ("icmp", "icmp", last_test.detail):
        return
    if any(must_run(each) or may_fault(each) for each in entry.instructions[:-1]) or entry.phis:
        return

    def at_top(first: Value, later: Value) -> Value | None:
        """What is `first` before the first turn, and `later` after each."""
        matching = (
            phi
            for phi in header.phis
            if _is_same(incoming(phi, entry), first) and incoming(phi, latch) is later
        )
        return first if _is_same(first, later) else next(matching, None)

    sides = list(map(at_top, first_test.operands, last_test.operands))
    results = [at_top(incoming(phi, guard[0]), incoming(phi, leaving)) for phi in after.phis]
    if None in sides or None in results:
        return
    builder = Builder(function, header, last_branch.location)
    top = builder.block = builder.new_block(header.name)
    top.instructions, header.instructions = header.phis, header.instructions[len(header.phis) :]
    test = builder.emit("icmp", last_test.type, *filter(None, sides), detail=last_test.detail)
    builder.branch(test, *((header, after) if side == 0 else (after, header)))
    for phi, result in zip(after.phis, filter(None, results), strict=True):
        take_incoming(phi, guard[0])
        take_incoming(phi, leaving)
        add_incoming(phi, top, result)
    for branch, target in ((first_branch, entry), (last_branch, latch)):
        branch.op, branch.operands, branch.targets = "br", [], [target]
    entry.terminator.targets = [top]
    latch.terminator.targets = [top]
    touched.update((*guard, *last, entry, latch, after))


def _is_same(first: Value, second: Value) -> bool:
    if isinstance(first, Constant) and isinstance(second, Constant):
        return (first.type, first.bits) == (second.type, second.bits)
    return first is second
