"""Edits of control flow that several passes share."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from coclpy.compiler.ir.builder import Builder, add_incoming
from coclpy.compiler.ir.nodes import Block, Function, Instruction, Value


def copy_function(function: Function) -> Function:
    """A copy with its own blocks and instructions. It shares the arguments."""
    blocks = {block: Block(block.name) for block in function.blocks}
    copies: dict[Value, Value] = {}
    for old, new in blocks.items():
        new.instructions = [instruction.copy() for instruction in old.instructions]
        copies.update(zip(old.instructions, new.instructions, strict=True))
    result = replace(function, arguments=function.arguments.copy(), blocks=list(blocks.values()))
    for instruction in result.instructions():
        instruction.operands = [copies.get(operand, operand) for operand in instruction.operands]
        instruction.targets = [blocks[target] for target in instruction.targets]
    return result


def incoming(phi: Instruction, predecessor: Block) -> Value:
    return phi.operands[phi.targets.index(predecessor)]


def take_incoming(phi: Instruction, predecessor: Block) -> Value:
    """Remove one edge from a phi, and return the value that it carried."""
    index = phi.targets.index(predecessor)
    del phi.targets[index]
    return phi.operands.pop(index)


def retarget(source: Block, old: Block, new: Block) -> None:
    jump = source.terminator
    jump.targets = [new if target is old else target for target in jump.targets]


def join_edges(function: Function, sources: Sequence[Block], target: Block) -> Block:
    """Send the jumps from `sources` to `target` through one new block."""
    builder = Builder(function, target, sources[0].terminator.location)
    builder.block = builder.new_block(target.name)
    for phi in target.phis:
        values = [take_incoming(phi, source) for source in sources]
        value = values[0]
        if any(other is not value for other in values):
            value = builder.phi(phi.type, zip(sources, values, strict=True))
            value.name = phi.name
        add_incoming(phi, builder.block, value)
    builder.jump(target)
    for source in sources:
        retarget(source, target, builder.block)
    return builder.block


def insert_at_entry(function: Function, prologue: Block) -> None:
    function.blocks[0].instructions[:0] = prologue.instructions
