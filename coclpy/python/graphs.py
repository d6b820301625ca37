"""Launches that a stream has captured, to be repeated with one call."""

from __future__ import annotations

import ctypes

import pyopencl as cl

from coclpy.native import calls
from coclpy.python import sessions
from coclpy.python.binding import Binding
from coclpy.python.compiled import Compiled
from coclpy.python.configuration import as_stream
from coclpy.python.errors import ArgumentError, LaunchError
from coclpy.python.launch import hearing
from coclpy.python.memory import Place, published_places
from coclpy.python.sessions import Lane

_RELAXED_MODE = 2


class Capture:
    """The launches so far. Those of streams that join go to the origin, in the order of calls."""

    def __init__(self, origin: Lane) -> None:
        calls.call("cudaStreamBeginCapture", origin.handle, _RELAXED_MODE)
        self.origin = origin
        self.lanes: list[Lane] = []
        self.places: list[Place] = []
        self.kernels: set[Compiled] = set()
        self._bindings: list[Binding] = []
        self.join(origin)
        origin.session.captures.add(self)

    def join(self, lane: Lane) -> None:
        if lane.session is not self.origin.session or lane.capture not in (None, self):
            raise ArgumentError("a stream can join only one capture, and only on its own device")
        lane.capture = self
        self.lanes.append(lane)

    def add(self, compiled: Compiled, places: list[Place], binding: Binding) -> None:
        """Keeps alive all that a captured launch uses."""
        self.places += places
        self.kernels.add(compiled)
        self._bindings.append(binding)

    def end(self) -> Graph:
        while self.lanes:
            self.lanes.pop().capture = None
        self.origin.session.captures.discard(self)
        graph = ctypes.c_void_p()
        calls.call("cudaStreamEndCapture", self.origin.handle, ctypes.byref(graph))
        try:
            return Graph(calls.make(ctypes.c_void_p, "cudaGraphInstantiate", graph, 0), self)
        finally:
            calls.call("cudaGraphDestroy", graph)


class Graph:
    """What `Stream.end_capture` returns. It keeps its arrays alive, and its numbers fixed."""

    def __init__(self, handle: int, capture: Capture) -> None:
        self._handle = handle
        self._capture = capture
        calls.release_with(self, "cudaGraphExecDestroy", handle)

    def launch(self, stream: cl.CommandQueue | None = None) -> None:
        """Repeats the launches, after earlier work on their arrays."""
        queue = sessions.chosen_queue(as_stream(stream))
        lane, capture = sessions.lane_of(queue), self._capture
        session = lane.session
        if session is not capture.origin.session:
            raise ArgumentError("a graph runs only in the context that captured it")
        sessions.refuse_capture(queue, "a graph's launch")
        for compiled in capture.kernels:
            compiled.variables(session)
        places = [*capture.places, *published_places(session)]
        for place in places:
            place.address(session)
        reports = any(compiled.reports for compiled in capture.kernels)
        with hearing(session, "a graph", wanted=reports), session.launch_lock:
            after = {event for place in places for event in place.events}
            first = cl.enqueue_barrier(queue, [*after] or None)
            try:
                calls.call("cudaGraphLaunch", self._handle, lane.handle)
            except calls.NativeError as error:
                raise LaunchError(str(error)) from None
            finally:
                last = cl.enqueue_marker(queue)
                queue.flush()
                for place in places:
                    place.events[:] = [last]
        if sessions.this_thread.timed is not None:
            sessions.this_thread.timed.append((first, last))

    def upload(self, stream: cl.CommandQueue | None = None) -> None:
        """Accepted and not needed: a graph is ready once it has been captured."""
