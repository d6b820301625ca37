"""Joins the bundles of one module's parts."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from dataclasses import replace

from coclpy.bundle.manifest import ArgumentKind, Bundle, Form, Kernel, Variable


def merge_bundles(parts: Iterable[Bundle]) -> Bundle:
    """Equal chunks become one, and so do the parts' copies of a variable."""
    merger = _Merger()
    for part in parts:
        merger.add(part)
    return Bundle(
        tuple(merger.kernels), tuple(merger.variables), tuple(merger.chunks), merger.probe
    )


class _Merger:
    def __init__(self) -> None:
        self.kernels: list[Kernel] = []
        self.variables: list[Variable] = []
        self.chunks: dict[str, int] = {}
        self.probe: tuple[int, ...] = ()
        self._places: dict[Hashable, int] = {}

    def add(self, part: Bundle) -> None:
        chunks = [self.chunks.setdefault(text, len(self.chunks)) for text in part.chunks]
        places = self._add_variables(part.variables)

        def renumbered(form: Form) -> Form:
            arguments = tuple(
                replace(it, index=places[it.index]) if it.kind is ArgumentKind.VARIABLE else it
                for it in form.arguments
            )
            return replace(form, chunks=tuple(chunks[n] for n in form.chunks), arguments=arguments)

        self.kernels += [replace(it, forms=tuple(map(renumbered, it.forms))) for it in part.kernels]
        self.probe = self.probe or tuple(chunks[number] for number in part.native_probe)

    def _add_variables(self, variables: tuple[Variable, ...]) -> list[int]:
        def place_of(variable: Variable) -> int:
            # The optimiser may give one name to different tables of its own making.
            targets = [
                (r.offset, variables[r.target].symbol, r.addend) for r in variable.relocations
            ]
            key = variable.symbol, variable.size, variable.initial, *targets
            return self._places.setdefault(key, len(self._places))

        places = list(map(place_of, variables))
        for place, variable in zip(places, variables, strict=True):
            if place == len(self.variables):
                moved = tuple(replace(r, target=places[r.target]) for r in variable.relocations)
                self.variables.append(replace(variable, relocations=moved))
            elif variable.align > self.variables[place].align:
                self.variables[place] = replace(self.variables[place], align=variable.align)
        return places
