"""Turns the source's names into distinct OpenCL identifiers."""

from __future__ import annotations

import re
from functools import lru_cache

from coclpy.compiler.intrinsics.helpers import find_helper
from coclpy.compiler.ir.nodes import Global, Instruction, Value

_KEYWORDS = """
    asm auto break case const constant continue default do else enum extern false for generic
    global goto if inline kernel local main pipe private read_only read_write register restrict
    return signed sizeof static struct switch true typedef typeof uniform union unsigned vec_step
    void volatile while write_only complex imaginary defined linux unix NULL NAN INFINITY MAXFLOAT
"""
_BUILT_INS = """
    abs abs_diff acos acosh acospi add_sat all any asin asinh asinpi atan atan2 atan2pi atanh
    atanpi barrier bitselect cbrt ceil clamp clz copysign cos cosh cospi cross ctz degrees distance
    dot erf erfc exp exp10 exp2 expm1 fabs fast_distance fast_length fast_normalize fdim floor fma
    fmax fmin fmod fract frexp hadd hypot ilogb ldexp length lgamma lgamma_r log log10 log1p log2
    logb mad mad24 mad_hi mad_sat max maxmag mem_fence min minmag mix modf mul24 mul_hi nan
    nextafter normalize popcount pow pown powr prefetch printf radians remainder remquo rhadd rint
    rootn rotate round rsqrt select shuffle shuffle2 sign signbit sin sincos sinh sinpi smoothstep
    sqrt step sub_sat tan tanh tanpi tgamma trunc upsample isequal isfinite isgreater
    isgreaterequal isinf isless islessequal islessgreater isnan isnormal isnotequal isordered
    isunordered to_global to_local to_private bit_reverse
"""
# The macros of templates/ refer to these by name.
_OURS = "launch scratch locks exchange thread_row thread_column thread_slot"
_RESERVED = frozenset(f"{_KEYWORDS} {_BUILT_INS} {_OURS}".split())
_RESERVED_FAMILIES = re.compile(
    r"(bool|half|quad|float|double|u?(char|short|int|long))(\d+(x\d+)?)?"
    r"|\w+_(t|address)|[A-Z][A-Z0-9]*_[A-Z0-9_]+|v(load|store)(\d+|a?_half\w*)"
    r"|(as|convert|get|atomic|atom|native|half|cl|intel|amd|sub_group|work_group|async|memory"
    r"|exchange|slab|schedule|warp_fold|lane_for|hardware|team|cuda|f64|soft|wide|pocl|coclpy)_\w+"
    r"|(read|write)_(image|mem_fence|pipe)\w*"
)
_LLVM_SUFFIXES = re.compile(r"(\.(addr|i\d*|sroa|lcssa|ph|pre|unr|epil|prol|\d+))+$")
_LONGEST = 48
_RESULTS = {
    **dict.fromkeys(("shuffle", "exchange_get", "permuted", "schedule_result"), "received"),
    **dict.fromkeys(("ballot", "match", "mask"), "lanes"),
    "team_any": "has_threads",
    "fma": "total",
}
_ROLES = {
    op: role
    for role, ops in {
        "total": "add fadd",
        "difference": "sub fsub",
        "product": "mul fmul shl",
        "quotient": "udiv sdiv fdiv lshr ashr",
        "rest": "urem srem frem",
        "bits": "and or xor bitcast",
        "test": "icmp fcmp",
        "chosen": "select",
        "place": "ptradd inttoptr",
        "old": "atomicrmw cmpxchg",
        "index": "sext zext",
        "now": "get",
    }.items()
    for op in ops.split()
}


def _identifier(hint: str) -> str:
    words = re.findall(r"[A-Za-z0-9]+", _LLVM_SUFFIXES.sub("", hint))
    name = "_".join(words)[:_LONGEST]
    return name if name[:1].isalpha() else f"v{name}"


@lru_cache(maxsize=4096)
def _unreserved(hint: str) -> str:
    name = hint if re.fullmatch(r"[A-Za-z]\w*", hint, re.ASCII) else _identifier(hint)
    if name in _RESERVED or _RESERVED_FAMILIES.fullmatch(name) or find_helper(name):
        return f"the_{name}_" if "_" in name else f"{name}_"
    return name


class Namer:
    """Names taken from a namer stay unique in it, and avoid those of `outer`."""

    def __init__(self, outer: Namer | None = None) -> None:
        self._outer = outer
        self._taken: set[str] = set()
        self._next: dict[str, int] = {}

    def take(self, hint: str) -> str:
        name = base = _unreserved(hint)
        while name in self._taken or (self._outer and name in self._outer._taken):
            self._next[base] = self._next.get(base, 1) + 1
            name = f"{base.rstrip('_')}_{self._next[base]}"
        self._taken.add(name)
        return name


def hint_for(value: Value) -> str:
    """A name for a value that the source did not name, after what it is made from."""
    if value.name or not isinstance(value, Instruction):
        return value.name
    if value.op == "call":
        called = (hint for word, hint in _RESULTS.items() if word in value.detail)
        return next(called, "result")
    if value.op == "phi":
        return next((each.name for each in value.operands if each.name), "merged")
    subject = _root_name(value.operands[0]) if value.operands else ""
    role = _ROLES.get(value.op, "value")
    return f"{subject}_{role}" if subject else role


def _root_name(value: Value) -> str:
    while isinstance(value, Instruction) and value.op == "ptradd" and not value.name:
        value = value.operands[0]
    name = value.source_name if isinstance(value, Global) else value.name
    return name.rpartition("::")[2]
