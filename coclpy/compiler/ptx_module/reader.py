"""Cuts a PTX module into variables and functions, and those into statements with their lines."""

from __future__ import annotations

import math
import re
from dataclasses import dataclass, field
from typing import NamedTuple

from coclpy.compiler.passes.ptx.kinds import KINDS, Kind
from coclpy.compiler.passes.ptx.syntax import PtxError

NAME = r"[A-Za-z_$%][\w$]*"
MAX_BYTES = 1 << 31

_COMMENT = re.compile(r'("[^"\n]*")|//[^\n]*|/\*.*?(?:\*/|\Z)', re.DOTALL)
_LINKAGE = r"(?:\.(visible|extern|weak|common)\s+)?"
_HEADER = re.compile(
    r"\.version\s+(\d+\.\d+)\s+\.target\s+\w+(?:\s*,\s*\w+)*(\s+\.address_size\s+64)?"
)
# Earlier modules had no directive, and took the host's size.
_FIRST_WITH_ADDRESS_SIZE = 2.3
_IGNORED = re.compile(
    r'\.file\s+\d+\s+"[^"\n]*"(\s*,\s*\d+)*|\.section\s+[.\w]+\s*\{[^{}]*\}|\.pragma\s[^;]*;'
    r"|\.loc\s[\d \t]*(,\s*function_name[^,]*,\s*inlined_at[\d \t]*)?"
)
_FUNCTION = re.compile(
    rf"{_LINKAGE}\.(entry|func)\s*(?:\(([^()]*)\)\s*)?({NAME})\s*(?:\(([^()]*)\))?([^;{{}}]*)([;{{])"
)
_BRACE_OR_LABEL = re.compile(rf"[{{}}]|{NAME}\s*:(?!:)")
_STATEMENT = re.compile(r"[^;]*;")
_DECLARATION = re.compile(
    rf"{_LINKAGE}\.(reg|param|local|shared|global|const)\b"
    r"((?:\s*\.(?:align\s+\d{1,9}|attribute\s*\([^()]*\)|\w+))++)\s*(.*)",
    re.DOTALL,
)
_DECLARATOR = re.compile(
    rf"\s*({NAME})\s*(?:<(\d{{1,9}})>)?((?:\s*\[\s*\d{{0,12}}\s*\])*)\s*(?:=(.*)|,|$)", re.DOTALL
)
_SPACE = re.compile(r"\s*")


class Line(NamedTuple):
    """A brace, a label with its colon, or a statement without its semicolon."""

    number: int
    text: str


@dataclass(frozen=True)
class Variable:
    """`count` is None for a scalar, and 0 for an array of unknown length."""

    name: str
    space: str
    kind: Kind
    align: int
    count: int | None = None
    numbered: int | None = None
    """How many registers it stands for, as `%r<8>` does."""
    linkage: str = ""
    initialiser: str = ""
    is_managed: bool = False

    @property
    def size(self) -> int:
        return math.ceil(self.kind.bits / 8) * (1 if self.count is None else self.count)


@dataclass
class Routine:
    """A kernel or a function. A declaration has no `body`."""

    name: str
    line: int
    linkage: str
    is_kernel: bool
    results: list[Variable]
    parameters: list[Variable]
    directives: str
    body: list[Line] = field(default_factory=list)


class Reader:
    """After an error, `line` is where it was."""

    def __init__(self, text: str) -> None:
        self.text = _COMMENT.sub(lambda it: it[1] or " " + "\n" * it[0].count("\n"), text)
        self.position, self.line = 0, 1
        self.variables: list[tuple[int, Variable]] = []
        self.routines: list[Routine] = []

    def read(self) -> None:
        if not (header := self._take(_HEADER)):
            raise PtxError("a module that does not start with .version and .target")
        if not header[2] and float(header[1]) >= _FIRST_WITH_ADDRESS_SIZE:
            raise PtxError("a module without .address_size 64")
        while self._has_more():
            line = self.line
            if found := self._take(_FUNCTION):
                self.routines.append(self._routine(found, line))
            else:
                self.variables += [(line, each) for each in declared(self._statement())]

    def _routine(self, found: re.Match[str], line: int) -> Routine:
        linkage, kind, results, name, parameters, directives, end = found.groups("")
        lists = (
            [declared(each.strip())[0] for each in text.split(",") if each.strip()]
            for text in (results, parameters)
        )
        routine = Routine(
            name, line, linkage, kind == "entry", next(lists), next(lists), directives
        )
        depth = int(end == "{")
        while depth:
            if not self._has_more():
                raise PtxError(f"the body of {name}, which never ends,")
            line, mark = self.line, self._take(_BRACE_OR_LABEL)
            routine.body.append(Line(line, mark[0] if mark else self._statement()))
            depth += {"{": 1, "}": -1}.get(routine.body[-1].text, 0)
        return routine

    def _statement(self) -> str:
        if not (found := self._take(_STATEMENT)):
            raise PtxError("a statement without a semicolon")
        return found[0][:-1].strip()

    def _has_more(self) -> bool:
        while self._take(_IGNORED):
            pass
        return self.position < len(self.text)

    def _take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        self._advance(_SPACE)
        return self._advance(pattern)

    def _advance(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if found := pattern.match(self.text, self.position):
            self.position, self.line = found.end(), self.line + found[0].count("\n")
        return found


def is_declaration(text: str) -> bool:
    return _DECLARATION.match(text) is not None


def declared(text: str) -> list[Variable]:
    """The variables of one declaration."""
    if not (found := _DECLARATION.match(text)):
        raise PtxError(f"the statement {' '.join(text[:60].split())!r}")
    linkage, space, suffixes, rest = found.groups("")
    words = re.findall(r"\.(\w+)", suffixes)
    kinds = [KINDS[word] for word in words if word in KINDS]
    lanes = next((int(word[1]) for word in words if word in ("v2", "v4")), 0)
    if len(kinds) != 1 or (lanes and space == "reg"):
        raise PtxError(f"a variable of type {' '.join(suffixes.split())}")
    asked = None if "ptr" in words else re.search(r"\.align\s+(\d+)", suffixes)
    align = int(asked[1]) if asked else math.ceil(kinds[0].bits / 8) * (lanes or 1)
    if align.bit_count() != 1:
        raise PtxError(f"an alignment of {align}")
    variables, position = list[Variable](), 0
    while position < len(rest) or not variables:
        if not (each := _DECLARATOR.match(rest, position)):
            raise PtxError(f"the declaration of {' '.join(rest[:60].split())!r}")
        lengths = [int(length or 0) for length in re.findall(r"\[\s*(\d*)", each[3])]
        count = math.prod(lengths) * (lanes or 1) if lengths or lanes else None
        numbered = int(each[2]) if each[2] else None
        details = count, numbered, linkage, each[4] or "", "managed" in words
        variables.append(Variable(each[1], space, kinds[0], align, *details))
        if variables[-1].size > MAX_BYTES or (space == "reg" and count is not None):
            raise PtxError(f"the size of {each[1]}")
        position = each.end()
    return variables
