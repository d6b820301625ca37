"""The operations of device arrays that run on the device, because there they equal NumPy's."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pyopencl as cl
from pyopencl.array import Array

from coclpy.python.cuda_types import DType
from coclpy.python.elementwise_source import C_TYPES
from coclpy.python.sessions import is_capturing

# For each function, its C++ by the kinds of NumPy's dtypes.
_FORMS: dict[np.ufunc, dict[str, str]] = {
    np.add: {"biufc": "a + b"},
    np.subtract: {"iufc": "a - b"},
    np.multiply: {"biufc": "a * b"},
    np.true_divide: {"f": "a / b"},
    np.negative: {"iufc": "-a"},
    np.square: {"iufc": "a * a"},
    np.absolute: {"biu": "a < 0 ? -a : a", "f": "fabs(a)"},
    np.conjugate: {"c": "conj(a)"},
    np.invert: {"b": "!a", "iu": "~a"},
    np.bitwise_and: {"biu": "a & b"},
    np.bitwise_or: {"biu": "a | b"},
    np.bitwise_xor: {"biu": "a ^ b"},
    np.equal: {"biufc": "a == b"},
    np.not_equal: {"biufc": "a != b"},
    np.less: {"biuf": "a < b"},
    np.less_equal: {"biuf": "a <= b"},
    np.greater: {"biuf": "a > b"},
    np.greater_equal: {"biuf": "a >= b"},
}
_PYTHON_NUMBERS = (int, float, complex)


@functools.cache
def _kernel(inputs: str, operation: str) -> Callable[..., Any]:
    from coclpy.python.elementwise import (
        ElementwiseKernel,  # It makes its outputs as device arrays.
    )

    return ElementwiseKernel(inputs, "Z z", operation, "a device array's operation")


def _is_aligned(array: Array, size: int) -> bool:
    return not any(step % size for step in (array.offset, *array.strides))


def _is_plain(value: Any) -> bool:
    """Whether C++ computes with its type as NumPy does."""
    if value.dtype not in C_TYPES or value.dtype == np.float16:
        return False
    return not isinstance(value, Array) or _is_aligned(value, value.dtype.itemsize)


def apply(
    function: np.ufunc,
    inputs: Sequence[Any],
    outputs: Sequence[Any],
    allocate: Callable[[tuple[int, ...], DType], Array],
    queue: cl.CommandQueue,
) -> Any:
    """The function's result, or None if the device cannot compute it."""
    if function is np.power and type(inputs[1]) is int and inputs[1] == 2:
        function, inputs = np.square, inputs[:1]
    typed = [value for value in (*inputs, *outputs) if type(value) not in _PYTHON_NUMBERS]
    if function not in _FORMS or not all(
        isinstance(value, Array | np.generic) and _is_plain(value) for value in typed
    ):
        return None
    given = [getattr(value, "dtype", type(value)) for value in inputs]
    wanted = outputs[0].dtype if outputs else None
    *operands, result = function.resolve_dtypes((*given, wanted))
    common = operands[0]
    form = next((text for kinds, text in _FORMS[function].items() if common.kind in kinds), None)
    if not form or common != operands[-1] or not _is_plain(np.empty(0, common)):
        return None
    try:
        values = [
            each if isinstance(each, Array) else np.array(each, common)[()] for each in inputs
        ]
    except OverflowError:
        return None
    shape = np.broadcast_shapes(*(value.shape for value in values))
    output = outputs[0] if outputs else allocate(shape, result)
    names = "ab"[: len(values)]
    declared = ", ".join(f"{name.upper()} given_{name}" for name in names)
    converted = "".join(f"const auto {name} = ({C_TYPES[common]})given_{name}; " for name in names)
    operation = f"{converted}z = (Z)({C_TYPES[result]})({form})"
    return _kernel(declared, operation)(*values, output, stream=queue)


def assign(target: Array, source: Any, queue: cl.CommandQueue) -> bool:
    """Copies an array or a NumPy number. False if the device cannot convert it."""
    if isinstance(source, Array) and source.dtype == target.dtype:
        if _is_one_run(target, source) and not is_capturing(queue):
            places: Any = {"dst_offset": target.offset, "src_offset": source.offset}
            memories: Any = target.base_data, source.base_data
            done = cl.enqueue_copy(
                queue,
                *memories,
                byte_count=target.nbytes,
                wait_for=[*target.events, *source.events],
                **places,
            )
            target.events[:] = source.events[:] = [done]
            return True
        size = next(
            size
            for size in (8, 4, 2, 1)
            if not target.dtype.itemsize % size
            and all(_is_aligned(each, size) for each in (target, source))
        )
        target, source = _as_words(target, size), _as_words(source, size)
    drops_parts = source.dtype.kind == "c" and target.dtype.kind != "c"
    if drops_parts or not (_is_plain(target) and _is_plain(source)):
        return False
    _kernel("A a", "z = (Z)a")(source, target, stream=queue)
    return True


def _is_one_run(target: Array, source: Array) -> bool:
    """Whether both are whole, alike and apart, so that one copy of bytes will do."""
    return (
        target.size > 0
        and (target.flags.c_contiguous or target.flags.f_contiguous)
        and (target.shape, target.strides) == (source.shape, source.strides)
        and target.base_data != source.base_data
    )


def _as_words(array: Array, size: int) -> Array:
    """The array as unsigned integers, with a last axis for the words of each element."""
    shape, strides = (*array.shape, array.dtype.itemsize // size), (*array.strides, size)
    return array._new_with_changes(
        array.base_data, array.offset, shape, np.dtype(f"u{size}"), strides
    )
