"""Finds the definitions in a module's text without parsing them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

SYMBOL = r'@(?:[-\w.$]+|"[^"\n]*")'
# Stands in for `noalias` where LLVM must not act on it.
RESTRICT_MARK = '"coclpy-restrict"'

_FUNCTION = re.compile(rf"\n(de(?:fine|clare) [^@\n]*({SYMBOL})[^\n]*)")
_VARIABLE = re.compile(rf"\n({SYMBOL}) = ([^\n]*)")
_ATTRIBUTE_GROUP = re.compile(r"\nattributes (#\d+) = ([^\n]*)")
_GROUP_NUMBER = re.compile(r" (#\d+)")


class FunctionText(NamedTuple):
    """`symbol` keeps its `@` and quotes. A declaration has no body."""

    symbol: str
    header: str
    body: str
    attributes: str

    @property
    def is_kernel(self) -> bool:
        return " ptx_kernel " in self.header


def function_texts(text: str) -> Iterator[FunctionText]:
    groups = dict(_ATTRIBUTE_GROUP.findall(text))
    position = 0
    while match := _FUNCTION.search(text, position):
        header, symbol = match.groups()
        position = match.end()
        if header.startswith("define"):
            end = text.find("\n}", position)
            position = end if end >= 0 else len(text)
        group = _GROUP_NUMBER.search(header)
        attributes = groups.get(group[1], "") if group else ""
        yield FunctionText(symbol, header, text[match.end() : position], attributes)


def variable_texts(text: str) -> dict[str, str]:
    """The text after the `=` of each variable and alias, by its symbol."""
    return dict(_VARIABLE.findall(text))
