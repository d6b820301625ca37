"""Makes the device side of a source answer to the names that the host side registers.

Clang compiles the sides apart, and neither sees what `__CUDA_ARCH__` keeps for the other.
"""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Sequence
from pathlib import Path

from coclpy.compiler.frontend.options import FULL_DEBUG_INFO
from coclpy.compiler.frontend.sources import Source
from coclpy.compiler.frontend.toolchain import is_system_header
from coclpy.compiler.llvm.outline import Outline, VariableOutline
from coclpy.nvcc.closures import match_kernels
from coclpy.nvcc.elf import ElfObject
from coclpy.support.cache import Entry

CompileSide = Callable[[Sequence[str]], str]
"""The LLVM text of one side, with more flags."""

_MANGLED = re.compile(rb"(?<=\0)_Z[\w$.]+(?=\0)")
# With -rdc, a source's private symbols end in its identity.
_IDENTITY = re.compile(r"__(?:static|intern)__[0-9a-f]+$")
_FILE_STATIC = re.compile(r"@_ZL(\d+)(\w+)")
_HAS_LAMBDA = re.compile(r"Ul.*E\d*_")
_ASKS_FOR_SIDE = re.compile(
    rb"CUDA_ARCH|PTX_ARCH|__NVPTX__|NV_IF_|NV_DISPATCH_|_COMPILE_PHASE|_(HOST|DEVICE)_CODE"
)


def agreed_module(
    source: Source, module: str, host: Entry, device_side: CompileSide, host_side: CompileSide
) -> str:
    """`module`, changed where it disagrees with the `host` object."""
    host_object = ElfObject(host.data)
    registered = {name.decode() for name in _MANGLED.findall(b"\0" + host_object.constants())}
    outline = Outline(module)
    missing = registered - {each.name for each in outline.entities() if each.linkage != "internal"}
    shadows = host_object.local_variables() if missing else set()
    statics = sorted(name for name in missing if _IDENTITY.sub("", name) in shadows)
    if statics:
        if not all(f"@{_IDENTITY.sub('', name)}" in outline.variables for name in statics):
            outline = Outline(device_side(["-fkeep-persistent-storage-variables"]))
        for name in statics:
            _show_to_host(outline, name, f"@{_IDENTITY.sub('', name)}")
    is_renamed = _join_renamed_statics(outline)
    if statics or is_renamed:
        module = str(outline)
    kernels = (each.name for each in outline.functions.values() if each.is_kernel)
    if any(map(_HAS_LAMBDA.search, kernels)) and (missing or _asks_for_side(source, host)):
        described = (Outline(side(["-g", *FULL_DEBUG_INFO])) for side in (device_side, host_side))
        module = _renamed(module, match_kernels(*described))
    return module


def with_named_statics(module: str) -> str:
    """A module that has no host side, where `cuModuleGetGlobal` finds a static by its plain name.

    A constant that has an initialiser is left alone, since it may be a `const` table.
    """
    if "\n@_ZL" not in module:
        return module
    outline = Outline(module)
    for symbol, variable in list(outline.variables.items()):
        found = _FILE_STATIC.fullmatch(symbol)
        is_free = found and f"@{found[2]}" not in outline.variables.keys() | outline.functions
        if found and is_free and len(found[2]) == int(found[1]) and _may_be_written(variable):
            _show_to_host(outline, found[2], symbol)
    return str(outline)


def _may_be_written(variable: VariableOutline) -> bool:
    if variable.linkage != "internal":
        return False  # It was asked for by a name expression, which gave its symbol.
    is_blank = re.search(r" (zeroinitializer|0|0\.0+e\+00|null),", variable.definition)
    is_mutable = variable.definition.startswith("global")
    return "addrspace(3)" not in variable.words and (is_mutable or bool(is_blank))


def _show_to_host(outline: Outline, name: str, symbol: str) -> None:
    """The device's pass saw no use of this static variable by the host, and thinks it fixed."""
    if variable := outline.variables.pop(symbol, None):
        old, variable.symbol = variable.symbol, f"@{name}"
        variable.open_to_host()
        outline.variables[variable.symbol] = variable
        if old != variable.symbol:
            outline.variables[old] = variable.alias(old)


def _join_renamed_statics(outline: Outline) -> bool:
    """Clang renames a static variable on seeing the host use it, but not in earlier kernels."""
    aliases = {
        old: variable.alias(old)
        for symbol, variable in outline.variables.items()
        if (old := _IDENTITY.sub("", symbol)) != symbol and old in outline.variables
    }
    outline.variables |= aliases
    return bool(aliases)


def _asks_for_side(source: Source, host: Entry) -> bool:
    own = (file for file in host.inputs.files if not is_system_header(file))
    texts = (source.text, *(Path(file).read_bytes() for file in own if os.path.isfile(file)))
    return any(map(_ASKS_FOR_SIDE.search, texts))


def _renamed(module: str, names: dict[str, str]) -> str:
    if not names:
        return module
    from coclpy.compiler.llvm.optimise import rename_functions  # Slow to import, and seldom needed.

    return rename_functions(module, names)
