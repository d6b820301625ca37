"""From clang's LLVM IR to OpenCL C. The CLI and the Python API both call this."""

from __future__ import annotations

import gc
import math
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from coclpy.bundle.manifest import Bundle
from coclpy.compiler.codegen.bundle import BundleWriter
from coclpy.compiler.codegen.standalone import standalone_source
from coclpy.compiler.ir.nodes import Function, Limits, Module
from coclpy.compiler.llvm.optimise import optimise
from coclpy.compiler.llvm.parser import parse_module
from coclpy.compiler.lowering import Lowering
from coclpy.compiler.passes.calls.number_functions import number_functions
from coclpy.support.errors import CoclpyError, InternalError


@dataclass(frozen=True)
class PipelineOptions:
    """`kernels` selects symbols. `target` asks `build_source` for what such a device would get."""

    kernels: tuple[str, ...] | None = None
    dump_dir: Path | None = None
    line_directives: bool = False
    target: str = ""
    identity: str = ""
    """Shared by modules whose kernels pass function pointers to each other."""


_DEFAULTS = PipelineOptions()


@contextmanager
def _without_collection() -> Iterator[None]:
    """Collecting cycles among IR that is all still alive makes large modules quadratic."""
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_collecting:
            gc.enable()


@_without_collection()
def build_bundle(modules: Sequence[str], options: PipelineOptions = _DEFAULTS) -> Bundle:
    """A kernel that cannot be translated carries its error, since it may never be launched."""
    module = _read(modules, options)
    lowering = Lowering(module, options.dump_dir)
    writer = BundleWriter(module, line_directives=options.line_directives)
    for kernel in module.kernels:
        try:
            with _blame(kernel):
                writer.add(lowering.lower(kernel))
        except CoclpyError as error:
            writer.add_failure(kernel, str(error))
    return writer.finish()


@_without_collection()
def build_source(modules: Sequence[str], options: PipelineOptions = _DEFAULTS) -> str:
    """Stand-alone OpenCL C for all the kernels."""
    module = _read(modules, options, name_values=True)
    if not options.target:
        # Its user passes the source's own arguments, and runs one thread in each work-item.
        module.limits = Limits(arguments=math.inf, stack_per_thread=math.inf)
    lowering = Lowering(module, options.dump_dir)
    kernels = []
    for kernel in module.kernels:
        with _blame(kernel):
            kernels.append(lowering.lower(kernel))
    return standalone_source(kernels, options.target, line_directives=options.line_directives)


def _read(modules: Sequence[str], options: PipelineOptions, name_values: bool = False) -> Module:
    text = optimise(modules, options.kernels, name_values=name_values)
    if options.dump_dir:
        options.dump_dir.mkdir(parents=True, exist_ok=True)
        (options.dump_dir / "000-optimised.ll").write_text(text, encoding="utf-8")
    module = parse_module(text)
    number_functions(module, options.identity)
    for kernel in module.kernels:
        if options.kernels is not None and kernel.name not in options.kernels:
            del module.functions[kernel.name]
    return module


@contextmanager
def _blame(kernel: Function) -> Iterator[None]:
    """Name the kernel in our own bugs, and keep them from taking the other kernels along."""
    try:
        yield
    except (CoclpyError, OSError, MemoryError):
        raise
    except Exception as error:
        if sys.flags.dev_mode:
            raise
        name = kernel.source_name or kernel.name
        raise InternalError(f"{error!r} while translating {name} ({kernel.location})") from error
