"""Matches a call's arguments to a kernel's parameters."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import pyopencl as cl
from pyopencl.array import Array

from coclpy.bundle import manifest
from coclpy.python import sessions
from coclpy.python.arrays import (
    HostArray,
    Staging,
    as_host_array,
    check_array,
    check_place,
    device_place,
)
from coclpy.python.errors import ArgumentError
from coclpy.python.memory import Place
from coclpy.python.packing import Packer, PointerSlot
from coclpy.python.sessions import Session
from coclpy.python.signatures import Signature
from coclpy.python.variables import Variable


class Binding:
    """Checked arguments: the packed parameter block, and the arrays whose addresses it awaits."""

    def __init__(
        self,
        signature: Signature,
        layout: Sequence[manifest.Parameter],
        arguments: Sequence[object],
        *,
        lenient: bool,
    ) -> None:
        packer = _pack(signature, layout, arguments)
        self.block = packer.data
        self.objects = packer.objects
        self._on_device: list[PointerSlot] = []
        self._on_host: list[tuple[PointerSlot, HostArray]] = []
        for slot in packer.slots:
            self._sort(slot, lenient)
        self.places: dict[int, Place] = {}
        """Where each pointer points, by its offset in the block. Null pointers are absent."""
        self.staging: Staging | None = None
        self.must_wait = bool(self._on_host)

    def _sort(self, slot: PointerSlot, lenient: bool) -> None:
        value = slot.value
        if isinstance(value, Array):
            check_array(slot, value, lenient=lenient)
        elif isinstance(value, Variable):
            shaped = np.empty(value.shape, value.dtype)
            check_array(slot, shaped, lenient=lenient)
        elif not isinstance(value, cl.MemoryObjectHolder):
            array = as_host_array(value, slot.label)
            check_array(slot, array, lenient=lenient)
            self._on_host.append((slot, array))
            return
        self._on_device.append(slot)

    def queue(self) -> cl.CommandQueue:
        """Where a launch goes that names no stream: with its first device array."""
        for slot in self._on_device:
            if isinstance(slot.value, Array):
                return sessions.queue_of(slot.value)
        return sessions.default_stream()

    def locate(self, session: Session, queue: cl.CommandQueue) -> None:
        """Finds or makes each array's device memory, and writes its address."""
        if any(each._session is not session for each in self.objects):
            raise ArgumentError("a texture or surface works only in the context that made it")
        if self._on_host:
            sessions.refuse_capture(queue, "a launch with a host array")
        svm_buffers: dict[int, cl.Buffer] = {}
        for slot in self._on_device:
            if isinstance(slot.value, Variable):
                self.places[slot.offset] = slot.value._storage.place(session)
            elif place := device_place(slot.value, svm_buffers):
                self.places[slot.offset] = place
        if self._on_host:
            self.staging = Staging(queue, self._on_host)
            self.places.update(self.staging.places)
        # Nothing keeps shared virtual memory alive under a buffer, so it must outlast the launch.
        self.must_wait |= bool(svm_buffers)
        for slot in (*self._on_device, *(slot for slot, _ in self._on_host)):
            if slot.offset in self.places:
                check_place(slot, self.places[slot.offset], session.context_id)
        for offset, place in self.places.items():
            self.block[offset : offset + 8] = place.address(session).to_bytes(8, "little")


def _pack(
    signature: Signature, layout: Sequence[manifest.Parameter], arguments: Sequence[object]
) -> Packer:
    parameters = signature.parameters
    if len(arguments) != len(parameters):
        missing = ", ".join(f"'{parameter.name}'" for parameter in parameters[len(arguments) :])
        raise ArgumentError(
            f"{signature} takes {len(parameters)} arguments; got {len(arguments)}"
            + (f", with none for {missing}" if missing else "")
        )
    packer = Packer(max((place.offset + place.size for place in layout), default=0))
    for parameter, place, value in zip(parameters, layout, arguments, strict=True):
        label = f"{signature.name}: parameter '{parameter.name}'"
        packer.put(parameter._layout, value, place.offset, label)
    return packer
