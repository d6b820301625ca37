"""Shifts whose count may reach the width."""

from __future__ import annotations

from coclpy.compiler.intrinsics.row import Intrinsic, call_form
from coclpy.compiler.ir.types import I32, I64, Type

_TYPES: dict[Type, str] = {I32: "int", I64: "long"}

SHIFTS = {
    (op, type_): f"__coclpy_{op}{type_.size * 8}"
    for op in ("shl", "lshr", "ashr")
    for type_ in _TYPES
}


def _row(op: str, type_: Type, callee: str) -> Intrinsic:
    name = ("" if op == "ashr" else "u") + _TYPES[type_]
    return Intrinsic(callee, name, (name, "uint"), call_form(callee.replace("__coclpy", "cuda"), 2))


ROWS = tuple(_row(op, type_, callee) for (op, type_), callee in SHIFTS.items())
