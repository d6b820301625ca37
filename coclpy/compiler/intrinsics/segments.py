"""The calls that a segmented kernel makes. templates/threads/ defines what they do."""

from __future__ import annotations

from coclpy.compiler.intrinsics.matrices import MOST_WORDS, OPERATIONS, SUM_TYPES, result_type
from coclpy.compiler.intrinsics.row import Effect, Intrinsic, call_form
from coclpy.compiler.intrinsics.threads import REDUCTIONS, SHUFFLES

PREFIX = "segment."
THREAD_SCRATCH = PREFIX + "thread_scratch"


def _row(name: str, result: str, count: int, effect: Effect = Effect.SIDE_EFFECT) -> Intrinsic:
    return _typed_row(name, result, ("uint",) * count, effect)


def _typed_row(
    name: str, result: str, parameters: tuple[str, ...], effect: Effect = Effect.SIDE_EFFECT
) -> Intrinsic:
    return Intrinsic(PREFIX + name, result, parameters, call_form(name, len(parameters)), effect)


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
    *(_row(f"words_put_{count}", "void", count) for count in (1, 3, MOST_WORDS)),
    _typed_row("words_put_address", "void", ("ptr",)),
    _row("words_withdraw", "void", 0),
    *(
        _typed_row(f"words_get_{sums or 'plain'}", result_type(sums), parameters)
        for sums, parameters in SUM_TYPES.items()
    ),
    *(_row(f"words_{each.name}", "void", 0) for each in OPERATIONS.values()),
    *(_row(f"schedule_release_{each.name}", "void", 1) for each in OPERATIONS.values()),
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
