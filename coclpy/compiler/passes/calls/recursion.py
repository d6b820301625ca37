"""Merges functions that call each other into one function without recursion.

    %r = call f(%x)        ->        site[depth] = 3; depth += 1; jump to f's entry
    ret %y                 ->        depth -= 1; jump to the place that site[depth] names

Each function's body appears once, so threads still meet at the same barrier. Each alloca, and each
value that is needed after a recursive call, becomes a private array with an element for each level.
"""

from __future__ import annotations

from dataclasses import dataclass, field

from coclpy.compiler.intrinsics.reports import STACK_OVERFLOW
from coclpy.compiler.ir.builder import Builder, add_incoming, rewrite
from coclpy.compiler.ir.nodes import (
    Argument,
    Block,
    Function,
    Instruction,
    Undefined,
    Value,
    constant,
)
from coclpy.compiler.ir.types import I32, I64, PTR, VOID, align_up
from coclpy.compiler.passes.calls.graph import CallGraph
from coclpy.compiler.passes.calls.indirect import expand_indirect_calls
from coclpy.compiler.passes.calls.inline import copy_body, hoist_allocas, remove_unreachable_blocks

# The stack has as many levels as fit in STACK_BYTES, within these bounds.
STACK_BYTES = 8192
MIN_DEPTH = 64
MAX_DEPTH = 1024


@dataclass
class _Member:
    """One function of the cycle. The phis of its entry block are its parameters."""

    body: Function
    parameters: list[Instruction]
    exit: Block
    result: Value
    continuations: list[Block] = field(default_factory=list)


