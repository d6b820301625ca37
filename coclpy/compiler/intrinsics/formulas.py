"""Lets templates write arithmetic on types that OpenCL C has no operators for.

Inside `{% filter formulas("f64") %}`, a Python expression between backticks becomes calls:

    `sqrt(x) * 0.5`   ->   f64_mul(f64_sqrt(x), F64(0.5, 0x3fe0000000000000ul))

Literals with a decimal point take the type; integers stay integers.
"""

from __future__ import annotations

import ast
import re
import struct
from collections.abc import Callable
from fractions import Fraction

_OPERATORS = {ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul", ast.Div: "div"}
_COMPARISONS = {ast.Lt: "lt", ast.LtE: "le", ast.Eq: "eq"}


def _f64_constant(decimal: str) -> str:
    value = float(decimal)
    return f"F64({value!r}, 0x{struct.pack('>d', value).hex()}ul)"


def _wide_constant(decimal: str) -> str:
    value = Fraction(decimal)
    if not value:
        return "WIDE_ZERO"
    exponent = value.numerator.bit_length() - value.denominator.bit_length()
    exponent -= value < Fraction(2) ** exponent
    return f"wide_make({round(value * Fraction(2) ** (63 - exponent)):#x}ul, {exponent}, 0)"


_CONSTANTS: dict[str, Callable[[str], str]] = {"f64": _f64_constant, "wide": _wide_constant}


def _translate(formula: str, kind: str) -> str:
    def call(name: str, *operands: ast.expr) -> str:
        return f"{kind}_{name}({', '.join(map(text, operands))})"

    def text(node: ast.expr) -> str:
        match node:
            case ast.Constant(float()):
                return _CONSTANTS[kind](ast.get_source_segment(formula, node) or "")
            case ast.BinOp(left, operator, right):
                return call(_OPERATORS[type(operator)], left, right)
            case ast.UnaryOp(ast.USub(), operand):
                return call("neg", operand)
            case ast.Compare(left, [comparison], [right]):
                return call(_COMPARISONS[type(comparison)], left, right)
            case ast.Call(ast.Name(name), operands):
                return call(name, *operands)
        return ast.unparse(node)

    return text(ast.parse(formula, mode="eval").body)


def formulas(code: str, kind: str) -> str:
    """`code` with each formula replaced by calls to the helpers of `kind`, `f64` or `wide`."""
    return re.sub(r"`([^`\n]+)`", lambda found: _translate(found[1], kind), code)
