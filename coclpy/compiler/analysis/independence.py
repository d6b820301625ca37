"""Decides whether a kernel can run in warps whose lanes are in lockstep, unlike NVIDIA's.

Lanes that go another way than to a meeting point stand still while the others are at it. That
matters if they were to write what the others wait for, or to meet them from another line.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from itertools import combinations

from coclpy.bundle.manifest import Independence
from coclpy.compiler.analysis.cfg import reachable
from coclpy.compiler.analysis.effects import effect_of, space_of
from coclpy.compiler.analysis.uniformity import Uniformity, is_barrier, meeting_of
from coclpy.compiler.intrinsics import matrices, threads
from coclpy.compiler.intrinsics.row import Effect
from coclpy.compiler.ir.nodes import MEMORY_ACCESSES, Block, Constant, Instruction, Value
from coclpy.compiler.ir.types import Space

_ALL_LANES = 0xFFFFFFFF


def independence_needed(facts: Uniformity) -> Independence:
    places = {block: each.detail for block in facts.order if (each := meeting_of(block))}
    if not facts.barriers_are_plain or threads.BARRIER_COUNT in places.values():
        return Independence.THREADS
    bypass = cache(lambda block: _bypass(facts, block))
    waits = [block for block, name in places.items() if name == threads.YIELD]
    if any(
        _writes(each) for wait in waits for block in bypass(wait) for each in block.instructions
    ):
        return Independence.THREADS
    unpaired = {threads.LOCKSTEP, threads.YIELD, *matrices.OPERATIONS}
    places = {block: name for block, name in places.items() if name not in unpaired}
    if any(
        places[first] == places[second]
        and not facts.graph.dominates(first, second)
        and second in bypass(first)
        for region in facts.regions.values()
        for first, second in combinations([each for each in places if each in region.blocks], 2)
    ):
        return Independence.THREADS
    return Independence.WARPS if waits else Independence.NONE


def _bypass(facts: Uniformity, place: Block) -> set[Block]:
    """What lanes can run before the next barrier, while others of their warp are at `place`."""
    return reachable(
        filter(_is_open, _departures(facts, place)),
        lambda block: filter(_is_open, block.successors),
    )


def _departures(facts: Uniformity, place: Block) -> Iterator[Block]:
    graph = facts.graph
    latches = {graph.latches(loop.header)[0]: loop for loop in graph.loops_around(place)}

    def sources(block: Block) -> list[Block]:
        before = graph.predecessors[block] if _is_open(block) else []
        return [each for each in before if each not in latches or latches[each].header is not block]

    def leaving(blocks: set[Block], within: set[Block], end: Block) -> Iterator[Block]:
        for block in blocks:
            outside = [each for each in block.successors if each not in within]
            # A branch that only some lanes come to parts them, whatever it tests.
            are_together = facts.is_converged(block) or graph.dominates(block, end)
            if outside and not (are_together and _branches_as_a_warp(facts, block)):
                yield from outside

    ahead = reachable([place], sources)
    yield from leaving(ahead - {place}, ahead, place)
    for latch, loop in latches.items():
        yield from leaving(loop.blocks, loop.blocks, latch)


def _branches_as_a_warp(facts: Uniformity, block: Block) -> bool:
    agreed: set[Value] = set()
    for each in block.instructions:
        if each.calls(threads.BALLOT):
            mask = each.operands[0]
            is_agreed = isinstance(mask, Constant) and mask.bits == _ALL_LANES
        else:
            is_agreed = (
                each.op not in ("phi", "alloca", "load")
                and effect_of(each) is Effect.PURE
                and all(value in agreed or value not in facts.varying for value in each.operands)
            )
        if is_agreed:
            agreed.add(each)
    return block.terminator in agreed


def _is_open(block: Block) -> bool:
    return not is_barrier(meeting_of(block))


def _writes(instruction: Instruction) -> bool:
    if instruction.op in MEMORY_ACCESSES:
        return instruction.op != "load" and space_of(instruction.operands[0]) is not Space.PRIVATE
    return instruction.op != "fence" and effect_of(instruction) is Effect.SIDE_EFFECT
