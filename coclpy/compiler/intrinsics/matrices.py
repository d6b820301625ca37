"""Operations on matrices whose elements are spread over a warp, in PTX's layouts.

Lane `4 * line + place` holds, of each tile of 8 rows of A or 8 columns of B, the word at that place
in that line. Every operation gives four words, of which it may use fewer.
"""

from __future__ import annotations

from typing import NamedTuple

from coclpy.compiler.intrinsics.row import Effect, Intrinsic, call_form

PREFIX = "__coclpy_matrix_"
MOST_WORDS = 6


class MatrixOperation(NamedTuple):
    """Lanes pass the first `words` operands to each other, or with none an address.

    The rest are the lane's own sums, of the kind `sums`.
    """

    name: str
    words: int
    sums: str = ""


SUM_TYPES = {"f32": ("float",) * 4, "f16": ("uint",) * 2, "s32": ("uint",) * 4, "": ()}
_PRODUCTS = (
    *((kind, "f32") for kind in ("f16", "bf16", "tf32")),
    ("f16", "f16"),
    *((f"{left}8{right}8", "s32") for left in "su" for right in "su"),
)
# A product is of 16 rows and 8 columns, each one or two tiles deep.
_OPERATIONS = (
    *(
        MatrixOperation(f"product_{kind}_{sums}_{deep}", 3 * deep, sums)
        for kind, sums in _PRODUCTS
        for deep in (1, 2)
    ),
    *(MatrixOperation(f"load_{way}_{n}", 0) for way in ("rows", "columns") for n in (1, 2, 4)),
    MatrixOperation("transpose", 1),
)
OPERATIONS = {PREFIX + each.name: each for each in _OPERATIONS}
TILE_LOADS = frozenset(name for name, each in OPERATIONS.items() if not each.words)


def result_type(sums: str) -> str:
    return "float4" if sums == "f32" else "uint4"


def _row(operation: MatrixOperation) -> Intrinsic:
    parameters = (("uint",) * operation.words or ("ptr",)) + SUM_TYPES[operation.sums]
    form = call_form(f"native_matrix_{operation.name}", len(parameters))
    name, result = PREFIX + operation.name, result_type(operation.sums)
    return Intrinsic(name, result, parameters, form, Effect.MEETING)


ROWS = tuple(map(_row, _OPERATIONS))
