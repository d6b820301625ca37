"""The device memory of a module's variables, and the handle through which Python reaches it."""

from __future__ import annotations

import threading
from typing import Any

import numpy as np
import pyopencl as cl
from pyopencl.array import Array

from coclpy.bundle import manifest
from coclpy.python import sessions
from coclpy.python.arrays import check_array, device_place
from coclpy.python.cuda_types import CudaType, DType, FixedArray, Scalar, innermost
from coclpy.python.debug_info import DeclaredVariable
from coclpy.python.errors import ArgumentError
from coclpy.python.memory import Place, new_buffer, upload
from coclpy.python.packing import Packer, PointerSlot, describe
from coclpy.python.sessions import Session

_lock = threading.RLock()


class Storage:
    """One variable's bytes. They follow the module to whichever context it last ran in."""

    def __init__(self, variable: manifest.Variable) -> None:
        self.variable = variable
        self.targets: list[Storage] = []
        """What each of the variable's relocations points to."""
        self.current: Place | None = None
        self._session: Session | None = None

    def session(self) -> Session:
        return self._session or sessions.session_of(sessions.default_stream())

    def place(self, session: Session) -> Place:
        with _lock:
            if self.current is None:
                self._create(session)
            elif self.current.region.context != session.context_id:
                self._move(self.current, session)
            assert self.current is not None
            return self.current

    def read(self) -> bytearray:
        with _lock:
            session = self.session()
            place, data = self.place(session), bytearray(self.variable.size)
            if data:
                cl.enqueue_copy(session.queue, data, place.buffer, wait_for=list(place.events))
            return data

    def write(self, data: bytearray) -> None:
        with _lock:
            session = self.session()
            place = self.place(session)
            if data:
                after = list(place.events)
                cl.enqueue_copy(session.queue, place.buffer, data, wait_for=after).wait()

    def _create(self, session: Session) -> None:
        # The address comes before the contents, since variables may point to each other.
        self._session = session
        self.current = Place.of(new_buffer(session.context, self.variable.size))
        data = bytearray(self.variable.initial.ljust(self.variable.size, b"\0"))
        for relocation, target in zip(self.variable.relocations, self.targets, strict=True):
            address = target.place(session).publish(session) + relocation.addend
            data[relocation.offset : relocation.offset + 8] = address.to_bytes(8, "little")
        self.write(data)

    def _move(self, old: Place, session: Session) -> None:
        new = upload(session.queue, self.read())
        old.region.move_to(new.buffer)
        old.region.events.clear()
        old.region.address_in(session)
        self._session, self.current = session, Place.of(new.buffer)
        for target in self.targets:
            target.place(session)


class Variable:
    """A `__device__` or `__constant__` variable. It can also be passed for a pointer."""

    def __init__(self, declared: DeclaredVariable, storage: Storage) -> None:
        self._declared = declared
        self._storage = storage
        self._held: list[object] = []

    @property
    def dtype(self) -> DType:
        """The dtype of the variable, or of its elements."""
        return self._declared.type.dtype.base

    @property
    def shape(self) -> tuple[int, ...]:
        """The dimensions of an array, or `()`."""
        return self._declared.type.dtype.shape

    @property
    def nbytes(self) -> int:
        """The size in bytes."""
        return self._storage.variable.size

    def get(self) -> Any:
        """A NumPy copy of the value, once the kernels that use it have finished."""
        sessions.refuse_capture(None, "reading a variable")
        return np.frombuffer(self._storage.read(), self.dtype).reshape(self.shape)[()]

    def set(self, value: object) -> None:
        """Writes the value, checked like an argument. A pointer takes a device array."""
        label = f"variable '{self._declared.name}'"
        sessions.refuse_capture(None, "writing a variable")
        if self._declared.is_const:
            raise ArgumentError(f"{label} is const")
        cuda_type, value = _as_copied(self._declared.type, value)
        packer = Packer(cuda_type.size)
        packer.put(cuda_type, value, 0, label)
        for slot in packer.slots:
            address = self._address(slot)
            packer.data[slot.offset : slot.offset + 8] = address.to_bytes(8, "little")
        self._storage.write(packer.data)
        self._held = [*packer.objects, *(slot.value for slot in packer.slots)]

    def _address(self, slot: PointerSlot) -> int:
        if not isinstance(slot.value, Array):
            raise ArgumentError(
                f"{slot.label} keeps its pointer after this call, so it takes an array from "
                f"coclpy.to_device; got {describe(slot.value)}"
            )
        check_array(slot, slot.value, lenient=False)
        return address_of(slot.value)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        return np.asarray(self.get(), dtype)

    def __repr__(self) -> str:
        return f"<coclpy variable {self._declared.type.name} {self._declared.name}>"


def _as_copied(cuda_type: CudaType, value: Any) -> tuple[CudaType, object]:
    """Lets a NumPy array of any shape fill the start of an array, as a copy to the symbol does."""
    element = innermost(cuda_type)
    if isinstance(cuda_type, FixedArray) and isinstance(value, np.ndarray) and value.ndim:
        is_elementwise = isinstance(element, Scalar) or value.dtype.names is not None
        if is_elementwise and value.size * element.size <= cuda_type.size:
            return FixedArray(element, value.size), value.ravel()
    return cuda_type, value


def address_of(array: Array) -> int:
    """The address of a device array as kernels see it, to store in a table or a struct's dtype.

    It is valid while the array lives.
    """
    if not isinstance(array, Array) or isinstance(array.base_data, cl.SVMPointer):
        raise ArgumentError(f"address_of takes a pyopencl array on a buffer; got {describe(array)}")
    place = device_place(array, {})
    return place.publish(sessions.session_of(sessions.queue_of(array))) if place else 0
