"""Drops unreachable blocks, copies, and values that nothing needs. Blocks end in flow order."""

from __future__ import annotations

from coclpy.analysis.cfg import reverse_postorder
from coclpy.analysis.effects import must_run
from coclpy.ir.edit import take_incoming
from coclpy.ir.nodes import Function, Instruction, Module, Undefined, Value, constant


def remove_dead_code(function: Function, module: Module) -> None:
    function.blocks = reverse_postorder(function.blocks[0])
    _forward_copies(function)
    live = {each for each in function.instructions() if must_run(each)}
    stack = list(live)
    while stack:
        for operand in stack.pop().operands:
            if isinstance(operand, Instruction) and operand not in live:
                live.add(operand)
                stack.append(operand)
    for block in function.blocks:
        block.instructions = [each for each in block.instructions if each in live]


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
            if instruction.op == "freeze" and isinstance(source_value, Instruction):
                # Signed C arithmetic would bring back the poison that the freeze stopped.
                source_value.flags -= {"nsw"}
    function.replace_uses(copies)
