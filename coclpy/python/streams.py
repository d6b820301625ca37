"""Streams, events and timing."""

from __future__ import annotations

import statistics
import time
import weakref
from collections.abc import Callable
from typing import Self

import pyopencl as cl

from coclpy.python.configuration import as_stream
from coclpy.python.errors import ArgumentError
from coclpy.python.graphs import Capture, Graph
from coclpy.python.sessions import (
    chosen_queue,
    default_stream,
    lane_of,
    refuse_capture,
    this_thread,
)
from coclpy.support.errors import CoclpyError

_streams: weakref.WeakValueDictionary[int, Stream] = weakref.WeakValueDictionary()


class Stream(cl.CommandQueue):
    """A queue of work on the default device. It is a pyopencl queue, with CUDA's methods.

    Inside `with stream:`, this thread's work goes to it unless a call names another. No stream
    waits for the default one, whatever `non_blocking` says, except for the arrays that they share.
    """

    def __init__(self, *, non_blocking: bool = False) -> None:
        default = default_stream()
        super().__init__(
            default.context, default.device, cl.command_queue_properties.PROFILING_ENABLE
        )
        _streams[id(self)] = self

    def __enter__(self) -> Self:
        this_thread.streams = (self, *this_thread.streams)
        return self

    def __exit__(self, *details: object) -> None:
        this_thread.streams = this_thread.streams[1:]

    def synchronize(self) -> None:
        """Waits for all of the stream's work."""
        refuse_capture(self, "waiting for a stream")
        self.finish()

    def begin_capture(self, mode: int | None = None) -> None:
        """Collects the stream's launches from now on, instead of running them."""
        refuse_capture(self, "the start of a capture")
        Capture(lane_of(self))

    def end_capture(self) -> Graph:
        """The launches since `begin_capture`."""
        capture = lane_of(self).capture
        if capture is None or capture.origin is not lane_of(self):
            raise ArgumentError("this stream has not begun a capture")
        return capture.end()

    def is_capturing(self) -> bool:
        """Whether it has begun a capture, or joined one by waiting for an event of it."""
        return lane_of(self).capture is not None

    def record(self, event: Event | None = None) -> Event:
        """Records `event`, or a new one, after the work so far."""
        return (event or Event()).record(self)

    def wait_event(self, event: Event) -> None:
        """Holds later work back until `event` has happened. The host does not wait."""
        if event._capture and event._capture.lanes:
            event._capture.join(lane_of(self))
        elif event._marker is not None:
            refuse_capture(self, "waiting for an event from outside")
            cl.enqueue_barrier(self, [event._marker])


class Event:
    """A point in a stream's work. `block` and `disable_timing` have no effect."""

    def __init__(self, block: bool = False, disable_timing: bool = False) -> None:
        self._capture: Capture | None = None
        self._marker: cl.Event | None = None

    def record(self, stream: cl.CommandQueue | None = None) -> Event:
        """Places the event after the work so far in `stream`, and returns it."""
        queue = chosen_queue(as_stream(stream))
        self._capture = lane_of(queue).capture
        self._marker = None if self._capture else cl.enqueue_marker(queue)
        queue.flush()
        return self

    def synchronize(self) -> None:
        """Waits for the event."""
        if (marker := self._outside_graph()) is not None:
            marker.wait()

    def _outside_graph(self) -> cl.Event | None:
        if self._capture:
            raise ArgumentError("an event that was recorded in a capture can only join streams")
        return self._marker

    @property
    def done(self) -> bool:
        """Whether the event has happened."""
        marker, complete = self._outside_graph(), cl.command_execution_status.COMPLETE
        return marker is None or marker.command_execution_status <= complete

    def elapsed_time(self, end: Event) -> float:
        """The milliseconds from this event to `end`, once both have happened."""
        self.synchronize()
        end.synchronize()
        if self._marker is None or end._marker is None:
            raise ArgumentError("record both events before asking for the time between them")
        first, last = (_device_times(each, each) for each in (self._marker, end._marker))
        if first is None or last is None:
            raise CoclpyError("this queue does not time its work; use coclpy.benchmark")
        return (last[1] - first[1]) / 1e6


def get_elapsed_time(start_event: Event, end_event: Event) -> float:
    """CuPy's name for `start_event.elapsed_time(end_event)`."""
    return start_event.elapsed_time(end_event)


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
    events: list[tuple[cl.Event, cl.Event]] = []
    outer, this_thread.timed = this_thread.timed, events
    try:
        started = time.perf_counter()
        function(*arguments)
    finally:
        this_thread.timed = outer
    if not events:
        raise ArgumentError("benchmark's function launched no coclpy kernel")
    for _, last in events:
        last.wait()
    on_host = time.perf_counter() - started
    spans = [span for launch in events if (span := _device_times(*launch))]
    return sum(end - start for start, end in spans) / 1e9 if len(spans) == len(events) else on_host


def _device_times(first: cl.Event, last: cl.Event) -> tuple[int, int] | None:
    """Nanoseconds at the start and the end. Rusticl 22 gives zeros."""
    try:
        start, end = first.profile.start, last.profile.end
    except cl.Error:
        return None
    return (start, end) if end else None
