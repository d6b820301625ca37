"""Turns memcpy, memmove and memset into loads and stores as wide as their alignment allows.

Short ones are written out, so that the driver can keep a local struct in registers.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from coclpy.compiler.ir.builder import Builder, add_incoming
from coclpy.compiler.ir.nodes import Constant, Function, Instruction, Value, constant
from coclpy.compiler.ir.types import I64, Int, integer
from coclpy.compiler.passes.legalise.retype import alignment_at, rewrite_where

MAX_WRITTEN_OUT = 64
WIDEST_ACCESS = 16
_BLOCK_MOVES = ("llvm.memcpy.", "llvm.memmove.", "llvm.memset.")


def expand_block_moves(function: Function) -> None:
    rewrite_where(function, lambda each: each.detail.startswith(_BLOCK_MOVES), _expand)


def _expand(builder: Builder, call: Instruction) -> Value:
    move = _Move(builder, call)
    length = builder.resize(call.operands[2], I64)
    if isinstance(length, Constant) and length.bits <= MAX_WRITTEN_OUT * min(move.align, 8):
        move.write_out(move.target, move.source, length.bits, move.align)
    elif move.may_overlap:
        forward, backward, done = (builder.new_block() for _ in range(3))
        builder.branch(builder.compare("ule", move.target, move.source), forward, backward)
        for builder.block, is_backward in ((forward, False), (backward, True)):
            move.in_loops(length, is_backward)
            builder.jump(done)
        builder.block = done
    else:
        move.in_loops(length, is_backward=False)
    return call


def _pieces(length: int, align: int) -> Iterator[tuple[int, Int]]:
    # Sixteen-byte units are mostly four floats or ints, which `merge_accesses` joins again.
    widest = 4 if align == WIDEST_ACCESS else align
    offset = 0
    while offset < length:
        size = min(widest, 1 << ((length - offset).bit_length() - 1))
        yield offset, integer(8 * size)
        offset += size


@contextmanager
def _counting(builder: Builder, count: Value, is_backward: bool) -> Iterator[Value]:
    """Put what is built inside in a loop over the numbers below `count`."""
    before, body, after = builder.block, builder.new_block(), builder.new_block()
    if isinstance(count, Constant) and count.bits:
        builder.jump(body)
    else:
        builder.branch(builder.compare("ne", count, 0), body, after)
    builder.block = body
    step = builder.phi(I64, [(before, constant(I64, 0))])
    step.name = "step"
    following = builder.binary("add", step, 1)
    yield builder.binary("sub", count, following) if is_backward else step
    add_incoming(step, body, following)
    builder.branch(builder.compare("ult", following, count), body, after)
    builder.block = after


class _Move:
    def __init__(self, builder: Builder, call: Instruction) -> None:
        self._builder = builder
        self.target, self.source = call.operands[:2]
        self.align = min(call.align or 1, call.size or WIDEST_ACCESS, WIDEST_ACCESS)
        self.may_overlap = call.detail.startswith("llvm.memmove.")
        self._is_fill = call.detail.startswith("llvm.memset.")
        is_volatile = any(isinstance(each, Constant) and each.bits for each in call.operands[3:])
        self._flags = frozenset({"volatile"} if is_volatile else ())

    def write_out(self, target: Value, source: Value, length: int, align: int) -> None:
        pending: list[tuple[int, Value]] = []
        for offset, type_ in _pieces(length, align):
            pending.append((offset, self._read(source, offset, type_, align)))
            end = offset + type_.size
            if end == length or (end % WIDEST_ACCESS == 0 and not self.may_overlap):
                for place, value in pending:
                    pointer = self._builder.offset(target, place)
                    store = self._builder.store(pointer, value, alignment_at(align, place))
                    store.flags = self._flags
                pending = []

    def in_loops(self, length: Value, is_backward: bool) -> None:
        """Whole units first and then the odd bytes, or the reverse."""
        builder = self._builder
        if isinstance(length, Constant):
            units, rest = (constant(I64, each) for each in divmod(length.bits, self.align))
            runs: list[tuple[Value | int, Value, int]] = [(0, units, self.align)]
            runs += [(length.bits - rest.bits, rest, 1)] if rest.bits else []
        elif self.align == 1:
            runs = [(0, length, 1)]
        else:
            runs = [
                (0, builder.binary("lshr", length, self.align.bit_length() - 1), self.align),
                (
                    builder.binary("and", length, -self.align),
                    builder.binary("and", length, self.align - 1),
                    1,
                ),
            ]
        for start, count, unit in runs[::-1] if is_backward else runs:
            with _counting(builder, count, is_backward) as index:
                target = builder.offset(builder.offset(self.target, start), index, unit)
                source = self.source
                if not self._is_fill:
                    source = builder.offset(builder.offset(source, start), index, unit)
                self.write_out(target, source, unit, unit)

    def _read(self, source: Value, offset: int, type_: Int, align: int) -> Value:
        builder = self._builder
        if not self._is_fill:
            load = builder.load(type_, builder.offset(source, offset), alignment_at(align, offset))
            load.flags = self._flags
            return load
        ones = (1 << type_.bits) // 255
        if isinstance(source, Constant):
            return constant(type_, source.bits * ones)
        return builder.binary("mul", builder.resize(source, type_), ones) if ones > 1 else source
