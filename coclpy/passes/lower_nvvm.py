"""Lowers the `llvm.nvvm.*` calls that clang's builtins produce."""

from __future__ import annotations

from coclpy.intrinsics.threads import BARRIER
from coclpy.ir.nodes import Function, Module


def lower_nvvm(function: Function, module: Module) -> None:
    for instruction in function.instructions():
        if instruction.calls("llvm.nvvm.barrier.cta.sync.aligned.all"):
            instruction.detail, instruction.operands = BARRIER, []
