"""Checks that a function is well-formed SSA, so that a broken pass is caught where it ran."""

from __future__ import annotations

from coclpy.compiler.analysis.cfg import FlowGraph
from coclpy.compiler.ir.nodes import (
    MEMORY_ACCESSES,
    TERMINATORS,
    Argument,
    Block,
    Function,
    Instruction,
)
from coclpy.compiler.ir.types import I1, I64, Pointer
from coclpy.support.errors import InternalError

_BINARY = frozenset(
    {"add", "sub", "mul", "udiv", "sdiv", "urem", "srem", "shl", "lshr", "ashr", "and", "or", "xor"}
    | {"fadd", "fsub", "fmul", "fdiv", "frem"}
)


def verify(function: Function, after: str) -> None:
    problem = _shape_problem(function) or _use_problem(function)
    if problem:
        raise InternalError(f"after {after}, in {function.name}: {problem}")


def _shape_problem(function: Function) -> str:
    known = set(function.blocks)
    for block in function.blocks:
        if not block.instructions or block.terminator.op not in TERMINATORS:
            return f"block {block.name} has no terminator"
        for instruction in block.instructions[len(block.phis) : -1]:
            if instruction.op == "phi" or instruction.op in TERMINATORS:
                return f"{instruction.op} in the middle of block {block.name}"
        if not known.issuperset(block.successors):
            return f"block {block.name} jumps out of the function"
    return ""


def _use_problem(function: Function) -> str:
    graph = FlowGraph(function)
    home = {each: block for block in graph.order for each in block.instructions}
    arguments, seen = set(function.arguments), set()
    for block in graph.order:
        for instruction in block.instructions:
            label = f"{instruction.op} %{instruction.name} in block {block.name}"
            if not _is_well_typed(instruction):
                return f"{label} has operands of the wrong type"
            places: list[Block] = [block] * len(instruction.operands)
            if instruction.op == "phi":
                places = instruction.targets
                live = [place for place in places if place in graph.position]
                if sorted(live, key=graph.position.__getitem__) != graph.predecessors[block]:
                    return f"{label} does not list each predecessor once"
            for operand, place in zip(instruction.operands, places, strict=True):
                if isinstance(operand, Argument) and operand not in arguments:
                    return f"{label} uses another function's argument"
                if not isinstance(operand, Instruction) or place not in graph.position:
                    continue
                is_early = instruction.op != "phi" and operand not in seen
                if is_early or operand not in home or not graph.dominates(home[operand], place):
                    return f"{label} uses {operand.op} %{operand.name} before its definition"
            seen.add(instruction)
    return ""


def _is_well_typed(instruction: Instruction) -> bool:
    types = [operand.type for operand in instruction.operands]
    op = instruction.op
    if op in _BINARY or op == "phi":
        return all(each == instruction.type for each in types)
    if op in ("icmp", "fcmp", "set"):
        return types[0] == types[1]
    if op == "select":
        return types[1] == types[2] == instruction.type
    if op == "ptradd":
        return types == [instruction.type, I64]
    if op in MEMORY_ACCESSES:
        return isinstance(types[0], Pointer)
    return op != "condbr" or types == [I1]
