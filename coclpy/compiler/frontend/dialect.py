"""Accepts what nvcc accepts and clang does not.

Clang stays the only parser. Where flags are not enough, it is shown an edited text and runs again.
Files on disk are never touched.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress

from coclpy.compiler.frontend.compilation import RejectedError
from coclpy.compiler.frontend.diagnostics import diagnose
from coclpy.compiler.frontend.precompiled import compile_after_prelude
from coclpy.compiler.frontend.repairs import may_repair, repair
from coclpy.compiler.frontend.sources import Source
from coclpy.support.cache import Entry

LENIENT_FLAGS = (
    *("-Xclang", "-fcuda-allow-variadic-functions"),
    # nvcc does not ask whether a function is right for a side that never runs it.
    "-fgpu-defer-diag",
    "-fno-strict-return",
    "-Wno-address-of-temporary",
    "-Wno-c++11-narrowing",
    "-Wno-c++17-extensions",
    "-Wno-c++20-extensions",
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

# Lets a trait's probe, such as `template <class T> auto test(T x) -> decltype(f(x))`, see
# `__device__` functions. Clang then refuses some host templates that are instantiated explicitly.
_SEEING_TEMPLATES = "-foffload-implicit-host-device-templates"
BLIND_TEMPLATES = "-D__COCLPY_BLIND_TEMPLATES"
# While templates see, clang may drop the functions that this pragma moves to the device.
_FORCING_PRAGMA = b"force_cuda_host_device"

_MAX_ROUNDS = 40
_WIDE_HEADER = re.compile(r"UTF-16 .* byte order mark detected in '(.+)', but encoding is not")


def compile_leniently(start: Sequence[str], rest: Sequence[str], source: Source) -> Entry:
    """Compiles with the flags that the prelude needs and the `rest`, editing until clang agrees."""
    shown = {source.name: source}
    for _ in range(_MAX_ROUNDS):
        first, *headers = shown.values()
        with suppress(RejectedError):
            if BLIND_TEMPLATES not in rest and _FORCING_PRAGMA not in first.text:
                return compile_after_prelude([*start, _SEEING_TEMPLATES], rest, first, headers)
        try:
            return compile_after_prelude(start, rest, first, headers)
        except RejectedError as error:
            edited = {name: Source.read(name) for name in _WIDE_HEADER.findall(str(error))}
            if not edited and may_repair(str(error)):
                edited = repair(diagnose(start, rest, shown, error.inputs.files))
            if edited.items() <= shown.items():
                raise
        shown |= edited
    return compile_after_prelude(start, rest, shown[source.name], list(shown.values())[1:])
