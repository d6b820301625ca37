"""Repeats a launch on other device arrays and values of the same kinds, at little cost.

A replay decides nothing and explains nothing. At the first thing that it does not expect it gives
up, and `launch` does the work or raises the error.
"""

from __future__ import annotations

import struct
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
import pyopencl as cl
from pyopencl.array import Array

from coclpy.manifest import ArgumentKind, KernelArgument
from coclpy.python import sessions
from coclpy.python.arguments import ADDRESS, Arguments
from coclpy.python.cuda_types import CudaType, DType, Pointer, Scalar, holds_pointers
from coclpy.python.errors import ArgumentError
from coclpy.python.launch import recorder
from coclpy.python.packing import Packer

_BOOLEANS: frozenset[type] = frozenset({bool, np.bool_})
_INTEGERS: frozenset[type] = frozenset(
    {int, bool, *(np.dtype(code).type for code in np.typecodes["AllInteger"])}
)
_REALS: frozenset[type] = _INTEGERS | {float, np.float16, np.float32, np.float64}
_NUMBERS: dict[tuple[str, int], tuple[frozenset[type], struct.Struct]] = {
    (kind, struct.calcsize(f"<{letter}")): (types, struct.Struct(f"<{letter}"))
    for kind, letters, types in (
        ("b", "?", _BOOLEANS),
        ("i", "bhiq", _INTEGERS),
        ("u", "BHIQ", _INTEGERS),
        ("f", "efd", _REALS),
    )
    for letter in letters
}
_OUT_OF_ORDER = cl.command_queue_properties.OUT_OF_ORDER_EXEC_MODE_ENABLE


class _Value(NamedTuple):
    position: int
    types: frozenset[type] | None
    """None where `pack` checks for itself."""
    pack: Callable[[Any], bytes]
    cell: int
    """0 for a parameter that the kernel ignores, which is checked all the same."""


class _Array(NamedTuple):
    position: int
    dtype: DType
    element_size: int
    align: int
    is_written: bool
    buffer_cell: int
    address_cell: int
    """0 without slabs."""
    range_cell: int


def record(arguments: Arguments, given: Sequence[Any]) -> Replay | None:
    """A replay of the launch that ran on `given`, if it was simple enough."""
    compiled, _, binding, *_ = arguments.call
    if (
        compiled.shares_addresses
        or binding.must_wait
        or arguments.plan.scratch_bytes
        or ArgumentKind.REPORT in compiled.argument_kinds
    ):
        return None
    if slabs := arguments.slabs:
        has_one_each = len(slabs.arguments) == len([*filter(None, arguments.places)])
        if compiled.kernel.takes_addresses or not has_one_each:
            return None
    replay = Replay(arguments)
    types = [parameter._layout for parameter in compiled.signature.parameters]
    added = (replay.add(arguments, n, types[n], value) for n, value in enumerate(given))
    return replay if all(added) else None


def _packer(cuda_type: CudaType) -> tuple[frozenset[type] | None, Callable[[Any], bytes]]:
    if isinstance(cuda_type, Scalar) and (cuda_type.kind, cuda_type.size) in _NUMBERS:
        types, layout = _NUMBERS[cuda_type.kind, cuda_type.size]
        return types, layout.pack

    def pack(value: object) -> bytes:
        packer = Packer(cuda_type.size)
        packer.put(cuda_type, value, 0, "")
        return bytes(packer.data)

    return None, pack


