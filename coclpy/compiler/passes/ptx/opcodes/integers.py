"""Integer arithmetic, with the carry flag."""

from __future__ import annotations

from coclpy.compiler.passes.ptx.kinds import KINDS
from coclpy.compiler.passes.ptx.operation import Opcode, Operation
from coclpy.compiler.passes.ptx.terms import Term

INTEGERS = "u16 u32 u64 s16 s32 s64"
_WORDS = "u32 u64 s32 s64"
_SIGNED = "s16 s32 s64"


def _accumulate(op: Operation, left: Term, right: Term, *, subtracts: bool = False) -> None:
    """Write the sum or the difference, taking and leaving the carry as the opcode asks."""
    sign = "sub" if subtracts else "add"
    if op.has("sat"):
        if left.bits != 32 or op.has("cc"):
            raise op.error("with .sat")
        wide = left.resized(64).apply(sign, right.resized(64))
        op.write(0, wide.saturated(32, signed=True).resized(32))
        return
    steps = [right]
    if op.name.endswith("c"):
        carry_in = op.registers.read(op.builder, op.registers.carry)
        steps.append(Term(op.builder, carry_in).resized(left.bits))
    total, carries = left.viewed(signed=False), []
    for step in steps:
        before, total = total, total.apply(sign, step)
        if op.has("cc"):
            carries.append(before < step if subtracts else total < before)
    op.write(0, left.like(total))
    if carries:
        carry = carries[0] | carries[1] if len(carries) == 2 else carries[0]
        op.set(op.registers.carry, carry.value)


def _add(op: Operation) -> None:
    _accumulate(op, op.term(1), op.term(2), subtracts=op.name.startswith("sub"))


def _product(op: Operation) -> Term:
    left, right, half = op.term(1), op.term(2), op.pick("lo hi wide")
    bits = left.bits
    if op.name.endswith("24"):
        product = ((left << 8) >> 8).resized(64) * ((right << 8) >> 8).resized(64)
        return (product >> (16 if half == "hi" else 0)).resized(32)
    if half == "lo":
        return left * right
    if half == "wide" and bits == 64:
        raise op.error("with a 128-bit result")
    product = left.resized(2 * bits) * right.resized(2 * bits)
    return product if half == "wide" else (product >> bits).resized(bits)


def _multiply(op: Operation) -> None:
    op.write(0, _product(op))


def _multiply_add(op: Operation) -> None:
    product = _product(op)
    _accumulate(op, product, op.term(3, KINDS[f"{op.kind.name[0]}{product.bits}"]))


def _divide(op: Operation) -> None:
    """PTX never faults here, while a CPU does on a zero divisor and on the minimum over -1."""
    left, right = op.term(1), op.term(2)
    is_zero = right.compare("eq", 0)
    is_minus_one = right.compare("eq", -1) & int(left.signed)
    divisor = (is_zero | is_minus_one).choose(right.like(1), right)
    result = left.apply(("s" if left.signed else "u") + op.name, divisor)
    if op.name == "div" and left.signed:
        result = is_minus_one.choose(-left, result)
    op.write(0, is_zero.choose(left.like(-1), result))


def _extreme(op: Operation) -> None:
    left, right = op.term(1), op.term(2)
    op.write(0, left.at_most(right) if op.name == "min" else left.at_least(right))


def _sum_of_differences(op: Operation) -> None:
    left, right = op.term(1), op.term(2)
    op.write(0, (left < right).choose(right - left, left - right) + op.term(3))


def _dot_product(op: Operation) -> None:
    lefts = op.term(1, op.kinds[0]).split(8 if op.name == "dp4a" else 16)
    rights = op.term(2, op.kinds[1]).split(8)
    if op.name == "dp2a":
        rights = rights[2:] if op.pick("lo hi") == "hi" else rights[:2]
    total = op.word(3)
    for left, right in zip(lefts, rights, strict=True):
        total += left.resized(32) * right.resized(32)
    op.write(0, total)


ROWS = (
    *(Opcode(name, INTEGERS, "cc sat", (3,), _add) for name in ("add", "sub")),
    *(Opcode(name, _WORDS, "cc", (3,), _add) for name in ("addc", "subc")),
    Opcode("mul", INTEGERS, "lo hi wide", (3,), _multiply),
    Opcode("mul24", "u32 s32", "lo hi", (3,), _multiply),
    Opcode("mad", INTEGERS, "lo hi wide cc sat", (4,), _multiply_add),
    Opcode("madc", _WORDS, "lo hi cc", (4,), _multiply_add),
    Opcode("mad24", "u32 s32", "lo hi sat", (4,), _multiply_add),
    *(Opcode(name, INTEGERS, "", (3,), _divide) for name in ("div", "rem")),
    *(Opcode(name, INTEGERS, "", (3,), _extreme) for name in ("min", "max")),
    Opcode("abs", _SIGNED, "", (2,), lambda op: op.write(0, op.term(1).magnitude())),
    Opcode("neg", _SIGNED, "", (2,), lambda op: op.write(0, -op.term(1))),
    Opcode("sad", INTEGERS, "", (4,), _sum_of_differences),
    Opcode("dp4a", "u32 s32", "", (4,), _dot_product, type_count=2),
    Opcode("dp2a", "u32 s32", "lo hi", (4,), _dot_product, type_count=2),
)
