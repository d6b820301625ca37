"""Decides how each piece of outside memory reaches a kernel.

    __device__ int total; k(Params p)  =>  k(Params p, __global int *total)

Variables, dynamic shared memory and the runtime's buffers become hidden arguments. Small tables
that are only read stay in the program, as `__constant`. A struct parameter is read in place, unless
the kernel changes it or lets its address go, which takes a private copy.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from coclpy.bundle.manifest import ArgumentKind, Parameter
from coclpy.compiler.intrinsics.pointers import CHILDREN, GRID, HEAP
from coclpy.compiler.intrinsics.reports import REPORT_BUFFER
from coclpy.compiler.ir.builder import Builder
from coclpy.compiler.ir.edit import insert_at_entry
from coclpy.compiler.ir.nodes import (
    Argument,
    Block,
    Function,
    Global,
    HiddenArgument,
    Instruction,
    Module,
    Value,
    constant,
)
from coclpy.compiler.ir.types import I1, I8, I64, PTR, VOID, Pointer, Space, Type, align_up
from coclpy.compiler.passes.legalise.memory import expand_block_moves
from coclpy.support.errors import UnsupportedError

PARAMETER_BYTES = 32764
# OpenCL promises 64 KB of constant memory and 8 constant buffers, and helpers have tables too.
TABLE_BYTES = 32 * 1024
TABLE_COUNT = 6

_BUFFERS = {
    REPORT_BUFFER: ArgumentKind.REPORT,
    HEAP: ArgumentKind.HEAP,
    GRID: ArgumentKind.GRID,
    CHILDREN: ArgumentKind.CHILDREN,
}

Users = dict[Value, list[Instruction]]


def parameter_layout(kernel: Function) -> tuple[Parameter, ...]:
    """The source's parameters, packed as CUDA packs them."""
    parameters, end = [], 0
    for argument in kernel.arguments:
        if not isinstance(argument, HiddenArgument):
            stored = _stored_type(argument)
            offset = align_up(end, argument_align(argument))
            is_pointer = argument.by_value is None and isinstance(stored, Pointer)
            parameters.append(Parameter(argument.name, offset, stored.size, is_pointer))
            end = offset + stored.size
    return tuple(parameters)


def argument_align(argument: Argument) -> int:
    return (argument.by_value and argument.align) or _stored_type(argument).align


def argument_bytes(arguments: Iterable[Argument]) -> int:
    return sum(align_up(_stored_type(argument).size, 8) for argument in arguments)


def _stored_type(argument: Argument) -> Type:
    return argument.by_value or argument.type


def bind_arguments(kernel: Function, module: Module) -> None:
    _build_tables_of_shared_addresses(kernel)
    users = kernel.users()
    bound: dict[Value, Value] = {}
    _bind_variables(kernel, users, bound)
    for call in kernel.instructions():
        if call.op == "call" and call.detail in _BUFFERS:
            bound[call] = hidden_argument(kernel, _BUFFERS[call.detail])
    kernel.replace_uses(bound)


def copy_changed_parameters(kernel: Function, module: Module) -> None:
    """Each thread has its own parameters, so one that changes a struct needs a copy."""
    total = max((each.offset + each.size for each in parameter_layout(kernel)), default=0)
    if total > PARAMETER_BYTES:
        raise UnsupportedError(
            f"parameters of {total:,} bytes, where CUDA allows {PARAMETER_BYTES:,}",
            "pass a pointer",
            kernel.location,
        )
    users = kernel.users()
    builder = Builder(kernel, Block(), kernel.location)
    copies: dict[Value, Value] = {
        argument: _private_copy(builder, argument)
        for argument in kernel.arguments
        if argument.by_value and not _is_only_read(argument, users)
    }
    kernel.replace_uses(copies)
    insert_at_entry(kernel, builder.block)
    expand_block_moves(kernel)


def spill_arguments(kernel: Function, module: Module) -> None:
    """Read the parameters from memory if a weak device could not take them as arguments."""
    users = kernel.users()
    if argument_bytes(filter(users.__contains__, kernel.arguments)) <= module.limits.arguments:
        return
    builder = Builder(kernel, Block(), kernel.location)
    block = hidden_argument(kernel, ArgumentKind.PARAMETERS)
    moved: dict[Value, Value] = {}
    for argument, parameter in zip(kernel.arguments, parameter_layout(kernel), strict=False):
        value = builder.offset(block, parameter.offset)
        if argument.type == I1:
            value = builder.compare("ne", builder.load(I8, value), 0)
        elif argument.by_value is None:
            value = builder.load(argument.type, value)
        moved[argument] = value
    kernel.replace_uses(moved)
    insert_at_entry(kernel, builder.block)


