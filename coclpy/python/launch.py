"""Runs one launch, whatever its arguments. `replay` is the short cut for the common ones."""

from __future__ import annotations

import ctypes
import struct
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

import pyopencl as cl

from coclpy.native import calls
from coclpy.python import sessions
from coclpy.python.binding import Binding
from coclpy.python.compiled import Compiled
from coclpy.python.configuration import Configuration
from coclpy.python.errors import DeviceMemoryError, LaunchError
from coclpy.python.memory import published_places
from coclpy.python.sessions import Lane, Session

_COCLPY_LAUNCH = struct.Struct("PP6INNPP??6x")
_DEVICE_ERRORS = {710: "an assertion failed", 719: "a thread trapped"}


def describe_launch(
    compiled: Compiled, shape: Configuration, lane: Lane, reached: int = 0, first_event: int = 0
) -> bytes:
    """A `CoclpyLaunch`. The last two are addresses."""
    sizes = *shape.grid, *shape.block, shape.shared_bytes, compiled.parameter_bytes
    uses = compiled.shares_addresses, compiled.kernel.takes_addresses
    return _COCLPY_LAUNCH.pack(compiled.handle, lane.handle, *sizes, reached, first_event, *uses)


def wait_list(events: Iterable[cl.Event]) -> bytes:
    """The events as the runtime takes them."""
    handles = {event.int_ptr for event in events}
    return struct.pack(f"{len(handles) + 1}P", *handles, 0)


def check_launch(compiled: Compiled) -> None:
    """Raises the error of this thread's last launch."""
    if code := calls.library().coclpyLaunchError():
        kind = DeviceMemoryError if code == calls.OUT_OF_MEMORY else LaunchError
        raise kind(f"{compiled.signature.name}: {calls.explanation(code)}")


def launch(
    compiled: Compiled, shape: Configuration, binding: Binding, queue: cl.CommandQueue
) -> None:
    lane = sessions.lane_of(queue)
    session, capture = lane.session, lane.capture
    binding.locate(session, queue)
    places = [*binding.places.values(), *compiled.variables(session)]
    if compiled.stores_addresses:
        for place in places:
            place.publish(session)
    reached = (ctypes.c_size_t * (len(places) + 1))(*(place.address(session) for place in places))
    first = ctypes.c_void_p()
    pointers = ctypes.addressof(reached), ctypes.addressof(first)
    described = describe_launch(compiled, shape, capture.origin if capture else lane, *pointers)
    if capture:
        calls.library().coclpyLaunch(described, bytes(binding.block), None)
        check_launch(compiled)
        capture.add(compiled, places, binding)
        return
    if compiled.kernel.follows_pointers:
        places += published_places(session)
    with hearing(session, compiled.signature.name, wanted=compiled.reports), session.launch_lock:
        after = wait_list(event for place in places for event in place.events)
        last = calls.library().coclpyLaunch(described, bytes(binding.block), after)
        check_launch(compiled)
        span = cl.Event.from_int_ptr(first.value or 0, False), cl.Event.from_int_ptr(last, False)
        for place in places:
            place.events[:] = span[1:]
    if sessions.this_thread.timed is not None:
        sessions.this_thread.timed.append(span)
    if binding.must_wait:
        span[1].wait()
    if binding.staging:
        binding.staging.download(queue)


@contextmanager
def hearing(session: Session, name: str, *, wanted: bool) -> Iterator[None]:
    """Waits for the kernels that the body launches, and passes on what they print and raise.

    pyopencl's own waits would not tell us when to look.
    """
    if not wanted:
        yield
        return
    code, texts, sizes = ctypes.c_int(), (ctypes.c_void_p * 2)(), (ctypes.c_size_t * 2)()
    with session.report_lock:
        yield
        try:
            calls.call("coclpyTakeReports", session.ordinal, ctypes.byref(code), texts, sizes)
        except calls.NativeError as error:
            raise LaunchError(f"{name}: {error}") from None
        output, errors = map(ctypes.string_at, texts, sizes)
        _print(output)
    complaints = errors.decode(errors="replace").splitlines(keepends=True)
    if code.value:
        cause = _DEVICE_ERRORS.get(code.value) or calls.error_text(code.value)
        others = f"and {len(complaints) - 1} more" if len(complaints) > 1 else ""
        raise LaunchError(f"{name}: {cause}\n{''.join(complaints[:1])}{others}".rstrip())
    sys.stderr.writelines(complaints)


def _print(output: bytes) -> None:
    """As the very bytes, unless stdout takes only text, as a notebook's does."""
    if output and hasattr(sys.stdout, "buffer"):
        sys.stdout.flush()
        sys.stdout.buffer.write(output)
        sys.stdout.buffer.flush()
    elif output:
        print(output.decode(errors="replace"), end="")
