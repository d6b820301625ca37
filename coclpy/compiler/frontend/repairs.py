"""Small edits, made where clang's errors point, to code that nvcc accepts.

Each keeps every type, value, line number, comment and literal, and does nothing unless the text is
what it expects. What they insert is defined in coclpy/repairs.h.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from coclpy.compiler.frontend.diagnostics import Diagnostic, Place, Text
from coclpy.compiler.frontend.sources import Source

_BRACKETS = r"\[[^][]*\]|\([^()]*\)|\{[^{}]*\}"
_QUALIFIED = re.compile(r"(?:\w+\s*(?:<[^;{}()]*>)?\s*::\s*)*~?\s*$")


class _Edit(NamedTuple):
    start: int
    end: int
    replacement: str
    text: Text


def may_repair(messages: str) -> bool:
    """Whether clang's messages hold one that `repair` knows."""
    errors = re.findall(r"error: (.*)", messages)
    return any(re.search(pattern, error) for pattern, _ in _REPAIRS for error in errors)


def repair(errors: Iterable[Diagnostic]) -> dict[str, Source]:
    """New texts for the files whose errors we can mend."""
    edits = {
        edit
        for error in errors
        for pattern, mend in _REPAIRS
        if re.search(pattern, error.message)
        for edit in mend(error)
    }
    return {text.name: _apply(text, edits) for text in {edit.text for edit in edits}}


def _apply(text: Text, edits: set[_Edit]) -> Source:
    characters = text.characters
    for start, end, new in sorted((edit[:3] for edit in edits if edit.text is text), reverse=True):
        characters = characters[:start] + new + characters[end:]
    return Source(text.name, characters.encode("latin-1"))


def _insert(text: Text, offset: int, words: str) -> _Edit:
    return _Edit(offset, offset, words, text)


def _remove(text: Text, keywords: str, start: int, end: int) -> Iterator[_Edit]:
    for keyword in re.compile(rf"\b(?:{keywords})\b").finditer(text.code, start, end):
        yield _Edit(*keyword.span(), "", text)


def _statement(place: Place) -> tuple[int, int]:
    """Where the declaration around a place starts, and where its semicolon is."""
    code, offset = place.text.code, place.offset
    start = max(code.rfind(mark, 0, offset) for mark in ";{}") + 1
    return offset - len(code[start:offset].lstrip()), code.find(";", offset)


def _outside_brackets(code: str, brackets: str = _BRACKETS) -> str:
    """`code` with what is in brackets blanked, and the brackets too."""
    while (flatter := re.sub(brackets, lambda found: " " * len(found[0]), code)) != code:
        code = flatter
    return code


def _skip_shared_constructors(error: Diagnostic) -> Iterator[_Edit]:
    """nvcc runs no constructor for a `__shared__` variable. Nor does C++ for a union's member."""
    text, (start, end) = error.place.text, _statement(error.place)
    declaration = text.code[start:end]
    if not re.search(r"\b__shared__\b", declaration) or re.search(r"[={]|\)\s*$", declaration):
        return
    names = re.findall(r"(\w+)\s*(?:,|$)", _outside_brackets(declaration, f"<[^<>]*>|{_BRACKETS}"))
    storage = f"__coclpy_{'_'.join(names)}"
    yield _insert(text, start, f"union {storage}_t {{ struct {{ ")
    yield from _remove(text, "__shared__|__device__|static", start, end)
    # Unlike references, these names keep their types. Being static, no lambda copies them.
    yield _insert(
        text,
        end,
        f"; }} members; __device__ {storage}_t() {{}} __device__ ~{storage}_t() {{}} }}; "
        f"static __shared__ {storage}_t {storage}; "
        f"static auto &[{', '.join(names)}] = {storage}.members",
    )


def _define_sized_extern_shared(error: Diagnostic) -> Iterator[_Edit]:
    """nvcc takes `extern __shared__ int a[32]` as a definition."""
    text, offset = error.place
    return _remove(text, "extern", _statement(error.place)[0], offset)


