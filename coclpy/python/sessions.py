"""What launches share in one OpenCL context, and which queue they go to by default."""

from __future__ import annotations

import threading

import pyopencl as cl
from pyopencl.array import Array

from coclpy.devices import Driver, choose_device, describe_device
from coclpy.devices.embedded import provide_linker
from coclpy.devices.pocl_target import name_unknown_processor
from coclpy.python import reports
from coclpy.python.memory import Place, new_buffer, upload
from coclpy.python.programs import ProgramCache

HEAP_BYTES = 8 << 20
LOCK_BYTES = 4096

_lock = threading.RLock()
_sessions: dict[tuple[int, int], Session] = {}
_own_contexts: dict[cl.Device, cl.Context] = {}
_default: cl.CommandQueue | None = None


class _Entered(threading.local):
    """The streams whose `with` blocks this thread is in, innermost first."""

    streams: tuple[cl.CommandQueue, ...] = ()


entered = _Entered()


def named_stream(stream: cl.CommandQueue | None) -> cl.CommandQueue | None:
    """The stream that the user chose, in the call or by a `with` block."""
    return stream or (entered.streams[0] if entered.streams else None)


class Session:
    """One device in one context, whether coclpy made the context or the user did."""

    def __init__(self, context: cl.Context, device: cl.Device) -> None:
        self.context = context
        self.context_id: int = context.int_ptr
        self.capabilities = describe_device(device)
        if self.capabilities.driver is Driver.POCL:
            provide_linker()
            name_unknown_processor(device)
        self.queue = cl.CommandQueue(context, device, cl.command_queue_properties.PROFILING_ENABLE)
        self.programs = ProgramCache(self.queue, self.capabilities)
        self.launch_lock = threading.RLock()
        """Held from setting a kernel's arguments until its event is in its arrays' lists."""
        self.report_lock = threading.Lock()
        """Held by the one launch that is using the report buffer, until it has been read."""
        self._buffers: dict[str, Place] = {}

    def report(self) -> Place:
        return self._buffer("report", reports.BUFFER_BYTES, reports.EMPTY_HEADER)

    def heap(self) -> Place:
        heap = self._buffer("heap", HEAP_BYTES, HEAP_BYTES.to_bytes(8, "little"))
        heap.publish()
        return heap

    def locks(self) -> Place:
        return self._buffer("locks", LOCK_BYTES)

    def _buffer(self, name: str, size: int, start: bytes = b"") -> Place:
        """A buffer that lasts as long as the session: `start`, and then zeros."""
        with self.launch_lock:
            if name not in self._buffers:
                self._buffers[name] = upload(self.queue, start.ljust(size, b"\0"))
            return self._buffers[name]

    def scratch(self, size: int) -> Place:
        with self.launch_lock:
            if "scratch" not in self._buffers or self._buffers["scratch"].region.size < size:
                self._buffers["scratch"] = Place.of(new_buffer(self.context, size))
            return self._buffers["scratch"]


def _session(context: cl.Context, device: cl.Device) -> Session:
    with _lock:
        key = (context.int_ptr, device.int_ptr)
        if key not in _sessions:
            _sessions[key] = Session(context, device)
        return _sessions[key]


def session_of(queue: cl.CommandQueue) -> Session:
    return _session(queue.context, queue.device)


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


def default_session() -> Session:
    return session_of(default_stream())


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
            _default = device
            return
        if isinstance(device, cl.Device):
            handle = device
        else:
            handle = choose_device(None if device is None else str(device)).handle
        if handle not in _own_contexts:
            _own_contexts[handle] = cl.Context([handle])
        _default = _session(_own_contexts[handle], handle).queue
