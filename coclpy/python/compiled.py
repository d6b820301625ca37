"""A kernel with all that is needed to launch it."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property

from coclpy import manifest
from coclpy.devices import Capabilities
from coclpy.manifest import ArgumentKind
from coclpy.python.cuda_types import Pointer, Scalar, holds_pointers
from coclpy.python.plans import Planner
from coclpy.python.signatures import Signature
from coclpy.python.variables import Storage


@dataclass
class Compiled:
    signature: Signature
    kernel: manifest.Kernel
    bundle: manifest.Bundle
    storage: list[Storage]
    """One for each of the bundle's variables."""
    _planners: dict[Capabilities, Planner] = field(default_factory=dict)

    @cached_property
    def texts(self) -> dict[manifest.FormKind, str]:
        return {form.kind: self.bundle.text(form.chunks) for form in self.kernel.forms}

    @cached_property
    def argument_kinds(self) -> frozenset[ArgumentKind]:
        return frozenset(item.kind for form in self.kernel.forms for item in form.arguments)

    @cached_property
    def stores_addresses(self) -> bool:
        """Whether an argument's address may outlive the launch.

        The compiler sees a struct's pointers only as bytes, so for them the types must tell.
        """
        types = [parameter._layout for parameter in self.signature.parameters]
        outputs = [item for item in types if isinstance(item, Pointer) and not item.is_const]
        has_room = any(map(_may_hold_addresses, outputs)) or bool(
            self.argument_kinds & {ArgumentKind.VARIABLE, ArgumentKind.HEAP}
        )
        is_given_some = any(holds_pointers(item) for item in types if not isinstance(item, Pointer))
        return self.kernel.stores_addresses or (has_room and is_given_some)

    @cached_property
    def shares_addresses(self) -> bool:
        """Whether it reads or writes addresses as data, which must then be those of slabs."""
        return (
            self.kernel.follows_pointers
            or self.stores_addresses
            or ArgumentKind.PARAMETERS in self.argument_kinds
        )

    def planner(self, device: Capabilities) -> Planner:
        if device not in self._planners:
            self._planners.setdefault(device, Planner(self.kernel, device))
        return self._planners[device]


def _may_hold_addresses(pointer: Pointer) -> bool:
    if isinstance(pointer.target, Scalar):
        return pointer.target.kind in "iu" and pointer.target.size in (1, 8)
    return pointer.target is None or holds_pointers(pointer.target)
