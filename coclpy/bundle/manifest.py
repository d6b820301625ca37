"""What the compiler tells a launcher. docs/launch-contract.md gives the rules for using it."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum, IntEnum

PIECE_BYTES = 32


class ArgumentKind(Enum):
    """Where the launcher finds the value of one OpenCL argument."""

    VALUE = "value"
    POINTER = "pointer"
    PARAMETERS = "parameters"
    VARIABLE = "variable"
    REPORT = "report"
    HEAP = "heap"
    LOCKS = "locks"
    SHARED = "shared"
    SCRATCH = "scratch"
    LAUNCH = "launch"
    GRID = "grid"
    CHILDREN = "children"
    PIECE = "piece"


class FormKind(Enum):
    """How CUDA's threads map to work-items."""

    DIRECT = "direct"
    NATIVE = "native"
    SEGMENTED = "segmented"


class Independence(IntEnum):
    """What in a block must be able to go on while the rest of it waits."""

    NONE = 0
    THREADS = 1
    WARPS = 2


@dataclass(frozen=True)
class Parameter:
    """A CUDA parameter and its place in the packed parameter block."""

    name: str
    offset: int
    size: int
    is_pointer: bool = False


@dataclass(frozen=True)
class KernelArgument:
    """An OpenCL argument.

    `index` counts in `Kernel.parameters`, in `Bundle.variables`, or in the packed block's bytes.
    """

    kind: ArgumentKind
    index: int = 0


@dataclass(frozen=True)
class Form:
    """One OpenCL text of a kernel: the chunks of `Bundle.chunks` that it lists, joined."""

    kind: FormKind
    entry: str
    chunks: tuple[int, ...]
    arguments: tuple[KernelArgument, ...]
    local_bytes: int = 0
    local_bytes_per_thread: int = 0
    scratch_bytes_per_thread: int = 0
    splittable: bool = False
    independence: Independence = Independence.NONE


@dataclass(frozen=True)
class Kernel:
    """A `__global__` function. One that could not be translated has an `error` and no forms."""

    symbol: str
    name: str
    parameters: tuple[Parameter, ...]
    forms: tuple[Form, ...] = ()
    static_shared_bytes: int = 0
    max_threads: int = 1024
    uses_f64: bool = False
    follows_pointers: bool = False
    error: str = ""
    max_registers: int = 0
    takes_addresses: bool = False
    """Whether it turns a pointer into a number."""
    stores_addresses: bool = False
    """Whether such a number may be left in memory. This is for the Python API alone."""
    may_wait: bool = True
    """Whether it may wait for something outside it, such as a flag that the host sets."""
    has_system_atomics: bool = False


@dataclass(frozen=True)
class Relocation:
    """Eight bytes at `offset` that hold the address of variable number `target`, plus `addend`."""

    offset: int
    target: int
    addend: int = 0


@dataclass(frozen=True)
class Variable:
    """Device memory that lives as long as its module. Bytes past `initial` are zero."""

    symbol: str
    size: int
    align: int
    initial: bytes = b""
    relocations: tuple[Relocation, ...] = ()
    is_managed: bool = False


@dataclass(frozen=True)
class Bundle:
    """Every kernel and variable of one translation unit."""

    kernels: tuple[Kernel, ...]
    variables: tuple[Variable, ...]
    chunks: tuple[str, ...]
    native_probe: tuple[int, ...] = ()
    architecture: int = 0
    """The compute capability that its build asked for, or 0."""

    def text(self, chunks: tuple[int, ...]) -> str:
        """The OpenCL C of `Form.chunks` or of `native_probe`."""
        return "".join(self.chunks[index] for index in chunks)
