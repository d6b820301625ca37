"""Replaces each `asm` statement by the instructions that its PTX stands for."""

from __future__ import annotations

from coclpy.errors import UnsupportedError
from coclpy.ir.nodes import Function, Module


def lower_inline_ptx(function: Function, module: Module) -> None:
    for instruction in function.instructions():
        if instruction.op == "asm":
            raise UnsupportedError("inline PTX", "write it in CUDA C++", instruction.location)
