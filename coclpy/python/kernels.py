"""A kernel as Python calls it: `kernel[grid, block](arguments)`."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import pyopencl as cl

from coclpy.native import calls
from coclpy.python import replay, sessions
from coclpy.python.binding import Binding
from coclpy.python.compiled import Compiled
from coclpy.python.configuration import Configuration, parse_configuration
from coclpy.python.errors import ArgumentError, LaunchError
from coclpy.python.launch import launch
from coclpy.python.signatures import Signature

ConfiguredKernel = Callable[..., None]
"""A kernel with its grid and block. A call waits only for host arrays, printf and assert."""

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
        return calls.replaying(_Launcher(self._compiled, configuration, self._lenient))

    def __call__(self, *arguments: object) -> None:
        name = self.signature.name
        raise ArgumentError(f"{name} needs a grid and a block: {name}[grid, block](...)")

    def __repr__(self) -> str:
        return f"<coclpy kernel {self.signature}>"


class _Launcher:
    """Makes a whole launch, and keeps the plan by which the next can be replayed."""

    def __init__(self, compiled: Compiled, configuration: Configuration, lenient: bool) -> None:
        self._compiled = compiled
        self._configuration = configuration
        self._lenient = lenient
        self.plan: replay.Plan | None = None

    def __call__(self, *arguments: Any) -> None:
        compiled = self._compiled
        layout = compiled.kernel.parameters
        try:
            binding = Binding(compiled.signature, layout, arguments, lenient=self._lenient)
            queue = sessions.named_stream(self._configuration.stream) or binding.queue()
            call = compiled, self._configuration, binding, queue
            launch(*call)
            self.plan = replay.record(*call, arguments) or self.plan
        except cl.Error as error:
            raise LaunchError(f"{compiled.signature.name}: {error}") from error
