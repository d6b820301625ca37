"""Gives each thread its own `threadIdx`, `blockIdx`, `blockDim`, `gridDim` and last error.

A load of a known member reads the special register. Any other use gets a private copy. Needs calls
inlined and block moves expanded.
"""

from __future__ import annotations

from coclpy.compiler.analysis.addresses import base_and_offset
from coclpy.compiler.intrinsics.pointers import LAST_ERROR
from coclpy.compiler.intrinsics.threads import BUILTIN_VARIABLES
from coclpy.compiler.ir.builder import Builder, rewrite
from coclpy.compiler.ir.edit import insert_at_entry
from coclpy.compiler.ir.nodes import (
    Block,
    Function,
    Global,
    Instruction,
    Module,
    Value,
    constant,
)
from coclpy.compiler.ir.types import I32, I64, PTR, Int
from coclpy.compiler.passes.control.remove_dead_code import remove_dead_code


def place_builtin_variables(function: Function, module: Module) -> None:
    _place_last_error(function)
    found = (module.globals.get(name) for name in BUILTIN_VARIABLES)
    variables = [each for each in found if each and not each.is_defined]
    if not variables:
        return

    def read(builder: Builder, load: Instruction) -> Value | None:
        if load.op != "load" or not isinstance(load.type, Int) or load.type not in (I32, I64):
            return None
        base, offset = base_and_offset(load.operands[0])
        if base not in variables or offset % 4 or not 0 <= offset <= 12 - load.type.size:
            return None
        registers = BUILTIN_VARIABLES[base.name][offset // 4 :][: load.type.size // 4]
        low, *high = (builder.resize(builder.call(each, I32), load.type) for each in registers)
        return builder.binary("or", low, builder.binary("shl", high[0], 32)) if high else low

    rewrite(function, read)
    remove_dead_code(function, module)
    users = function.users()
    function.replace_uses({each: _copy(function, each) for each in variables if each in users})


def _place_last_error(function: Function) -> None:
    calls = [it for it in function.instructions() if it.op == "call" and it.detail == LAST_ERROR]
    if calls:
        builder = Builder(function, Block(), function.location)
        error = builder.append(Instruction(PTR, "alloca", [], size=4, align=4, name="last_error"))
        builder.store(error, constant(I32, 0))
        insert_at_entry(function, builder.block)
        function.replace_uses(dict.fromkeys(calls, error))


def _copy(function: Function, variable: Global) -> Value:
    builder = Builder(function, Block(), function.location)
    copy = builder.append(Instruction(PTR, "alloca", [], size=12, align=4, name=variable.name))
    for index, register in enumerate(BUILTIN_VARIABLES[variable.name]):
        builder.store(builder.offset(copy, index, 4), builder.call(register, I32))
    function.blocks[0].instructions[:0] = builder.block.instructions
    return copy
