"""Cuts an unoptimised module into one for each kernel, so that each can be translated alone."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from coclpy.compiler.llvm.call_graph import INDIRECT_CALL
from coclpy.compiler.llvm.outline import HOST_MAY_WRITE, SYMBOL, Outline, VariableOutline

_QUOTED = r'"[^"\n]*"'
_NODE_OR_STRING = re.compile(rf"!\d+|{_QUOTED}")


class Part(NamedTuple):
    """A module, and the kernels to translate from it. None stands for all."""

    text: str
    kernels: tuple[str, ...] | None


def split_module(text: str) -> list[Part]:
    """First the variables that the host can name, and then each kernel."""
    outline = Outline(text)
    kernels = [each for each in outline.functions.values() if each.is_kernel and each.body]
    # Any kernel may store the pointer that another calls through.
    is_entangled = INDIRECT_CALL.search(text) or "@llvm.global.annotations" in outline.variables
    if len(kernels) < 2 or is_entangled:
        return [Part(text, None)]
    splitter = _Splitter(outline)
    named = [symbol for symbol, each in outline.variables.items() if _is_root(each)]
    reaches = [splitter.reach(named), *(splitter.reach([each.symbol]) for each in kernels)]
    users = Counter(name for reach in reaches for name in reach if name in outline.variables)
    for symbol, count in users.items():
        if count > 1 and _is_written_by_kernels(variable := outline.variables[symbol]):
            outline.variables[symbol] = replace(variable, words=variable.words.copy())
            outline.variables[symbol].open_to_host()
    chosen = [(), *((each.name,) for each in kernels)]
    return list(map(Part, map(splitter.module_of, reaches), chosen))


def _is_root(variable: VariableOutline) -> bool:
    return HOST_MAY_WRITE in variable.words or variable.linkage == "appending"


def _is_written_by_kernels(variable: VariableOutline) -> bool:
    is_mutable = variable.is_defined and variable.definition.startswith("global")
    return is_mutable and "addrspace(3)" not in variable.words


class _Splitter:
    def __init__(self, outline: Outline) -> None:
        self.outline = outline
        # A type's first word, such as `struct`, tells it from nearly every value.
        starts = "|".join({re.split(r"\W", name)[1] or "struct" for name in outline.types})
        types = rf"%(?:{_QUOTED}|(?:{starts or 'struct'})[-\w.$]*)"
        # Other strings are matched too, so that nothing inside them counts.
        self._reference = re.compile(rf"({SYMBOL}|{types}|!\d+|\$(?:{_QUOTED}|[-\w.$]+))|{_QUOTED}")
        self.references = cache(self._find_references)
        # Those that name a symbol only annotate it, with what the optimiser can do without.
        self.lists = {
            name: [node for node in self.references(name) if "@" not in outline.metadata[node]]
            for name in outline.metadata
            if not name[1:].isdecimal()
        }

    def _find_references(self, name: str) -> list[str]:
        outline = self.outline
        if function := outline.functions.get(name):
            text = "\n".join([function.header, *function.body])
        elif variable := outline.variables.get(name):
            text = variable.definition
        else:
            text = outline.metadata.get(name) or outline.types.get(name, "")
        own_comdat = [f"${name[1:]}"] * name.startswith("@")
        return [*filter(None, dict.fromkeys(self._reference.findall(text))), *own_comdat]

    def reach(self, roots: Iterable[str]) -> list[str]:
        """What they name, directly or not, in an order that depends on nothing else."""
        found = dict.fromkeys([*roots, *(node for nodes in self.lists.values() for node in nodes)])
        ordered = list(found)
        for name in ordered:
            fresh = [each for each in self.references(name) if each not in found]
            found.update(dict.fromkeys(fresh))
            ordered += fresh
        return ordered

    def module_of(self, names: list[str]) -> str:
        whole, part = self.outline, Outline("")
        part.preamble, part.groups = whole.preamble, whole.groups
        for table in ("functions", "variables", "types", "comdats", "metadata"):
            setattr(part, table, dict(_picked(getattr(whole, table), names)))
        # Numbered afresh, the text stays the same when other kernels change.
        numbers = {name: f"!{number}" for number, name in enumerate(part.metadata)}
        part.metadata |= {name: f"!{{{', '.join(nodes)}}}" for name, nodes in self.lists.items()}
        return _NODE_OR_STRING.sub(lambda found: numbers.get(found[0], found[0]), str(part))


def _picked(table: dict[str, object], names: list[str]) -> Iterator[tuple[str, object]]:
    return ((name, table[name]) for name in names if name in table)
