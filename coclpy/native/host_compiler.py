"""The host's C++ compiler, which compiles plain C and C++ and links, as it does for nvcc."""

from __future__ import annotations

import os
import shlex
import shutil
from collections.abc import Sequence
from pathlib import Path

from coclpy.compiler.frontend import toolchain
from coclpy.support import cache, processes
from coclpy.support.errors import CoclpyError
from coclpy.support.files import scratch_dir, write_output


def find_host_compiler(chosen: str = "") -> str:
    """The program that `-ccbin` names, itself or by its folder, or the system's, or ziglang's."""
    if not chosen:
        return toolchain.system_compiler() or _bundled_compiler()
    names = [os.path.join(chosen, name) for name in ("g++", "c++", "gcc")]
    for name in names if os.path.isdir(chosen) else [chosen]:
        if program := shutil.which(name):
            return program
    raise CoclpyError(f"-ccbin names {chosen!r}, which is not a compiler or a folder with one")


def _bundled_compiler() -> str:
    """A script, since build systems take a compiler as one word."""
    target = f"{toolchain.MACHINE}-linux-gnu.2.{toolchain.BUNDLED_GLIBC_MINOR}"
    words = [str(toolchain.zig_dir() / "zig"), "c++", "-target", target, "-fno-sanitize=all"]
    text = f'#!/bin/sh\nexec {shlex.join(words)} "$@"\n'
    script = cache.build_dir() / "bundled-c++"
    if not script.exists() or os.fsdecode(script.read_bytes()) != text:
        write_output(script, os.fsencode(text), executable=True)
    return str(script)


def header_flags(chosen: str) -> list[str]:
    """Flags that give clang the headers that the compiler `chosen` finds, such as MPI's."""
    compiler = find_host_compiler(chosen)
    report = processes.run([compiler, "-E", "-v", "-x", "c++", os.devnull]).check(compiler)
    # The search list is the indented lines between these two markers, in every language.
    listing = report.messages.rpartition("#include <...>")[2].splitlines()[1:]
    folders = [os.path.normpath(line.strip()) for line in listing if line.startswith(" /")]
    added = [f"-isystem{folder}" for folder in folders if not _is_standard(folder)]
    return [*toolchain.standard_library_flags(compiler), *added]


def _is_standard(folder: str) -> bool:
    """Clang finds the C and C++ libraries by itself, and has its own intrinsics."""
    parts = folder.split("/")
    system = ("/usr/include", "/usr/local/include", f"/usr/include/{toolchain.MACHINE}-linux-gnu")
    return folder in system or bool({"c++", "gcc", "clang", "sysroot"}.intersection(parts))


def compile_text(text: str, chosen: str = "") -> bytes:
    """The object of a few lines of C that we wrote."""
    compiler = find_host_compiler(chosen)
    with scratch_dir() as scratch:
        (scratch / "glue.c").write_text(text)
        command = [compiler, "-fPIC", "-c", "-x", "c", str(scratch / "glue.c")]
        processes.run([*command, "-o", str(scratch / "glue.o")]).check(compiler)
        return (scratch / "glue.o").read_bytes()


def make_archive(objects: Sequence[bytes]) -> bytes:
    """A static library of `objects`."""
    archiver = ["ar"] if shutil.which("ar") else [str(toolchain.zig_dir() / "zig"), "ar"]
    with scratch_dir() as scratch:
        members = write_objects(objects, scratch)
        processes.run([*archiver, "rcsD", str(scratch / "archive.a"), *members]).check("ar")
        return (scratch / "archive.a").read_bytes()


def write_objects(objects: Sequence[bytes], folder: Path) -> list[str]:
    """Writes each object to a file in `folder`."""
    paths = [folder / f"{number}.o" for number in range(len(objects))]
    for path, data in zip(paths, objects, strict=True):
        path.write_bytes(data)
    return list(map(str, paths))
