"""The wmma instructions, with fragments laid out as in mma.h.

The longer side of the result is cut into pairs of 8-line tiles, and the shorter into single tiles.
"""

from __future__ import annotations

from collections.abc import Iterator

from coclpy.compiler.intrinsics.threads import SYNC_WARP
from coclpy.compiler.ir.nodes import Value, constant
from coclpy.compiler.ir.types import I32, VOID, integer
from coclpy.compiler.passes.ptx.kinds import KINDS, Kind, reinterpret
from coclpy.compiler.passes.ptx.opcodes.matrices import (
    add_product,
    check_kinds,
    read_all,
    shape_of,
    write_all,
)
from coclpy.compiler.passes.ptx.opcodes.memory import SHARED
from coclpy.compiler.passes.ptx.operation import Opcode, Operation
from coclpy.compiler.passes.ptx.special import lane
from coclpy.compiler.passes.ptx.terms import Term, joined

_SHAPES = "m16n16k16 m32n8k16 m8n32k16 m16n16k8 m8n8k4"
_FACTORS, _SUMS = "f16 bf16 tf32 s8 u8 f64", "f16 f32 s32 f64"
_ACCESS = f"{_SHAPES} aligned row col global {SHARED}"
# A factor of halves always has this many registers, and those past its own repeat the first.
_HALF_REGISTERS = 8


def _per_register(kind: Kind) -> int:
    return max(32 // kind.bits, 1)


def _depth(op: Operation, kind: Kind) -> int:
    """The registers that hold a lane's part of one line."""
    if deep := shape_of(op, _SHAPES)[2] // (4 * _per_register(kind)):
        return deep
    raise op.error("with this shape")


def _factor_places(op: Operation) -> Iterator[tuple[Term, Term]]:
    """The row and column of each of the lane's elements."""
    (m, n, _), own = shape_of(op, _SHAPES), lane(op.builder)
    deep, packed, is_left = _depth(op, op.kind), _per_register(op.kind), op.has("a")
    tiles = (m if is_left else n) // 8
    step = min(tiles, 2) if is_left == (m >= n) else 1
    for first in range(0, tiles, step):
        for depth in range(deep):
            for tile in range(first, first + step):
                for element in range(packed):
                    line, inner = (own >> 2) + 8 * tile, ((own & 3) + 4 * depth) * packed + element
                    yield (line, inner) if is_left else (inner, line)


def _sum_places(op: Operation) -> Iterator[tuple[Term, Term]]:
    (m, n, _), own = shape_of(op, _SHAPES), lane(op.builder)
    for short_tile in range(min(m, n) // 8):
        for long_tile in range(max(m, n) // 8):
            for element in (0, 1):
                long, short = (own >> 2) + 8 * long_tile, (own & 3) * 2 + (8 * short_tile + element)
                yield (long, short) if m >= n else (short, long)


def _pointers(op: Operation, address_place: int) -> list[Value]:
    (m, n, k), by_rows = shape_of(op, _SHAPES), op.pick("row col") == "row"
    rows, columns = (m, k) if op.has("a") else (k, n) if op.has("b") else (m, n)
    start = op.address(address_place, is_shared=op.has(*SHARED.split()))
    stride = op.word(2) if len(op.operands) == 3 else columns if by_rows else rows
    places = _factor_places(op) if op.has("a", "b") else _sum_places(op)
    offsets = (i * stride + j if by_rows else j * stride + i for i, j in places)
    return [op.builder.offset(start, it.resized(64).value, op.kind.bits // 8) for it in offsets]


def _meet(op: Operation) -> None:
    op.builder.call(SYNC_WARP, VOID, constant(I32, -1))


def _load(op: Operation) -> None:
    builder, packed = op.builder, _per_register(op.kind)
    _meet(op)
    registers: list[Value] = [builder.load(op.kind.type, each) for each in _pointers(op, 1)]
    _meet(op)
    if packed > 1:
        parts = [Term(builder, each) for each in registers]
        registers = [joined(parts[at : at + packed]).value for at in range(0, len(parts), packed)]
    if op.kind.name == "f16" and not op.has("c"):
        registers *= _HALF_REGISTERS // len(registers)
    write_all(op, registers)


def _store(op: Operation) -> None:
    builder, pointers, bits = op.builder, _pointers(op, 0), op.kind.bits
    registers = read_all(op, 1, len(pointers) // _per_register(op.kind), op.kind)
    words = (Term(builder, reinterpret(builder, it, integer(max(bits, 32)))) for it in registers)
    elements = [part.value for word in words for part in word.split(bits)]
    _meet(op)
    for pointer, element in zip(pointers, elements, strict=True):
        builder.store(pointer, element)
    _meet(op)


def _multiply(op: Operation) -> None:
    (m, n, _), (result, *factors, addend) = shape_of(op, _SHAPES), op.kinds
    factors = factors or [KINDS["f16"]] * 2
    check_kinds(op, factors, [result, addend])
    deep, is_half = _depth(op, factors[0]), factors[0].name == "f16"
    a, b = (
        read_all(op, place, _HALF_REGISTERS if is_half else lines // 8 * deep, factors[0])
        for place, lines in ((1, m), (2, n))
    )
    long, short = (a, b) if m >= n else (b, a)
    c = read_all(op, 3, m * n // 32 // _per_register(addend), addend)
    if m == n == 8:
        write_all(op, add_product(op, a, b, c, op.kinds))
        return
    kinds, half = [result, *(factors if m >= n else factors[::-1]), addend], len(c) // 2
    sums: list[Value] = []
    for part in (0, 1):
        pair, tile = (0, part) if m == n else (part, 0)
        rows, columns = long[2 * deep * pair :][: 2 * deep], short[deep * tile :][:deep]
        sums += add_product(op, rows, columns, c[half * part :][:half], kinds)
    write_all(op, sums)


ROWS = (
    Opcode("wmma.load.sync", _FACTORS, f"a b {_ACCESS}", (2, 3), _load, is_pure=False),
    Opcode("wmma.load.c.sync", _SUMS, _ACCESS, (2, 3), _load, is_pure=False),
    Opcode("wmma.store.d.sync", _SUMS, _ACCESS, (2, 3), _store, is_pure=False),
    *(
        Opcode(
            "wmma.mma.sync",
            types,
            f"{_SHAPES} aligned row col satfinite rn",
            (4,),
            _multiply,
            type_count=count,
            is_pure=False,
        )
        for count, types in ((2, "f16 f32"), (4, f"{_FACTORS} f32 s32"))
    ),
)
