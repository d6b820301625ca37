"""The runtime as static libraries: prebuilt in a wheel, and otherwise built on first use."""

from __future__ import annotations

import functools
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from coclpy.compiler.frontend.compilation import compile_once
from coclpy.compiler.frontend.sources import Source, c_string
from coclpy.compiler.frontend.toolchain import package_dir, system_compiler
from coclpy.native.host_compiler import compile_text, find_host_compiler, make_archive
from coclpy.support import cache, processes
from coclpy.support.cache import Entry, Inputs
from coclpy.support.resources import INCLUDE_DIR, RUNTIME_DIR

PREBUILT = RUNTIME_DIR / "lib" / "libcoclpy.a"
SYSTEM_LIBRARIES = ("-lstdc++", "-lm", "-lrt", "-lpthread", "-ldl")

_SOURCE_DIR = RUNTIME_DIR / "src"
_OPENMP_DIR = _SOURCE_DIR / "openmp"
# Symbols stay visible, so that a program and its shared libraries end up with one runtime.
_FLAGS = ("-std=c++17", "-O2", "-fPIC", "-fno-plt")
_UNITS = 4


def runtime_archives(sanitizers: Sequence[str] = ()) -> list[Path]:
    """The libraries that implement CUDA's calls, built with any `-fsanitize=` flags given."""
    # The prebuilt one calls libstdc++, which only the system's compiler can link.
    can_use_prebuilt = PREBUILT.exists() and system_compiler() and not sanitizers
    core = PREBUILT if can_use_prebuilt else build_archive(sanitizers)
    return [core, _embedded_driver_archive()]


def build_archive(sanitizers: Sequence[str] = ()) -> Path:
    """Compiles the units that have changed, and archives the objects.

    OpenMP's part stays apart, so that only the programs that call it need what it links against.
    """
    compiler = [find_host_compiler(), *sanitizers, *(["-g"] if sanitizers else [])]
    units = [*core_units(), _unit(sorted(_OPENMP_DIR.glob("*.cpp")))]
    name = "-".join(["coclpy", *(flag.partition("=")[2] for flag in sanitizers)])
    key = cache.make_key(compiler, _FLAGS, units)
    return kept_archive(name.replace(",", "-"), key, lambda: compile_units(compiler, units))


def core_units() -> list[Source]:
    """A few sources that include all the others, since parsing headers is most of the work."""
    files = sorted(set(_SOURCE_DIR.rglob("*.cpp")) - set(_OPENMP_DIR.iterdir()))
    return [_unit(files[start::_UNITS]) for start in range(_UNITS)]


def _unit(files: Sequence[Path]) -> Source:
    text = "".join(f"#include <{file.relative_to(_SOURCE_DIR)}>\n" for file in files)
    return Source.from_text(text, str(_SOURCE_DIR / "unit"))


def compile_units(compiler: Sequence[str], units: Sequence[Source]) -> list[Entry]:
    """Their objects, which are kept, so that the archive and the shared library share them."""
    command = [*compiler, *_FLAGS, f"-I{INCLUDE_DIR}", f"-I{_SOURCE_DIR}", "-c", "-x", "c++"]

    def compile_unit(unit: Source) -> Entry:
        record = cache.build_dir() / "objects" / cache.make_key(command, unit)
        if entry := cache.read_entry(record):
            return entry
        started = time.time()
        entry = compile_once(command, unit)
        cache.write_entry(record, entry, started)
        return entry

    return processes.map_parallel(compile_unit, units)


def inputs_of(objects: Sequence[Entry]) -> Inputs:
    return functools.reduce(Inputs.merge, (entry.inputs for entry in objects), Inputs())


def kept_archive(name: str, key: str, compile_objects: Callable[[], Sequence[Entry]]) -> Path:
    """`lib<name>.a` in the build folder, made again if `key` or a file behind it has changed."""

    def make() -> Entry:
        objects = compile_objects()
        return Entry(make_archive([entry.data for entry in objects]), inputs=inputs_of(objects))

    return cache.kept_file(cache.build_dir() / f"lib{name}.a", key, make)


def embedded_driver() -> str:
    """The path of the PoCL that came with coclpy, or an empty string."""
    pyopencl = package_dir("pyopencl")
    found = sorted(pyopencl.glob(".libs/libpocl*.so*")) if pyopencl else []
    return str(found[0]) if found else ""


def installed_paths() -> dict[str, str]:
    """What the runtime is told of this installation, by the symbol that holds each path."""
    zig, numpy = package_dir("ziglang"), package_dir("numpy")
    lapack = sorted(numpy.parent.glob("numpy.libs/lib*openblas64_*.so")) if numpy else []
    return {
        "coclpy_embedded_lapack": str(lapack[0]) if lapack else "",
        "coclpy_embedded_driver": embedded_driver(),
        "coclpy_embedded_python": sys.executable,
        "coclpy_embedded_zig": str(zig / "zig") if zig else "",
    }


def _embedded_driver_archive() -> Path:
    paths = installed_paths().items()
    text = "".join(f"const char *{symbol} = {c_string(path)};\n" for symbol, path in paths)
    return kept_archive("coclpy-embedded", text, lambda: [Entry(compile_text(text))])
