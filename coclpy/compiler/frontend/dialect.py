"""Accepts what nvcc accepts and clang does not.

Clang stays the only parser. Where flags are not enough, it is shown an edited text and runs again.
Files on disk are never touched.
"""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress

from coclpy.compiler.frontend.compilation import RejectedError
from coclpy.compiler.frontend.diagnostics import diagnose
from coclpy.compiler.frontend.lambda_kinds import LACKS_KINDS, kinds_flag
from coclpy.compiler.frontend.precompiled import compile_after_prelude
from coclpy.compiler.frontend.repairs import (
    may_repair,
    repair,
    without_device_bodies,
    without_faulty_templates,
)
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
    "-Wno-deprecated-attributes",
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

# Compiles host functions for the device as well. Those that no kernel reaches are then dropped.
_HOST_CODE_TOO = ("-Xclang", "--hipstdpar")
_REACHES_HOST_CODE = re.compile(r"reference to __host__ \w+ '.*' in __host__ __device__ function")

_MAX_ROUNDS = 40
_LACKS_A_NAME = re.compile("error: (no matching function|use of undeclared identifier)")
_WIDE_HEADER = re.compile(r"UTF-16 .* byte order mark detected in '(.+)', but encoding is not")


def compile_leniently(start: Sequence[str], rest: Sequence[str], source: Source) -> Entry:
    """Compiles with the flags that the prelude needs and the `rest`, editing until clang agrees."""
    shown = {source.name: source}
    for _ in range(_MAX_ROUNDS):
        try:
            return _compile(start, rest, shown)
        except RejectedError as error:
            messages, read = str(error), error.inputs.files
            edited = {name: Source.read(name) for name in _WIDE_HEADER.findall(messages)}
            if not edited and may_repair(messages):
                edited = repair(diagnose(start, rest, shown, read))
            if not edited and "--cuda-host-only" in start and _LACKS_A_NAME.search(messages):
                edited = without_device_bodies(diagnose(start, rest, shown, read))
            if not edited.items() <= shown.items():
                shown |= edited
            elif LACKS_KINDS in messages and (flag := kinds_flag(start, rest, source)) not in rest:
                rest = [flag, *rest]
            elif _REACHES_HOST_CODE.search(messages) and _HOST_CODE_TOO[-1] not in start:
                start = [*start, *_HOST_CODE_TOO]
            else:
                with suppress(RejectedError):
                    if edited := without_faulty_templates(diagnose(start, rest, shown, read)):
                        return _compile(start, rest, shown | edited)
                raise
    return _compile(start, rest, shown)


def _compile(start: Sequence[str], rest: Sequence[str], shown: Mapping[str, Source]) -> Entry:
    source, *headers = shown.values()
    with suppress(RejectedError):
        if BLIND_TEMPLATES not in rest and _FORCING_PRAGMA not in source.text:
            return compile_after_prelude([*start, _SEEING_TEMPLATES], rest, source, headers)
    return compile_after_prelude(start, rest, source, headers)
