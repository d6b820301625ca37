"""Lowers one asm statement: binds its operands, then runs its text through the opcode table."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence

from coclpy.compiler.ir.builder import Builder, rewrite
from coclpy.compiler.ir.nodes import Block, Cell, Constant, Function, Instruction, Value, constant
from coclpy.compiler.ir.types import VOID, Int, Struct, Type
from coclpy.compiler.passes.calls.inline import remove_unreachable_blocks
from coclpy.compiler.passes.ptx.kinds import reinterpret
from coclpy.compiler.passes.ptx.opcodes import find_opcode
from coclpy.compiler.passes.ptx.operation import Operation
from coclpy.compiler.passes.ptx.registers import Registers, promote_cells
from coclpy.compiler.passes.ptx.skipped_values import compute_skipped_values
from coclpy.compiler.passes.ptx.syntax import (
    Brace,
    Command,
    Declaration,
    Group,
    Label,
    Name,
    PtxError,
    Statement,
    parse,
)
from coclpy.support.errors import UnsupportedError

_PLACEHOLDER = re.compile(r"\$(?:([0-9]{1,4})|\{([0-9]{1,4})(?::\w+)?\}|(\$)|\{:uid\})")
_IMMEDIATE = ("n", "i")
MAX_NESTING = 100
_ADVICE = "write it in CUDA C++, or with the PTX that docs/supported.md lists"

_Scope = tuple[int, ...]


def lower_statements(
    function: Function, as_asm: Callable[[Instruction], Instruction | None]
) -> None:
    """Replace each instruction for which `as_asm` gives a statement."""
    if not any(map(as_asm, function.instructions())):
        return
    registers = Registers()

    def lower(builder: Builder, instruction: Instruction) -> Value | None:
        if not (asm := as_asm(instruction)):
            return None
        try:
            outputs = _lower_statement(builder, asm, registers)
        except PtxError as error:
            raise UnsupportedError(
                f"{error} in inline PTX", _ADVICE, instruction.location
            ) from None
        if isinstance(asm.type, Struct):
            return builder.emit("buildvector", asm.type, *outputs)
        return outputs[0] if outputs else instruction

    # Flow order puts a declaration before the later statements that use it.
    remove_unreachable_blocks(function)
    rewrite(function, lower)
    for name, (_, location) in registers.awaited_labels.items():
        raise UnsupportedError(
            f"a branch to {name}, which is no label in inline PTX", _ADVICE, location
        )
    remove_unreachable_blocks(function)
    promote_cells(function)
    if registers.jumps_between_statements:
        compute_skipped_values(function)


def _lower_statement(builder: Builder, asm: Instruction, registers: Registers) -> list[Value]:
    """Emit the statement where the builder is, and give its outputs."""
    constraints = [each for each in asm.constraints.split(",") if each and each[0] != "~"]
    if any("*" in constraint for constraint in constraints):
        raise PtxError("a memory operand")
    outputs = [Cell(type_) for type_ in _output_types(asm.type)]
    inputs = list(zip(constraints[len(outputs) :], asm.operands, strict=True))
    immediates = {
        number: value.signed
        for number, (constraint, value) in enumerate(inputs, len(outputs))
        if constraint in _IMMEDIATE and isinstance(value, Constant) and isinstance(value.type, Int)
    }
    statements = parse(_substitute(asm.detail, immediates))
    if not statements and "~{memory}" in asm.constraints:
        # The driver's optimiser must respect this compiler barrier too.
        builder.emit("fence", VOID, detail="block")

    bound = registers.scopes[0]
    for number, cell in enumerate(outputs):
        bound[f"%{number}"] = cell
        registers.write(builder, cell, constant(cell.type, 0))
    written = set(_first_operands(statements))
    for number, (constraint, value) in enumerate(inputs, len(outputs)):
        name = f"%{number}"
        bound[name] = value
        if constraint.isdigit() or name in written:
            cell = outputs[int(constraint)] if constraint.isdigit() else Cell(value.type)
            bound[name] = cell
            registers.write(builder, cell, value)
    _run(builder, statements, registers)
    for number in range(len(constraints)):
        bound.pop(f"%{number}", None)
    return [reinterpret(builder, registers.read(builder, cell), cell.type) for cell in outputs]


def _output_types(result: Type) -> tuple[Type, ...]:
    if isinstance(result, Struct):
        return result.fields
    return () if result == VOID else (result,)


def _substitute(text: str, immediates: dict[int, int]) -> str:
    """Write operands as the source did. Constants become text, since they may be anywhere."""

    def replacement(match: re.Match[str]) -> str:
        digits = match[1] or match[2]
        if digits is None:
            return match[3] or "0"
        return str(immediates.get(int(digits), f"%{int(digits)}"))

    return _PLACEHOLDER.sub(replacement, text)


def _first_operands(statements: Sequence[Statement]) -> Iterator[str]:
    for statement in statements:
        if isinstance(statement, Command) and statement.operands:
            first = statement.operands[0]
            for each in first.elements if isinstance(first, Group) else (first,):
                if isinstance(each, Name):
                    yield each.text


def _with_scopes(statements: Sequence[Statement]) -> Iterator[tuple[_Scope, Statement]]:
    """A scope is the positions of the braces that are open."""
    scope: _Scope = ()
    for position, statement in enumerate(statements):
        if isinstance(statement, Brace):
            scope = (*scope, position) if statement.opens else scope[:-1]
            if len(scope) > MAX_NESTING:
                raise PtxError(f"braces nested over {MAX_NESTING} deep")
        yield scope, statement


def _run(builder: Builder, statements: Sequence[Statement], registers: Registers) -> None:
    labels: dict[tuple[_Scope, str], Block] = {}
    for scope, statement in _with_scopes(statements):
        if isinstance(statement, Label):
            if (scope, statement.name) in labels:
                raise PtxError(f"a second label {statement.name}")
            awaited = None if scope else registers.awaited_labels.pop(statement.name, None)
            block = awaited[0] if awaited else builder.new_block(statement.name)
            labels[scope, statement.name] = block
    for scope, statement in _with_scopes(statements):
        match statement:
            case Brace(opens=True):
                registers.scopes.append({})
            case Brace():
                if len(registers.scopes) == 1:
                    raise PtxError("a } that closes nothing")
                registers.close_scope()
            case Declaration():
                registers.declare(builder, statement)
            case Label():
                builder.jump(labels[scope, statement.name])
                builder.block = labels[scope, statement.name]
                registers.labels[len(registers.scopes), statement.name] = builder.block
            case Command(words=("bra",) | ("bra", "uni"), operands=(Name() as target,)):
                block = _find(labels, scope, target.text) or registers.label(builder, target.text)
                _branch(Operation(builder, registers, statement), block)
            case Command():
                _execute(Operation(builder, registers, statement))


def _find(labels: dict[tuple[_Scope, str], Block], scope: _Scope, name: str) -> Block | None:
    for depth in range(len(scope), -1, -1):
        if (scope[:depth], name) in labels:
            return labels[scope[:depth], name]
    return None


def _branch(op: Operation, target: Block) -> None:
    after = op.builder.new_block()
    if op.command.guard:
        op.builder.branch(op.predicate(op.command.guard).value, target, after)
    else:
        op.builder.jump(target)
    op.builder.block = after


def _execute(op: Operation) -> None:
    opcode, builder = find_opcode(op.command), op.builder
    guard = op.predicate(op.command.guard).value if op.command.guard else None
    if guard is None or opcode.is_pure:
        op.guard = guard
        opcode.lower(op)
        return
    guarded, after = builder.new_block("guarded"), builder.new_block()
    builder.branch(guard, guarded, after)
    builder.block = guarded
    opcode.lower(op)
    builder.jump(after)
    builder.block = after
