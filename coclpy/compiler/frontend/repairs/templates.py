"""Repairs to templates, which nvcc checks only when they are instantiated."""

from __future__ import annotations

import re
from collections.abc import Iterator

from coclpy.compiler.frontend.diagnostics import Diagnostic, Place
from coclpy.compiler.frontend.repairs.edits import (
    Edit,
    Repairs,
    bodies_around,
    closing_bracket,
    insert,
    statement_around,
)


def _add_template_keyword(error: Diagnostic) -> Iterator[Edit]:
    """nvcc does without the `template` of `Dependent<T>::template member<N>()`."""
    text, offset = error.place
    member = re.compile(r"(?:::|\.|->)\s*(?=\w+\s*<[^;(){}]*>\s*\()")
    found = member.search(text.code, max(0, offset - len("->")), statement_around(error.place)[1])
    if found and found.end() >= offset:
        yield insert(text, found.end(), "template ")


def _add_typename_keyword(error: Diagnostic) -> Iterator[Edit]:
    yield insert(*error.place, "typename ")


def _complete_type_later(error: Diagnostic) -> Iterator[Edit]:
    """A lambda in a template is dependent, so what is passed beside it is checked late too."""
    text, offset = error.place
    operand = re.compile(r"(?<![\w.>:])\w+\s*$").search(text.code, max(offset - 200, 0), offset)
    if operand and _template_body(error.place) and text.code.startswith(("->", "."), offset):
        yield insert(text, operand.start(), "__coclpy::checked_later(")
        yield insert(text, offset, ", [] {})")


def _refuse_default_if_used(error: Diagnostic) -> Iterator[Edit]:
    text, offset = error.place
    if name := re.compile(r"\w+").match(text.code, offset):
        yield Edit(*name.span(), "__coclpy::default_names_a_parameter([] {})", text)


def refuse_if_instantiated(error: Diagnostic) -> Iterator[Edit]:
    """Empties the function template around an error. Any use of it is then that error."""
    text, body = error.place.text, _template_body(error.place)
    if body and not any("instantiation" in note.message for note in error.notes):
        end = closing_bracket(text.code, body)
        kept = re.findall(r"(?m)^[ \t]*#(?:\\\r?\n|.)*|\n", text.characters[body + 1 : end])
        yield Edit(body + 1, end, 'static_assert(false, "");' + "".join(kept), text)


def _template_body(place: Place) -> int:
    """The brace that opens the function around a place if it is templated, and otherwise 0."""
    is_templated = False
    for at, heading, is_function in bodies_around(place):
        is_templated |= bool(re.search(r"\btemplate\s*<(?!\s*>)", heading))
        if is_function:
            return at if is_templated else 0
    return 0


REPAIRS: Repairs = (
    ("'template' keyword|^reference to (overloaded|non-static member) func", _add_template_keyword),
    ("^missing 'typename' prior to dependent type", _add_typename_keyword),
    ("^member access into incomplete type", _complete_type_later),
    ("^default argument references parameter", _refuse_default_if_used),
)
