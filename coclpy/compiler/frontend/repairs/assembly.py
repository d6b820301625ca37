"""Repairs to `asm` statements, whose PTX is read by us and never by clang."""

from __future__ import annotations

import re
from collections.abc import Iterator

from coclpy.compiler.frontend.diagnostics import Diagnostic, Text
from coclpy.compiler.frontend.repairs.edits import (
    Edit,
    Repairs,
    closing_bracket,
    insert,
    macro_definitions,
    statement_around,
)

_ASM = re.compile(r"\b(?:__)?asm(?:__)?\b[\w\s]*\(")
_STRING = r'"(?:\\.|[^"\\\n])*"'
# Strings, with the macros and comments among them.
_TEMPLATE = re.compile(rf"(?:{_STRING}|//.*|/\*(?s:.*?)\*/|\([^()]*\)|[^:()])*")
_OPERAND = re.compile(rf"({_STRING})\s*\(")


def _statements(error: Diagnostic) -> Iterator[tuple[Text, re.Match[str]]]:
    """The template of the statement that the error is in, or of those in the macro there."""
    text, offset = error.place
    places = [
        (text, found.end())
        for found in _ASM.finditer(text.code, statement_around(error.place)[0], offset + 1)
    ]
    for text, start, end in () if places else macro_definitions(error):
        places += [(text, found.end()) for found in _ASM.finditer(text.characters, start, end)]
    for text, start in places:
        if template := _TEMPLATE.match(text.characters, start):
            yield text, template


def _double_percent_signs(error: Diagnostic) -> Iterator[Edit]:
    """nvcc passes on a `%` that no operand's number follows, as in `%laneid`."""
    for text, template in _statements(error):
        for string in re.compile(_STRING).finditer(text.characters, *template.span()):
            for sign in re.compile(r"%%|%(?=[A-Za-z_])").finditer(text.characters, *string.span()):
                if sign[0] == "%":
                    yield insert(text, sign.start(), "%")


def _separate_operands(error: Diagnostic) -> Iterator[Edit]:
    """nvcc does without the comma in `"r"(a) "r"(b)`."""
    text, offset = error.place
    follows_operand = text.code[:offset].rstrip().endswith(")")
    if follows_operand and _OPERAND.match(text.characters, offset) and any(_statements(error)):
        yield insert(text, offset, ", ")


def _paste_string_operands(error: Diagnostic) -> Iterator[Edit]:
    """An operand with the constraint "C" is a constant string that becomes part of the PTX."""
    for text, template in _statements(error):
        end, pastes = closing_bracket(text.code, template.start() - 1), ""
        position, number = template.end(), 0
        while operand := _OPERAND.search(text.characters, position, end):
            position = closing_bracket(text.code, operand.end() - 1)
            if operand[1] == '"C"':
                value = " ".join(text.characters[operand.end() : position].splitlines())
                pastes += f".with({number}, {value})"
                yield Edit(*operand.span(), '"n"(0 * sizeof(', text)
                yield insert(text, position, ")")
            number += 1
        if pastes:
            yield insert(text, template.start(), "(__coclpy::PtxText(")
            yield insert(text, template.end(), f"){pastes})")


REPAIRS: Repairs = (
    ("^invalid (% escape|operand number) in inline as", _double_percent_signs),
    (r"^expected '\)'", _separate_operands),
    ("^invalid input constraint 'C'", _paste_string_operands),
)
