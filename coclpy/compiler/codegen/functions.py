"""Prints a whole function: its signature, its arrays and its body."""

from __future__ import annotations

import textwrap
from dataclasses import dataclass, field
from functools import lru_cache

from coclpy.bundle.manifest import FormKind
from coclpy.compiler.analysis.effects import is_meeting
from coclpy.compiler.codegen import syntax
from coclpy.compiler.codegen.c_types import CTypes, table_entries
from coclpy.compiler.codegen.names import Namer
from coclpy.compiler.codegen.statements import BodyPrinter
from coclpy.compiler.codegen.syntax import UNARY, Expression, declare
from coclpy.compiler.intrinsics.images import HAS_IMAGE
from coclpy.compiler.ir.nodes import (
    Argument,
    Cell,
    Function,
    Global,
    HiddenArgument,
    Instruction,
    Value,
)
from coclpy.compiler.ir.types import I1, I32, Int, Pointer, Space, Type, align_up, integer
from coclpy.compiler.lowered import LoweredForm, shared_layout
from coclpy.compiler.passes.memory.bind_arguments import argument_align
from coclpy.compiler.passes.memory.settle_arguments import is_for_helpers, passed_arguments
from coclpy.compiler.passes.memory.split_misaligned import PARAMETER_ALIGN


@dataclass
class Dialect:
    """What the functions of one program share."""

    line_directives: bool = False
    names: Namer = field(default_factory=Namer)
    function_names: dict[str, str] = field(default_factory=dict)


