"""Hands pyopencl's buffers to the runtime, which gives each an address that it keeps for life."""

from __future__ import annotations

import ctypes
import threading
import weakref
from typing import Any, NamedTuple

import pyopencl as cl

from coclpy.native import calls
from coclpy.python.errors import DeviceMemoryError
from coclpy.python.sessions import Session

_GUARD_BYTES = 256

_lock = threading.RLock()
_regions: weakref.WeakValueDictionary[int, Region] = weakref.WeakValueDictionary()
_published: weakref.WeakSet[Region] = weakref.WeakSet()


class Region:
    """What we know about a whole buffer. It lives on the buffer's objects, and dies with them."""

    def __init__(self, buffer: Any, *, is_padded: bool = False) -> None:
        self._is_padded = is_padded
        self.address = 0
        self.events: list[cl.Event] = []
        self.holder: list[Session | None] = [None]
        """The session whose launches can reach it, in a list that replays look into."""
        self.move_to(buffer)

    def move_to(self, buffer: Any) -> None:
        """Describes `buffer` from now on, at the same address."""
        # A second handle, since the buffer's own would keep it alive through its region.
        self.handle: Any = cl.Buffer.from_int_ptr(buffer.int_ptr)
        self.context: int = buffer.get_info(cl.mem_info.CONTEXT).int_ptr
        self.is_read_only = _is_read_only(buffer)
        self.holder[0] = None
        buffer.coclpy_region = self

    def address_in(self, session: Session) -> int:
        """The first byte's address, which from now on is valid for the session's launches."""
        with _lock:
            if self.holder[0] is not session:
                address = ctypes.c_size_t(self.address)
                details = self.handle.int_ptr, self.handle.size, self._is_padded, self.is_read_only
                calls.call("coclpyAdoptBuffer", ctypes.byref(address), session.ordinal, *details)
                if not self.address:
                    calls.release_with(self, "coclpyForgetBuffer", address.value)
                self.address, self.holder[0] = address.value, session
            return self.address


def _is_read_only(buffer: Any) -> bool:
    return bool(buffer.get_info(cl.mem_info.FLAGS) & cl.mem_flags.READ_ONLY)


def _region_of(buffer: Any) -> Region:
    """One for each `cl_mem`, so that the runtime sees which arguments overlap."""
    with _lock:
        if not hasattr(buffer, "coclpy_region"):
            buffer.coclpy_region = _regions.get(buffer.int_ptr) or Region(buffer)
        region: Region = buffer.coclpy_region
        _regions[buffer.int_ptr] = region
        return region


class Place(NamedTuple):
    """A byte of a region. `events` is the work to wait for, a list that pyopencl's arrays share."""

    buffer: Any
    region: Region
    offset: int
    events: list[cl.Event]

    @staticmethod
    def of(buffer: Any, offset: int = 0, events: list[cl.Event] | None = None) -> Place:
        if (parent := buffer.get_info(cl.mem_info.ASSOCIATED_MEMOBJECT)) is None:
            region = _region_of(buffer)
        else:
            region = buffer.coclpy_whole = _region_of(parent)
            offset += buffer.get_info(cl.mem_info.OFFSET)
        return Place(buffer, region, offset, region.events if events is None else events)

    @property
    def is_read_only(self) -> bool:
        return _is_read_only(self.buffer)

    def address(self, session: Session) -> int:
        return self.region.address_in(session) + self.offset

    def publish(self, session: Session) -> int:
        """Gives the address, which may now be put in device memory for a later kernel to follow."""
        with _lock:
            calls.call("coclpyPublishBuffer", self.region.address_in(session))
            self.region.events = self.events
            _published.add(self.region)
        return self.address(session)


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
    with _lock:
        _regions[buffer.int_ptr] = Region(buffer, is_padded=True)
    return buffer


def upload(queue: cl.CommandQueue, contents: Any) -> Place:
    """A new buffer that holds a copy of some bytes."""
    buffer = new_buffer(queue.context, len(contents))
    if len(contents):
        # A blocking write may return before other queues can see it.
        cl.enqueue_copy(queue, buffer, contents, is_blocking=False).wait()
    return Place.of(buffer)


def published_places(session: Session) -> list[Place]:
    """The live buffers of a session's context that a pointer in device memory may lead to."""
    with _lock:
        regions = [region for region in _published if region.context == session.context_id]
    for region in regions:
        region.address_in(session)
    return [Place(region.handle, region, 0, region.events) for region in regions]
