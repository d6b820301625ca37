"""Runs unmodified CUDA C++ on any OpenCL device.

    module = coclpy.jit(source)
    module.saxpy[blocks, 256](2.0, x, y, len(x))

Names are imported on first use, since every run of the compiler imports this file too.
"""

from __future__ import annotations

__version__ = "0.1.0"

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coclpy import texture
    from coclpy.python.compilation import Translation, translate
    from coclpy.python.device_arrays import empty, to_device, zeros
    from coclpy.python.elementwise import ElementwiseKernel
    from coclpy.python.errors import ArgumentError, LaunchError
    from coclpy.python.fronts import RawKernel, RawModule, SourceModule
    from coclpy.python.graphs import Graph
    from coclpy.python.kernels import Kernel
    from coclpy.python.modules import Module, jit
    from coclpy.python.sessions import default_stream, set_device
    from coclpy.python.signatures import Signature
    from coclpy.python.streams import Event, Stream, benchmark, get_elapsed_time, synchronize
    from coclpy.python.variables import Variable, address_of
    from coclpy.support.errors import CoclpyError, CompileError

_HOMES = {
    "support.errors": ("CoclpyError", "CompileError"),
    "python.compilation": ("Translation", "translate"),
    "python.elementwise": ("ElementwiseKernel",),
    "python.errors": ("ArgumentError", "LaunchError"),
    "python.fronts": ("RawKernel", "RawModule", "SourceModule"),
    "python.kernels": ("Kernel",),
    "python.modules": ("Module", "jit"),
    "python.sessions": ("default_stream", "set_device"),
    "python.signatures": ("Signature",),
    "python.streams": ("Event", "Stream", "benchmark", "get_elapsed_time", "synchronize"),
    "python.graphs": ("Graph",),
    "python.device_arrays": ("empty", "to_device", "zeros"),
    "python.variables": ("Variable", "address_of"),
}

__all__ = [
    "ArgumentError", "CoclpyError", "CompileError", "ElementwiseKernel", "Event", "Graph", "Kernel",
    "LaunchError", "Module", "RawKernel", "RawModule", "Signature", "SourceModule", "Stream",
    "Translation", "Variable", "address_of", "benchmark", "default_stream", "empty",
    "get_elapsed_time", "jit", "set_device", "synchronize", "texture", "to_device", "translate",
    "zeros",
]  # fmt: skip


def __getattr__(name: str) -> object:
    import importlib

    if name == "texture":
        return importlib.import_module("coclpy.texture")
    for home, names in _HOMES.items():
        if name in names:
            found = globals()[name] = getattr(importlib.import_module(f"coclpy.{home}"), name)
            return found
    raise AttributeError(f"module 'coclpy' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
