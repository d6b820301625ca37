"""Has the driver build OpenCL C, once for each text and set of macros."""

from __future__ import annotations

import os
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyopencl as cl

from coclpy import cache
from coclpy.devices import Capabilities, Driver, WarpMode
from coclpy.errors import InternalError
from coclpy.manifest import Bundle

_PROBE_THREADS = 80


class BuildError(InternalError):
    """The driver refused our OpenCL C."""


class BuiltKernel(NamedTuple):
    """An OpenCL kernel, and the largest work-group that its driver promises to take."""

    kernel: Any
    max_work_group: int


class ProgramCache:
    """The kernels that were built for one device."""

    def __init__(self, queue: cl.CommandQueue, capabilities: Capabilities) -> None:
        self._queue = queue
        self._capabilities = capabilities
        self._lock = threading.RLock()
        self._built: dict[tuple[str, tuple[str, ...]], BuiltKernel] = {}
        self._warp_mode: WarpMode | None = None
        self._announced_soft_f64 = False

    def build(self, text: str, entry: str, macros: Sequence[str]) -> BuiltKernel:
        key = (text, tuple(macros))
        if key not in self._built:
            with self._lock:
                if key not in self._built:
                    if not self._built:
                        self._announce_driver_faults()
                    self._built[key] = self._build(text, entry, macros)
        return self._built[key]

    def warp_mode(self, bundle: Bundle) -> WarpMode:
        """The device's mode, once native warps have shown that they work."""
        device = self._capabilities
        is_untested = device.warps is WarpMode.NATIVE and not device.has_independent_threads
        if not is_untested or not bundle.native_probe:
            return device.warps
        with self._lock:
            if self._warp_mode is None:
                probe = bundle.text(bundle.native_probe)
                passes = device.has_vendor_extensions and self._passes_probe(probe)
                self._warp_mode = WarpMode.NATIVE if passes else WarpMode.LOCAL
                if not passes and os.environ.get("COCLPY_WARPS"):
                    _notice(f"{device.name} has no native warps, so the local form is used")
            return self._warp_mode

    def announce_soft_f64(self) -> None:
        device = self._capabilities
        if device.has_f64 or self._announced_soft_f64:
            return
        self._announced_soft_f64 = True
        if device.computes_f64_as_f32:
            _notice(f"{device.name} has no double, and computes it as float (COCLPY_FP64=float)")
        else:
            _notice(
                f"{device.name} has no double, so it is computed in software, exactly but slowly; "
                "COCLPY_FP64=float trades that for float arithmetic"
            )

    def _announce_driver_faults(self) -> None:
        device = self._capabilities
        if faults := "; ".join(device.driver_faults()):
            _notice(f"results on {device.name} can differ from CUDA's: {faults}")

    def _passes_probe(self, text: str) -> bool:
        passes = np.zeros(1, np.uint32)
        flags = cl.mem_flags.READ_WRITE | cl.mem_flags.COPY_HOST_PTR
        with suppress(cl.Error, BuildError):
            kernel = self.build(text, "probe", [f"COCLPY_WORKERS={_PROBE_THREADS}"]).kernel
            word = cl.Buffer(self._queue.context, flags, hostbuf=passes)
            kernel.set_arg(0, word)
            cl.enqueue_nd_range_kernel(self._queue, kernel, (_PROBE_THREADS,), (_PROBE_THREADS,))
            cl.enqueue_copy(self._queue, passes, word)
        return bool(passes[0] == _PROBE_THREADS)

    def _build(self, text: str, entry: str, macros: Sequence[str]) -> BuiltKernel:
        device = self._queue.device
        options = " ".join([*self._capabilities.build_options(), *(f"-D{name}" for name in macros)])
        own = self._capabilities
        key = cache.make_key(text, options, own.name, own.platform_version, own.driver_version)
        if folder := os.environ.get("COCLPY_DUMP_CL"):
            _save(Path(folder, f"{entry}-{key[:8]}.cl"), text, options)
        # PoCL keeps its own cache, and to give out a binary it compiles the kernel a second time.
        keeps_binaries = own.driver not in (Driver.POCL, Driver.OCLGRIND)
        program = self._from_binary(key, options) if keeps_binaries else None
        if program is None:
            program = self._from_source(text, options, key)
            if keeps_binaries:
                self._store_binary(key, program)
        kernel = cl.Kernel(program, entry)
        limit = kernel.get_work_group_info(cl.kernel_work_group_info.WORK_GROUP_SIZE, device)
        return BuiltKernel(kernel, limit)

    def _from_source(self, text: str, options: str, key: str) -> Any:
        # pyopencl's Program would add options of its own, and warn of whatever a driver logs.
        program: Any = cl._cl._Program(self._queue.context, text)
        try:
            program._build(options.encode(), [self._queue.device])
        except cl.Error as error:
            log = program.get_build_info(self._queue.device, cl.program_build_info.LOG)
            path = cache.entry_path(f"{key}.cl")
            place = f", whose source is in {path}" if _save(path, text, options) else ""
            raise BuildError(
                f"{self._capabilities.name} could not build a kernel{place}:\n{log or error}"
            ) from error
        return program

    def _from_binary(self, key: str, options: str) -> Any:
        if entry := cache.load(key):
            with suppress(cl.Error):
                devices = [self._queue.device]
                program: Any = cl._cl._Program(self._queue.context, devices, [entry.data])
                program._build(options.encode(), devices)
                return program
        return None

    def _store_binary(self, key: str, program: Any) -> None:
        with suppress(cl.Error):
            devices = program.get_info(cl.program_info.DEVICES)
            binaries = program.get_info(cl.program_info.BINARIES)
            if binary := binaries[devices.index(self._queue.device)]:
                cache.store(key, cache.Entry(bytes(binary)))


def _save(path: Path, text: str, options: str) -> bool:
    """Keeps a source where a person can build it again."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"// Built with: {options}\n{text}")
    except OSError:
        return False
    return True


def _notice(message: str) -> None:
    print(f"coclpy: {message}", file=sys.stderr)
