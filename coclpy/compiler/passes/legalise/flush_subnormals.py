"""Does what `-ftz=true` asks: float operations take and give zero in place of a subnormal.

    fmul ftz a, b   =>   ftz_mul(ftz_operand(a), ftz_operand(b))
    sqrt ftz a      =>   flush(sqrt(flush(a)))

OpenCL's own option is only a hint, and on CPUs it reaches doubles too.
"""

from __future__ import annotations

from coclpy.compiler.intrinsics import table
from coclpy.compiler.intrinsics.row import Effect
from coclpy.compiler.ir.builder import Builder, rewrite
from coclpy.compiler.ir.nodes import Constant, Function, Instruction, Module, Value
from coclpy.compiler.ir.types import F32

_EXPONENT, _SIGN = 0x7F800000, 0x80000000
# NVIDIA's driver has each of these as one instruction, which flushes its operands itself.
_ARITHMETIC = {"fadd": "add", "fsub": "sub", "fmul": "mul", "llvm.fma.f32": "fma"}
_OPERATIONS = {*_ARITHMETIC, "fdiv", "frem", "fneg", "fcmp", "fpext", "fptrunc"}
_KEEP_SUBNORMALS = ("llvm.copysign.", "llvm.is.fpclass.", "__coclpy_fma_ieee_")


def flush_subnormals(function: Function, module: Module) -> None:
    flushing = {each for each in function.instructions() if _flushes(each)}
    if not flushing:
        return
    normal = _never_subnormal(function, flushing)

    def flush(builder: Builder, instruction: Instruction) -> Value | None:
        if instruction not in flushing:
            return None
        name = instruction.detail if instruction.op == "call" else instruction.op
        arithmetic = _ARITHMETIC.get(name)
        callee = "__coclpy_ftz_operand" if arithmetic else "__coclpy_flush"

        def flushed(value: Value) -> Value:
            if value.type != F32 or value in normal:
                return value
            if isinstance(value, Constant):
                return value if value.bits & _EXPONENT else Constant(F32, value.bits & _SIGN)
            return builder.call(callee, F32, value)

        operands = [flushed(each) for each in instruction.operands]
        if arithmetic:
            return builder.call(f"__coclpy_ftz_{arithmetic}", F32, *operands)
        result = builder.append(instruction.copy())
        result.operands = operands
        return result if name == "fneg" else flushed(result)

    rewrite(function, flush)


def _flushes(instruction: Instruction) -> bool:
    if "ftz" not in instruction.flags:
        return False
    if all(each.type != F32 for each in (instruction, *instruction.operands)):
        return False
    if instruction.op != "call":
        return instruction.op in _OPERATIONS
    row = table().get(instruction.detail)
    return bool(row and row.effect is Effect.PURE and not row.name.startswith(_KEEP_SUBNORMALS))


def _never_subnormal(function: Function, flushing: set[Instruction]) -> set[Value]:
    phis = [each for each in function.instructions() if each.op == "phi" and each.type == F32]
    conversions = (each for each in function.instructions() if each.op in ("sitofp", "uitofp"))
    normal: set[Value] = {*flushing, *phis, *conversions}

    def is_normal(value: Value) -> bool:
        if isinstance(value, Constant):
            return bool(value.bits & _EXPONENT) or not value.bits & ~_SIGN
        return value in normal

    while doubtful := [p for p in phis if p in normal and not all(map(is_normal, p.operands))]:
        normal.difference_update(doubtful)
    return normal
