"""Compiles a source for the Python API, through the cache."""

from __future__ import annotations

import dataclasses
import os
import re
import sys
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple

from coclpy.bundle.format import dump_bundle, load_bundle
from coclpy.bundle.manifest import Bundle
from coclpy.compiler.frontend.instantiate import compile_instances
from coclpy.compiler.frontend.options import FULL_DEBUG_INFO, CompileOptions
from coclpy.compiler.frontend.sources import Source
from coclpy.compiler.llvm.outline import Outline
from coclpy.nvcc.command_line import compile_options
from coclpy.nvcc.translation import load_compiler
from coclpy.python import nvrtc
from coclpy.python.debug_info import Declarations, read_declarations
from coclpy.python.errors import ArgumentError
from coclpy.python.signatures import Signature
from coclpy.support import cache, processes
from coclpy.support.errors import CompileError

_SUFFIXES = (".cu", ".cuh", ".cpp", ".h", ".hpp")


_compiler_lock = threading.Lock()


class Request(NamedTuple):
    """A source with its settings."""

    source: Source
    options: CompileOptions

    @staticmethod
    def of(source: str | os.PathLike[str], options: Sequence[str]) -> Request:
        if isinstance(options, str) or not all(isinstance(word, str) for word in options):
            raise ArgumentError(f'options must be strings, as in ("-DN=4",); got {options!r}')
        text, words = nvrtc.apply_options(_read(source), options)
        settings = compile_options(words)
        flags = (*settings.clang_flags, *FULL_DEBUG_INFO)
        return Request(text, dataclasses.replace(settings, clang_flags=flags))


class Unit(NamedTuple):
    """What one run of the compiler made."""

    bundle: Bundle
    declarations: Declarations


def _read(source: str | os.PathLike[str]) -> Source:
    if isinstance(source, os.PathLike):
        return Source.read(os.path.abspath(source))
    if not isinstance(source, str):
        raise ArgumentError(f"the source must be a string or a path, not a {type(source).__name__}")
    is_path = not re.search(r"[\n;{]", source) and (
        source.endswith(_SUFFIXES) or os.path.isfile(source)
    )
    return Source.read(os.path.abspath(source)) if is_path else Source.from_text(source)


def compile_unit(request: Request, name: str = "") -> Unit:
    """Every kernel that the source instantiates itself, or just the kernel `name`."""
    surroundings = os.getcwd(), cache.compiler_environment(), cache.compiler_fingerprint()
    key = cache.make_key("unit", surroundings, request, name)
    if entry := cache.load(key):
        bundle, _, described = entry.data.partition(b"\0")
        return Unit(load_bundle(bundle), read_declarations(Outline(described.decode())))
    started = time.time()
    lowered = _lower(request, [name] if name else [])

    from coclpy.compiler.pipeline import PipelineOptions, build_bundle

    options = PipelineOptions(kernels=lowered.symbols or None, identity=cache.make_key(request))
    with _compiler():
        unit = Unit(build_bundle([lowered.text], options), lowered.declarations)
    data = b"\0".join([dump_bundle(unit.bundle), _without_code(lowered.text).encode()])
    cache.store(key, cache.Entry(data, inputs=lowered.inputs), started)
    return unit


def _without_code(text: str) -> str:
    """What `read_declarations` needs of a module."""
    outline = Outline(text)
    outline.functions = {symbol: it for symbol, it in outline.functions.items() if it.is_kernel}
    for kernel in outline.functions.values():
        del kernel.body[1:]
    return str(outline)


@contextmanager
def _compiler() -> Iterator[None]:
    """One thread at a time, since LLVM's context is global. The user's recursion limit is kept."""
    with _compiler_lock:
        limit = sys.getrecursionlimit()
        try:
            yield
        finally:
            sys.setrecursionlimit(limit)


class _Lowered(NamedTuple):
    text: str
    symbols: tuple[str, ...]
    declarations: Declarations
    inputs: cache.Inputs


def _run_clang(request: Request, names: Sequence[str]) -> tuple[str, tuple[str, ...], cache.Inputs]:
    try:
        return compile_instances(request.source, request.options, names)
    except CompileError as error:
        renamed = nvrtc.with_own_typedefs(request.source)
        if "typedef redefinition" not in str(error) or renamed == request.source:
            raise
    return compile_instances(renamed, request.options, names)


def _lower(request: Request, names: Sequence[str]) -> _Lowered:
    with processes.pool() as pool:
        compiling = pool.submit(_run_clang, request, names)
        load_compiler()
        try:
            text, symbols, inputs = compiling.result()
        except CompileError as error:
            # The message is about the user's source; a traceback through clang's thread is noise.
            raise CompileError(str(error)) from None
    outline = Outline(text)
    declarations = read_declarations(outline)
    for variable in outline.variables.values():
        declared = declarations.variables.get(variable.name)
        if variable.linkage == "internal" and declared and not declared.is_const:
            variable.open_to_host()
    for function in outline.functions.values():
        function.body = [line for line in function.body if not line.startswith("    #dbg_")]
    return _Lowered(str(outline), symbols, declarations, inputs)


def declared_types(request: Request, name: str) -> Declarations:
    """The declarations of the source with `name` as a type that one of them reaches."""
    probe = f'\n#line 1 "<type name>"\nusing __coclpy_type = {name};\n'
    probe += "__device__ __coclpy_type *__coclpy_typed;\n"
    source = request.source._replace(text=request.source.text + probe.encode())
    return read_declarations(Outline(_run_clang(request._replace(source=source), ())[0]))


@dataclass(frozen=True)
class Translation:
    """Stand-alone OpenCL C in `source`, and the signature of each of its `kernels` by name."""

    source: str
    kernels: Mapping[str, Signature]


def translate(
    source: str | os.PathLike[str], options: Sequence[str] = (), *, kernels: Sequence[str] = ()
) -> Translation:
    """Translates CUDA C++, given as a string or a path, to OpenCL C. It needs no device.

    `kernels` chooses some by name, and instantiates templates such as `"scale<float>"`.
    """
    request = Request.of(source, options)
    names = [kernels] if isinstance(kernels, str) else list(kernels)
    lowered = _lower(request, names)

    from coclpy.compiler.pipeline import PipelineOptions, build_source

    with _compiler():
        text = build_source([lowered.text], PipelineOptions(kernels=lowered.symbols or None))
    found = lowered.declarations.kernels
    chosen = dict(zip(names, lowered.symbols, strict=True)) or symbols_by_name(found)
    return Translation(text, {name: found[symbol] for name, symbol in chosen.items()})


def symbols_by_name(kernels: Mapping[str, Signature]) -> dict[str, str]:
    """Each kernel's name. Overloads, which share one, go by their symbols."""
    names = [signature.name for signature in kernels.values()]
    return {
        name if names.count(name) == 1 else symbol: symbol
        for name, symbol in zip(names, kernels, strict=True)
    }
