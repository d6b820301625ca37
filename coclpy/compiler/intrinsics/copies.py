"""Copies from global to shared memory that may end as late as a wait for them."""

from __future__ import annotations

from coclpy.compiler.intrinsics.row import Effect, Intrinsic, call_form

# By size. Each takes the target, the source, and how many bytes are not zeros.
COPIES = {size: f"__coclpy_copy_async_{size}" for size in (4, 8, 16)}
COMMIT = "__coclpy_commit_copies"
# By how many of the latest groups may still be under way.
WAITS = tuple(f"__coclpy_wait_for_copies_{pending}" for pending in range(8))


def _row(name: str, *parameters: str) -> Intrinsic:
    form = call_form(name.replace("__coclpy", "cuda"), len(parameters))
    return Intrinsic(name, "void", parameters, form, Effect.SIDE_EFFECT)


ROWS = (
    *(_row(name, "ptr", "ptr", "uint") for name in COPIES.values()),
    *map(_row, (COMMIT, *WAITS)),
)
