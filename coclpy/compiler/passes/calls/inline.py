"""Copies a function's body into its caller."""

from __future__ import annotations

from collections.abc import Sequence

from coclpy.compiler.analysis.cfg import reverse_postorder
from coclpy.compiler.ir.builder import Builder
from coclpy.compiler.ir.edit import copy_function, take_incoming
from coclpy.compiler.ir.nodes import (
    Argument,
    Block,
    Function,
    Instruction,
    Undefined,
    Value,
    constant,
)
from coclpy.compiler.ir.types import I1, I64, PTR, VOID
from coclpy.compiler.passes.calls.indirect import join_results


def inline(builder: Builder, call: Instruction, callee: Function) -> Value:
    """Put a copy of `callee` where the builder is, and give its result. Allocas are not hoisted."""
    results: list[tuple[Block, Value]] = []
    for block in copy_body(builder, callee, call.operands):
        if block.terminator.op == "ret":
            operands = block.instructions.pop().operands
            results.append((block, operands[0] if operands else Undefined(VOID)))
    return join_results(builder, call, results)


def copy_body(builder: Builder, callee: Function, arguments: Sequence[Value]) -> list[Block]:
    """End the builder's block with a jump into a copy of `callee`, and give the copy's blocks."""
    values: dict[Value, Value] = {
        parameter: _passed(builder, parameter, argument)
        for parameter, argument in zip(callee.arguments, arguments, strict=False)
    }
    copy = copy_function(callee)
    copy.replace_uses(values)
    for instruction in copy.instructions():
        instruction.location = instruction.location or builder.location
    builder.function.blocks.extend(copy.blocks)
    builder.jump(copy.blocks[0])
    return copy.blocks


def _passed(builder: Builder, parameter: Argument, argument: Value) -> Value:
    """A struct passed by value is the callee's own to change."""
    if parameter.by_value is None:
        return argument
    size, align = parameter.by_value.size, parameter.align or parameter.by_value.align
    own = builder.append(
        Instruction(PTR, "alloca", [], size=size, align=align, name=parameter.name)
    )
    operands = own, argument, constant(I64, size), constant(I1, 0)
    builder.call("llvm.memcpy.p0.p0.i64", VOID, *operands).align = align
    return own


def hoist_allocas(function: Function) -> None:
    allocas = [each for each in function.instructions() if each.op == "alloca"]
    for block in function.blocks:
        block.instructions = [each for each in block.instructions if each.op != "alloca"]
    function.blocks[0].instructions[:0] = allocas


def remove_unreachable_blocks(function: Function) -> None:
    function.blocks = reverse_postorder(function.blocks[0])
    reached = set(function.blocks)
    for block in function.blocks:
        for phi in block.phis:
            for source in [each for each in phi.targets if each not in reached]:
                take_incoming(phi, source)
