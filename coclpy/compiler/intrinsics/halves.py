"""The callees of small_formats.h. A 16-bit number is its bits, and a pair of them is a word."""

from __future__ import annotations

from collections.abc import Iterator

from coclpy.compiler.intrinsics.row import Intrinsic, helper_row

SIGN_BITS = {"half": 0x8000, "half2": 0x80008000, "bfloat16": 0x8000, "bfloat162": 0x80008000}
# The rows that `contract_fma` may fuse, with the operation and the kind of number of each.
FUSIBLE = {
    f"__coclpy_{kind}_fusible_{name}": (f"f{name}", kind)
    for kind in SIGN_BITS
    for name in ("add", "sub", "mul")
}


def _arithmetic_rows(kind: str) -> Iterator[Intrinsic]:
    bits = "uint" if SIGN_BITS[kind] >> 16 else "ushort"
    for name, count in (("add", 2), ("mul", 2), ("fma", 3)):
        yield helper_row(f"{kind}_{name}", bits, (bits,) * count)
    for name, form in (
        ("add", "add({0}, {1})"),
        ("sub", f"add({{0}}, ({{1}}) ^ {SIGN_BITS[kind]:#x}u)"),
        ("mul", "mul({0}, {1})"),
    ):
        yield Intrinsic(f"__coclpy_{kind}_fusible_{name}", bits, (bits,) * 2, f"cuda_{kind}_{form}")


ROWS = (
    helper_row("half_to_float", "float", ("ushort",)),
    helper_row("float_to_half", "ushort", ("float",)),
    helper_row("float_to_bfloat16", "ushort", ("float",)),
    *(helper_row(f"{kind}_to_half", "ushort", ("uchar",)) for kind in ("e4m3", "e5m2")),
    *(helper_row(f"float_to_{kind}", "uchar", ("float",)) for kind in ("e4m3", "e5m2")),
    *(row for kind in SIGN_BITS for row in _arithmetic_rows(kind)),
)
