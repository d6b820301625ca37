"""Matrix fragments spread over a warp, computed with shuffles.

Lane `4 * row + place` holds, of each 8-row tile, the 32 bits at that place in that row.
"""

from __future__ import annotations

from coclpy.compiler.intrinsics.threads import SYNC_WARP
from coclpy.compiler.ir.nodes import Value, constant
from coclpy.compiler.ir.types import F16, F32, I16, I32, VOID
from coclpy.compiler.passes.ptx import reals
from coclpy.compiler.passes.ptx.kinds import Kind, reinterpret
from coclpy.compiler.passes.ptx.opcodes.memory import SHARED
from coclpy.compiler.passes.ptx.opcodes.warps import shuffle
from coclpy.compiler.passes.ptx.operation import Opcode, Operation
from coclpy.compiler.passes.ptx.special import lane
from coclpy.compiler.passes.ptx.terms import Term, joined

_EVERY_LANE = -1
_SHAPES = {
    "m16n8k4": (16, 4),
    "m16n8k8": (16, 8),
    "m16n8k16": (16, 16),
    "m16n8k32": (16, 32),
    "m8n8k16": (8, 16),
}
_TF32_BITS = -1 << 13


def _load_matrix(op: Operation) -> None:
    builder, own = op.builder, lane(op.builder)
    address = Term(builder, reinterpret(builder, op.address(1, is_shared=True), I32))

    def row_start(row: Term, offset: Term) -> Value:
        return op.shared_pointer((shuffle(op, _EVERY_LANE, address, row) + offset).value)

    tiles = []
    for tile in range(int(op.pick("x1 x2 x4")[1])):
        if op.has("trans"):
            rows = [((own & 3) << 1) + (8 * tile + half) for half in (0, 1)]
            halves = [builder.load(I16, row_start(row, (own >> 2) << 1)) for row in rows]
            tiles.append(joined([Term(builder, half) for half in halves]).value)
        else:
            tiles.append(builder.load(I32, row_start((own >> 2) + 8 * tile, (own & 3) << 2)))
    # No lane may go on to overwrite a row that another has yet to read.
    builder.call(SYNC_WARP, VOID, constant(I32, _EVERY_LANE))
    for target, value in zip(op.elements(0, len(tiles)), tiles, strict=True):
        op.write(target, value)


def _numbers(word: Term, kind: Kind) -> list[Value]:
    """The elements packed in one register, as f32 or i32."""
    builder = word.builder
    if kind.name == "tf32":
        return [reinterpret(builder, (word & _TF32_BITS).value, F32)]
    parts = word.viewed(signed=kind.signed).split(kind.bits)
    if not kind.real:
        return [part.resized(32).value for part in parts]
    return [reals.widened(builder, reinterpret(builder, x.value, kind.real), F32) for x in parts]


def _multiply(op: Operation) -> None:
    """D = A * B + C, summed in f32 or i32. PTX leaves the order and rounding of the sum open."""
    builder, own = op.builder, lane(op.builder)
    result, left, right, addend = op.kinds
    height, depth = _SHAPES[op.pick(" ".join(_SHAPES))]
    tiles_down, tiles_deep = height // 8, depth * left.bits // 128
    sums_allowed = ("s32",) if left.bits == 8 else ("f16", "f32")
    inputs_allowed = ("s8", "u8") if left.bits == 8 else {left.name} & {"f16", "bf16", "tf32"}
    if result is not addend or result.name not in sums_allowed or right.name not in inputs_allowed:
        raise op.error("with these types")
    if not tiles_deep:
        raise op.error("with this shape")

    def words(place: int, count: int) -> list[Term]:
        return [op.word(element) for element in op.elements(place, count)]

    def gather(registers: list[Term], first_lane: Term, kind: Kind) -> list[Value]:
        lanes = [first_lane + place for place in range(4)]
        fetched = [shuffle(op, _EVERY_LANE, word, source) for word in registers for source in lanes]
        return [number for word in fetched for number in _numbers(word, kind)]

    a, b = words(1, tiles_down * tiles_deep), words(2, tiles_deep)
    rows = [gather(a[tile::tiles_down], own & ~3, left) for tile in range(tiles_down)]
    columns = [gather(b, ((own & 3) << 3) + 4 * column, right) for column in (0, 1)]
    count = 2 * tiles_down * result.bits // 32
    starts = [number for word in words(3, count) for number in _numbers(word, addend)]
    sums = [
        _dot(op, rows[index // 2], columns[index % 2], start) for index, start in enumerate(starts)
    ]
    if result.real == F16:
        halves = [reals.narrowed(builder, total, F16) for total in sums]
        sums = [joined(halves[index : index + 2]).value for index in range(0, len(halves), 2)]
    for target, total in zip(op.elements(0, count), sums, strict=True):
        op.write(target, total)


def _dot(op: Operation, row: list[Value], column: list[Value], total: Value) -> Value:
    for left, right in zip(row, column, strict=True):
        if total.type == F32:
            total = reals.call(op.builder, "fma", left, right, total)
        else:
            total = op.builder.binary("add", op.builder.binary("mul", left, right), total)
    return total


ROWS = (
    Opcode(
        "ldmatrix.sync.aligned.m8n8",
        "b16",
        f"x1 x2 x4 trans {SHARED}",
        (2,),
        _load_matrix,
        is_pure=False,
    ),
    Opcode(
        "mma.sync.aligned.row.col",
        "f16 bf16 tf32 f32 s8 u8 s32",
        " ".join(_SHAPES),
        (4,),
        _multiply,
        type_count=4,
        is_pure=False,
    ),
)
