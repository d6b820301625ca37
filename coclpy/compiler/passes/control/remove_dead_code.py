"""Drops unreachable blocks, copies, and values that nothing needs. Blocks end in flow order."""

from __future__ import annotations

from coclpy.compiler.analysis.cfg import reverse_postorder
from coclpy.compiler.analysis.effects import must_run
from coclpy.compiler.ir.edit import take_incoming
from coclpy.compiler.ir.nodes import (
    Block,
    Constant,
    Function,
    Instruction,
    Module,
    Undefined,
    Value,
    constant,
)


def remove_dead_code(function: Function, module: Module) -> None:
    for block in function.blocks:
        _take_known_branch(block)
    function.blocks = reverse_postorder(function.blocks[0])
    _forward_copies(function)
    live: set[Instruction] = set()
    writes: dict[Value, list[Instruction]] = {}
    for instruction in function.instructions():
        if instruction.op == "set":
            writes.setdefault(instruction.operands[0], []).append(instruction)
        elif must_run(instruction):
            live.add(instruction)
    stack = list(live)
    while stack:
        user = stack.pop()
        needed = writes.pop(user.operands[0], []) if user.op == "get" else user.operands
        for operand in needed:
            if isinstance(operand, Instruction) and operand not in live:
                live.add(operand)
                stack.append(operand)
    for block in function.blocks:
        block.instructions = [each for each in block.instructions if each in live]


def _take_known_branch(block: Block) -> None:
    """A test of a pointer's space becomes a comparison of constants."""
    branch = block.terminator
    test = branch.operands[0] if branch.op == "condbr" else None
    if not isinstance(test, Instruction) or test.op != "icmp" or test.detail not in ("eq", "ne"):
        return
    left, right = test.operands
    if isinstance(left, Constant) and isinstance(right, Constant) and len(block.successors) == 2:
        skipped = branch.targets.pop((left.bits == right.bits) == (test.detail == "eq"))
        branch.op, branch.operands = "br", []
        for phi in skipped.phis:
            take_incoming(phi, block)


def _forward_copies(function: Function) -> None:
    reached = set(function.blocks)
    copies: dict[Value, Value] = {}
    for instruction in function.instructions():
        if instruction.op == "phi":
            for source in [each for each in instruction.targets if each not in reached]:
                take_incoming(instruction, source)
        if instruction.op in ("phi", "freeze") and len(instruction.operands) == 1:
            source_value = instruction.operands[0]
            is_frozen = instruction.op == "freeze" and isinstance(source_value, Undefined)
            copies[instruction] = constant(instruction.type, 0) if is_frozen else source_value
    _allow_overflow([each for each in function.instructions() if each.op == "freeze"])
    function.replace_uses(copies)


def _allow_overflow(pending: list[Instruction]) -> None:
    """C has no freeze, so nothing that feeds one may become signed arithmetic, and so poison."""
    seen = set(pending)
    while pending:
        for source in pending.pop().operands:
            if isinstance(source, Instruction) and source.op != "load" and source not in seen:
                source.flags -= {"nsw", "disjoint"}
                seen.add(source)
                pending.append(source)
