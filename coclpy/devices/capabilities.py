"""The one description of a device that decides everything.

runtime/src/capabilities.cpp is its twin in the shim, and a test keeps the two alike.
"""

from __future__ import annotations

import os
from dataclasses import dataclass, replace
from enum import StrEnum

import pyopencl as cl

from coclpy.errors import CoclpyError

_MINIMAL_WORK_GROUP = 256
_MINIMAL_LOCAL_BYTES = 32 << 10
_ATOMICS64 = {"cl_khr_int64_base_atomics", "cl_khr_int64_extended_atomics"}


class Driver(StrEnum):
    """Who made the OpenCL driver. Each value is a part of its platform's name."""

    NVIDIA = "NVIDIA"
    INTEL = "Intel"
    AMD = "AMD"
    POCL = "Portable Computing Language"
    RUSTICL = "rusticl"
    OCLGRIND = "Oclgrind"
    OTHER = ""


class WarpMode(StrEnum):
    """How warps run; docs/launch-contract.md describes each."""

    NATIVE = "native"
    LOCAL = "local"
    LOOPS = "loops"


class MemoryModel(StrEnum):
    """How the shim allocates and addresses device memory."""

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
    driver: Driver
    is_cpu: bool
    is_gpu: bool
    shares_host_memory: bool
    compute_units: int
    global_bytes: int
    max_allocation: int
    local_bytes: int
    max_work_group: int
    max_work_items: tuple[int, ...]
    memory: MemoryModel
    warps: WarpMode
    """What is wanted: native warps must still pass the probe."""
    has_vendor_extensions: bool
    has_f64: bool
    has_atomics64: bool
    divides_exactly: bool
    keeps_subnormals: bool
    computes_f64_as_f32: bool = False

    @property
    def has_addresses(self) -> bool:
        return self.memory is not MemoryModel.BUFFERS

    @property
    def has_independent_threads(self) -> bool:
        return self.has_vendor_extensions and self.driver is Driver.NVIDIA

    @property
    def is_llvmpipe(self) -> bool:
        return self.driver is Driver.RUSTICL and self.is_cpu

    def driver_faults(self) -> list[str]:
        """The ways in which results can differ from CUDA's, and which coclpy cannot prevent."""
        is_old_rusticl = self.driver is Driver.RUSTICL and self.driver_version.startswith("22.")
        faults = {
            "it may flush subnormal floats to zero": not self.keeps_subnormals,
            "it ends a block's loops after 65,535 iterations in all": self.is_llvmpipe,
            "some kernels go wrong on it unless COCLPY_WARPS=loops": (
                self.is_llvmpipe and self.warps is not WarpMode.LOOPS
            ),
            "it takes the float x * 0 for 0, and x + 0 for x": is_old_rusticl,
            "it compares a negative int wrongly once it is widened to 64 bits": is_old_rusticl,
        }
        return [fault for fault, applies in faults.items() if applies]

    def build_options(self) -> list[str]:
        """The OpenCL build options that depend on the device alone."""
        options = {
            "-w": True,
            f"-DCOCLPY_{self.driver.name}": self.has_vendor_extensions,
            "-DCOCLPY_CPU": self.is_cpu,
            "-DCOCLPY_LLVMPIPE": self.is_llvmpipe,
            # Oclgrind cannot run all that its optimiser makes, and PoCL's mistreats barriers.
            "-cl-opt-disable": self.driver is Driver.OCLGRIND
            or (self.driver is Driver.POCL and self.warps is not WarpMode.LOOPS),
            "-DCOCLPY_RACE_CHECKED": self.driver is Driver.OCLGRIND,
            "-cl-fp32-correctly-rounded-divide-sqrt": self.divides_exactly,
            "-DCOCLPY_EXACT_DIVIDE": self.divides_exactly,
            "-DCOCLPY_SOFT_F64": not self.has_f64,
            "-DCOCLPY_F64_AS_F32": self.computes_f64_as_f32,
            "-DCOCLPY_NO_ATOMICS64": not self.has_atomics64,
        }
        return [option for option, applies in options.items() if applies]


