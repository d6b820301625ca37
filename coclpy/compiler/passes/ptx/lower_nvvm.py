"""Lowers the `llvm.nvvm.*` calls that clang's builtins produce, by way of the PTX that they name.

    call llvm.nvvm.vote.ballot.sync %mask, %p        ->        vote.sync.ballot.b32 $0, $2, $1;

Thread and block indices stay: they are rows of the intrinsic table.
"""

from __future__ import annotations

import re

from coclpy.compiler.intrinsics import table
from coclpy.compiler.intrinsics.threads import BARRIER
from coclpy.compiler.ir.nodes import Constant, Function, Instruction, Module
from coclpy.compiler.ir.types import VOID, Struct
from coclpy.compiler.passes.ptx.statement import lower_statements
from coclpy.support.errors import UnsupportedError

_PREFIX = "llvm.nvvm."
_SYNC_THREADS = (f"{_PREFIX}barrier.cta.sync.aligned.all", f"{_PREFIX}barrier0")
_TYPES = {"f": "f32", "d": "f64", "i": "s32", "ui": "u32", "ll": "s64", "ull": "u64"}
_TYPE = "(f|d|i|ui|ll|ull)"
_FLOAT_OPCODES = "add|mul|fma|div|rcp|sqrt|rsqrt|ex2|lg2|sin|cos"

# libNVVM's own intrinsics take their kind as a second operand.
_MODES = {
    "shfl.sync.i32": ("idx", "up", "down", "bfly"),
    "vote.sync": ("all", "any", "uni", "ballot"),
}

# Operands count from the results. A `*` stands for all of them in order, and `<f>` for that type.
_AS_PTX = {
    r"read\.ptx\.sreg\.lanemask\.(\w+)": r"mov.u32 $0, %lanemask_\1",
    r"read\.ptx\.sreg\.warpsize": "mov.u32 $0, WARP_SZ",
    r"read\.ptx\.sreg\.(clock64|globaltimer)": r"mov.u64 $0, %\1",
    r"read\.ptx\.sreg\.(.+)": r"mov.u32 $0, %\1",
    r"barrier\.cta\.sync.*|bar(rier)?\.(sync|n)": "bar.sync *",
    r"barrier\.cta\.red\.popc.*": "bar.red.popc.u32 *",
    r"barrier\.cta\.red\.(and|or).*": r"bar.red.\1.pred *",
    r"barrier0\.(popc|and|or)": r"{.reg .pred p; setp.ne.u32 p, $1, 0; bar.red.\1.u32 $0, 0, p;}",
    r"shfl\.sync\.i32:(\w+)": r"shfl.sync.\1.b32 $0|$1, $4, $5, $6, $2",
    r"vote\.sync:ballot": "{vote.sync.ballot.b32 $0, $4, $2; mov.pred $1, 0;}",
    r"vote\.sync:(\w+)": r"{mov.b32 $0, 0; vote.sync.\1.pred $1, $4, $2;}",
    r"shfl\.sync\.(\w+)\.[if]32": r"shfl.sync.\1.b32 $0, $2, $3, $4, $1",
    r"shfl\.sync\.(\w+)\.[if]32p": r"shfl.sync.\1.b32 $0|$1, $3, $4, $5, $2",
    r"shfl\.(\w+)\.[if]32": r"shfl.\1.b32 *",
    r"vote\.(\w+)\.sync": r"vote.sync.\1.b32 $0, $2, $1",
    r"vote\.(\w+)": r"vote.\1.b32 *",
    r"match\.any\.sync\.i(32|64)": r"match.any.sync.b\1 $0, $2, $1",
    r"match\.all\.sync\.i(32|64)p?": r"match.all.sync.b\1 $0|$1, $3, $2",
    r"redux\.sync\.u(min|max)": r"redux.sync.\1.u32 *",
    r"redux\.sync\.(\w+)": r"redux.sync.\1.s32 *",
    r"(activemask|prmt)": r"\1.b32 *",
    r"nanosleep": "nanosleep.u32 *",
    r"(membar\.\w+|bar\.warp\.sync|isspacep\.\w+|exit)": r"\1 *",
    r"cp\.async\.(commit|wait)\.(\w+)": r"cp.async.\1_\2 *",
    r"cp\.async\.(c[ag]\.shared\.global)\.(\d+)": r"cp.async.\1 [$0], [$1], \2",
    r"cp\.async\.(c[ag]\.shared\.global)\.(\d+)\.s": r"cp.async.\1 [$0], [$1], \2, $2",
    r"ld[gu]\.global\.[if]\.[if](\d+)\..*": r"ld.global.b\1 $0, [$1]",
    rf"mulhi\.{_TYPE}": r"mul.hi.<\1> *",
    rf"mul24\.{_TYPE}": r"mul24.lo.<\1> *",
    rf"f(min|max|abs)(\.ftz)?\.{_TYPE}": r"\1\2.<\3> *",
    rf"saturate(\.ftz)?\.{_TYPE}": r"cvt.sat\1.<\2>.<\2> *",
    r"(f|d)2(i|ui|ll|ull)\.(r[nzmp])(\.ftz)?": r"cvt.\3i\4.<\2>.<\1> *",
    rf"{_TYPE}2(f|d)\.(r[nzmp](\.ftz)?)": r"cvt.\3.<\2>.<\1> *",
    rf"((?:sad|{_FLOAT_OPCODES})(?:\.\w+)*)\.{_TYPE}": r"\1.<\2> *",
    rf"((?:{_FLOAT_OPCODES})(?:\.\w+)*\.f(32|64))": r"\1 *",
}


def lower_nvvm(function: Function, module: Module) -> None:
    for instruction in function.instructions():
        if instruction.op == "call" and instruction.detail in _SYNC_THREADS:
            instruction.detail, instruction.operands = BARRIER, []
    lower_statements(function, _as_asm)


def _as_asm(call: Instruction) -> Instruction | None:
    if call.op != "call" or not call.detail.startswith(_PREFIX) or call.detail in table():
        return None
    results = len(call.type.fields) if isinstance(call.type, Struct) else int(call.type != VOID)
    constraints = ["=r"] * results + ["r"] * len(call.operands)
    operands = ", ".join(f"${number}" for number in range(len(constraints)))
    name = call.detail.removeprefix(_PREFIX)
    if name in _MODES and isinstance(mode := call.operands[1], Constant):
        name += f":{_MODES[name][mode.bits % 4]}"
    for pattern, template in _AS_PTX.items():
        if match := re.fullmatch(pattern, name):
            text = re.sub(r"<(\w+)>", lambda type_: _TYPES[type_[1]], match.expand(template))
            asm = call.copy()
            asm.detail, asm.constraints = f"{text.replace('*', operands)};", ",".join(constraints)
            return asm
    raise UnsupportedError(
        f"the builtin behind {call.detail}", "use CUDA's own function for it", call.location
    )
