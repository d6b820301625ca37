"""What arithmetic on integers of more than 64 bits is built from."""

from __future__ import annotations

from coclpy.intrinsics.row import Intrinsic

MULTIPLY_HIGH = "__coclpy_limb_multiply_high"

ROWS = (Intrinsic(MULTIPLY_HIGH, "ulong", ("ulong", "ulong"), "mul_hi({0}, {1})"),)
