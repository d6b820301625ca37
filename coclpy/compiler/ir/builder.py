"""Makes instructions, and rewrites a function one instruction at a time."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

from coclpy.compiler.ir.nodes import Block, Constant, Function, Instruction, Value, constant
from coclpy.compiler.ir.types import I1, I64, VOID, Int, Type
from coclpy.support.errors import Location


class Builder:
    """Appends to `block`. A Python int as a second operand takes the type of the first."""

    def __init__(self, function: Function, block: Block, location: Location | None = None) -> None:
        self.function = function
        self.block = block
        self.location = location

    def new_block(self, name: str = "") -> Block:
        block = Block(name)
        self.function.blocks.append(block)
        return block

    def append(self, instruction: Instruction) -> Instruction:
        instruction.location = instruction.location or self.location
        self.block.instructions.append(instruction)
        return instruction

    def emit(self, op: str, type_: Type, *operands: Value, detail: str = "") -> Instruction:
        return self.append(Instruction(type_, op, list(operands), detail=detail))

    def binary(self, op: str, left: Value, right: Value | int, *flags: str) -> Instruction:
        result = self.emit(op, left.type, left, _like(left, right))
        result.flags = frozenset(flags)
        return result

    def compare(self, predicate: str, left: Value, right: Value | int) -> Instruction:
        return self.emit("icmp", I1, left, _like(left, right), detail=predicate)

    def select(self, condition: Value, if_true: Value, if_false: Value | int) -> Instruction:
        return self.emit("select", if_true.type, condition, if_true, _like(if_true, if_false))

    def resize(self, value: Value, type_: Int, *, signed: bool = False) -> Value:
        """Truncate or extend an integer."""
        assert isinstance(value.type, Int)
        if value.type == type_:
            return value
        if isinstance(value, Constant):
            return constant(type_, value.signed if signed else value.bits)
        widen = "sext" if signed else "zext"
        return self.emit("trunc" if value.type.bits > type_.bits else widen, type_, value)

    def bitcast(self, value: Value, type_: Type) -> Value:
        return value if value.type == type_ else self.emit("bitcast", type_, value)

    def call(self, callee: str, type_: Type, *arguments: Value) -> Instruction:
        return self.emit("call", type_, *arguments, detail=callee)

    def offset(self, pointer: Value, index: Value | int, size: int = 1) -> Value:
        """`pointer` moved by `index` steps of `size` bytes."""
        if isinstance(index, int):
            if index == 0:
                return pointer
            index = constant(I64, index)
        return self.append(Instruction(pointer.type, "ptradd", [pointer, index], size=size))

    def load(self, type_: Type, pointer: Value, align: int = 0) -> Instruction:
        return self.append(Instruction(type_, "load", [pointer], align=align or type_.align))

    def store(self, pointer: Value, value: Value, align: int = 0) -> Instruction:
        align = align or value.type.align
        return self.append(Instruction(VOID, "store", [pointer, value], align=align))

    def phi(self, type_: Type, incoming: Iterable[tuple[Block, Value]] = ()) -> Instruction:
        phi = Instruction(type_, "phi", [], location=self.location)
        for block, value in incoming:
            add_incoming(phi, block, value)
        self.block.instructions.insert(len(self.block.phis), phi)
        return phi

    def jump(self, target: Block) -> None:
        self.append(Instruction(VOID, "br", [], [target]))

    def branch(self, condition: Value, if_true: Block, if_false: Block) -> None:
        self.append(Instruction(VOID, "condbr", [condition], [if_true, if_false]))


def _like(model: Value, value: Value | int) -> Value:
    return constant(model.type, value) if isinstance(value, int) else value


def add_incoming(phi: Instruction, block: Block, value: Value) -> None:
    phi.targets.append(block)
    phi.operands.append(value)


def rename_predecessor(successors: Sequence[Block], old: Block, new: Block) -> None:
    """Tell the phis of `successors` that the jump from `old` now comes from `new`."""
    for successor in successors:
        for phi in successor.phis:
            phi.targets = [new if block is old else block for block in phi.targets]


def rewrite(function: Function, rule: Callable[[Builder, Instruction], Value | None]) -> None:
    """Offer each instruction but the terminators to `rule`, with a builder placed just before it.

    The rule returns None to keep the instruction, or the value that replaces it (any value, for
    one without a result). It may add blocks, if it leaves the builder in the one that carries on.
    """
    replacements: dict[Value, Value] = {}
    moved: list[tuple[Block, Block]] = []
    for block in function.blocks.copy():
        *body, terminator = block.instructions
        block.instructions = []
        builder = Builder(function, block)
        for instruction in body:
            builder.location = instruction.location
            result = rule(builder, instruction)
            if result is None:
                builder.block.instructions.append(instruction)
            elif result is not instruction:
                replacements[instruction] = result
                if isinstance(result, Instruction) and not result.name:
                    result.name = instruction.name
        builder.block.instructions.append(terminator)
        if builder.block is not block:
            moved.append((block, builder.block))
    for old, new in moved:
        rename_predecessor(new.successors, old, new)
    function.replace_uses(replacements)
