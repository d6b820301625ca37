"""Moves the test of each loop to its end, in kernels that have very many loops.

LLVM does that too, but walks all the code that follows each loop. Here it is a matter of copying
a few lines, as clang's unoptimised code keeps its variables in memory.
"""

from __future__ import annotations

import re
from collections import Counter

from coclpy.compiler.llvm.call_graph import CallGraph
from coclpy.compiler.llvm.outline import FunctionOutline

# In one kernel, once its calls are inlined. Below this, LLVM's own way costs little.
MANY_LOOPS = 512
_LOCAL = re.compile(r"%[-\w.$]+")
_BACK_EDGE = re.compile(r"  br label (%[-\w.$]+).*(, !llvm\.loop !\d+)$")
_CANNOT_BE_COPIED = re.compile(r' (phi|alloca) |\bcall (?![^@]*@llvm\.nvvm\.read\.)|"')


def rotate_many_loops(graph: CallGraph) -> None:
    counts: dict[str, int] = {}
    for symbol in graph.callees_first:
        own = sum("!llvm.loop" in line for line in graph.functions[symbol].body)
        counts[symbol] = own + sum(counts.get(each, 0) for each in graph.references[symbol])
    crowded = {symbol for symbol, count in counts.items() if count >= MANY_LOOPS}
    for symbol in reversed(graph.callees_first):
        if symbol in crowded:
            crowded.update(graph.references[symbol])
            _rotate(graph.functions[symbol])


def _rotate(function: FunctionOutline) -> None:
    body = [line if line[:1] == " " else line.partition(" ")[0] for line in function.body]
    back_edges: dict[str, list[tuple[int, str]]] = {}
    for place, line in enumerate(body):
        if found := _BACK_EDGE.match(line):
            back_edges.setdefault(found[1], []).append((place, found[2]))
    starts = {f"%{line[:-1]}": place for place, line in enumerate(body) if line.endswith(":")}
    mentions = Counter(_LOCAL.findall("\n".join(body)))
    copies: dict[int, list[str]] = {}
    for header, edges in back_edges.items():
        entry, first = starts[header] - 2, starts[header] + 1
        last = next((n for n in range(first, len(body)) if not body[n]), len(body)) - 1
        # A phi that names the block is a further mention, and rules it out too.
        is_entered_once = mentions[header] == len(edges) + 1
        falls_in = body[entry].split(",")[0] == f"  br label {header}"
        if not (is_entered_once and falls_in and (copy := _copy(body[first : last + 1], mentions))):
            continue
        copies[entry] = copy
        for place, attachment in edges:
            body[place] = body[place].removesuffix(attachment)
        body[last] += edges[0][1]
    function.body = [each for place, line in enumerate(body) for each in copies.get(place, [line])]


def _copy(test: list[str], mentions: Counter[str]) -> list[str] | None:
    """The block with new names for its values, if nothing else uses those."""
    if not test[-1].startswith("  br i1 ") or "!llvm.loop" in test[-1]:
        return None
    defined = {line.split()[0] for line in test if line.startswith("  %")}
    inside = Counter(_LOCAL.findall("\n".join(test)))
    if any(map(_CANNOT_BE_COPIED.search, test)) or any(
        inside[it] != mentions[it] for it in defined
    ):
        return None

    def renamed(found: re.Match[str]) -> str:
        return f"%first-turn.{found[0][1:]}" if found[0] in defined else found[0]

    return [_LOCAL.sub(renamed, line) for line in test]