class _Stack:
    """The arrays, all indexed by the current depth."""

    def __init__(self) -> None:
        self.depth = Instruction(PTR, "alloca", [], size=I32.size, align=I32.align, name="depth")
        self.strides: dict[Instruction, int] = {}
        self.sites = self.new_array("call_sites", I32.size, I32.align)

    def new_array(self, name: str, size: int, align: int) -> Instruction:
        array = Instruction(PTR, "alloca", [], align=align, name=name)
        self.strides[array] = align_up(max(size, 1), align)
        return array

    def element(self, builder: Builder, array: Instruction) -> Value:
        index = builder.resize(builder.load(I32, self.depth), I64)
        return builder.offset(array, index, self.strides[array])

    def move(self, builder: Builder, step: int) -> Value:
        depth = builder.binary("add", builder.load(I32, self.depth), step)
        builder.store(self.depth, depth)
        return depth

    def allocate(self) -> int:
        """Size the arrays, and give the number of levels."""
        levels = max(MIN_DEPTH, min(MAX_DEPTH, STACK_BYTES // sum(self.strides.values())))
        for array, stride in self.strides.items():
            array.size = stride * (levels + 1)
        return levels


def without_recursion(root: Function, graph: CallGraph) -> Function:
    """A function that does what `root` does, and calls nothing in its cycle."""
    members = {function.name: _copy_member(function, graph) for function in graph.cycle(root)}
    stack = _Stack()
    for member in members.values():
        _move_to_stack(member.body, _live_across_calls(member.body, members), stack)
    levels = stack.allocate()

    arguments = [Argument(argument.type, name=argument.name) for argument in root.arguments]
    merged = Function(return_type=root.return_type, arguments=arguments, name=root.name)
    builder = Builder(merged, Block("entry", [stack.depth, *stack.strides]), root.location)
    merged.blocks.append(builder.block)
    overflow = Builder(merged, builder.new_block("stack_overflow"), root.location)
    overflow.call(STACK_OVERFLOW, VOID, constant(I32, levels))
    overflow.emit("unreachable", VOID)

    def call(builder: Builder, member: _Member, operands: list[Value]) -> Value:
        builder.store(stack.element(builder, stack.sites), constant(I32, len(member.continuations)))
        fits = builder.compare("ule", stack.move(builder, 1), levels)
        for parameter, operand in zip(member.parameters, operands, strict=False):
            add_incoming(parameter, builder.block, operand)
        builder.branch(fits, member.body.blocks[0], overflow.block)
        builder.block = builder.new_block("resume")
        member.continuations.append(builder.block)
        return member.result

    results: dict[Value, Value] = {}

    def replace_call(builder: Builder, instruction: Instruction) -> Value | None:
        if not _is_recursive(instruction, members):
            return None
        results[instruction] = call(builder, members[instruction.detail], instruction.operands)
        return results[instruction]

    builder.store(stack.depth, constant(I32, 0))
    result = call(builder, members[root.name], list(arguments))
    builder.emit("ret", VOID, *([] if root.return_type == VOID else [result]))
    for member in members.values():
        rewrite(member.body, replace_call)
    for member in members.values():
        _dispatch_return(member, stack)
        merged.blocks.extend(member.body.blocks)
    merged.replace_uses(results)
    remove_unreachable_blocks(merged)
    return merged


def _is_recursive(instruction: Instruction, members: dict[str, _Member]) -> bool:
    return instruction.op == "call" and instruction.detail in members


def _copy_member(function: Function, graph: CallGraph) -> _Member:
    """A copy with phis for parameters, direct calls only, and one block that returns."""
    body = Function(blocks=[Block(function.source_name)])
    builder = Builder(body, body.blocks[0], function.location)
    parameters = [builder.phi(argument.type) for argument in function.arguments]
    for parameter, argument in zip(parameters, function.arguments, strict=True):
        parameter.name = argument.name
    blocks = copy_body(builder, function, parameters)
    returns = [(block, block.terminator) for block in blocks if block.terminator.op == "ret"]
    builder.block = builder.new_block("return")
    result: Value = Undefined(VOID)
    if function.return_type != VOID:
        incoming = [(block, ret.operands[0]) for block, ret in returns]
        result = builder.phi(function.return_type, incoming)
    for _, ret in returns:
        ret.op, ret.operands, ret.targets = "br", [], [builder.block]
    builder.emit("unreachable", VOID)
    expand_indirect_calls(body, graph)
    hoist_allocas(body)
    entry = body.blocks[0]
    entry.instructions.sort(key=lambda instruction: instruction.op != "phi")
    return _Member(body, parameters, builder.block, result)


def _live_across_calls(body: Function, members: dict[str, _Member]) -> set[Value]:
    """The values that a recursive call would overwrite before their use."""
    live_in: dict[Block, set[Value]] = {block: set() for block in body.blocks}
    across: set[Value] = set()
    changed = True
    while changed:
        changed = False
        for block in reversed(body.blocks):
            live: set[Value] = set()
            for successor in block.successors:
                live |= live_in[successor]
                live.update(phi.operands[phi.targets.index(block)] for phi in successor.phis)
            for instruction in reversed(block.instructions):
                live.discard(instruction)
                if _is_recursive(instruction, members):
                    across |= live
                if instruction.op != "phi":
                    live.update(instruction.operands)
            if live != live_in[block]:
                live_in[block], changed = live, True
    return across


def _move_to_stack(body: Function, live: set[Value], stack: _Stack) -> None:
    """Store each of these values where it is defined, and load it wherever it is used."""
    arrays: dict[Value, Instruction] = {}
    for each in body.instructions():
        if each.op == "alloca":
            arrays[each] = stack.new_array(each.name, each.size, each.align or 1)
        elif each in live:
            name = f"saved_{each.name or 'value'}"
            arrays[each] = stack.new_array(name, each.type.size, each.type.align)

    def current(builder: Builder, value: Value) -> Value:
        if not isinstance(value, Instruction) or value not in arrays:
            return value
        element = stack.element(builder, arrays[value])
        return element if value.op == "alloca" else builder.load(value.type, element)

    def save(builder: Builder, value: Instruction) -> None:
        if value in arrays:
            builder.store(stack.element(builder, arrays[value]), value)

    for block in body.blocks:
        phis = block.phis
        *rest, terminator = block.instructions[len(phis) :]
        block.instructions = phis.copy()
        builder = Builder(body, block, terminator.location)
        for phi in phis:
            save(builder, phi)
        for instruction in rest:
            if instruction.op != "alloca":
                instruction.operands = [current(builder, each) for each in instruction.operands]
                save(builder, builder.append(instruction))
        for successor in dict.fromkeys(terminator.targets):
            for phi in successor.phis:
                index = phi.targets.index(block)
                phi.operands[index] = current(builder, phi.operands[index])
        terminator.operands = [current(builder, each) for each in terminator.operands]
        builder.append(terminator)


def _dispatch_return(member: _Member, stack: _Stack) -> None:
    builder = Builder(member.body, member.exit, member.exit.instructions.pop().location)
    stack.move(builder, -1)
    if len(member.continuations) == 1:
        builder.jump(member.continuations[0])
        return
    site = builder.load(I32, stack.element(builder, stack.sites))
    cases = [constant(I32, number) for number in range(1, len(member.continuations))]
    builder.emit("switch", VOID, site, *cases).targets = member.continuations
