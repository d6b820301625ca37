"""Block barriers, fences, barriers in shared memory, and ending a thread."""

from __future__ import annotations

from coclpy.compiler.intrinsics.barriers import NAMED_BARRIER
from coclpy.compiler.intrinsics.reports import TRAP
from coclpy.compiler.intrinsics.threads import BARRIER, BARRIER_COUNT
from coclpy.compiler.ir.control import choose
from coclpy.compiler.ir.nodes import Value, constant
from coclpy.compiler.ir.types import I32, VOID
from coclpy.compiler.passes.ptx.opcodes.memory import SCOPES, SHARED, ignore, wait_for_copies
from coclpy.compiler.passes.ptx.operation import Opcode, Operation
from coclpy.compiler.passes.ptx.terms import Term

# An mbarrier is two words: its phase and the arrivals still due, then the arrivals of each phase.
_PHASE = 1 << 31
_EXPECTED_OFFSET = 4
_MBARRIER = f"{SHARED} cta acquire release relaxed"


def _named_barrier(op: Operation, first: int, vote: Value) -> Value:
    name, count = (op.word(first) & 15).value, op.word(first + 1).value
    waits = constant(I32, not op.has("arrive"))
    return op.builder.call(NAMED_BARRIER, I32, name, count, vote, waits)


def _barrier(op: Operation) -> None:
    if len(op.operands) == 1:
        op.builder.call(BARRIER, VOID)
    else:
        _named_barrier(op, 0, constant(I32, 0))


def _reducing_barrier(op: Operation) -> None:
    reduction, vote = op.pick("popc and or"), op.predicate(len(op.operands) - 1)
    counted = (~vote if reduction == "and" else vote).resized(32).value
    if len(op.operands) == 3:
        count = Term(op.builder, op.builder.call(BARRIER_COUNT, I32, counted))
    else:
        count = Term(op.builder, _named_barrier(op, 1, counted))
    relation = "eq" if reduction == "and" else "ne"
    op.write(0, count if reduction == "popc" else count.compare(relation, 0))


def _exit(op: Operation) -> None:
    op.builder.emit("ret", VOID)
    op.builder.block = op.builder.new_block()


def _trap(op: Operation) -> None:
    op.builder.call(TRAP, VOID)


def _update(op: Operation, update: str, pointer: Value, value: Term | int) -> Term:
    operand = constant(I32, value) if isinstance(value, int) else value.value
    return Term(op.builder, op.builder.emit("atomicrmw", I32, pointer, operand, detail=update))


def _initialise(op: Operation) -> None:
    barrier, count = op.address(0, is_shared=True), op.word(1).value
    op.builder.store(barrier, count)
    op.builder.store(op.builder.offset(barrier, _EXPECTED_OFFSET), count)


def _count_arrivals(op: Operation, barrier: Value, count: Term) -> Term:
    builder = op.builder
    expected = builder.offset(barrier, _EXPECTED_OFFSET)
    if op.has("arrive_drop"):
        _update(op, "sub", expected, count)
    builder.emit("fence", VOID, detail="block")
    state = _update(op, "sub", barrier, count)

    def begin_phase() -> list[Value]:
        _update(op, "add", barrier, _update(op, "or", expected, 0) + _PHASE)
        return []

    choose(builder, (state & ~_PHASE).compare("eq", count).value, begin_phase, list)
    return state


def _arrive(op: Operation) -> None:
    count = op.word(2) if len(op.operands) == 3 else Term(op.builder, constant(I32, 1))
    op.write(0, _count_arrivals(op, op.address(1, is_shared=True), count))


def _arrive_after_copies(op: Operation) -> None:
    """Without .noinc it expects one more arrival and makes it, which changes nothing."""
    wait_for_copies(op)
    if op.has("noinc"):
        _count_arrivals(op, op.address(0, is_shared=True), Term(op.builder, constant(I32, 1)))


def _test(op: Operation) -> None:
    waited_for = op.word(2) << 31 if op.has("parity") else op.word(2)
    # An atomic read marks the caller's loop as one that must let other threads run.
    state = _update(op, "or", op.address(1, is_shared=True), 0)
    op.builder.emit("fence", VOID, detail="block")
    op.write(0, ((state ^ waited_for) & _PHASE).compare("ne", 0))


def _pending(op: Operation) -> None:
    op.write(0, op.word(1) & ~_PHASE)


ROWS = (
    *(
        Opcode(f"{name}.{action}", "", "cta aligned", operands, _barrier, is_pure=False)
        for name in ("bar", "barrier")
        for action, operands in (("sync", (1, 2)), ("arrive", (2,)))
    ),
    *(
        Opcode(
            f"{name}.red",
            "u32 pred",
            "cta aligned popc and or",
            (3, 4),
            _reducing_barrier,
            is_pure=False,
        )
        for name in ("bar", "barrier")
    ),
    Opcode("membar", "", "cta gl sys", (0,), Operation.fence, is_pure=False),
    Opcode(
        "fence", "", f"sc acq_rel acquire release {SCOPES}", (0,), Operation.fence, is_pure=False
    ),
    Opcode("mbarrier.init", "b64", SHARED, (2,), _initialise, is_pure=False),
    Opcode("mbarrier.inval", "b64", SHARED, (1,), ignore),
    *(
        Opcode(f"mbarrier.{name}", "b64", f"{_MBARRIER} noComplete", (2, 3), _arrive, is_pure=False)
        for name in ("arrive", "arrive_drop")
    ),
    *(
        Opcode(f"mbarrier.{name}", "b64", f"{_MBARRIER} parity", (3, 4), _test, is_pure=False)
        for name in ("test_wait", "try_wait")
    ),
    Opcode("mbarrier.pending_count", "b64", "", (2,), _pending),
    Opcode(
        "cp.async.mbarrier.arrive",
        "b64",
        f"{SHARED} noinc",
        (1,),
        _arrive_after_copies,
        is_pure=False,
    ),
    Opcode("griddepcontrol", "", "wait launch_dependents", (0,), ignore),
    Opcode("nanosleep", "u32", "", (1,), ignore),
    Opcode("exit", "", "", (0,), _exit, is_pure=False),
    *(Opcode(name, "", "", (0,), _trap, is_pure=False) for name in ("trap", "brkpt")),
)
