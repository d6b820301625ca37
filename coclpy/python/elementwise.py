"""`ElementwiseKernel`: broadcasts its arguments, and compiles once for each mix of them."""

from __future__ import annotations

import math
import numbers
from collections.abc import Sequence
from typing import Any

import numpy as np
import pyopencl as cl
from pyopencl.array import Array

from coclpy.python import elementwise_source, sessions
from coclpy.python.arrays import as_host_array
from coclpy.python.configuration import MAX_GRID, as_stream
from coclpy.python.cuda_types import DType
from coclpy.python.device_arrays import adopted, empty
from coclpy.python.elementwise_source import C_TYPES, Access, Declared, Operand, Snippets, geometry
from coclpy.python.errors import ArgumentError
from coclpy.python.kernels import Kernel
from coclpy.python.modules import Catalogue

Shape = tuple[int, ...]


class ElementwiseKernel:
    """An operation on each element, with the call shape of `cupy.ElementwiseKernel`.

        squared = coclpy.ElementwiseKernel("T x, T y", "T z", "z = (x - y) * (x - y)", "squared")
        z = squared(x, y)

    New outputs are pyopencl arrays if any argument is one, and otherwise NumPy arrays.
    """

    def __init__(
        self,
        in_params: str,
        out_params: str,
        operation: str,
        name: str = "kernel",
        reduce_dims: bool = True,
        preamble: str = "",
        no_return: bool = False,
        return_tuple: bool = False,
        *,
        options: Sequence[str] = (),
        loop_prep: str = "",
        after_loop: str = "",
    ) -> None:
        self.name = name
        self._inputs = elementwise_source.parse_parameters(in_params, is_output=False)
        self._outputs = elementwise_source.parse_parameters(out_params, is_output=True)
        self._parameters = [*self._inputs, *self._outputs]
        self._snippets = Snippets(preamble, loop_prep, operation, after_loop)
        self._options = options
        self._reduce_dims = reduce_dims
        self._no_return = no_return
        self._return_tuple = return_tuple
        self._kernels: dict[object, Kernel] = {}

    def __call__(
        self,
        *args: Any,
        size: int | None = None,
        block_size: int = 128,
        stream: cl.CommandQueue | None = None,
    ) -> Any:
        """Runs on the inputs, and on the outputs if they are given. Returns the outputs.

        `size` is the number of elements when every array is `raw`.
        """
        if len(args) not in (len(self._inputs), len(self._parameters)):
            raise ArgumentError(
                f"{self.name} takes {len(self._inputs)} inputs, then {len(self._outputs)} outputs "
                f"or none; got {len(args)} arguments"
            )
        values = list(map(self._as_operand, self._parameters, args))
        shape = self._loop_shape(values, size)
        placeholders = self._placeholders(values)
        dtypes = [item.dtype or placeholders[item.type_name] for item in self._parameters]
        queue = sessions.named_stream(as_stream(stream)) or next(
            (sessions.queue_of(value) for value in values if isinstance(value, Array)), None
        )
        for dtype in dtypes[len(values) :]:
            values.append(empty(shape, dtype, queue) if queue else np.empty(shape, dtype))
        if math.prod(shape):
            self._launch(values, dtypes, placeholders, shape, (block_size, queue))
        outputs = (*args, *values[len(args) :])[len(self._inputs) :]
        if self._no_return:
            return None
        return outputs[0] if len(outputs) == 1 and not self._return_tuple else outputs

    def _label(self, parameter: Declared) -> str:
        return f"{self.name}: parameter '{parameter.name}'"

    def _as_operand(self, parameter: Declared, value: Any) -> Any:
        if isinstance(value, numbers.Number | np.bool_) and not parameter.is_output:
            return value
        return value if isinstance(value, Array) else as_host_array(value, self._label(parameter))

    def _loop_shape(self, values: list[Any], size: int | None) -> Shape:
        looped = [
            (parameter, value.shape)
            for parameter, value in zip(self._parameters, values, strict=False)
            if _is_array(value) and not parameter.is_raw
        ]
        if looped and size is not None:
            raise ArgumentError(f"{self.name} takes size= only when every array is raw")
        if not looped:
            if size is None and any(parameter.is_raw for parameter in self._parameters):
                raise ArgumentError(f"{self.name} needs size=, since every array is raw")
            return () if size is None else (int(size),)
        try:
            shape = np.broadcast_shapes(*(own for _, own in looped))
        except ValueError:
            shapes = ", ".join(f"{parameter.name} {own}" for parameter, own in looped)
            raise ArgumentError(f"{self.name}: cannot broadcast {shapes}") from None
        for parameter, own in looped:
            if parameter.is_output and own != shape:
                raise ArgumentError(f"{self._label(parameter)} needs the shape {shape}; got {own}")
        return shape

    def _placeholders(self, values: list[Any]) -> dict[str, DType]:
        """Arrays decide each letter, and must agree. Numbers decide only what is left."""
        pairs = list(zip(self._parameters, values, strict=False))
        found: dict[str, DType] = {}
        for parameter, value in reversed(pairs):
            if _is_array(value):
                wanted = parameter.dtype or found.setdefault(parameter.type_name, value.dtype)
                if value.dtype != wanted or wanted not in C_TYPES:
                    expected = wanted if wanted in C_TYPES else "numbers"
                    raise ArgumentError(
                        f"{self._label(parameter)} takes an array of {expected}; got {value.dtype}"
                    )
        for parameter in self._parameters:
            if parameter.dtype is None and parameter.type_name not in found:
                given = [value for item, value in pairs if item.type_name == parameter.type_name]
                if not given:
                    raise ArgumentError(f"{self._label(parameter)}: no argument decides its type")
                found[parameter.type_name] = np.result_type(*given)
        return found

    def _launch(
        self,
        values: list[Any],
        dtypes: list[DType],
        placeholders: dict[str, DType],
        shape: Shape,
        where: tuple[int, cl.CommandQueue | None],
    ) -> None:
        operands, arguments, copies = [], [], []
        outputs = values[len(self._inputs) :]
        for parameter, value, dtype in zip(self._parameters, values, dtypes, strict=True):
            if not parameter.is_output and not parameter.is_raw:
                value = _apart_from(outputs, value)
            if isinstance(value, np.ndarray) and not value.flags.c_contiguous:
                original, value = value, np.ascontiguousarray(value)
                copies += [(original, value)] if parameter.is_output else []
            operand, passed = _describe(parameter, value, dtype, shape)
            operands.append(operand)
            arguments += passed
        is_flat = self._reduce_dims and all(item.access is not Access.STRIDED for item in operands)
        loop = (math.prod(shape),) if is_flat else shape
        kernel = self._kernel(tuple(operands), placeholders, len(loop))
        block_size, queue = where
        blocks = min(-(-math.prod(shape) // max(block_size, 1)), MAX_GRID[0])
        kernel[blocks, block_size, queue](*arguments, geometry(loop, [0] * len(loop)))
        for original, written in copies:
            original[...] = written

    def _kernel(
        self, operands: tuple[Operand, ...], placeholders: dict[str, DType], rank: int
    ) -> Kernel:
        if (operands, rank) not in self._kernels:
            source = elementwise_source.write_source(
                self._parameters, operands, placeholders, rank, self._snippets
            )
            catalogue = Catalogue(source, self._options)
            self._kernels[operands, rank] = catalogue.kernel(elementwise_source.KERNEL_NAME)
        return self._kernels[operands, rank]


def _is_array(value: object) -> bool:
    return isinstance(value, Array | np.ndarray)


def _describe(
    parameter: Declared, value: Any, dtype: DType, shape: Shape
) -> tuple[Operand, list[object]]:
    """How the kernel reaches `value`, and the arguments through which it does."""
    if not _is_array(value):
        is_cast = dtype.kind in "iub" and isinstance(value, float | np.floating)
        number = bool(value) if dtype.kind == "b" else int(value) if is_cast else value
        return Operand(dtype, Access.VALUE), [number]
    if any(step % dtype.itemsize for step in value.strides):
        raise ArgumentError(f"parameter '{parameter.name}' has unaligned elements; pass a copy")
    if parameter.is_raw:
        own = geometry(value.shape, value.strides)
        return Operand(dtype, Access.RAW, value.ndim, bool(value.flags.c_contiguous)), [
            _first_element(value),
            own,
        ]
    if value.shape == shape and value.flags.c_contiguous:
        return Operand(dtype, Access.DENSE), [value]
    strides = [0 if n == 1 else step for n, step in zip(value.shape, value.strides, strict=True)]
    broadcast = geometry(shape, [0] * (len(shape) - value.ndim) + strides)
    return Operand(dtype, Access.STRIDED), [_first_element(value), broadcast]


def _apart_from(outputs: list[Any], value: Any) -> Any:
    """An input, copied if one element's output could overwrite another element's input."""
    for output in outputs:
        if isinstance(value, np.ndarray) and isinstance(output, np.ndarray):
            is_same = value.__array_interface__ == output.__array_interface__
            if not is_same and np.may_share_memory(value, output):
                return value.copy()
        elif isinstance(value, Array) and isinstance(output, Array):
            is_same = _view_of(value) == _view_of(output)
            if not is_same and value.base_data == output.base_data:
                return adopted(value).copy()
    return value


def _view_of(array: Array) -> tuple[object, ...]:
    return array.offset, array.shape, array.strides, array.dtype.itemsize


def _first_element(array: Any) -> Any:
    """A contiguous array at the same address. The kernel is given the strides separately."""
    if array.flags.c_contiguous or not array.size:
        return array
    return array._new_with_changes(
        array.base_data, array.offset, (1,), None, (array.dtype.itemsize,)
    )
