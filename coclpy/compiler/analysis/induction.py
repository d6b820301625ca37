"""How values change from one turn of a loop to the next."""

from __future__ import annotations

import math

from coclpy.compiler.analysis.cfg import FlowGraph, Loop
from coclpy.compiler.ir.edit import incoming
from coclpy.compiler.ir.nodes import Block, Constant, Instruction, Value
from coclpy.compiler.ir.types import I32, I64, Pointer

_CASTS = frozenset({"sext", "zext", "trunc"})


class Induction:
    """Needs a normalised loop."""

    def __init__(self, graph: FlowGraph, loop: Loop) -> None:
        (self.latch,) = graph.latches(loop.header)
        (self.preheader,) = (
            each for each in graph.predecessors[loop.header] if each is not self.latch
        )
        blocks = sorted(loop.blocks, key=graph.position.__getitem__)
        self.body = [each for block in blocks for each in block.instructions]
        self._strides: dict[Value, float] = dict.fromkeys(self.body, math.nan)
        self.steps = {
            phi: step
            for phi in loop.header.phis
            if (step := step_of(phi, self.latch))
            and all(each is phi or each not in self._strides for each in step.operands)
        }
        for instruction in self.body:
            self._strides[instruction] = self._stride_of(instruction)

    def stride(self, value: Value) -> float:
        """The size of each change: 0 if none, inf if only known at run time, NaN if irregular."""
        return self._strides.get(value, 0)

    def _stride_of(self, instruction: Instruction) -> float:
        op, operands = instruction.op, instruction.operands
        if instruction in self.steps:
            step = self.steps[instruction]
            (amount,) = (each for each in step.operands if each is not instruction)
            return _magnitude(amount) * (step.size or 1)
        strides = [self.stride(each) for each in operands]
        if op in ("phi", "load", "atomicrmw", "cmpxchg"):
            return math.nan
        if not any(strides) or op in _CASTS:
            return max(strides, default=0)
        if op in ("add", "sub", "ptradd") or "disjoint" in instruction.flags:
            return strides[0] + strides[1] * (instruction.size or 1)
        if op == "shl" and isinstance(operands[1], Constant):
            return strides[0] * (1 << operands[1].bits % 64)
        if op == "mul" and 0 in strides:
            return sum(strides) * _magnitude(operands[strides.index(0)])
        return math.nan


def step_of(phi: Instruction, latch: Block) -> Instruction | None:
    """The instruction that adds something to a loop's `phi` on every turn."""
    step = incoming(phi, latch)
    is_countable = phi.type in (I32, I64) or isinstance(phi.type, Pointer)
    if is_countable and isinstance(step, Instruction) and step.op in ("add", "ptradd"):
        return step if step.operands.count(phi) == 1 else None
    return None


def _magnitude(value: Value) -> float:
    return abs(value.signed) if isinstance(value, Constant) else math.inf
