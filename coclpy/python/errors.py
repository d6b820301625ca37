"""What the Python API raises, beside `CompileError`."""

from __future__ import annotations

from coclpy.support.errors import CoclpyError


class ArgumentError(CoclpyError, TypeError, ValueError):
    """An argument, or a launch configuration, does not suit the kernel. Nothing was launched."""


class LaunchError(CoclpyError, RuntimeError):
    """A kernel could not be started, or failed on the device, as by an `assert`."""


class DeviceMemoryError(CoclpyError, MemoryError):
    """The device cannot hold an array."""


class UnknownNameError(CoclpyError, AttributeError, KeyError):
    """A module has no kernel or variable of that name, or has several."""

    def __str__(self) -> str:
        # KeyError would print the message in quotes.
        return str(self.args[0])
