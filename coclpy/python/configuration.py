"""Checks what is written between a launch's brackets, against CUDA's limits."""

from __future__ import annotations

import math
import operator
from typing import Any, NamedTuple

import pyopencl as cl

from coclpy.bundle.manifest import Kernel
from coclpy.python.errors import ArgumentError
from coclpy.python.packing import describe

Dim3 = tuple[int, int, int]

MAX_GRID = (2**31 - 1, 65535, 65535)
MAX_BLOCK = (1024, 1024, 64)
# What a block may opt in to at compute capability 8.0.
MAX_SHARED_BYTES = 163 * 1024


class Configuration(NamedTuple):
    grid: Dim3
    block: Dim3
    stream: cl.CommandQueue | None
    shared_bytes: int


def parse_configuration(kernel: Kernel, name: str, items: Any) -> Configuration:
    if not isinstance(items, tuple) or not 2 <= len(items) <= 4:
        raise ArgumentError(
            f"launch {name} with [grid, block] or [grid, block, stream, shared_bytes]"
        )
    grid, block, stream, shared_bytes = items + (None, 0)[len(items) - 2 :]
    grid = _dimensions(grid, MAX_GRID, f"{name}: the grid")
    block = _dimensions(block, MAX_BLOCK, f"{name}: the block")
    if math.prod(block) > kernel.max_threads:
        raise ArgumentError(
            f"{name}: a block of {math.prod(block)} threads is over the kernel's limit "
            f"of {kernel.max_threads}"
        )
    room = MAX_SHARED_BYTES - kernel.static_shared_bytes
    shared_bytes = _integer(shared_bytes, 0, room, f"{name}: shared_bytes")
    return Configuration(grid, block, as_stream(stream, f"{name}: the third item"), shared_bytes)


def as_stream(stream: object, label: str = "the stream") -> cl.CommandQueue | None:
    """The queue, or None for the default, which CUDA also spells 0."""
    if isinstance(stream, cl.CommandQueue):
        return stream
    if stream is None or (isinstance(stream, int) and stream == 0):
        return None
    raise ArgumentError(
        f"{label} must be a coclpy.Stream, a pyopencl queue or None; got {describe(stream)}"
    )


def _dimensions(sizes: Any, limits: Dim3, label: str) -> Dim3:
    given = list(sizes) if isinstance(sizes, tuple | list) else [sizes]
    if not 1 <= len(given) <= 3:
        raise ArgumentError(f"{label} must have 1 to 3 dimensions; got {sizes!r}")
    x, y, z = (
        _integer(size, 1, limit, f"{label}'s {axis}")
        for size, limit, axis in zip([*given, 1, 1], limits, "xyz", strict=False)
    )
    return x, y, z


def _integer(value: Any, lowest: int, highest: int, label: str) -> int:
    try:
        number = operator.index(value)
    except TypeError:
        raise ArgumentError(f"{label} must be an integer; got {describe(value)}") from None
    if not lowest <= number <= highest:
        raise ArgumentError(f"{label} must be from {lowest} to {highest}; got {number}")
    return number
