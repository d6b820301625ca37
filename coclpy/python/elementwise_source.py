"""Writes the CUDA source of an `ElementwiseKernel`."""

from __future__ import annotations

import enum
import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from coclpy.python.cuda_types import DType
from coclpy.python.errors import ArgumentError

C_TYPES = {
    np.dtype(name): spelling
    for name, spelling in {
        "bool": "bool",
        "int8": "signed char",
        "int16": "short",
        "int32": "int",
        "int64": "long long",
        "uint8": "unsigned char",
        "uint16": "unsigned short",
        "uint32": "unsigned int",
        "uint64": "unsigned long long",
        "float16": "float16",
        "float32": "float",
        "float64": "double",
        "complex64": "complex<float>",
        "complex128": "complex<double>",
    }.items()
}

KERNEL_NAME = "_elementwise"


class Declared(NamedTuple):
    """A parameter such as `raw T x`. A one-letter type is a placeholder, and has no `dtype`."""

    name: str
    type_name: str
    dtype: DType | None
    is_raw: bool
    is_output: bool


class Access(enum.Enum):
    """How the kernel reaches an argument."""

    VALUE = enum.auto()
    DENSE = enum.auto()
    STRIDED = enum.auto()
    RAW = enum.auto()


class Operand(NamedTuple):
    """What the source depends on about one argument. The last two describe a raw array."""

    dtype: DType
    access: Access
    rank: int = 0
    is_contiguous: bool = False


class Snippets(NamedTuple):
    """The user's code."""

    preamble: str
    loop_prep: str
    operation: str
    after_loop: str


def parse_parameters(text: str, *, is_output: bool) -> list[Declared]:
    return [_parse(item.split(), is_output) for item in text.split(",") if item.strip()]


def _parse(words: list[str], is_output: bool) -> Declared:
    if len(words) < 2 or words[:-2] not in ([], ["raw"]):
        raise ArgumentError(f"{' '.join(words)!r} is not a parameter such as 'raw float32 x'")
    type_name, name = words[-2:]
    if name == "i" or not name.isidentifier():
        raise ArgumentError(f"{name!r} cannot name a parameter")
    dtype = None
    if len(type_name) > 1:
        dtype = np.dtype(type_name) if type_name in np.sctypeDict else np.dtype(object)
        if dtype not in C_TYPES:
            raise ArgumentError(f"{type_name!r} is not a type such as float32, or a letter")
    return Declared(name, type_name, dtype, "raw" in words[:-2], is_output)


def geometry(shape: Sequence[int], strides: Sequence[int]) -> tuple[object, ...]:
    """A `_Geometry` of coclpy/elementwise.h."""
    return math.prod(shape), list(shape or (1,)), list(strides or (0,))


def write_source(
    parameters: Sequence[Declared],
    operands: Sequence[Operand],
    placeholders: Mapping[str, DType],
    rank: int,
    snippets: Snippets,
) -> str:
    """The kernel takes each argument, each followed by any geometry of its own, then the loop's."""
    declarations, before, inside = [], [], []
    for parameter, operand in zip(parameters, operands, strict=True):
        name, element = parameter.name, C_TYPES[operand.dtype]
        if operand.access is Access.VALUE:
            declarations.append(f"const {element} {name}")
            continue
        const = "" if parameter.is_output else "const "
        declarations.append(f"{const}{element} *_data_{name}")
        if operand.access is Access.DENSE:
            inside.append(f"{const}{element} &{name} = _data_{name}[i];")
            continue
        own_rank = operand.rank if operand.access is Access.RAW else rank
        declarations.append(f"_Geometry<{own_rank}> _geometry_{name}")
        view = name if operand.access is Access.RAW else f"_array_{name}"
        array_type = f"CArray<{const}{element}, {own_rank}, {int(operand.is_contiguous)}>"
        before.append(f"{array_type} {view}(_data_{name}, _geometry_{name});")
        if operand.access is Access.STRIDED:
            inside.append(f"{const}{element} &{name} = {view}[_ind.get()];")
    declarations.append(f"_Geometry<{rank}> _loop")
    aliases = [f"typedef {C_TYPES[dtype]} {letter};" for letter, dtype in placeholders.items()]
    text = " ".join([*declarations, *snippets])
    return "\n".join(
        [
            # Headers are most of a small kernel's compile time.
            "#include <cupy/complex.cuh>" if "complex" in text else "",
            "#include <cupy/float16.cuh>" if "half" in text or "float16" in text else "",
            "#include <cupy/atomics.cuh>" if "atomicAdd" in text else "",
            "#include <coclpy/elementwise.h>",
            *aliases,
            _marked("preamble", snippets.preamble),
            f"__global__ void {KERNEL_NAME}({', '.join(declarations)}) {{",
            f"CIndexer<{rank}> _ind(_loop);",
            *before,
            _marked("loop_prep", f"{snippets.loop_prep};"),
            "CUPY_FOR(i, _ind.size()) {",
            "_ind.set(i);",
            *inside,
            _marked("operation", f"{snippets.operation};"),
            "}",
            _marked("after_loop", f"{snippets.after_loop};"),
            "}",
        ]
    )


def _marked(name: str, code: str) -> str:
    return f'#line 1 "<{name}>"\n{code}\n#line 1 "<ElementwiseKernel>"'
