"""The runtime as shared libraries: libcoclpy.so, and CUDA's libraries as names over it."""

from __future__ import annotations

import functools
import re
from collections.abc import Sequence
from pathlib import Path

from coclpy.compiler.frontend import toolchain
from coclpy.compiler.frontend.options import TOOLKIT_VERSION
from coclpy.compiler.frontend.sources import c_string
from coclpy.native import archive
from coclpy.native.host_compiler import find_host_compiler, write_objects
from coclpy.support import cache, processes
from coclpy.support.cache import Entry
from coclpy.support.files import scratch_dir, write_output
from coclpy.support.resources import INCLUDE_DIR, RUNTIME_DIR

_MAJOR = TOOLKIT_VERSION[0]
CUDART, CUDA_DRIVER = f"libcudart.so.{_MAJOR}", "libcuda.so.1"
# Each library that is only names over the core, and the calls that it has.
NAMES_OVER_CORE = {
    CUDART: r"cuda|__cuda|coclpy|nvtx",
    CUDA_DRIVER: r"cu[A-Z]",
    f"libnvrtc.so.{_MAJOR}": "nvrtc",
    f"libnvJitLink.so.{_MAJOR}": "nvJitLink",
    "libnvvm.so.4": "nvvm",
    "libnvidia-ml.so.1": "nvml",
}
# Ours have a second version, because objects of release 0.1.0 lay out their parameters differently.
RELAID_CALLS = ("cudaGetDeviceProperties", "cudaGraphAddMemAllocNode")

_CORE = "libcoclpy.so"
_PREBUILT = archive.PREBUILT.with_name(_CORE)
_EXPORTS = "COCLPY { global: cu*; __cuda*; coclpy*; nv*; local: *; };"
_JUMP = {"x86_64": "jmp {}@PLT", "aarch64": "b {}"}


@functools.cache
def core_library() -> Path:
    """libcoclpy.so. A wheel has it; a checkout builds it."""
    if _PREBUILT.exists():
        return _PREBUILT

    def make() -> Entry:
        compiler = [find_host_compiler()]
        objects = archive.compile_units(compiler, archive.core_units())
        text = "".join(f'const char *{symbol} = "";\n' for symbol in archive.installed_paths())
        # A process may hold NVIDIA's runtime too, which our own calls must not reach.
        flags = ["-Wl,-Bsymbolic", *archive.SYSTEM_LIBRARIES]
        with scratch_dir() as scratch:
            files = write_objects([entry.data for entry in objects], scratch)
            linked = _link(compiler, _CORE, text, _EXPORTS, [*files, *flags])
        return Entry(linked, inputs=archive.inputs_of(objects))

    key = cache.make_key(archive.core_units(), cache.stamp([__file__, archive.__file__]))
    return cache.kept_file(cache.build_dir() / _CORE, key, make)


def cuda_library(name: str) -> Path:
    """One of `NAMES_OVER_CORE`, in the toolkit's lib64. Each call jumps to its twin in the core.

    The twins differ in their versions. This library also tells the core where coclpy is.
    """
    core, paths = core_library(), archive.installed_paths()

    def make() -> Entry:
        listing = processes.run(["nm", "-D", "--defined-only", str(core)]).check("nm").output
        calls = re.findall(r" [TW] (\w+)", listing.decode())
        own = [call for call in calls if re.match(NAMES_OVER_CORE[name], call)]
        names = {spelling: call for call in own for spelling in _spellings(call)}
        lines = [f"asm({c_string(_jump(*pair))});" for pair in names.items()]
        lines += [f"extern const char *{symbol};" for symbol in paths]
        settings = "".join(f"{symbol} = {c_string(path)};" for symbol, path in paths.items())
        lines.append(f"__attribute__((constructor)) static void locate(void) {{{settings}}}")
        flags = [str(core), "-Xlinker", f"-rpath={core.parent}"]
        version = name.replace("-", "_")
        exports = f"{version} {{ global: {'; '.join(names)}; local: *; }};"
        return Entry(_link([find_host_compiler()], name, "\n".join(lines), exports, flags))

    (cache.build_dir() / "lib64").mkdir(exist_ok=True)
    key = cache.make_key(paths, cache.stamp([core, __file__]))
    return cache.kept_file(cache.build_dir() / "lib64" / name, key, make)


def math_library(name: str, archives: Sequence[Path]) -> Path:
    """A library such as libcublas.so.12, in lib64: all of the first archive, and what it needs."""
    cudart = cuda_library(CUDART)

    def make() -> Entry:
        whole = ["-Wl,--whole-archive", str(archives[0]), "-Wl,--no-whole-archive"]
        flags = [*whole, *map(str, archives[1:]), str(cudart), "-Wl,-rpath,$ORIGIN"]
        prefix = name[len("lib") : name.index(".")].removesuffix("Lt")
        exports = f"{name} {{ global: {prefix}*; local: *; }};"
        return Entry(
            _link([find_host_compiler()], name, "", exports, [*flags, *archive.SYSTEM_LIBRARIES])
        )

    return cache.kept_file(cudart.with_name(name), cache.stamp([*archives, __file__]), make)


def _spellings(call: str) -> list[str]:
    """Programs built with NVIDIA's headers ask for some calls by other names."""
    name, separator, suffix = call.partition("_")
    if name in RELAID_CALLS:
        return [call, name]
    if name.startswith("nvJitLink"):
        return [call, *(f"__{name}_{_MAJOR}_{minor}" for minor in range(TOOLKIT_VERSION[1] + 1))]
    return [call, f"{name}_v2{separator}{suffix}"] if name in _second_versions() else [call]


@functools.cache
def _second_versions() -> set[str]:
    rows = "".join(file.read_text() for file in (INCLUDE_DIR / "coclpy").glob("*driver_calls.h"))
    return {"cudaStreamGetCaptureInfo", *re.findall(r"_SECOND\((\w+),", rows)}


def _jump(name: str, call: str) -> str:
    lines = ".text", f".symver core_{name}, {call}@COCLPY", f".globl {name}"
    jump = _JUMP[toolchain.MACHINE].format(f"core_{name}")
    return "\n".join((*lines, f".type {name}, %function", f"{name}: {jump}"))


def _link(compiler: Sequence[str], name: str, text: str, exports: str, rest: list[str]) -> bytes:
    """A shared library of some C `text` and the `rest`, with the version script `exports`."""
    with scratch_dir() as scratch:
        (scratch / "glue.c").write_text(text)
        (scratch / "exports").write_text(exports)
        command = [*compiler, "-shared", "-fPIC", "-o", str(scratch / name), f"-Wl,-soname,{name}"]
        command += [f"-Wl,--version-script={scratch / 'exports'}", "-Wl,-z,nodelete", "-s"]
        glue = ["-x", "c", str(scratch / "glue.c"), "-x", "none"]
        processes.run([*command, *glue, *rest]).check(compiler[0])
        return (scratch / name).read_bytes()


def prebuild(package: str) -> None:
    """Puts the runtime into a copy of the package that is about to become a wheel."""
    folder = Path(package) / archive.PREBUILT.parent.relative_to(RUNTIME_DIR.parent)
    folder.mkdir(exist_ok=True)
    for built in (archive.build_archive(), core_library()):
        write_output(folder / built.name, built.read_bytes())
