"""C expressions that know their type and precedence, and literals."""

from __future__ import annotations

import math
import struct
from typing import NamedTuple

from coclpy.compiler.ir.nodes import Constant
from coclpy.compiler.ir.types import F32

ATOM, UNARY, PRODUCT, SUM, SHIFT, RELATION, BITWISE, LOGIC, TERNARY = range(9)

_PRECEDENCE = {
    **dict.fromkeys(("*", "/", "%"), PRODUCT),
    **dict.fromkeys(("+", "-"), SUM),
    **dict.fromkeys(("<<", ">>"), SHIFT),
    **dict.fromkeys(("<", "<=", ">", ">=", "==", "!="), RELATION),
    **dict.fromkeys(("&", "|", "^"), BITWISE),
    **dict.fromkeys(("&&", "||"), LOGIC),
}
_SUFFIXES = {"uint": "u", "long": "L", "ulong": "UL"}
_ESCAPES = {ord("\n"): "\\n", ord("\t"): "\\t", ord('"'): '\\"', ord("\\"): "\\\\"}


class Expression(NamedTuple):
    text: str
    type: str
    precedence: int = ATOM
    opposite: str = ""
    literal: Constant | None = None
    parts: tuple[str, ...] = ()
    """Of arithmetic: the left side, the operator and the right side."""

    def within(self, precedence: int) -> str:
        return self.text if self.precedence <= precedence else f"({self.text})"


def binary(left: Expression, operator: str, right: Expression, type_: str) -> Expression:
    """Brackets go where C needs them, and where compilers warn without them."""
    level = _PRECEDENCE[operator]
    operands = UNARY if level in (SHIFT, BITWISE) else min(level - 1, SHIFT)
    operands = RELATION if level == LOGIC else operands
    chains = level in (PRODUCT, SUM)
    text = f"{left.within(level if chains else operands)} {operator} {right.within(operands)}"
    is_arithmetic = level not in (RELATION, LOGIC)
    return Expression(text, type_, level, parts=(left.text, operator, right.text) * is_arithmetic)


def assignment(place: str, value: Expression) -> str:
    """`x += y` where that says the same."""
    left, operator, right = value.parts or ("", "", "")
    if right == place and operator in ("+", "*", "&", "|", "^"):
        left, right = right, left
    return f"{place} {operator}= {right};" if left == place else f"{place} = {value.text};"


def prefix(operator: str, operand: Expression, type_: str) -> Expression:
    text = operand.within(ATOM if operand.text.startswith(operator) else UNARY)
    return Expression(operator + text, type_, UNARY)


def call(name: str, type_: str, *arguments: Expression) -> Expression:
    return Expression(f"{name}({', '.join(each.text for each in arguments)})", type_)


def negate(condition: Expression) -> Expression:
    if condition.opposite:
        return Expression(condition.opposite, "bool", RELATION, condition.text)
    return prefix("!", condition, "bool")


def convert(value: Expression, type_: str) -> Expression:
    """`value` as another integer or pointer type. Literals of one width are just reprinted."""
    if value.type == type_:
        return value
    if value.literal and value.type.removeprefix("u") == type_.removeprefix("u"):
        return integer_literal(value.literal, type_)
    return Expression(f"({type_}){value.within(UNARY)}", type_, UNARY)


def integer_literal(value: Constant, type_: str) -> Expression:
    if type_ == "bool":
        return Expression("true" if value.bits else "false", type_)
    number = value.bits if type_.startswith("u") else value.signed
    suffix = _SUFFIXES.get(type_, "")
    if suffix in ("", "L") and number == -(1 << (value.type.size * 8 - 1)) and number < -(1 << 16):
        return Expression(f"{type_.upper()}_MIN", type_, literal=value)
    digits = hex(number) if number > 0xFFFF and number % 1000 and type_[0] == "u" else str(number)
    return Expression(digits + suffix, type_, UNARY if number < 0 else ATOM, literal=value)


def float_literal(value: Constant, type_: str) -> Expression:
    number = value.real
    if not math.isfinite(number):
        if value.type == F32:
            return Expression(f"as_float({value.bits:#x}u)", type_)
        cast = "f64_from_bits" if type_ == "f64" else "as_double"
        return Expression(f"{cast}({value.bits:#x}UL)", type_)
    if type_ == "f64":
        return Expression(f"F64({number!r}, {value.bits:#x}UL)", type_)
    text = f"{_shortest_float(number)!r}f" if value.type == F32 else repr(number)
    return Expression(text, type_, UNARY if text[0] == "-" else ATOM)


def _shortest_float(number: float) -> float:
    if number == 0:
        return number
    for digits in range(9):
        short = float(f"{number:.{digits}e}")
        # On a tie between two floats, rounding through a double could pick the wrong one.
        is_tie = struct.unpack("<Q", struct.pack("<d", short))[0] % (1 << 29) == 1 << 28
        is_normal = 2e-38 < abs(short) < 3e38
        if is_normal and not is_tie and struct.pack("<f", short) == struct.pack("<f", number):
            return short
    return number


def string_literal(text: bytes) -> str:
    """Octal escapes keep trigraphs and other encodings out of the source."""
    characters = (
        _ESCAPES.get(byte) or (chr(byte) if 32 <= byte < 127 and byte != 63 else f"\\{byte:03o}")
        for byte in text
    )
    return f'"{"".join(characters)}"'


def comment(text: str) -> str:
    """One line, whatever the text holds."""
    printable = "".join(each if " " <= each <= "~" else " " for each in text)
    return "// " + printable.replace("??", "? ?").rstrip("\\ ")


def declare(type_: str, name: str) -> str:
    return f"{type_}{name}" if type_.endswith("*") else f"{type_} {name}"
