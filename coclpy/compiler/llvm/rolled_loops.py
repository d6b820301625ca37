"""Keeps LLVM from unrolling loops that a GPU's driver can unroll by itself.

Each line, and above all each meeting, adds to the time that we and a CPU's driver take.
"""

from __future__ import annotations

from coclpy.compiler.intrinsics.threads import SHUFFLES
from coclpy.compiler.llvm.call_graph import CallGraph
from coclpy.compiler.llvm.outline import FunctionOutline, Outline

UNROLL_LATER = '!{!"coclpy.unroll"}'
_UNROLL = ('!{!"llvm.loop.unroll.enable"}', '!{!"llvm.loop.unroll.full"}')
_ATTACHMENT = ", !llvm.loop "


def leave_pragmas_to_the_driver(outline: Outline) -> bool:
    """Whether there was a `#pragma unroll`. LLVM still unrolls the loops that it finds small."""
    pragmas = [name for name, node in outline.metadata.items() if node in _UNROLL]
    outline.metadata |= dict.fromkeys(pragmas, UNROLL_LATER)
    return bool(pragmas)


def keep_warp_loops_rolled(outline: Outline, graph: CallGraph) -> None:
    """For a function such as `float warp_sum(float)`. Arrays need unrolling to become registers."""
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
