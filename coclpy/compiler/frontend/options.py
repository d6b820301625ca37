"""The settings that decide what a CUDA source means."""

from __future__ import annotations

import re
from dataclasses import dataclass

from coclpy.support.resources import INCLUDE_DIR

_HEADER = (INCLUDE_DIR / "cuda_runtime_api.h").read_bytes()
_RELEASE, _BUILD = map(int, re.findall(rb"#define (?:CUDART_VERSION|\w+NVCC_BUILD) (\d+)", _HEADER))
TOOLKIT_VERSION = (_RELEASE // 1000, _RELEASE % 1000 // 10, _BUILD)
ARCHITECTURE = 80
ARCHITECTURES = (50, 52, 53, 60, 61, 62, 70, 72, 75, 80, 86, 87, 89, 90, 100, 101, 103, 120, 121)
# For `clang_flags`: describes types too, which the symbol of an `extern "C"` kernel does not.
FULL_DEBUG_INFO = ("-Xclang", "-debug-info-kind=standalone")


@dataclass(frozen=True)
class CompileOptions:
    """What clang needs to know for both the device side and the host side of a source."""

    include_dirs: tuple[str, ...] = ()
    system_include_dirs: tuple[str, ...] = ()
    macros: tuple[str, ...] = ()
    """`-DNAME[=VALUE]` and `-UNAME`, in order."""
    forced_includes: tuple[str, ...] = ()
    standard: str = "gnu++17"
    fast_math: bool = False
    precise_division: bool = False
    precise_roots: bool = False
    """These two hold even with `fast_math`."""
    flush_subnormals: bool = False
    contract: bool = True
    """Whether a multiply and an add may become one fused operation."""
    architecture: int = 0
    """The compute capability that was asked for, such as 86, or 0 for `ARCHITECTURE`."""
    relocatable: bool = False
    """Whether device code may refer to other sources."""
    openmp: bool = False
    bundled_headers: bool = False
    """Use the C and C++ headers that come with clang. So does a machine that has none."""
    freestanding: bool = False
    """As in NVRTC: no system headers, and every function is for the device."""
    clang_flags: tuple[str, ...] = ()
