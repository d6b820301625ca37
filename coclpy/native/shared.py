"""The runtime as shared libraries: libcoclpy.so, and libcudart and libcuda as names over it."""

from __future__ import annotations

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
from coclpy.support.resources import RUNTIME_DIR

CUDART, CUDA_DRIVER = f"libcudart.so.{TOOLKIT_VERSION[0]}", "libcuda.so.1"

_CORE = "libcoclpy.so"
_PREBUILT = archive.PREBUILT.with_name(_CORE)
_EXPORTS = "COCLPY { global: cu*; __cuda*; coclpy*; nvtx*; nvml*; local: *; };"
_DRIVER_CALL = re.compile(r"cu[A-Z]")
_SECOND_VERSIONS = re.compile(
    r"cu(Mem(cpy(\wto\w|[23]D)(Async)?|setD\d+|Alloc(Host|Pitch)?|Free|GetInfo|GetAddressRange"
    r"|Host(GetDevicePointer|Register))|Ctx(Create|Destroy|P(op|ush)Current)|(Event|Stream)Destroy"
    r"|Device(TotalMem|PrimaryCtx(Release|Reset|SetFlags))|ModuleGetGlobal)"
)
_JUMP = {"x86_64": "jmp {}@PLT", "aarch64": "b {}"}


def core_library() -> Path:
    """libcoclpy.so. A wheel has it; a checkout builds it, with ziglang if there is no g++."""
    if _PREBUILT.exists():
        return _PREBUILT

    def make() -> Entry:
        zig = str(toolchain.zig_dir() / "zig") if not toolchain.system_compiler() else ""
        target = f"{toolchain.MACHINE}-linux-gnu.2.28"
        compiler = [zig, "c++", "-target", target] if zig else [find_host_compiler()]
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
    """`CUDART` or `CUDA_DRIVER`, in the toolkit's lib64. Each call jumps to its twin in the core.

    The two differ in their symbols' versions. This library also tells the core where coclpy is.
    """
    core, paths = core_library(), archive.installed_paths()

    def make() -> Entry:
        listing = processes.run(["nm", "-D", "--defined-only", str(core)]).check("nm").output
        calls = re.findall(r" [TW] (\w+)", listing.decode())
        own = [call for call in calls if bool(_DRIVER_CALL.match(call)) == (name == CUDA_DRIVER)]
        names = {spelling: call for call in own for spelling in _spellings(call)}
        lines = [f"asm({c_string(_jump(*pair))});" for pair in names.items()]
        lines += [f"extern const char *{symbol};" for symbol in paths]
        settings = "".join(f"{symbol} = {c_string(path)};" for symbol, path in paths.items())
        lines.append(f"__attribute__((constructor)) static void locate(void) {{{settings}}}")
        flags = [str(core), "-Xlinker", f"-rpath={core.parent}"]
        exports = f"{name} {{ global: {'; '.join(names)}; local: *; }};"
        return Entry(_link([find_host_compiler()], name, "\n".join(lines), exports, flags))

    (cache.build_dir() / "lib64").mkdir(exist_ok=True)
    key = cache.make_key(paths, cache.stamp([core, __file__]))
    return cache.kept_file(cache.build_dir() / "lib64" / name, key, make)


def _spellings(call: str) -> list[str]:
    """Programs built with NVIDIA's headers ask for the second version of some calls."""
    name, separator, suffix = call.partition("_")
    return [call, f"{name}_v2{separator}{suffix}"] if _SECOND_VERSIONS.fullmatch(name) else [call]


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
