"""Compiles sources to objects."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Sequence
from concurrent.futures import Executor, Future, wait
from pathlib import Path

from coclpy.compiler.frontend import clang, toolchain
from coclpy.compiler.frontend.compilation import compile_cached
from coclpy.compiler.frontend.sources import Source
from coclpy.native.host_compiler import find_host_compiler
from coclpy.nvcc import device_link
from coclpy.nvcc.elf import ElfObject
from coclpy.nvcc.managed import redirect_managed_variables
from coclpy.nvcc.request import Input, Language, Request
from coclpy.nvcc.sides import agreed_module
from coclpy.nvcc.translation import load_compiler, translate, with_architecture
from coclpy.support import cache, processes
from coclpy.support.cache import Entry
from coclpy.support.errors import ToolError
from coclpy.support.files import scratch_dir

# Any small file will do, since the section that it fills is replaced.
_PLACEHOLDER = Path(__file__).with_name("__init__.py")
_EMBED = ("-Xclang", "-fcuda-include-gpubinary", "-Xclang", str(_PLACEHOLDER))
_HOST_IR = (*_EMBED, "-S", "-emit-llvm", "-Xclang", "-disable-llvm-passes")
_CACHE_HIT_SECONDS = 0.08

# Flags for gcc that do not carry over. Clang would warn about other things, and about device code
# that gcc never sees; the rest belong to linking, or need gcc's own object format.
_NOT_FOR_CLANG = re.compile(
    r"-W(?!no-|[lap],).*|-W?pedantic.*|-flto.*|-fopenmp.*|-f(no-)?fat-lto.*"
)
_REJECTED_FLAG = re.compile(r"error: (?:unknown argument:?|unsupported option) '([^']+)'")


def compile_objects(sources: Sequence[Input], request: Request) -> list[Entry]:
    """An object for each source. Compilers run in parallel while this thread translates."""
    with processes.pool() as workers:
        finishers = [_start(source, request, workers) for source in sources]
        return [finish() for finish in finishers]


def preprocess(source: Input, request: Request) -> Entry:
    """A source after the preprocessor: as with nvcc, the device side of CUDA."""
    if source.language is not Language.CUDA:
        return _run_host_compiler(source, request, "-E")
    text = Source.read(source.path)
    options = request.options
    device = clang.run_clang(text, options, clang.device_side(options), ["-E"])
    host = _run_clang_on_host(text, request, ["-E"])
    # A compiler cache goes by this text, so it has to change with either side.
    digest = f"#pragma coclpy host_side {cache.make_key(host.data)}\n".encode()
    return Entry(device.data + digest, host.messages, host.inputs.merge(device.inputs))


def _start(source: Input, request: Request, workers: Executor) -> Callable[[], Entry]:
    if source.language is not Language.CUDA:
        return workers.submit(_run_host_compiler, source, request, "-c").result
    text = Source.read(source.path)
    device = workers.submit(clang.compile_device, text, request.options)
    host = workers.submit(_compile_host_side, text, request)
    return lambda: _join_sides(text, device, host, request)


def _join_sides(
    source: Source, device_side: Future[Entry], host_side: Future[Entry], request: Request
) -> Entry:
    relocatable = request.options.relocatable
    if not relocatable and wait([device_side], _CACHE_HIT_SECONDS).not_done:
        load_compiler()
    device = device_side.result()
    module = device.data.decode(errors="replace")
    dump_dir = request.dump_dir and request.dump_dir / Path(source.name).stem
    architecture = request.options.architecture

    def translated(module: str) -> Entry:
        noted = with_architecture(module, architecture)
        return Entry(b"") if relocatable else translate([noted], dump_dir, request.line_directives)

    # The sides nearly always agree, so this need not wait for the host's.
    bundle = translated(module)
    host = host_side.result()
    agreed = _agreed_module(source, module, host, request)
    if relocatable:
        data = device_link.embed_module(host.data, with_architecture(agreed, architecture))
    else:
        bundle = bundle if agreed == module else translated(agreed)
        data = _embed_bundle(host.data, bundle.data, request)
    return Entry(data, host.messages + bundle.messages, host.inputs.merge(device.inputs))


def _agreed_module(source: Source, module: str, host: Entry, request: Request) -> str:
    def device_side(flags: Sequence[str]) -> str:
        return clang.compile_device(source, request.options, flags).data.decode(errors="replace")

    def host_side(flags: Sequence[str]) -> str:
        return _run_clang_on_host(source, request, [*_HOST_IR, *flags]).data.decode(
            errors="replace"
        )

    return agreed_module(source, module, host, device_side, host_side)


def _embed_bundle(host_object: bytes, bundle: bytes, request: Request) -> bytes:
    # Clang registers nothing for a source with no kernels and no device variables.
    if b".nv_fatbin\0" not in host_object:
        return host_object
    edited = ElfObject(host_object)
    edited.replace_section(".nv_fatbin", bundle)
    if request.separate_template_kernels:
        # Each source's copy of a kernel has that source's variables and macros.
        suffix = f".{cache.make_key(host_object, bundle)[:16]}"
        edited.keep_own_copies(b"__device_stub__", suffix.encode())
    return bytes(edited.data)


def _compile_host_side(source: Source, request: Request) -> Entry:
    if b"__managed__" not in source.text:
        entry = _run_clang_on_host(source, request, [*_EMBED, "-c"])
        if not _headers_declare_managed(entry):
            return entry
    entry = host_ir(source, request)
    return entry._replace(data=compile_host_ir(entry.data, request, "-c"))


def host_ir(source: Source, request: Request) -> Entry:
    """The host side's unoptimised LLVM text, with a placeholder for its bundle."""
    entry = _run_clang_on_host(source, request, _HOST_IR)
    module = redirect_managed_variables(entry.data.decode(errors="replace"))
    return entry._replace(data=module.encode())


