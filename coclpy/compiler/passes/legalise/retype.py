"""The frame of a step that replaces each value of some types by a list of other values."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NoReturn

from coclpy.compiler.ir.builder import Builder, rewrite
from coclpy.compiler.ir.nodes import Block, Function, Instruction, Undefined, Value
from coclpy.compiler.ir.types import Float, Int, Pointer, Type, Void
from coclpy.compiler.passes.calls.inline import remove_unreachable_blocks
from coclpy.support.errors import UnsupportedError

LEGAL_WIDTHS = (1, 8, 16, 32, 64)

Parts = Sequence[Value]


def is_legal(type_: Type) -> bool:
    if isinstance(type_, Int):
        return type_.bits in LEGAL_WIDTHS
    return type_.bits > 16 if isinstance(type_, Float) else isinstance(type_, Pointer | Void)


def width(value: Value) -> int:
    assert isinstance(value.type, Int | Float)
    return value.type.bits


def alignment_at(align: int, offset: int) -> int:
    """The alignment of an address `offset` bytes after one that has `align`."""
    return min(align, offset & -offset) if offset else align


def load_at(builder: Builder, access: Instruction, offset: int, type_: Type) -> Instruction:
    """Read a part of what `access` reads."""
    pointer = builder.offset(access.operands[0], offset)
    load = builder.load(type_, pointer, alignment_at(access.align, offset))
    load.flags = access.flags
    return load


def store_at(builder: Builder, access: Instruction, offset: int, value: Value) -> None:
    """Write a part of what `access` writes."""
    pointer = builder.offset(access.operands[0], offset)
    builder.store(pointer, value, alignment_at(access.align, offset)).flags = access.flags


def repeat(builder: Builder, model: Instruction, type_: Type, *operands: Value) -> Instruction:
    """The operation of `model` on other operands."""
    result = builder.emit(model.op, type_, *operands, detail=model.detail)
    result.flags, result.align = model.flags, model.align
    return result


def refuse(instruction: Instruction) -> NoReturn:
    types = [instruction.type, *(each.type for each in instruction.operands)]
    odd = next((each for each in types if not is_legal(each)), instruction.type)
    what = f"{instruction.op} {instruction.detail}".replace("call ", "").strip()
    advice = "use an integer of at most 64 bits, a float or a double here"
    raise UnsupportedError(f"{what} on a value of type {odd}", advice, instruction.location)


def rewrite_where(
    function: Function,
    applies: Callable[[Instruction], object],
    rule: Callable[[Builder, Instruction], Value | None],
) -> None:
    """`rewrite` for a rule that few instructions need, and most functions not at all."""
    chosen = {each for block in function.blocks for each in block.instructions if applies(each)}
    if chosen:
        rewrite(function, lambda builder, each: rule(builder, each) if each in chosen else None)


class Retyping:
    """Subclasses say which types go, and convert what is not a phi, a select or a freeze."""

    def __init__(self, function: Function) -> None:
        self.function = function
        self.builder = Builder(function, Block())
        self._parts: dict[Value, Parts] = {}
        self._replacements: dict[Value, Value] = {}
        self._phis: list[tuple[Instruction, list[Instruction]]] = []

    def removes(self, type_: Type) -> bool:
        raise NotImplementedError

    def part_types(self, type_: Type) -> Sequence[Type]:
        raise NotImplementedError

    def constant_parts(self, value: Value) -> Parts:
        raise NotImplementedError

    def convert(self, instruction: Instruction) -> Parts:
        """The parts of the result: one for a type that stays, and none without a result."""
        raise NotImplementedError

    def convert_switch(self, switch: Instruction) -> None:
        switch.operands = [self.parts(each)[0] for each in switch.operands]

    def parts(self, value: Value) -> Parts:
        if not self.removes(value.type):
            return [self._replacements.get(value, value)]
        if value in self._parts:
            return self._parts[value]
        if isinstance(value, Undefined):
            return [Undefined(each) for each in self.part_types(value.type)]
        return self.constant_parts(value)

    def run(self) -> None:
        affected = self._affected()
        if not affected:
            return
        remove_unreachable_blocks(self.function)

        def rule(builder: Builder, instruction: Instruction) -> Value | None:
            if instruction not in affected:
                return None
            self.builder = builder
            self._record(instruction, self._convert(instruction))
            return instruction

        rewrite(self.function, rule)
        for old, phis in self._phis:
            for operand in old.operands:
                for phi, part in zip(phis, self.parts(operand), strict=True):
                    phi.operands.append(part)
        for block in self.function.blocks:
            if block.terminator in affected:
                self._convert_terminator(block)
        self.function.replace_uses(self._replacements)

    def _affected(self) -> set[Instruction]:
        # By identity, since hashing a type is slow and a function has few of them.
        instructions = [each for block in self.function.blocks for each in block.instructions]
        types = {id(value.type): value.type for each in instructions for value in each.operands}
        types.update({id(each.type): each.type for each in instructions})
        removed = {key for key, type_ in types.items() if self.removes(type_)}
        return {
            each
            for each in (instructions if removed else ())
            if id(each.type) in removed or any(id(value.type) in removed for value in each.operands)
        }

    def _record(self, instruction: Instruction, parts: Parts) -> None:
        for part in parts:
            if isinstance(part, Instruction) and not part.name:
                part.name = instruction.name
        if self.removes(instruction.type):
            self._parts[instruction] = parts
        elif parts:
            self._replacements[instruction] = parts[0]

    def _convert(self, instruction: Instruction) -> Parts:
        builder, op, operands = self.builder, instruction.op, instruction.operands
        if op == "phi":
            phis = [builder.emit("phi", each) for each in self.part_types(instruction.type)]
            for phi in phis:
                phi.targets = instruction.targets.copy()
            self._phis.append((instruction, phis))
            return phis
        if op == "freeze":
            return [builder.emit("freeze", each.type, each) for each in self.parts(operands[0])]
        if op == "select" and not self.removes(operands[0].type):
            pairs = zip(self.parts(operands[1]), self.parts(operands[2]), strict=True)
            return [builder.select(operands[0], *pair) for pair in pairs]
        return self.convert(instruction)

    def _convert_terminator(self, block: Block) -> None:
        terminator = block.instructions.pop()
        if terminator.op != "switch":
            refuse(terminator)
        self.builder = Builder(self.function, block, terminator.location)
        self.convert_switch(terminator)
        block.instructions.append(terminator)
