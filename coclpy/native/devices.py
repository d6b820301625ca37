"""The OpenCL devices, as the runtime finds, describes and chooses them."""

from __future__ import annotations

import ctypes
import json
import os
from contextlib import suppress
from dataclasses import dataclass, fields
from enum import StrEnum
from typing import TYPE_CHECKING, Any, NamedTuple

from coclpy.native import calls

if TYPE_CHECKING:
    import pyopencl as cl


class WarpMode(StrEnum):
    """How warps run, in the order of runtime/src/opencl/capabilities.h."""

    NATIVE = "native"
    LOCAL = "local"
    LOOPS = "loops"


class MemoryModel(StrEnum):
    """How device memory is allocated and addressed, in the same header's order."""

    USM = "unified shared memory"
    FINE_SVM = "fine-grained shared virtual memory"
    COARSE_SVM = "coarse-grained shared virtual memory"
    BUFFERS = "buffers"


@dataclass(frozen=True)
class Capabilities:
    """What coclpy may use on a device, once the `COCLPY_` settings are applied."""

    name: str
    platform_name: str
    platform_version: str
    device_version: str
    driver_version: str
    is_cpu: bool
    is_gpu: bool
    shares_host_memory: bool
    compute_units: int
    global_bytes: int
    max_allocation: int
    local_bytes: int
    max_work_group: int
    max_work_items: list[int]
    memory: MemoryModel
    warps: WarpMode
    """What is wanted: native warps must still pass the probe."""
    has_vendor_extensions: bool
    ptx_level: int
    takes_any_size: bool
    offers_zero_copy: bool
    has_f64: bool
    has_atomics64: bool
    divides_exactly: bool
    keeps_subnormals: bool
    computes_f64_as_f32: bool
    faults: str
    """The ways in which results can differ from CUDA's, joined by semicolons."""
    is_refused: bool
    build_options: str


class Device(NamedTuple):
    int_ptr: int
    capabilities: Capabilities
    is_embedded: bool

    @property
    def title(self) -> str:
        note = ", embedded" if self.is_embedded else ""
        return f"{self.capabilities.name} ({self.capabilities.platform_name}{note})"

    @property
    def handle(self) -> cl.Device:
        """The same device for pyopencl."""
        import pyopencl as cl

        # pyopencl's loader must start before it is given a device, and an empty list crashes it.
        if os.environ.get("OCL_ICD_FILENAMES") == "":
            del os.environ["OCL_ICD_FILENAMES"]
        with suppress(cl.Error):
            cl.get_platforms()
        return cl.Device.from_int_ptr(self.int_ptr)


def list_devices() -> list[Device]:
    """Every usable device, best first. A device's index here is what `COCLPY_DEVICE` takes."""
    return _ask("coclpyListDevices")


def choose_device(wanted: str | None = None) -> Device:
    """The device of an index or a part of a name; by default, the one that a program gets."""
    return _ask("coclpyChooseDevices", None if wanted is None else os.fsencode(wanted))[0]


def _ask(question: str, *details: object) -> list[Device]:
    answer = calls.make(ctypes.c_char_p, question, *details)
    return list(map(_device, json.loads(answer.decode(errors="replace"))))


def _device(row: dict[str, Any]) -> Device:
    row |= {"memory": list(MemoryModel)[row["memory"]], "warps": list(WarpMode)[row["warps"]]}
    capabilities = Capabilities(*(row[field.name] for field in fields(Capabilities)))
    return Device(row["id"], capabilities, row["is_embedded"])
