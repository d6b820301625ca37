"""Keeps LLVM from unrolling the loop of a function such as `float warp_sum(float)`.

Each meeting in the text adds to the time that a driver takes to build it, and a GPU's driver
unrolls such a loop by itself. A function with arrays is left alone: unrolling is what turns those
into registers.
"""

from __future__ import annotations

from coclpy.compiler.intrinsics.threads import SHUFFLES
from coclpy.compiler.llvm.call_graph import CallGraph
from coclpy.compiler.llvm.outline import FunctionOutline, Outline

_ATTACHMENT = ", !llvm.loop "


def keep_warp_loops_rolled(outline: Outline, graph: CallGraph) -> None:
    shuffling = graph.with_callers(f"@{name}" for name in SHUFFLES)
    functions = (outline.functions[each] for each in shuffling if each in outline.functions)
    numbers = (int(name[1:]) for name in outline.metadata if name[1:].isdecimal())
    hint = f"!{max(numbers, default=0) + 1}"
    outline.metadata[hint] = '!{!"llvm.loop.unroll.disable"}'
    for function in filter(_has_only_numbers, functions):
        for loop in (line.partition(_ATTACHMENT)[2] for line in function.body):
            if loop in outline.metadata:
                outline.metadata[loop] = f"distinct !{{{loop}, {hint}}}"


def _has_only_numbers(function: FunctionOutline) -> bool:
    return not any(" = getelementptr " in line for line in function.body)
