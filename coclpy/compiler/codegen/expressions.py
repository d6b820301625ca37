"""Prints values: names, memory accesses, calls, and through `arithmetic` the rest."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache

from coclpy.compiler.analysis.effects import accessed_type, space_of
from coclpy.compiler.codegen import syntax
from coclpy.compiler.codegen.arithmetic import arithmetic
from coclpy.compiler.codegen.c_types import CTypes
from coclpy.compiler.codegen.syntax import ATOM, LOGIC, SHIFT, TERNARY, UNARY, Expression, convert
from coclpy.compiler.intrinsics import table
from coclpy.compiler.intrinsics.row import Effect
from coclpy.compiler.ir.nodes import Cell, Constant, Instruction, Text, Undefined, Value
from coclpy.compiler.ir.types import F32, I1, I32, I64, Float, Int, Pointer, Space, Type, Vector

_COMPONENTS = "xyzw"
_PLAIN_ATOMICS = ("add", "sub", "and", "or", "xor", "xchg")
_GLOBAL_WORDS = {"__global int *": "int", "__global uint *": "uint"}


class Expressions:
    """`variable` gives the name of a value that is not in `inlined`, and notes that it was used."""

    def __init__(
        self,
        types: CTypes,
        inlined: set[Value],
        variable: Callable[[Value], Expression],
        function_names: dict[str, str],
    ) -> None:
        self.types = types
        self.inlined = inlined
        self.variable = variable
        self.function_names = function_names
        self._literals: dict[Constant, Expression] = {}

    def of(self, value: Value) -> Expression:
        if isinstance(value, Constant):
            if value not in self._literals:
                self._literals[value] = self.literal(value)
            return self._literals[value]
        if isinstance(value, Undefined):
            return self.literal(Constant(value.type, 0))
        if isinstance(value, Instruction) and value in self.inlined:
            return self.compute(value)
        return self.variable(value)

    def literal(self, value: Constant) -> Expression:
        name = self.types.name(value.type, is_signed=value.type in (I32, I64))
        if isinstance(value, Text):
            return Expression(syntax.string_literal(value.text), "text")
        if isinstance(value.type, Int):
            return syntax.integer_literal(value, name)
        if isinstance(value.type, Float):
            return syntax.float_literal(value, name)
        return Expression("0", "void *") if name == "void" else Expression(f"({name})(0)", name)

    def assigned(self, value: Value, type_: str) -> Expression:
        """`value` where C converts it to `type_` by itself."""
        found = self.of(value)
        return convert(found, type_.removeprefix("any_")) if found.literal else found

    def compute(self, instruction: Instruction) -> Expression:
        operands = instruction.operands
        match instruction.op:
            case "load" if "volatile" in instruction.flags and _is_global(operands[0]):
                return self._volatile_load(instruction)
            case "load":
                return self.place(instruction)
            case "get":
                return self.cell(operands[0])
            case "ptradd":
                return self._offset(instruction)
            case "call":
                return self._call(instruction)
            case "select":
                return self._select(instruction)
            case "atomicrmw" | "cmpxchg":
                return self._atomic(instruction)
            case "fence":
                return syntax.call(f"cuda_fence_{instruction.detail}", "void")
            case "inttoptr" | "ptrtoint":
                return self._address_cast(instruction)
            case "extractelement" | "buildvector":
                return self._vector(instruction)
        result = self.types.of(instruction)
        return arithmetic(instruction, [self.of(operand) for operand in operands], result)

    def cell(self, cell: Value) -> Expression:
        assert isinstance(cell, Cell)
        name = self.variable(cell)
        return name._replace(text=f"{name.text}[SLOT]") if cell.is_per_thread else name

    def place(self, access: Instruction) -> Expression:
        """The memory that a load or store names."""
        pointer, type_ = access.operands[0], accessed_type(access)
        family = self.types.family(pointer)
        is_volatile = "volatile" in access.flags
        if type_ != family.element or is_volatile or isinstance(pointer, Constant | Undefined):
            element = self.types.stored(type_, space_of(pointer))
            cast = f"{'volatile ' * is_volatile}{self.types.qualifier(pointer)}{element} *"
            return syntax.prefix("*", convert(self.of(pointer), cast), self.types.name(type_))
        name = self.types.name(type_, is_signed=family.is_signed)
        if isinstance(pointer, Instruction) and pointer in self.inlined and pointer.op == "ptradd":
            index = self._index(pointer, type_)
            if index:
                return Expression(f"{self._base(pointer).within(ATOM)}[{index.text}]", name)
        return syntax.prefix("*", self.of(pointer), name)

    def _volatile_load(self, load: Instruction) -> Expression:
        macro = "VOLATILE_WORD" if load.type in (I32, F32) else "VOLATILE_LOAD"
        type_ = self.types.name(load.type)
        return syntax.call(macro, type_, Expression(type_, ""), self.of(load.operands[0]))

    def _base(self, offset: Instruction) -> Expression:
        return convert(self.of(offset.operands[0]), self.types.of(offset))

    def _index(self, offset: Instruction, element: Type | None) -> Expression | None:
        """The offset counted in elements, or in bytes for None. None if it is no whole number."""
        index, unit = offset.operands[1], element.size if element else 1
        if isinstance(index, Constant):
            count, rest = divmod(index.signed * offset.size, unit)
            return None if rest else Expression(str(count), "long", UNARY if count < 0 else ATOM)
        factor, rest = divmod(offset.size, unit)
        if rest:
            return None
        if factor != 1:
            steps = convert(self.of(index), "long")
            return syntax.binary(steps, "*", Expression(str(factor), "long"), "long")
        if (
            isinstance(index, Instruction)
            and index in self.inlined
            and index.op in ("sext", "zext")
        ):
            narrow = index.operands[0]
            if narrow.type == I32 and "nneg" in index.flags:
                return self.of(narrow)
            if narrow.type == I32:
                return convert(self.of(narrow), "int" if index.op == "sext" else "uint")
        return convert(self.of(index), "long")

    def _offset(self, offset: Instruction) -> Expression:
        type_ = self.types.of(offset)
        index = self._index(offset, self.types.family(offset).element)
        if index:
            return syntax.binary(self._base(offset), "+", index, type_)
        index, bytes_type = self._index(offset, None), f"{self.types.qualifier(offset)}uchar *"
        assert index
        base = convert(self.of(offset.operands[0]), bytes_type)
        return convert(syntax.binary(base, "+", index, bytes_type), type_)

    def _address_cast(self, cast: Instruction) -> Expression:
        value, type_ = self.of(cast.operands[0]), self.types.of(cast)
        if cast.op == "ptrtoint":
            return syntax.call("global_address", "ulong", value)
        value = syntax.call("global_pointer", "__global uchar *", convert(value, "ulong"))
        return convert(value, type_)

    def _select(self, select: Instruction) -> Expression:
        condition, if_true, if_false = map(self.of, select.operands)
        if select.type == I1 and if_false.text == "false":
            return syntax.binary(condition, "&&", if_true, "bool")
        if select.type == I1 and if_true.text == "true":
            return syntax.binary(condition, "||", if_false, "bool")
        type_ = if_false.type if if_true.literal else if_true.type
        type_ = self.types.of(select) if isinstance(select.type, Pointer) else type_
        arms = " : ".join(convert(arm, type_).within(SHIFT) for arm in (if_true, if_false))
        return Expression(f"{condition.within(LOGIC)} ? {arms}", type_, TERNARY)

    def _vector(self, instruction: Instruction) -> Expression:
        type_, operands = self.types.name(instruction.type), instruction.operands
        if isinstance(instruction.type, Vector):
            element = self.types.name(instruction.type.element)
            parts = ", ".join(convert(self.of(each), element).text for each in operands)
            return Expression(f"({type_})({parts})", type_, UNARY)
        assert isinstance(operands[1], Constant)
        component = _COMPONENTS[operands[1].bits]
        return Expression(f"{self.of(operands[0]).within(ATOM)}.{component}", type_)

    def _atomic(self, atomic: Instruction) -> Expression:
        pointer, type_ = atomic.operands[0], self.types.name(atomic.type)
        kind = f"{'f' if isinstance(atomic.type, Float) else 'u'}{atomic.type.size * 8}"
        operation = "cas" if atomic.op == "cmpxchg" else atomic.detail
        if operation in _PLAIN_ATOMICS and self.of(pointer).type in _GLOBAL_WORDS:
            element = _GLOBAL_WORDS[self.of(pointer).type]
            if atomic.type == I32:
                amount = self.assigned(atomic.operands[1], element)
                return syntax.call(f"atomic_{operation}", element, self.of(pointer), amount)
        arguments = [convert(self.of(pointer), f"{self.types.qualifier(pointer)}{type_} *")]
        arguments += [self.assigned(operand, type_) for operand in atomic.operands[1:]]
        name = f"cuda_atomic_{operation}_{kind}_{space_of(pointer).value}"
        if atomic.type.size == 8:
            arguments[-1] = Expression(f"{arguments[-1].text} AND_LOCKS", "")
        return syntax.call(name, type_, *arguments)

    def _call(self, call: Instruction) -> Expression:
        if call.detail in self.function_names:
            result = self.types.name(call.type)
            return syntax.call(
                self.function_names[call.detail], result, *map(self.of, call.operands)
            )
        row = table()[call.detail]
        form = row.form
        # Only pure forms may be overloads or operators, which depend on the sign of an operand.
        takes_either_sign = row.effect is not Effect.PURE
        arguments = [
            self._argument(operand, type_, _is_whole_argument(form, index), takes_either_sign)
            for index, (operand, type_) in enumerate(
                zip(call.operands, row.parameters, strict=False)
            )
        ]
        text = form.format(*arguments)
        if isinstance(call.type, Pointer):
            return convert(Expression(text, "void *"), self.types.of(call))
        result = self.types.name(call.type) if row.result == "double" else row.result
        value = Expression(text, result, UNARY if text[0] in "(-~!" else ATOM)
        is_narrow = isinstance(call.type, Int) and call.type.bits < 32
        return convert(value, self.types.name(call.type)) if is_narrow else value

    def _argument(self, operand: Value, type_: str, is_whole: bool, takes_either_sign: bool) -> str:
        value = self.of(operand)
        is_converted = takes_either_sign and (operand.type, type_) == (I32, "uint")
        if isinstance(operand.type, Int) and type_ != "text" and not is_converted:
            is_narrow_literal = value.literal and operand.type.bits < 32
            value = convert(
                value._replace(literal=None, type="") if is_narrow_literal else value, type_
            )
        return value.text if is_whole else value.within(ATOM)

    def cases(self, value: Value, cases: list[Value]) -> Expression:
        tested = self.of(value)
        tests = [
            syntax.binary(tested, "==", convert(self.of(case), tested.type), "bool").text
            for case in cases
        ]
        return Expression(" || ".join(tests), "bool", LOGIC)


def _is_global(pointer: Value) -> bool:
    return space_of(pointer) is Space.GLOBAL


@cache
def _is_whole_argument(form: str, index: int) -> bool:
    """Whether the operand needs no brackets: it is all of one argument of a real function."""
    before, _, after = form.partition(f"{{{index}}}")
    is_alone = before.rstrip().endswith(("(", ",")) and after.startswith((")", ","))
    return is_alone and f"{{{index}}}" not in after
