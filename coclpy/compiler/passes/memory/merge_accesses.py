"""Joins neighbouring loads, or stores, into one vector access where their alignment allows.

    %x = load f32 %p, align 8          =>    %v = load <2 x f32> %p
    %y = load f32 (%p + 4)                   %x = extractelement %v, 0 ...

Within a block, loads move up to the first of them and stores down to the last, but never past an
access that may overlap. Needs `legalise`.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial, reduce
from typing import NamedTuple

from coclpy.compiler.intrinsics import table
from coclpy.compiler.intrinsics.row import Effect
from coclpy.compiler.ir.builder import Builder, rewrite
from coclpy.compiler.ir.nodes import (
    Argument,
    Block,
    Constant,
    Function,
    Global,
    Instruction,
    Module,
    Value,
    constant,
)
from coclpy.compiler.ir.types import I32, Float, Int, Pointer, Type, Vector, integer

WIDTHS = (16, 8, 4, 2)
# Bounds the work for each access, and how long a merged load keeps its registers.
MAX_OPEN_RUNS = 32
_ORDERED = frozenset({"atomicrmw", "cmpxchg", "fence", "asm"})


class _Base(NamedTuple):
    """An address but for its constant offset: a pointer, and indices with their strides."""

    root: Value
    steps: tuple[tuple[Value, int], ...] = ()


class _Access(NamedTuple):
    instruction: Instruction
    base: _Base
    offset: int
    type: Type
    position: int

    @property
    def bytes(self) -> range:
        return range(self.offset, self.offset + self.type.size)


@dataclass(slots=True)
class _Run:
    """Accesses that may move next to each other, and the bytes that a newcomer must not touch."""

    accesses: dict[int, _Access] = field(default_factory=dict)
    blocked: set[int] = field(default_factory=set)


class _Window(NamedTuple):
    start: int
    size: int
    members: list[_Access]


def merge_accesses(function: Function, module: Module) -> None:
    addresses: dict[Value, tuple[_Base, int]] = {}
    windows = [
        window
        for block in function.blocks
        for run in _runs(_accesses(block, addresses))
        for window in _windows(run)
    ]
    if not windows:
        return
    window_of = {each.instruction: window for window in windows for each in window.members}
    loaded: dict[Instruction, Value] = {}

    def merge(builder: Builder, instruction: Instruction) -> Value | None:
        if not (window := window_of.get(instruction)):
            return None
        if instruction.op == "load":
            if instruction not in loaded:
                loaded.update(_load(builder, window))
            return loaded[instruction]
        if instruction is window.members[-1].instruction:
            _store(builder, window)
        return instruction

    rewrite(function, merge)


def _accesses(block: Block, addresses: dict[Value, tuple[_Base, int]]) -> list[_Access | None]:
    """The block's loads and stores, with None wherever nothing may move past."""
    found: list[_Access | None] = []
    for each in block.instructions:
        op = each.op
        if op in ("ptradd", "load", "store"):
            pointer = each.operands[0]
            base, offset = addresses.get(pointer) or (_Base(pointer), 0)
            if op == "ptradd":
                addresses[each] = _moved(base, offset, each)
            elif "volatile" in each.flags:
                found.append(None)
            else:
                type_ = each.type if op == "load" else each.operands[1].type
                found.append(_Access(each, base, offset, type_, len(found)))
        elif op in _ORDERED or (op == "call" and not _leaves_memory_alone(each)):
            found.append(None)
    return found


def _moved(base: _Base, offset: int, step: Instruction) -> tuple[_Base, int]:
    index = step.operands[1]
    if isinstance(index, Constant):
        return base, offset + index.signed * step.size
    # A long chain of steps is named by its last, so that a base stays small.
    steps = (*base.steps, (index, step.size)) if len(base.steps) < 8 else ((step, 0),)
    return _Base(base.root, steps), offset


def _leaves_memory_alone(call: Instruction) -> bool:
    row = table().get(call.detail)
    is_pure = row is not None and row.effect in (Effect.PURE, Effect.PER_THREAD)
    return is_pure and not any(isinstance(each.type, Pointer) for each in call.operands)


def _is_private(root: Value) -> bool:
    if isinstance(root, Argument):
        return root.by_value is not None
    return isinstance(root, Instruction) and root.op == "alloca"


def _may_overlap(first: Value, second: Value) -> bool:
    """Whether addresses derived from two roots can be the same."""
    roots = (first, second)
    if first is second or not all(
        isinstance(r, Argument | Global) or _is_private(r) for r in roots
    ):
        return True
    if all(isinstance(root, Global) for root in roots):
        # Every `extern __shared__` array starts at the same place.
        return not any(isinstance(root, Global) and root.is_defined for root in roots)
    return not any(_is_private(r) or (isinstance(r, Argument) and r.is_restrict) for r in roots)


