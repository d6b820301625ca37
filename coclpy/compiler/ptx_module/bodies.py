"""Writes one PTX function as LLVM text.

Registers are stack slots, and branches, calls and parameters are LLVM's own, so that its optimiser
can see through them. Every other instruction becomes an asm statement.
"""

from __future__ import annotations

import re
import struct
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

from coclpy.compiler.passes.ptx.kinds import KINDS
from coclpy.compiler.passes.ptx.opcodes import FAMILIES, find_opcode
from coclpy.compiler.passes.ptx.special import CLOCKS, SPECIAL_REGISTERS
from coclpy.compiler.passes.ptx.statement import MAX_NESTING
from coclpy.compiler.passes.ptx.syntax import (
    Address,
    Command,
    Group,
    Name,
    Operand,
    PtxError,
    parse,
)
from coclpy.compiler.ptx_module.reader import NAME, Routine, Variable, declared, is_declaration
from coclpy.compiler.ptx_module.symbols import Symbols, quoted

_GUARDED = re.compile(rf"(?:@\s*(!?)\s*({NAME})\s+)?([a-z]\w*(?:\s*\.[\w:]+)*+)\s*(.*)", re.DOTALL)
_CALL = re.compile(rf"(?:\(([^()]*)\)\s*,\s*)?({NAME})\s*(?:,\s*\(([^()]*)\))?\s*(?:,\s*{NAME})?")
_WORD = re.compile(rf"(?<![\w.$])({NAME})((?:\.\w+)?)")
_FIRST_OPERAND = re.compile(r"\{[^{}]*\}|[^,]*")
_NO_RESULT = re.compile(r"bar(rier)?\.(?!.*\bred\b)|nanosleep|cp\.")
_CARRIES = {"cc", "addc", "subc", "madc"}
_WITH_EFFECTS = ("Memory", "Barriers and control", "Warps", "Matrices")
_ARITHMETIC = {row for name, rows in FAMILIES.items() if name not in _WITH_EFFECTS for row in rows}
# The parameters that the passes expect as pointers.
POINTERS = {"vprintf": (0, 1), "__assertfail": (0, 1, 3)}


class _Slot(NamedTuple):
    variable: Variable
    address: str


def value_type(variable: Variable) -> str:
    """Every scalar is an integer, since a caller and its callee may name different types."""
    return f"i{variable.kind.bits}" if variable.count is None else f"[{variable.size} x i8]"


def parameter_type(variable: Variable) -> str:
    by_value = f"ptr byval({value_type(variable)}) align {variable.align}"
    return value_type(variable) if variable.count is None else by_value


