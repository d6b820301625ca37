"""LLVM's integer intrinsics at each width, and the callees of integer_intrinsics.h."""

from __future__ import annotations

from collections.abc import Iterator

from coclpy.compiler.intrinsics.row import Effect, Intrinsic, call_form, helper_row

SIGNED_TYPES = {8: "char", 16: "short", 32: "int", 64: "long"}


def _basic(name: str, function: str, kind: str, count: int, *unused: str) -> Intrinsic:
    """The twin of OpenCL's `function` in basics.cl.j2."""
    return Intrinsic(
        name, kind, (kind,) * count + unused, call_form(f"cuda_{function}_{kind}", count)
    )


def _rows_of_width(bits: int) -> Iterator[Intrinsic]:
    signed = SIGNED_TYPES[bits]
    unsigned = f"u{signed}"
    for letter, kind in (("s", signed), ("u", unsigned)):
        for name in ("min", "max", "add.sat", "sub.sat"):
            yield _basic(f"llvm.{letter}{name}.i{bits}", name.replace(".", "_"), kind, 2)
        for result_bits, result in SIGNED_TYPES.items():
            form = f"({result})cuda_compare_{kind}({{0}}, {{1}})"
            yield Intrinsic(f"llvm.{letter}cmp.i{result_bits}.i{bits}", result, (kind, kind), form)

    # The `bool` of these three only tells the optimiser which inputs never occur.
    yield Intrinsic(f"llvm.abs.i{bits}", unsigned, (signed, "bool"), f"cuda_abs_{signed}({{0}})")
    yield _basic(f"llvm.ctlz.i{bits}", "clz", unsigned, 1, "bool")
    yield Intrinsic(
        f"llvm.cttz.i{bits}", unsigned, (unsigned, "bool"), f"cuda_cttz_{unsigned}({{0}})"
    )
    yield _basic(f"llvm.ctpop.i{bits}", "popcount", unsigned, 1)
    for name, count in {"bitreverse": 1, "bswap": 1, "fshl": 3, "fshr": 3}.items():
        if (name, bits) != ("bswap", 8):
            form = call_form(f"cuda_{name}_{unsigned}", count)
            yield Intrinsic(f"llvm.{name}.i{bits}", unsigned, (unsigned,) * count, form)


_HIGH_PRODUCTS = {"mulhi": "int", "umulhi": "uint", "mul64hi": "long", "umul64hi": "ulong"}
_OF_THREE_WORDS = {
    "byte_perm": "uint",
    **{
        f"{name}_{kind}": kind
        for name in ("dp4a", "dp2a_lo", "dp2a_hi")
        for kind in ("int", "uint")
    },
}

ROWS = (
    *(row for bits in SIGNED_TYPES for row in _rows_of_width(bits)),
    *(_basic(f"__coclpy_{name}", "mul_hi", kind, 2) for name, kind in _HIGH_PRODUCTS.items()),
    *(helper_row(name, kind, (kind,) * 3) for name, kind in _OF_THREE_WORDS.items()),
    Intrinsic("__coclpy_clock", "ulong", (), "cuda_clock()", Effect.SIDE_EFFECT),
)
