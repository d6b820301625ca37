"""A kernel with all that is needed to launch it."""

from __future__ import annotations

import ctypes
import threading
from dataclasses import dataclass
from functools import cached_property

from coclpy.bundle import manifest
from coclpy.bundle.format import dump_bundle
from coclpy.bundle.manifest import ArgumentKind
from coclpy.native import calls
from coclpy.python.cuda_types import Pointer, Scalar, holds_pointers
from coclpy.python.memory import Place
from coclpy.python.sessions import Session
from coclpy.python.signatures import Signature
from coclpy.python.variables import Storage

_lock = threading.Lock()


@dataclass(eq=False)
class Loaded:
    """A bundle, which the runtime is given at the first launch of any of its kernels."""

    bundle: manifest.Bundle
    storage: list[Storage]
    """One for each of the bundle's variables."""
    _handle: int = 0

    @property
    def handle(self) -> int:
        with _lock:
            if not self._handle:
                image = dump_bundle(self.bundle)
                self._handle = calls.make(ctypes.c_void_p, "coclpyLoadModule", image, len(image))
                calls.release_with(self, "coclpyUnloadModule", self._handle)
            return self._handle


@dataclass(eq=False)
class Compiled:
    signature: Signature
    kernel: manifest.Kernel
    module: Loaded

    @cached_property
    def handle(self) -> int:
        details = self.module.handle, self.kernel.symbol.encode()
        handle: int = calls.make(ctypes.c_void_p, "coclpyGetKernel", *details)
        return handle

    @cached_property
    def parameter_bytes(self) -> int:
        return max((place.offset + place.size for place in self.kernel.parameters), default=0)

    @cached_property
    def _arguments(self) -> frozenset[manifest.KernelArgument]:
        return frozenset(item for form in self.kernel.forms for item in form.arguments)

    @cached_property
    def _argument_kinds(self) -> frozenset[ArgumentKind]:
        return frozenset(item.kind for item in self._arguments)

    @cached_property
    def reports(self) -> bool:
        """Whether it can print or fail an assert."""
        return ArgumentKind.REPORT in self._argument_kinds

    @cached_property
    def _has_pointers_in_structs(self) -> bool:
        """The compiler sees those only as bytes, so the types must tell."""
        types = (parameter._layout for parameter in self.signature.parameters)
        return any(holds_pointers(item) for item in types if not isinstance(item, Pointer))

    @cached_property
    def stores_addresses(self) -> bool:
        """Whether an argument's address may outlive the launch."""
        types = (parameter._layout for parameter in self.signature.parameters)
        outputs = [item for item in types if isinstance(item, Pointer) and not item.is_const]
        has_room = any(map(_may_hold_addresses, outputs)) or bool(
            self._argument_kinds
            & {ArgumentKind.VARIABLE, ArgumentKind.HEAP, ArgumentKind.GRID, ArgumentKind.CHILDREN}
        )
        return self.kernel.stores_addresses or (has_room and self._has_pointers_in_structs)

    @cached_property
    def shares_addresses(self) -> bool:
        """Whether it reads or writes addresses as data, which must then be the runtime's."""
        return (
            self.kernel.follows_pointers
            or self.kernel.stores_addresses
            or self._has_pointers_in_structs
            or ArgumentKind.PARAMETERS in self._argument_kinds
        )

    def variables(self, session: Session) -> list[Place]:
        """The variables that it uses, brought to the session."""
        used = (item.index for item in self._arguments if item.kind is ArgumentKind.VARIABLE)
        places = {index: self.module.storage[index].place(session) for index in used}
        for index, place in places.items():
            calls.call("coclpyPlaceVariable", self.module.handle, index, place.address(session))
        return [*places.values()]


def _may_hold_addresses(pointer: Pointer) -> bool:
    if isinstance(pointer.target, Scalar):
        return pointer.target.kind in "iu" and pointer.target.size in (1, 8)
    return pointer.target is None or holds_pointers(pointer.target)
