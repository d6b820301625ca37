"""Prints our IR for people to read, in dumps and in tests."""

from __future__ import annotations

from collections import Counter

from coclpy.compiler.ir.nodes import (
    Aggregate,
    Argument,
    Block,
    Constant,
    Function,
    Global,
    Instruction,
    Module,
    Undefined,
    Value,
)
from coclpy.compiler.ir.types import F32, F64, I1, VOID, Int


class _Names:
    """Gives each value and block of a function its own name."""

    def __init__(self, function: Function) -> None:
        self._names: dict[Value | Block, str] = {}
        self._uses: Counter[str] = Counter()
        for argument in function.arguments:
            self.of(argument)
        for block in function.blocks:
            self.of(block)
            for instruction in block.instructions:
                if instruction.type != VOID:
                    self.of(instruction)

    def of(self, thing: Value | Block) -> str:
        if thing not in self._names:
            stem = thing.name or ("block" if isinstance(thing, Block) else "")
            count = self._uses[stem]
            self._uses[stem] += 1
            self._names[thing] = str(count) if not stem else f"{stem}'{count}" if count else stem
        return self._names[thing]

    def operand(self, value: Value) -> str:
        match value:
            case Constant():
                return _format_constant(value)
            case Undefined():
                return f"{value.type} undefined"
            case Aggregate():
                return "{" + ", ".join(map(self.operand, value.elements)) + "}"
            case Global() | Function():
                return f"@{value.name}"
        return f"%{self.of(value)}"


def _format_constant(value: Constant) -> str:
    if value.type == I1:
        return "true" if value.bits else "false"
    if value.type in (F32, F64):
        return f"{value.type} {value.real}"
    return f"{value.type} {value.signed if isinstance(value.type, Int) else hex(value.bits)}"


def _format_instruction(instruction: Instruction, names: _Names) -> str:
    operands = [names.operand(each) for each in instruction.operands]
    targets = [names.of(each) for each in instruction.targets]
    if instruction.op == "phi":
        parts = [f"[{block}: {value}]" for block, value in zip(targets, operands, strict=False)]
    else:
        parts = operands + targets
    parts += [f"{key} {n}" for key in ("size", "align") if (n := getattr(instruction, key))]
    detail = instruction.detail
    if instruction.op == "asm":
        detail = f"{detail!r} {instruction.constraints!r}"
    words = [instruction.op, *sorted(instruction.flags), detail, ", ".join(parts)]
    result = "" if instruction.type == VOID else f"%{names.of(instruction)}: {instruction.type} = "
    return result + " ".join(filter(None, words))


def _format_argument(argument: Argument, names: _Names) -> str:
    copy = f" by value {argument.by_value}" if argument.by_value else ""
    return f"%{names.of(argument)}: {argument.type}{' restrict' * argument.is_restrict}{copy}"


def format_function(function: Function) -> str:
    names = _Names(function)
    arguments = ", ".join(_format_argument(each, names) for each in function.arguments)
    kind = "kernel" if function.is_kernel else "function"
    lines = [f"{kind} @{function.name}({arguments}) -> {function.return_type}"]
    for block in function.blocks:
        lines.append(f"{names.of(block)}:")
        location = None
        for instruction in block.instructions:
            is_new_line = instruction.location and instruction.location != location
            location = instruction.location or location
            remark = f"  ; line {location.line}" if location and is_new_line else ""
            lines.append(f"  {_format_instruction(instruction, names)}{remark}")
    return "\n".join(lines) + "\n"


def format_module(module: Module) -> str:
    variables = "".join(
        f"{each.space.value} @{each.name}, size {each.size}, align {each.align}\n"
        for each in module.globals.values()
    )
    functions = [format_function(each) for each in module.functions.values() if each.blocks]
    return "\n".join(filter(None, [variables, *functions]))
