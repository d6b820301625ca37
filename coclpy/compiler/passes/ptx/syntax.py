"""Parses the text of an asm statement."""

from __future__ import annotations

import struct
from dataclasses import dataclass
from functools import cache, lru_cache

from lark import Lark, Transformer, UnexpectedInput, v_args

from coclpy.support.grammars import load_grammar

MAX_TEXT = 1_000_000
_MAX_DIGITS = 70


class PtxError(Exception):
    """What is wrong with a statement. The pass adds the line of CUDA source."""


@dataclass(frozen=True)
class Name:
    text: str
    is_inverted: bool = False


@dataclass(frozen=True)
class Number:
    """`bits` is the pattern of a literal such as 0f3F800000, which an integer register may take."""

    value: int | float
    bits: int | None = None


@dataclass(frozen=True)
class Group:
    """`{a, b}`, or with `is_pair` the two results `a|b`."""

    elements: tuple[Name | Number, ...]
    is_pair: bool = False


@dataclass(frozen=True)
class Address:
    base: Name
    offset: int


Operand = Name | Number | Group | Address


@dataclass(frozen=True)
class Brace:
    opens: bool


@dataclass(frozen=True)
class Label:
    name: str


@dataclass(frozen=True)
class Declaration:
    """Each name has a count if it stands for a numbered range, as `r<4>` does."""

    suffixes: tuple[str, ...]
    names: tuple[tuple[str, int | None], ...]


@dataclass(frozen=True)
class Command:
    guard: Name | None
    words: tuple[str, ...]
    operands: tuple[Operand, ...]

    def __str__(self) -> str:
        return ".".join(self.words)


Statement = Brace | Label | Declaration | Command


@lru_cache(maxsize=1024)
def parse(text: str) -> tuple[Statement, ...]:
    if len(text) > MAX_TEXT:
        raise PtxError(f"a statement of over {MAX_TEXT:,} characters")
    if text.startswith("#") and "\n" not in text.rstrip():
        return ()  # A comment for the host's assembler, in host code that a kernel calls.
    if text.count("/*") > text.count("*/"):
        raise PtxError("a comment that never ends")
    try:
        statements: list[Statement] = _parser().parse(text)  # type: ignore[assignment]
    except UnexpectedInput as error:
        position = error.pos_in_stream or 0
        start = max(text.rfind(mark, 0, position) for mark in ";\n") + 1
        excerpt = " ".join(text[max(start, position - 60) : position + 20].split())
        raise PtxError(f"the syntax of {excerpt!r}") from None
    return tuple(statements)


@cache
def _parser() -> Lark:
    return load_grammar(__file__, _Builder())


def parse_number(text: str) -> Number:
    if len(text) > _MAX_DIGITS:
        raise PtxError(f"a number of {len(text)} digits")
    prefix = text[:2].lower()
    if prefix in ("0f", "0d"):
        value = struct.unpack(">" + prefix[1], bytes.fromhex(text[2:]))[0]
        return Number(value, int(text[2:], 16))
    if "." in text:
        return Number(float(text))
    base = {"0x": 16, "0b": 2}.get(prefix, 8 if text[0] == "0" else 10)
    try:
        return Number(int(text.removesuffix("U"), base))
    except ValueError:
        raise PtxError(f"the number {text}") from None


def _whole(number: Number) -> int:
    if not isinstance(number.value, int):
        raise PtxError(f"{number.value} where an integer belongs")
    return number.value


@v_args(inline=True)
class _Builder(Transformer[str, list[Statement]]):
    def start(self, *statements: Statement | None) -> list[Statement]:
        return [statement for statement in statements if statement]

    def open(self) -> Brace:
        return Brace(opens=True)

    def close(self) -> Brace:
        return Brace(opens=False)

    def label(self, name: str) -> Label:
        return Label(str(name))

    def declaration(self, suffixes: tuple[str, ...], *names: tuple[str, int | None]) -> Declaration:
        return Declaration(suffixes, names)

    def declarator(self, name: str, count: str | None) -> tuple[str, int | None]:
        return str(name), None if count is None else _whole(parse_number(count))

    def pragma(self, suffixes: tuple[str, ...], _text: str) -> None:
        if suffixes != ("pragma",):
            raise PtxError(f"the directive .{suffixes[0]}")

    def suffixes(self, *suffixes: str) -> tuple[str, ...]:
        return tuple(suffix[1:] for suffix in suffixes)

    def instruction(
        self,
        guard: Name | None,
        opcode: str,
        suffixes: tuple[str, ...] | None,
        operands: tuple[Operand, ...] | None,
    ) -> Command:
        return Command(guard, (*opcode.split("."), *(suffixes or ())), operands or ())

    def operands(self, *operands: Operand) -> tuple[Operand, ...]:
        return operands

    def name(self, text: str) -> Name:
        return Name(str(text))

    def inverted(self, text: str) -> Name:
        return Name(str(text), is_inverted=True)

    def pair(self, *names: Name) -> Group:
        return Group(names, is_pair=True)

    def group(self, *elements: Name | Number) -> Group:
        return Group(elements)

    def address(self, base: Name, *displacements: Number) -> Address:
        return Address(base, sum(map(_whole, displacements)))

    def positive(self, text: str) -> Number:
        return parse_number(text)

    def negative(self, text: str) -> Number:
        return Number(-parse_number(text).value)
