"""Device arrays whose operations mean what NumPy's do.

pyopencl's own ignore strides and order, take masks for indices, and round differently.
"""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

import numpy as np
import pyopencl as cl
from numpy.lib.mixins import NDArrayOperatorsMixin
from numpy.typing import DTypeLike
from pyopencl.array import Array

from coclpy.python import array_kernels, sessions
from coclpy.python.arrays import HostArray, as_host_array, host_view, span_of
from coclpy.python.configuration import as_stream
from coclpy.python.errors import ArgumentError
from coclpy.python.memory import new_buffer

Queue = cl.CommandQueue | None
Shape = int | tuple[int, ...]

# NumPy works out each view on an array at this address, which it never reads.
_NOWHERE = 1 << 60
_BASIC_INDICES = (int, np.integer, slice, type(None), type(...))


class DeviceArray(NDArrayOperatorsMixin, Array):
    """A pyopencl array with NumPy's views, broadcasting, types and masks.

    Copies and plain arithmetic run on the device. NumPy does the rest, on a copy.
    """

    def __init__(self, *arguments: Any, **settings: Any) -> None:
        super().__init__(*arguments, **settings)
        # pyopencl gives a new array the gaps of the view that it is modelled on, but no room.
        if settings.get("data") is None and not (
            self.flags.c_contiguous or self.flags.f_contiguous
        ):
            self.strides, self._flags = host_view(_NOWHERE, self.shape, self.dtype).strides, None

    @functools.cached_property
    def flags(self) -> Any:
        """`forc` leaves out Fortran order, so that pyopencl's kernels refuse to mix the two."""
        flags = super().flags
        flags.forc = flags.c_contiguous
        return flags

    def _viewed(self, change: Callable[[HostArray], HostArray]) -> DeviceArray:
        seen = change(host_view(_NOWHERE, self.shape, self.dtype, self.strides))
        offset = self.offset + (seen.ctypes.data - _NOWHERE if seen.size else 0)
        return self._new_with_changes(self.base_data, offset, seen.shape, seen.dtype, seen.strides)

    def __getitem__(self, index: Any) -> DeviceArray:
        if isinstance(index, str):
            return self._viewed(lambda array: array[index])
        if not _is_basic(index):
            return to_device(self.get()[_on_host(index)], sessions.queue_for(self))
        entries = index if isinstance(index, tuple) else (index,)
        # With an ellipsis, even one element is a view.
        return self._viewed(lambda array: array[entries if ... in entries else (*entries, ...)])

    def view(self, dtype: DTypeLike | None = None) -> DeviceArray:
        """The same bytes as another dtype."""
        return self._viewed(lambda array: array.view(self.dtype if dtype is None else dtype))

    def squeeze(self, axis: Shape | None = None) -> DeviceArray:
        """A view without the axes of length 1."""
        return self._viewed(lambda array: array.squeeze(axis))

    def transpose(self, *axes: Any) -> DeviceArray:
        """A view with the axes reversed, or in the order given."""
        return self._viewed(lambda array: array.transpose(*axes))

    def reshape(self, *shape: Any, order: str = "C") -> Any:
        """A view with another shape, or a copy if no view has it."""
        wanted = np.broadcast_to(False, self.shape).reshape(*shape).shape
        if order == "F":
            return self.T.reshape(wanted[::-1]).T
        if order != "C":
            raise ArgumentError(f"the order must be 'C' or 'F'; got {order!r}")
        try:
            return super().reshape(wanted)  # type: ignore[no-untyped-call]
        except ValueError:
            return self._like(self.dtype, "C").assign(self).reshape(wanted)

    def reverse(self, queue: Queue = None) -> DeviceArray:
        """A copy with the elements in the opposite order."""
        return self[(slice(None, None, -1),) * self.ndim].copy(queue)

    @property
    def real(self) -> DeviceArray:
        """A view of the real parts."""
        return self._viewed(np.real)

    @property
    def imag(self) -> DeviceArray:
        """A view of the imaginary parts, or zeros."""
        is_complex = self.dtype.kind == "c"
        return self._viewed(np.imag) if is_complex else self._like(self.dtype).fill(0)

    def conj(self) -> Any:
        """The complex conjugates."""
        return np.conjugate(self) if self.dtype.kind == "c" else self

    conjugate = conj

    def _like(self, dtype: DTypeLike, order: str = "", queue: Queue = None) -> DeviceArray:
        order = order or ("F" if self.flags.f_contiguous and not self.flags.c_contiguous else "C")
        return _new_array(sessions.queue_for(self, queue), self.shape, dtype, order)

    def copy(self, queue: Any = None) -> DeviceArray:
        """A contiguous copy."""
        return self.astype(self.dtype, queue)

    def astype(self, dtype: DTypeLike, queue: Queue = None) -> DeviceArray:
        """A contiguous copy, converted as NumPy converts."""
        return self._like(np.empty(0, self.dtype).astype(dtype).dtype, queue=queue).assign(self)

    def get(self, queue: Queue = None, ary: HostArray | None = None) -> HostArray:
        """A NumPy copy, in `ary` if that is given, once the work that uses the array has ended."""
        sessions.refuse_capture(sessions.queue_for(self, queue), "reading a device array")
        start, size = span_of(self)
        data = np.empty(size, np.uint8)
        if size:
            queue, after = sessions.queue_for(self, queue), list(self.events)
            memory: Any = self.base_data
            cl.enqueue_copy(queue, data, memory, src_offset=start, wait_for=after)
        found = np.ndarray(self.shape, self.dtype, data, size and self.offset - start, self.strides)
        if ary is None:
            return found if found.flags.forc else found.copy()
        np.copyto(ary, found.reshape(ary.shape), "equiv")
        return ary

    def get_async(self, queue: Queue = None, ary: HostArray | None = None) -> Any:
        """`get`, and an event for it."""
        sessions.refuse_capture(sessions.queue_for(self, queue), "reading a device array")
        if ary is None and self.flags.c_contiguous:
            return super().get_async(sessions.queue_for(self, queue))
        return self.get(queue, ary), cl.enqueue_marker(sessions.queue_for(self, queue))

    def map_to_host(self, *arguments: Any, **settings: Any) -> Any:
        """A NumPy array over the same memory."""
        if not (self.flags.c_contiguous or self.flags.f_contiguous):
            raise ArgumentError("only a contiguous array can be mapped; use get and set")
        return super().map_to_host(*arguments, **settings)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> HostArray:
        if copy is False:
            raise ArgumentError("NumPy cannot view a device array without a copy")
        return np.asarray(self.get(), dtype)

    def __bool__(self) -> bool:
        return bool(self.get())

    def set(self, ary: Any, queue: Queue = None, async_: bool = False) -> None:
        """Copies in an array of the same dtype and size."""
        source = as_host_array(ary, "set")
        if source.size != self.size or not np.can_cast(source.dtype, self.dtype, "equiv"):
            raise ArgumentError(
                f"set takes {self.size} values of {self.dtype}; got {source.size} of {source.dtype}"
            )
        self.assign(source.reshape(self.shape), queue)

    def fill(self, value: object, queue: Queue = None, wait_for: Any = None) -> DeviceArray:
        """Sets every element."""
        self.events += wait_for or ()
        return self.assign(value, queue)

    def setitem(
        self, subscript: Any, value: Any, queue: Queue = None, wait_for: Any = None
    ) -> None:
        """What `array[subscript] = value` does."""
        self.events += wait_for or ()
        if isinstance(subscript, str) or _is_basic(subscript):
            self[subscript].assign(value, queue)
        else:
            changed = self.get(queue)
            changed[_on_host(subscript)] = _on_host(value)
            self.assign(changed, queue)

    def assign(self, value: Any, queue: Queue = None) -> DeviceArray:
        """Sets the elements to `value`, broadcast and converted, and returns the array."""
        queue = sessions.queue_for(self, queue)
        is_here = isinstance(value, Array) and value.context == self.context
        if is_here and array_kernels.assign(self, value, queue):
            return self
        source = np.asarray(_on_host(value), self.dtype)
        if source.shape == self.shape and (self.flags.c_contiguous or self.flags.f_contiguous):
            self._write(source, queue)
        elif not (source.ndim == 0 and array_kernels.assign(self, source[()], queue)):
            array_kernels.assign(self, to_device(source, queue), queue)
        return self

    def _write(self, source: HostArray, queue: cl.CommandQueue) -> None:
        sessions.refuse_capture(queue, "a copy from the host")
        if self.nbytes:
            data = source.ravel("C" if self.flags.c_contiguous else "F").view(np.uint8)
            after = list(self.events)
            memory: Any = self.base_data
            done = cl.enqueue_copy(queue, memory, data, dst_offset=self.offset, wait_for=after)
            self.events[:] = [done]

    def __array_ufunc__(self, ufunc: Any, method: str, *inputs: Any, **settings: Any) -> Any:
        queue = sessions.queue_for(self)
        outputs = settings.get("out", ())
        if method == "__call__" and not settings.keys() - {"out"}:
            allocate = functools.partial(empty, stream=queue)
            result = array_kernels.apply(ufunc, inputs, outputs, allocate, queue)
            if result is not None:
                return result
        copies = _on_host(inputs)
        settings = {name: _on_host(value) for name, value in settings.items()}
        result = getattr(ufunc, method)(*copies, **settings)
        written = (inputs[:1], copies) if method == "at" else (outputs, settings.get("out", ()))
        for array, copy in zip(*written, strict=False):
            if isinstance(array, Array):
                adopted(array).assign(copy)
        if result is None:
            return None
        results = result if isinstance(result, tuple) else (result,)
        found = [
            to_device(np.asarray(each), queue) if given is None else given
            for each, given in zip(results, outputs or [None] * len(results), strict=True)
        ]
        return found[0] if len(found) == 1 else tuple(found)

    def mul_add(self, selffac: Any, other: Any, otherfac: Any, queue: Queue = None) -> Any:
        """`selffac * self + otherfac * other`."""
        return selffac * self + otherfac * (adopted(other) if isinstance(other, Array) else other)

    def any(  # type: ignore[override]
        self, axis: Any = None, *, queue: Queue = None, wait_for: Any = None, **rest: Any
    ) -> Any:
        """Whether any element is true."""
        self.events += wait_for or ()
        return np.logical_or.reduce(self, axis, **rest)

    def all(  # type: ignore[override]
        self, axis: Any = None, *, queue: Queue = None, wait_for: Any = None, **rest: Any
    ) -> Any:
        """Whether every element is true."""
        self.events += wait_for or ()
        return np.logical_and.reduce(self, axis, **rest)


