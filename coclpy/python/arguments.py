"""Finds the OpenCL arguments for one plan of a launch, and the build that takes them."""

from __future__ import annotations

import math
import struct
from typing import Any, NamedTuple

import pyopencl as cl

from coclpy.manifest import ArgumentKind, KernelArgument
from coclpy.python.binding import Binding
from coclpy.python.compiled import Compiled
from coclpy.python.configuration import Configuration
from coclpy.python.errors import LaunchError
from coclpy.python.memory import Place, Slabs, published_places, upload
from coclpy.python.plans import Plan
from coclpy.python.programs import BuiltKernel
from coclpy.python.sessions import Session

SCRATCH_BYTES = 64 << 20
ADDRESS = struct.Struct("<Q")

_LAUNCH = struct.Struct("<8I")


class Call(NamedTuple):
    """What the user asked for, checked, with every array on the device."""

    compiled: Compiled
    configuration: Configuration
    binding: Binding
    session: Session
    queue: cl.CommandQueue

    @property
    def needs_slabs(self) -> bool:
        return (
            self.compiled.shares_addresses
            or not self.session.capabilities.has_addresses
            or any(place.offset for place in self.binding.places.values())
        )


class Arguments:
    def __init__(self, call: Call, plan: Plan) -> None:
        self.call = call
        self.plan = plan
        self.batch = self._batch_size()
        """The number of blocks to enqueue at a time."""
        self.places = [self._place(argument) for argument in plan.form.arguments]
        """For each of the form's arguments, the memory that it points to."""
        self.reachable = [*filter(None, self.places), *call.binding.places.values()]
        kernel = call.compiled.kernel
        if kernel.follows_pointers:
            self.reachable += published_places(call.session.context_id)
        self.slabs = None
        if call.needs_slabs:
            self.slabs = Slabs(call.queue, self.reachable, takes_addresses=kernel.takes_addresses)
        roots = [place.region.root for place in self.places if place]
        self.are_distinct = len(set(roots)) == len(roots)
        self.built = self._build()

    def values(self, first_block: int) -> list[Any]:
        """Bytes for what is passed by value, and pyopencl's objects for the rest."""
        pairs = zip(self.plan.form.arguments, self.places, strict=True)
        values = [self._value(argument, place, first_block) for argument, place in pairs]
        for slab in self.slabs.arguments if self.slabs else ():
            values += slab
        return values

    def places_of(self, kind: ArgumentKind) -> list[Place]:
        pairs = zip(self.plan.form.arguments, self.places, strict=True)
        return [place for argument, place in pairs if place and argument.kind is kind]

    def _batch_size(self) -> int:
        blocks = math.prod(self.call.configuration.grid)
        if not self.plan.scratch_bytes:
            return blocks
        if blocks >= 1 << 32:
            raise LaunchError(f"{self.call.compiled.signature.name} needs under 2**32 blocks")
        return min(blocks, max(1, SCRATCH_BYTES // self.plan.scratch_bytes))

    def _place(self, argument: KernelArgument) -> Place | None:
        compiled, _, binding, session, queue = self.call
        match argument.kind:
            case ArgumentKind.POINTER:
                return binding.places.get(compiled.kernel.parameters[argument.index].offset)
            case ArgumentKind.PARAMETERS:
                return upload(queue, binding.block)
            case ArgumentKind.VARIABLE:
                return compiled.storage[argument.index].place(session)
            case ArgumentKind.REPORT:
                return session.report()
            case ArgumentKind.HEAP:
                return session.heap()
            case ArgumentKind.LOCKS:
                return session.locks()
            case ArgumentKind.SCRATCH if self.plan.scratch_bytes:
                return session.scratch(self.batch * self.plan.scratch_bytes)
        return None

    def _build(self) -> BuiltKernel:
        compiled, form = self.call.compiled, self.plan.form
        macros = self.plan.macros()
        if self.slabs:
            macros.append(f"COCLPY_SLABS={len(self.slabs.arguments)}")
        if self.are_distinct:
            macros.append("COCLPY_DISTINCT")
        return self.call.session.programs.build(compiled.texts[form.kind], form.entry, macros)

    def _value(self, argument: KernelArgument, place: Place | None, first_block: int) -> Any:
        compiled, configuration, binding, *_ = self.call
        match argument.kind:
            case ArgumentKind.VALUE:
                parameter = compiled.kernel.parameters[argument.index]
                return bytes(binding.block[parameter.offset : parameter.offset + parameter.size])
            case ArgumentKind.SHARED:
                return cl.LocalMemory(self.plan.shared_argument_bytes)
            case ArgumentKind.LAUNCH:
                sizes = (*configuration.grid, *configuration.block)
                return _LAUNCH.pack(*sizes, first_block, self.plan.scratch_bytes)
        if self.slabs:
            return ADDRESS.pack(place.address() if place else 0)
        return place.buffer if place else None
