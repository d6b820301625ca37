"""Finds kernels by C++ names such as `scale<float>`, instantiating the templates."""

from __future__ import annotations

import re
from collections.abc import Sequence

from coclpy.compiler.frontend.clang import compile_device
from coclpy.compiler.frontend.options import CompileOptions
from coclpy.compiler.frontend.sources import Source
from coclpy.compiler.llvm.outline import SYMBOL, Outline
from coclpy.support.cache import Inputs
from coclpy.support.errors import CompileError


def compile_instances(
    source: Source, options: CompileOptions, names: Sequence[str]
) -> tuple[str, tuple[str, ...], Inputs]:
    """The device IR of `source` with the kernels `names` in it, their symbols, and its inputs."""
    selections = "".join(map(_selection, range(len(names)), names))
    text = source.text + b"\n" + selections.encode() if names else source.text
    entry = compile_device(source._replace(text=text), options)
    module = entry.data.decode(errors="replace")
    functions = Outline(module).functions if names else {}
    symbols = []
    for number, name in enumerate(names):
        target = re.search(SYMBOL, "".join(functions[f"@__coclpy_selected_{number}"].body))
        kernel = functions.get(target[0]) if target else None
        if not (kernel and kernel.is_kernel and kernel.body):
            raise CompileError(f"{name} is not a __global__ function defined in {source.name}")
        symbols.append(kernel.name)
    return module, tuple(symbols), entry.inputs


def _selection(number: int, name: str) -> str:
    """A function that nothing calls, so that the optimiser drops it."""
    if not name.strip() or re.search(r"[\n\r;{}#\"\\]|//|/\*", name):
        raise CompileError(f"{name!r} is not the name of a kernel")
    function = f'extern "C" __device__ const void *__coclpy_selected_{number}()'
    return f'\n#line 1 "<kernel name>"\n{function} {{ return (const void *)&{name}; }}\n'
