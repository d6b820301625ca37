"""Turns Python values into the bytes of C++ values, and refuses those that do not fit."""

from __future__ import annotations

import dataclasses
import numbers
import struct
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from coclpy.python.cuda_types import (
    CudaType,
    FixedArray,
    Member,
    Pointer,
    Scalar,
    Struct,
    holds_pointers,
    same_layout,
    uniform_part,
)
from coclpy.python.errors import ArgumentError

_FLOAT_FORMATS = {2: "e", 4: "f", 8: "d"}


class PointerSlot(NamedTuple):
    """Eight bytes at `offset` that await the address of `value`."""

    offset: int
    type: Pointer
    value: object
    label: str


class DeviceObject:
    """Something of the runtime's that a kernel takes as the number `ptr`, such as a texture."""

    ptr: int
    _session: object


def describe(value: object) -> str:
    """A few words on what a value is, for an error."""
    if hasattr(value, "dtype") and getattr(value, "shape", ()) != ():
        return f"an array of {value.dtype}"
    if isinstance(value, numbers.Number):
        return f"the {type(value).__name__} {value}"
    return "None" if value is None else f"a {type(value).__name__}"


def refuse_mask(array: object, label: str) -> None:
    """A kernel would compute with the values that a masked array hides."""
    if type(array) is not np.ndarray and isinstance(array, np.ma.MaskedArray):
        raise ArgumentError(f"{label} cannot see a masked array's mask; pass its filled(value)")


class Packer:
    """Fills `data`. Arrays have no address yet, so they are left in `slots`."""

    def __init__(self, size: int) -> None:
        self.data = bytearray(size)
        self.slots: list[PointerSlot] = []
        self.objects: list[DeviceObject] = []

    def put(self, cuda_type: CudaType, value: Any, offset: int, label: str) -> None:
        """Writes `value` as a `cuda_type`. `label` names it in errors."""
        if isinstance(cuda_type, Pointer):
            if value is not None:
                self.slots.append(PointerSlot(offset, cuda_type, value, label))
            return
        if isinstance(value, np.ndarray):
            refuse_mask(value, label)
            value = value[()]
        if isinstance(value, DeviceObject) and cuda_type.dtype == np.uint64:
            self.objects.append(value)
            value = value.ptr
        if isinstance(cuda_type, Scalar):
            self._write(offset, _scalar_bytes(cuda_type, value, label))
        elif isinstance(cuda_type, FixedArray):
            self._put_array(cuda_type, value, offset, label)
        else:
            self._put_struct(cuda_type, value, offset, label)

    def _write(self, offset: int, data: bytes) -> None:
        self.data[offset : offset + len(data)] = data

    def _put_array(self, array: FixedArray, value: Any, offset: int, label: str) -> None:
        if isinstance(value, np.ndarray):
            is_whole = value.nbytes == array.size and same_layout(value.dtype, array.dtype.base)
            if is_whole and value.shape in (array.dtype.shape, (value.size,)):
                self._write(offset, value.tobytes())
                return
        if isinstance(value, bytes) and array.element.size == 1 and len(value) <= array.count:
            self._write(offset, value)
            return
        for index, item in enumerate(_items(value, array.count, array.name, label)):
            self.put(array.element, item, offset + index * array.element.size, f"{label}[{index}]")

    def _put_struct(self, record: Struct, value: Any, offset: int, label: str) -> None:
        if isinstance(value, np.void | np.ndarray) and value.dtype.names is not None:
            if value.size != 1 or not same_layout(value.dtype, record.dtype):
                raise ArgumentError(
                    f"{label} takes one {record.name}, whose dtype is {record.dtype}; "
                    f"got {value.size} of {value.dtype}"
                )
            self._write(offset, value.tobytes())
            return
        for member, item in _member_values(record, value, label):
            place, name = offset + member.offset, f"{label}.{member.name}"
            if member.width:
                self._put_bits(member, item, place, name)
            else:
                self.put(member.type, item, place, name)

    def _put_bits(self, member: Member, value: object, offset: int, label: str) -> None:
        assert isinstance(member.type, Scalar)
        number = _integer(member.type, member.width, value, label)
        size = (member.shift + member.width + 7) // 8
        word = int.from_bytes(self.data[offset : offset + size], "little")
        word |= number % (1 << member.width) << member.shift
        self._write(offset, word.to_bytes(size, "little"))


