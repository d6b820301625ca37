"""Repairs to statements and expressions."""

from __future__ import annotations

import re
from collections.abc import Iterator

from coclpy.compiler.frontend.diagnostics import Diagnostic
from coclpy.compiler.frontend.repairs.edits import (
    Edit,
    Repairs,
    insert,
    macro_definitions,
    outside_brackets,
    statement_around,
)


def _drop_unroll_hint(error: Diagnostic) -> Iterator[Edit]:
    """nvcc ignores a `#pragma unroll` that is misplaced or has a useless count."""
    text, offset = error.place
    pragmas = re.finditer(r"(?m)^[ \t]*#[ \t]*pragma[ \t]+(?=(no)?unroll\b)", text.characters)
    for pragma in [pragma for pragma in pragmas if pragma.start() <= offset][-1:]:
        if not text.code[pragma.end() : offset].strip():
            yield insert(text, pragma.end(), "ignored ")


def _fill_variable_array(error: Diagnostic) -> Iterator[Edit]:
    """gcc, which compiles the host side for nvcc, allows `int a[n] = {1, 2}`.

    One more declarator fills the array, so the statement stays one and keeps its order.
    """
    text, (start, end) = error.place.text, statement_around(error.place)
    # The caret is on a length.
    array = re.compile(r"\w+\s*(\[[^][]*\]\s*)*\[[^][]*$").search(
        text.code, start, error.place.offset
    )
    offset = array.start() if array else end
    rest = text.code[offset:end]
    if not (found := re.match(r"(\w+)\s+(=?)\s*\{", outside_brackets(rest, r"\[[^][]*\]"))):
        return
    name, brace = found[1], offset + found.end() - 1
    # A lone value goes to the first scalar, whatever the rows' length, which may be variable too.
    is_lone = re.compile(r"[{\s]*[^{},]*\}[\s}]*[,;)]").match(text.code, brace)
    element = f"__remove_{'all_extents' if is_lone else 'extent'}(__typeof__({name}))"
    count = "1" if re.compile(r"\{\s*\}").match(text.characters, brace) else ""
    fill = f", *__coclpy_{name} = __coclpy::Filling<{element}>{{{name}, sizeof {name}}} = "
    yield Edit(offset + found.start(2), offset + found.end(2), f"{fill}({element}[{count}])", text)


def _join_launch_brackets(error: Diagnostic) -> Iterator[Edit]:
    """Visual Studio formats a launch as `kernel << <grid, block >> > ()`."""
    text, offset = error.place
    launch = re.compile(r"(<[ \t]*<[ \t]*<)[^;]*?(>[ \t]*>[ \t]*>)\s*\(")
    found = launch.search(text.code, *statement_around(error.place))
    if not found or found.start() > offset:
        return
    for group, brackets in ((1, "<<<"), (2, ">>>")):
        if "".join(text.characters[slice(*found.span(group))].split()) == brackets:
            yield Edit(*found.span(group), brackets, text)


def _assign_after_declaring(error: Diagnostic) -> Iterator[Edit]:
    """In device code, nvcc lets a `case` jump past `int x = 1`."""
    for note in error.notes:
        (text, offset), (start, end) = note.place, statement_around(note.place)
        variable = re.compile(r"(\w+)\s*=(?!\s*\{)").match(text.code, offset, end)
        if note.message != "jump bypasses variable initialization" or not variable:
            continue
        labels = re.compile(r"(?:(?:case\b.*?|\w+\s*)(?<!:):(?!:)\s*)*", re.DOTALL)
        start = found.end() if (found := labels.match(text.code, start, offset)) else start
        specifiers, name = text.code[start:offset], variable[1]
        if "," in outside_brackets(text.code[start:end]) or re.search(r"\bauto\b|&", specifiers):
            continue
        if re.search(r"\bconst\b", specifiers.rpartition("*")[2]):
            # The variable stays constant, and a twin at its address takes the value.
            yield insert(text, start, "union { ")
            twin = f"__remove_const(__typeof__({name})) __coclpy_{name}"
            yield insert(text, offset, f"{name}; {twin}; }}; __coclpy_")
        else:
            yield insert(text, offset, f"{name}; ")
        yield insert(text, variable.end(), f"static_cast<__typeof__({name})>(")
        yield insert(text, end, ")")


def _count_void_in_bytes(error: Diagnostic) -> Iterator[Edit]:
    """gcc and nvcc step a `void *` by bytes. In a template, other types may pass here too."""
    text, offset = error.place
    operator = re.compile(r"\+\+|--|[-+]=?").match(text.code, offset)
    if operator and operator[0] in ("++", "--"):
        for start, end in error.spans[:1]:
            if not start <= offset < end:
                yield insert(text, start, " __coclpy::stepping(")
                yield insert(text, end, ")")
    elif operator:
        # `p + n` becomes `(p + step) + n`, and `p += n` becomes `p += (step = n)`.
        yield insert(text, operator.end(), f" __coclpy::Step() {operator[0][-1]} ")


def _name_launch_shapes(error: Diagnostic) -> Iterator[Edit]:
    """nvcc takes `kernel<<<{2, 3}, {4, 5}>>>()`."""
    text, offset = error.place
    start = text.code.rfind("<<<", 0, offset)
    before = outside_brackets(text.code[start:offset])
    if text.code.startswith("{", offset) and re.fullmatch(r"<<<([^,;]*,)?\s*", before):
        yield insert(text, offset, "dim3")


def _spell_pragma_as_operator(error: Diagnostic) -> Iterator[Edit]:
    """nvcc reads its preprocessor's output again, and so finds a `#pragma` that a macro left."""
    for text, start, end in macro_definitions(error):
        pragma = re.compile(r"[\s\\]*(#[ \t]*pragma\s+([\w \t()*+-]*\w\)?))")
        if found := pragma.match(text.characters, start, end):
            yield Edit(*found.span(1), f'_Pragma("{found[2]}")', text)


REPAIRS: Repairs = (
    ("^expected expression", _join_launch_brackets),
    ("^expected expression", _name_launch_shapes),
    ("^expected expression", _spell_pragma_as_operator),
    ("^cannot jump from switch statement", _assign_after_declaring),
    ("^arithmetic on (a pointer|pointers) to void", _count_void_in_bytes),
    ("#pragma (no)?unroll|invalid value '.*'; must be positive", _drop_unroll_hint),
    ("variable-sized object may not be initialized", _fill_variable_array),
)
