"""Carries out a request, and writes its files."""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence
from pathlib import Path

from coclpy.compiler.frontend import clang, toolchain
from coclpy.compiler.frontend.depfiles import format_rule
from coclpy.compiler.frontend.sources import STANDARD_INPUT
from coclpy.native.host_compiler import make_archive
from coclpy.nvcc import device_link
from coclpy.nvcc.command_line import parse_command_line
from coclpy.nvcc.host_source import host_source
from coclpy.nvcc.link import link_program, relocatable_modules
from coclpy.nvcc.objects import compile_objects, preprocess
from coclpy.nvcc.request import Goal, Input, Language, Request
from coclpy.nvcc.sides import with_named_statics
from coclpy.nvcc.translation import translate, with_architecture
from coclpy.support.cache import Entry
from coclpy.support.errors import CoclpyError
from coclpy.support.files import check_output, write_output

# The starts of ELF files, archives, thin archives and LLVM bitcode.
_LINKABLE = (b"\x7fELF", b"!<arch>", b"!<thin>", b"BC\xc0\xde")
_ONE_FILE_EACH = (Goal.OBJECTS, Goal.MODULES, Goal.HOST_SOURCES)


def build(request: Request) -> None:
    """Builds what `request` asks for. Nothing is written unless every source compiles."""
    sources = checked_sources(request)
    match request.goal:
        case Goal.OBJECTS:
            _write_each(request, sources, compile_objects(sources, request), ".o")
        case Goal.MODULES:
            modules = [_compile_module(source, request) for source in sources]
            _write_each(request, sources, modules, request.module_suffix)
        case Goal.HOST_SOURCES:
            texts = [host_source(source, request) for source in sources]
            _write_each(request, sources, texts, ".cu.cpp.ii")
        case Goal.PREPROCESS:
            text = b"".join(preprocess(source, request).data for source in sources)
            _write_text(request.output, text)
        case Goal.DEPENDENCIES:
            rules = [
                _rule(request, _named(request, s, ".o"), preprocess(s, request)) for s in sources
            ]
            _write_text(request.dependencies.file or request.output, b"".join(rules))
        case Goal.ARCHIVE:
            _write(request, request.output or "a.a", _archive(request, sources))
        case Goal.DEVICE_LINK:
            name = request.output or f"a_dlink{request.module_suffix or '.o'}"
            _write(request, name, _device_link(request, sources))
        case Goal.PROGRAM | Goal.RUN:
            _write(request, request.output or "a.out", build_program(request), executable=True)


def build_program(request: Request) -> Entry:
    """The linked program, with the warnings of every step and every file that it came from."""
    return link_program(request, compile_objects(checked_sources(request), request))


def build_for_running(words: Sequence[str], line_directives: bool) -> tuple[Entry, bool]:
    """A program's name, a NUL and its code; and whether a cached copy can replace this build."""
    request = parse_command_line(words, default=Language.CUDA)
    request.line_directives = line_directives
    if request.goal not in (Goal.PROGRAM, Goal.RUN) or request.query or request.output:
        raise CoclpyError("run writes no files, and takes the program's arguments after --")
    program = build_program(request)
    name = os.fsencode(os.path.splitext(request.inputs[0].path)[0])
    messages = program.messages if request.warnings else ""
    repeatable = not request.dump_dir and all(os.path.isfile(file.path) for file in request.inputs)
    return Entry(name + b"\0" + program.data, messages, program.inputs), repeatable


def checked_sources(request: Request) -> list[Input]:
    """The inputs to compile, once the inputs and the output are known to make sense."""
    if not request.inputs:
        raise CoclpyError("no input files; see --help")
    if Input(STANDARD_INPUT, Language.LINKER) in request.inputs:
        raise CoclpyError("a source on standard input needs -x, as in -x cu")
    for file in request.inputs:
        if file.language is Language.LINKER:
            _check_linkable(file.path)
    sources = [file for file in request.inputs if file.language is not Language.LINKER]
    if request.output:
        check_output(Path(request.output), [file.path for file in request.inputs])
        _check_not_source(request)
    if request.goal in (*_ONE_FILE_EACH, Goal.PREPROCESS, Goal.DEPENDENCIES):
        if not sources:
            raise CoclpyError(f"{request.inputs[0].path} is not a source, so cannot be compiled")
        if request.output and len(sources) > 1 and request.goal in _ONE_FILE_EACH:
            raise CoclpyError("-o names one file, and there are several sources to compile")
    return sources


