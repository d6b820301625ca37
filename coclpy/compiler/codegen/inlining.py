"""Decides which instructions are printed inside their users instead of getting a variable."""

from __future__ import annotations

from typing import NamedTuple

from coclpy.compiler.analysis.effects import must_run
from coclpy.compiler.intrinsics.threads import BUILTIN_VARIABLES
from coclpy.compiler.ir.nodes import Block, Constant, Function, Instruction, Value
from coclpy.compiler.ir.types import I1, I32

_DEEPEST = 3
_READS = frozenset({"load", "get"})
_LIGHT = frozenset({"zext", "sext", "ptradd", "extractelement", *_READS})
_CHEAP = frozenset(
    {"add", "sub", "mul", "shl", "lshr", "ashr", "and", "or", "icmp", "zext", "sext"}
)
_INDICES = frozenset(name for names in BUILTIN_VARIABLES.values() for name in names)

Users = dict[Value, list[Instruction]]


class _Place(NamedTuple):
    """Where an instruction is printed: the writes after it, its depth, and if it may not run."""

    writes: int
    depth: int = 0
    is_conditional: bool = False


def inlined_instructions(function: Function, users: Users) -> set[Value]:
    inlined: set[Value] = {
        each for each in function.instructions() if _reads_best_repeated(each, users)
    }
    homes = {each: block for block in function.blocks for each in block.instructions}
    inlined.update(each for each in homes if _is_short_and_far(each, users, homes))
    for block in function.blocks:
        _inline_single_uses(block, users, inlined)
    return inlined


def _reads_best_repeated(instruction: Instruction, users: Users) -> bool:
    """A constant offset, a vector's component or a widened index: `p[i]` says more than `*v`."""
    operands = instruction.operands
    if instruction.op in ("sext", "zext"):
        is_index = all(user.op == "ptradd" for user in users.get(instruction, ()))
        return is_index and operands[0].type == I32 and not instruction.name
    if instruction.op == "ptradd" and not instruction.name:
        is_chain = isinstance(operands[0], Instruction) and operands[0].op == "ptradd"
        is_address = all(user.op in ("load", "store") for user in users.get(instruction, ()))
        return is_address and (isinstance(operands[1], Constant) or not is_chain)
    is_index = instruction.detail in _INDICES and not instruction.name
    return is_index or instruction.op == "extractelement"


def _is_short_and_far(
    instruction: Instruction, users: Users, homes: dict[Instruction, Block]
) -> bool:
    """One nameless step from named things, which LLVM has moved away from its only use."""
    found = users.get(instruction, [])
    if len(found) != 1 or instruction.name or instruction.op not in _CHEAP:
        return False
    steps = (each for each in instruction.operands if isinstance(each, Instruction))
    is_far = found[0].op != "phi" and homes[found[0]] is not homes[instruction]
    return is_far and all(each.name or each.detail in _INDICES for each in steps)


def _inline_single_uses(block: Block, users: Users, inlined: set[Value]) -> None:
    # Edge assignments follow the block directly only when it has nowhere else to go.
    phis = block.successors[0].phis if len(block.terminator.targets) == 1 else []
    places = dict.fromkeys(phis, _Place(0))
    writes = 0
    for instruction in reversed(block.instructions[len(block.phis) :]):
        found = users.get(instruction, [])
        use = places.get(found[0]) if len(found) == 1 else None
        if must_run(instruction):
            writes += not instruction.targets
        elif use and instruction.op != "alloca":
            is_conditional = use.is_conditional or _may_skip_operands(found[0])
            depth = use.depth + (instruction.op not in _LIGHT)
            is_stale = instruction.op in _READS and (is_conditional or use.writes != writes)
            is_named = bool(instruction.name) and found[0].op not in ("phi", "set")
            if instruction in inlined or not (is_stale or is_named or depth > _DEEPEST):
                inlined.add(instruction)
                places[instruction] = _Place(use.writes, depth, is_conditional)
        if instruction not in inlined:
            places[instruction] = _Place(writes)


def _may_skip_operands(user: Instruction) -> bool:
    """A load under `?:` or `&&` would become a branch."""
    return user.op == "select" or (user.type == I1 and user.op in ("and", "or"))
