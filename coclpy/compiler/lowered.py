"""A kernel once every decision is made: what the emitter prints and the manifest describes."""

from __future__ import annotations

from dataclasses import dataclass

from coclpy.bundle.manifest import FormKind, Independence
from coclpy.compiler.ir.nodes import Function, Global
from coclpy.compiler.ir.types import Space, align_up


@dataclass
class LoweredForm:
    """`exchange_rows` counts words of local memory for each thread; None needs no exchange.

    `for_one_worker` is a variant with the same arguments that is faster on a CPU.
    """

    kind: FormKind
    function: Function
    follows_pointers: bool
    exchange_rows: int | None = None
    scratch_bytes_per_thread: int = 0
    is_splittable: bool = False
    independence: Independence = Independence.NONE
    for_one_worker: LoweredForm | None = None


@dataclass
class LoweredKernel:
    """`callees` are the functions that stay functions, each after those that it calls."""

    source: Function
    forms: list[LoweredForm]
    callees: list[Function]
    may_wait: bool
    has_system_atomics: bool


def shared_layout(kernel: Function) -> tuple[dict[Global, int], int]:
    """The offset of each static shared variable, and the bytes that they take in all."""
    offsets, end = {}, 0
    for instruction in kernel.instructions():
        for operand in instruction.operands:
            if (
                isinstance(operand, Global)
                and operand.space is Space.SHARED
                and operand not in offsets
            ):
                offsets[operand] = align_up(end, operand.align)
                end = offsets[operand] + align_up(operand.size, operand.align)
    return offsets, end
