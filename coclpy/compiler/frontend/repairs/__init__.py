"""Small edits, made where clang's errors point, to code that nvcc accepts.

Each keeps every type, value and line number, and does nothing unless the text is what it expects.
What they insert is defined in coclpy/repairs.h.
"""

from __future__ import annotations

import re
from collections.abc import Iterable

from coclpy.compiler.frontend.diagnostics import Diagnostic
from coclpy.compiler.frontend.repairs import assembly, declarations, statements, templates
from coclpy.compiler.frontend.repairs.edits import apply_edits
from coclpy.compiler.frontend.sources import Source

_REPAIRS = (*assembly.REPAIRS, *declarations.REPAIRS, *statements.REPAIRS, *templates.REPAIRS)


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
    return apply_edits(edits)


def without_device_bodies(errors: Iterable[Diagnostic]) -> dict[str, Source]:
    """New texts for the host side, which lacks what is declared under `__CUDA_ARCH__`."""
    return apply_edits({it for error in errors for it in declarations.empty_device_function(error)})


def without_faulty_templates(errors: Iterable[Diagnostic]) -> dict[str, Source]:
    """New texts that compile only if nothing instantiates the templates with these errors."""
    edits = {edit for error in errors for edit in templates.refuse_if_instantiated(error)}
    return apply_edits(edits)
