"""The callees of small_formats.h. A half is its 16 bits, and a pair of them is a word."""

from __future__ import annotations

from coclpy.intrinsics.row import helper_row

ROWS = (
    helper_row("half_to_float", "float", ("ushort",)),
    helper_row("float_to_half", "ushort", ("float",)),
    helper_row("fma_to_odd", "float", ("float",) * 3),
    *(
        helper_row(f"{kind}_{name}", bits, (bits,) * count)
        for kind, bits in (("half", "ushort"), ("half2", "uint"))
        for name, count in (("add", 2), ("mul", 2), ("fma", 3))
    ),
)
