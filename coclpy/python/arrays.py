"""Checks the arrays that are given for pointers, and brings those on the host to the device."""

from __future__ import annotations

import functools
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np
import pyopencl as cl
from pyopencl.array import Array

from coclpy.python.cuda_types import DType, Scalar, innermost, leaves, same_layout, uniform_part
from coclpy.python.errors import ArgumentError
from coclpy.python.memory import Place, upload
from coclpy.python.packing import PointerSlot, describe, refuse_mask

HostArray = np.ndarray[Any, Any]


def as_host_array(value: Any, label: str) -> HostArray:
    """A NumPy view, never a copy, of a tensor or of anything else that exports its memory."""
    if isinstance(value, np.ndarray):
        refuse_mask(value, label)
        return value
    if hasattr(value, "__dlpack__"):
        try:
            return np.from_dlpack(value)
        except (BufferError, RuntimeError, TypeError, ValueError) as error:
            raise ArgumentError(
                f"{label} takes only a tensor that NumPy can view on the CPU: {error}"
            ) from error
    if not isinstance(value, np.generic):
        try:
            return np.asarray(memoryview(value))
        except TypeError:
            pass
    raise ArgumentError(f"{label} takes an array; got {describe(value)}")


def check_array(slot: PointerSlot, array: Array | HostArray, *, lenient: bool) -> None:
    """Refuses an array that the kernel would misread.

    `lenient` allows what CuPy and PyCUDA programs rely on: Fortran order, and either signedness.
    """
    if not (array.flags.c_contiguous or (lenient and array.flags.f_contiguous) or not array.size):
        advice = "its transpose for column-major memory, or " if array.flags.f_contiguous else ""
        raise ArgumentError(
            f"{slot.label} takes a C-contiguous array, since a kernel sees no strides; "
            f"pass {advice}a contiguous copy"
        )
    if array.dtype.hasobject:
        raise ArgumentError(f"{slot.label} cannot take an array of Python objects")
    if slot.type.target is None:
        return
    element = innermost(slot.type.target)
    if isinstance(element, Scalar) and element.kind == "B" and array.dtype.name == "bfloat16":
        return
    if not _suits(array.dtype, element.dtype, lenient):
        raise ArgumentError(
            f"{slot.label} takes an array of {element.dtype} ({slot.type.name}); "
            f"got {array.dtype}. Convert it with astype, or reinterpret it with view"
        )
    if array.nbytes % (element.size or 1):
        raise ArgumentError(
            f"{slot.label}: {array.size} values of {array.dtype} do not make up "
            f"whole values of {element.name}"
        )


@functools.lru_cache(maxsize=1024)
def _suits(given: DType, wanted: DType, lenient: bool) -> bool:
    if same_layout(given, wanted):
        return True
    if wanted.kind in "iu" and given.itemsize == wanted.itemsize == 1:
        return True
    if wanted.kind in "iu" and wanted.itemsize == 1 and given.kind == "S":
        return True
    if lenient and wanted.kind in "iu" and given.kind in "iu":
        return given.itemsize == wanted.itemsize and given.isnative
    # Plain numbers may stand for vectors of them, as floats do for float4.
    part = uniform_part(wanted)
    if given.names is not None or part is None or not (wanted.names or lenient):
        return False
    return all(leaf.dtype == part for leaf in leaves(given))


def check_place(slot: PointerSlot, place: Place, context: int) -> None:
    """Refuses device memory that this launch cannot use as `slot`."""
    if place.region.context != context:
        raise ArgumentError(
            f"{slot.label} belongs to another OpenCL context than the launch's stream; name a "
            "stream of its context, or copy it with coclpy.to_device(array, stream)"
        )
    if not slot.type.is_const and place.is_read_only:
        raise _read_only(slot)
    if slot.type.target and place.offset % slot.type.target.align:
        raise ArgumentError(
            f"{slot.label} starts {place.offset} bytes into its memory, "
            f"but {slot.type.target.name} needs a multiple of {slot.type.target.align}"
        )


