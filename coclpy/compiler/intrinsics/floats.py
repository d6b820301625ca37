"""Single precision: LLVM's intrinsics, libm's names, and the callees of math_float.h.

`cuda_` helpers replace those of OpenCL's functions that may be less accurate than CUDA's, or that
CPU drivers do not vectorise.
"""

from __future__ import annotations

from collections.abc import Iterator

from coclpy.compiler.intrinsics.integers import SIGNED_TYPES
from coclpy.compiler.intrinsics.row import Intrinsic, call_form, helper_row

_ONE = ("float",)
_TWO = ("float", "float")
_THREE = ("float", "float", "float")
_SCALED = ("float", "int")

_BUILT_IN = {
    _ONE: "logb",
    _TWO: "fmod remainder nextafter",
    _SCALED: "ldexp pown",
}
_OURS = {
    _ONE: "fabs floor ceil trunc round rint rsqrt exp exp2 exp10 log log2 log10 "
    "log1p sin cos tan sinpi cospi asin acos atan sinh cosh tanh erf erfc lgamma tgamma "
    "sqrt cbrt expm1 asinh acosh atanh rcbrt erfcx erfinv erfcinv normcdf normcdfinv",
    _TWO: "copysign fmin fmax pow atan2 hypot minimum maximum",
    _THREE: "fma",
}

_BY_MAX_ERROR = {
    1: "cbrt rcbrt expm1 log log2 log1p sinpi cospi",
    2: "rsqrt exp exp2 exp10 log10 sin cos asin acos atan cosh tanh erf erfinv",
    3: "hypot atan2 sinh asinh atanh",
    4: "tan acosh pow powi erfc erfcx erfcinv",
    5: "normcdf normcdfinv tgamma",
    6: "lgamma",
}
# CUDA's bounds, in steps from the correctly rounded result. Other functions are exact.
MAX_ERROR = {name: steps for steps, names in _BY_MAX_ERROR.items() for name in names.split()}

_LLVM_SAME_NAME = (
    "fabs sqrt floor ceil trunc round exp exp2 exp10 log log2 log10 sin cos tan "
    "asin acos atan sinh cosh tanh copysign pow atan2 minimum maximum"
)
_LLVM_NAMES = {
    **{name: [f"llvm.{name}.f32"] for name in _LLVM_SAME_NAME.split()},
    "rint": ["llvm.rint.f32", "llvm.nearbyint.f32", "llvm.roundeven.f32"],
    "fmin": ["llvm.minnum.f32", "llvm.minimumnum.f32"],
    "fmax": ["llvm.maxnum.f32", "llvm.maximumnum.f32"],
    "fma": ["llvm.fma.f32", "llvm.fmuladd.f32"],
    "ldexp": ["llvm.ldexp.f32.i32"],
    "pown": ["llvm.powi.f32.i32"],
}
# Clang lowers these builtins to calls into libm.
_LIBM_CALLS = (
    "expm1 log1p logb cbrt asinh acosh atanh erf erfc tgamma fmod remainder nextafter hypot"
)


def _callees(name: str) -> list[str]:
    if name in _LIBM_CALLS.split():
        return [f"{name}f"]
    return _LLVM_NAMES.get(name, [f"__coclpy_{name}f"])


def _library_rows(table: dict[tuple[str, ...], str], prefix: str) -> Iterator[Intrinsic]:
    for parameters, names in table.items():
        for name in names.split():
            form = call_form(prefix + name, len(parameters))
            yield from (Intrinsic(callee, "float", parameters, form) for callee in _callees(name))


def _fast_rows() -> Iterator[Intrinsic]:
    for name in ("sin", "cos", "tan", "exp", "exp10", "log", "log2", "log10", "sqrt"):
        yield Intrinsic(f"__coclpy_fast_{name}f", "float", _ONE, f"cuda_fast_{name}({{0}})")
    yield helper_row("fast_divide", "float", _TWO)


def _rounding_rows() -> Iterator[Intrinsic]:
    arithmetic = {"add": _TWO, "mul": _TWO, "div": _TWO, "sqrt": _ONE, "fma": _THREE}
    for mode in ("rn", "rz", "ru", "rd"):
        for name, parameters in arithmetic.items():
            yield helper_row(f"{name}_{mode}", "float", parameters)


def _to_integer_rows() -> Iterator[Intrinsic]:
    for bits, signed in SIGNED_TYPES.items():
        for name, target in (("fptosi", signed), ("fptoui", f"u{signed}")):
            form = f"cuda_float_to_{target}_sat({{0}})"
            yield Intrinsic(f"llvm.{name}.sat.i{bits}.f32", target, _ONE, form)
        if bits >= 32:
            yield helper_row(f"float_to_{signed}", signed, _ONE)
            yield helper_row(f"float_to_u{signed}", f"u{signed}", _ONE)
            for name in ("lrint", "llrint", "lround", "llround"):
                form = f"cuda_float_to_{signed}(cuda_{name.lstrip('l')}({{0}}))"
                yield Intrinsic(f"llvm.{name}.i{bits}.f32", signed, _ONE, form)


ROWS = (
    *_library_rows(_BUILT_IN, ""),
    *_library_rows(_OURS, "cuda_"),
    *_fast_rows(),
    *_rounding_rows(),
    *_to_integer_rows(),
    helper_row("saturate", "float", _ONE),
    helper_row("rsqrt_rn", "float", _ONE),
    helper_row("frexpf_exponent", "int", _ONE),
    helper_row("remquof_quotient", "int", _TWO),
    Intrinsic("ilogbf", "int", _ONE, "cuda_ilogb({0})"),
    Intrinsic("llvm.is.fpclass.f32", "bool", ("float", "uint"), call_form("cuda_in_class", 2)),
    Intrinsic("llvm.canonicalize.f32", "float", _ONE, "({0})"),
)
