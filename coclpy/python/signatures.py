"""A kernel's parameters, as its source declares them."""

from __future__ import annotations

from dataclasses import dataclass, field

from coclpy.python.cuda_types import CudaType, DType, Pointer, innermost


@dataclass(frozen=True)
class Parameter:
    """One parameter: its `name`, and its `type` as C++ spells it."""

    name: str
    type: str
    _layout: CudaType = field(repr=False, compare=False)

    @property
    def is_pointer(self) -> bool:
        """Whether it takes an array."""
        return isinstance(self._layout, Pointer)

    @property
    def is_const(self) -> bool:
        """Whether it points to const, so that the array is only an input."""
        return isinstance(self._layout, Pointer) and self._layout.is_const

    @property
    def dtype(self) -> DType | None:
        """The dtype of the value, or of a pointer's elements. None for `void*`."""
        if not isinstance(self._layout, Pointer):
            return self._layout.dtype
        return innermost(self._layout.target).dtype if self._layout.target else None

    def __str__(self) -> str:
        return f"{self.type} {self.name}"


@dataclass(frozen=True)
class Signature:
    """A kernel's `name`, with its namespaces and template arguments, and its `parameters`."""

    name: str
    parameters: tuple[Parameter, ...]

    def __str__(self) -> str:
        return f"{self.name}({', '.join(map(str, self.parameters))})"
