"""Leaves a bundled kernel the arguments that it uses, and those that its helpers name."""

from __future__ import annotations

from coclpy.bundle.manifest import ArgumentKind
from coclpy.compiler.ir.nodes import Function, HiddenArgument, Module
from coclpy.compiler.ir.types import Pointer, Space
from coclpy.compiler.passes.memory.bind_arguments import hidden_argument


def settle_arguments(kernel: Function, module: Module) -> None:
    users = kernel.users()
    kernel.arguments = [
        argument
        for argument in kernel.arguments
        if argument in users
        or (isinstance(argument, HiddenArgument) and argument.kind is ArgumentKind.SCRATCH)
    ]
    needed = []
    if any(value.type == Pointer(Space.SHARED) for value in users):
        needed.append(ArgumentKind.SCRATCH)
    atomics = (each for each in kernel.instructions() if each.op in ("atomicrmw", "cmpxchg"))
    if any(atomic.type.size == 8 for atomic in atomics):
        needed.append(ArgumentKind.LOCKS)
    for kind in needed:
        hidden_argument(kernel, kind).type = Pointer(Space.GLOBAL)