def _compile_only_if_used(error: Diagnostic) -> Iterator[_Edit]:
    """A `__host__ __device__` function may hold host code if no kernel calls it."""
    callers = [note for note in error.notes if note.message.startswith("called by")]
    text, offset = (callers or [error])[-1].place
    start, _ = _statement(Place(text, _outermost_body(text.code, offset)))
    header = text.code[start : text.code.find("{", start)]
    if not re.search(r"\b(inline|__global__|__forceinline__)\b", header):
        prefix = re.match(r"(extern\s+|template\s*<\s*>\s*)?", header)
        yield _insert(text, start + (prefix.end() if prefix else 0), "inline ")


def _outermost_body(code: str, offset: int) -> int:
    """The brace that opens the function around `offset`, or `offset` if it is in no body."""
    open_braces: list[int] = []
    for brace in re.finditer("[{}]", code[:offset]):
        open_braces = [*open_braces, brace.start()] if brace[0] == "{" else open_braces[:-1]
    after_parameters = re.compile(r"\)\s*(const|noexcept|override|final|\s)*$")
    bodies = (at for at in open_braces if after_parameters.search(code, max(0, at - 200), at))
    return next(bodies, offset)


def _merge_execution_spaces(error: Diagnostic) -> Iterator[_Edit]:
    """nvcc joins the `__host__` and `__device__` of all of a function's declarations."""
    spaces = "__host__ __device__ "
    earlier = [note for note in error.notes if note.message.startswith("previous declaration")]
    for place in (each.place for each in (error, *earlier)):
        qualifier = _QUALIFIED.search(place.text.code, _statement(place)[0], place.offset)
        if qualifier and not place.text.code.endswith(spaces, 0, qualifier.start()):
            yield _insert(place.text, qualifier.start(), f" {spaces}")


def _drop_unroll_hint(error: Diagnostic) -> Iterator[_Edit]:
    """nvcc ignores a `#pragma unroll` that is misplaced or has a useless count."""
    text, offset = error.place
    pragmas = re.finditer(r"(?m)^[ \t]*#[ \t]*pragma[ \t]+(?=(no)?unroll\b)", text.characters)
    for pragma in [pragma for pragma in pragmas if pragma.start() <= offset][-1:]:
        if not text.code[pragma.end() : offset].strip():
            yield _insert(text, pragma.end(), "ignored ")


def _fill_variable_array(error: Diagnostic) -> Iterator[_Edit]:
    """gcc, which compiles the host side for nvcc, allows `int a[n] = {1, 2}`.

    One more declarator fills the array, so the statement stays one and keeps its order.
    """
    text, (start, end) = error.place.text, _statement(error.place)
    # The caret is on a length.
    array = re.compile(r"\w+\s*(\[[^][]*\]\s*)*\[[^][]*$").search(
        text.code, start, error.place.offset
    )
    offset = array.start() if array else end
    rest = text.code[offset:end]
    if not (found := re.match(r"(\w+)\s+(=?)\s*\{", _outside_brackets(rest, r"\[[^][]*\]"))):
        return
    name, brace = found[1], offset + found.end() - 1
    # A lone value goes to the first scalar, whatever the rows' length, which may be variable too.
    is_lone = re.compile(r"[{\s]*[^{},]*\}[\s}]*[,;)]").match(text.code, brace)
    element = f"__remove_{'all_extents' if is_lone else 'extent'}(__typeof__({name}))"
    count = "1" if re.compile(r"\{\s*\}").match(text.characters, brace) else ""
    fill = f", *__coclpy_{name} = __coclpy::Filling<{element}>{{{name}, sizeof {name}}} = "
    yield _Edit(offset + found.start(2), offset + found.end(2), f"{fill}({element}[{count}])", text)