class BodyWriter:
    """`locate` gives the debug node of a line. After an error, `line` is where it was."""

    def __init__(self, routine: Routine, symbols: Symbols, locate: Callable[[int], str]) -> None:
        self.routine, self.symbols, self.locate = routine, symbols, locate
        self.line = routine.line
        self._slots: list[str] = []
        self._code: list[str] = []
        self._scopes: list[dict[str, _Slot]] = [{}]
        self._ranges: list[dict[str, Variable]] = [{}]
        self._labels: dict[tuple[tuple[int, ...], str], int] = {}
        self._scope: tuple[int, ...] = ()
        self._count = 0

    def write(self) -> str:
        for variable in self.routine.results:
            self._declare(variable)
        for number, variable in enumerate(self.routine.parameters):
            if variable.count is None:
                self._store(f"%p{number}", self._declare(variable))
            else:
                self._scopes[0][variable.name] = _Slot(variable, f"%p{number}")
        for index, text in self._statements():
            label = self._scope, text[:-1].strip()
            if text.endswith(":") and self._labels.setdefault(label, index) != index:
                raise PtxError(f"a second label {text[:-1]}")
        for index, text in self._statements():
            self._statement(index, text)
        self._return()
        return "\n".join([*self._slots, *self._code, "  unreachable"])

    def _statements(self) -> Iterator[tuple[int, str]]:
        self._scope = ()
        for index, (line, text) in enumerate(self.routine.body[:-1]):
            self.line = line
            self._scope = {"{": (*self._scope, index), "}": self._scope[:-1]}.get(text, self._scope)
            if len(self._scope) > MAX_NESTING:
                raise PtxError(f"braces nested over {MAX_NESTING} deep")
            yield index, text

    def _statement(self, index: int, text: str) -> None:
        if text == "{":
            self._scopes.append({})
            self._ranges.append({})
        elif text == "}":
            del self._scopes[-1], self._ranges[-1]
        elif text.endswith(":"):
            self._end_block(f"br label %l{index}", f"l{index}")
        elif is_declaration(text):
            for variable in declared(text):
                if variable.numbered is None:
                    self._declare(variable)
                else:
                    self._ranges[-1][variable.name] = variable
        elif text and not text.startswith((".callprototype", ".calltargets", ".branchtargets")):
            self._guarded(text)

    def _guarded(self, text: str) -> None:
        if not (found := _GUARDED.fullmatch(text)):
            raise PtxError(f"the statement {text[:60]!r}")
        inverted, guard, opcode, operands = found.groups("")
        after = self._fresh()
        if guard:
            arms = [inside := self._fresh(), after][:: -1 if inverted else 1]
            test = self._read(guard, "i1")
            self._end_block(f"br i1 {test}, label %{arms[0]}, label %{arms[1]}", inside)
        match opcode.replace(".uni", "").split("."):
            case ["bra"]:
                self._end_block(f"br label %l{self._label(operands)}")
            case ["brx", "idx"]:
                self._switch(*(each.strip() for each in operands.partition(",")[::2]))
            case ["ret"]:
                self._return()
            case ["call"]:
                self._call(operands)
            case _:
                self._instruction(opcode, operands)
        if guard:
            self._end_block(f"br label %{after}", after)

    def _instruction(self, opcode: str, operands: str) -> None:
        words = [word for word in re.split(r"\s*\.", opcode) if not word.startswith("param")]
        match parse(f"{'.'.join(words)} {operands};"):
            case (Command() as command,):
                row = find_opcode(command)
            case _:
                raise PtxError(f"the operands of {opcode}")
        if ".param" in opcode and words[0] in ("ld", "st") and self._move_parameter(command):
            return
        has_result = command.operands and isinstance(command.operands[0], Name | Group)
        first = (
            _FIRST_OPERAND.match(operands) if has_result and not _NO_RESULT.match(opcode) else None
        )
        split = first.end() if first else 0
        results: list[_Slot] = []
        inputs: list[str] = []

        def result(word: re.Match[str]) -> str:
            if word[0] == "_":
                return "_"
            results.append(self._register(word[1]))
            return f"${{{len(results) - 1}}}{word[2]}"

        def source(word: re.Match[str]) -> str:
            if word[0] in SPECIAL_REGISTERS or word[0] in CLOCKS:
                return word[0]
            inputs.append(self._typed_value(word[1]))
            return f"${{{len(results) + len(inputs) - 1}}}{word[2]}"

        text = (
            f"{command} {_WORD.sub(result, operands[:split])}{_WORD.sub(source, operands[split:])};"
        )
        is_pure = (
            row in _ARITHMETIC and _CARRIES.isdisjoint(words) and not re.search("%clock|%glo", text)
        )
        types = [value_type(each.variable) for each in results]
        made = self._asm(text, types, inputs, is_pure=is_pure)
        for number, slot in enumerate(results):
            whole = f"{{ {', '.join(types)} }} {made}"
            self._store(self._value(f"extractvalue {whole}, {number}") if types[1:] else made, slot)

    def _asm(self, text: str, types: list[str], inputs: list[str], *, is_pure: bool) -> str:
        type_ = f"{{ {', '.join(types)} }}" if types[1:] else "".join(types) or "void"
        constraints = ["=r"] * len(types) + ["r"] * len(inputs) + ["~{memory}"] * (not is_pure)
        effects = (
            ("", "memory(none) willreturn") if is_pure else ("sideeffect", "convergent nomerge")
        )
        code = f'{effects[0]} {quoted(text)}, "{",".join(constraints)}"({", ".join(inputs)})'
        call = f"call {type_} asm {code} nounwind {effects[1]}"
        return self._value(call) if types else self._emit(call)

    def _move_parameter(self, command: Command) -> bool:
        """False if the address is in a register."""
        values, address = command.operands[:2][:: 1 if command.words[0] == "ld" else -1]
        slot = self._find(address.base.text) if isinstance(address, Address) else None
        if not isinstance(address, Address) or not slot or slot.variable.space != "param":
            return False
        kind = next(KINDS[word] for word in command.words if word in KINDS)
        type_ = f"i{kind.bits}"
        for number, each in enumerate(values.elements if isinstance(values, Group) else [values]):
            offset = address.offset + number * kind.bits // 8
            if not 0 <= offset <= slot.variable.size - kind.bits // 8:
                raise PtxError(f"an access outside the parameter {address.base.text}")
            place = self._value(f"getelementptr i8, ptr {slot.address}, i64 {offset}")
            if command.words[0] == "st":
                self._emit(f"store {type_} {self._operand(each, kind.name)}, ptr {place}")
            elif each != Name("_"):
                target = self._register(each.text if isinstance(each, Name) else "")
                loaded = self._value(f"load {type_}, ptr {place}")
                wanted = value_type(target.variable)
                self._store(self._resize(loaded, type_, wanted, signed=kind.signed), target)
        return True

    def _operand(self, operand: Operand, kind: str) -> str:
        type_ = f"i{KINDS[kind].bits}"
        if isinstance(operand, Name):
            return self._read(operand.text, type_)
        if isinstance(operand, Group | Address):
            raise PtxError("an address or a group where a value belongs")
        if kind[0] != "f":
            return str(
                int(operand.value if operand.bits is None else operand.bits) % 2 ** KINDS[kind].bits
            )
        literal = "0d" + struct.pack(">d", operand.value).hex()
        return self._asm(f"mov.{kind} $0, {literal};", [type_], [], is_pure=True)

    def _call(self, operands: str) -> None:
        if not (found := _CALL.fullmatch(operands)):
            raise PtxError("the operands of call")
        results, (name,), given = (re.findall(r"[^,\s]+", each) for each in found.groups(""))
        arguments = []
        for number, each in enumerate(given):
            variable, address = self._known(each)
            if number in POINTERS.get(name, ()):
                arguments.append(f"ptr {self._pointer_in(each)}")
            else:
                value = (
                    address
                    if variable.count is not None
                    else self._read(each, value_type(variable))
                )
                arguments.append(f"{parameter_type(variable)} {value}")
        callee = (
            self._pointer_in(name) if self._find(name) else self._typed_value(name)[len("ptr ") :]
        )
        result = self._known(results[0]) if results else None
        returned = value_type(result.variable) if result else "void"
        call = f"call {returned} {callee}({', '.join(arguments)})"
        if result:
            self._store(self._value(f"{call} convergent"), result)
        else:
            self._emit(f"{call} convergent")

    def _switch(self, index: str, table: str) -> None:
        listed = self.routine.body[self._label(table) + 1].text.removeprefix(".branchtargets")
        targets = [f"label %l{self._label(each.strip())}" for each in listed.split(",")]
        cases = " ".join(f"i32 {number}, {target}" for number, target in enumerate(targets))
        self._end_block(f"switch i32 {self._read(index, 'i32')}, {targets[0]} [{cases}]")

    def _return(self) -> None:
        slots = [self._scopes[0][each.name] for each in self.routine.results]
        self._end_block(f"ret {self._load(slots[0]) if slots else 'void'}")

    def _declare(self, variable: Variable, depth: int = -1) -> _Slot:
        if variable.space in ("reg", "param", "local"):
            address = f"%{self._fresh()}"
            self._slots.append(
                f"  {address} = alloca {value_type(variable)}, align {variable.align}"
            )
        else:
            prefix = "" if variable.linkage == "extern" else f"{self.routine.name}.{self._fresh()}."
            address = self.symbols.define(variable, prefix)
        self._scopes[depth][variable.name] = slot = _Slot(variable, address)
        if variable.space == "reg":
            self._slots.append(f"  store {value_type(variable)} 0, ptr {address}")
        return slot

    def _find(self, name: str) -> _Slot | None:
        stem = name.rstrip("0123456789")
        for depth in range(len(self._scopes) - 1, -1, -1):
            if name in self._scopes[depth]:
                return self._scopes[depth][name]
            found = self._ranges[depth].get(stem)
            if (
                found
                and 0 < len(name) - len(stem) < 10
                and int(name[len(stem) :]) < (found.numbered or 0)
            ):
                return self._declare(replace(found, name=name), depth)
        return None

    def _known(self, name: str) -> _Slot:
        if not (slot := self._find(name)):
            raise PtxError(f"the undeclared name {name[:60]}")
        return slot

    def _register(self, name: str) -> _Slot:
        if (slot := self._known(name)).variable.space != "reg":
            raise PtxError(f"a result in {name}, which is no register,")
        return slot

    def _label(self, name: str) -> int:
        for depth in range(len(self._scope), -1, -1):
            if (self._scope[:depth], name) in self._labels:
                return self._labels[self._scope[:depth], name]
        raise PtxError(f"a branch to {name[:60]}, which is no label,")

    def _typed_value(self, name: str) -> str:
        """A register's contents, or the address of anything else."""
        if name in self.symbols.addresses and not self._find(name):
            return f"ptr {self.symbols.addresses[name]}"
        slot = self._known(name)
        return self._load(slot) if slot.variable.space == "reg" else f"ptr {slot.address}"

    def _pointer_in(self, name: str) -> str:
        return self._value(f"inttoptr i64 {self._read(name, 'i64')} to ptr")

    def _read(self, name: str, wanted: str) -> str:
        if (slot := self._known(name)).variable.count is not None:
            raise PtxError(f"the array {name} where a value belongs")
        type_, value = self._load(slot).split()
        return self._resize(value, type_, wanted)

    def _resize(self, value: str, type_: str, wanted: str, *, signed: bool = False) -> str:
        cast = "trunc" if int(type_[1:]) > int(wanted[1:]) else "sext" if signed else "zext"
        return value if type_ == wanted else self._value(f"{cast} {type_} {value} to {wanted}")

    def _load(self, slot: _Slot) -> str:
        type_ = value_type(slot.variable)
        return f"{type_} {self._value(f'load {type_}, ptr {slot.address}')}"

    def _store(self, value: str, slot: _Slot) -> None:
        self._emit(f"store {value_type(slot.variable)} {value}, ptr {slot.address}")

    def _end_block(self, terminator: str, following: str = "") -> None:
        self._emit(terminator)
        self._code.append(f"{following or self._fresh()}:")

    def _value(self, text: str) -> str:
        name = f"%{self._fresh()}"
        self._emit(f"{name} = {text}")
        return name

    def _emit(self, text: str) -> str:
        self._code.append(f"  {text}, !dbg {self.locate(self.line)}")
        return ""

    def _fresh(self) -> str:
        self._count += 1
        return f"v{self._count}"