def _runs(accesses: list[_Access | None]) -> list[_Run]:
    promising = {
        each.base
        for each in accesses
        if each and each.instruction.align > each.type.size and not _is_private(each.base.root)
    }
    runs: list[_Run] = []
    open_runs: dict[tuple[str, _Base], _Run] = {}
    for access in accesses if promising else ():
        if access is None:
            open_runs.clear()
            continue
        _close_conflicting(open_runs, access)
        if access.base in promising and isinstance(access.type, Int | Float):
            key = (access.instruction.op, access.base)
            if key not in open_runs:
                # A store that came earlier may yet move down past the first load.
                sinking = open_runs.get(("store", access.base), _Run()).blocked
                runs.append(open_runs.setdefault(key, _Run(blocked=sinking.copy())))
            open_runs[key].accesses.setdefault(access.offset, access)
            if access.instruction.op == "store":
                open_runs[key].blocked.update(access.bytes)
            if len(open_runs) > MAX_OPEN_RUNS:
                del open_runs[next(iter(open_runs))]
    return runs


def _close_conflicting(open_runs: dict[tuple[str, _Base], _Run], access: _Access) -> None:
    own_op = access.instruction.op
    for key, run in list(open_runs.items()):
        op, base = key
        if base != access.base:
            if "store" in (op, own_op) and _may_overlap(base.root, access.base.root):
                del open_runs[key]
        elif (op, own_op) != ("load", "store") and not run.blocked.isdisjoint(access.bytes):
            del open_runs[key]
        elif own_op == "store":
            run.blocked.update(access.bytes)


def _windows(run: _Run) -> Iterator[_Window]:
    remaining = dict(run.accesses)
    anchor = max(remaining.values(), key=lambda each: each.instruction.align)
    for size in WIDTHS:
        for start in sorted(remaining):
            first = remaining.get(start)
            is_anchored = anchor.instruction.align >= size and (start - anchor.offset) % size == 0
            if not first or not (is_anchored or first.instruction.align >= size):
                continue
            members = _cover(remaining, start, size)
            if len(members) > 1:
                for each in members:
                    del remaining[each.offset]
                yield _Window(start, size, sorted(members, key=lambda each: each.position))


def _cover(accesses: dict[int, _Access], start: int, size: int) -> list[_Access]:
    """The accesses that fill a window end to end, each on its own alignment."""
    members: list[_Access] = []
    filled = 0
    while filled < size and (access := accesses.get(start + filled)):
        if filled % access.type.size:
            break
        members.append(access)
        filled += access.type.size
    if filled == size:
        return members
    # The x, y and z of a float4. Behind a parameter, only such a type can promise the alignment.
    first = accesses[start]
    is_typed = first.instruction.align >= size and isinstance(first.base.root, Argument)
    is_three = len(members) == 3 and filled == 12 and all(each.type.size == 4 for each in members)
    return members if is_typed and is_three and first.instruction.op == "load" else []


def _vector_type(window: _Window) -> Vector:
    types = {each.type for each in window.members}
    sizes = {each.size for each in types}
    if len(sizes) > 1 or len(window.members) > 4:
        lane = min(window.size // 2, 4)
        return Vector(integer(8 * lane), window.size // lane)
    size = sizes.pop()
    return Vector(types.pop() if len(types) == 1 else integer(8 * size), window.size // size)


def _address(builder: Builder, window: _Window, access: _Access) -> Value:
    pointer, distance = access.instruction.operands[0], window.start - access.offset
    if distance and isinstance(pointer, Instruction) and pointer.op == "ptradd":
        base, index = pointer.operands
        if isinstance(index, Constant):
            return builder.offset(base, index.signed * pointer.size + distance)
    return builder.offset(pointer, distance)


def _load(builder: Builder, window: _Window) -> Iterator[tuple[Instruction, Value]]:
    type_ = _vector_type(window)
    vector = builder.load(type_, _address(builder, window, window.members[0]))
    vector.flags = frozenset.intersection(*(each.instruction.flags for each in window.members))
    lanes = [
        builder.emit("extractelement", type_.element, vector, constant(I32, index))
        for index in range(type_.count)
    ]
    for member in window.members:
        index, shift = divmod(member.offset - window.start, type_.element.size)
        value: Value = lanes[index]
        if member.type.size != type_.element.size:
            bits = integer(8 * member.type.size)
            value = builder.resize(
                builder.binary("lshr", value, 8 * shift) if shift else value, bits
            )
        if member.type.size > type_.element.size:
            high = builder.resize(lanes[index + 1], bits)
            value = builder.binary("or", value, builder.binary("shl", high, 8 * type_.element.size))
        yield member.instruction, builder.bitcast(value, member.type)


def _store(builder: Builder, window: _Window) -> None:
    type_ = _vector_type(window)
    lane = integer(8 * type_.element.size)
    pieces: list[list[Value]] = [[] for _ in range(type_.count)]
    for member in window.members:
        index, shift = divmod(member.offset - window.start, lane.size)
        value = member.instruction.operands[1]
        if member.type.size == lane.size:
            pieces[index].append(builder.bitcast(value, type_.element))
            continue
        bits = builder.bitcast(value, integer(8 * member.type.size))
        low = builder.resize(bits, lane)
        pieces[index].append(builder.binary("shl", low, 8 * shift) if shift else low)
        if member.type.size > lane.size:
            pieces[index + 1].append(builder.resize(builder.binary("lshr", bits, lane.bits), lane))
    lanes = [reduce(partial(builder.binary, "or"), each) for each in pieces]
    vector = builder.emit("buildvector", type_, *lanes)
    builder.store(_address(builder, window, window.members[-1]), vector)
