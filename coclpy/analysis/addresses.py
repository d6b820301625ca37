"""How a kernel handles the addresses of global memory."""

from __future__ import annotations

from coclpy.ir.nodes import Function


def follows_pointers(kernel: Function) -> bool:
    """Whether it reaches memory through addresses other than its pointer arguments."""
    return any(instruction.op == "inttoptr" for instruction in kernel.instructions())
