"""Runs clang on the device side or the host side of a CUDA source."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from pathlib import Path

from coclpy.compiler.frontend import toolchain
from coclpy.compiler.frontend.compilation import compile_cached
from coclpy.compiler.frontend.dialect import BLIND_TEMPLATES, LENIENT_FLAGS, compile_leniently
from coclpy.compiler.frontend.options import ARCHITECTURE, TOOLKIT_VERSION, CompileOptions
from coclpy.compiler.frontend.sources import Source
from coclpy.support import cache
from coclpy.support.cache import Entry
from coclpy.support.resources import INCLUDE_DIR

_OPENMP_VERSION = 201811

_DEVICE_SIDE = (
    "--cuda-device-only",
    # llvmlite optimises, once. This level only keeps clang from marking functions `optnone`.
    *("-O2", "-Xclang", "-disable-llvm-passes"),
    *("-Xclang", "-target-feature", "-Xclang", "+ptx80"),
    # nvcc keeps a reload after a punned store, and lets a shuffle carry an unset value.
    *("-fno-strict-aliasing", "-Xclang", "-no-enable-noundef-analysis"),
    *("-gline-tables-only", "-gno-column-info", "-fdebug-compilation-dir=."),
    "-fno-discard-value-names",
    "-w",
)

# Libraries ask which compiler this is before they ask for NVRTC, and would want system headers.
_FREESTANDING = (
    "-nostdinc",
    "-D__CUDACC_RTC__",
    "-D__CUDACC_RTC_INT128__",
    "-U__clang__",
    "-U__GNUC__",
    "-U__NVCC__",
)
_ALL_FOR_THE_DEVICE = (
    BLIND_TEMPLATES,
    "-include",
    str(INCLUDE_DIR / "coclpy" / "all_for_device.h"),
)

# The macros that may configure the C library's headers or ours. Others are defined after the
# prelude, so that one precompiled copy serves every program and `-DN=8` cannot break it.
_CONFIGURES_PRELUDE = re.compile(r"-[DU](_|CUDA|COCLPY|NDEBUG)")
# Clang leaves out one of <complex> that the host needed before the device did.
_LACKS_STANDARD_FUNCTION = re.compile(rb"\ndeclare [^@\n]*@_ZN?K?St")


def device_ir(source: Source | Path, options: CompileOptions | None = None) -> str:
    """Unoptimised LLVM text of a source's device side, with line tables and value names."""
    return compile_device(source, options or CompileOptions()).data.decode(errors="replace")


def compile_device(
    source: Source | Path, options: CompileOptions, flags: Sequence[str] = ()
) -> Entry:
    """`device_ir`, with the files that it was made from."""
    source = source if isinstance(source, Source) else Source.read(source)
    side, action = device_side(options), ["-S", "-emit-llvm", *flags]
    entry = run_clang(source, options, side, action)
    if not _LACKS_STANDARD_FUNCTION.search(entry.data):
        return entry
    from coclpy.compiler.llvm.optimise import add_definitions  # Slow to import, and seldom needed.

    modules = entry, run_clang(source, options, side, [*action, BLIND_TEMPLATES])
    texts = (each.data.decode(errors="replace") for each in modules)
    return entry._replace(data=add_definitions(*texts).encode())


def host_side(options: CompileOptions, host_flags: Sequence[str]) -> list[str]:
    """The flags that select the host side, with the user's flags for the host compiler."""
    openmp = ["-fopenmp", "-fopenmp-version=50"] if options.openmp else []
    quiet = ["-Wno-unknown-warning-option", "-Wno-ignored-optimization-argument"]
    quiet.append("-Wno-return-type")  # A device function's body often exists on its side alone.
    # Host code was tested under GCC, which lets signed overflow wrap in more places than clang.
    return ["--cuda-host-only", "-fwrapv", "-Qunused-arguments", *quiet, *openmp, *host_flags]


