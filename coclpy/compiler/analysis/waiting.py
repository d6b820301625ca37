"""Finds the loops in which a thread may be waiting for another.

A loop that reads memory which others change is taken to wait, unless it provably ends by itself.
"""

from __future__ import annotations

import re
from collections.abc import Iterable

from coclpy.compiler.analysis.cfg import FlowGraph, Loop
from coclpy.compiler.analysis.effects import is_meeting, must_run, space_of
from coclpy.compiler.analysis.uniformity import is_barrier
from coclpy.compiler.intrinsics.threads import YIELD
from coclpy.compiler.ir.edit import incoming
from coclpy.compiler.ir.nodes import MEMORY_ACCESSES, Block, Constant, Function, Instruction, Value
from coclpy.compiler.ir.types import I1, Space

_COUNTING = frozenset({"add", "sub", "fadd", "uinc_wrap", "udec_wrap"})
_SYSTEM_ATOMIC = re.compile(r"\b(atom|red)(\.[\w:]+)*\.sys\b")


def waiting_loops(graph: FlowGraph) -> list[Loop]:
    """Needs normalised loops."""
    bodies = [_Body(graph, loop) for loop in graph.loops.values()]
    retries = {branch for body in bodies for branch in body.exits if body.is_retry(branch)}
    return [body.loop for body in bodies if body.waits(retries)]


def may_wait(kernel: Function) -> bool:
    """Whether it may wait for something outside it. Needs its meetings marked."""
    if any(each.detail == YIELD for each in kernel.instructions()):
        return True
    watching = {block for block in kernel.blocks if any(map(_sees_outside, block.instructions))}
    # Threads need not yield in a loop with a barrier, where one can watch for all.
    return bool(watching) and any(
        not watching.isdisjoint(loop.blocks)
        and any(is_meeting(each) for block in loop.blocks for each in block.instructions)
        for loop in FlowGraph(kernel).loops.values()
    )


def has_system_atomics(kernel: Function) -> bool:
    """Whether the host may update what it does. Needs its calls inlined, and its PTX as written."""
    return any(it.op == "asm" and _SYSTEM_ATOMIC.search(it.detail) for it in kernel.instructions())


def _sees_outside(access: Instruction) -> bool:
    is_fresh = access.op in ("atomicrmw", "cmpxchg") or "volatile" in access.flags
    return access.op == "fence" or (
        is_fresh
        and access.op in MEMORY_ACCESSES
        and access.op != "store"
        and space_of(access.operands[0]) is Space.GLOBAL
    )


class _Body:
    def __init__(self, graph: FlowGraph, loop: Loop) -> None:
        self.loop = loop
        (self.latch,) = graph.latches(loop.header)
        self.homes = {each: block for block in loop.blocks for each in block.instructions}
        self.every_turn = {block for block in loop.blocks if graph.dominates(block, self.latch)}
        leaving = (block for block in loop.blocks if not loop.blocks.issuperset(block.successors))
        self.exits = [block.terminator for block in leaving]

    def is_retry(self, branch: Instruction) -> bool:
        """Whether it leaves once a compare-and-swap succeeds that expects the value last seen."""
        if branch.op != "condbr" or self.homes[branch] not in self.every_turn:
            return False
        leaves_if = branch.targets[0] not in self.loop.blocks
        return self._on_success(branch.operands[0]) is leaves_if

    def _on_success(self, test: Value) -> bool | None:
        if not isinstance(test, Instruction) or test.type != I1:
            return None
        if test.op in ("and", "or"):
            deciding = test.op == "or"
            return deciding if deciding in map(self._on_success, test.operands) else None
        if test.op == "icmp" and test.detail in ("eq", "ne"):
            sides = list(map(_without_casts, test.operands))
            for swap, expected in (sides, sides[::-1]):
                if self._is_fresh_swap(swap, expected):
                    return test.detail == "eq"
        return None

    def _is_fresh_swap(self, swap: Value, expected: Value) -> bool:
        return (
            isinstance(swap, Instruction)
            and swap.op == "cmpxchg"
            and _without_casts(swap.operands[1]) is expected
            and isinstance(expected, Instruction)
            and expected in self.loop.header.phis
            and _without_casts(incoming(expected, self.latch)) is swap
        )

    def waits(self, retries: set[Instruction]) -> bool:
        if any(is_barrier(each) for block in self.every_turn for each in _meetings(block)):
            return False
        exits = [each for each in self.exits if each not in retries]
        if len(exits) < len(self.exits):
            return False
        inputs = self._inputs(exits)
        if self._polls_plain_memory(inputs):
            return True
        if any(self.homes[each] not in self.every_turn for each in exits) or any(
            map(self._hides_its_source, inputs)
        ):
            branches = (block.terminator for block in self.loop.blocks)
            stores = (each for each in self.homes if each.op == "store" and _is_private(each))
            inputs = self._inputs([*(each for each in branches if each not in retries), *stores])
        return any(self._is_watch(each, inputs) for each in inputs)

    def _inputs(self, users: Iterable[Instruction]) -> set[Instruction]:
        """The instructions of the loop that these are computed from."""
        found: set[Instruction] = set()
        values = [operand for each in users for operand in each.operands]
        while values:
            value = values.pop()
            if isinstance(value, Instruction) and value in self.homes and value not in found:
                found.add(value)
                values.extend(value.operands)
        return found

    def _hides_its_source(self, value: Instruction) -> bool:
        """Whether a branch or an earlier store decides it, which its operands do not show."""
        if value.op == "phi":
            return self.homes[value] is not self.loop.header
        return value.op == "load" and _is_private(value)

    def _polls_plain_memory(self, inputs: set[Instruction]) -> bool:
        """Without `volatile`, a fence or a pause in the loop is what makes it read again."""
        loads = [each for each in inputs if each.op == "load" and not _is_private(each)]
        has_counter = any(each.op == "phi" for each in inputs)
        pauses = ("fence",) if has_counter else ("fence", "call", "atomicrmw", "cmpxchg", "store")
        return bool(loads) and any(each.op in pauses and must_run(each) for each in self.homes)

    def _is_watch(self, access: Instruction, inputs: set[Instruction]) -> bool:
        if access.op not in MEMORY_ACCESSES or _is_private(access):
            return False
        if access.op == "load":
            return "volatile" in access.flags
        return not self._takes_tickets(access, inputs)

    def _takes_tickets(self, atomic: Instruction, inputs: set[Instruction]) -> bool:
        """Whether it counts toward a bound, as a queue of work does, and so gets there alone."""
        pointer, amount = atomic.operands[:2]
        if atomic.detail not in _COUNTING or (isinstance(amount, Constant) and not amount.bits):
            return False
        writes = (each for each in self.homes if each.op in MEMORY_ACCESSES and each.op != "load")
        if any(each is not atomic and each.operands[0] is pointer for each in writes):
            return False
        tests = (each for each in inputs if each.op == "icmp" and each.detail in ("eq", "ne"))
        return not any(atomic in test.operands for test in tests)


def _meetings(block: Block) -> Iterable[Instruction]:
    return filter(is_meeting, block.instructions)


def _is_private(access: Instruction) -> bool:
    return space_of(access.operands[0]) not in (Space.SHARED, Space.GLOBAL)


def _without_casts(value: Value) -> Value:
    while isinstance(value, Instruction) and value.op == "bitcast":
        value = value.operands[0]
    return value
