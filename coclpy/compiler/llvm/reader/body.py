"""Builds the blocks of one function from its lines."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from coclpy.compiler.ir.builder import Builder, add_incoming
from coclpy.compiler.ir.nodes import (
    TERMINATORS,
    Aggregate,
    Block,
    Constant,
    Function,
    Global,
    Instruction,
    Value,
    constant,
)
from coclpy.compiler.ir.types import I1, I8, I64, PTR, VOID, Array, Int, Struct, Type, Vector
from coclpy.compiler.llvm.reader.constants import literal, member_at, members
from coclpy.compiler.llvm.reader.metadata import DebugInfo
from coclpy.compiler.llvm.reader.names import value_name
from coclpy.compiler.llvm.reader.syntax import (
    Elements,
    LineReader,
    Local,
    Numbers,
    Operand,
    Splat,
    Statement,
    Symbol,
    Unreadable,
)
from coclpy.support.errors import Location

_LABEL = re.compile(r'([-\w.$]+|"[^"]*"):')
_ATTACHMENTS = re.compile(r"(?:, ![\w.]+ !\d+)+$")
_IGNORED_CALLS = re.compile(
    r"call [^@]*@llvm\.(?:lifetime\.|assume\(|experimental\.noalias|invariant\.(?:start|end)|dbg\."
    r"|var\.annotation|donothing|sideeffect|prefetch|stackrestore|fake\.use)"
)
_RELEASES = frozenset({"release", "acq_rel", "seq_cst"})
_ACQUIRES = frozenset({"acquire", "acq_rel", "seq_cst"})

# The result's name, the shape, what fills its slots, and the metadata after it.
Line = tuple[str, Statement, Sequence[str], str]


@dataclass(eq=False, slots=True)
class _TextBlock:
    block: Block
    lines: list[Line] = field(default_factory=list)
    cases: list[Line] = field(default_factory=list)


def _label(label: int | Local, atoms: Sequence[str]) -> str:
    return atoms[label] if isinstance(label, int) else label.name


class BodyReader:
    """Reads blocks in an order where each value comes before its uses, and phis last."""

    def __init__(
        self,
        function: Function,
        arguments: dict[str, Value],
        lines: LineReader,
        debug: DebugInfo,
        lookup: Callable[[str], Global | Function],
    ) -> None:
        self._function = function
        self._values = arguments
        self._lines = lines
        self._debug = debug
        self._lookup = lookup
        self._blocks: dict[str, _TextBlock] = {}
        self._phis: list[tuple[Instruction, Block, Statement, Sequence[str]]] = []
        self._allocas: list[Instruction] = []
        self._builder = Builder(function, Block(), function.location)

    @property
    def location(self) -> Location | None:
        """The line being read, for errors."""
        return self._builder.location

    def read(self, body: str) -> None:
        self._scan(body)
        order = self._reverse_postorder()
        self._function.blocks = [each.block for each in order]
        for each in order:
            self._build_block(each)
        for phi, block, statement, atoms in self._phis:
            self._complete_phi(phi, block, statement, atoms)
        order[0].block.instructions[:0] = self._allocas

    def _scan(self, body: str) -> None:
        # An entry block without a label takes the number after the unnamed arguments.
        label = f"%{sum(name[1:].isdigit() for name in self._values)}"
        current = None
        for line in body.split("\n"):
            if line.startswith("  "):
                if current is None:
                    name = "" if label[1:].isdigit() else label[1:].strip('"')
                    current = self._blocks[label] = _TextBlock(Block(name))
                if line[2] not in " ]":
                    self._scan_instruction(current.lines, line[2:].removesuffix(" ["))
                elif line.startswith("    i"):
                    self._scan_instruction(current.cases, f"case {line[4:]}")
                elif line[2] == "]":
                    current.lines[-1] = (*current.lines[-1][:3], line[3:])
            elif match := _LABEL.match(line):
                label, current = f"%{match[1]}", None

    def _scan_instruction(self, lines: list[Line], text: str) -> None:
        if "@llvm." in text and _IGNORED_CALLS.search(text):
            return
        name = attachments = ""
        if text[0] == "%":
            name, _, text = text.partition(" = ")
        if (cut := text.find(", !")) >= 0:
            if '"' in text:
                match = _ATTACHMENTS.search(text)
                cut = match.start() if match else len(text)
            text, attachments = text[:cut], text[cut:]
        try:
            lines.append((name, *self._lines.statement(text), attachments))
        except Unreadable:
            self._locate(attachments)
            raise

    def _locate(self, attachments: str) -> None:
        if attachments.startswith(", !dbg !"):
            node = attachments[8:].partition(",")[0]
            self._builder.location = self._debug.location(node) or self._builder.location

    def _successors(self, source: _TextBlock) -> list[_TextBlock]:
        if source.lines[-1][1].op not in TERMINATORS:
            raise Unreadable("a block with no end")
        return [
            self._blocks[_label(label, atoms)]
            for _, statement, atoms, _ in (source.lines[-1], *source.cases)
            for label in statement.labels
        ]

    def _reverse_postorder(self) -> list[_TextBlock]:
        entry = next(iter(self._blocks.values()))
        seen, order = {entry}, []
        stack = [(entry, self._successors(entry))]
        while stack:
            block, pending = stack[-1]
            if not pending:
                order.append(block)
                stack.pop()
            elif (successor := pending.pop()) not in seen:
                seen.add(successor)
                stack.append((successor, self._successors(successor)))
        return order[::-1]

    def _build_block(self, source: _TextBlock) -> None:
        self._builder.block = source.block
        for name, statement, atoms, attachments in source.lines:
            self._locate(attachments)
            value = self._build(statement, atoms)
            if isinstance(value, Instruction):
                if name and not value.name:
                    value.name = value_name(name)
                if "!invariant.load" in attachments:
                    value.flags |= {"invariant"}
            self._values[name] = value
        terminator = source.block.terminator
        terminator.targets = [each.block for each in self._successors(source)]
        loop = source.lines[-1][3].partition("!llvm.loop !")[2].partition(",")[0]
        if loop and self._debug.is_left_to_unroll(loop):
            terminator.flags |= {"unroll"}
        for _, statement, atoms, _ in source.cases:
            terminator.operands.append(self._value(statement.operands[0], atoms))

    def _complete_phi(
        self, phi: Instruction, block: Block, statement: Statement, atoms: Sequence[str]
    ) -> None:
        self._builder.location = phi.location
        incoming = zip(statement.labels, statement.operands, strict=True)
        for label, operand in {_label(label, atoms): each for label, each in incoming}.items():
            source = self._blocks[label].block
            if source.instructions:
                # A constant expression becomes instructions at the end of the predecessor.
                terminator = source.instructions.pop()
                self._builder.block = source
                add_incoming(phi, source, self._value(operand, atoms))
                source.instructions.append(terminator)
        if not phi.targets:
            raise Unreadable(f"a phi without predecessors in {block.name}")

    def _value(self, operand: Operand, atoms: Sequence[str]) -> Value:
        type_, value, _ = operand
        if isinstance(value, int):
            atom = atoms[value]
            return self._values[atom] if atom[0] == "%" else literal(type_, atom)
        match value:
            case str():
                return literal(type_, value)
            case Symbol(name):
                return self._lookup(name)
            case Local(name):
                return self._values[name]
            case Statement():
                return self._build(value, atoms)
            case Elements(operands):
                return Aggregate(type_, [self._value(each, atoms) for each in operands])
            case Splat(each):
                return Aggregate(type_, [self._value(each, atoms)] * len(members(type_)))
            case Numbers(texts):
                return Aggregate(type_, [literal(member_at(type_, 0)[0], text) for text in texts])
            case bytes():
                return Aggregate(type_, [Constant(I8, byte) for byte in value])

    def _build(self, statement: Statement, atoms: Sequence[str]) -> Value:
        if statement.op == "phi":
            phi = self._builder.emit("phi", statement.type)
            self._phis.append((phi, self._builder.block, statement, atoms))
            return phi
        operands = [self._value(operand, atoms) for operand in statement.operands]
        return _SPECIAL.get(statement.op, BodyReader._plain)(self, statement, operands)

    def _plain(self, statement: Statement, operands: list[Value]) -> Instruction:
        builder = self._builder
        instruction = Instruction(
            statement.type,
            statement.op,
            operands,
            [],
            statement.detail,
            statement.flags,
            0,
            statement.align,
            statement.constraints,
            builder.location,
        )
        if statement.detail.startswith(("llvm.memcpy.", "llvm.memmove.")):
            instruction.size = max(statement.operands[1].align, 1)
        builder.block.instructions.append(instruction)
        return instruction

    def _same_pointer(self, _: Statement, operands: list[Value]) -> Value:
        return operands[0]

    def _address(self, statement: Statement, operands: list[Value]) -> Value:
        pointer, *indices = operands
        if any(isinstance(each.type, Vector) for each in operands):
            raise Unreadable("a vector of addresses")
        if not all(isinstance(each.type, Int) for each in indices):
            raise Unreadable("an index that is not an integer")
        type_: Type = Array(statement.subject, 0)
        total = 0
        for index in indices:
            type_, offset = member_at(type_, index.signed if isinstance(index, Constant) else 0)
            total += offset
            if not isinstance(index, Constant) and type_.size:
                wide = self._builder.resize(index, I64, signed=True)
                pointer = self._builder.offset(pointer, wide, type_.size)
        return self._builder.offset(pointer, total)

    def _alloca(self, statement: Statement, operands: list[Value]) -> Value:
        count = operands[0] if operands else constant(I64, 1)
        if not isinstance(count, Constant):
            raise Unreadable("a local array whose size is only known at run time")
        alloca = Instruction(PTR, "alloca", [], align=statement.align, location=self.location)
        alloca.size = max(statement.subject.size * count.bits, 1)
        self._allocas.append(alloca)
        return alloca

    def _call(self, statement: Statement, operands: list[Value]) -> Value:
        if statement.detail.startswith("llvm."):
            return self._plain(statement, operands)
        callee = self._lookup(statement.detail)
        if not isinstance(callee, Function):
            raise Unreadable("a call to a variable")
        call = self._plain(statement, operands)
        call.detail = callee.name
        return call

    def _extract(self, statement: Statement, operands: list[Value]) -> Value:
        result = self._plain(statement, operands)
        for step in operands[1:]:
            result.type, _ = member_at(result.type, step.bits if isinstance(step, Constant) else 0)
        return result

    def _fence(self, statement: Statement, _: list[Value]) -> Value:
        if statement.scope == "singlethread":
            return constant(I1, 0)
        is_narrow = statement.scope in ("block", "workgroup", "wavefront")
        return self._builder.emit("fence", VOID, detail="block" if is_narrow else "device")

    def _access(self, statement: Statement, operands: list[Value]) -> Value:
        """Our accesses are all relaxed, so a stronger ordering becomes fences."""
        if not statement.ordering:
            return self._plain(statement, operands)
        if not _RELEASES.isdisjoint(statement.ordering):
            self._fence(statement, [])
        result = self._plain(statement, operands)
        if not _ACQUIRES.isdisjoint(statement.ordering):
            self._fence(statement, [])
        return result

    def _compare_exchange(self, statement: Statement, operands: list[Value]) -> Value:
        old = self._access(statement, operands)
        was_equal = self._builder.compare("eq", old, operands[1])
        return self._builder.emit("buildvector", Struct((old.type, I1)), old, was_equal)

    def _pointer_to_integer(self, statement: Statement, operands: list[Value]) -> Value:
        if not isinstance(statement.type, Int):
            return self._plain(statement, operands)
        return self._builder.resize(self._builder.emit("ptrtoint", I64, *operands), statement.type)

    def _integer_to_pointer(self, statement: Statement, operands: list[Value]) -> Value:
        if not isinstance(operands[0].type, Int):
            return self._plain(statement, operands)
        return self._builder.emit("inttoptr", PTR, self._builder.resize(operands[0], I64))


_SPECIAL: dict[str, Callable[[BodyReader, Statement, list[Value]], Value]] = {
    "addrspacecast": BodyReader._same_pointer,
    "getelementptr": BodyReader._address,
    "alloca": BodyReader._alloca,
    "call": BodyReader._call,
    "extractvalue": BodyReader._extract,
    "fence": BodyReader._fence,
    "load": BodyReader._access,
    "store": BodyReader._access,
    "atomicrmw": BodyReader._access,
    "cmpxchg": BodyReader._compare_exchange,
    "ptrtoint": BodyReader._pointer_to_integer,
    "inttoptr": BodyReader._integer_to_pointer,
}
