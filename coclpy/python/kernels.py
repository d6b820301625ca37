"""A kernel as Python calls it: `kernel[grid, block](arguments)`."""

from __future__ import annotations

from typing import Any

import pyopencl as cl

from coclpy.python import replay, sessions
from coclpy.python.binding import Binding
from coclpy.python.compiled import Compiled
from coclpy.python.configuration import Configuration, parse_configuration
from coclpy.python.errors import ArgumentError, LaunchError
from coclpy.python.launch import launch
from coclpy.python.signatures import Signature

_MAX_CONFIGURATIONS = 256


class Kernel:
    """A `__global__` function. Index it with `[grid, block, stream, shared_bytes]`, then call it.

    `grid` counts blocks. Both it and `block` are an integer or a tuple of up to three.
    """

    def __init__(self, compiled: Compiled, *, lenient: bool = False) -> None:
        self._compiled = compiled
        self._lenient = lenient
        self._configured: dict[object, ConfiguredKernel] = {}

    @property
    def signature(self) -> Signature:
        """The name and the parameters."""
        return self._compiled.signature

    def __getitem__(self, items: tuple[Any, ...]) -> ConfiguredKernel:
        try:
            return self._configured[items]
        except KeyError:
            if len(self._configured) >= _MAX_CONFIGURATIONS:
                self._configured.clear()
            return self._configured.setdefault(items, self._configure(items))
        except TypeError:
            return self._configure(items)

    def _configure(self, items: object) -> ConfiguredKernel:
        configuration = parse_configuration(self._compiled.kernel, self.signature.name, items)
        return ConfiguredKernel(self._compiled, configuration, self._lenient)

    def __call__(self, *arguments: object) -> None:
        name = self.signature.name
        raise ArgumentError(f"{name} needs a grid and a block: {name}[grid, block](...)")

    def __repr__(self) -> str:
        return f"<coclpy kernel {self.signature}>"


class ConfiguredKernel:
    """A kernel with its grid and block, to call any number of times."""

    def __init__(self, compiled: Compiled, configuration: Configuration, lenient: bool) -> None:
        self._compiled = compiled
        self._configuration = configuration
        self._lenient = lenient
        self._replay: replay.Replay | None = None

    def __call__(self, *arguments: Any) -> None:
        """Launches the kernel. This waits only for host arrays, printf and assert."""
        try:
            repeat = self._replay
            if repeat is None or not repeat(arguments):
                self._launch(arguments)
        except cl.Error as error:
            raise LaunchError(f"{self._compiled.signature.name}: {error}") from error

    def _launch(self, arguments: tuple[Any, ...]) -> None:
        compiled = self._compiled
        layout = compiled.kernel.parameters
        binding = Binding(compiled.signature, layout, arguments, lenient=self._lenient)
        queue = sessions.named_stream(self._configuration.stream) or binding.queue()
        call = compiled, self._configuration, binding, queue
        launch(*call)
        self._replay = replay.record(*call, arguments) or self._replay