def _member_values(record: Struct, value: Any, label: str) -> list[tuple[Member, object]]:
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        value = {item.name: getattr(value, item.name) for item in dataclasses.fields(value)}
    elif isinstance(value, tuple) and hasattr(value, "_asdict"):
        value = value._asdict()
    elif isinstance(value, complex | np.complexfloating) and _is_float_pair(record):
        value = (value.real, value.imag)
    if not isinstance(value, Mapping):
        if any(member.in_union for member in record.members):
            raise ArgumentError(f"{label} holds a union, so give it as a dict of its members")
        items = _items(value, len(record.members), record.name, label)
        return list(zip(record.members, items, strict=True))
    names = [member.name for member in record.members]
    for name in value:
        if name not in names:
            raise ArgumentError(f"{label} has no member {name!r}; it has {', '.join(names)}")
    for member in record.members:
        if member.name not in value and not member.in_union:
            raise ArgumentError(f"{label} needs a value for its member {member.name!r}")
    return [(member, value[member.name]) for member in record.members if member.name in value]


def _is_float_pair(record: Struct) -> bool:
    part = None if holds_pointers(record) else uniform_part(record.dtype)
    return part is not None and part.kind == "f" and len(record.members) == 2


def _items(value: object, count: int, type_name: str, label: str) -> list[object]:
    if not isinstance(value, tuple | list | np.ndarray):
        raise ArgumentError(
            f"{label} takes a {type_name}, such as a tuple of {count} values; got {describe(value)}"
        )
    if len(value) != count:
        raise ArgumentError(f"{label} takes the {count} values of a {type_name}; got {len(value)}")
    return list(value)


def _scalar_bytes(scalar: Scalar, value: Any, label: str) -> bytes:
    if scalar.kind in "biu":
        number = _integer(scalar, 1 if scalar.kind == "b" else scalar.size * 8, value, label)
        return number.to_bytes(scalar.size, "little", signed=number < 0)
    wanted = numbers.Complex if scalar.kind == "c" else numbers.Real
    is_number = isinstance(value, wanted | np.bool_)
    if not is_number:
        raise ArgumentError(f"{label} takes a {scalar.name}; got {describe(value)}")
    try:
        if scalar.kind == "c":
            parts = complex(value)
            return struct.pack(f"<2{_FLOAT_FORMATS[scalar.size // 2]}", parts.real, parts.imag)
        if scalar.kind == "B":
            return _bfloat16_bytes(float(value))
        return struct.pack(f"<{_FLOAT_FORMATS[scalar.size]}", float(value))
    except OverflowError:
        raise ArgumentError(f"{label}: {value} does not fit in a {scalar.name}") from None


def _integer(scalar: Scalar, bits: int, value: object, label: str) -> int:
    if not isinstance(value, int | np.integer | np.bool_):
        raise ArgumentError(f"{label} takes an integer ({scalar.name}); got {describe(value)}")
    number = int(value)
    lowest = -(1 << bits - 1) if scalar.kind == "i" else 0
    highest = lowest + (1 << bits) - 1
    if not lowest <= number <= highest:
        raise ArgumentError(
            f"{label}: {number} does not fit in {scalar.name}, which holds {lowest} to {highest}"
        )
    return number


def _bfloat16_bytes(value: float) -> bytes:
    """The upper half of a float, rounded to nearest even."""
    if value != value:
        return b"\xff\x7f"
    (bits,) = struct.unpack("<I", struct.pack("<f", value))
    rounded = (bits + 0x7FFF + (bits >> 16 & 1)) >> 16
    if rounded & 0x7FFF == 0x7F80 and bits & 0xFFFF:
        raise OverflowError
    return struct.pack("<H", rounded)
