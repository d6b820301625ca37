"""Turns printf, assert and faults into writes to the report buffer.

    call vprintf("x=%d", buffer)   ->   print_begin; print_text("x=%d"); print_word(%x)
    call llvm.trap                 ->   raise(cudaErrorLaunchFailure); ret

Needs `resolve_calls`, after which only the kernel itself reports, so that `ret` ends the thread.
"""

from __future__ import annotations

import os
from collections.abc import Sequence

from coclpy.compiler.intrinsics import reports
from coclpy.compiler.intrinsics.threads import BLOCK_INDEX, THREAD_INDEX
from coclpy.compiler.ir.builder import Builder, rewrite
from coclpy.compiler.ir.nodes import Function, Instruction, Module, Value, constant
from coclpy.compiler.ir.types import I32, PTR, VOID
from coclpy.compiler.passes.calls.inline import remove_unreachable_blocks
from coclpy.compiler.passes.reports.printf import lower_printf, remove_unread_buffers
from coclpy.compiler.passes.reports.records import STDERR, RecordWriter

_ERROR_ASSERT = 710
_ERROR_STACK = 714
_ERROR_INVALID_PC = 718
_ERROR_LAUNCH_FAILURE = 719

_ASSERT_FORMAT = b"%s:%u: %s: block: [%u,%u,%u], thread: [%u,%u,%u] Assertion `%s` failed.\n"
_HOST_ASSEMBLY_FORMAT = b"coclpy: %s: a kernel reached the assembly of a __host__ function\n"
_FAULTS = {
    reports.TRAP: (_ERROR_LAUNCH_FAILURE, b""),
    "llvm.debugtrap": (_ERROR_LAUNCH_FAILURE, b""),
    reports.PURE_VIRTUAL: (_ERROR_INVALID_PC, b"call to a pure virtual function"),
    reports.BAD_FUNCTION_POINTER: (
        _ERROR_INVALID_PC,
        b"call through a pointer to no function of this type; "
        b"one from another source file needs -rdc=true",
    ),
    reports.STACK_OVERFLOW: (_ERROR_STACK, b"recursion deeper than %u calls"),
}
_LOWERED = {reports.VPRINTF, reports.ASSERT_FAIL, reports.HOST_ASSEMBLY, *_FAULTS}


def lower_reports(function: Function, module: Module) -> None:
    calls = [each for each in function.instructions() if _is_report(each)]
    if not calls:
        return
    rewrite(function, _lower)
    remove_unreachable_blocks(function)
    printfs = [call for call in calls if call.calls(reports.VPRINTF)]
    remove_unread_buffers(function, {call.operands[1] for call in printfs})


def _is_report(instruction: Instruction) -> bool:
    return instruction.op == "call" and instruction.detail in _LOWERED


def _lower(builder: Builder, call: Instruction) -> Value | None:
    if not _is_report(call):
        return None
    if call.detail == reports.VPRINTF:
        return lower_printf(builder, *call.operands)
    if call.detail == reports.ASSERT_FAIL:
        expression, file, line, function = call.operands[:4]
        indices = [builder.call(name, I32) for name in (*BLOCK_INDEX, *THREAD_INDEX)]
        _raise(builder, _ERROR_ASSERT, [_ASSERT_FORMAT, file, line, function, *indices, expression])
    elif call.detail == reports.HOST_ASSEMBLY:
        place = os.fsencode(str(call.location))
        _raise(builder, _ERROR_INVALID_PC, [_HOST_ASSEMBLY_FORMAT, place], is_reported_once=True)
    else:
        error, message = _FAULTS[call.detail]
        parts: list[bytes | Value] = [b"coclpy: " + message + b"\n", *call.operands]
        _raise(builder, error, parts if message else [], is_reported_once=True)
    builder.emit("ret", VOID)
    builder.block = builder.new_block()
    return call


def _raise(
    builder: Builder, error: int, parts: Sequence[bytes | Value], *, is_reported_once: bool = False
) -> None:
    buffer = builder.call(reports.REPORT_BUFFER, PTR)
    earlier = builder.call(reports.RAISE, I32, buffer, constant(I32, error))
    if parts and is_reported_once:
        first, later = builder.new_block("first_fault"), builder.new_block("later_fault")
        builder.branch(builder.compare("eq", earlier, 0), first, later)
        Builder(builder.function, later, builder.location).emit("ret", VOID)
        builder.block = first
    if parts:
        RecordWriter(builder).record(STDERR, parts)
