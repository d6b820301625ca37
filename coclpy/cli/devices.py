"""`coclpy devices`: what each device offers, what is emulated on it, and which is the default."""

from __future__ import annotations

import argparse
import dataclasses
import json
import sys
from collections.abc import Iterator

from coclpy.cli.paths import path_verdicts
from coclpy.native.devices import (
    Capabilities,
    Device,
    MemoryModel,
    WarpMode,
    choose_device,
    list_devices,
)
from coclpy.support.errors import CoclpyError

_CUDA_BLOCK_THREADS = 1024
_CUDA_SHARED_BYTES = 48 << 10
_WARPS = {
    WarpMode.NATIVE: "native, where the driver passes a test of them",
    WarpMode.LOCAL: "local: exchanged through local memory",
    WarpMode.LOOPS: "loops: one work-item runs a whole block",
}


def main(arguments: list[str]) -> int:
    """Lists the devices, best first."""
    parser = argparse.ArgumentParser(
        prog="coclpy devices",
        description="Lists the OpenCL devices, best first, and marks the default. COCLPY_DEVICE "
        "chooses another, by its index or by a part of its name.",
    )
    parser.add_argument("--json", action="store_true", help="print the capabilities as JSON")
    parser.add_argument(
        "-v", "--verbose", action="store_true", help="try the fast paths, and say which are used"
    )
    chosen = parser.parse_args(arguments)
    devices = list_devices()
    try:
        default = choose_device()
    except CoclpyError as error:
        if not devices:
            raise
        default = None
        print(f"coclpy: no default, since {str(error).splitlines()[0]}", file=sys.stderr)
    paths = [
        path_verdicts(index, device.capabilities) if chosen.verbose else {}
        for index, device in enumerate(devices)
    ]
    if chosen.json:
        rows = [_as_row(it, paths[n], is_default=it == default) for n, it in enumerate(devices)]
        print(json.dumps(rows, indent=2))
    else:
        texts = (_describe(n, it, paths[n], it == default) for n, it in enumerate(devices))
        print("\n\n".join(texts))
    return 0


def _as_row(device: Device, paths: dict[str, str], *, is_default: bool) -> dict[str, object]:
    row = dataclasses.asdict(device.capabilities)
    return {**row, "is_embedded": device.is_embedded, "is_default": is_default, "paths": paths}


def _describe(index: int, device: Device, paths: dict[str, str], is_default: bool) -> str:
    own = device.capabilities
    kind = "GPU" if own.is_gpu else "CPU" if own.is_cpu else "accelerator"
    rows = {
        "device": [f"{kind}, {own.compute_units} compute units, {own.global_bytes >> 20} MB"],
        "driver": [f"{own.driver_version}, {' '.join(own.device_version.split()[:2])}"],
        "limits": [
            f"work-groups of {own.max_work_group}, {own.local_bytes >> 10} KB of local memory, "
            f"{own.max_allocation >> 20} MB in one allocation"
        ],
        "offers": [", ".join(_offered(own)) or "OpenCL 1.2 alone"],
        "warps": [_WARPS[own.warps if _may_use_warps(own) else WarpMode.LOCAL]],
        "emulated": list(_emulated(own)) or ["nothing"],
        "inexact": list(_inexact(own)),
        "paths": [f"{name}: {verdict}" for name, verdict in paths.items()],
    }
    lines = [f"{index}: {device.title}{'  [default]' if is_default else ''}"]
    for label, texts in rows.items():
        lines += [f"   {'' if n else label:<10}{text}" for n, text in enumerate(texts)]
    return "\n".join(lines)


def _may_use_warps(device: Capabilities) -> bool:
    return device.warps is not WarpMode.NATIVE or device.has_vendor_extensions


def _offered(device: Capabilities) -> list[str]:
    features = {
        str(device.memory): device.memory is not MemoryModel.BUFFERS,
        "double": device.has_f64,
        "64-bit atomics": device.has_atomics64,
        "exact float division": device.divides_exactly,
    }
    return [name for name, is_offered in features.items() if is_offered]


def _emulated(device: Capabilities) -> Iterator[str]:
    if device.warps is not WarpMode.NATIVE or not device.has_vendor_extensions:
        yield "warps"
    if device.memory is MemoryModel.BUFFERS:
        yield "pointers, as places in buffers"
    if not device.has_f64 and not device.computes_f64_as_f32:
        yield "double, in software"
    if not device.has_atomics64:
        yield "64-bit atomics, with locks"
    if not device.divides_exactly:
        yield "exact float division and square root"
    if device.max_work_group < _CUDA_BLOCK_THREADS:
        yield f"blocks of over {device.max_work_group} threads, with several to a work-item"
    if device.local_bytes < _CUDA_SHARED_BYTES:
        yield f"shared memory over {device.local_bytes >> 10} KB, in global memory"


def _inexact(device: Capabilities) -> Iterator[str]:
    if device.computes_f64_as_f32:
        yield "double is computed as float (COCLPY_FP64=float)"
    yield from filter(None, device.faults.split("; "))
    if device.is_refused:
        yield "so it is used only under COCLPY_INEXACT=allow"
