"""The calls that a segmented kernel makes. templates/threads/ defines what they do."""

from __future__ import annotations

from coclpy.compiler.intrinsics.row import Effect, Intrinsic
from coclpy.compiler.intrinsics.threads import REDUCTIONS, SHUFFLES

PREFIX = "segment."
THREAD_SCRATCH = PREFIX + "thread_scratch"


def _row(name: str, result: str, count: int, effect: Effect = Effect.SIDE_EFFECT) -> Intrinsic:
    operands = ", ".join(f"{{{index}}}" for index in range(count))
    return Intrinsic(PREFIX + name, result, ("uint",) * count, f"{name}({operands})", effect)


_GROUP_OPERATIONS = ("match", *REDUCTIONS.values())

ROWS = (
    _row("thread_scratch", "ptr", 2, Effect.PER_THREAD),
    _row("team_barrier", "void", 0),
    _row("team_any", "bool", 1),
    _row("exchange_put", "void", 1),
    _row("exchange_flip", "void", 0),
    _row("exchange_get", "uint", 1),
    _row("exchange_tally", "void", 0),
    _row("exchange_ballot", "uint", 0),
    _row("exchange_count", "uint", 0),
    *(_row(f"exchange_{name}", "uint", 1) for name in _GROUP_OPERATIONS),
    *(_row(f"source_lane_{mode}", "uint", 2, Effect.PER_THREAD) for mode in SHUFFLES.values()),
    *(_row(f"exchange_permute_{mode}", "void", 2) for mode in SHUFFLES.values()),
    *(_row(f"exchange_permuted_{mode}", "uint", 2) for mode in SHUFFLES.values()),
    _row("schedule_enter", "void", 0),
    _row("schedule_leave", "void", 0),
    _row("schedule_wait", "void", 4),
    _row("schedule_is_ready", "bool", 0),
    _row("schedule_result", "uint", 0),
    _row("schedule_release_barrier", "void", 0),
    _row("schedule_is_unfinished", "bool", 0),
    *(
        _row(f"schedule_release_{name}", "void", 1)
        for name in ("shuffle", "ballot", *_GROUP_OPERATIONS)
    ),
)
