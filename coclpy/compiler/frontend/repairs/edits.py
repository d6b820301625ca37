"""Changes to a text, and ways to find places in C++ without parsing it."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from coclpy.compiler.frontend.diagnostics import Diagnostic, Place, Text
from coclpy.compiler.frontend.sources import Source

BRACKETS = r"\[[^][]*\]|\([^()]*\)|\{[^{}]*\}"
_AFTER_PARAMETERS = re.compile(r"\)\s*(const|noexcept|override|final|->[^;{}]*|\s)*$")


class Edit(NamedTuple):
    start: int
    end: int
    replacement: str
    text: Text


Repairs = tuple[tuple[str, Callable[[Diagnostic], Iterator[Edit]]], ...]
"""Patterns of clang's messages, each with what mends such an error."""


def apply_edits(edits: set[Edit]) -> dict[str, Source]:
    """The new text of each file that changes."""
    return {text.name: _edited(text, edits) for text in {edit.text for edit in edits}}


def _edited(text: Text, edits: set[Edit]) -> Source:
    characters = text.characters
    for start, end, new in sorted((edit[:3] for edit in edits if edit.text is text), reverse=True):
        characters = characters[:start] + new + characters[end:]
    return Source(text.name, characters.encode("latin-1"))


def insert(text: Text, offset: int, words: str) -> Edit:
    return Edit(offset, offset, words, text)


def remove(text: Text, keywords: str, start: int, end: int) -> Iterator[Edit]:
    for keyword in re.compile(rf"\b(?:{keywords})\b").finditer(text.code, start, end):
        yield Edit(*keyword.span(), "", text)


def statement_around(place: Place) -> tuple[int, int]:
    """Where the declaration around a place starts, and where its semicolon is."""
    code, offset = place.text.code, place.offset
    start = max(code.rfind(mark, 0, offset) for mark in ";{}") + 1
    return offset - len(code[start:offset].lstrip()), code.find(";", offset)


def outside_brackets(code: str, brackets: str = BRACKETS) -> str:
    """`code` with what is in brackets blanked, and the brackets too."""
    while (flatter := re.sub(brackets, lambda found: " " * len(found[0]), code)) != code:
        code = flatter
    return code


def closing_bracket(code: str, opening: int) -> int:
    """Where the bracket at `opening` closes, or the end of `code`."""
    depth = 0
    for bracket in re.compile(r"[][(){}]").finditer(code, opening):
        depth += 1 if bracket[0] in "[({" else -1
        if not depth:
            return bracket.start()
    return len(code)


def bodies_around(place: Place) -> list[tuple[int, str, bool]]:
    """Each open brace from the outermost: its offset, its heading, and if a function's follows."""
    code, open_braces = place.text.code, list[int]()
    for brace in re.compile("[{}]").finditer(code, 0, place.offset):
        open_braces = [*open_braces, brace.start()] if brace[0] == "{" else open_braces[:-1]
    headings = ((at, code[statement_around(Place(place.text, at))[0] : at]) for at in open_braces)
    return [
        (at, heading, bool(_AFTER_PARAMETERS.search(heading)) and "namespace " not in heading)
        for at, heading in headings
    ]


def macro_definitions(error: Diagnostic) -> Iterator[tuple[Text, int, int]]:
    """The bodies of the macro that the error points at, and of those that it names."""
    word = re.compile(r"\w+").match(error.place.text.characters, error.place.offset)
    names = [word[0]] if word else []
    for name in names:
        definition = rf"(?m)^[ \t]*#[ \t]*define[ \t]+{name}\b(?:\([^)]*\))?((?:\\\r?\n|[^\r\n])*)"
        for text in error.texts():
            for found in re.finditer(definition, text.characters):
                yield text, *found.span(1)
                names += {*re.findall(r"\b[A-Z_][A-Z_\d]{2,}\b", found[1])}.difference(names)
