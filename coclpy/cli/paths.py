"""Which fast paths a device gets, and why not the others."""

from __future__ import annotations

import ctypes

from coclpy.compiler.intrinsics.helpers import helpers_for
from coclpy.native import calls
from coclpy.native.devices import Capabilities, MemoryModel, WarpMode

_TENSOR_LEVEL = 80


def path_verdicts(index: int, device: Capabilities) -> dict[str, str]:
    """Runs the trials that have no kept verdict. `index` is the device's place in the list."""
    if device.is_refused:
        return {"every path": "no: the device is not exact"}
    probe = "".join(helpers_for("NATIVE_PROBE")).encode()
    passed = calls.make(ctypes.c_int, "coclpyRunTrials", index, probe)
    obstacles = {
        "native warps": "" if passed & 1 else _against_warps(device),
        "native warps that wait": ""
        if passed & 32
        else "they need native warps that go on while others of their block wait",
        "the driver's fma": "" if passed & 2 else "it failed its trial, so integers stand in",
        "matrix instructions": ""
        if passed & 4 or (passed & 1 and device.ptx_level >= _TENSOR_LEVEL)
        else "they need native warps on NVIDIA's Ampere or later, or on RDNA 3 under ROCm",
        "managed memory without copies": ""
        if _shares_memory(device)
        else "the driver has no memory that host and device use at once",
        "managed arrays in the device's memory": ""
        if passed & 16 or device.memory is MemoryModel.USM or device.shares_host_memory
        else _against_mirrors(device),
        "texture units": "" if passed & 8 else "only NVIDIA's filter as CUDA does",
        "allocations past the driver's limit": ""
        if device.takes_any_size or device.is_cpu or device.ptx_level
        else "the driver has no way to ask for them",
    }
    return {name: f"no: {why}" if why else "yes" for name, why in obstacles.items()}


def _against_warps(device: Capabilities) -> str:
    if device.warps is not WarpMode.NATIVE and device.is_cpu:
        return "a CPU is faster with loops"
    if not device.has_vendor_extensions:
        return "the driver has no sub-groups that hold 32 threads"
    return "they failed their trial" if device.warps is WarpMode.NATIVE else "a setting forbids"


def _against_mirrors(device: Capabilities) -> str:
    if device.memory is MemoryModel.COARSE_SVM:
        return "this process may not use userfaultfd, or a setting forbids"
    return "the driver keeps them in the host's"


def _shares_memory(device: Capabilities) -> bool:
    shareable = device.memory in (MemoryModel.USM, MemoryModel.FINE_SVM)
    return shareable or (device.offers_zero_copy and device.memory is not MemoryModel.BUFFERS)
