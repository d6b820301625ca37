"""Small edits, made where clang's messages point, to code that nvcc accepts.

Each keeps every line number, and does nothing unless the text is what it expects.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from coclpy.errors import CompileError
from coclpy.frontend.sources import Source

_MESSAGE = re.compile(r"^(.+?):(\d+):(\d+): (?:fatal )?(error|note): (.*)$", re.MULTILINE)
_NOT_CODE = re.compile(
    r"""//[^\n]*|/\*.*?\*/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|^[ \t]*\#(?:\\\r?\n|[^\n])*""",
    re.DOTALL | re.MULTILINE,
)
_BRACKETS = r"\[[^][]*\]|\([^()]*\)"
_QUALIFIED = re.compile(r"(?:\w+\s*(?:<[^;{}()]*>)?\s*::\s*)*~?\s*$")


class _Text:
    """A file's bytes, one character each, so that clang's columns are offsets."""

    def __init__(self, source: Source) -> None:
        self.name = source.name
        self.characters = source.text.decode("latin-1")

    @cached_property
    def code(self) -> str:
        """The same, with comments, literals and directives blanked."""
        return _NOT_CODE.sub(lambda found: " " * len(found[0]), self.characters)

    def offset(self, line: int, column: int) -> int:
        return sum(len(text) + 1 for text in self.characters.split("\n")[: line - 1]) + column - 1

    def statement(self, offset: int) -> tuple[int, int]:
        """Where the declaration around `offset` starts, and where its semicolon is."""
        start = max(self.code.rfind(mark, 0, offset) for mark in ";{}") + 1
        return offset - len(self.code[start:offset].lstrip()), self.code.find(";", offset)


class _Place(NamedTuple):
    text: _Text
    offset: int


class _Edit(NamedTuple):
    text: _Text
    start: int
    end: int
    replacement: str


@dataclass
class _Error:
    place: _Place
    message: str
    notes: list[tuple[_Place, str]] = field(default_factory=list)


def repair_errors(messages: str, shown: Mapping[str, Source]) -> dict[str, Source]:
    """New texts for the files whose errors we can mend. `shown` overrides the disk."""
    edits = {
        edit
        for error in _read_errors(messages, shown)
        for pattern, repair in _REPAIRS
        if re.search(pattern, error.message)
        for edit in repair(error)
    }
    return {text.name: _apply(text, edits) for text in {edit.text for edit in edits}}


def _read_errors(messages: str, shown: Mapping[str, Source]) -> list[_Error]:
    texts: dict[str, _Text] = {}
    errors: list[_Error] = []
    for name, line, column, severity, message in _MESSAGE.findall(messages):
        try:
            texts[name] = texts.get(name) or _Text(shown.get(name) or Source.read(name))
        except CompileError:
            continue  # A #line directive may name a file that does not exist.
        place = _Place(texts[name], texts[name].offset(int(line), int(column)))
        if severity == "error":
            errors.append(_Error(place, message))
        elif errors:
            errors[-1].notes.append((place, message))
    return errors


def _apply(text: _Text, edits: set[_Edit]) -> Source:
    characters, untouched = text.characters, len(text.characters)
    for start, end, new in sorted((edit[1:] for edit in edits if edit.text is text), reverse=True):
        if end <= untouched:
            lines = "\n" * (characters.count("\n", start, end) - new.count("\n"))
            characters, untouched = characters[:start] + new + lines + characters[end:], start
    return Source(text.name, characters.encode("latin-1"))


def _skip_shared_constructors(error: _Error) -> Iterator[_Edit]:
    """nvcc runs no constructor for a `__shared__` variable. Nor does C++ for a union's member."""
    text, offset = error.place
    start, end = text.statement(offset)
    declaration = text.code[start:end]
    if not re.search(r"\b__shared__\b", declaration) or re.search(r"[={]|\)\s*$", declaration):
        return
    members = re.sub(r"\b(__shared__|__device__|static)\b", "", declaration)
    names = re.findall(r"(\w+)\s*(?:,|$)", _outside_brackets(members, f"<[^<>]*>|{_BRACKETS}"))
    storage = f"__coclpy_{'_'.join(names)}"
    replacement = (
        f"union {storage}_t {{ struct {{ {' '.join(members.split())}; }} members; "
        f"__device__ {storage}_t() {{}} __device__ ~{storage}_t() {{}} }}; "
        f"static __shared__ {storage}_t {storage}"
    )
    # The references are static so that a lambda does not copy what they name.
    references = (f"; static constexpr auto &{name} = {storage}.members.{name}" for name in names)
    yield _Edit(text, start, end, replacement + "".join(references))


def _define_sized_extern_shared(error: _Error) -> Iterator[_Edit]:
    """nvcc takes `extern __shared__ int a[32]` as a definition."""
    text, offset = error.place
    start, _ = text.statement(offset)
    if keyword := re.compile(r"\bextern\b").search(text.code, start, offset):
        yield _Edit(text, *keyword.span(), "")


def _compile_only_if_used(error: _Error) -> Iterator[_Edit]:
    """A `__host__ __device__` function may hold host code if no kernel calls it."""
    callers = [place for place, note in error.notes if note.startswith("called by")]
    text, offset = (callers or [error.place])[-1]
    start, _ = text.statement(_outermost_body(text.code, offset))
    header = text.code[start : text.code.find("{", start)]
    if not re.search(r"\b(inline|__global__|__forceinline__)\b", header):
        prefix = re.match(r"(extern\s+|template\s*<\s*>\s*)?", header)
        start += prefix.end() if prefix else 0
        yield _Edit(text, start, start, "inline ")


