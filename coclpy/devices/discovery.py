"""Lists the devices, best first, and chooses one, as runtime/src/discovery.cpp does."""

from __future__ import annotations

import os
import threading
from typing import NamedTuple

import pyopencl as cl

from coclpy.devices import embedded
from coclpy.devices.capabilities import Capabilities, Driver, describe_device
from coclpy.devices.pocl_target import name_unknown_processor
from coclpy.errors import CoclpyError

_NO_DEVICE = (
    "no OpenCL device was found. Install your GPU's OpenCL driver, or one for the CPU: "
    "`pip install pocl-binary-distribution`, or `apt install pocl-opencl-icd`"
)
# A number below this is an index, and not a part of a name such as "4090".
_MOST_DEVICES = 100

_lock = threading.Lock()


class Device(NamedTuple):
    handle: cl.Device
    capabilities: Capabilities
    place_in_platform: int
    is_embedded: bool

    @property
    def title(self) -> str:
        note = ", embedded" if self.is_embedded else ""
        return f"{self.capabilities.name} ({self.capabilities.platform_name}{note})"


def list_devices() -> list[Device]:
    """Every usable device. A device's index here is what `COCLPY_DEVICE` takes."""
    devices: dict[object, Device] = {}
    for platform in _platforms():
        for device in _devices_of(platform):
            # A loader may list a platform twice.
            own = device.capabilities
            identity = (own.platform_name, own.platform_version, own.name, device.place_in_platform)
            devices.setdefault(identity, device)
    return sorted(devices.values(), key=_rank)


def choose_device(wanted: str | None = None) -> Device:
    """The device of an index or a part of a name; by default, that of `COCLPY_DEVICE`."""
    devices = list_devices()
    if not devices:
        raise CoclpyError(_NO_DEVICE)
    text = os.environ.get("COCLPY_DEVICE", "") if wanted is None else wanted
    matching = _matching(devices, text)
    if not matching:
        listed = "".join(f"\n  {index}: {device.title}" for index, device in enumerate(devices))
        origin = "COCLPY_DEVICE=" if wanted is None else ""
        raise CoclpyError(f"{origin}{text!r} matches none of these devices:{listed}")
    return _first_visible(matching) if wanted is None else matching[0]


def _platforms() -> list[cl.Platform]:
    with _lock, embedded.offered_to_loader():
        try:
            return list(cl.get_platforms())
        except cl.Error:
            return []


def _devices_of(platform: cl.Platform) -> list[Device]:
    """A platform may have none, or fail to say, as Mesa's Clover does."""
    try:
        handles = platform.get_devices()
        for handle in handles:
            name_unknown_processor(handle)
        return [
            Device(handle, describe_device(handle), place, embedded.is_embedded(platform))
            for place, handle in enumerate(handles)
            if handle.available and handle.compiler_available
        ]
    except cl.Error:
        return []


def _class_of(device: Capabilities) -> int:
    """Smaller is better."""
    if device.driver is Driver.OCLGRIND:
        return 5
    if device.is_gpu:
        return 1 if device.shares_host_memory else 0
    if device.is_cpu:
        return 4 if device.driver is Driver.RUSTICL else 3
    return 2


def _rank(device: Device) -> tuple[int, int, str, str, int]:
    own = device.capabilities
    platform = (own.platform_name, own.platform_version)
    return (_class_of(own), -own.compute_units, *platform, device.place_in_platform)


def _is_index(text: str, count: int) -> bool:
    return text.isascii() and text.isdecimal() and len(text) < 6 and int(text) < count


def _matching(devices: list[Device], wanted: str) -> list[Device]:
    """The best match, and those of its kind that a CUDA program would see beside it."""
    if _is_index(wanted, max(len(devices), _MOST_DEVICES)):
        return devices[int(wanted) :][:1]
    named = [device for device in devices if wanted.lower() in _names(device).lower()]
    return [device for device in named if _kind(device) == _kind(named[0])]


def _names(device: Device) -> str:
    own = device.capabilities
    return f"{own.name} {own.platform_name}{' embedded' if device.is_embedded else ''}"


def _kind(device: Device) -> tuple[cl.Platform, int]:
    return device.handle.platform, _class_of(device.capabilities)


def _first_visible(devices: list[Device]) -> Device:
    visible = os.environ.get("CUDA_VISIBLE_DEVICES", "0")
    if "GPU-" in visible or "MIG-" in visible:
        return devices[0]
    first = visible.partition(",")[0]
    if not _is_index(first, len(devices)):
        raise CoclpyError(f"CUDA_VISIBLE_DEVICES={visible!r} hides every device")
    return devices[int(first)]
