"""Gives OpenCL buffers the addresses that CUDA code expects.

pyopencl cannot slice shared virtual memory, so every array here is a `cl_mem`. A kernel gets the
buffer itself where that is enough. Otherwise each buffer is a slab of the launch contract, at an
address that it keeps for life.
"""

from __future__ import annotations

import struct
import threading
import weakref
from collections import Counter
from collections.abc import Iterable
from itertools import pairwise
from typing import Any, NamedTuple

import pyopencl as cl

from coclpy.python.errors import DeviceMemoryError, LaunchError

MAX_SLABS = 12
FIRST_ADDRESS = 1 << 40

_GUARD_BYTES = 256
_RANGE = struct.Struct("<2Q")

_lock = threading.RLock()
_taken: list[tuple[int, int, weakref.ref[Region]]] = []
_published: weakref.WeakSet[Region] = weakref.WeakSet()


class Region:
    """What we know about a buffer. It lives on the buffer's object, and so dies with it."""

    def __init__(self, buffer: Any, *, is_padded: bool = False) -> None:
        self.size: int = buffer.size
        self.is_padded = is_padded
        self.address = 0
        self.slab_range = b""
        self.events: list[cl.Event] = []
        self.handle: Any = None
        self.move_to(buffer)

    def move_to(self, buffer: Any) -> None:
        """Describes `buffer` from now on, at the same address."""
        parent = buffer.get_info(cl.mem_info.ASSOCIATED_MEMOBJECT)
        self.root: int = (buffer if parent is None else parent).int_ptr
        self.context: int = buffer.get_info(cl.mem_info.CONTEXT).int_ptr
        self.is_read_only = bool(buffer.get_info(cl.mem_info.FLAGS) & cl.mem_flags.READ_ONLY)
        if self.handle is not None:
            self.handle = cl.Buffer.from_int_ptr(buffer.int_ptr)
        buffer.coclpy_region = self

    def start(self) -> int:
        """The first byte's address: the lowest that is free, so that neighbours stay close."""
        with _lock:
            if not self.address:
                _taken[:] = [entry for entry in _taken if entry[2]() is not None]
                length = (self.size // _GUARD_BYTES + 3) * _GUARD_BYTES
                start, index = FIRST_ADDRESS, 0
                while index < len(_taken) and _taken[index][0] < start + length:
                    start, index = _taken[index][1], index + 1
                _taken.insert(index, (start, start + length, weakref.ref(self)))
                # A pointer just past an array must still belong to its slab.
                self.slab_range = _RANGE.pack(start, self.size + (not self.is_padded))
                self.address = start
            return self.address


def region_of(buffer: Any) -> Region:
    with _lock:
        return getattr(buffer, "coclpy_region", None) or Region(buffer)


class Place(NamedTuple):
    """A byte of a buffer. `events` is the work to wait for, a list that pyopencl's arrays share."""

    buffer: Any
    region: Region
    offset: int
    events: list[cl.Event]

    @staticmethod
    def of(buffer: Any, offset: int = 0, events: list[cl.Event] | None = None) -> Place:
        region = region_of(buffer)
        return Place(buffer, region, offset, region.events if events is None else events)

    def address(self) -> int:
        return self.region.start() + self.offset

    def publish(self) -> None:
        """Notes that the address may now be in device memory, for any later kernel to follow."""
        with _lock:
            self.region.start()
            if self.region.handle is None:
                # A second handle, since the buffer's own would keep it alive through its region.
                self.region.handle = cl.Buffer.from_int_ptr(self.buffer.int_ptr)
            self.region.events = self.events
            _published.add(self.region)


def new_buffer(context: cl.Context, size: int) -> cl.Buffer:
    """A buffer with room to spare, so that the end of its array is never the start of another."""
    try:
        buffer = cl.Buffer(context, cl.mem_flags.READ_WRITE, size + _GUARD_BYTES)
    except cl.Error as error:
        device = context.devices[0]
        raise DeviceMemoryError(
            f"cannot allocate {size} bytes on {device.name}, which has {device.global_mem_size} "
            f"and allows {device.max_mem_alloc_size - _GUARD_BYTES} in one array"
        ) from error
    Region(buffer, is_padded=True)
    return buffer


def upload(queue: cl.CommandQueue, contents: Any) -> Place:
    """A new buffer that holds a copy of some bytes."""
    buffer = new_buffer(queue.context, len(contents))
    if len(contents):
        # A blocking write may return before other queues can see it.
        cl.enqueue_copy(queue, buffer, contents, is_blocking=False).wait()
    return Place.of(buffer)


def published_places(context: int) -> list[Place]:
    """The live buffers of a context that a pointer in device memory may lead to."""
    with _lock:
        regions = [region for region in _published if region.context == context]
    return [Place(region.handle, region, 0, region.events) for region in regions]


class Slabs:
    """The slab arguments for some buffers.

    A kernel takes only twelve. Beyond that, neighbours are copied into one buffer for the launch.
    So is a user's own buffer if the kernel `takes_addresses`: it may touch another in memory, and
    the kernel could not tell the end of one from the start of the next.
    """

    def __init__(
        self, queue: cl.CommandQueue, places: Iterable[Place], *, takes_addresses: bool
    ) -> None:
        self._queue = queue
        self._copies: list[tuple[Any, int, Place]] = []
        distinct = list({place.region: place for place in places}.values())
        for place in distinct:
            place.region.start()
        self._roots = Counter(place.region.root for place in distinct)
        self._needs_padding = takes_addresses and len(distinct) > 1
        self.arguments = [self._slab(group) for group in _group(distinct)]
        self.arguments = self.arguments or [(None, _RANGE.pack(0, 0))]
        if any(self._roots[place.region.root] > 1 for _, _, place in self._copies):
            raise LaunchError(
                f"the kernel reaches more than {MAX_SLABS} buffers, and some are parts of one "
                "buffer; pass slices of one pyopencl array instead of sub-buffers"
            )

    def _slab(self, group: list[Place]) -> tuple[Any, bytes]:
        first, last = group[0].region, group[-1].region
        is_safe = first.is_padded or not self._needs_padding or self._roots[first.root] > 1
        if first is last and is_safe:
            return group[0].buffer, first.slab_range
        size = last.address + last.size - first.address
        joined = new_buffer(self._queue.context, size)
        self._copies += [(joined, place.region.address - first.address, place) for place in group]
        return joined, _RANGE.pack(first.address, size + _GUARD_BYTES)

    def copy_in(self, after: list[cl.Event]) -> list[cl.Event]:
        """Fills the joined buffers once `after` is done. Gives what the kernel must wait for."""
        for joined, offset, place in self._copies:
            after = [self._copy(joined, place.buffer, place, after, dst_offset=offset)]
        return after

    def copy_out(self, after: cl.Event) -> cl.Event:
        """Returns what the kernel wrote to the joined buffers. Gives the last event."""
        for joined, offset, place in self._copies:
            if not place.region.is_read_only:
                after = self._copy(place.buffer, joined, place, [after], src_offset=offset)
        return after

    def _copy(
        self, target: Any, source: Any, place: Place, after: list[cl.Event], **offset: Any
    ) -> cl.Event:
        return cl.enqueue_copy(
            self._queue, target, source, byte_count=place.region.size, wait_for=after, **offset
        )


def _group(places: list[Place]) -> list[list[Place]]:
    """At most `MAX_SLABS` runs of neighbours, with the largest buffers left alone."""
    if len(places) <= MAX_SLABS:
        return [[place] for place in places]
    places = sorted(places, key=lambda place: place.region.address)

    def span_across(index: int) -> int:
        before, after = places[index - 1].region, places[index].region
        return after.address + after.size - before.address

    widest = sorted(range(1, len(places)), key=span_across, reverse=True)
    cuts = [0, *sorted(widest[: MAX_SLABS - 1]), len(places)]
    return [places[start:end] for start, end in pairwise(cuts)]
