"""Decides which instructions are printed inside their user instead of getting a variable."""

from __future__ import annotations

from coclpy.analysis.effects import must_run
from coclpy.ir.nodes import Block, Constant, Function, Instruction, Value
from coclpy.ir.types import I1

_DEEPEST = 4
_READS = frozenset({"load", "get"})


def inlined_instructions(function: Function, users: dict[Value, list[Instruction]]) -> set[Value]:
    inlined: set[Value] = set()
    for block in function.blocks:
        _inline_in(block, users, inlined)
    return inlined


def _inline_in(block: Block, users: dict[Value, list[Instruction]], inlined: set[Value]) -> None:
    # For each instruction: the writes that follow it as printed, its depth, whether it may be skipped.
    places: dict[Instruction, tuple[int, int, bool]] = {
        phi: (0, 0, False)
        for target in block.successors
        for phi in _phis_fed_only_by(block, target)
    }
    writes = 0
    for instruction in reversed(block.instructions):
        if instruction.op in ("phi", "alloca"):
            continue
        if must_run(instruction):
            writes += not instruction.targets
            places[instruction] = (writes, 0, False)
            continue
        places[instruction] = (writes, 0, False)
        found = users.get(instruction, [])
        if _is_free_to_repeat(instruction, users):
            inlined.add(instruction)
        elif len(found) == 1 and found[0] in places and not _is_named_in_source(instruction):
            writes_at_use, depth, is_conditional = places[found[0]]
            is_conditional = is_conditional or _may_skip_operands(found[0])
            is_read = instruction.op in _READS
            if depth < _DEEPEST and not (is_read and (is_conditional or writes_at_use != writes)):
                inlined.add(instruction)
                is_light = instruction.op in ("zext", "sext", "ptradd", "load", "get")
                places[instruction] = (writes_at_use, depth + (not is_light), is_conditional)
        if instruction in inlined and len(found) != 1:
            del places[instruction]


def _phis_fed_only_by(block: Block, target: Block) -> list[Instruction]:
    """Edge assignments follow the block directly only when it has nowhere else to go."""
    return target.phis if len(block.terminator.targets) == 1 else []


def _is_free_to_repeat(instruction: Instruction, users: dict[Value, list[Instruction]]) -> bool:
    """A constant offset or a vector's component reads better at each use."""
    if instruction.op not in ("ptradd", "extractelement") or len(users.get(instruction, ())) == 1:
        return False
    base = instruction.operands[0]
    is_chain = isinstance(base, Instruction) and base.op == "ptradd"
    return isinstance(instruction.operands[1], Constant) and not (
        is_chain and isinstance(base.operands[1], Constant)  # type: ignore[attr-defined]
    )


def _is_named_in_source(instruction: Instruction) -> bool:
    return "named" in instruction.flags


def _may_skip_operands(user: Instruction) -> bool:
    """A load under `?:` or `&&` would become a branch."""
    return user.op == "select" or (user.type == I1 and user.op in ("and", "or"))
