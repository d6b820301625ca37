"""Reads and writes the make rules in which compilers list the files that they read."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from pathlib import Path

_WORD = re.compile(r"(?:\\[ #]|[^ \n])+")


def depfile_flags(path: Path) -> list[str]:
    """Flags that make gcc or clang write a rule that `read_depfile` can read."""
    return ["-MD", "-MF", str(path), "-MT", "target"]


def read_depfile(path: Path) -> tuple[str, ...]:
    """The prerequisites of the rule in `path`."""
    rule = os.fsdecode(path.read_bytes()).replace("\\\n", " ").removeprefix("target:")
    words = (re.sub(r"\\([ #])", r"\1", word).replace("$$", "$") for word in _WORD.findall(rule))
    return tuple(dict.fromkeys(words))


def format_rule(target: str, files: Iterable[str], *, phony: bool = False) -> str:
    """A rule that makes `target` depend on `files`; with `phony`, an empty one for each header."""
    words = [re.sub(r"([ #])", r"\\\1", file).replace("$", "$$") for file in files]
    rule = f"{target} : " + " \\\n    ".join(words) + "\n"
    return rule + "".join(f"\n{word}:\n" for word in words[1:] if phony)
