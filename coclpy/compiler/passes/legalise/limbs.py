"""Splits integers whose width is a multiple of 64 into 64-bit limbs, lowest first.

%c = add i128 %a, %b    =>    %c.0 = add %a.0, %b.0
                              %c.1 = add %a.1, %b.1, (%c.0 < %a.0)
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial, reduce

from coclpy.compiler.ir.nodes import Constant, Function, Instruction, Value, constant
from coclpy.compiler.ir.types import I32, I64, Int, Type, Vector
from coclpy.compiler.passes.legalise.retype import Parts, Retyping, load_at, refuse, store_at

_ZERO = constant(I64, 0)
_PAIR = Vector(I64, 2)
_STRICT = {"le": "lt", "ge": "gt"}


def split_long_integers(function: Function) -> None:
    _Splitting(function).run()


def _is_zero(value: Value) -> bool:
    return isinstance(value, Constant) and not value.bits


def _is_one_access(access: Instruction, count: int) -> bool:
    return "volatile" in access.flags and count == 2 and access.align >= _PAIR.size


class _Splitting(Retyping):
    def removes(self, type_: Type) -> bool:
        return isinstance(type_, Int) and type_.bits > 64

    def part_types(self, type_: Type) -> Sequence[Type]:
        assert isinstance(type_, Int)
        return [I64] * (type_.bits // 64)

    def constant_parts(self, value: Value) -> Parts:
        assert isinstance(value, Constant)
        count = len(self.part_types(value.type))
        return [constant(I64, value.bits >> 64 * index) for index in range(count)]

    def convert(self, instruction: Instruction) -> Parts:
        op, limbs = instruction.op, [self.parts(each) for each in instruction.operands]
        match op:
            case "and" | "or" | "xor":
                return [self._binary(op, *pair) for pair in zip(*limbs, strict=True)]
            case "add" | "sub":
                return self._sum(op, limbs[0], limbs[1])
            case "mul":
                return self._product(limbs[0], limbs[1])
            case "shl" | "lshr" | "ashr":
                return self._shift(op, limbs[0], limbs[1][0])
            case "icmp":
                return [self._compare(instruction.detail, limbs[0], limbs[1])]
            case "trunc" | "zext" | "sext":
                return self._resize(limbs[0], instruction.type, is_signed=op == "sext")
            case "load":
                return self._load(instruction)
            case "store":
                return self._store(instruction, limbs[1])
        refuse(instruction)

    def convert_switch(self, switch: Instruction) -> None:
        value, *cases = map(self.parts, switch.operands)
        numbers = [constant(I32, number) for number in range(len(cases) + 1)]
        chosen: Value = numbers[0]
        for case, number in zip(cases, numbers[1:], strict=True):
            chosen = self.builder.select(self._compare("eq", value, case), number, chosen)
        switch.operands = [chosen, *numbers[1:]]

    def _binary(self, op: str, left: Value, right: Value | int) -> Value:
        """Many limbs are known to be zero, and are left out here."""
        right = constant(I64, right) if isinstance(right, int) else right
        if _is_zero(right):
            return _ZERO if op in ("and", "mul") else left
        if _is_zero(left) and op != "sub":
            return right if op in ("or", "xor", "add") else _ZERO
        return self.builder.binary(op, left, right)

    def _sum(self, op: str, left: Parts, right: Parts) -> Parts:
        results: list[Value] = []
        carry: Value = _ZERO
        for value, other in zip(left, right, strict=True):
            terms, carry = (other, carry), _ZERO
            for term in terms:
                before, value = value, self._binary(op, value, term)
                can_wrap = not _is_zero(term) and (op == "sub" or not _is_zero(before))
                if can_wrap and len(results) + 1 < len(left):
                    wrapped = self.builder.compare("ult" if op == "add" else "ugt", value, before)
                    carry = self._binary("or", carry, self.builder.resize(wrapped, I64))
            results.append(value)
        return results

    def _product(self, left: Parts, right: Parts) -> Parts:
        count = len(left)
        total: Parts = [_ZERO] * count
        for place, factor in enumerate(left):
            lows = [self._binary("mul", factor, each) for each in right[: count - place]]
            highs = [self._high_product(factor, each) for each in right[: count - place - 1]]
            for row in (lows, highs):
                total = self._sum("add", total, [_ZERO] * (count - len(row)) + row)
        return total

    def _high_product(self, left: Value, right: Value) -> Value:
        if _is_zero(left) or _is_zero(right):
            return _ZERO
        return self.builder.call("__coclpy_umul64hi", I64, left, right)

    def _shift(self, op: str, limbs: Parts, amount: Value) -> Parts:
        """Move by whole limbs and then by bits. A left shift sees the limbs in reverse."""
        fill = self._binary("ashr", limbs[-1], 63) if op == "ashr" else _ZERO
        row = list(limbs[::-1] if op == "shl" else limbs)
        if isinstance(amount, Constant):
            row = (row[amount.bits // 64 :] + [fill] * len(limbs))[: len(limbs)]
        else:
            for step in (1 << power for power in range((len(row) - 1).bit_length())):
                moves = self.builder.compare("ne", self._binary("and", amount, 64 * step), 0)
                pairs = zip(row[step:] + [fill] * step, row, strict=True)
                row = [self.builder.select(moves, *pair) for pair in pairs]
        row = self._shift_bits(op == "shl", [*row, fill], amount)
        return row[::-1] if op == "shl" else row

    def _shift_bits(self, is_left: bool, row: list[Value], amount: Value) -> list[Value]:
        ahead, back = ("shl", "lshr") if is_left else ("lshr", "shl")
        if isinstance(amount, Constant):
            bits: Value | int = amount.bits % 64
            if not bits:
                return row[:-1]
            arriving = [self._binary(back, each, -amount.bits % 64) for each in row[1:]]
        else:
            # In two steps, because a shift by all 64 bits is undefined.
            bits = self._binary("and", amount, 63)
            rest = self._binary("xor", bits, 63)
            arriving = [self._binary(back, self._binary(back, each, 1), rest) for each in row[1:]]
        staying = [self._binary(ahead, each, bits) for each in row[:-1]]
        return [self._binary("or", *pair) for pair in zip(staying, arriving, strict=True)]

    def _compare(self, predicate: str, left: Parts, right: Parts) -> Value:
        builder, pairs = self.builder, list(zip(left, right, strict=True))
        if predicate in ("eq", "ne"):
            differences = [self._binary("xor", *pair) for pair in pairs]
            return builder.compare(predicate, reduce(partial(self._binary, "or"), differences), 0)
        sign, relation = predicate[0], predicate[1:]
        result = builder.compare(f"u{relation}", *pairs[0])
        for index, pair in enumerate(pairs[1:], 2):
            strict = (sign if index == len(pairs) else "u") + _STRICT.get(relation, relation)
            is_tie = builder.compare("eq", *pair)
            result = builder.select(is_tie, result, builder.compare(strict, *pair))
        return result

    def _resize(self, limbs: Parts, type_: Type, *, is_signed: bool) -> Parts:
        assert isinstance(type_, Int)
        if not self.removes(type_):
            return [self.builder.resize(limbs[0], type_)]
        count = type_.bits // 64
        limbs = [self.builder.resize(each, I64, signed=is_signed) for each in limbs]
        fill = self._binary("ashr", limbs[-1], 63) if is_signed else _ZERO
        return [*limbs, *[fill] * count][:count]

    def _load(self, load: Instruction) -> Parts:
        builder, count = self.builder, len(self.part_types(load.type))
        if _is_one_access(load, count):
            pair = load_at(builder, load, 0, _PAIR)
            return [builder.emit("extractelement", I64, pair, constant(I32, n)) for n in range(2)]
        return [load_at(builder, load, 8 * index, I64) for index in range(count)]

    def _store(self, store: Instruction, limbs: Parts) -> Parts:
        if _is_one_access(store, len(limbs)):
            limbs = [self.builder.emit("buildvector", _PAIR, *limbs)]
        for index, limb in enumerate(limbs):
            store_at(self.builder, store, 8 * index, limb)
        return []