def describe_device(device: cl.Device) -> Capabilities:
    found = _query(device)
    if _one_of("COCLPY_LIMITS", "minimal"):
        found = _with_minimal_limits(found)
    return replace(
        found,
        warps=WarpMode(_one_of("COCLPY_WARPS", *WarpMode) or found.warps),
        computes_f64_as_f32=_one_of("COCLPY_FP64", "exact", "float") == "float"
        and not found.has_f64,
    )


def _one_of(variable: str, *choices: str) -> str:
    value = os.environ.get(variable, "")
    if value and value not in choices:
        raise CoclpyError(f"{variable} is {value!r}, and must be one of: {', '.join(choices)}")
    return value


def _query(device: cl.Device) -> Capabilities:
    platform, extensions = device.platform, set(device.extensions.split())
    driver = next(driver for driver in Driver if driver.value in platform.name)
    # Oclgrind claims every type. It stands in for a GPU, so that it sees real work-items race.
    kind = 0 if driver is Driver.OCLGRIND else device.type
    is_cpu, is_gpu = bool(kind & cl.device_type.CPU), bool(kind & cl.device_type.GPU)
    has_vendor_extensions = driver in (Driver.NVIDIA, Driver.INTEL, Driver.AMD)
    warps = WarpMode.NATIVE if is_gpu and has_vendor_extensions else WarpMode.LOCAL
    floats = device.single_fp_config
    return Capabilities(
        name=device.name.rstrip(),
        platform_name=platform.name.rstrip(),
        platform_version=platform.version.rstrip(),
        device_version=device.version.rstrip(),
        driver_version=device.driver_version.rstrip(),
        driver=driver,
        is_cpu=is_cpu,
        is_gpu=is_gpu,
        shares_host_memory=bool(_optional(device, "host_unified_memory")),
        compute_units=device.max_compute_units,
        global_bytes=device.global_mem_size,
        max_allocation=device.max_mem_alloc_size,
        local_bytes=device.local_mem_size,
        max_work_group=device.max_work_group_size,
        max_work_items=tuple(device.max_work_item_sizes[:3]),
        memory=_memory_model(device, driver, extensions),
        warps=WarpMode.LOOPS if is_cpu else warps,
        has_vendor_extensions=has_vendor_extensions,
        has_f64="cl_khr_fp64" in extensions,
        has_atomics64=extensions >= _ATOMICS64,
        divides_exactly=bool(floats & cl.device_fp_config.CORRECTLY_ROUNDED_DIVIDE_SQRT),
        keeps_subnormals=bool(floats & cl.device_fp_config.DENORM),
    )


def _optional(device: cl.Device, question: str) -> int:
    """Zero if the driver does not know the question."""
    try:
        return int(getattr(device, question))
    except cl.Error:
        return 0


def _memory_model(device: cl.Device, driver: Driver, extensions: set[str]) -> MemoryModel:
    forced = _one_of("COCLPY_MEMORY", "svm", "coarse", "buffers", "copies")
    if forced in ("buffers", "copies"):
        return MemoryModel.BUFFERS
    if not forced and driver is Driver.INTEL and "cl_intel_unified_shared_memory" in extensions:
        return MemoryModel.USM
    svm = _optional(device, "svm_capabilities")
    if (
        not svm & cl.device_svm_capabilities.COARSE_GRAIN_BUFFER
        or device.platform.version.startswith("OpenCL 1.")
        or driver is Driver.OCLGRIND
        or device.address_bits != 64
    ):
        return MemoryModel.BUFFERS
    is_fine = svm & cl.device_svm_capabilities.FINE_GRAIN_BUFFER and forced != "coarse"
    return MemoryModel.FINE_SVM if is_fine else MemoryModel.COARSE_SVM


def _with_minimal_limits(found: Capabilities) -> Capabilities:
    return replace(
        found,
        memory=MemoryModel.BUFFERS,
        warps=WarpMode.LOCAL,
        has_vendor_extensions=False,
        has_f64=False,
        has_atomics64=False,
        local_bytes=min(found.local_bytes, _MINIMAL_LOCAL_BYTES),
        max_work_group=min(found.max_work_group, _MINIMAL_WORK_GROUP),
    )
