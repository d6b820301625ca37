"""mma, ldmatrix and movmatrix. PTX leaves the order and the rounding of a product's sum open."""

from __future__ import annotations

import re

from coclpy.compiler.ir.nodes import Value, constant
from coclpy.compiler.ir.types import F32, F64, I32
from coclpy.compiler.passes.ptx import reals
from coclpy.compiler.passes.ptx.fragments import matrix_call, multiply
from coclpy.compiler.passes.ptx.kinds import Kind, reinterpret
from coclpy.compiler.passes.ptx.opcodes.memory import SHARED
from coclpy.compiler.passes.ptx.opcodes.warps import shuffle
from coclpy.compiler.passes.ptx.operation import Opcode, Operation
from coclpy.compiler.passes.ptx.special import lane
from coclpy.compiler.passes.ptx.terms import Term, joined

_SHAPES = " ".join(f"m{rows}n8k{1 << power}" for rows in (8, 16) for power in range(2, 9))
# The kinds of factor that may be multiplied with each other, and the sums that they allow.
_FAMILIES = {
    ("f16",): ("f16", "f32"),
    ("bf16",): ("f32",),
    ("tf32",): ("f32",),
    ("e4m3", "e5m2"): ("f16", "f32"),
    ("s8", "u8"): ("s32",),
    ("s4", "u4"): ("s32",),
    ("b1",): ("s32",),
    ("f64",): ("f64",),
}
_EVERY_LANE = -1


def write_all(op: Operation, results: list[Value]) -> None:
    for target, value in zip(op.elements(0, len(results)), results, strict=True):
        op.write(target, value)


def read_all(op: Operation, place: int, count: int, kind: Kind) -> list[Value]:
    """A group of registers, each of which holds one number of this kind, or a word of them."""
    type_ = kind.type if kind.real in (F32, F64) else I32
    return [op.read(element, type_) for element in op.elements(place, count)]


def shape_of(op: Operation, shapes: str) -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"\d+", op.pick(shapes))))


def check_kinds(op: Operation, factors: list[Kind], sums: list[Kind]) -> None:
    names, totals = ({kind.name for kind in kinds} for kinds in (factors, sums))
    if not any(names <= {*family} and totals <= {*it} for family, it in _FAMILIES.items()):
        raise op.error("with these types")


def add_product(
    op: Operation, a: list[Value], b: list[Value], c: list[Value], kinds: list[Kind]
) -> list[Value]:
    """One or two tiles of 8 by 8 sums. `kinds` are those of D, A, B and C."""
    builder, (result, *factors, addend) = op.builder, kinds
    if result.real == F64:
        return _add_doubles(op, a, b, c)
    left, right = ([Term(builder, word) for word in words] for words in (a, b))
    is_one_tile = len(a) == len(b)
    if is_one_tile:
        left = [each for word in left for each in (word, word.like(0))]
    if result.real:
        if result is addend:
            return multiply(left, right, factors, c)
        return _narrowed(op, multiply(left, right, factors, _widened(op, c, addend)), result)
    zeros: list[Value] = [constant(I32, 0)] * 4
    sums = zeros if op.has("satfinite") else [*c, *zeros][:4]
    if op.has("xor"):
        sums = multiply(left, [~word for word in right], factors, sums)
        left = [~word for word in left]
    sums = multiply(left, right, factors, sums)[: len(c)]
    if op.has("satfinite"):
        return [builder.call("llvm.sadd.sat.i32", I32, *two) for two in zip(c, sums, strict=True)]
    return sums


def _widened(op: Operation, sums: list[Value], kind: Kind) -> list[Value]:
    assert kind.real
    if kind.real == F32:
        return sums
    halves = (half.value for word in sums for half in Term(op.builder, word).split(16))
    return [reals.widened(op.builder, reinterpret(op.builder, x, kind.real), F32) for x in halves]


def _narrowed(op: Operation, sums: list[Value], kind: Kind) -> list[Value]:
    assert kind.real
    if kind.real == F32:
        return sums
    halves = [reals.narrowed(op.builder, total, kind.real) for total in sums]
    return [joined(halves[start : start + 2]).value for start in range(0, len(halves), 2)]


