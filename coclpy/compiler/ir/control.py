"""Emits `while` and `if` around code that callbacks build, with the phis that they need."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from coclpy.compiler.ir.builder import Builder, add_incoming
from coclpy.compiler.ir.nodes import Instruction, Value


def loop(
    builder: Builder,
    start: Sequence[Value],
    goes_on: Callable[..., Value],
    step: Callable[..., Sequence[Value]],
) -> list[Instruction]:
    """Emit `state = start; while (goes_on(*state)) state = step(*state)`, and give the state."""
    before, head = builder.block, builder.new_block("loop")
    body, after = builder.new_block("body"), builder.new_block("done")
    builder.jump(head)
    builder.block = head
    state = [builder.phi(value.type, [(before, value)]) for value in start]
    builder.branch(goes_on(*state), body, after)
    builder.block = body
    for phi, value in zip(state, step(*state), strict=True):
        add_incoming(phi, builder.block, value)
    builder.jump(head)
    builder.block = after
    return state


def choose(
    builder: Builder,
    condition: Value,
    if_true: Callable[[], Sequence[Value]],
    if_false: Callable[[], Sequence[Value]],
) -> list[Value]:
    """Emit both arms of an `if`, and give the values of the one that ran."""
    arms = builder.new_block("then"), builder.new_block("else")
    after = builder.new_block("end")
    builder.branch(condition, *arms)
    ends, results = [], []
    for arm, emit in zip(arms, (if_true, if_false), strict=True):
        builder.block = arm
        results.append(emit())
        ends.append(builder.block)
        builder.jump(after)
    builder.block = after
    return [
        builder.phi(pair[0].type, zip(ends, pair, strict=True))
        for pair in zip(*results, strict=True)
    ]
