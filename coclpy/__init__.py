"""Runs unmodified CUDA C++ on any OpenCL device.

    module = coclpy.jit(source)
    module.saxpy[blocks, 256](2.0, x, y, len(x))

Names are imported on first use, since every run of the compiler imports this file too.
"""

from __future__ import annotations

from coclpy.jit import jit as jit

__version__ = "0.1.0"

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coclpy.errors import CoclpyError, CompileError
    from coclpy.jit.compilation import Translation, translate
    from coclpy.jit.device_arrays import empty, to_device, zeros
    from coclpy.jit.elementwise import ElementwiseKernel
    from coclpy.jit.errors import ArgumentError, LaunchError
    from coclpy.jit.fronts import RawKernel, RawModule, SourceModule
    from coclpy.jit.kernels import Kernel
    from coclpy.jit.modules import Module
    from coclpy.jit.sessions import default_stream, set_device
    from coclpy.jit.signatures import Signature
    from coclpy.jit.streams import Event, Stream, benchmark, synchronize
    from coclpy.jit.variables import Variable, address_of

_HOMES = {
    "errors": ("CoclpyError", "CompileError"),
    "jit.compilation": ("Translation", "translate"),
    "jit.elementwise": ("ElementwiseKernel",),
    "jit.errors": ("ArgumentError", "LaunchError"),
    "jit.fronts": ("RawKernel", "RawModule", "SourceModule"),
    "jit.kernels": ("Kernel",),
    "jit.modules": ("Module",),
    "jit.sessions": ("default_stream", "set_device"),
    "jit.signatures": ("Signature",),
    "jit.streams": ("Event", "Stream", "benchmark", "synchronize"),
    "jit.device_arrays": ("empty", "to_device", "zeros"),
    "jit.variables": ("Variable", "address_of"),
}

__all__ = [
    "ArgumentError", "CoclpyError", "CompileError", "ElementwiseKernel", "Event", "Kernel",
    "LaunchError", "Module", "RawKernel", "RawModule", "Signature", "SourceModule", "Stream",
    "Translation", "Variable", "address_of", "benchmark", "default_stream", "empty", "jit",
    "set_device", "synchronize", "to_device", "translate", "zeros",
]  # fmt: skip


def __getattr__(name: str) -> object:
    import importlib

    for home, names in _HOMES.items():
        if name in names:
            found = globals()[name] = getattr(importlib.import_module(f"coclpy.{home}"), name)
            return found
    raise AttributeError(f"module 'coclpy' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
