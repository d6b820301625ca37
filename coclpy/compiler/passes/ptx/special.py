"""PTX's special registers, such as %tid.x and %laneid."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from coclpy.compiler.intrinsics import threads
from coclpy.compiler.ir.builder import Builder
from coclpy.compiler.ir.nodes import constant
from coclpy.compiler.ir.types import I32
from coclpy.compiler.passes.ptx.terms import Term

WARP_SIZE = 32
CLOCKS = ("%clock", "%clock64", "%globaltimer")


def _call(name: str, builder: Builder) -> Term:
    return Term(builder, builder.call(name, I32))


def _fixed(value: int, builder: Builder) -> Term:
    return Term(builder, constant(I32, value))


def lane(builder: Builder) -> Term:
    return _call(threads.THREAD_RANK, builder) & (WARP_SIZE - 1)


def _from_lane(bits: int, builder: Builder) -> Term:
    return _fixed(bits, builder) << lane(builder)


_INDICES = (*threads.THREAD_INDEX, *threads.BLOCK_SIZE, *threads.BLOCK_INDEX, *threads.GRID_SIZE)

SPECIAL_REGISTERS: dict[str, Callable[[Builder], Term]] = {
    **{"%" + name.partition("sreg.")[2]: partial(_call, name) for name in _INDICES},
    "WARP_SZ": partial(_fixed, WARP_SIZE),
    "%laneid": lane,
    "%warpid": lambda builder: _call(threads.THREAD_RANK, builder) >> 5,
    "%nwarpid": partial(_fixed, 64),
    # CUDA may run every block on one multiprocessor.
    "%smid": partial(_fixed, 0),
    "%nsmid": partial(_fixed, 1),
    "%lanemask_eq": partial(_from_lane, 1),
    "%lanemask_ge": partial(_from_lane, -1),
    "%lanemask_gt": partial(_from_lane, -2),
    "%lanemask_lt": lambda builder: ~_from_lane(-1, builder),
    "%lanemask_le": lambda builder: ~_from_lane(-2, builder),
}
