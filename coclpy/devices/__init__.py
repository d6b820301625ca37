"""The OpenCL devices, found and described by the same rules as in the C++ shim."""

from coclpy.devices.capabilities import Capabilities, Driver, WarpMode, describe_device
from coclpy.devices.discovery import Device, choose_device, list_devices

__all__ = [
    "Capabilities",
    "Device",
    "Driver",
    "WarpMode",
    "choose_device",
    "describe_device",
    "list_devices",
]
