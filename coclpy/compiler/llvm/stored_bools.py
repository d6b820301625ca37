"""Reads any byte but zero as true, as nvcc's branches do. Clang takes a `bool` to hold 0 or 1.

%1 = load i8, ptr %p, !range !{i8 0, i8 2}      ->      %1 = load i8, ptr %p
%loadedv = trunc i8 %1 to i1                            %loadedv = icmp ne i8 %1, 0
"""

from __future__ import annotations

from coclpy.compiler.llvm.outline import Outline

_ZERO_OR_ONE = "!{i8 0, i8 2}"
_NARROWING = " = trunc i8 "


def accept_any_true_byte(outline: Outline) -> None:
    ranges = [name for name, node in outline.metadata.items() if node == _ZERO_OR_ONE]
    promises = {f"!range {name}" for name in ranges}

    def rewritten(line: str) -> str:
        if "!range" in line and promises.intersection(parts := line.split(", ")):
            return ", ".join(each for each in parts if not each.startswith(("!range", "!noundef")))
        if line.startswith("  %loadedv") and _NARROWING in line:
            return line.replace(_NARROWING, " = icmp ne i8 ").replace(" to i1", ", 0")
        return line

    for function in outline.functions.values() if ranges else ():
        function.body = list(map(rewritten, function.body))
