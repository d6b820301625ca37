"""Repeats a launch on other device arrays and values of the same types, at little cost.

A replay decides nothing and explains nothing. At the first thing that it does not expect it gives
up, and `launch` does the work or raises the error.
"""

from __future__ import annotations

import functools
import struct
from collections.abc import Callable
from typing import Any

import numpy as np
import pyopencl as cl
from pyopencl.array import Array

from coclpy.native import calls
from coclpy.python import sessions
from coclpy.python.binding import Binding
from coclpy.python.compiled import Compiled
from coclpy.python.configuration import Configuration
from coclpy.python.cuda_types import CudaType, Pointer, Scalar
from coclpy.python.errors import ArgumentError
from coclpy.python.launch import check_launch, describe_launch, wait_list
from coclpy.python.packing import Packer
from coclpy.python.sessions import this_thread

Replay = Callable[[tuple[Any, ...]], bool]
"""Launches on the arguments and returns True, or does nothing."""

# The numbers that `struct` checks as we do, by NumPy's kind and their size.
_LETTERS = {
    (kind, struct.calcsize(f"<{letter}")): letter
    for kind, letters in {"i": "bhiq", "u": "BHIQ", "f": "efd"}.items()
    for letter in letters
}
_NUMBERS = (int, float, np.integer, np.floating)


def record(
    compiled: Compiled,
    shape: Configuration,
    binding: Binding,
    queue: cl.CommandQueue,
    sample: tuple[Any, ...],
) -> Replay | None:
    """A replay of the launch that ran on `sample`, if it was simple enough."""
    if compiled.shares_addresses or compiled.reports or binding.must_wait or binding.objects:
        return None
    layout, end, arrays, converted = "<", 0, [], []
    for position, (value, place) in enumerate(zip(sample, compiled.kernel.parameters, strict=True)):
        wanted = compiled.signature.parameters[position]._layout
        key = (wanted.kind, wanted.size) if isinstance(wanted, Scalar) else None
        if isinstance(wanted, Pointer) and value is not None:
            if not isinstance(value, Array):
                return None
            letter, target = "Q", wanted.target
            sizes = (target.size or 1, target.align) if target else (1, 1)
            arrays.append((position, value.dtype, *sizes, not wanted.is_const))
        elif key in _LETTERS and isinstance(value, _NUMBERS):
            letter = _LETTERS[key]
        else:
            letter = f"{place.size}s"
            converted.append((position, functools.partial(_pack, wanted)))
        layout += f"{place.offset - end}x{letter}"
        end = place.offset + place.size

    # What follows keeps no array of the sample alive, and reads only local names, for speed.
    types, pack, stream = tuple(map(type, sample)), struct.Struct(layout).pack, shape.stream
    lane = sessions.lane_of(queue)
    session, lock = lane.session, lane.session.launch_lock
    variables = [(place.region, place.events) for place in compiled.variables(session)]
    described, launch = describe_launch(compiled, shape, lane), calls.library().coclpyLaunch
    event_at, first = cl.Event.from_int_ptr, arrays[0][0] if arrays else None

    def replay(given: tuple[Any, ...]) -> bool:
        if tuple(map(type, given)) != types or lane.capture or this_thread.timed is not None:
            return False
        if stream is None:
            if this_thread.streams:
                chosen = this_thread.streams[0]
            else:
                chosen = sessions.default_stream() if first is None else given[first].queue
            if chosen is not queue:
                return False
        values, event_lists = [*given], []
        try:
            for position, dtype, size, align, is_written in arrays:
                array = given[position]
                region, offset = array.base_data.coclpy_region, array.offset
                if region.session is not session:
                    if region.context != session.context_id:
                        return False
                    region.address_in(session)
                if (
                    (array.dtype is not dtype and array.dtype != dtype)
                    or not array.flags.c_contiguous
                    or array.nbytes % size
                    or offset % align
                    or (is_written and region.is_read_only)
                ):
                    return False
                values[position] = region.address + offset
                event_lists.append(array.events)
            for position, convert in converted:
                values[position] = convert(given[position])
            parameters = pack(*values)
        except (ArgumentError, AttributeError, OverflowError, struct.error):
            return False
        for region, events in variables:
            if region.session is not session or region.events is not events:
                return False
            event_lists.append(events)
        with lock:
            last, after = lane.last, []
            for events in event_lists:
                if events != last:
                    after += events
            done = launch(described, parameters, wait_list(after) if after else None)
            if not done:
                check_launch(compiled)
            last = lane.last = [event_at(done, False)]
            for events in event_lists:
                events[:] = last
        return True

    return replay


def _pack(wanted: CudaType, value: object) -> bytes:
    packer = Packer(wanted.size)
    packer.put(wanted, value, 0, "")
    if packer.objects:
        raise ArgumentError("a texture needs the checks of a whole launch")
    return bytes(packer.data)
