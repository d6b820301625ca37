"""A product of a warp's fragments, of any kind of element, in the products that the IR has.

The order along the inner dimension is free as long as both factors share it, so narrow elements
are widened wherever in their word they lie.
"""

from __future__ import annotations

from collections.abc import Sequence

from coclpy.compiler.intrinsics.matrices import PREFIX
from coclpy.compiler.ir.builder import Builder
from coclpy.compiler.ir.nodes import Value, constant
from coclpy.compiler.ir.types import F32, I16, I32, Type, Vector
from coclpy.compiler.passes.ptx.kinds import Kind
from coclpy.compiler.passes.ptx.terms import Term, joined

_EACH_BYTE = 0x01010101


def matrix_call(builder: Builder, name: str, element: Type, *operands: Value) -> list[Value]:
    words = builder.call(PREFIX + name, Vector(element, 4), *operands)
    return [builder.emit("extractelement", element, words, constant(I32, n)) for n in range(4)]


def multiply(
    left: Sequence[Term], right: Sequence[Term], kinds: Sequence[Kind], sums: list[Value]
) -> list[Value]:
    """Adds to `sums` the product of 16 rows and 8 columns. `kinds` are the factors'."""
    builder, (first, second) = left[0].builder, kinds
    upper, lower = (_widened(left[half::2], first) for half in (0, 1))
    columns = _widened(right, second)
    if first.bits <= 8 and first.name[0] != "e":
        name = "".join("s8" if kind.signed else "u8" for kind in kinds) + "_s32"
    else:
        name = "f16" if first.bits == 8 else first.name
        name += "_f32" if sums[0].type == F32 else "_f16"
    for start in range(0, len(columns), 2):
        steps = range(start, min(start + 2, len(columns)))
        words = [*(rows[n] for n in steps for rows in (upper, lower)), *(columns[n] for n in steps)]
        operands = [*(word.value for word in words), *sums]
        total = matrix_call(builder, f"product_{name}_{len(steps)}", sums[0].type, *operands)
        sums = total[: len(sums)]
    return sums


def _widened(words: Sequence[Term], kind: Kind) -> list[Term]:
    """The same elements as bytes or halves."""
    if kind.bits < 8:
        mask = ((1 << kind.bits) - 1) * _EACH_BYTE
        fields = [word >> shift & mask for word in words for shift in range(0, 8, kind.bits)]
        # 8 times 30 sets the upper four bits of a byte.
        return [it | (it & 8 * _EACH_BYTE) * 30 for it in fields] if kind.signed else fields
    if kind.name[0] == "e":
        return [halves_of_fp8(pair, kind) for word in words for pair in word.split(16)]
    return list(words)


def halves_of_fp8(pair: Term, kind: Kind) -> Term:
    builder, callee = pair.builder, f"__coclpy_{kind.name[:4]}_to_half"
    return joined([Term(builder, builder.call(callee, I16, it.value)) for it in pair.split(8)])
