"""Turns a call through a pointer into a choice between direct calls.

%r = call_indirect %f, %x        ->        switch %f: 0x..04 -> add(%x), 0x..08 -> mul(%x),
                                                      default -> report an error
"""

from __future__ import annotations

from coclpy.compiler.intrinsics.reports import BAD_FUNCTION_POINTER
from coclpy.compiler.ir.builder import Builder, rewrite
from coclpy.compiler.ir.nodes import Block, Function, Instruction, Undefined, Value, constant
from coclpy.compiler.ir.types import I64, VOID
from coclpy.compiler.passes.calls.graph import CallGraph


def expand_indirect_calls(function: Function, graph: CallGraph) -> None:
    def expand(builder: Builder, call: Instruction) -> Value | None:
        if call.op != "call_indirect":
            return None
        pointer, *arguments = call.operands
        switch = builder.emit("switch", VOID, builder.emit("ptrtoint", I64, pointer))
        builder.block = builder.new_block("unknown_function")
        switch.targets.append(builder.block)
        builder.call(BAD_FUNCTION_POINTER, VOID)
        builder.emit("unreachable", VOID)
        results: list[tuple[Block, Value]] = []
        for number, candidate in graph.candidates(call).items():
            builder.block = builder.new_block("call")
            switch.operands.append(constant(I64, number))
            switch.targets.append(builder.block)
            results.append((builder.block, builder.call(candidate.name, call.type, *arguments)))
        if not results:
            switch.op, switch.operands = "br", []
        return join_results(builder, call, results)

    rewrite(function, expand)


def join_results(builder: Builder, call: Instruction, results: list[tuple[Block, Value]]) -> Value:
    """End each of these open blocks in a new one, and give the value that `call` has there."""
    after = builder.new_block("returned")
    for block, _ in results:
        builder.block = block
        builder.jump(after)
    builder.block = after
    if call.type == VOID or not results:
        return Undefined(call.type)
    return results[0][1] if len(results) == 1 else builder.phi(call.type, results)