def _read_only(slot: PointerSlot) -> ArgumentError:
    return ArgumentError(
        f"{slot.label} is a {slot.type.name}, which the kernel may write, but the array is "
        "read-only; pass a writable one, or declare the pointer const"
    )


def device_place(value: Any, svm_buffers: dict[int, cl.Buffer]) -> Place | None:
    """Where a pyopencl array or buffer starts, or None if it is empty."""
    if not isinstance(value, Array):
        return Place.of(value)
    buffer = value.base_data
    if isinstance(buffer, cl.SVMPointer):
        assert value.context is not None
        if buffer.svm_ptr not in svm_buffers:
            svm_buffers[buffer.svm_ptr] = buffer.as_buffer(value.context)
        buffer = svm_buffers[buffer.svm_ptr]
    return None if buffer is None else Place.of(buffer, value.offset, value.events)


class _Span(NamedTuple):
    """The host addresses of an array."""

    start: int
    end: int
    slot: PointerSlot


class Staging:
    """Device copies of host arrays. Arrays that overlap share one, and so still overlap."""

    def __init__(self, queue: cl.CommandQueue, arrays: list[tuple[PointerSlot, HostArray]]) -> None:
        self._arrays = arrays
        self.places: dict[int, Place] = {}
        """By the offset of the slot."""
        self._outputs: list[tuple[int, int, Place]] = []
        spans = []
        for slot, array in arrays:
            if not (array.flags.writeable or slot.type.is_const):
                raise _read_only(slot)
            start = array.__array_interface__["data"][0]
            spans.append(_Span(start, start + array.nbytes, slot))
        for group in _overlapping(spans):
            self._upload(queue, group)

    def _upload(self, queue: cl.CommandQueue, group: list[_Span]) -> None:
        start, end = group[0].start, max(span.end for span in group)
        whole = upload(queue, _host_bytes(start, end))
        for span in group:
            self.places[span.slot.offset] = whole._replace(offset=span.start - start)
        written = [span for span in group if not span.slot.type.is_const and span.end > span.start]
        for part in _overlapping(written):
            place = self.places[part[0].slot.offset]
            self._outputs.append((part[0].start, max(span.end for span in part), place))

    def download(self, queue: cl.CommandQueue) -> None:
        """Copies back whatever the finished kernel could write."""
        for start, end, place in self._outputs:
            cl.enqueue_copy(queue, _host_bytes(start, end), place.buffer, src_offset=place.offset)


def _overlapping(spans: list[_Span]) -> list[list[_Span]]:
    groups: list[list[_Span]] = []
    end = 0
    for span in sorted(spans, key=lambda span: span.start):
        if span.start >= end:
            groups.append([])
        groups[-1].append(span)
        end = max(end, span.end)
    return groups


def _host_bytes(start: int, end: int) -> HostArray:
    """Memory that may span several arrays, so that no one of them can export it."""
    return host_view(start, (end - start,), np.dtype(np.uint8))


def host_view(
    address: int, shape: tuple[int, ...], dtype: DType, strides: tuple[int, ...] | None = None
) -> HostArray:
    """A NumPy array at an address."""
    layout = {"shape": shape, "strides": strides, "typestr": f"|V{dtype.itemsize}"}
    exported = SimpleNamespace(__array_interface__={"data": (address, False), **layout})
    return np.asarray(exported).view(dtype)


def span_of(array: Array) -> tuple[int, int]:
    """The offset and the count of the bytes in its buffer that an array's elements lie among."""
    if not array.size:
        return 0, 0
    reach = [(n - 1) * step for n, step in zip(array.shape, array.strides, strict=True)]
    start = array.offset + sum(step for step in reach if step < 0)
    return start, sum(map(abs, reach)) + array.dtype.itemsize