def _add_template_keyword(error: Diagnostic) -> Iterator[_Edit]:
    """nvcc does without the `template` of `Dependent<T>::template member<N>()`."""
    text, offset = error.place
    member = re.compile(r"(?:::|\.|->)\s*(?=\w+\s*<[^;(){}]*>\s*\()")
    found = member.search(text.code, max(0, offset - len("->")), _statement(error.place)[1])
    if found and found.end() >= offset:
        yield _insert(text, found.end(), "template ")


def _join_launch_brackets(error: Diagnostic) -> Iterator[_Edit]:
    """Visual Studio formats a launch as `kernel << <grid, block >> > ()`."""
    text, offset = error.place
    launch = re.compile(r"(<[ \t]*<[ \t]*<)[^;]*?(>[ \t]*>[ \t]*>)\s*\(")
    found = launch.search(text.code, *_statement(error.place))
    if not found or found.start() > offset:
        return
    for group, brackets in ((1, "<<<"), (2, ">>>")):
        if "".join(text.characters[slice(*found.span(group))].split()) == brackets:
            yield _Edit(*found.span(group), brackets, text)


def _assign_after_declaring(error: Diagnostic) -> Iterator[_Edit]:
    """In device code, nvcc lets a `case` jump past `int x = 1`."""
    for note in error.notes:
        (text, offset), (start, end) = note.place, _statement(note.place)
        variable = re.compile(r"(\w+)\s*=(?!\s*\{)").match(text.code, offset, end)
        if note.message != "jump bypasses variable initialization" or not variable:
            continue
        labels = re.compile(r"(?:(?:case\b.*?|\w+\s*)(?<!:):(?!:)\s*)*", re.DOTALL)
        start = found.end() if (found := labels.match(text.code, start, offset)) else start
        specifiers, name = text.code[start:offset], variable[1]
        if "," in _outside_brackets(text.code[start:end]) or re.search(r"\bauto\b|&", specifiers):
            continue
        if re.search(r"\bconst\b", specifiers.rpartition("*")[2]):
            # The variable stays constant, and a twin at its address takes the value.
            yield _insert(text, start, "union { ")
            twin = f"__remove_const(__typeof__({name})) __coclpy_{name}"
            yield _insert(text, offset, f"{name}; {twin}; }}; __coclpy_")
        else:
            yield _insert(text, offset, f"{name}; ")
        yield _insert(text, variable.end(), f"static_cast<__typeof__({name})>(")
        yield _insert(text, end, ")")


def _count_void_in_bytes(error: Diagnostic) -> Iterator[_Edit]:
    """gcc and nvcc step a `void *` by bytes. In a template, other types may pass here too."""
    text, offset = error.place
    operator = re.compile(r"\+\+|--|[-+]=?").match(text.code, offset)
    if operator and operator[0] in ("++", "--"):
        for start, end in error.spans[:1]:
            if not start <= offset < end:
                yield _insert(text, start, " __coclpy::stepping(")
                yield _insert(text, end, ")")
    elif operator:
        # `p + n` becomes `(p + step) + n`, and `p += n` becomes `p += (step = n)`.
        yield _insert(text, operator.end(), f" __coclpy::Step() {operator[0][-1]} ")


_REPAIRS: tuple[tuple[str, Callable[[Diagnostic], Iterator[_Edit]]], ...] = (
    ("not supported for __shared__|^no matching constructor", _skip_shared_constructors),
    ("__shared__ variable .* cannot be 'extern'", _define_sized_extern_shared),
    ("in __host__ __device__ function$", _compile_only_if_used),
    ("^(?!.*__global__).*function '.*' cannot overload __", _merge_execution_spaces),
    ("^out-of-line definition of .* does not match any", _merge_execution_spaces),
    ("^expected expression", _join_launch_brackets),
    ("^cannot jump from switch statement", _assign_after_declaring),
    ("^arithmetic on (a pointer|pointers) to void", _count_void_in_bytes),
    ("#pragma (no)?unroll|invalid value '.*'; must be positive", _drop_unroll_hint),
    ("variable-sized object may not be initialized", _fill_variable_array),
    ("'template' keyword|^reference to (overloaded|non-static member) func", _add_template_keyword),
)
