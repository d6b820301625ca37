"""Turns one line of LLVM into a `Statement`, with lark.

Most lines differ only in their names and numbers. Those are cut out first and left as numbered
slots, so the grammar sees each shape of line once: `add i32 %a, 4` is read as `add i32 $0, $1`.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache
from itertools import accumulate
from typing import Any, NamedTuple

from lark import Lark, LarkError, Token, Transformer, v_args

from coclpy.compiler.ir.types import (
    BF16,
    F16,
    F32,
    F64,
    I1,
    I32,
    PTR,
    VOID,
    Array,
    Struct,
    Type,
    Vector,
)
from coclpy.compiler.ir.types import integer as integer_type
from coclpy.compiler.llvm.debug_nodes import unescape
from coclpy.compiler.llvm.outline import plain_name
from coclpy.support.grammars import load_grammar

MAX_INTEGER_BITS = 4096
MAX_VECTOR_LENGTH = 4096
MAX_NESTING = 500
_FLOATS = {"half": F16, "bfloat": BF16, "float": F32, "double": F64}
_KEPT_FLAGS = {"nsw", "nuw", "exact", "disjoint", "contract", "afn", "arcp", "nneg", "volatile"}
_STRING_OR_BRACKET = re.compile(r'"[^"]*"|([({<[])|([])}>])')


class Unreadable(Exception):
    """Text that we have no meaning for. The argument names it in a few words."""


class Local(NamedTuple):
    name: str


class Symbol(NamedTuple):
    name: str


class Elements(NamedTuple):
    """A constant array, struct or vector."""

    operands: Sequence[Operand]


class Splat(NamedTuple):
    operand: Operand


class Numbers(NamedTuple):
    """A constant array of plain numbers, as their texts."""

    texts: Sequence[str]


class Operand(NamedTuple):
    """A typed value. An int is a slot, a str is a literal, and bytes are a string."""

    type: Type
    value: Expression
    align: int = 0


class Parameter(NamedTuple):
    type: Type
    name: str
    attributes: Sequence[str | Type]


class Header(NamedTuple):
    return_type: Type
    parameters: Sequence[Parameter]


@dataclass(slots=True)
class Statement:
    """An instruction or a constant expression. `subject` is the type that it steps over."""

    op: str
    type: Type
    operands: Sequence[Operand] = ()
    labels: Sequence[int | Local] = ()
    detail: str = ""
    flags: frozenset[str] = frozenset()
    align: int = 0
    subject: Type = VOID
    ordering: Sequence[str] = ()
    scope: str = ""
    constraints: str = ""


Expression = int | str | bytes | Local | Symbol | Elements | Splat | Numbers | Statement

_named_types: ContextVar[Callable[[str], Type]] = ContextVar("named_types")


def alignment(attributes: Sequence[object]) -> int:
    for attribute in attributes:
        if isinstance(attribute, str) and attribute.startswith("align "):
            return int(attribute.removeprefix("align "))
    return 0


def _flags(words: Sequence[str]) -> frozenset[str]:
    fast = ("contract", "afn", "arcp") if "fast" in words else ()
    return frozenset(_KEPT_FLAGS.intersection(words).union(fast))


Words = list[str]
Operands = list[Operand]
Ordering = tuple[str, Words]
Label = int | Local


@v_args(inline=True)
class _Rules(Transformer[Token, Any]):
    """A method for each rule of grammar.lark, called while parsing."""

    def only(self, child: object) -> object:
        return child

    def opaque(self) -> Type:
        return Struct(())

    def integer(self, token: str) -> Type:
        if not 0 < int(token[1:]) <= MAX_INTEGER_BITS:
            raise Unreadable(f"an integer of more than {MAX_INTEGER_BITS} bits")
        return integer_type(int(token[1:]))

    def floating(self, token: str) -> Type:
        return _FLOATS[token]

    def void(self) -> Type:
        return VOID

    def pointer(self, *_: str) -> Type:
        return PTR

    def named(self, token: str) -> Type:
        return _named_types.get()(token)

    def array(self, count: str, element: Type) -> Type:
        return Array(element, int(count))

    def vector(self, count: str, element: Type) -> Type:
        if not 0 < int(count) <= MAX_VECTOR_LENGTH:
            raise Unreadable(f"a vector of more than {MAX_VECTOR_LENGTH} elements")
        return Vector(element, int(count))

    def struct(self, *fields: Type) -> Type:
        return Struct(fields)

    def packed(self, *fields: Type) -> Type:
        return Struct(fields, packed=True)

    def slot(self, token: str) -> int:
        return int(token[1:])

    def name(self, token: str) -> Local:
        return Local(str(token))

    def literal(self, token: str) -> str:
        return str(token)

    def symbol(self, token: str) -> Symbol:
        return Symbol(plain_name(token))

    def text(self, token: str) -> bytes:
        return unescape(token[2:-1])

    def numbers(self, token: str) -> Numbers:
        return Numbers(token[1:-1].replace(",", "").split(" ")[1::2])

    def elements(self, operands: Operands | None) -> Elements:
        return Elements(operands or ())

    def splat(self, operand: Operand) -> Splat:
        return Splat(operand)

    def words(self, *tokens: str) -> Words:
        return [str(token) for token in tokens]

    def attributes(self, *children: object) -> Sequence[object]:
        return children

    parameters = prototype = incoming = pair = triple = attributes

    def operand(self, type_: Type, attributes: Sequence[object], value: Expression) -> Operand:
        return Operand(type_, value, alignment(attributes))

    def operands(self, first: Any, last: Operand | None = None) -> Any:
        if last is None:
            return [first]
        first.append(last)
        return first

    def ordering(self, scope: str | None, words: Words) -> Ordering:
        return scope.split('"')[1] if scope else "", words

    def parameter(self, type_: Type, attributes: Words, name: str | None) -> Parameter:
        return Parameter(type_, str(name or ""), attributes)

    def ellipsis(self) -> None:
        return None

    def header(
        self, _words: Words, type_: Type, _: str, parameters: Sequence[Parameter | None] | None
    ) -> Header:
        return Header(type_, [each for each in parameters or () if each])

    def variable(self, _: str, type_: Type, value: Expression | None) -> Operand:
        return Operand(type_, "undef" if value is None else value)

    def binary(self, op: str, words: Words, left: Operand, right: Expression) -> Statement:
        return self.plain(op, words, [left, Operand(left.type, right)])

    def compare(self, op: str, words: Words, left: Operand, right: Expression) -> Statement:
        type_ = Vector(I1, left.type.count) if isinstance(left.type, Vector) else I1
        return Statement(str(op), type_, [left, Operand(left.type, right)], detail=words[-1])

    def cast(self, op: str, words: Words, source: Operand, type_: Type) -> Statement:
        op = "ptrtoint" if op == "ptrtoaddr" else str(op)
        return Statement(op, type_, [source], flags=_flags(words) & {"nneg"})

    def constant_cast(self, op: str, source: Operand, type_: Type) -> Statement:
        return self.cast(op, [], source, type_)

    def plain(self, op: str, words: Words, operands: Operands) -> Statement:
        type_ = operands[1 if op == "select" else 0].type
        if op == "extractelement" and isinstance(type_, Vector):
            type_ = type_.element
        elif isinstance(type_, Vector) and op == "shufflevector":
            mask = operands[2].type
            type_ = Vector(type_.element, mask.count if isinstance(mask, Vector) else 0)
        return Statement(str(op), type_, operands, flags=_flags(words))

    def member(self, op: str, operands: Operands, *path: Expression) -> Statement:
        steps = [Operand(I32, step) for step in path]
        return Statement(str(op), operands[0].type, [*operands, *steps])

    def address(self, _: Words, subject: Type, operands: Operands) -> Statement:
        return Statement("getelementptr", PTR, operands, subject=subject)

    def phi(self, _: Words, type_: Type, *incoming: tuple[Expression, Label]) -> Statement:
        operands = [Operand(type_, value) for value, _ in incoming]
        return Statement("phi", type_, operands, [label for _, label in incoming])

    def alloca(self, subject: Type, count: Operand | None, align: str, _: object) -> Statement:
        operands = [count] if count else []
        return Statement("alloca", PTR, operands, subject=subject, align=alignment([align]))

    def _access(
        self, op: str, type_: Type, words: Words, operands: Operands, order: Ordering, align: str
    ) -> Statement:
        flags = _flags(words)
        if op in ("load", "store") and "atomic" in words:
            flags |= {"volatile"}
        statement = Statement(op, type_, operands, flags=flags, align=alignment([align]))
        statement.scope, statement.ordering = order
        return statement

    def load(
        self, words: Words, type_: Type, pointer: Operand, order: Ordering, align: str
    ) -> Statement:
        return self._access("load", type_, words, [pointer], order, align)

    def store(self, words: Words, operands: Operands, order: Ordering, align: str) -> Statement:
        return self._access("store", VOID, words, operands[::-1], order, align)

    def cmpxchg(self, _: Words, operands: Operands, order: Ordering, align: str) -> Statement:
        return self._access("cmpxchg", operands[1].type, [], operands, order, align)

    def atomicrmw(self, words: Words, operands: Operands, order: Ordering, align: str) -> Statement:
        statement = self._access("atomicrmw", operands[1].type, [], operands, order, align)
        statement.detail = words[-1]
        return statement

    def fence(self, order: Ordering) -> Statement:
        return Statement("fence", VOID, scope=order[0])

    def assembly(self, words: Words, text: str, constraints: str) -> Statement:
        return Statement(
            "asm",
            VOID,
            detail=unescape(text[1:-1]).decode(errors="replace"),
            flags=frozenset({"volatile"} if "sideeffect" in words else ()),
            constraints=constraints[1:-1],
        )

    def call(
        self,
        _tail: Words,
        words: Words,
        type_: Type,
        _prototype: object,
        callee: Expression,
        arguments: Operands | None,
        _attributes: Words,
    ) -> Statement:
        if isinstance(callee, Statement) and callee.op == "asm":
            callee.type, callee.operands = type_, arguments or []
            return callee
        if not isinstance(callee, Symbol):
            return Statement("call_indirect", type_, [Operand(PTR, callee), *(arguments or [])])
        flags = _flags([str(word) for word in words])
        statement = Statement("call", type_, arguments or [], detail=callee.name, flags=flags)
        if callee.name.startswith("llvm.mem"):
            statement.align = max(statement.operands[0].align, 1)
        return statement

    def jump(self, target: Label) -> Statement:
        return Statement("br", VOID, labels=[target])

    def branch(self, condition: Operand, if_true: Label, if_false: Label) -> Statement:
        return Statement("condbr", VOID, [condition], [if_true, if_false])

    def switch(self, value: Operand, target: Label) -> Statement:
        return Statement("switch", VOID, [value], [target])

    def ret(self, type_: Type, value: Expression | None) -> Statement:
        return Statement("ret", VOID, [] if value is None else [Operand(type_, value)])

    def unreachable(self) -> Statement:
        return Statement("unreachable", VOID)


@cache
def _parser() -> Lark:
    return load_grammar(__file__, _Rules())


def _nesting(text: str) -> int:
    steps = (len(opening) - len(closing) for opening, closing in _STRING_OR_BRACKET.findall(text))
    return max(accumulate(steps), default=0)


class LineReader:
    """Reads the lines of one module, whose named types are given as their definitions."""

    def __init__(self, definitions: Mapping[str, str]) -> None:
        self._definitions = definitions
        self._types: dict[str, Type] = {}
        self._shapes: dict[str, Statement] = {}
        self._depth = 0
        odd_types = (name[1:] for name in definitions if not name.startswith("%struct."))
        type_names = "|".join([r"struct\.", *(rf"{re.escape(n)}(?![-\w.$])" for n in odd_types)])
        local = rf'%(?!{type_names})(?:[-\w.$]+|"[^"]*")'
        number = r"(?<!align )-?\d[\w.+-]*(?=[,)>]|$)"
        self._split = re.compile(rf" ({local}|{number})").split

    def parse(self, text: str) -> Any:
        """What grammar.lark makes of `text`."""
        if self._depth + (len(text) > MAX_NESTING and _nesting(text)) > MAX_NESTING:
            raise Unreadable(f"a type or constant nested over {MAX_NESTING} deep")
        outer = _named_types.set(self._named_type)
        self._depth += 1
        try:
            return _parser().parse(text)
        except LarkError as error:
            raise Unreadable(f"this form of the LLVM operation {text.split(' ')[0]}") from error
        finally:
            self._depth -= 1
            _named_types.reset(outer)

    def statement(self, text: str) -> tuple[Statement, list[str]]:
        """The shape of an instruction, and what fills its slots."""
        has_string = '"' in text and (" asm " in text or '@"' in text)
        pieces = [text] if has_string else self._split(text)
        shape = "\n".join(pieces[::2])
        statement = self._shapes.get(shape)
        if statement is None:
            slotted = (f"{piece} ${index}" for index, piece in enumerate(pieces[:-1:2]))
            statement = self.parse("".join(slotted) + pieces[-1])
            if not isinstance(statement, Statement):
                raise Unreadable("a definition inside a function")
            self._shapes[shape] = statement
        return statement, pieces[1::2]

    def _named_type(self, name: str) -> Type:
        if name not in self._types:
            self._types[name] = self.parse(self._definitions[name])
        return self._types[name]
