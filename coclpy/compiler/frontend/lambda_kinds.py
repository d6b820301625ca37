"""Lists the lambdas that are marked `__device__`, for nvcc's traits that ask about them.

Clang keeps a lambda's execution space out of its type, but names the type after its place.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence

from coclpy.compiler.frontend.precompiled import compile_after_prelude
from coclpy.compiler.frontend.sources import Source, c_string

LACKS_KINDS = "__COCLPY_LAMBDAS"
_MARKER = re.compile(r'# (\d+) "(.*)"')
_SPACES = r"(?:(?:__attribute__\(\((?:host|device)\)\)|__host__|__device__)\s*)+"
_MARKED = re.compile(
    rf"(?<!\[)\[(?!\[)(?:[^][]|\[[^][]*\])*\]\s*(?:\([^()]*\)\s*)?({_SPACES})"  # Not [[nodiscard]].
)


def kinds_flag(start: Sequence[str], rest: Sequence[str], source: Source) -> str:
    """Defines a text with `D`, or `H` for both sides, and then the place, for each lambda."""
    expanded = compile_after_prelude(start, ["-E", *rest], source, ()).data
    entries = "".join(dict.fromkeys(_entries(os.fsdecode(expanded), source)))
    return f"-D{LACKS_KINDS}={c_string(entries)}"


def _entries(expanded: str, source: Source) -> Iterator[str]:
    file, number = "", 0
    for line in expanded.split("\n"):
        number += 1
        if marker := _MARKER.match(line):
            file, number = marker[2], int(marker[1]) - 1
        elif kinds := [found[1] for found in _MARKED.finditer(line)]:
            text = (source if file == source.name else Source.read(file)).text.decode("latin-1")
            written = "".join(text.split("\n")[number - 1 : number])
            columns = [f"{found.start() + 1})" for found in _MARKED.finditer(written)]
            # A macro hides its lambdas' columns, and then they answer for the whole line.
            places = columns if len(columns) == len(kinds) else [""] * len(kinds)
            for spaces, column in zip(kinds, places, strict=True):
                if "device" in spaces:
                    yield f"{'H' if 'host' in spaces else 'D'}(lambda at {file}:{number}:{column}\n"
