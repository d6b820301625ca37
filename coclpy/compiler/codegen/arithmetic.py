"""Prints arithmetic, comparisons and casts of numbers.

C's signed arithmetic appears only where LLVM has ruled out overflow; it then tells the driver so.
"""

from __future__ import annotations

from coclpy.compiler.codegen.c_types import integer_name
from coclpy.compiler.codegen.syntax import (
    Expression,
    binary,
    call,
    convert,
    integer_literal,
    negate,
    prefix,
)
from coclpy.compiler.ir.nodes import Instruction, constant
from coclpy.compiler.ir.types import F32, I1, I32, Float, Int

_OPERATORS = {
    "add": "+", "sub": "-", "mul": "*", "udiv": "/", "sdiv": "/", "urem": "%", "srem": "%",
    "shl": "<<", "lshr": ">>", "ashr": ">>", "and": "&", "or": "|", "xor": "^",
    "fadd": "+", "fsub": "-", "fmul": "*", "fdiv": "/",
}  # fmt: skip
_RELATIONS = {"eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}
_OPPOSITES = {"eq": "ne", "ne": "eq", "lt": "ge", "ge": "lt", "le": "gt", "gt": "le"}
_LARGEST_SHIFT_AS_PRODUCT = 16


def arithmetic(instruction: Instruction, operands: list[Expression], result: str) -> Expression:
    """`result` is the C type to use where the operation does not imply one."""
    op = instruction.op
    if op == "icmp":
        return _compare_integers(instruction, *operands)
    if op == "fcmp":
        return _compare_floats(instruction.detail, *operands)
    if len(operands) == 1 and op != "fneg":
        return _cast(instruction, operands[0], result)
    if isinstance(instruction.type, Float):
        return _float_operation(instruction, operands, result)
    if instruction.type == I1:
        return _logic(op, *operands)
    return _integer_operation(instruction, *operands)


def _unify(left: Expression, right: Expression, type_: str) -> tuple[Expression, Expression]:
    """Convert both sides, but leave to C what it converts in the same way."""
    if type_ in ("uint", "ulong") and not (left.literal or right.literal):
        return (left, right) if type_ in (left.type, right.type) else (convert(left, type_), right)
    return convert(left, type_), convert(right, type_)


def _own_type(left: Expression, right: Expression) -> str:
    """The type in which to do what does not depend on the sign."""
    types = [each.type for each in (left, right) if not each.literal] or [left.type]
    return max(types, key=len)


def _logic(op: str, left: Expression, right: Expression) -> Expression:
    if op in ("and", "mul", "or"):
        return binary(left, "||" if op == "or" else "&&", right, "bool")
    return negate(left) if right.text == "true" else binary(left, "!=", right, "bool")


def _integer_operation(instruction: Instruction, left: Expression, right: Expression) -> Expression:
    assert isinstance(instruction.type, Int)
    op, bits = instruction.op, instruction.type.bits
    cannot_overflow = bits >= 32 and bool(instruction.flags & {"nsw", "disjoint"})
    amount = right.literal.signed if right.literal else None
    if op == "xor" and amount == -1 and bits >= 32:
        return prefix("~", left, left.type)
    if op == "or" and cannot_overflow:
        op = "add"
    elif op == "shl" and cannot_overflow and amount and 0 < amount <= _LARGEST_SHIFT_AS_PRODUCT:
        op, right = "mul", integer_literal(constant(instruction.type, 1 << amount), right.type)
    elif op == "add" and amount and -(1 << 16) < amount < 0 and bits >= 32:
        op, right = "sub", integer_literal(constant(instruction.type, -amount), right.type)
    is_signed = op in ("sdiv", "srem", "ashr") or (cannot_overflow and op != "shl")
    type_ = _own_type(left, right) if op in ("and", "or", "xor") else integer_name(bits, is_signed)
    if op in ("shl", "lshr", "ashr"):
        left = convert(left, type_)
        if left.literal and bits < 32:
            left = Expression(f"({type_}){left.text}", type_, 1)
        right = integer_literal(constant(I32, amount), "int") if amount is not None else right
    else:
        left, right = _unify(left, right, type_)
    if bits >= 32:
        return binary(left, _OPERATORS[op], right, type_)
    if op in ("mul", "shl"):
        left = convert(left, "uint")  # C would promote to int, which can overflow.
    return convert(binary(left, _OPERATORS[op], right, "int"), integer_name(bits, False))


def _compare_integers(comparison: Instruction, left: Expression, right: Expression) -> Expression:
    predicate, type_ = comparison.detail, comparison.operands[0].type
    relation = predicate[-2:]
    if not isinstance(type_, Int):
        right = right if right.text == "0" else convert(right, left.type)
    elif relation == predicate:
        left, right = _unify(left, right, _own_type(left, right))
    elif type_ == I1 and predicate[0] == "s":
        left, right = right, left  # As a signed number, true is -1.
    else:
        left, right = _unify(left, right, integer_name(type_.bits, predicate[0] == "s"))
    opposite = binary(left, _RELATIONS[_OPPOSITES[relation]], right, "bool").text
    return binary(left, _RELATIONS[relation], right, "bool")._replace(opposite=opposite)


def _compare_floats(predicate: str, left: Expression, right: Expression) -> Expression:
    is_soft = left.type == "f64"
    if predicate in ("true", "false"):
        return Expression(predicate, "bool")
    if predicate == "uno" and is_soft:
        return call("f64_unordered", "bool", left, right)
    if predicate == "uno":
        # On PoCL's wheel `isunordered` is a call, which stops vectorisation.
        tests = [binary(each, "!=", each, "bool") for each in (left, right)]
        return (
            tests[0] if right.text in ("0.0f", "0.0") else binary(tests[0], "||", tests[1], "bool")
        )
    if predicate == "ord":
        return negate(_compare_floats("uno", left, right))
    if predicate == "une" and not is_soft:
        return binary(left, "!=", right, "bool")
    relation = predicate[1:]
    if predicate[0] == "u":
        return negate(_compare_floats(f"o{_OPPOSITES[relation]}", left, right))
    if relation == "ne":
        less, greater = (_compare_floats(each, left, right) for each in ("olt", "ogt"))
        return binary(less, "||", greater, "bool")
    if not is_soft:
        return binary(left, _RELATIONS[relation], right, "bool")
    if relation[0] == "g":
        return call(f"f64_l{relation[1]}", "bool", right, left)
    return call(f"f64_{relation}", "bool", left, right)


def _float_operation(
    instruction: Instruction, operands: list[Expression], type_: str
) -> Expression:
    op = instruction.op
    if type_ == "f64":
        return call(f"f64_{op[1:]}", type_, *operands)
    if op == "fneg":
        return prefix("-", operands[0], type_)
    if op == "frem":
        return call("fmod", type_, *operands)
    if op == "fdiv" and instruction.type == F32 and not instruction.flags & {"arcp", "afn"}:
        return call("cuda_divide", type_, *operands)
    return binary(operands[0], _OPERATORS[op], operands[1], type_)


def _cast(cast: Instruction, value: Expression, result: str) -> Expression:
    op, source, target = cast.op, cast.operands[0].type, cast.type
    if op == "bitcast":
        return _reinterpret(value, result)
    if isinstance(source, Int):
        # A number known not to be negative widens alike with either sign.
        keeps_sign = op == "trunc" or ("nneg" in cast.flags and source.bits >= 32)
        is_signed = op in ("sext", "sitofp")
        if source == I1 and is_signed:
            value = prefix("-", convert(value, "int"), "int")
        elif not keeps_sign:
            value = convert(value, integer_name(source.bits, is_signed))
    if isinstance(target, Float):
        return _to_float(value, result)
    assert isinstance(target, Int)
    if isinstance(source, Float):
        return _from_float(value, target.bits, is_signed=op == "fptosi")
    if target == I1:
        one, zero = (integer_literal(constant(source, each), value.type) for each in (1, 0))
        return binary(binary(value, "&", one, value.type), "!=", zero, "bool")
    return convert(value, result)


def _reinterpret(value: Expression, result: str) -> Expression:
    if value.type == "f64":
        return call("f64_bits", "ulong", value)
    return call("f64_from_bits" if result == "f64" else f"as_{result}", result, value)


def _to_float(value: Expression, result: str) -> Expression:
    if result == "f64":
        is_direct = value.type in ("float", "int", "uint", "long", "ulong")
        value = value if is_direct else convert(value, "int")
        return call(f"f64_from_{value.type}", result, value)
    return call("f64_to_float", result, value) if value.type == "f64" else convert(value, result)


def _from_float(value: Expression, bits: int, *, is_signed: bool) -> Expression:
    """CUDA saturates to 32 or 64 bits, and then keeps the low bits of a narrower result."""
    wide = integer_name(max(bits, 32), is_signed)
    name = f"f64_to_{wide}" if value.type == "f64" else f"convert_{wide}_sat"
    name = f"cuda_float_to_{wide}" if value.type == "float" else name
    return convert(call(name, wide, value), integer_name(bits, is_signed and bits >= 32))
