"""Replaces each `asm` statement by the instructions that its PTX stands for.

    %r = asm "bfe.u32 $0, $1, 8, 4;" %x        ->        %r = and (lshr %x, 8), 15

Runs before `lower_reports` and `legalise`, which finish its traps, halves and wide integers.
"""

from __future__ import annotations

from coclpy.compiler.ir.nodes import Function, Module
from coclpy.compiler.passes.ptx.statement import lower_statements


def lower_inline_ptx(function: Function, module: Module) -> None:
    lower_statements(function, lambda each: each if each.op == "asm" else None)
