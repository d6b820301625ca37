"""Gives a kernel the arguments that its helpers name."""

from __future__ import annotations

from coclpy.bundle.manifest import ArgumentKind
from coclpy.compiler.ir.nodes import Argument, Function, HiddenArgument, Module
from coclpy.compiler.ir.types import Pointer, Space
from coclpy.compiler.passes.memory.bind_arguments import hidden_argument

FOR_HELPERS = (ArgumentKind.SCRATCH, ArgumentKind.LOCKS)


def settle_arguments(kernel: Function, module: Module) -> None:
    needed = []
    if any(value.type == Pointer(Space.SHARED) for value in kernel.users()):
        needed.append(ArgumentKind.SCRATCH)
    atomics = (each for each in kernel.instructions() if each.op in ("atomicrmw", "cmpxchg"))
    if any(atomic.type.size == 8 for atomic in atomics):
        needed.append(ArgumentKind.LOCKS)
    for kind in needed:
        hidden_argument(kernel, kind).type = Pointer(Space.GLOBAL)


def is_for_helpers(argument: Argument) -> bool:
    return isinstance(argument, HiddenArgument) and argument.kind in FOR_HELPERS


def passed_arguments(kernel: Function) -> list[Argument]:
    """Those that the runtime sets. It leaves out what the kernel never uses."""
    users = kernel.users()
    return [each for each in kernel.arguments if each in users or is_for_helpers(each)]
