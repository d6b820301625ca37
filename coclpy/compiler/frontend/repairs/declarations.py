"""Repairs to execution spaces, shared variables and other declarations."""

from __future__ import annotations

import re
from collections.abc import Iterator

from coclpy.compiler.frontend.diagnostics import Diagnostic, Place
from coclpy.compiler.frontend.repairs.edits import (
    BRACKETS,
    Edit,
    Repairs,
    bodies_around,
    closing_bracket,
    insert,
    outside_brackets,
    remove,
    statement_around,
)
from coclpy.compiler.frontend.toolchain import is_system_header
from coclpy.support.resources import INCLUDE_DIR

_BOTH_SIDES = ("/usr/include/", str(INCLUDE_DIR))
_QUALIFIED = re.compile(r"(?:\w+\s*(?:<[^;{}()]*>)?\s*::\s*)*~?\s*$")


def _skip_shared_constructors(error: Diagnostic) -> Iterator[Edit]:
    """nvcc runs no constructor for a `__shared__` variable. Nor does C++ for a union's member."""
    text, (start, end) = error.place.text, statement_around(error.place)
    declaration = text.code[start:end]
    if not re.search(r"\b__shared__\b", declaration) or re.search(r"[={]|\)\s*$", declaration):
        return
    names = re.findall(r"(\w+)\s*(?:,|$)", outside_brackets(declaration, f"<[^<>]*>|{BRACKETS}"))
    storage = f"__coclpy_{'_'.join(names)}"
    yield insert(text, start, f"union {storage}_t {{ struct {{ ")
    yield from remove(text, "__shared__|__device__|static", start, end)
    # Unlike references, these names keep their types. Being static, no lambda copies them.
    yield insert(
        text,
        end,
        f"; }} members; __device__ {storage}_t() {{}} __device__ ~{storage}_t() {{}} }}; "
        f"static __shared__ {storage}_t {storage}; "
        f"static auto &[{', '.join(names)}] = {storage}.members",
    )


def _define_sized_extern_shared(error: Diagnostic) -> Iterator[Edit]:
    """nvcc takes `extern __shared__ int a[32]` as a definition."""
    text, offset = error.place
    return remove(text, "extern", statement_around(error.place)[0], offset)


def _compile_only_if_used(error: Diagnostic) -> Iterator[Edit]:
    """A `__host__ __device__` function may hold one side's code if only that side calls it."""
    callers = [note for note in error.notes if note.message.startswith("called by")]
    text, offset = place = (callers or [error])[-1].place
    body = next((at for at, _, is_function in bodies_around(place) if is_function), offset)
    start, _ = statement_around(Place(text, body))
    header = text.code[start : text.code.find("{", start)]
    is_lazy = re.search(r"\b((inline|__global__|__forceinline__)\b|template\s*<(?!\s*>))", header)
    if "(" in header and not is_lazy and not is_system_header(text.name):
        prefix = re.match(r"(extern\s+|template\s*<\s*>\s*)?", header)
        yield insert(text, start + (prefix.end() if prefix else 0), "inline ")


def _merge_execution_spaces(error: Diagnostic) -> Iterator[Edit]:
    """nvcc joins the `__host__` and `__device__` of all of a function's declarations."""
    spaces = "__host__ __device__ "
    twin = re.compile("previous declaration|candidate template ignored: target attributes")
    earlier = [note.place for note in error.notes if twin.match(note.message)]
    if "specialization" in error.message and not earlier:
        return
    (text, offset), (_, end) = error.place, statement_around(error.place)
    is_from_library = any(place.text.name.startswith(_BOTH_SIDES) for place in earlier)
    if is_from_library and "{" not in text.code[offset:end]:
        # The C library declares it for the host, and our headers for the device.
        yield insert(text, offset, "__coclpy_repeated_")
    if is_from_library and ("{" not in text.code[offset:end] or is_system_header(text.name)):
        return
    for place in (error.place, *earlier):
        qualifier = _QUALIFIED.search(place.text.code, statement_around(place)[0], place.offset)
        if qualifier and not place.text.code.endswith(spaces, 0, qualifier.start()):
            yield insert(place.text, qualifier.start(), f" {spaces}")


def _drop_parameters_of_main(error: Diagnostic) -> Iterator[Edit]:
    """gcc only warns of parameters that `main` is never given."""
    text, offset = error.place
    if found := re.compile(r"main\s*\([^,()]*,[^,()]*(,[^()]*)\)").match(text.code, offset):
        yield Edit(*found.span(1), "\n" * found[1].count("\n"), text)


def _defer_to_builtin_warp_size(error: Diagnostic) -> Iterator[Edit]:
    """nvcc only declares `warpSize`, so a program may define it."""
    (text, offset), (_, end) = error.place, statement_around(error.place)
    if text.code.startswith("warpSize", offset):
        yield insert(text, offset, "__coclpy_own_")
        yield insert(text, end, '; static_assert(__coclpy_own_warpSize == 32, "warpSize is 32")')


def _free_deduction_guide(error: Diagnostic) -> Iterator[Edit]:
    """A guide is never called, so nvcc ignores its execution space. A macro often spells that."""
    text, offset = error.place
    space = r"(?:__(?:host|device|global)__|\w*(?:HOST|DEVICE)\w*)(?=\s+(?:explicit\s+)?$)"
    return remove(text, space, statement_around(error.place)[0], offset)


def empty_device_function(error: Diagnostic) -> Iterator[Edit]:
    """For the host side alone, where nvcc does not check what only the device runs."""
    text = error.place.text
    for start, heading, is_function in bodies_around(error.place):
        if not is_function:
            continue
        # Macros often spell the space, and a deduced result needs the body.
        is_on_device = re.search(r"\b(__device__|__global__|\w*_DEVICE)\b", heading)
        if is_on_device and not re.search(r"__host__|HOST|\b(auto|constexpr)\b", heading):
            end = closing_bracket(text.code, start)
            lines = "\n" * text.code.count("\n", start, end)
            yield Edit(start + 1, end, f"__builtin_trap();{lines}", text)
        return


REPAIRS: Repairs = (
    ("deduction guides may only be annotated", _free_deduction_guide),
    ("not supported for __shared__|^no matching constructor", _skip_shared_constructors),
    ("__shared__ variable .* cannot be 'extern'", _define_sized_extern_shared),
    ("in __host__ __device__ function$", _compile_only_if_used),
    ("^(?!.*__global__).*function '.*' cannot overload __", _merge_execution_spaces),
    ("^out-of-line definition of .* does not match any", _merge_execution_spaces),
    ("^no function template matches function template specialization", _merge_execution_spaces),
    (r"^too many parameters \(\d+\) for 'main'", _drop_parameters_of_main),
    ("(declaration|redefinition) of 'warpSize'", _defer_to_builtin_warp_size),
)
