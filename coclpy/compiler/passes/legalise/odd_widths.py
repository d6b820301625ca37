"""Holds an integer of an odd width in 32 bits or in a multiple of 64, with zeros above it.

%c = add i33 %a, %b    =>    %c = and i64 (add %a, %b), 0x1ffffffff
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from coclpy.compiler.ir.nodes import Constant, Function, Instruction, Value
from coclpy.compiler.ir.types import I32, Int, Type, align_up, integer
from coclpy.compiler.passes.legalise.retype import (
    LEGAL_WIDTHS,
    Parts,
    Retyping,
    load_at,
    refuse,
    store_at,
    width,
)

_STAY_IN_RANGE = frozenset({"and", "or", "xor", "lshr", "udiv", "urem", "uitofp", "icmp"})
_SIGNED = frozenset({"sdiv", "srem", "ashr", "sitofp"})
_MAY_SPILL = frozenset({"add", "sub", "mul", "shl", "fptoui", "fptosi"})


def widen_odd_integers(function: Function) -> None:
    _Widening(function).run()


def _pieces(bits: int) -> Iterator[tuple[int, Int]]:
    """Accesses that together touch just the bytes of an integer."""
    offset, size = 0, (bits + 7) // 8
    while offset < size:
        step = min(8, 1 << ((size - offset).bit_length() - 1))
        yield offset, integer(8 * step)
        offset += step


class _Widening(Retyping):
    def removes(self, type_: Type) -> bool:
        return isinstance(type_, Int) and type_.bits not in LEGAL_WIDTHS and type_.bits % 64 != 0

    def part_types(self, type_: Type) -> Sequence[Type]:
        return [self._holder(type_)]

    def constant_parts(self, value: Value) -> Parts:
        assert isinstance(value, Constant)
        return [Constant(self._holder(value.type), value.bits)]

    def convert(self, instruction: Instruction) -> Parts:
        builder, op, operands = self.builder, instruction.op, instruction.operands
        if op == "store":
            self._store(instruction)
            return []
        if op == "load":
            return [self._trim(self._load(instruction), instruction.type)]
        if op in ("trunc", "zext", "sext"):
            source = self._signed(operands[0]) if op == "sext" else self.parts(operands[0])[0]
            result = builder.resize(source, self._holder(instruction.type), signed=op == "sext")
            return [result if op == "zext" else self._trim(result, instruction.type)]
        if op not in _STAY_IN_RANGE | _SIGNED | _MAY_SPILL:
            refuse(instruction)
        is_signed = op in _SIGNED or (op == "icmp" and instruction.detail[0] == "s")
        wide = [self._signed(each) if is_signed else self.parts(each)[0] for each in operands]
        is_odd = self.removes(instruction.type)
        type_ = self._holder(instruction.type) if is_odd else instruction.type
        result = builder.emit(op, type_, *wide, detail=instruction.detail)
        return [result if op in _STAY_IN_RANGE else self._trim(result, instruction.type)]

    def _holder(self, type_: Type) -> Int:
        assert isinstance(type_, Int)
        if not self.removes(type_):
            return type_
        return I32 if type_.bits < 32 else integer(align_up(type_.bits, 64))

    def _trim(self, value: Value, type_: Type) -> Value:
        if not isinstance(type_, Int) or not self.removes(type_):
            return value
        return self.builder.binary("and", value, (1 << type_.bits) - 1)

    def _signed(self, value: Value) -> Value:
        [held] = self.parts(value)
        if not self.removes(value.type):
            return held
        if isinstance(value, Constant):
            return self.builder.resize(value, self._holder(value.type), signed=True)
        spare = width(held) - width(value)
        return self.builder.binary("ashr", self.builder.binary("shl", held, spare), spare)

    def _load(self, load: Instruction) -> Value:
        builder, holder = self.builder, self._holder(load.type)
        pieces = [(at, load_at(builder, load, at, type_)) for at, type_ in _pieces(width(load))]
        result = builder.resize(pieces[0][1], holder)
        for offset, piece in pieces[1:]:
            moved = builder.binary("shl", builder.resize(piece, holder), 8 * offset)
            result = builder.binary("or", result, moved)
        return result

    def _store(self, store: Instruction) -> None:
        builder, [held] = self.builder, self.parts(store.operands[1])
        for offset, type_ in _pieces(width(store.operands[1])):
            moved = builder.binary("lshr", held, 8 * offset) if offset else held
            store_at(builder, store, offset, builder.resize(moved, type_))
