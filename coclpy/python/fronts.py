"""CuPy's and PyCUDA's call shapes, over the same checked launches as `coclpy.jit`."""

from __future__ import annotations

import functools
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pyopencl as cl

from coclpy.python.errors import ArgumentError
from coclpy.python.kernels import Kernel
from coclpy.python.modules import Catalogue
from coclpy.python.variables import Variable
from coclpy.support.errors import CompileError

Dimensions = int | Sequence[int]


def _refuse_cooperative_launch(wanted: bool) -> None:
    if wanted:
        raise ArgumentError(
            "enable_cooperative_groups asks for a barrier across the grid, which OpenCL lacks; "
            "split the kernel in two"
        )


def _cupy_catalogue(
    source: str | Path, options: Sequence[str], translate_cucomplex: bool
) -> Catalogue:
    """CuPy puts functions on the device by default, which whole libraries' headers cannot bear."""
    if translate_cucomplex and not isinstance(options, str):
        options = [*options, "-D__COCLPY_CUCOMPLEX_IS_CUPYS"]
    try:
        return Catalogue(source, options, lenient=True)
    except CompileError as error:
        if "__host__ function" not in str(error):
            raise
    return Catalogue(source, [*options, "-default-device"], lenient=True)


class RawKernel:
    """A kernel with the call shape of `cupy.RawKernel`: `kernel(grid, block, args, shared_mem=0)`.

    It is compiled at its first call. `backend` and `jitify` have no effect.
    """

    def __init__(
        self,
        code: str,
        name: str,
        options: Sequence[str] = (),
        backend: str = "nvrtc",
        translate_cucomplex: bool = False,
        *,
        enable_cooperative_groups: bool = False,
        jitify: bool = False,
    ) -> None:
        _refuse_cooperative_launch(enable_cooperative_groups)
        self.code = code
        self.name = name
        self.options = options
        self.backend = backend
        self.translate_cucomplex = translate_cucomplex
        self.max_dynamic_shared_size_bytes = 48 << 10
        """Accepted and not needed: any launch may use what CUDA lets a kernel opt in to."""

    @functools.cached_property
    def _kernel(self) -> Kernel:
        return _cupy_catalogue(self.code, self.options, self.translate_cucomplex).kernel(self.name)

    def compile(self, log_stream: object = None) -> None:
        """Compiles now, and raises any `CompileError`."""
        _ = self._kernel

    @property
    def max_threads_per_block(self) -> int:
        """The largest block."""
        return self._kernel._compiled.kernel.max_threads

    @property
    def shared_size_bytes(self) -> int:
        """The static shared memory of a block."""
        return self._kernel._compiled.kernel.static_shared_bytes

    def __call__(
        self,
        grid: Dimensions,
        block: Dimensions,
        args: Sequence[object],
        shared_mem: int = 0,
        stream: cl.CommandQueue | None = None,
    ) -> None:
        """Launches the kernel."""
        if not isinstance(args, tuple | list):
            raise ArgumentError(f"{self.name}: args must be a tuple, such as (x,)")
        self._kernel[grid, block, stream, shared_mem](*args)


class RawModule:
    """A source with the call shape of `cupy.RawModule`. `path` names a source, not a binary."""

    def __init__(
        self,
        code: str | None = None,
        *,
        path: str | os.PathLike[str] | None = None,
        options: Sequence[str] = (),
        backend: str = "nvrtc",
        translate_cucomplex: bool = False,
        enable_cooperative_groups: bool = False,
        name_expressions: Sequence[str] | None = None,
        jitify: bool = False,
    ) -> None:
        _refuse_cooperative_launch(enable_cooperative_groups)
        if (code is None) == (path is None):
            raise ArgumentError("RawModule takes exactly one of code and path")
        if path is not None and Path(path).suffix in (".ptx", ".cubin", ".fatbin"):
            raise ArgumentError(f"{path} is compiled for NVIDIA's GPUs; give its CUDA source")
        self.code = code
        self.path = path
        self.options = options
        self.backend = backend
        self.translate_cucomplex = translate_cucomplex
        self.name_expressions = name_expressions

    @functools.cached_property
    def _catalogue(self) -> Catalogue:
        source = Path(self.path) if self.path is not None else self.code or ""
        return _cupy_catalogue(source, self.options, self.translate_cucomplex)

    def compile(self, log_stream: object = None) -> None:
        """Compiles now, `name_expressions` too, and raises any `CompileError`."""
        catalogue = self._catalogue
        for name in self.name_expressions or ():
            catalogue.find(name)

    def get_function(self, name: str) -> RawKernel:
        """A kernel by name. A template need not be listed in `name_expressions`."""
        kernel = RawKernel(self.code or "", name, self.options, self.backend)
        kernel.__dict__["_kernel"] = self._catalogue.kernel(name)
        return kernel

    def get_global(self, name: str) -> Variable:
        """A variable, with `get` and `set`."""
        return self._catalogue.variable(name)


class Function:
    """A kernel with PyCUDA's call shape: `function(*args, block=, grid=, shared=, stream=)`."""

    def __init__(self, kernel: Kernel) -> None:
        self._kernel = kernel

    def __call__(
        self,
        *args: object,
        block: Dimensions,
        grid: Dimensions = (1, 1),
        shared: int = 0,
        stream: cl.CommandQueue | None = None,
    ) -> None:
        """Launches the kernel."""
        self._kernel[grid, block, stream, shared](*args)

    def prepare(self, arg_types: object) -> Function:
        """Returns the function. The types come from its signature instead."""
        return self

    def prepared_call(
        self, grid: Dimensions, block: Dimensions, *args: object, shared_size: int = 0
    ) -> None:
        """Launches the kernel."""
        self._kernel[grid, block, None, shared_size](*args)

    def prepared_async_call(
        self,
        grid: Dimensions,
        block: Dimensions,
        stream: cl.CommandQueue | None,
        *args: object,
        shared_size: int = 0,
    ) -> None:
        """Launches the kernel in `stream`."""
        self._kernel[grid, block, stream, shared_size](*args)


class SourceModule:
    """A source with the call shape of `pycuda.compiler.SourceModule`.

    Only `source`, `options` and `include_dirs` have an effect: names need no `extern "C"`.
    """

    def __init__(
        self,
        source: str,
        nvcc: str = "nvcc",
        options: Sequence[str] | None = None,
        keep: bool = False,
        no_extern_c: bool = False,
        arch: Any = None,
        code: Any = None,
        cache_dir: Any = None,
        include_dirs: Sequence[str | os.PathLike[str]] = (),
    ) -> None:
        includes = [f"-I{os.fspath(folder)}" for folder in include_dirs]
        self._catalogue = Catalogue(source, [*(options or ()), *includes], lenient=True)

    def get_function(self, name: str) -> Function:
        """A kernel by name."""
        return Function(self._catalogue.kernel(name))

    def get_global(self, name: str) -> tuple[Variable, int]:
        """A variable, with `get` and `set`, and its size in bytes."""
        variable = self._catalogue.variable(name)
        return variable, variable.nbytes
