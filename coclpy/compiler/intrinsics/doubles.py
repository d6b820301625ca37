"""Everything that touches a double: LLVM's intrinsics, and the callees of math_double.h."""

from __future__ import annotations

from collections.abc import Iterator

from coclpy.compiler.intrinsics.row import Intrinsic, call_form

ROUNDING_MODES = ("rn", "rz", "ru", "rd")
INTEGERS = ("int", "uint", "long", "ulong")

_ONE = ("double",)
_TWO = ("double", "double")
_THREE = ("double", "double", "double")
_SCALED = ("double", "int")

# Functions that OpenCL has under the same name, by their parameters.
_BUILT_IN = {
    _ONE: "fabs sqrt floor ceil trunc round rint exp exp2 exp10 expm1 log log2 log10 log1p "
    "sin cos tan sinpi cospi asin acos atan sinh cosh tanh asinh acosh atanh "
    "cbrt rsqrt erf erfc lgamma tgamma logb",
    _TWO: "copysign fmin fmax fmod remainder nextafter pow atan2 hypot",
    _THREE: "fma",
    _SCALED: "ldexp pown",
}
# Functions that only a template provides.
_OURS = {
    _ONE: "rcbrt erfcx erfinv erfcinv normcdf normcdfinv j0 j1 y0 y1 cyl_bessel_i0 cyl_bessel_i1 "
    "frexp_fraction",
    _TWO: "minimum maximum",
    ("int", "double"): "jn yn",
}
_OURS_TO_INT = {_ONE: "ilogb frexp_exponent", _TWO: "remquo_quotient"}

_LLVM_SAME_NAME = (
    "fabs sqrt floor ceil trunc round rint exp exp2 exp10 log log2 log10 sin cos tan "
    "asin acos atan sinh cosh tanh copysign pow atan2 fma minimum maximum"
)
_LLVM_NAMES = {
    **{name: [f"llvm.{name}.f64"] for name in _LLVM_SAME_NAME.split()},
    "rint": ["llvm.rint.f64", "llvm.nearbyint.f64", "llvm.roundeven.f64"],
    "fmin": ["llvm.minnum.f64", "llvm.minimumnum.f64"],
    "fmax": ["llvm.maxnum.f64", "llvm.maximumnum.f64"],
    "fma": ["llvm.fma.f64", "llvm.fmuladd.f64"],
    "ldexp": ["llvm.ldexp.f64.i32"],
    "pown": ["llvm.powi.f64.i32"],
}
# Clang lowers these builtins, which the C++ library uses, to calls into libm.
_LIBM_CALLS = "expm1 log1p asinh acosh atanh cbrt erf erfc lgamma tgamma logb ilogb fmod remainder "
_LIBM_CALLS += "nextafter hypot"


def _row(callee: str, result: str, parameters: tuple[str, ...], name: str) -> Intrinsic:
    return Intrinsic(callee, result, parameters, call_form(f"f64_{name}", len(parameters)))


def _helper_row(name: str, result: str, parameters: tuple[str, ...]) -> Intrinsic:
    return _row(f"__coclpy_f64_{name}", result, parameters, name)


def _library_rows(table: dict[tuple[str, ...], str], result: str) -> Iterator[Intrinsic]:
    for parameters, names in table.items():
        for name in names.split():
            callees = [f"__coclpy_f64_{name}", *_LLVM_NAMES.get(name, ())]
            if name in _LIBM_CALLS.split():
                callees.append(name)
            yield from (_row(callee, result, parameters, name) for callee in callees)


def _rounding_rows() -> Iterator[Intrinsic]:
    arithmetic = {"add": _TWO, "mul": _TWO, "div": _TWO, "sqrt": _ONE, "fma": _THREE}
    for mode in ROUNDING_MODES:
        for name, parameters in arithmetic.items():
            yield _helper_row(f"{name}_{mode}", "double", parameters)
        for target in (*INTEGERS, "float"):
            yield _helper_row(f"to_{target}_{mode}", target, _ONE)
        for source in ("long", "ulong"):
            yield _helper_row(f"from_{source}_{mode}", "double", (source,))


def _llvm_integer_rows() -> Iterator[Intrinsic]:
    for bits, signed in ((32, "int"), (64, "long")):
        for name, target in (("fptosi", signed), ("fptoui", f"u{signed}")):
            callee = f"llvm.{name}.sat.i{bits}.f64"
            yield _row(callee, target, _ONE, f"to_{target}_sat")
        for name in ("lrint", "llrint", "lround", "llround"):
            form = f"f64_to_{signed}(f64_{name.lstrip('l')}({{0}}))"
            yield Intrinsic(f"llvm.{name}.i{bits}.f64", signed, _ONE, form)


ROWS = (
    *_library_rows(_BUILT_IN, "double"),
    *_library_rows(_OURS, "double"),
    *_library_rows(_OURS_TO_INT, "int"),
    *_rounding_rows(),
    *_llvm_integer_rows(),
    _row("llvm.is.fpclass.f64", "bool", ("double", "uint"), "in_class"),
    Intrinsic("llvm.canonicalize.f64", "double", _ONE, "({0})"),
)
