"""Gives accesses the alignment that their addresses prove.

    *(int4 *)&halves[8 * i] = v;        memcpy, align 2   =>   memcpy, align 16

Clang trusts an array's element type over such a cast. Only copies and reads of `__constant__`
variables change: a driver can join other accesses by itself, and CPUs are faster without.
"""

from __future__ import annotations

from coclpy.compiler.ir.nodes import Constant, Function, Global, Instruction, Module, Value
from coclpy.compiler.ir.types import Space
from coclpy.compiler.passes.legalise.memory import WIDEST_ACCESS

_LEAST_OF_ALL = frozenset({"add", "sub", "or", "xor", "phi", "zext", "sext", "trunc", "freeze"})


def raise_alignments(function: Function, module: Module) -> None:
    copies = [each for each in function.instructions() if each.detail.startswith("llvm.memcpy.")]
    loads = [
        each for each in function.instructions() if each.op == "load" and _reads_constant(each)
    ]
    if not loads and all(each.align == (each.size or each.align) >= 8 for each in copies):
        return
    known = _Multiples(function)
    for copy in copies:
        copy.size = max(copy.size or copy.align, known.of(copy.operands[1]))
        copy.align = max(copy.align, known.of(copy.operands[0]))
    for load in loads:
        load.align = max(load.align, known.of(load.operands[0]))


def _reads_constant(load: Instruction) -> bool:
    root = load.operands[0]
    while isinstance(root, Instruction) and root.op == "ptradd":
        root = root.operands[0]
    return isinstance(root, Global) and root.space is Space.CONSTANT and not root.is_immutable


class _Multiples:
    """The largest power of two, up to the widest access, that divides each value."""

    def __init__(self, function: Function) -> None:
        self._known: dict[Value, int] = dict.fromkeys(function.instructions(), WIDEST_ACCESS)
        is_settled = False
        while not is_settled:
            is_settled = True
            for each in function.instructions():
                if (found := self._derive(each)) < self._known[each]:
                    self._known[each], is_settled = found, False

    def of(self, value: Value) -> int:
        if isinstance(value, Constant):
            return _lowest_bit(value.bits)
        if isinstance(value, Global) and value.space in (Space.SHARED, Space.CONSTANT):
            value.align = max(value.align, WIDEST_ACCESS)
            return WIDEST_ACCESS
        return self._known.get(value, 1)

    def _derive(self, instruction: Instruction) -> int:
        op, operands = instruction.op, instruction.operands
        if op in _LEAST_OF_ALL or op == "select":
            return min(map(self.of, operands[op == "select" :]))
        if op == "ptradd":
            step = self.of(operands[1]) * _lowest_bit(instruction.size)
            return min(self.of(operands[0]), step)
        if op == "mul":
            return min(self.of(operands[0]) * self.of(operands[1]), WIDEST_ACCESS)
        if op == "shl":
            count = min(operands[1].bits, 4) if isinstance(operands[1], Constant) else 0
            return min(self.of(operands[0]) << count, WIDEST_ACCESS)
        if op == "and":
            return max(map(self.of, operands))
        return min(instruction.align, WIDEST_ACCESS) if op == "alloca" else 1


def _lowest_bit(number: int) -> int:
    return (number | WIDEST_ACCESS) & -(number | WIDEST_ACCESS)
