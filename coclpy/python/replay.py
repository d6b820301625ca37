"""Repeats a launch on other device arrays and values of the same types, at little cost.

A replay decides nothing and explains nothing. At the first thing that it does not expect it gives
up, and `launch` does the work or raises the error. runtime/src/python/replay.cpp follows its plan.
"""

from __future__ import annotations

import functools
import struct
from typing import Any

import numpy as np
import pyopencl as cl
from pyopencl.array import Array

from coclpy.python import sessions
from coclpy.python.binding import Binding
from coclpy.python.compiled import Compiled
from coclpy.python.configuration import Configuration
from coclpy.python.cuda_types import CudaType, Pointer, Scalar
from coclpy.python.errors import ArgumentError
from coclpy.python.launch import check_launch, describe_launch
from coclpy.python.packing import Packer
from coclpy.python.sessions import Session, this_thread

Plan = tuple[object, ...]
"""The fields are those of `PlanField` in replay.cpp."""

_SLOT, _PLACE = struct.Struct("6Q"), struct.Struct("5Q")
_ARRAY, _SIGNED, _UNSIGNED, _REAL, _OTHER = range(5)
_MOST_BYTES = 4096
# The numbers that the runtime checks as we do, by NumPy's kind and their size.
_KINDS = {
    **{("i", size): _SIGNED for size in (1, 2, 4, 8)},
    **{("u", size): _UNSIGNED for size in (1, 2, 4, 8)},
    **{("f", size): _REAL for size in (4, 8)},
}
_NUMBERS = (int, float, np.integer, np.floating)


def record(
    compiled: Compiled,
    shape: Configuration,
    binding: Binding,
    queue: cl.CommandQueue,
    sample: tuple[Any, ...],
) -> Plan | None:
    """How to repeat the launch that ran on `sample`, if it was simple enough."""
    if compiled.shares_addresses or compiled.reports or binding.must_wait or binding.objects:
        return None
    if compiled.parameter_bytes > _MOST_BYTES or not (layout := _layout(compiled, sample)):
        return None

    # The plan keeps no array of the sample alive.
    lane = sessions.lane_of(queue)
    session, lock = lane.session, lane.session.launch_lock
    variables = [(place.region, place.events) for place in compiled.variables(session)]
    first = next((place for place, value in enumerate(sample) if isinstance(value, Array)), None)

    def still_applies(array: Array | None = None) -> bool:
        chosen = sessions.named_stream(shape.stream) or (
            sessions.default_stream() if array is None else array.queue
        )
        have_stayed = (it.holder[0] is session and it.events is events for it, events in variables)
        return chosen is queue and this_thread.timed is None and all(have_stayed)

    # In the usual case that comes to the first array's queue, which is quicker to ask for.
    usual_queue = None if variables or shape.stream or first is None else queue
    return (
        *(describe_launch(compiled, shape, lane), *layout),
        *(lane, this_thread, first, usual_queue, still_applies),
        *(session, _view, lock.acquire, lock.release),
        *(lane.last, tuple(events for _, events in variables), cl.Event.from_int_ptr),
        functools.partial(check_launch, compiled),
    )


def _layout(compiled: Compiled, sample: tuple[Any, ...]) -> tuple[object, ...]:
    """The slots, the types, and for each its dtype or its converter. Empty if one is unusual."""
    slots, details = b"", list[object]()
    for position, (value, place) in enumerate(zip(sample, compiled.kernel.parameters, strict=True)):
        wanted = compiled.signature.parameters[position]._layout
        is_number = isinstance(value, _NUMBERS)
        kind, element = _OTHER, (1, 1, False)
        details.append(functools.partial(_pack, wanted))
        if isinstance(wanted, Pointer) and value is not None:
            if not isinstance(value, Array):
                return ()
            kind, details[-1], target = _ARRAY, value.dtype, wanted.target
            size, align = (target.size or 1, target.align) if target else (1, 1)
            element = size, align, not wanted.is_const
        elif isinstance(wanted, Scalar) and is_number:
            kind = _KINDS.get((wanted.kind, wanted.size), _OTHER)
        slots += _SLOT.pack(kind, place.offset, place.size, *element)
    return slots, tuple(map(type, sample)), tuple(details)


def _view(array: Any, session: Session) -> tuple[object, ...]:
    """What a launch asks of an array. The array keeps it, since none of it changes."""
    region = array.base_data.coclpy_region
    if region.context != session.context_id:
        raise ArgumentError("an array of another context needs the checks of a whole launch")
    address = region.address_in(session) + array.offset
    facts = array.offset, array.nbytes, array.flags.c_contiguous, region.is_read_only
    view = array.base_data, region.holder, array.dtype, _PLACE.pack(address, *facts)
    array.coclpy_view = view
    return view


def _pack(wanted: CudaType, value: object) -> bytes:
    packer = Packer(wanted.size)
    packer.put(wanted, value, 0, "")
    if packer.objects:
        raise ArgumentError("a texture needs the checks of a whole launch")
    return bytes(packer.data)
