"""Chooses a kernel's form, macros and ranges for a block, as docs/launch-contract.md sets out."""

from __future__ import annotations

import math
import operator
from collections.abc import Iterator
from dataclasses import dataclass

from coclpy.devices import Capabilities, WarpMode
from coclpy.manifest import Form, FormKind, Kernel
from coclpy.python.errors import LaunchError

Dim3 = tuple[int, int, int]

_WARP_SIZE = 32
_MAX_THREADS = 1024
_MIN_SHARED_BYTES = 16
# What a driver may add to a kernel's local memory, such as padding between its arrays.
_DRIVER_BYTES = 2048
# Each block shape is a build of its own, until a kernel has met this many.
_MAX_FIXED_BLOCKS = 8


@dataclass(frozen=True)
class Plan:
    """One way to run a block. `workers` is 0 where the work-group is the block itself."""

    form: Form
    block: Dim3
    is_fixed: bool
    """Whether the build is for this block alone."""
    workers: int
    shared_in_scratch: bool
    shared_argument_bytes: int
    local_bytes: int
    scratch_bytes: int
    """For one block."""

    @property
    def local_size(self) -> Dim3:
        return (self.workers, 1, 1) if self.workers else self.block

    @property
    def groups_per_block(self) -> int:
        is_split = self.form.kind is FormKind.DIRECT and self.workers
        return -(-math.prod(self.block) // self.workers) if is_split else 1

    def global_size(self, grid: Dim3) -> Dim3:
        x, y, z = self.local_size
        return (grid[0] * self.groups_per_block * x, grid[1] * y, grid[2] * z)

    def macros(self) -> list[str]:
        macros = [f"COCLPY_WORKERS={self.workers}"] if self.workers else []
        if self.is_fixed:
            macros += [
                f"COCLPY_BLOCK_{axis}={n}" for axis, n in zip("XYZ", self.block, strict=True)
            ]
        if self.shared_in_scratch:
            macros.append("COCLPY_SHARED_IN_SCRATCH")
        if self.scratch_bytes:
            macros.append("COCLPY_BATCHED")
        return macros


class Planner:
    """Plans one kernel on one device, and learns from what the driver refuses."""

    def __init__(self, kernel: Kernel, device: Capabilities) -> None:
        self._kernel = kernel
        self._device = device
        self._forms = {
            form.kind: form
            for form in kernel.forms
            if device.has_independent_threads or not form.needs_independent_threads
        }
        self._group_limit = device.max_work_group
        self._local_limit = device.local_bytes
        self._fixed_blocks: set[Dim3] = set()

    def plan(self, mode: WarpMode, block: Dim3, shared_bytes: int) -> Plan:
        if len(self._fixed_blocks) < _MAX_FIXED_BLOCKS:
            self._fixed_blocks.add(block)
        for form, workers in self._candidates(mode, block):
            plan = self._with_memory(form, block, workers, shared_bytes)
            if plan.local_bytes <= self._local_limit:
                return plan
        raise LaunchError(
            f"{self._device.name} cannot run {self._kernel.name} in blocks of {block}"
        )

    def limit_work_group(self, plan: Plan, most: int) -> bool:
        """Keeps later work-groups to `most`. False if `plan` is within that already."""
        if math.prod(plan.local_size) <= most:
            return False
        self._group_limit = min(self._group_limit, most)
        return True

    def limit_local_memory(self, plan: Plan) -> bool:
        """Moves shared memory to scratch, if the driver's own needs may have tipped `plan` over."""
        if plan.shared_in_scratch or plan.local_bytes + _DRIVER_BYTES <= self._device.local_bytes:
            return False
        self._local_limit = min(self._local_limit, plan.local_bytes - 1)
        return True

    def _candidates(self, mode: WarpMode, block: Dim3) -> Iterator[tuple[Form, int]]:
        threads, limits = math.prod(block), self._device.max_work_items
        widest = min(self._group_limit, limits[0])
        workers = min(threads, widest)
        if block not in self._fixed_blocks:
            workers = 1 << workers.bit_length() - 1
        native, direct, segmented = map(
            self._forms.get, (FormKind.NATIVE, FormKind.DIRECT, FormKind.SEGMENTED)
        )
        if segmented and mode is WarpMode.LOOPS:
            yield segmented, 1
        if native and mode is WarpMode.NATIVE and threads <= widest:
            yield native, threads
        if direct and threads <= self._group_limit and all(map(operator.le, block, limits)):
            yield direct, 0
        if direct and direct.splittable:
            yield direct, workers
        if segmented:
            yield segmented, workers

    def _with_memory(self, form: Form, block: Dim3, workers: int, shared_bytes: int) -> Plan:
        threads, is_fixed = math.prod(block), block in self._fixed_blocks
        rows = _round_up(threads, _WARP_SIZE) if is_fixed else _MAX_THREADS
        own_bytes = form.local_bytes + form.local_bytes_per_thread * rows
        static_bytes = self._kernel.static_shared_bytes
        spills = own_bytes + static_bytes + shared_bytes > self._local_limit
        scratch_bytes = form.scratch_bytes_per_thread * threads
        if spills:
            scratch_bytes += _round_up(static_bytes, 256) + shared_bytes
            static_bytes = shared_bytes = 0
        return Plan(
            form,
            block,
            is_fixed,
            workers,
            shared_in_scratch=spills,
            shared_argument_bytes=max(shared_bytes, _MIN_SHARED_BYTES),
            local_bytes=own_bytes + static_bytes + shared_bytes,
            scratch_bytes=_round_up(scratch_bytes, 256),
        )


def _round_up(number: int, step: int) -> int:
    return -(-number // step) * step
