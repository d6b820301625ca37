"""Links objects into a program or a shared library."""

from __future__ import annotations

import functools
import os
import re
from collections.abc import Sequence
from pathlib import Path

from coclpy.native import archive, shared
from coclpy.native.host_compiler import find_host_compiler, write_objects
from coclpy.nvcc import device_link, libraries
from coclpy.nvcc.command_line import parse_command_line
from coclpy.nvcc.objects import compile_objects
from coclpy.nvcc.request import RUNTIME_NAMES, Language, Request
from coclpy.support import cache, processes
from coclpy.support.cache import Entry, Inputs
from coclpy.support.errors import CoclpyError
from coclpy.support.files import scratch_dir

_PLAIN_FLAG = re.compile(r"-[Ogmw].*|-W[\w=+-]*|-f(?!use-ld|profile)[\w=,-]+|-pg|-pthread")
_SYSTEM_NAMES = ("m", "c", "dl", "rt", "pthread", "stdc++", "gomp")


def link_program(request: Request, objects: Sequence[Entry]) -> Entry:
    """The linked file. `objects` are those of the request's sources, in order."""
    compiler = find_host_compiler(request.host_compiler)
    objects = list(objects)
    if request.link_device_code and (modules := relocatable_modules(request, objects)):
        objects.append(device_link.link_modules(modules, request))
    with scratch_dir() as scratch:
        written = iter(write_objects([entry.data for entry in objects], scratch))
        files = [
            file.path if file.language is Language.LINKER else next(written)
            for file in request.inputs
        ]
        output = scratch / "output"
        # As with nvcc, the order of objects and libraries does not matter.
        command = [compiler, "-o", str(output), "-Wl,--start-group", *request.host_flags]
        command += [*request.linker_flags, *files, *written, *_library_flags(request)]
        finished = processes.run([*command, "-Wl,--end-group"])
        finished = finished._replace(messages=_name_sources(finished.messages, files, request))
        finished.check(compiler)
        linked = output.read_bytes()
    messages = "".join(entry.messages for entry in objects) + finished.messages
    files_read = (*_linker_inputs(request, (".a", ".so")), *request.options_files)
    read = Inputs(files_read, complete=_links_only_sources(request))
    inputs = functools.reduce(Inputs.merge, (entry.inputs for entry in objects), read)
    return Entry(linked, messages, inputs)


def relocatable_modules(request: Request, objects: Sequence[Entry]) -> dict[str, str]:
    """The device code, in `objects` and in the request's files, that awaits a device link."""
    paths = [path for path in _linker_inputs(request, (".a",)) if ".so" not in Path(path).suffixes]
    files = ((path, Path(path).read_bytes()) for path in paths)
    return device_link.unlinked_modules([*(("an object", new.data) for new in objects), *files])


def library_archive(name: str) -> Path:
    """One of the CUDA libraries that we provide, such as cuBLAS, built on first use."""
    name = libraries.home_of(name)
    request = parse_command_line([*libraries.BUILD_FLAGS, *map(str, libraries.sources(name))])
    return archive.kept_archive(
        f"coclpy-{name}",
        cache.compiler_fingerprint(),
        lambda: compile_objects(request.inputs, request),
    )


def _links_only_sources(request: Request) -> bool:
    """Any other link may read scripts, thin archives and more, and is quick enough to repeat."""
    return (
        not (request.linker_flags or request.library_dirs or request.host_compiler)
        and request.cudart != "shared"
        and not os.environ.get("LIBRARY_PATH")
        and all(file.language is not Language.LINKER for file in request.inputs)
        and all(map(_PLAIN_FLAG.fullmatch, request.host_flags))
        and all(
            name in RUNTIME_NAMES + _SYSTEM_NAMES or libraries.is_provided(name)
            for name in request.libraries
        )
    )


def _linker_inputs(request: Request, suffixes: Sequence[str]) -> list[str]:
    """The files named for the linker, and those that its `-l` flags may find."""
    named = [file.path for file in request.inputs if file.language is Language.LINKER]
    folders = [*request.library_dirs, *filter(None, os.environ.get("LIBRARY_PATH", "").split(":"))]
    candidates = [
        os.path.join(folder, name[1:] if name.startswith(":") else f"lib{name}{suffix}")
        for name in request.libraries
        if name not in RUNTIME_NAMES and not libraries.is_provided(name)
        for folder in folders
        for suffix in suffixes
    ]
    return [*named, *filter(os.path.isfile, candidates)]


def _library_flags(request: Request) -> list[str]:
    flags = [f"-L{folder}" for folder in request.library_dirs]
    if "-r" in request.linker_flags:
        return [*flags, "-nostdlib"]
    for name in request.libraries:
        if libraries.is_provided(name):
            flags += map(str, map(library_archive, libraries.with_callees(name)))
        elif name not in RUNTIME_NAMES:
            flags.append(f"-l{name}")
    if request.cudart != "none" or set(RUNTIME_NAMES).intersection(request.libraries):
        sanitizers = [flag for flag in request.host_flags if flag.startswith("-fsanitize=")]
        if request.cudart == "shared" and not sanitizers:
            flags += _shared_runtime_flags()
        flags += map(str, archive.runtime_archives(sanitizers))
    return [*flags, *archive.SYSTEM_LIBRARIES]


def _shared_runtime_flags() -> list[str]:
    """The archive follows them, and then gives only the parts that they lack, such as OpenMP."""
    cudart = shared.cuda_library(shared.CUDART)
    if cache.lasting_build_dir() is None:
        raise CoclpyError("-cudart shared needs a cache folder; set COCLPY_CACHE_DIR to one")
    others = [str(shared.cuda_library(name)) for name in shared.NAMES_OVER_CORE]
    if_used = ["-Wl,--push-state,--as-needed", *others, "-Wl,--pop-state"]
    old_layouts = [f"-Wl,--wrap={name}" for name in shared.RELAID_CALLS]
    return [str(cudart), *if_used, *old_layouts, "-Xlinker", f"-rpath={cudart.parent}"]


def _name_sources(messages: str, files: Sequence[str], request: Request) -> str:
    """The linker's messages, with each temporary object called by its source."""
    for file, source in zip(files, request.inputs, strict=True):
        messages = messages.replace(file, source.path)
    if re.search(rf"undefined .*({'|'.join(shared.RELAID_CALLS)})\b", messages):
        messages += "an object was compiled by an earlier release of coclpy; compile it again\n"
    return messages
