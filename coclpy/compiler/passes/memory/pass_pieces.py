"""Passes only what a kernel reads of structs that are too large to be arguments.

    k(Fields f) { f.density[i] = 0; }  =>  k(32 bytes of f) { ... }

Lambdas that capture a whole solver's state are like that. The alternative, a copy of the parameters
in a buffer, costs a transfer at each launch.
"""

from __future__ import annotations

from coclpy.bundle.manifest import PIECE_BYTES, ArgumentKind
from coclpy.compiler.analysis.addresses import base_and_offset
from coclpy.compiler.ir.builder import Builder, rewrite
from coclpy.compiler.ir.nodes import (
    Argument,
    Constant,
    Function,
    HiddenArgument,
    Instruction,
    Module,
    Value,
)
from coclpy.compiler.ir.types import I8, PTR, Array
from coclpy.compiler.passes.control.remove_dead_code import remove_dead_code
from coclpy.compiler.passes.memory.bind_arguments import (
    Users,
    argument_align,
    argument_bytes,
    parameter_layout,
)


def pass_pieces(kernel: Function, module: Module) -> None:
    users = kernel.users()
    used = [argument for argument in kernel.arguments if argument in users]
    if argument_bytes(used) <= module.limits.arguments:
        return
    pieces: dict[int, HiddenArgument] = {}
    moved: dict[Instruction, tuple[HiddenArgument, int]] = {}
    for argument, parameter in zip(kernel.arguments, parameter_layout(kernel), strict=False):
        if argument.by_value and (loads := _loads_within_pieces(argument, users)):
            used.remove(argument)
            for load, offset in loads.items():
                start = offset - offset % PIECE_BYTES
                piece = _piece(argument, parameter.offset, start)
                moved[load] = pieces.setdefault(piece.offset, piece), offset - start
    if argument_bytes([*used, *pieces.values()]) > module.limits.arguments:
        return

    def read(builder: Builder, load: Instruction) -> Value | None:
        if load not in moved:
            return None
        copy = load.copy()
        copy.operands = [builder.offset(*moved[load])]
        return builder.append(copy)

    rewrite(kernel, read)
    remove_dead_code(kernel, module)
    kernel.arguments += (pieces[offset] for offset in sorted(pieces))


def _loads_within_pieces(struct: Argument, users: Users) -> dict[Instruction, int]:
    """Each load with its offset, or none if any use is not a load from one known piece."""
    assert struct.by_value
    loads = {}
    pointers: list[Value] = [struct]
    while pointers:
        for user in users.get(pointers.pop(), ()):
            if user.op == "ptradd" and isinstance(user.operands[1], Constant):
                pointers.append(user)
                continue
            if user.op != "load":
                return {}
            loads[user] = first = base_and_offset(user.operands[0])[1]
            last = first + user.type.size - 1
            if first < 0 or last >= struct.by_value.size:
                return {}
            if first // PIECE_BYTES != last // PIECE_BYTES:
                return {}
    return loads


def _piece(struct: Argument, struct_offset: int, start: int) -> HiddenArgument:
    assert struct.by_value
    return HiddenArgument(
        PTR,
        name=f"{struct.name}_{start}",
        by_value=Array(I8, min(PIECE_BYTES, struct.by_value.size - start)),
        align=min(argument_align(struct), PIECE_BYTES),
        kind=ArgumentKind.PIECE,
        offset=struct_offset + start,
    )
