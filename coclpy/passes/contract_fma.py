"""Fuses multiplies into adds where nvcc would, so that no driver has to guess.

a * b + c  =>  fma(a, b, c)
"""

from __future__ import annotations

from collections import Counter

from coclpy.ir.builder import Builder, rewrite
from coclpy.ir.nodes import Function, Instruction, Module, Value


def contract_fma(function: Function, module: Module) -> None:
    uses = Counter(operand for each in function.instructions() for operand in each.operands)
    # nvcc leaves a product alone if anything but a sum needs its rounded value.
    needed = {
        operand
        for each in function.instructions()
        if each.op not in ("fadd", "fsub")
        for operand in each.operands
    }

    def fuse(builder: Builder, total: Instruction) -> Value | None:
        if total.op not in ("fadd", "fsub") or "contract" not in total.flags:
            return None
        sides = [
            side
            for side, operand in enumerate(total.operands)
            if _is_product(operand) and operand not in needed
        ]
        if not sides:
            return None
        # Of two products NVIDIA's compiler fuses the one with fewer uses, and then the left one.
        side = min(sides, key=lambda side: uses[total.operands[side]])
        product, addend = total.operands[side], total.operands[1 - side]
        assert isinstance(product, Instruction)
        left, right = product.operands
        if total.op == "fsub" and side == 0:
            addend = builder.emit("fneg", total.type, addend)
        elif total.op == "fsub":
            left = builder.emit("fneg", total.type, left)
        return builder.call(f"llvm.fma.{total.type}", total.type, left, right, addend)

    rewrite(function, fuse)


def _is_product(value: Value) -> bool:
    return isinstance(value, Instruction) and value.op == "fmul" and "contract" in value.flags