def _outermost_body(code: str, offset: int) -> int:
    """The brace that opens the function around `offset`, or `offset` if it is in no body."""
    open_braces: list[int] = []
    for brace in re.finditer("[{}]", code[:offset]):
        open_braces = [*open_braces, brace.start()] if brace[0] == "{" else open_braces[:-1]
    after_parameters = re.compile(r"\)\s*(const|noexcept|override|final|\s)*$")
    bodies = (at for at in open_braces if after_parameters.search(code, max(0, at - 200), at))
    return next(bodies, offset)


def _merge_execution_spaces(error: _Error) -> Iterator[_Edit]:
    """nvcc joins the `__host__` and `__device__` of all of a function's declarations."""
    spaces = "__host__ __device__ "
    earlier = [place for place, note in error.notes if note.startswith("previous declaration")]
    for text, offset in (error.place, *earlier):
        start, _ = text.statement(offset)
        qualifier = _QUALIFIED.search(text.code, start, offset)
        if qualifier and not text.code.endswith(spaces, 0, qualifier.start()):
            yield _Edit(text, qualifier.start(), qualifier.start(), f" {spaces}")


def _drop_unroll_hint(error: _Error) -> Iterator[_Edit]:
    """nvcc ignores a `#pragma unroll` that is misplaced or has a useless count."""
    text, offset = error.place
    pragmas = re.finditer(
        r"^[ \t]*#[ \t]*pragma[ \t]+(no)?unroll\b.*", text.characters, re.MULTILINE
    )
    for pragma in [pragma for pragma in pragmas if pragma.start() <= offset][-1:]:
        if not text.code[pragma.end() : offset].strip():
            yield _Edit(text, *pragma.span(), "")


def _zero_variable_array(error: _Error) -> Iterator[_Edit]:
    """gcc, which compiles the host side for nvcc, allows `int a[n] = {0}`."""
    text, offset = error.place
    start, end = text.statement(offset)
    zeroed = re.compile(r"(\w+)\s*(?:\[[^][]+\]\s*)+(=?\s*\{\s*(0\.?0*f?)?\s*\})\s*$")
    if found := zeroed.search(text.code, start, end):
        yield _Edit(text, *found.span(2), f"; __builtin_memset({found[1]}, 0, sizeof {found[1]})")


def _add_template_keyword(error: _Error) -> Iterator[_Edit]:
    """nvcc does without the `template` of `Dependent<T>::template member<N>()`."""
    text, offset = error.place
    member = re.compile(r"(?:::|\.|->)\s*(?=\w+\s*<[^;(){}]*>\s*\()")
    found = member.search(text.code, max(0, offset - len("->")), text.statement(offset)[1])
    if found and found.end() >= offset:
        yield _Edit(text, found.end(), found.end(), "template ")


def _join_launch_brackets(error: _Error) -> Iterator[_Edit]:
    """Visual Studio formats a launch as `kernel << <grid, block >> > ()`."""
    text = error.place.text
    for launch in re.finditer(r"(<\s*<\s*<)[^;{]*?(>\s*>\s*>)\s*\(", text.code):
        for group, brackets in ((1, "<<<"), (2, ">>>")):
            if launch[group] != brackets:
                yield _Edit(text, *launch.span(group), brackets)


def _assign_after_declaring(error: _Error) -> Iterator[_Edit]:
    """In device code, nvcc lets a `case` jump past `int x = 1`."""
    for (text, offset), note in error.notes:
        start, end = text.statement(offset)
        variable = re.compile(r"(\w+)\s*=[^{]*$").match(text.code, offset, end)
        specifiers = text.code[start:offset]
        if note != "jump bypasses variable initialization" or not variable:
            continue
        if "," in _outside_brackets(text.code[start:end]) or re.search(r"auto|&", specifiers):
            continue
        if "*" not in specifiers and (keyword := re.search(r"\bconst\b", specifiers)):
            yield _Edit(text, start + keyword.start(), start + keyword.end(), "")
        yield _Edit(text, offset, offset, f"{variable[1]}; ")


def _count_void_in_bytes(error: _Error) -> Iterator[_Edit]:
    """gcc and nvcc step a `void *` by bytes."""
    text, offset = error.place
    start, _ = text.statement(offset)
    operand = re.compile(r"(\(\s*(?:const\s+)?void\s*\*\s*\)\s*)?((?:\w|\.|->|::|\[\w+\])+)\s*$")
    found = operand.search(text.code, start, offset)
    if found and re.match(r"[A-Za-z_]", found[2]) and not text.code.endswith("*", 0, found.start()):
        assigns = text.code.startswith(("+=", "-=", "++", "--"), offset)
        yield _Edit(text, *found.span(), f"((char *{'&' * assigns}){found[2]}) ")


def _outside_brackets(code: str, brackets: str = _BRACKETS) -> str:
    while (flatter := re.sub(brackets, " ", code)) != code:
        code = flatter
    return code


_REPAIRS: tuple[tuple[str, Callable[[_Error], Iterator[_Edit]]], ...] = (
    ("not supported for __shared__|^no matching constructor", _skip_shared_constructors),
    ("__shared__ variable .* cannot be 'extern'", _define_sized_extern_shared),
    ("in __host__ __device__ function$", _compile_only_if_used),
    ("^(?!.*__global__).*function '.*' cannot overload __", _merge_execution_spaces),
    ("^out-of-line definition of .* does not match any", _merge_execution_spaces),
    ("^expected expression", _join_launch_brackets),
    ("^cannot jump from switch statement", _assign_after_declaring),
    ("^arithmetic on (a pointer|pointers) to void", _count_void_in_bytes),
    ("#pragma (no)?unroll|invalid value '.*'; must be positive", _drop_unroll_hint),
    ("variable-sized object may not be initialized", _zero_variable_array),
    ("'template' keyword|^reference to (overloaded|non-static member) func", _add_template_keyword),
)
