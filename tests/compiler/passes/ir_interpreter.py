"""Runs legal IR on Python integers, so that a pass can be checked without a device."""

import operator

import numpy as np

from coclpy.compiler.analysis.verifier import verify
from coclpy.compiler.ir.nodes import Constant, Undefined
from coclpy.compiler.ir.types import F32, Int, Vector
from coclpy.compiler.llvm.parser import parse_module
from coclpy.compiler.passes.legalise.legalise import legalise
from coclpy.compiler.passes.legalise.retype import is_legal

POISON = 0xDEAD_BEEF_DEAD_BEEF


def signed(value, bits):
    return value - (1 << bits) if value >> (bits - 1) else value


def truncated_quotient(left, right):
    return abs(left) // abs(right) * (1 if (left < 0) == (right < 0) else -1)


INTEGER_OPERATIONS = {
    "add": lambda a, b, n: a + b,
    "sub": lambda a, b, n: a - b,
    "mul": lambda a, b, n: a * b,
    "and": lambda a, b, n: a & b,
    "or": lambda a, b, n: a | b,
    "xor": lambda a, b, n: a ^ b,
    "udiv": lambda a, b, n: a // b,
    "urem": lambda a, b, n: a % b,
    "sdiv": lambda a, b, n: truncated_quotient(signed(a, n), signed(b, n)),
    "srem": lambda a, b, n: a - b * truncated_quotient(signed(a, n), signed(b, n)),
    "shl": lambda a, b, n: a << b if b < n else POISON,
    "lshr": lambda a, b, n: a >> b if b < n else POISON,
    "ashr": lambda a, b, n: signed(a, n) >> b if b < n else POISON,
}
FLOAT_OPERATIONS = {
    "fadd": operator.add,
    "fsub": operator.sub,
    "fmul": operator.mul,
    "fdiv": operator.truediv,
    "fneg": operator.neg,
    "fpext": lambda value: value,
}
INTRINSICS = {
    "__coclpy_umul64hi": lambda a, b: a * b >> 64,
    "llvm.ctlz.i64": lambda a, _: 64 - a.bit_length(),
    "llvm.ctpop.i64": lambda a: a.bit_count(),
}


def compare(predicate, left, right, bits):
    if predicate[0] == "s":
        left, right = signed(left, bits), signed(right, bits)
    return int(getattr(operator, predicate[-2:])(left, right))


def bits_of(type_):
    return type_.bits if isinstance(type_, Int) else 8 * type_.size


def numpy_type(type_):
    return np.float32 if type_ == F32 else np.float64


def to_real(bits, type_):
    return np.frombuffer(bits.to_bytes(type_.size, "little"), numpy_type(type_))[0]


def from_real(value, type_):
    return int.from_bytes(numpy_type(type_)(value).tobytes(), "little")


def legalised(text, *more_passes):
    """The function `f` of this LLVM text, checked to hold only legal types."""
    module = parse_module(text)
    function = module.functions["f"]
    for step in (legalise, *more_passes):
        step(function, module)
        verify(function, step.__name__)
    for each in function.instructions():
        assert "unsupported" not in each.detail
        assert is_legal(each.type) or each.op in ("load", "buildvector")
    return function


def run(function, memory, *arguments):
    """Pointers are offsets into `memory`. Each access must have the alignment that it states."""
    values = dict(zip(function.arguments, arguments, strict=True))

    def read(value):
        if isinstance(value, Undefined):
            return POISON % (1 << bits_of(value.type))
        return value.bits if isinstance(value, Constant) else values[value]

    block, previous = function.blocks[0], None
    while True:
        phis = block.phis
        values.update({phi: read(phi.operands[phi.targets.index(previous)]) for phi in phis})
        for each in block.instructions[len(phis) : -1]:
            with np.errstate(all="ignore"):
                result = _evaluate(each, [read(value) for value in each.operands], memory)
            values[each] = result % (1 << bits_of(each.type))
        jump, operands = block.terminator, [read(value) for value in block.terminator.operands]
        if jump.op == "ret":
            return operands[0] if operands else None
        index = 1 - operands[0] if jump.op == "condbr" else 0
        if jump.op == "switch" and operands[0] in operands[1:]:
            index = operands.index(operands[0], 1)
        block, previous = jump.targets[index], block


def _evaluate(instruction, operands, memory):
    op, type_ = instruction.op, instruction.type
    source = instruction.operands[0].type
    if op in INTEGER_OPERATIONS:
        return INTEGER_OPERATIONS[op](*operands, type_.bits)
    if op in FLOAT_OPERATIONS:
        return from_real(FLOAT_OPERATIONS[op](*(to_real(n, source) for n in operands)), type_)
    match op:
        case "icmp":
            return compare(instruction.detail, *operands, bits_of(source))
        case "select":
            return operands[2 - operands[0]]
        case "zext" | "trunc" | "bitcast" | "freeze" | "ptrtoint" | "inttoptr":
            return operands[0]
        case "sext":
            return signed(operands[0], source.bits)
        case "uitofp":
            return from_real(np.uint64(operands[0]).astype(numpy_type(type_)), type_)
        case "ptradd":
            return operands[0] + operands[1] * instruction.size
        case "call":
            return INTRINSICS[instruction.detail](*operands)
        case "extractelement":
            return operands[0] >> bits_of(type_) * operands[1]
        case "buildvector":
            return sum(each << bits_of(source) * index for index, each in enumerate(operands))
    assert op in ("load", "store")
    type_ = type_ if op == "load" else instruction.operands[1].type
    place = slice(operands[0], operands[0] + type_.size)
    assert place.start % instruction.align == 0 and place.stop <= len(memory)
    assert bits_of(type_) > 1
    assert not isinstance(type_, Vector) or instruction.align >= type_.size
    if op == "store":
        memory[place] = operands[1].to_bytes(type_.size, "little")
    return int.from_bytes(memory[place], "little")