def _headers_declare_managed(entry: Entry) -> bool:
    """An `extern` declaration leaves no trace in an object, so the text has to tell."""
    own = (file for file in entry.inputs.files if not toolchain.is_system_header(file))
    return b"coclpy_managed\0" in entry.data or any(
        b"__managed__" in Path(file).read_bytes() for file in own if os.path.isfile(file)
    )


def compile_host_ir(module: bytes, request: Request, *action: str) -> bytes:
    flags = [
        flag for flag in request.host_flags if re.match(r"-O|-f[pP][iI][cCeE]$|-fsanitize=", flag)
    ]
    with scratch_dir() as scratch:
        (scratch / "host.ll").write_bytes(module)
        command = [*toolchain.clang_command(), *flags, "-w", *action, str(scratch / "host.ll")]
        processes.run([*command, "-o", str(scratch / "host.o")]).check("clang")
        return (scratch / "host.o").read_bytes()


def _run_clang_on_host(source: Source, request: Request, action: Sequence[str]) -> Entry:
    options = request.options
    flags = [flag for flag in request.host_flags if not _NOT_FOR_CLANG.fullmatch(flag)]
    try:
        return clang.run_clang(source, options, clang.host_side(options, flags), action)
    except ToolError as error:
        rejected = [flag for flag in flags if flag in _REJECTED_FLAG.findall(str(error))]
        if not rejected:
            raise
    flags = [flag for flag in flags if flag not in rejected]
    entry = clang.run_clang(source, options, clang.host_side(options, flags), action)
    note = f"warning: {source.name}: clang compiles CUDA sources, and lacks {' '.join(rejected)}\n"
    return entry._replace(messages=note + entry.messages)


def _run_host_compiler(source: Input, request: Request, action: str) -> Entry:
    text = Source.read(source.path)
    command = [find_host_compiler(request.host_compiler), *request.preprocessor_flags]
    command += [f"-isystem{folder}" for folder in request.options.system_include_dirs]
    if request.standard and source.language is Language.CXX:
        command.append(f"-std={request.standard}")
    command += [*request.host_flags, action, "-x", source.language.value]
    return compile_cached(command, text)
