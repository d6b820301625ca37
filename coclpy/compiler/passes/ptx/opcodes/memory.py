"""Loads, stores, atomics, copies and addresses. Cache hints are accepted and change nothing."""

from __future__ import annotations

from coclpy.compiler.intrinsics import copies
from coclpy.compiler.intrinsics.threads import LOCKSTEP
from coclpy.compiler.ir.control import loop
from coclpy.compiler.ir.nodes import Value, constant
from coclpy.compiler.ir.types import F32, I1, I32, I64, PTR, VOID, Type, Vector, integer
from coclpy.compiler.passes.ptx import reals
from coclpy.compiler.passes.ptx.kinds import reinterpret
from coclpy.compiler.passes.ptx.operation import Opcode, Operation
from coclpy.compiler.passes.ptx.terms import Term, joined

SHARED = "shared shared::cta"
SCOPES = "cta gpu sys"
_SPACES = f"global local const {SHARED}"
_DATA = "b8 b16 b32 b64 b128 u8 u16 u32 u64 s8 s16 s32 s64 f32 f64"
_HINTS = (
    "L1::evict_normal L1::evict_unchanged L1::evict_first L1::evict_last L1::no_allocate "
    "L2::evict_normal L2::evict_unchanged L2::evict_first L2::evict_last "
    "L2::cache_hint L2::64B L2::128B L2::256B"
)
# These all bypass the cache of one multiprocessor, so they see what other blocks write.
_COHERENT = "volatile relaxed acquire release mmio cg cv wt"
_ACCESS = f"{_SPACES} {SCOPES} {_HINTS} {_COHERENT} weak ca cs lu nc wb v2 v4"
_ATOMIC = f"global {SHARED} {SCOPES} relaxed acquire release acq_rel L2::cache_hint"
_ATOMIC_DATA = "b16 b32 b64 u32 u64 s32 s64 f32 f64"
_UPDATES = "add and or xor min max inc dec exch cas"
_RENAMED_UPDATES = {"inc": "uinc_wrap", "dec": "udec_wrap", "exch": "xchg"}
_SPACE_NUMBERS = {"global": 1, "shared": 2, "shared::cta": 2, "local": 3}


def _is_shared(op: Operation) -> bool:
    return op.has(*SHARED.split())


def _fence_if(op: Operation, *orders: str) -> None:
    if op.has(*orders):
        op.fence()


def _layout(op: Operation) -> tuple[int, Type, frozenset[str]]:
    """The count of elements, the type that moves them all at once, and the access's flags."""
    count = int(op.pick("v2 v4", "v1")[1])
    is_coherent = op.has(*_COHERENT.split())
    flags = frozenset({"volatile"} if is_coherent else ())
    if count == 1:
        return count, op.kind.type, flags
    # A driver may split a vector, but libraries rely on getting a status and its value together.
    if is_coherent and count * op.kind.bits <= 64:
        return count, integer(count * op.kind.bits), flags
    return count, Vector(op.kind.type, count), flags


def _load(op: Operation) -> None:
    builder, (count, type_, flags) = op.builder, _layout(op)
    loaded = builder.load(type_, op.address(1, is_shared=_is_shared(op)))
    loaded.flags = flags
    _fence_if(op, "acquire")
    values: list[Value] = [loaded]
    if isinstance(type_, Vector):
        indices = [constant(I32, index) for index in range(count)]
        values = [builder.emit("extractelement", op.kind.type, loaded, each) for each in indices]
    elif count > 1:
        values = [field.value for field in Term(builder, loaded).split(op.kind.bits)]
    for target, value in zip(op.elements(0, count), values, strict=True):
        op.write(target, Term(builder, value, signed=True) if op.kind.signed else value)


def _store(op: Operation) -> None:
    builder, (count, type_, flags) = op.builder, _layout(op)
    values = [op.read(source) for source in op.elements(1, count)]
    value = values[0]
    if isinstance(type_, Vector):
        value = builder.emit("buildvector", type_, *values)
    elif count > 1:
        value = joined([reals.bits_of(builder, each) for each in values]).value
    _fence_if(op, "release")
    builder.store(op.address(0, is_shared=_is_shared(op)), value).flags = flags


def _atomic(op: Operation) -> None:
    first = 1 if op.name == "atom" else 0
    builder, kind, update = op.builder, op.kind, op.pick(_UPDATES)
    if kind.real and update != "add":
        raise op.error("on floating point")
    pointer, value = op.address(first, is_shared=_is_shared(op)), op.read(first + 1)
    _fence_if(op, "release", "acq_rel")
    old: Value
    if update == "cas":
        old = builder.emit("cmpxchg", kind.type, pointer, value, op.read(first + 2))
    elif kind.real and kind.real.bits == 16:
        old = _add_halves(op, pointer, Term(builder, value))
    else:
        prefix = "f" if kind.real else "u" if update in ("min", "max") and not kind.signed else ""
        detail = _RENAMED_UPDATES.get(update, prefix + update)
        old = builder.emit("atomicrmw", kind.type, pointer, value, detail=detail)
    _fence_if(op, "acquire", "acq_rel")
    if first:
        op.write(0, old)


