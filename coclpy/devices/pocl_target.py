"""Lets PoCL 3 build on an x86 processor newer than its LLVM, as runtime/src/pocl_target.cpp does.

LLVM calls such a processor "generic", which clang then refuses. PoCL 3 has no setting for the name,
so we replace it in the device's record, where it follows the target triple.
"""

from __future__ import annotations

import ctypes
import platform

import pyopencl as cl

from coclpy.devices.embedded import library_holding

_SEARCHED_FIELDS = 192
# PoCL picks its library of built-ins by these features, and kernels must match it.
_PROCESSORS = {"avx512f": b"skylake-avx512", "avx2": b"haswell", "avx": b"sandybridge"}
_OLDEST_PROCESSOR = b"x86-64"


def name_unknown_processor(device: cl.Device) -> None:
    field = processor_field(device)
    if field is None or field.value != b"generic":
        return
    from llvmlite.binding import get_host_cpu_features  # type: ignore[import-untyped]

    features = get_host_cpu_features()
    known = (name for feature, name in _PROCESSORS.items() if features.get(feature))
    field.value = next(known, _OLDEST_PROCESSOR)


def processor_field(device: cl.Device) -> ctypes.c_char_p | None:
    """Where a CPU device of PoCL 3 on x86-64 keeps the name."""
    is_x86 = device.type & cl.device_type.CPU and platform.machine() == "x86_64"
    if not is_x86 or "PoCL 3." not in device.platform.version:
        return None
    fields = (ctypes.c_void_p * _SEARCHED_FIELDS).from_address(device.int_ptr)
    for place, address in enumerate(fields):
        # Only an address inside a library is known to be readable.
        if address and library_holding(address) and ctypes.string_at(address, 7) == b"x86_64-":
            return ctypes.c_char_p.from_buffer(fields, (place + 1) * ctypes.sizeof(ctypes.c_void_p))
    return None
