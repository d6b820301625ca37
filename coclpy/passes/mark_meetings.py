"""Makes explicit the places where CUDA code counts on other threads without saying so.

    s[t] += s[t + 16];  (volatile)   =>   lockstep; load; lockstep; store; lockstep
    s[t] = a; b = s[t ^ 1];          =>   store; lockstep; load
    while (!*flag) {}   (volatile)   =>   while (!*flag) { yield; }

Needs address spaces and normalised loops.
"""

from __future__ import annotations

from coclpy.analysis.cfg import FlowGraph, Loop
from coclpy.analysis.effects import is_meeting, space_of
from coclpy.analysis.exchanges import unguarded_exchanges
from coclpy.intrinsics.threads import LOCKSTEP, YIELD
from coclpy.ir.nodes import MEMORY_ACCESSES, Block, Constant, Function, Instruction, Module, Value
from coclpy.ir.types import VOID, Space


def mark_meetings(kernel: Function, module: Module) -> None:
    graph = FlowGraph(kernel)
    for header, loop in graph.loops.items():
        if _waits_for_another_thread(loop):
            (latch,) = graph.latches(header)
            latch.instructions.insert(-1, _call(YIELD, latch.terminator))
    if any(_shared_access(each) and "volatile" in each.flags for each in kernel.instructions()):
        for block in kernel.blocks:
            _keep_lanes_in_step(block)
    if exchanges := unguarded_exchanges(graph):
        for block in kernel.blocks:
            for access in [each for each in block.instructions if each in exchanges]:
                block.instructions.insert(block.instructions.index(access), _call(LOCKSTEP, access))


def _call(name: str, near: Instruction) -> Instruction:
    return Instruction(VOID, "call", [], detail=name, location=near.location)


def _shared_access(instruction: Instruction) -> bool:
    return instruction.op in MEMORY_ACCESSES and space_of(instruction.operands[0]) is Space.SHARED


def _keep_lanes_in_step(block: Block) -> None:
    marked: list[Instruction] = []
    since_meeting = {"load", "store"}
    for instruction in block.instructions:
        is_shared = _shared_access(instruction)
        is_volatile = is_shared and "volatile" in instruction.flags
        conflicts = {"store"} if instruction.op == "load" else {"load", "store"}
        if is_volatile and since_meeting & conflicts:
            marked.append(_call(LOCKSTEP, instruction))
            since_meeting = set()
        marked.append(instruction)
        if is_volatile and instruction.op == "store":
            marked.append(_call(LOCKSTEP, instruction))
        if is_meeting(marked[-1]):
            since_meeting = set()
        elif is_shared:
            since_meeting.add("load" if instruction.op == "load" else "store")
    block.instructions = marked


def _waits_for_another_thread(loop: Loop) -> bool:
    """Whether a branch in the loop depends on memory that the loop watches for changes."""
    inside = {each for block in loop.blocks for each in block.instructions}
    conditions = [operand for block in loop.blocks for operand in block.terminator.operands]
    return any(_is_watch(each, inside) for each in _inputs(conditions, inside))


def _inputs(values: list[Value], inside: set[Instruction]) -> set[Instruction]:
    """The instructions of the loop that these values are computed from."""
    found: set[Instruction] = set()
    while values:
        value = values.pop()
        if isinstance(value, Instruction) and value in inside and value not in found:
            found.add(value)
            values.extend(value.operands)
    return found


def _is_watch(access: Instruction, inside: set[Instruction]) -> bool:
    if access.op == "cmpxchg":
        # A retry with the value just seen always makes progress; a lock expects a fixed one.
        return not any(each.op == "phi" for each in _inputs([access.operands[1]], inside))
    if access.op == "atomicrmw":
        amount = access.operands[1]
        is_read = isinstance(amount, Constant) and amount.bits == 0
        return is_read or access.detail not in ("add", "sub", "fadd", "uinc_wrap", "udec_wrap")
    return (
        access.op == "load"
        and "volatile" in access.flags
        and space_of(access.operands[0]) is not Space.PRIVATE
    )