def _add_doubles(op: Operation, a: list[Value], b: list[Value], c: list[Value]) -> list[Value]:
    """These are summed in order, as the hardware does."""
    builder, own, tiles = op.builder, lane(op.builder), len(c) // 2

    def line(values: list[Value], first_lane: Term) -> list[Value]:
        words = [reals.bits_of(builder, value).split(32) for value in values]
        fetched = (
            joined([shuffle(op, _EVERY_LANE, word, first_lane + place) for word in pair])
            for pair in words
            for place in range(4)
        )
        return [reinterpret(builder, bits.value, F64) for bits in fetched]

    rows = [line(a[tile::tiles], own & ~3) for tile in range(tiles)]
    columns = [line(b, ((own & 3) << 3) + 4 * column) for column in (0, 1)]
    sums = list(c)
    for index in range(len(sums)):
        for pair in zip(rows[index // 2], columns[index % 2], strict=True):
            sums[index] = reals.call(builder, "fma", *pair, sums[index])
    return sums


def _layouts(op: Operation) -> list[str]:
    return [word for word in op.command.words if word in ("row", "col")]


def _multiply_quads(op: Operation) -> None:
    """Volta's form: each pair of quads, 16 lanes apart, has a product of its own."""
    builder, own, (result, _, _, addend) = op.builder, lane(op.builder), op.kinds
    layouts = _layouts(op)
    if len(layouts) != 2 or result is not addend:
        raise op.error("with these layouts and types")

    def line(place: int, holds_lines: bool, index: Term) -> list[Value]:
        """The four factors in a row of A or a column of B."""
        words = [Term(builder, word) for word in read_all(op, place, 2, op.kinds[1])]
        quad = (own & 12) + ((index & 4) << 2)
        sources = [quad + (index & 3)] if holds_lines else [quad + step for step in range(4)]
        found = [joined([shuffle(op, _EVERY_LANE, word, at) for word in words]) for at in sources]
        if not holds_lines:
            shift = ((index & 3) << 4).resized(64)
            found = [joined([(each >> shift).resized(16) for each in found])]
        return _widened(op, [word.value for word in found[0].split(32)], op.kinds[1])

    is_wide = result.real == F32
    places = [(i & 2, i & 5) if is_wide else (0, i) for i in range(8)]
    top, left = (own & (1 if is_wide else 3)) + ((own & 16) >> 2), own & (2 if is_wide else 0)
    rows = {at: line(1, layouts[0] == "row", top + at) for at in sorted({it[0] for it in places})}
    steps = sorted({it[1] for it in places})
    columns = {at: line(2, layouts[1] == "col", left + at) for at in steps}
    sums = _widened(op, read_all(op, 3, 8 if is_wide else 4, addend), addend)
    for index, (row, column) in enumerate(places):
        for pair in zip(rows[row], columns[column], strict=True):
            sums[index] = reals.call(builder, "fma", *pair, sums[index])
    write_all(op, _narrowed(op, sums, result))


def _multiply(op: Operation) -> None:
    result, left, right, addend = op.kinds
    check_kinds(op, [left, right], [result, addend])
    if op.has("m8n8k4") and left.name == "f16":
        _multiply_quads(op)
        return
    if _layouts(op) != ["row", "col"]:
        raise op.error("with these layouts")
    height, _, depth = shape_of(op, _SHAPES)
    tiles, deep = height // 8, depth * left.bits // (4 * max(left.bits, 32))
    if not deep or (tiles == 1 and result.name not in ("s32", "f64")):
        raise op.error("with this shape")
    a, b = read_all(op, 1, tiles * deep, left), read_all(op, 2, deep, right)
    c = read_all(op, 3, tiles * (1 if addend.bits == 16 else 2), addend)
    write_all(op, add_product(op, a, b, c, op.kinds))


def _load_tiles(op: Operation) -> None:
    count = int(op.pick("x1 x2 x4")[1])
    name = f"load_{'columns' if op.has('trans') else 'rows'}_{count}"
    write_all(op, matrix_call(op.builder, name, I32, op.address(1, is_shared=True))[:count])


def _transpose(op: Operation) -> None:
    op.write(0, matrix_call(op.builder, "transpose", I32, op.read(1, I32))[0])


ROWS = (
    Opcode(
        "ldmatrix.sync.aligned.m8n8",
        "b16",
        f"x1 x2 x4 trans {SHARED}",
        (2,),
        _load_tiles,
        is_pure=False,
    ),
    Opcode("movmatrix.sync.aligned.m8n8.trans", "b16", "", (2,), _transpose, is_pure=False),
    Opcode(
        "mma.sync.aligned",
        " ".join({name: 0 for pair in _FAMILIES.items() for names in pair for name in names}),
        f"{_SHAPES} row col satfinite and xor popc",
        (4,),
        _multiply,
        type_count=4,
        is_pure=False,
    ),
)
