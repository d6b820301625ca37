"""Finds kernels by C++ names such as `scale<float>`, instantiating the templates."""

from __future__ import annotations

import re
from collections.abc import Sequence

from coclpy.cache import Inputs
from coclpy.errors import CompileError
from coclpy.frontend.clang import compile_device
from coclpy.frontend.options import CompileOptions
from coclpy.frontend.sources import Source

_SELECTION = re.compile(r"^@__coclpy_selected_(\d+) = .*\n", re.MULTILINE)
_TARGET = re.compile(r' ptr @("[^"]*"|[-\w$.]+)')
_KEPT = re.compile(
    r"^(@llvm\.compiler\.used = appending [^\[]*)\[\d+ x ptr\] \[(.*)\](,.*\n)", re.M
)


def compile_instances(
    source: Source, options: CompileOptions, names: Sequence[str]
) -> tuple[str, tuple[str, ...], Inputs]:
    """The device IR of `source` with the kernels `names` in it, their symbols, and its inputs."""
    selections = "".join(map(_selection, range(len(names)), names))
    text = source.text + b"\n" + selections.encode() if names else source.text
    entry = compile_device(source._replace(text=text), options)
    module = entry.data.decode(errors="replace")
    if not names:
        return module, (), entry.inputs
    targets = {int(found[1]): _TARGET.search(found[0]) for found in _SELECTION.finditer(module)}
    symbols = []
    for number, name in enumerate(names):
        target = targets.get(number)
        if not target or not re.search(rf"ptx_kernel void @{re.escape(target[1])}\(.*\{{", module):
            raise CompileError(f"{name} is not a __global__ function defined in {source.name}")
        symbols.append(target[1].strip('"'))
    return _KEPT.sub(_without_selections, _SELECTION.sub("", module)), tuple(symbols), entry.inputs


def _selection(number: int, name: str) -> str:
    if not name.strip() or re.search(r"[\n\r;{}#\"\\]|//|/\*", name):
        raise CompileError(f"{name!r} is not the name of a kernel")
    variable = f"__device__ const void *__coclpy_selected_{number}"
    return f'\n#line 1 "<kernel name>"\n{variable} = (const void *)&{name};\n'


def _without_selections(kept: re.Match[str]) -> str:
    items = [item for item in kept[2].split(", ") if "@__coclpy_selected_" not in item]
    return f"{kept[1]}[{len(items)} x ptr] [{', '.join(items)}]{kept[3]}" if items else ""
