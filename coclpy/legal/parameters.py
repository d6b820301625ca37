"""Passes a kernel's `__int128`, half or vector parameter as bytes, like a struct."""

from __future__ import annotations

from coclpy.ir.builder import Builder
from coclpy.ir.edit import insert_at_entry
from coclpy.ir.nodes import Argument, Block, Function, Value
from coclpy.ir.types import PTR
from coclpy.legal.retype import is_legal


def copy_odd_parameters(function: Function) -> None:
    builder = Builder(function, Block(), function.location)
    loads: dict[Value, Value] = {}
    arguments = function.arguments.copy()
    for index, old in enumerate(arguments):
        if not is_legal(old.type):
            new = Argument(PTR, old.type, old.type.align, False, old.source_type, name=old.name)
            arguments[index], loads[old] = new, builder.load(old.type, new)
    function.arguments = arguments
    function.replace_uses(loads)
    insert_at_entry(function, builder.block)