def hidden_argument(kernel: Function, kind: ArgumentKind, name: str = "") -> HiddenArgument:
    """The kernel's one argument of this kind, added if need be."""
    for argument in kernel.arguments:
        if isinstance(argument, HiddenArgument) and argument.kind is kind:
            return argument
    added = HiddenArgument(PTR, name=name or kind.value, kind=kind)
    added.is_restrict = kind is ArgumentKind.PARAMETERS
    kernel.arguments.append(added)
    return added


def _bind_variables(kernel: Function, users: Users, bound: dict[Value, Value]) -> None:
    tables: list[Global] = []
    for variable in [value for value in users if isinstance(value, Global)]:
        name = variable.source_name or variable.name
        if variable.space is Space.SHARED:
            if variable.is_defined:
                bound[variable] = replace(variable)  # Later passes retype this kernel's copy.
            else:
                bound[variable] = hidden_argument(kernel, ArgumentKind.SHARED, name)
        elif not variable.is_defined:
            raise UnsupportedError(
                f"a use of '{name}', which this file does not define",
                "define it here, or build with -rdc=true",
                users[variable][0].location,
            )
        elif _fits_as_table(variable, tables) and _is_only_read(variable, users):
            tables.append(variable)
            bound[variable] = replace(variable)
        else:
            argument = HiddenArgument(PTR, name=name, variable=variable)
            argument.is_restrict = variable.is_immutable or variable.space is Space.CONSTANT
            kernel.arguments.append(argument)
            bound[variable] = argument


def _build_tables_of_shared_addresses(kernel: Function) -> None:
    """Clang makes `T *tiles[] = {front, back}` a constant, but each block has its own addresses."""
    builder = Builder(kernel, Block(), kernel.location)
    copies: dict[Value, Value] = {}
    for table in kernel.users():
        if isinstance(table, Global) and _holds_shared_address(table):
            if not table.is_immutable:
                raise UnsupportedError(
                    f"the address of shared memory in the initialiser of '{table.source_name}'",
                    "assign it in the kernel",
                    kernel.location,
                )
            copy = Instruction(PTR, "alloca", [], size=table.size, align=PTR.align, name="table")
            copies[table] = builder.append(copy)
            targets = {offset: (target, addend) for offset, target, addend in table.relocations}
            for offset in range(0, table.size, PTR.size):
                word = int.from_bytes(table.initial[offset : offset + PTR.size], "little")
                value = (
                    builder.offset(*targets[offset]) if offset in targets else constant(I64, word)
                )
                builder.store(builder.offset(copy, offset), value)
    kernel.replace_uses(copies)
    insert_at_entry(kernel, builder.block)


def _holds_shared_address(variable: Global) -> bool:
    targets = (target for _, target, _ in variable.relocations)
    return any(isinstance(each, Global) and each.space is Space.SHARED for each in targets)


def _fits_as_table(variable: Global, tables: list[Global]) -> bool:
    return (
        variable.is_immutable
        and not variable.relocations
        and len(tables) < TABLE_COUNT
        and variable.size + sum(table.size for table in tables) <= TABLE_BYTES
    )


def _is_only_read(root: Value, users: Users) -> bool:
    """Whether pointers made from `root` are only loaded from, and mix with no others."""
    derived, stack, merges = {root}, [root], []
    while stack:
        for user in users.get(stack.pop(), ()):
            if user.op in ("phi", "select", "icmp"):
                merges.append(user)
            elif user.op not in ("ptradd", "load"):
                return False
            if user.op in ("ptradd", "phi", "select") and user not in derived:
                derived.add(user)
                stack.append(user)
    return all(
        operand in derived
        for merge in merges
        for operand in merge.operands
        if isinstance(operand.type, Pointer)
    )


def _private_copy(builder: Builder, argument: Argument) -> Value:
    size, align = _stored_type(argument).size, argument_align(argument)
    copy = Instruction(PTR, "alloca", [], size=size, align=align, name=f"{argument.name}_copy")
    builder.append(copy)
    builder.call("llvm.memcpy.", VOID, copy, argument, constant(I64, size)).align = min(align, 8)
    return copy