def run_clang(
    source: Source, options: CompileOptions, side: Sequence[str], action: Sequence[str]
) -> Entry:
    """What clang writes for one side of `source`."""
    early = [macro for macro in options.macros if _CONFIGURES_PRELUDE.match(macro)]
    base = [*toolchain.clang_command(), *_language_flags(options), *side, *early]
    # Both sides name a source's private symbols after this.
    identity = f"-cuid={cache.make_key(os.path.abspath(source.name), options.macros)}"
    rest = [*_user_flags(options), identity, *action, "-x", "cuda"]
    return compile_cached(
        [*base, *rest], source, lambda _, source: compile_leniently(base, rest, source)
    )


def device_side(options: CompileOptions) -> list[str]:
    flags = [*_DEVICE_SIDE, f"-ffp-contract={'fast' if options.contract else 'off'}"]
    if options.architecture not in (0, ARCHITECTURE):
        # Clang's own target stays, since every level is translated alike.
        flags += ["-U__CUDA_ARCH__", f"-D__CUDA_ARCH__={options.architecture}0"]
    if options.fast_math and not options.precise_division:
        flags.append("-fapprox-func")
    if options.fast_math and not options.precise_roots:
        flags.append("-D__COCLPY_APPROXIMATES_ROOTS")
    if options.openmp:
        flags.append(f"-D_OPENMP={_OPENMP_VERSION}")
    return flags


def _language_flags(options: CompileOptions) -> list[str]:
    major, minor, build = TOOLKIT_VERSION
    flags = [
        # Clang would otherwise look for NVIDIA's toolkit.
        *("-nocudainc", "-nocudalib", f"--cuda-path={os.devnull}"),
        *("--no-offload-new-driver", "-fno-crash-diagnostics"),
        f"--cuda-gpu-arch=sm_{ARCHITECTURE}",
        *("-Xclang", f"-target-sdk-version={major}.{minor}"),
        f"-std={options.standard}",
        *LENIENT_FLAGS,
        "-U__CUDA_ARCH_LIST__",
        f"-D__CUDA_ARCH_LIST__={options.architecture or ARCHITECTURE}0",
        "-D__CUDACC__",
        "-D__NVCC__",
        f"-D__CUDACC_VER_MAJOR__={major}",
        f"-D__CUDACC_VER_MINOR__={minor}",
        f"-D__CUDACC_VER_BUILD__={build}",
        "-D__CUDACC_EXTENDED_LAMBDA__",
        "-D__CUDACC_RELAXED_CONSTEXPR__",
        "-D__COCLPY__",
    ]
    if options.fast_math:
        flags.append("-D__USE_FAST_MATH__")
    if options.relocatable:
        flags += ["-fgpu-rdc", "-D__CUDACC_RDC__"]
    compiler = toolchain.system_compiler()
    if options.freestanding:
        flags += _FREESTANDING
    elif options.bundled_headers or compiler is None:
        flags += toolchain.bundled_header_flags()
    else:
        flags += toolchain.standard_library_flags(compiler)
    flags += [f"-isystem{INCLUDE_DIR / 'wrappers'}", f"-isystem{INCLUDE_DIR}"]
    return [*flags, *options.clang_flags]


def _is_the_toolkits(folder: str | Path) -> bool:
    """Makefiles name the toolkit's links to our headers, which are searched already."""
    return Path(folder, "coclpy").resolve() == (INCLUDE_DIR / "coclpy").resolve()


def _user_flags(options: CompileOptions) -> list[str]:
    return [
        f"-D__COCLPY_FUSES_HALF={options.contract:d}",
        f"-D__COCLPY_FUSES_BFLOAT16={options.contract and options.architecture >= 90:d}",
        *(["-fgpu-flush-denormals-to-zero"] if options.flush_subnormals else []),
        *(macro for macro in options.macros if not _CONFIGURES_PRELUDE.match(macro)),
        *(f"-I{folder}" for folder in options.include_dirs if not _is_the_toolkits(folder)),
        *(f"-isystem{it}" for it in options.system_include_dirs if not _is_the_toolkits(it)),
        *(_ALL_FOR_THE_DEVICE if options.freestanding else ()),
        *(word for name in options.forced_includes for word in ("-include", name)),
    ]
