"""Fuses multiplies into adds where nvcc would, so that no driver has to guess.

a * b + c  =>  fma(a, b, c)
"""

from __future__ import annotations

from collections import Counter

from coclpy.compiler.intrinsics.halves import FUSIBLE, SIGN_BITS
from coclpy.compiler.ir.builder import Builder, rewrite
from coclpy.compiler.ir.nodes import Function, Instruction, Module, Value

_SUMS = ("fadd", "fsub")


def contract_fma(function: Function, module: Module) -> None:
    uses = Counter(operand for each in function.instructions() for operand in each.operands)
    # nvcc leaves a product alone if anything but a sum needs its rounded value.
    needed = {
        operand
        for each in function.instructions()
        if each.op not in _SUMS and _operation(each)[0] not in _SUMS
        for operand in each.operands
    }

    def fuse(builder: Builder, total: Instruction) -> Value | None:
        op, kind = _operation(total)
        if op not in _SUMS:
            return None
        sides = [
            side
            for side, operand in enumerate(total.operands)
            if _operation(operand) == ("fmul", kind) and operand not in needed
        ]
        if not sides:
            return None

        def negated(value: Value) -> Value:
            if kind:
                return builder.binary("xor", value, SIGN_BITS[kind])
            return builder.emit("fneg", total.type, value)

        # Of two products NVIDIA's compiler fuses the one with fewer uses, and then the left one.
        side = min(sides, key=lambda side: uses[total.operands[side]])
        product, addend = total.operands[side], total.operands[1 - side]
        assert isinstance(product, Instruction)
        left, right = product.operands
        if op == "fsub" and side == 0:
            addend = negated(addend)
        elif op == "fsub":
            left = negated(left)
        callee = f"__coclpy_{kind}_fma" if kind else f"llvm.fma.{total.type}"
        fused = builder.call(callee, total.type, left, right, addend)
        fused.flags = total.flags & {"ftz"}
        return fused

    rewrite(function, fuse)


def _operation(value: Value) -> tuple[str, str]:
    """What makes a value, if that may be fused; and its kind of 16-bit number, if it is one."""
    if not isinstance(value, Instruction):
        return "", ""
    if value.op == "call":
        return FUSIBLE.get(value.detail, ("", ""))
    return value.op if "contract" in value.flags else "", ""
