"""Builds the barriers that only some warps of a block meet at, from state in shared memory.

    n = named_barrier(name, count, vote, waits)   =>   the warp's first lane arrives, and all poll

They yield meanwhile, so that other warps run in every form. Needs calls inlined.
"""

from __future__ import annotations

from coclpy.compiler.intrinsics import barriers, threads
from coclpy.compiler.ir.builder import Builder, add_incoming, rewrite
from coclpy.compiler.ir.control import choose
from coclpy.compiler.ir.nodes import (
    Constant,
    Function,
    Global,
    Instruction,
    Module,
    Value,
    constant,
)
from coclpy.compiler.ir.types import I32, PTR, VOID, Space

_STATE_WORDS = 1 + 32 + 3 * barriers.NAMED_BARRIERS
_ALL_LANES = constant(I32, -1)
_RELEASED = 2
_WAITS_FOR_VOTES = constant(I32, 3)


def lower_named_barriers(kernel: Function, module: Module) -> None:
    if not any(map(_is_named_barrier, kernel.instructions())):
        return
    state = Global(PTR, name="barriers", space=Space.SHARED, size=4 * _STATE_WORDS, align=4)
    rewrite(kernel, lambda at, each: _meet(at, each, state) if _is_named_barrier(each) else None)
    first = kernel.blocks[0]
    builder = Builder(kernel, first, kernel.location)
    start = builder.block = builder.new_block("start")
    start.instructions = [each for each in first.instructions if each.op == "alloca"]
    first.instructions = [each for each in first.instructions if each.op != "alloca"]

    def clear() -> list[Value]:
        builder.call(barriers.CLEAR, VOID, state, constant(I32, _STATE_WORDS))
        return []

    choose(builder, builder.compare("eq", builder.call(threads.THREAD_RANK, I32), 0), clear, list)
    builder.call(threads.BARRIER, VOID)
    builder.jump(first)
    kernel.blocks.remove(start)
    kernel.blocks.insert(0, start)


def _is_named_barrier(instruction: Instruction) -> bool:
    return instruction.op == "call" and instruction.detail == barriers.NAMED_BARRIER


def _meet(builder: Builder, call: Instruction, state: Global) -> Value:
    name, count, vote, waits = call.operands
    rank = builder.call(threads.THREAD_RANK, I32)
    seen = builder.call(barriers.LAST_RESULT, I32, state, builder.binary("lshr", rank, 5))
    builder.emit("fence", VOID, detail="block")
    present = builder.call(threads.BALLOT, I32, _ALL_LANES, constant(I32, 1))
    is_silent = isinstance(vote, Constant) and not vote.bits
    votes = vote if is_silent else builder.call(threads.BALLOT, I32, _ALL_LANES, vote)
    waits = waits if is_silent else _WAITS_FOR_VOTES
    from_here = builder.binary("shl", _ALL_LANES, builder.binary("and", rank, 31))
    follows = builder.compare("ne", builder.binary("and", present, from_here), present)
    first_stage = builder.resize(follows, I32)

    before = builder.block
    head, pause, after = map(builder.new_block, ("poll", "pause", "released"))
    builder.jump(head)
    builder.block = head
    stage = builder.phi(I32, [(before, first_stage)])
    reached = builder.call(barriers.STEP, I32, state, stage, name, count, rank, votes, waits, seen)
    builder.branch(builder.compare("ult", reached, _RELEASED), pause, after)
    builder.block = pause
    builder.call(threads.YIELD, VOID)
    add_incoming(stage, pause, reached)
    builder.jump(head)
    builder.block = after
    return builder.binary("sub", reached, _RELEASED)
