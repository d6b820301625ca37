"""The intrinsic table: the `ROWS` of every module in this package, by name."""

from __future__ import annotations

import importlib
import pkgutil
from functools import cache

from coclpy.compiler.intrinsics.row import Intrinsic


@cache
def table() -> dict[str, Intrinsic]:
    modules = (
        importlib.import_module(f"{__name__}.{found.name}")
        for found in pkgutil.iter_modules(__path__)
    )
    return {row.name: row for module in modules for row in getattr(module, "ROWS", ())}