def _is_basic(index: Any) -> bool:
    """Whether NumPy answers the index with a view."""
    entries = index if isinstance(index, tuple) else (index,)
    return all(isinstance(each, _BASIC_INDICES) and not isinstance(each, bool) for each in entries)


def _on_host(value: Any) -> Any:
    if isinstance(value, tuple):
        return tuple(map(_on_host, value))
    if isinstance(value, np.ndarray):
        return as_host_array(value, "a device array")
    return adopted(value).get() if isinstance(value, Array) else value


def adopted(array: Array) -> DeviceArray:
    """A `DeviceArray` over the memory of any pyopencl array."""
    if isinstance(array, DeviceArray):
        return array
    return DeviceArray(
        array.queue or array.context,
        array.shape,
        array.dtype,
        allocator=array.allocator,
        data=array.base_data,
        offset=array.offset,
        strides=array.strides,
        events=array.events,
    )


def _new_array(queue: cl.CommandQueue, shape: Shape, dtype: DTypeLike, order: str) -> DeviceArray:
    # An element that is itself an array adds its axes, as in NumPy.
    element = np.dtype(dtype)
    if element.hasobject:
        raise ArgumentError("a device array cannot hold Python objects")
    axes = (*(shape if np.iterable(shape) else (shape,)), *element.shape)
    return DeviceArray(
        queue, axes, element.base, order, functools.partial(new_buffer, queue.context)
    )


def empty(shape: Shape, dtype: DTypeLike, stream: Queue = None) -> DeviceArray:
    """An uninitialised array on the device."""
    return _new_array(sessions.chosen_queue(as_stream(stream)), shape, dtype, "C")


def zeros(shape: Shape, dtype: DTypeLike, stream: Queue = None) -> DeviceArray:
    """An array of zeros on the device."""
    array = empty(shape, dtype, stream)
    if sessions.is_capturing(array.queue):
        return array.fill(np.zeros((), array.dtype))
    array._zero_fill()
    return array


def to_device(array: Any, stream: Queue = None) -> DeviceArray:
    """A device array that holds a copy of a NumPy array or CPU tensor. `.get()` reads it back."""
    queue = sessions.chosen_queue(as_stream(stream))
    if isinstance(array, Array) and array.context == queue.context:
        return adopted(array)
    is_plain = isinstance(array, list | tuple | np.generic | Array)
    host = np.asarray(_on_host(array)) if is_plain else as_host_array(array, "to_device")
    order = "F" if np.isfortran(host) else "C"
    return _new_array(queue, host.shape, host.dtype, order).assign(host, queue)
