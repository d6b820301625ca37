"""Passes a kernel's `__int128`, half or vector parameter as bytes, like a struct."""

from __future__ import annotations

from coclpy.compiler.ir.builder import Builder
from coclpy.compiler.ir.edit import insert_at_entry
from coclpy.compiler.ir.nodes import Block, Function, Value
from coclpy.compiler.ir.types import PTR
from coclpy.compiler.passes.legalise.retype import is_legal


def copy_odd_parameters(function: Function) -> None:
    builder = Builder(function, Block(), function.location)
    loads: dict[Value, Value] = {}
    for argument in function.arguments:
        if not is_legal(stored := argument.type):
            # Changed in place, since the manifest finds a parameter by its identity.
            argument.type, argument.by_value, argument.align = PTR, stored, stored.align
            loads[argument] = builder.load(stored, argument)
    function.replace_uses(loads)
    insert_at_entry(function, builder.block)
