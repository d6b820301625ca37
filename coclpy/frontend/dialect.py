"""Accepts what nvcc accepts and clang does not.

Clang stays the only parser. Where flags are not enough, it is shown an edited text and runs again.
Files on disk are never touched.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress

from coclpy.cache import Entry
from coclpy.errors import CompileError
from coclpy.frontend.compilation import RejectedError, compile_once
from coclpy.frontend.repairs import repair_errors
from coclpy.frontend.sources import Source
from coclpy.frontend.toolchain import is_system_header

LENIENT_FLAGS = (
    *("-Xclang", "-fcuda-allow-variadic-functions"),
    "-fno-strict-return",
    "-Wno-address-of-temporary",
    "-Wno-c++11-narrowing",
    "-Wno-error=return-mismatch",
    "-Wno-invalid-constexpr",
    "-Wno-invalid-specialization",
    "-Wno-missing-template-arg-list-after-template-kw",
    "-Wno-pass-failed",
    "-Wno-register",
    "-Wno-reserved-user-defined-literal",
    "-Wno-unknown-cuda-version",
    "-Wno-vla-cxx-extension",
)

_MAX_ROUNDS = 40
_WIDE_HEADER = re.compile(r"byte order mark detected in '(.+)', but encoding is not supported")
# After a missing header, clang does not list the files that it read.
_FAILED_INCLUDER = re.compile(r"^(.+?):\d+:\d+: fatal error: ", re.MULTILINE)

# Code that knows of clang's CUDA takes __NVCC__ to promise nvcc's own extensions.
_NVCC = re.compile(rb"\b__NVCC__\b")
_KNOWS_CLANG = re.compile(rb"__clang__|__CUDA__|__COCLPY__")
_LIBRARY_FOLDERS = {"Eigen", "boost", "cub", "thrust", "cutlass", "cute", "libcudacxx", "__cccl"}


def compile_leniently(command: Sequence[str], source: Source) -> Entry:
    """`compile_once`, trying again for as long as there is something to edit."""
    shown = {source.name: source}
    shown |= _answer_to_nvcc([source.name], shown)
    for _ in range(_MAX_ROUNDS):
        try:
            entry = compile_once(command, shown[source.name], list(shown.values())[1:])
        except RejectedError as error:
            edited = (
                {name: Source.read(name) for name in _WIDE_HEADER.findall(str(error))}
                or _answer_to_nvcc(error.inputs.files, shown)
                or _answer_to_nvcc(_FAILED_INCLUDER.findall(str(error)), shown)
                or repair_errors(str(error), shown)
            )
            if edited.items() <= shown.items():
                raise
        else:
            if not (edited := _answer_to_nvcc(entry.inputs.files, shown)):
                return entry
        shown |= edited
    return compile_once(command, shown[source.name], list(shown.values())[1:])


def _answer_to_nvcc(names: Iterable[str], shown: Mapping[str, Source]) -> dict[str, Source]:
    """Defines `__NVCC__` just for the files that use it to ask whether they are CUDA."""
    edited = {}
    for name in names:
        if is_system_header(name) or _LIBRARY_FOLDERS.intersection(name.split("/")):
            continue
        with suppress(CompileError):
            text = (shown.get(name) or Source.read(name)).text
            if _NVCC.search(text) and not _KNOWS_CLANG.search(text):
                edited[name] = Source(name, _NVCC.sub(b"__COCLPY__", text))
    return edited
