"""The runtime's handles for pyopencl's contexts and queues, and where work goes by default."""

from __future__ import annotations

import ctypes
import threading
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import pyopencl as cl
from pyopencl.array import Array

from coclpy.native import calls
from coclpy.native.devices import choose_device
from coclpy.python.errors import ArgumentError

if TYPE_CHECKING:
    from coclpy.python.graphs import Capture

_OUT_OF_ORDER = cl.command_queue_properties.OUT_OF_ORDER_EXEC_MODE_ENABLE

_lock = threading.RLock()
_sessions: dict[tuple[int, int], Session] = {}
_own_contexts: dict[cl.Device, cl.Context] = {}
_default: cl.CommandQueue | None = None


class _ThisThread(threading.local):
    streams: tuple[cl.CommandQueue, ...] = ()
    """The streams whose `with` blocks it is in, innermost first."""
    timed: list[tuple[cl.Event, cl.Event]] | None = None
    """The first and the last command of each launch, while `benchmark` runs."""
    is_usual = True
    """Whether it has neither, which a replay finds out in one step."""

    def __setattr__(self, name: str, value: object) -> None:
        super().__setattr__(name, value)
        super().__setattr__("is_usual", not self.streams and self.timed is None)


this_thread = _ThisThread()


class Session:
    """One device in one context, whether coclpy made the context or the user did."""

    def __init__(self, context: cl.Context, device: cl.Device) -> None:
        self.context = context
        self.context_id: int = context.int_ptr
        handles = device.platform.int_ptr, device.int_ptr, context.int_ptr
        self.ordinal: int = calls.make(ctypes.c_int, "coclpyAdoptContext", *handles)
        self.queue = cl.CommandQueue(context, device, cl.command_queue_properties.PROFILING_ENABLE)
        self.launch_lock = threading.Lock()
        """Held from reading the events of a launch's arrays until its own has replaced them."""
        self.report_lock = threading.Lock()
        """Held by the one launch that may print or fail an assert, until it has been heard."""
        self.captures: weakref.WeakSet[Capture] = weakref.WeakSet()

    @contextmanager
    def as_current(self) -> Iterator[None]:
        """Makes it the device of CUDA's calls that name no stream."""
        before = calls.library().coclpySwapDevice(self.ordinal)
        try:
            yield
        finally:
            calls.library().coclpySwapDevice(before)


class Lane:
    """The runtime's stream over a queue. It lives on the queue's object, and so dies with it."""

    def __init__(self, queue: cl.CommandQueue) -> None:
        self.session = _session(queue.context, queue.device)
        details = self.session.ordinal, queue.int_ptr, bool(queue.properties & _OUT_OF_ORDER)
        self.handle: int = calls.make(ctypes.c_void_p, "coclpyAdoptQueue", *details)
        self.capture: Capture | None = None
        self.last: list[cl.Event | None] = [None]
        """The event of its latest replay, which the next need not wait for."""
        calls.release_with(self, "cudaStreamDestroy", self.handle)


def lane_of(queue: Any) -> Lane:
    with _lock:
        if not hasattr(queue, "coclpy_lane"):
            queue.coclpy_lane = Lane(queue)
        lane: Lane = queue.coclpy_lane
        return lane


def _session(context: cl.Context, device: cl.Device) -> Session:
    with _lock:
        key = (context.int_ptr, device.int_ptr)
        if key not in _sessions:
            _sessions[key] = Session(context, device)
        return _sessions[key]


def session_of(queue: cl.CommandQueue) -> Session:
    return lane_of(queue).session


def is_capturing(queue: cl.CommandQueue | None) -> bool:
    return queue is not None and lane_of(queue).capture is not None


def refuse_capture(queue: cl.CommandQueue | None, what: str) -> None:
    """Work for the host would be done now, and not at each launch of the graph."""
    if is_capturing(queue) or is_capturing(named_stream(None)):
        raise ArgumentError(f"{what} cannot be captured in a graph; do it before or after")


def named_stream(stream: cl.CommandQueue | None) -> cl.CommandQueue | None:
    """The stream that the user chose, in the call or by a `with` block."""
    return stream or (this_thread.streams[0] if this_thread.streams else None)


def queue_of(array: Array) -> cl.CommandQueue:
    """An array's own queue, or one in its context."""
    if array.queue is not None:
        return array.queue
    if array.context is None or (_default is not None and _default.context == array.context):
        return default_stream()
    return _session(array.context, array.context.devices[0]).queue


def chosen_queue(stream: cl.CommandQueue | None) -> cl.CommandQueue:
    return named_stream(stream) or default_stream()


def queue_for(array: Array, stream: cl.CommandQueue | None = None) -> cl.CommandQueue:
    """Where an array's own operations go."""
    named = named_stream(stream)
    return named if named and named.context == array.context else queue_of(array)


def default_stream() -> cl.CommandQueue:
    """The pyopencl queue of launches and arrays that name no other."""
    if _default is None:
        with _lock:
            if _default is None:
                set_device(None)
    assert _default is not None
    return _default


def set_device(device: int | str | cl.Device | cl.CommandQueue | None) -> None:
    """Sets the default stream, for all threads.

    `device` is an index or part of a name as `coclpy devices` lists them, a pyopencl device, your
    own pyopencl queue, or None for what `COCLPY_DEVICE` chooses. Arrays stay where they are.
    """
    global _default
    with _lock:
        if isinstance(device, cl.CommandQueue):
            lane_of(device)
            _default = device
            return
        if isinstance(device, cl.Device):
            handle = device
        else:
            handle = choose_device(None if device is None else str(device)).handle
        if handle not in _own_contexts:
            _own_contexts[handle] = cl.Context([handle])
        _default = _session(_own_contexts[handle], handle).queue
