"""The C++ types of parameters and variables, and the NumPy dtypes with the same layout."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple, TypeAlias

import numpy as np

DType: TypeAlias = "np.dtype[Any]"


@dataclass(eq=False)
class Scalar:
    """A number. `kind` is NumPy's letter, or `B` for bfloat16, which NumPy lacks."""

    name: str
    kind: str
    size: int

    @property
    def align(self) -> int:
        return self.size // 2 if self.kind == "c" else self.size

    @cached_property
    def dtype(self) -> DType:
        if self.kind == "B":
            return np.dtype(np.uint16)
        if self.kind in "iu" and self.size > 8:
            return np.dtype(f"V{self.size}")
        return np.dtype(f"{self.kind}{self.size}")


@dataclass(eq=False)
class Pointer:
    """An address. The `target` is None for `void`, a function, or a type never defined."""

    name: str
    target: CudaType | None = None
    is_const: bool = False
    size = align = 8
    dtype = np.dtype(np.uint64)


@dataclass(eq=False)
class FixedArray:
    """`count` elements, in place."""

    element: CudaType
    count: int

    @property
    def name(self) -> str:
        base, bracket, rest = self.element.name.partition("[")
        return f"{base}[{self.count}]{bracket}{rest}"

    @property
    def size(self) -> int:
        return self.element.size * self.count

    @property
    def align(self) -> int:
        return self.element.align

    @cached_property
    def dtype(self) -> DType:
        inner = self.element.dtype
        return np.dtype((inner.base, (self.count, *inner.shape)))


class Member(NamedTuple):
    """A struct's field. A bit-field has a `width`, and starts `shift` bits past `offset`."""

    name: str
    type: CudaType
    offset: int
    shift: int = 0
    width: int = 0
    in_union: bool = False


@dataclass(eq=False)
class Struct:
    """A struct, class or union, with the members of its bases and anonymous parts inlined."""

    name: str
    size: int
    declared_align: int = 1
    members: list[Member] = field(default_factory=list)

    @cached_property
    def align(self) -> int:
        natural = max((member.type.align for member in self.members), default=1)
        is_packed = self.size % natural or any(
            member.offset % member.type.align for member in self.members if not member.width
        )
        return max(self.declared_align, 1 if is_packed else natural)

    @cached_property
    def dtype(self) -> DType:
        whole = [member for member in self.members if not member.width]
        return np.dtype(
            {
                "names": [member.name for member in whole],
                "formats": [member.type.dtype for member in whole],
                "offsets": [member.offset for member in whole],
                "itemsize": self.size,
            }
        )


CudaType: TypeAlias = Scalar | Pointer | FixedArray | Struct


def holds_pointers(cuda_type: CudaType | None) -> bool:
    """Whether an address lies anywhere in a value of this type."""
    match cuda_type:
        case Pointer():
            return True
        case FixedArray():
            return holds_pointers(cuda_type.element)
        case Struct():
            return any(holds_pointers(member.type) for member in cuda_type.members)
    return False


def innermost(cuda_type: CudaType) -> CudaType:
    """The element of an array of any rank, or the type itself."""
    return innermost(cuda_type.element) if isinstance(cuda_type, FixedArray) else cuda_type


class Leaf(NamedTuple):
    """One real number in a dtype."""

    offset: int
    dtype: DType


def leaves(dtype: DType, offset: int = 0) -> Iterator[Leaf]:
    """The real numbers in `dtype`, in the order of its fields."""
    if dtype.names is not None:
        assert dtype.fields is not None
        for name in dtype.names:
            yield from leaves(dtype.fields[name][0], offset + dtype.fields[name][1])
    elif dtype.subdtype is not None:
        for start in range(0, dtype.itemsize, dtype.base.itemsize or 1):
            yield from leaves(dtype.base, offset + start)
    elif dtype.kind == "c":
        part = np.dtype(f"{dtype.byteorder}f{dtype.itemsize // 2}")
        yield from (Leaf(offset, part), Leaf(offset + part.itemsize, part))
    else:
        yield Leaf(offset, dtype)


def same_layout(given: DType, wanted: DType) -> bool:
    """Whether the two hold the same numbers in the same places. Only shared names must agree."""
    if given == wanted:
        return True
    if given.itemsize != wanted.itemsize or list(leaves(given)) != list(leaves(wanted)):
        return False
    ours, theirs = wanted.fields, given.fields
    if not ours or not theirs:
        return True
    return all(ours[name][1] == theirs[name][1] for name in ours if name in theirs)


def uniform_part(dtype: DType) -> DType | None:
    """The one kind of number that fills `dtype`, as `float` fills `float4`."""
    parts = list(leaves(dtype))
    if not parts:
        return None
    part = parts[0].dtype
    filled = [Leaf(offset, part) for offset in range(0, dtype.itemsize, part.itemsize or 1)]
    return part if parts == filled else None
