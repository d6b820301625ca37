"""Whether one thread's accesses could be reordered without harm."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import IntEnum

from coclpy.compiler.analysis.addresses import base_and_offset
from coclpy.compiler.analysis.effects import accessed_type, space_of
from coclpy.compiler.ir.nodes import Argument, Global, Instruction, Value
from coclpy.compiler.ir.types import Space


class Hazard(IntEnum):
    NONE = 0
    IF_ARGUMENTS_OVERLAP = 1
    ALWAYS = 2


@dataclass
class _Stores:
    """The stores to one object: the pointers that they are offsets from, and the bytes."""

    bases: set[Value] = field(default_factory=set)
    offsets: set[int] = field(default_factory=set)


def reordering_hazard(accesses: list[Instruction], repeated: set[Instruction]) -> Hazard:
    """Whether a load or store may touch what a store before it wrote.

    The `repeated` ones are in loops, so they also follow the stores of an earlier turn.
    """
    written: dict[Space, dict[Value | None, _Stores]] = {space: {} for space in Space}
    hazard = Hazard.NONE
    for access in (*accesses, *filter(repeated.__contains__, accesses)):
        base, offset = base_and_offset(access.operands[0])
        root, stores = _root(base), written[space_of(base)]
        offsets = range(offset, offset + accessed_type(access).size)
        for other, earlier in stores.items():
            if other is not root:
                hazard = max(hazard, _between_objects(root, other))
            elif earlier.bases != {base} or not earlier.offsets.isdisjoint(offsets):
                return Hazard.ALWAYS
        if access.op == "store":
            stores.setdefault(root, _Stores()).bases.add(base)
            stores[root].offsets.update(offsets)
    return hazard


def _root(pointer: Value) -> Value | None:
    while isinstance(pointer, Instruction) and pointer.op == "ptradd":
        pointer = pointer.operands[0]
    is_alloca = isinstance(pointer, Instruction) and pointer.op == "alloca"
    return pointer if is_alloca or isinstance(pointer, Argument | Global) else None


def _between_objects(first: Value | None, second: Value | None) -> Hazard:
    if first is None or second is None:
        return Hazard.ALWAYS
    if space_of(first) is not Space.GLOBAL:
        return Hazard.NONE
    is_restrict = any(isinstance(each, Argument) and each.is_restrict for each in (first, second))
    return Hazard.NONE if is_restrict else Hazard.IF_ARGUMENTS_OVERLAP
