"""Streams, events and timing."""

from __future__ import annotations

import statistics
import time
import weakref
from collections.abc import Callable
from typing import Self

import pyopencl as cl

from coclpy.errors import CoclpyError
from coclpy.python.configuration import as_stream
from coclpy.python.errors import ArgumentError
from coclpy.python.launch import recorder
from coclpy.python.sessions import chosen_queue, default_stream, entered

_streams: weakref.WeakValueDictionary[int, Stream] = weakref.WeakValueDictionary()


class Stream(cl.CommandQueue):
    """A queue of work on the default device. It is a pyopencl queue, with CUDA's methods.

    Inside `with stream:`, this thread's work goes to it unless a call names another.
    """

    def __init__(self) -> None:
        default = default_stream()
        super().__init__(
            default.context, default.device, cl.command_queue_properties.PROFILING_ENABLE
        )
        _streams[id(self)] = self

    def __enter__(self) -> Self:
        entered.streams = (self, *entered.streams)
        return self

    def __exit__(self, *details: object) -> None:
        entered.streams = entered.streams[1:]

    def synchronize(self) -> None:
        """Waits for all of the stream's work."""
        self.finish()

    def record(self, event: Event | None = None) -> Event:
        """Records `event`, or a new one, after the work so far."""
        return (event or Event()).record(self)

    def wait_event(self, event: Event) -> None:
        """Holds later work back until `event` has happened. The host does not wait."""
        if event._marker is not None:
            cl.enqueue_barrier(self, [event._marker])


class Event:
    """A point in a stream's work."""

    def __init__(self) -> None:
        self._marker: cl.Event | None = None

    def record(self, stream: cl.CommandQueue | None = None) -> Event:
        """Places the event after the work so far in `stream`, and returns it."""
        queue = chosen_queue(as_stream(stream))
        self._marker = cl.enqueue_marker(queue)
        queue.flush()
        return self

    def synchronize(self) -> None:
        """Waits for the event."""
        if self._marker is not None:
            self._marker.wait()

    @property
    def done(self) -> bool:
        """Whether the event has happened."""
        complete = cl.command_execution_status.COMPLETE
        return self._marker is None or self._marker.command_execution_status <= complete

    def elapsed_time(self, end: Event) -> float:
        """The milliseconds from this event to `end`, once both have happened."""
        if self._marker is None or end._marker is None:
            raise ArgumentError("record both events before asking for the time between them")
        self.synchronize()
        end.synchronize()
        first, last = _device_times(self._marker), _device_times(end._marker)
        if first is None or last is None:
            raise CoclpyError("this queue does not time its work; use coclpy.benchmark")
        return (last[1] - first[1]) / 1e6


def synchronize() -> None:
    """Waits for the default stream and every `Stream`."""
    for queue in (default_stream(), *(ref() for ref in _streams.valuerefs())):
        if queue is not None:
            queue.finish()


def benchmark(
    function: Callable[..., object], *arguments: object, repeat: int = 20, warmup: int = 2
) -> float:
    """The median device time, in seconds, of the kernels that `function(*arguments)` launches.

        coclpy.benchmark(module.saxpy[blocks, 256], 2.0, x, y, n)

    Copies are not counted, except on a queue that does not time its work: there the host's clock
    runs from the call until the kernels end.
    """
    if repeat < 1:
        raise ArgumentError(f"repeat must be at least 1; got {repeat}")
    for _ in range(warmup):
        _time_once(function, arguments)
    return statistics.median(_time_once(function, arguments) for _ in range(repeat))


def _time_once(function: Callable[..., object], arguments: tuple[object, ...]) -> float:
    events: list[cl.Event] = []
    outer, recorder.events = recorder.events, events
    try:
        started = time.perf_counter()
        function(*arguments)
    finally:
        recorder.events = outer
    if not events:
        raise ArgumentError("benchmark's function launched no coclpy kernel")
    for event in events:
        event.wait()
    on_host = time.perf_counter() - started
    spans = [span for span in map(_device_times, events) if span]
    return sum(end - start for start, end in spans) / 1e9 if len(spans) == len(events) else on_host


def _device_times(event: cl.Event) -> tuple[int, int] | None:
    """Nanoseconds at the start and the end. Rusticl 22 gives zeros."""
    try:
        start, end = event.profile.start, event.profile.end
    except cl.Error:
        return None
    return (start, end) if end else None
