"""Barriers that OpenCL lacks: for some warps of a block, and for a whole grid."""

from __future__ import annotations

from coclpy.compiler.intrinsics.row import Effect, Intrinsic, call_form

# Takes the barrier, its count of threads, a vote and whether to wait. A pass lowers it.
NAMED_BARRIER = "__coclpy_named_barrier"
# PTX has 16. The others serve the tiles of cooperative groups.
NAMED_BARRIERS = 48
NAMED_BARRIER_STEPS = CLEAR, LAST_RESULT, STEP = tuple(
    f"__coclpy_named_barrier_{step}" for step in ("clear", "result", "step")
)


def _row(name: str, result: str, count: int) -> Intrinsic:
    form = call_form(name.replace("__coclpy", "cuda"), count + 1)
    return Intrinsic(name, result, ("ptr", *["uint"] * count), form, Effect.SIDE_EFFECT)


ROWS = (
    _row(CLEAR, "void", 1),
    _row(LAST_RESULT, "uint", 1),
    _row(STEP, "uint", 7),
    Intrinsic("__coclpy_is_cooperative", "uint", (), "IS_COOPERATIVE"),
    _row("__coclpy_grid_arrive", "uint", 1),
    _row("__coclpy_grid_wait", "void", 1),
)
