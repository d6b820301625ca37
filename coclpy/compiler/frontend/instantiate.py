"""Finds kernels by C++ names such as `scale<float>`, instantiating the templates."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence

from coclpy.compiler.frontend.clang import compile_device
from coclpy.compiler.frontend.options import CompileOptions
from coclpy.compiler.frontend.sources import Source
from coclpy.compiler.llvm.outline import SYMBOL, Outline, plain_name
from coclpy.support.cache import Inputs
from coclpy.support.errors import CompileError

_SELECTED = "__coclpy_selected_"


def compile_instances(
    source: Source, options: CompileOptions, names: Sequence[str]
) -> tuple[str, tuple[str, ...], Inputs]:
    """The device IR of `source` with the kernels `names` in it, their symbols, and its inputs."""
    for name in names:
        if not name.strip() or re.search(r"[\n\r;{}#\"\\]|//|/\*", name):
            raise CompileError(f"{name!r} is not the name of a kernel")
    module, symbols, inputs = compile_expressions(source, options, [f"&{name}" for name in names])
    functions = {each.name: each for each in Outline(module).functions.values()} if names else {}
    for name, symbol in zip(names, symbols, strict=True):
        if not (symbol in functions and functions[symbol].is_kernel and functions[symbol].body):
            raise CompileError(f"{name} is not a __global__ function defined in {source.name}")
    return module, symbols, inputs


def compile_expressions(
    source: Source, options: CompileOptions, expressions: Sequence[str], flags: Sequence[str] = ()
) -> tuple[str, tuple[str, ...], Inputs]:
    """The same for addresses of kernels or variables. An empty symbol stands for anything else."""
    selections = "".join(map(_selection, range(len(expressions)), expressions))
    if selections and options.freestanding:
        selections = f"#pragma clang force_cuda_host_device end{selections}"
    text = source.text + b"\n" + os.fsencode(selections) if selections else source.text
    entry = compile_device(source._replace(text=text), options, flags)
    module = entry.data.decode(errors="replace")
    if not expressions:
        return module, (), entry.inputs
    outline, symbols = Outline(module), []
    for number in range(len(expressions)):
        target = re.search(SYMBOL, "".join(outline.functions.pop(f"@{_SELECTED}{number}").body))
        symbols.append(plain_name(target[0]) if target else "")
        if target and target[0] in outline.variables:
            outline.variables[target[0]].open_to_host()
    return str(outline), tuple(symbols), entry.inputs


def _selection(number: int, expression: str) -> str:
    function = f'extern "C" __device__ const volatile void *{_SELECTED}{number}()'
    result = f"(const volatile void *)({' '.join(expression.splitlines())})"
    return f'\n#line 1 "<kernel name>"\n{function} {{ return {result}; }}\n'
