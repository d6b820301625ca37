"""IR types, with the sizes and alignments of CUDA's 64-bit layout."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum
from functools import cache, cached_property
from typing import Any


def align_up(value: int, alignment: int) -> int:
    return -(-value // alignment) * alignment


def _power_of_two_at_least(value: int) -> int:
    return 1 << max(value - 1, 0).bit_length()


class Space(Enum):
    """Where a pointer points. Every pointer is GENERIC until `infer_spaces` has run."""

    GENERIC = "generic"
    GLOBAL = "global"
    SHARED = "shared"
    PRIVATE = "private"
    CONSTANT = "constant"
    PARAMETER = "parameter"


class _Unique(type):
    """Makes each value of a type once, so that comparing and hashing it take no Python code."""

    @cache  # noqa: B019 (classes live for ever anyway)
    def __call__(cls, *fields: object, **named: object) -> Any:
        made = super().__call__(*fields, **named)
        return _MADE.setdefault((cls, *vars(made).values()), made)


_MADE: dict[tuple[object, ...], object] = {}


@dataclass(frozen=True, eq=False)
class Void(metaclass=_Unique):
    size = 0
    align = 1

    def __str__(self) -> str:
        return "void"


@dataclass(frozen=True, eq=False)
class Int(metaclass=_Unique):
    bits: int

    @cached_property
    def size(self) -> int:
        return align_up((self.bits + 7) // 8, self.align)

    @cached_property
    def align(self) -> int:
        return min(_power_of_two_at_least((self.bits + 7) // 8), 16)

    def __str__(self) -> str:
        return f"i{self.bits}"


@dataclass(frozen=True, eq=False)
class Float(metaclass=_Unique):
    bits: int
    is_bfloat: bool = False

    @cached_property
    def size(self) -> int:
        return self.bits // 8

    @property
    def align(self) -> int:
        return self.size

    def __str__(self) -> str:
        return "bf16" if self.is_bfloat else f"f{self.bits}"


@dataclass(frozen=True, eq=False)
class Pointer(metaclass=_Unique):
    space: Space = Space.GENERIC
    size = 8
    align = 8

    def __str__(self) -> str:
        return "ptr" if self.space is Space.GENERIC else f"ptr.{self.space.value}"


@dataclass(frozen=True)
class Vector:
    element: Type
    count: int

    @property
    def size(self) -> int:
        return _power_of_two_at_least(self.element.size * self.count)

    @property
    def align(self) -> int:
        return self.size

    def __str__(self) -> str:
        return f"<{self.count} x {self.element}>"


@dataclass(frozen=True)
class Array:
    element: Type
    count: int

    @property
    def size(self) -> int:
        return self.element.size * self.count

    @property
    def align(self) -> int:
        return self.element.align

    def __str__(self) -> str:
        return f"[{self.count} x {self.element}]"


@dataclass(frozen=True)
class Struct:
    fields: tuple[Type, ...]
    packed: bool = False

    @cached_property
    def offsets(self) -> tuple[int, ...]:
        offsets, end = [], 0
        for member in self.fields:
            offsets.append(end if self.packed else align_up(end, member.align))
            end = offsets[-1] + member.size
        return tuple(offsets)

    @cached_property
    def size(self) -> int:
        return align_up(self.offsets[-1] + self.fields[-1].size, self.align) if self.fields else 0

    @cached_property
    def align(self) -> int:
        return 1 if self.packed else max((member.align for member in self.fields), default=1)

    def __str__(self) -> str:
        body = "{" + ", ".join(map(str, self.fields)) + "}"
        return f"<{body}>" if self.packed else body


Type = Void | Int | Float | Pointer | Vector | Array | Struct


@cache
def integer(bits: int) -> Int:
    return Int(bits)


VOID = Void()
I1, I8, I16, I32, I64 = (integer(bits) for bits in (1, 8, 16, 32, 64))
F16, F32, F64 = Float(16), Float(32), Float(64)
BF16 = Float(16, is_bfloat=True)
PTR = Pointer()