def _add_halves(op: Operation, pointer: Value, addend: Term) -> Value:
    builder, half = op.builder, op.kind.real
    assert half

    def add(*pair: Term) -> Term:
        wide = [reals.widened(builder, reinterpret(builder, x.value, half), F32) for x in pair]
        return reals.narrowed(builder, builder.binary("fadd", wide[0], wide[1]), half)

    def attempt(expected: Value, _failed: Value) -> list[Value]:
        total = joined(list(map(add, Term(builder, expected).split(16), addend.split(16))))
        seen = builder.emit("cmpxchg", expected.type, pointer, expected, total.value)
        return [seen, builder.compare("ne", seen, expected)]

    start = [builder.load(addend.value.type, pointer), constant(I1, 1)]
    return loop(builder, start, lambda _, failed: failed, attempt)[0]


def _copy(op: Operation) -> None:
    size = op.number(2)
    if size not in copies.COPIES:
        raise op.error(f"of {size} bytes")
    is_whole = len(op.operands) - op.has("L2::cache_hint") == 3
    valid = constant(I32, size) if is_whole else _valid_bytes(op, size).value
    places = op.address(0, is_shared=True), op.address(1, is_shared=False)
    op.builder.call(copies.COPIES[size], VOID, *places, valid)


def _commit_copies(op: Operation) -> None:
    op.builder.call(copies.COMMIT, VOID)


def wait_for_copies(op: Operation) -> None:
    """Waiting for more than was asked is always right."""
    if not op.has("wait_group"):
        _commit_copies(op)
    pending = op.word(0).known if op.has("wait_group") else 0
    op.builder.call(copies.WAITS[min(pending or 0, len(copies.WAITS) - 1)], VOID)
    op.builder.call(LOCKSTEP, VOID)


def _valid_bytes(op: Operation, size: int) -> Term:
    """The fourth operand of cp.async is a count, or a predicate that says to ignore the source."""
    count = op.word(3)
    if count.known is None and op.raw(3).type == I1:
        return op.predicate(3).choose(count.like(0), size)
    return count


def _convert_address(op: Operation) -> None:
    address = op.raw(1)
    if not _is_shared(op):
        op.write(0, address)
    elif op.has("to"):
        op.write(0, reinterpret(op.builder, address, I32))
    else:
        op.write(0, op.shared_pointer(address))


def _is_in_space(op: Operation) -> None:
    space = op.builder.call("__coclpy_pointer_space", I32, op.read(1, PTR))
    op.write(0, op.builder.compare("eq", space, _SPACE_NUMBERS[op.pick(" ".join(_SPACE_NUMBERS))]))


def ignore(op: Operation) -> None:
    """For hints."""


def _policy(op: Operation) -> None:
    op.write(0, constant(I64, 0))


ROWS = (
    *(Opcode(name, _DATA, _ACCESS, (2, 3), _load, is_pure=False) for name in ("ld", "ldu")),
    Opcode("st", _DATA, _ACCESS, (2, 3), _store, is_pure=False),
    *(
        Opcode(name, types, f"{_ATOMIC} {updates}", counts, _atomic, is_pure=False)
        for name, counts in (("atom", (3, 4)), ("red", (2, 3)))
        for types, updates in ((_ATOMIC_DATA, _UPDATES), ("f16 f16x2 bf16 bf16x2", "add noftz"))
    ),
    Opcode("cp.async.global", "", f"ca cg {SHARED} {_HINTS}", (3, 4, 5), _copy, is_pure=False),
    Opcode("cp.async.commit_group", "", "", (0,), _commit_copies, is_pure=False),
    Opcode("cp.async.wait_group", "", "", (1,), wait_for_copies, is_pure=False),
    Opcode("cp.async.wait_all", "", "", (0,), wait_for_copies, is_pure=False),
    Opcode("cvta", "u32 u64", f"to {_SPACES}", (2,), _convert_address),
    Opcode("isspacep", "", " ".join(_SPACE_NUMBERS), (2,), _is_in_space),
    *(
        Opcode(name, "", f"global local L1 L2 {_HINTS}", (1, 2), ignore)
        for name in ("prefetch", "prefetchu", "applypriority", "discard")
    ),
    Opcode("createpolicy", "b64", f"fractional range global cvt L2 {_HINTS}", (1, 2, 4), _policy),
)
