"""Leaves a kernel with no calls but to intrinsics and to plain arithmetic on scalars.

Everything else is inlined, so later passes see all of a kernel's memory accesses and meeting points
in one function. Indirect calls become switches, and recursion becomes a loop over a private stack.
Needs `number_functions`. Changes the kernel alone: other kernels need the callees as they are.
"""

from __future__ import annotations

from functools import cache

from coclpy.compiler.intrinsics import table
from coclpy.compiler.intrinsics.reports import ASSERT_FAIL, HOST_ASSEMBLY, PURE_VIRTUAL, VPRINTF
from coclpy.compiler.ir.builder import Builder, rewrite
from coclpy.compiler.ir.nodes import Function, Instruction, Module, Value
from coclpy.compiler.passes.calls.graph import CallGraph
from coclpy.compiler.passes.calls.indirect import expand_indirect_calls
from coclpy.compiler.passes.calls.inline import hoist_allocas, inline, remove_unreachable_blocks
from coclpy.compiler.passes.calls.recursion import without_recursion
from coclpy.support.errors import UnsupportedError

MAX_INSTRUCTIONS = 1_000_000
_REPORTS = (VPRINTF, ASSERT_FAIL, PURE_VIRTUAL, HOST_ASSEMBLY)


def resolve_calls(kernel: Function, module: Module) -> None:
    graph = CallGraph(module)
    size = _size(kernel)

    @cache
    def body_of(callee: Function) -> Function:
        return without_recursion(callee, graph) if graph.cycle(callee) else callee

    def needs_inlining(instruction: Instruction) -> Function | None:
        callee = graph.target(instruction)
        return callee if callee and not graph.may_stay(callee) else None

    def inline_call(builder: Builder, call: Instruction) -> Value | None:
        nonlocal size
        if not (callee := needs_inlining(call)):
            return None
        size += _size(body_of(callee))
        if size > MAX_INSTRUCTIONS:
            construct = f"a kernel of over {MAX_INSTRUCTIONS:,} instructions after inlining"
            raise UnsupportedError(construct, "split it into smaller kernels", call.location)
        return inline(builder, call, body_of(callee))

    while any(each.op == "call_indirect" or needs_inlining(each) for each in kernel.instructions()):
        expand_indirect_calls(kernel, graph)
        rewrite(kernel, inline_call)
        remove_unreachable_blocks(kernel)
        hoist_allocas(kernel)
    for instruction in kernel.instructions():
        if instruction.op == "call" and not graph.target(instruction):
            _check_declared(instruction, module)


def _size(function: Function) -> int:
    return sum(len(block.instructions) for block in function.blocks)


def _check_declared(call: Instruction, module: Module) -> None:
    name = call.detail
    if name.startswith(("llvm.", "__coclpy_")) or name in _REPORTS or name in table():
        return
    declaration = module.functions.get(name)
    raise UnsupportedError(
        f"a call to {(declaration and declaration.source_name) or name}, which has no definition",
        "a __host__ function cannot run in a kernel, and a __device__ function of another source "
        "file needs -rdc=true for both",
        call.location,
    )
