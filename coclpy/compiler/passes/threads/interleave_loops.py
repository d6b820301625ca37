"""For a CPU, makes a block's threads take each turn of a loop together, as they do on a GPU.

    EACH_THREAD for (i = t; i < n; i += stride) f(a[i]);
    =>  for (turn = 0; any thread is left; turn++) EACH_THREAD f(a[t + turn * stride]);

Neighbouring threads then touch neighbouring memory, and the driver can vectorise across them. It
pays for a loop that strides through global memory, and for one that all threads run equally often.
"""

from __future__ import annotations

from coclpy.compiler.analysis.cfg import FlowGraph, Loop
from coclpy.compiler.analysis.effects import is_meeting, space_of
from coclpy.compiler.analysis.induction import Induction
from coclpy.compiler.analysis.uniformity import Uniformity
from coclpy.compiler.intrinsics.threads import LOCKSTEP
from coclpy.compiler.ir.builder import Builder, add_incoming
from coclpy.compiler.ir.edit import incoming
from coclpy.compiler.ir.nodes import Block, Function, Instruction, Module, Value, constant
from coclpy.compiler.ir.types import I64, VOID, Int, Space
from coclpy.compiler.passes.threads.isolate_meetings import isolate_meetings

# Marks a phi that counts a loop's turns from 0.
TURN_COUNTER = "turn_counter"
# Shorter steps stay in the cache for the next thread.
_LONG_STRIDE = 256


def interleave_loops(kernel: Function, module: Module) -> None:
    # A copy of each local array for every thread would crowd the cache.
    if any(each.op == "alloca" for each in kernel.blocks[0].instructions):
        return
    graph = FlowGraph(kernel)
    loops = {loop: Induction(graph, loop) for loop in graph.loops.values()}
    marks = {
        loop: _mark(loop.header)
        for loop, induction in loops.items()
        if not any(map(is_meeting, induction.body))
    }
    if not marks:
        return
    isolate_meetings(kernel, module)
    facts = Uniformity(kernel)
    homes = {block.instructions[0]: block for block in kernel.blocks}
    kept = []
    for loop, mark in marks.items():
        is_uniform = facts.is_converged(homes[mark]) and _has_uniform_exits(facts, loop)
        if is_uniform or _strides_through_memory(loops[loop]):
            kept.append(loop.header)
        else:
            homes[mark].instructions.remove(mark)
    graph = FlowGraph(kernel)
    for header in kept:
        _count_turns(kernel, graph, graph.loops[header], facts)


def _mark(header: Block) -> Instruction:
    mark = Instruction(VOID, "call", [], detail=LOCKSTEP, location=header.terminator.location)
    header.instructions.insert(len(header.phis), mark)
    return mark


def _has_uniform_exits(facts: Uniformity, original: Loop) -> bool:
    blocks = facts.graph.loops[original.header].blocks
    leaving = (block for block in blocks if not blocks.issuperset(block.successors))
    return not any(block.terminator in facts.varying for block in leaving)


def _strides_through_memory(induction: Induction) -> bool:
    return any(
        induction.stride(each.operands[0]) > _LONG_STRIDE
        for each in induction.body
        if each.op in ("load", "store") and space_of(each.operands[0]) is Space.GLOBAL
    )


def _count_turns(kernel: Function, graph: FlowGraph, loop: Loop, facts: Uniformity) -> None:
    """Derive the varying counters from the turn, so that each stays linear in the thread."""
    induction = Induction(graph, loop)
    steps = {phi: step for phi, step in induction.steps.items() if phi in facts.varying}
    if not steps:
        return
    header = loop.header
    rest = header.instructions[len(header.phis) :]
    header.instructions = [phi for phi in header.phis if phi not in steps]
    builder = Builder(kernel, header, rest[0].location)
    turn = builder.phi(I64, [(induction.preheader, constant(I64, 0))])
    turn.name, turn.flags = "turn", frozenset({TURN_COUNTER})
    add_incoming(turn, induction.latch, builder.binary("add", turn, 1))
    derived: dict[Value, Value] = {
        phi: _advance(builder, incoming(phi, induction.preheader), turn, step, phi)
        for phi, step in steps.items()
    }
    header.instructions += rest
    kernel.replace_uses(derived)


def _advance(builder: Builder, start: Value, turn: Value, step: Instruction, phi: Value) -> Value:
    (amount,) = (each for each in step.operands if each is not phi)
    assert isinstance(amount.type, Int)
    distance = builder.binary("mul", builder.resize(turn, amount.type), amount)
    if step.op == "ptradd":
        return builder.offset(start, distance, step.size)
    return builder.binary("add", start, distance)