class FunctionPrinter:
    def __init__(self, function: Function, dialect: Dialect) -> None:
        self.function = function
        self.dialect = dialect
        self.types = CTypes(function)
        self.namer = Namer(dialect.names)
        self.declared: dict[Value, Expression] = {}
        self.before: list[str] = []
        self.prologue: list[str] = []

    def print(self, name: str) -> str:
        parameters = []
        for argument in self.function.arguments:
            self._name(argument, self.types.of(argument))
            parameters.append(declare(self.types.of(argument), self.declared[argument].text))
        result = self.types.name(self.function.return_type)
        return self._finish(f"{result} {name}({', '.join(parameters) or 'void'})")

    def _name(self, value: Value, type_: str, hint: str = "") -> str:
        name = self.namer.take(hint or value.name)
        self.declared[value] = Expression(name, type_)
        return name

    def _finish(self, signature: str) -> str:
        for value in self.types.users:
            if isinstance(value, Cell):
                self._declare_cell(value)
            elif isinstance(value, Instruction) and value.op == "alloca":
                self._declare_private(value)
        body = BodyPrinter(
            self.function,
            self.types,
            self.namer,
            self.declared,
            self.dialect.function_names,
            line_directives=self.dialect.line_directives,
        )
        prologue = [line if line[0] == "#" else f"    {line}" for line in self.prologue]
        return "\n".join([*self.before, signature, "{", *prologue, *body.lines(), "}", "", ""])

    def _array(self, pointer: Value, size: int, align: int) -> tuple[int, str]:
        """The element count, and the attribute that aligns the array."""
        unit = self.types.family(pointer).element.size
        attribute = f" __attribute__((aligned({align})))" if align > unit else ""
        return max(align_up(size, max(unit, align)) // unit, 1), attribute

    def _declare_private(self, alloca: Instruction) -> None:
        name = self._name(alloca, self.types.of(alloca))
        count, attribute = self._array(alloca, alloca.size, alloca.align)
        has_slots = "per_thread" in alloca.flags
        slots = "[SLOTS]" if has_slots else ""
        self.prologue.append(f"{self.types.element(alloca)} {name}{slots}[{count}]{attribute};")
        if has_slots:
            self.declared[alloca] = Expression(f"{name}[SLOT]", self.types.of(alloca))

    def _declare_cell(self, cell: Cell) -> None:
        type_ = self.types.of(cell)
        slots = "[SLOTS]" if cell.is_per_thread else ""
        name = self._name(cell, type_, cell.name or "kept")
        self.prologue.append(f"{declare(type_, name)}{slots};")


class KernelPrinter(FunctionPrinter):
    def __init__(self, form: LoweredForm, dialect: Dialect) -> None:
        super().__init__(form.function, dialect)
        self.form = form
        self.offsets, self.shared_bytes = shared_layout(form.function)
        # With `restrict` on memory written across a meeting point, PoCL and Intel went wrong.
        self.shares_writes = form.kind is FormKind.SEGMENTED or any(
            is_meeting(each)
            or each.op in ("fence", "atomicrmw", "cmpxchg")
            or "volatile" in each.flags
            for each in form.function.instructions()
        )

    def print(self, name: str) -> str:
        if self.form.exchange_rows is not None:
            self.prologue.append(f"DECLARE_EXCHANGE({self.form.exchange_rows});")
        passed = passed_arguments(self.function)
        lines = []
        for argument in self.function.arguments:
            if argument in passed:
                line = f"    {self._parameter(argument, passed.index(argument), name)},"
                lines += _unless_plain(line) if is_for_helpers(argument) else [line]
            elif not isinstance(argument, HiddenArgument):
                lines += ["#ifdef COCLPY_PLAIN", f"    {self._unused(argument, name)},", "#endif"]
        samples = any(each.detail == HAS_IMAGE for each in self.function.instructions())
        lines += _unless_plain(f"    uint8 launch SLAB_PARAMETERS{' IMAGE_PARAMETERS' * samples}")
        for value in self.types.users:
            if isinstance(value, Global):
                declare_it = self._declare_shared if value in self.offsets else self._declare_table
                declare_it(value)
        attributes = "WORK_GROUP_SIZE " + "NATIVE_WARPS " * (self.form.kind is FormKind.NATIVE)
        attributes += "WORK_ITEMS_MEET " * (self.form.kind is FormKind.SEGMENTED)
        if self.form.is_splittable:
            self.prologue.append("SKIP_SPARE_WORK_ITEMS;")
        return self._finish("\n".join([f"__kernel {attributes}void {name}(", *lines, ")"]))

    def _unused(self, argument: Argument, kernel_name: str) -> str:
        """A person passes every argument of the source."""
        if argument.by_value:
            return self._struct_parameter(argument, kernel_name)
        type_ = "__global const void *" if isinstance(argument.type, Pointer) else ""
        type_ = type_ or ("uchar" if argument.type == I1 else self.types.of(argument))
        return declare(type_, self.namer.take(argument.name or "unused"))

    def _parameter(self, argument: Argument, index: int, kernel_name: str) -> str:
        if argument.by_value:
            return self._struct_parameter(argument, kernel_name)
        if argument.type == Pointer(Space.SHARED):
            return self._dynamic_shared_parameter(argument)
        if isinstance(argument.type, Pointer) and self.types.family(argument).is_table:
            return self._table_parameter(argument, index)
        if isinstance(argument.type, Pointer):
            return self._pointer_parameter(argument)
        type_ = self.types.of(argument)
        name = self._name(argument, type_)
        if argument.type == I32:
            macro = f"COCLPY_ARGUMENT_{index}"
            self.prologue += [f"#ifdef {macro}", f"{name} = {macro};", "#endif"]
        if argument.type == I1:
            self.declared[argument] = Expression(f"(bool){name}", "bool", UNARY)
            return f"uchar {name}"
        return declare(type_, name)

    def _struct_parameter(self, argument: Argument, kernel_name: str) -> str:
        assert argument.by_value
        word = integer(8 * min(argument_align(argument), PARAMETER_ALIGN))
        count = max(argument.by_value.size // word.size, 1)
        name = self.namer.take(argument.name)
        struct = self.dialect.names.take(f"{kernel_name[:24]}.{name}")
        self.before.append(
            f"typedef struct {{ {self.types.name(word)} words[{count}]; }} {struct};"
        )
        type_ = self.types.of(argument)
        self.declared[argument] = Expression(f"({type_})&{name}", type_, UNARY)
        return f"{struct} {name}"

    def _dynamic_shared_parameter(self, argument: Argument) -> str:
        """Drivers align a local argument by its type, and CUDA code counts on 16 bytes."""
        type_ = self.types.of(argument)
        name = self._name(argument, type_)
        memory = self.namer.take(f"{name}_memory")
        start = f"DYNAMIC_SHARED({memory}, {align_up(self.shared_bytes, 256)})"
        self.prologue.append(f"DECLARE_DYNAMIC_SHARED({memory});")
        self.prologue.append(f"{declare(type_, name)} = ({type_}){start};")
        return f"__local uint4 *{memory}"

    def _pointer_parameter(self, argument: Argument) -> str:
        type_ = self.types.of(argument)
        if isinstance(argument, HiddenArgument) and is_for_helpers(argument):
            name = argument.kind.value
        else:
            name = self._name(argument, type_)
        qualifier = self._restrict(argument)
        element = type_.removeprefix("__global ").removesuffix(" *")
        self.prologue.insert(0, f"OPEN_POINTER({element}, {name});")
        return f"POINTER({element}, {qualifier}, {name})"

    def _table_parameter(self, argument: Argument, index: int) -> str:
        name, element = self._name(argument, self.types.of(argument)), self.types.element(argument)
        self.prologue.insert(0, f"OPEN_TABLE({element}, {name}, COCLPY_TABLE_{index});")
        return f"TABLE_POINTER({element}, {name})"

    def _restrict(self, argument: Argument) -> str:
        family = self.types.family(argument)
        is_ours = isinstance(argument, HiddenArgument) and not argument.variable
        if (family.is_written and self.shares_writes) or not family.accesses:
            return ""
        is_invariant = all("invariant" in access.flags for access in family.accesses)
        if argument.is_restrict or is_invariant:
            return "restrict"
        may_be_distinct = not self.form.follows_pointers and not is_ours
        return "IF_DISTINCT(restrict)" if may_be_distinct else ""

    def _declare_shared(self, variable: Global) -> None:
        hint = variable.source_name.rpartition("::")[2]
        name, element = (
            self._name(variable, self.types.of(variable), hint),
            self.types.element(variable),
        )
        count, _ = self._array(variable, variable.size, variable.align)
        align = max(variable.align, self.types.family(variable).element.size)
        fields = f"{element}, {name}, {count}, {align}, {self.offsets[variable]}"
        self.prologue.append(f"SHARED_ARRAY({fields});")

    def _declare_table(self, table: Global) -> None:
        name = self.namer.take(table.source_name.rpartition("::")[2] or "table")
        self.declared[table] = Expression(name, self.types.of(table))
        element, type_ = self.types.family(table).element, self.types.element(table)
        _, attribute = self._array(table, table.size, table.align)
        self.prologue.append(f"__constant {type_} {name}[]{attribute} = {{")
        self.prologue += _table_lines(table.initial, table.size, element, type_)
        self.prologue.append("};")


# Each form of each kernel that reads a table prints it.
@lru_cache(16)
def _table_lines(initial: bytes, size: int, element: Type, type_: str) -> list[str]:
    print_entry = syntax.integer_literal if isinstance(element, Int) else syntax.float_literal
    entries = table_entries(initial, size, element)
    text = ", ".join(print_entry(each, type_).text.replace(" ", "") for each in entries)
    return [f"    {line}" for line in textwrap.wrap(text, 90, break_on_hyphens=False)]


def _unless_plain(line: str) -> list[str]:
    return ["#ifndef COCLPY_PLAIN", line, "#endif"]
