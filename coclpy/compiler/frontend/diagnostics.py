"""Clang's errors as data: its SARIF report, with each place as an offset in a file's bytes."""

from __future__ import annotations

import codecs
import json
import os
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Any, NamedTuple
from urllib.parse import unquote_to_bytes

from coclpy.compiler.frontend.compilation import RejectedError
from coclpy.compiler.frontend.precompiled import compile_after_prelude
from coclpy.compiler.frontend.sources import COPY_NAME, Source
from coclpy.compiler.frontend.toolchain import is_system_header

_SARIF = (
    *("-fdiagnostics-format=sarif", "-w", "-ferror-limit=0"),
    *("-Xclang", "-fno-diagnostics-use-presumed-location"),
)
# Clang counts a column for each leading byte and those that it announces, in any encoding.
_CHARACTER = r"(?:[\xc0-\xdf].|[\xe0-\xef]..|[\xf0-\xf7]...|[\xf8-\xfb].{4}|[\xfc-\xff].{5}|.)"
_COMMENT = r"//(?:\\\r?\n|[^\n])*|/\*.*?\*/"
_LITERAL = (
    r"""(?<!\w)(?:u8|[uUL])?R"(?P<{0}>[^ ()\\]*)\(.*?\)(?P={0})"|"(?:\\\r?.|[^"\\\n])*"|"""
    r"""(?<!\w)(?:u8|[uUL])?'(?:\\.|[^'\\\n])*'"""
)
_DIRECTIVE = rf"^[ \t]*#(?:{_COMMENT}|{_LITERAL.format('inner')}|\\\r?\n|[^\n])*"
_NOT_CODE = re.compile(f"{_COMMENT}|{_LITERAL.format('end')}|{_DIRECTIVE}", re.DOTALL | re.M)


class Text:
    """A file's bytes, one character each."""

    def __init__(self, source: Source) -> None:
        self.name = source.name
        self.characters = source.text.removeprefix(codecs.BOM_UTF8).decode("latin-1")

    @cached_property
    def code(self) -> str:
        """The same, with comments, literals and directives blanked."""
        return _NOT_CODE.sub(lambda found: " " * len(found[0]), self.characters)

    @cached_property
    def line_starts(self) -> list[int]:
        return [0, *(found.end() for found in re.finditer(r"\r\n?|\n", self.characters))]

    def offset(self, line: int, column: int) -> int:
        start = self.line_starts[min(line, len(self.line_starts)) - 1]
        before = re.compile(f"{_CHARACTER}{{0,{column - 1}}}").match(self.characters, start)
        return before.end() if before else start


class Place(NamedTuple):
    text: Text
    offset: int


@dataclass
class Diagnostic:
    """`place` is where clang's caret is, and `spans` are the offsets of what it underlines."""

    message: str
    place: Place
    spans: list[tuple[int, int]]
    texts: Callable[[], list[Text]]
    """The program's own files."""
    notes: list[Diagnostic] = field(default_factory=list)


def diagnose(
    start: Sequence[str], rest: Sequence[str], shown: Mapping[str, Source], read: Sequence[str]
) -> list[Diagnostic]:
    """The errors in the first of `shown`. The others replace files among those that it `read`."""
    source, *headers = shown.values()
    try:
        compile_after_prelude(start, [*_SARIF, *rest], source, headers)
        return []
    except RejectedError as error:
        reports = [line for line in str(error).split("\n") if line.startswith('{"$schema"')]
    names = {os.path.realpath(name): name for name in (*read, *shown)}

    @cache
    def text_of(name: str) -> Text:
        return Text(shown.get(name) or Source.read(name))

    def own_texts() -> list[Text]:
        return [text_of(name) for name in names.values() if not is_system_header(name)]

    def locate(location: Mapping[str, Any], end: str) -> Place:
        path = os.fsdecode(unquote_to_bytes(location["artifactLocation"]["uri"][len("file://") :]))
        region = location["region"]
        line, column = region[f"{end}Line"], region[f"{end}Column"]
        if path.endswith(COPY_NAME):
            text, line = text_of(source.name), line - 1
        else:
            text = text_of(names.get(os.path.realpath(path), path))
        return Place(text, text.offset(line, column))

    errors: list[Diagnostic] = []
    notes: list[Diagnostic] = []
    for result in (each for line in reports for each in json.loads(line)["runs"][0]["results"]):
        if result["level"] != "note":
            notes = []
        *ranges, caret = [each["physicalLocation"] for each in result.get("locations", ())] or [{}]
        if not caret or caret["artifactLocation"]["uri"] == "file://":
            continue
        spans = [
            (locate(each, "start").offset, locate(each, "end").offset)
            for each in ranges
            if "endLine" in each["region"]
        ]
        diagnostic = Diagnostic(result["message"]["text"], locate(caret, "start"), spans, own_texts)
        if result["level"] == "note":
            notes.append(diagnostic)
        elif result["level"] == "error":
            diagnostic.notes = notes
            errors.append(diagnostic)
    return errors