class Replay:
    """Holds OpenCL arguments as pyopencl takes them in bulk: in lists of index, value, index...

    A cell is a value's place in its list. No array of the recorded launch is kept alive.
    """

    def __init__(self, arguments: Arguments) -> None:
        compiled, configuration, _, session, queue = arguments.call
        self._objects: list[Any] = []
        self._bytes: list[Any] = []
        self._cells: list[int] = []
        for index, value in enumerate(arguments.values(0)):
            values = self._bytes if isinstance(value, bytes) else self._objects
            values += (index, value)
            self._cells.append(len(values) - 1)
        self._count = len(compiled.signature.parameters)
        self._values: list[_Value] = []
        self._arrays: list[_Array] = []
        self._nulls: list[int] = []
        kinds = (ArgumentKind.VARIABLE, ArgumentKind.HEAP, ArgumentKind.LOCKS)
        self._hidden = [place for kind in kinds for place in arguments.places_of(kind)]
        self._are_distinct = arguments.are_distinct
        self._session = session
        self._queue = queue
        self._stream = configuration.stream
        self._is_in_order = not queue.properties & _OUT_OF_ORDER
        self._kernel = arguments.built.kernel
        self._sizes = arguments.plan.global_size(configuration.grid), arguments.plan.local_size
        self._last: list[cl.Event] = []

    def add(self, arguments: Arguments, position: int, cuda_type: CudaType, value: Any) -> bool:
        """Notes how to pass one parameter. False if a replay cannot."""
        is_pointer = isinstance(cuda_type, Pointer)
        wanted = KernelArgument(
            ArgumentKind.POINTER if is_pointer else ArgumentKind.VALUE, position
        )
        listed = arguments.plan.form.arguments
        index = listed.index(wanted) if wanted in listed else None
        if not holds_pointers(cuda_type):
            cell = 0 if index is None else self._cells[index]
            self._values.append(_Value(position, *_packer(cuda_type), cell))
        elif is_pointer and value is None:
            self._nulls.append(position)
        elif isinstance(cuda_type, Pointer) and isinstance(value, Array) and value.size:
            if index is None:
                return False
            target = cuda_type.target
            sizes = (target.size or 1, target.align) if target else (1, 1)
            cells = self._array_cells(arguments, index, value)
            self._objects[cells[0]] = None
            self._arrays.append(
                _Array(position, value.dtype, *sizes, not cuda_type.is_const, *cells)
            )
        else:
            return False
        return True

    def _array_cells(self, arguments: Arguments, index: int, array: Array) -> tuple[int, int, int]:
        if not arguments.slabs:
            return self._cells[index], 0, 0
        slab = [buffer for buffer, _ in arguments.slabs.arguments].index(array.base_data)
        first = len(arguments.places) + 2 * slab
        return self._cells[first], self._cells[index], self._cells[first + 1]

    def run(self, given: Sequence[Any]) -> bool:
        """Launches and returns True, or does nothing."""
        if len(given) != self._count:
            return False
        objects, values = self._objects.copy(), self._bytes.copy()
        try:
            for position, types, pack, cell in self._values:
                if types and type(given[position]) not in types:
                    return False
                packed = pack(given[position])
                if cell:
                    values[cell] = packed
            event_lists = self._put_arrays(given, objects, values)
        except (ArgumentError, AttributeError, OverflowError, struct.error):
            return False
        if event_lists is None or not self._goes_to_same_queue(given):
            return False
        self._enqueue(objects, values, event_lists)
        return True

    def _put_arrays(
        self, given: Sequence[Any], objects: list[Any], values: list[Any]
    ) -> list[list[cl.Event]] | None:
        """Gives the event lists of all the memory that the kernel uses."""
        roots, event_lists = set(), []
        for position, dtype, size, align, is_written, cell, address, extent in self._arrays:
            array = given[position]
            buffer = objects[cell] = array.base_data
            region = buffer.coclpy_region
            if (
                array.dtype != dtype
                or array.nbytes % size
                or not array.flags.c_contiguous
                or region.context != self._session.context_id
                or (is_written and region.is_read_only)
                or (array.offset % align if address else array.offset)
            ):
                return None
            if address:
                values[address] = ADDRESS.pack((region.address or region.start()) + array.offset)
                values[extent] = region.slab_range
            roots.add(region.root)
            event_lists.append(array.events)
        for position in self._nulls:
            if given[position] is not None:
                return None
        for place in self._hidden:
            if place.events is not place.region.events:
                return None  # A variable has moved to another context.
            event_lists.append(place.events)
        return event_lists if self._are_distinct == (len(roots) == len(self._arrays)) else None

    def _goes_to_same_queue(self, given: Sequence[Any]) -> bool:
        if named := sessions.named_stream(self._stream):
            return named is self._queue
        queue = given[self._arrays[0].position].queue if self._arrays else sessions.default_stream()
        return queue is self._queue

    def _enqueue(
        self, objects: list[Any], values: list[Any], event_lists: list[list[cl.Event]]
    ) -> None:
        kernel, queue = self._kernel, self._queue
        with self._session.launch_lock:
            after: list[cl.Event] = []
            for events in event_lists:
                if events != self._last:
                    after += events
            kernel._set_arg_multi(tuple(objects))
            kernel._set_arg_buf_multi(tuple(values))
            done = [cl.enqueue_nd_range_kernel(queue, kernel, *self._sizes, None, after or None)]
            for events in event_lists:
                events[:] = done
            if self._is_in_order:
                self._last = done
        queue.flush()
        if recorder.events is not None:
            recorder.events += done
