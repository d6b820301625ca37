"""A matrix operation as one meeting: lanes show their words, and then read their results."""

from __future__ import annotations

from coclpy.compiler.intrinsics.matrices import OPERATIONS
from coclpy.compiler.intrinsics.segments import PREFIX
from coclpy.compiler.ir.nodes import Instruction
from coclpy.compiler.passes.threads.segment.thread_loops import ThreadLoops, call


def show_words(loops: ThreadLoops, meeting: Instruction) -> None:
    assert loops.loop
    count = OPERATIONS[meeting.detail].words
    shown = map(loops.value, meeting.operands[: count or 1])
    call(loops.loop.body, f"words_put_{count or 'address'}", *shown)


def read_words(loops: ThreadLoops, meeting: Instruction) -> Instruction:
    assert loops.loop
    operation = OPERATIONS[meeting.detail]
    sums = list(map(loops.value, meeting.operands[operation.words or 1 :]))
    name = f"{PREFIX}words_get_{operation.sums or 'plain'}"
    return loops.loop.body.call(name, meeting.type, *sums)