def print_warnings(request: Request, entry: Entry) -> None:
    """Shows what the compilers had to say, unless `-w` was given."""
    if request.warnings:
        sys.stderr.write(entry.messages)


def _check_not_source(request: Request) -> None:
    """`-o a.cu b.cu` is a slip that would replace a source with a program."""
    is_source = Path(request.output).suffix in (".cu", ".cuh", ".c", ".cc", ".cpp", ".h", ".hpp")
    if is_source and os.path.isfile(request.output) and request.goal is not Goal.PREPROCESS:
        raise CoclpyError(f"-o {request.output} would overwrite a source file")


def _check_linkable(path: str) -> None:
    try:
        with open(path, "rb") as file:
            start = file.read(8)
    except IsADirectoryError as error:
        raise CoclpyError(f"{path} is a folder, not a source file") from error
    except OSError as error:
        raise CoclpyError(f"cannot read {path}: {error.strerror}") from error
    # A library may also be a linker script.
    if not start.startswith(_LINKABLE) and not {".a", ".so"}.intersection(Path(path).suffixes):
        raise CoclpyError(f"{path} is not an object or a library; if it is CUDA, add -x cu")


def _compile_module(source: Input, request: Request) -> Entry:
    if source.language is not Language.CUDA:
        raise CoclpyError(f"{source.path} has no device code; if it is CUDA, add -x cu")
    device = clang.compile_device(Path(source.path), request.options)
    module = with_named_statics(device.data.decode(errors="replace"))
    module = with_architecture(module, request.options.architecture)
    bundle = translate([module], request.dump_dir)
    return bundle._replace(inputs=device.inputs)


def _archive(request: Request, sources: Sequence[Input]) -> Entry:
    objects = compile_objects(sources, request)
    given = [Path(file.path).read_bytes() for file in request.inputs if file not in sources]
    archive = make_archive([*(entry.data for entry in objects), *given])
    return Entry(archive, "".join(entry.messages for entry in objects))


def _device_link(request: Request, sources: Sequence[Input]) -> Entry:
    modules = relocatable_modules(request, compile_objects(sources, request))
    if request.module_suffix:
        return translate(list(modules.values()), request.dump_dir)
    return device_link.link_modules(modules, request)


def _named(request: Request, source: Input, suffix: str) -> str:
    return os.path.join(request.output_dir, Path(source.path).stem + suffix)


def _write_each(
    request: Request, sources: Sequence[Input], entries: Sequence[Entry], suffix: str
) -> None:
    for source, entry in zip(sources, entries, strict=True):
        _write(request, request.output or _named(request, source, suffix), entry)


def _write(request: Request, output: str, entry: Entry, *, executable: bool = False) -> None:
    print_warnings(request, entry)
    check_output(Path(output), entry.inputs.files)
    if request.dependencies.wanted:
        file = request.dependencies.file or os.path.splitext(output)[0] + ".d"
        write_output(Path(file), _rule(request, output, entry))
    write_output(Path(output), entry.data, executable=executable)


def _write_text(output: str, text: bytes) -> None:
    if output in ("", "-"):
        sys.stdout.buffer.write(text)
    else:
        write_output(Path(output), text)


def _rule(request: Request, output: str, entry: Entry) -> bytes:
    rule = request.dependencies
    given = {file.path for file in request.inputs}
    files = [
        file
        for file in entry.inputs.files
        if rule.system_headers or file in given or not toolchain.is_system_header(file)
    ]
    return os.fsencode(format_rule(rule.target or output, files, phony=rule.phony))
