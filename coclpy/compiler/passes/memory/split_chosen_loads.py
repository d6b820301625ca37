"""Branches around a load that chooses between a struct parameter and other memory.

    load (select c, %p, &params.x)  =>  c ? load %p : load &params.x

No pointer can stand for both, so each thread would otherwise copy the whole parameter.
"""

from __future__ import annotations

from coclpy.compiler.ir.builder import Builder, rewrite
from coclpy.compiler.ir.nodes import Argument, Function, Instruction, Module, Value


def split_chosen_loads(kernel: Function, module: Module) -> None:
    if any(argument.by_value for argument in kernel.arguments):
        rewrite(kernel, _split)


def _split(builder: Builder, load: Instruction) -> Value | None:
    if load.op != "load" or "volatile" in load.flags:
        return None
    choice, steps = _base_and_steps(load.operands[0])
    if not (isinstance(choice, Instruction) and choice.op == "select"):
        return None
    condition, *arms = choice.operands
    first, second = (_base_and_steps(arm)[0] for arm in arms)
    if first is second or not (_is_parameter(first) or _is_parameter(second)):
        return None
    blocks, after = [builder.new_block() for _ in arms], builder.new_block()
    builder.branch(condition, *blocks)
    loaded = []
    for block, value in zip(blocks, arms, strict=True):
        builder.block = block
        for step in (*steps, load):
            twin = builder.append(step.copy())
            twin.operands[0], value = value, twin
        loaded.append(value)
        builder.jump(after)
    builder.block = after
    return builder.phi(load.type, zip(blocks, loaded, strict=True))


def _base_and_steps(pointer: Value) -> tuple[Value, list[Instruction]]:
    steps = []
    while isinstance(pointer, Instruction) and pointer.op == "ptradd":
        steps.append(pointer)
        pointer = pointer.operands[0]
    return pointer, steps[::-1]


def _is_parameter(value: Value) -> bool:
    return isinstance(value, Argument) and value.by_value is not None
