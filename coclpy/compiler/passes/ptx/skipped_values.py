"""Mends a function in which one asm statement jumps to another, which LLVM could not foresee."""

from __future__ import annotations

from coclpy.compiler.analysis.cfg import FlowGraph
from coclpy.compiler.analysis.effects import must_run
from coclpy.compiler.ir.nodes import Block, Function, Instruction, Value
from coclpy.support.errors import UnsupportedError


def compute_skipped_values(function: Function) -> None:
    """Repeats, where it is used, any arithmetic that a jump may have skipped."""
    graph = FlowGraph(function)
    home = {each: block for block in function.blocks for each in block.instructions}

    def available(value: Value, block: Block, user: Instruction) -> Value:
        if not isinstance(value, Instruction) or graph.dominates(home[value], block):
            return value
        if must_run(value) or value.op in ("phi", "load"):
            raise UnsupportedError(
                "a branch in inline PTX past code whose result is used afterwards",
                "keep the branch and its label in one asm statement",
                value.location,
            )
        copy = value.copy()
        copy.operands = [available(each, block, user) for each in value.operands]
        block.instructions.insert(block.instructions.index(user), copy)
        home[copy] = block
        return copy

    for user, block in list(home.items()):
        for index, operand in enumerate(user.operands):
            source = user.targets[index] if user.op == "phi" else None
            place = (source, source.terminator) if source else (block, user)
            user.operands[index] = available(operand, *place)
