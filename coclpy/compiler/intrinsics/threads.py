"""Thread indices, and the operations at which threads meet."""

from __future__ import annotations

from coclpy.compiler.intrinsics.row import Effect, Intrinsic

AXES = "xyz"
THREAD_INDEX = tuple(f"llvm.nvvm.read.ptx.sreg.tid.{axis}" for axis in AXES)
BLOCK_SIZE = tuple(f"llvm.nvvm.read.ptx.sreg.ntid.{axis}" for axis in AXES)
BLOCK_INDEX = tuple(f"llvm.nvvm.read.ptx.sreg.ctaid.{axis}" for axis in AXES)
GRID_SIZE = tuple(f"llvm.nvvm.read.ptx.sreg.nctaid.{axis}" for axis in AXES)
BUILTIN_VARIABLES = {
    "threadIdx": THREAD_INDEX,
    "blockDim": BLOCK_SIZE,
    "blockIdx": BLOCK_INDEX,
    "gridDim": GRID_SIZE,
}
THREAD_RANK = "__coclpy_thread_rank"

BARRIER = "__coclpy_barrier"
BARRIER_COUNT = "__coclpy_barrier_count"
SYNC_WARP = "__coclpy_sync_warp"
ACTIVE_MASK = "__coclpy_active_mask"
BALLOT = "__coclpy_ballot"
MATCH = "__coclpy_match"
SHUFFLES = {f"__coclpy_shuffle_{mode}": mode for mode in ("index", "up", "down", "xor")}
REDUCTIONS = {
    f"__coclpy_reduce_{name}": name
    for name in ("add", "min", "max", "umin", "umax", "and", "or", "xor")
}
# Meeting points that the source only implies.
LOCKSTEP = "__coclpy_lockstep"
YIELD = "__coclpy_yield"


def _index_rows(names: tuple[str, ...], macro: str, effect: Effect) -> list[Intrinsic]:
    pairs = zip(names, "XYZ", strict=True)
    return [Intrinsic(name, "uint", (), f"{macro}_{axis}", effect) for name, axis in pairs]


def _meeting(name: str, result: str, count: int) -> Intrinsic:
    operands = ", ".join(f"{{{index}}}" for index in range(count))
    form = f"{name.replace('__coclpy', 'native')}({operands})"
    return Intrinsic(name, result, ("uint",) * count, form, Effect.MEETING)


ROWS = (
    *_index_rows(THREAD_INDEX, "THREAD_INDEX", Effect.PER_THREAD),
    *_index_rows(BLOCK_SIZE, "BLOCK_SIZE", Effect.PURE),
    *_index_rows(BLOCK_INDEX, "BLOCK_INDEX", Effect.PURE),
    *_index_rows(GRID_SIZE, "GRID_SIZE", Effect.PURE),
    Intrinsic(THREAD_RANK, "uint", (), "THREAD_RANK", Effect.PER_THREAD),
    Intrinsic(
        BARRIER, "void", (), "barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)", Effect.MEETING
    ),
    _meeting(BARRIER_COUNT, "uint", 1),  # predicate
    _meeting(SYNC_WARP, "void", 1),  # mask
    _meeting(ACTIVE_MASK, "uint", 0),
    _meeting(BALLOT, "uint", 2),  # mask, predicate
    _meeting(MATCH, "uint", 2),  # mask, value
    *(_meeting(name, "uint", 4) for name in SHUFFLES),  # mask, value, lane or delta, width
    *(_meeting(name, "uint", 2) for name in REDUCTIONS),  # mask, value
    _meeting(LOCKSTEP, "void", 0),
    _meeting(YIELD, "void", 0),
)
