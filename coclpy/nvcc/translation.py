"""Turns device IR into a stored bundle, through the cache."""

from __future__ import annotations

import dataclasses
import gc
import os
from collections.abc import Sequence
from pathlib import Path

from coclpy.nvcc.managed import managed_symbols
from coclpy.support import cache
from coclpy.support.cache import Entry


def translate(
    modules: Sequence[str], dump_dir: Path | None = None, line_directives: bool = False
) -> Entry:
    """The bundle of `modules`, with a warning for each kernel that cannot be translated."""
    verifying = os.environ.get("COCLPY_VERIFY")
    texts = [module.encode() for module in modules]
    key = cache.make_key("bundle", cache.compiler_fingerprint(), line_directives, verifying, *texts)
    if dump_dir is None and (entry := cache.load(key)):
        return entry
    entry = _build(modules, dump_dir, line_directives)
    cache.store(key, entry)
    return entry


def load_compiler() -> None:
    """Imports the compiler, which is slow, so that a caller can do it while clang runs."""
    # Imports make no garbage, and looking for some is a quarter of their time.
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        import coclpy.compiler.pipeline  # noqa: F401
    finally:
        if was_collecting:
            gc.enable()


def _build(modules: Sequence[str], dump_dir: Path | None, line_directives: bool) -> Entry:
    from coclpy.bundle.format import dump_bundle
    from coclpy.compiler.pipeline import PipelineOptions, build_bundle

    options = PipelineOptions(dump_dir=dump_dir, line_directives=line_directives)
    bundle = build_bundle(modules, options)
    managed = {symbol for module in modules for symbol in managed_symbols(module)}
    variables = tuple(
        dataclasses.replace(variable, is_managed=variable.symbol in managed)
        for variable in bundle.variables
    )
    warnings = "".join(
        f"warning: launching {kernel.name} will fail: {kernel.error}\n"
        for kernel in bundle.kernels
        if kernel.error
    )
    return Entry(dump_bundle(dataclasses.replace(bundle, variables=variables)), warnings)
