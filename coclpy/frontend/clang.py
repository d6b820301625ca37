"""Runs clang on the device side or the host side of a CUDA source."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path

from coclpy import cache
from coclpy.cache import Entry
from coclpy.frontend import toolchain
from coclpy.frontend.compilation import compile_cached
from coclpy.frontend.options import ARCHITECTURE, TOOLKIT_VERSION, CompileOptions
from coclpy.frontend.sources import Source
from coclpy.resources import INCLUDE_DIR

_OPENMP_VERSION = 201511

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

_NVCC_DIALECT = (
    *("-Xclang", "-fcuda-allow-variadic-functions"),
    "-fno-strict-return",
    "-Wno-c++11-narrowing",
    "-Wno-register",
    "-Wno-reserved-user-defined-literal",
    "-Wno-unknown-cuda-version",
)


def device_ir(source: Source | Path, options: CompileOptions | None = None) -> str:
    """Unoptimised LLVM text of a source's device side, with line tables and value names."""
    return compile_device(source, options or CompileOptions()).data.decode(errors="replace")


def compile_device(source: Source | Path, options: CompileOptions) -> Entry:
    """`device_ir`, with the files that it was made from."""
    source = source if isinstance(source, Source) else Source.read(source)
    return run_clang(source, options, _device_side(options), ["-S", "-emit-llvm"])


def host_side(options: CompileOptions, host_flags: Sequence[str]) -> list[str]:
    """The flags that select the host side, with the user's flags for the host compiler."""
    openmp = ["-fopenmp", "-fopenmp-version=45"] if options.openmp else []
    quiet = ["-Wno-unknown-warning-option", "-Wno-ignored-optimization-argument"]
    return ["--cuda-host-only", "-Qunused-arguments", *quiet, *openmp, *host_flags]


def run_clang(
    source: Source, options: CompileOptions, side: Sequence[str], action: Sequence[str]
) -> Entry:
    """What clang writes for one side of `source`."""
    base = [*toolchain.clang_command(), *side, *_language_flags(options)]
    # Both sides name a source's private symbols after this.
    identity = f"-cuid={cache.make_key(os.path.abspath(source.name), options.macros)}"
    command = [*base, *_prelude_flags(options), *_user_flags(options), identity, *action]
    return compile_cached([*command, "-x", "cuda"], source, options.include_dirs)


def _device_side(options: CompileOptions) -> list[str]:
    flags = [*_DEVICE_SIDE, f"-ffp-contract={'fast' if options.contract else 'off'}"]
    if options.fast_math:
        flags.append("-fapprox-func")
    if options.openmp:
        flags.append(f"-D_OPENMP={_OPENMP_VERSION}")
    return flags


def _language_flags(options: CompileOptions) -> list[str]:
    major, minor, build = TOOLKIT_VERSION
    flags = [
        # Clang would otherwise look for NVIDIA's toolkit.
        *("-nocudainc", "-nocudalib", f"--cuda-path={os.devnull}"),
        "--no-offload-new-driver",
        f"--cuda-gpu-arch=sm_{ARCHITECTURE}",
        *("-Xclang", f"-target-sdk-version={major}.{minor}"),
        f"-std={options.standard}",
        *_NVCC_DIALECT,
        "-D__CUDACC__",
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
    if options.bundled_headers or compiler is None:
        flags += toolchain.bundled_header_flags()
    else:
        flags += toolchain.standard_library_flags(compiler)
    flags += [f"-isystem{INCLUDE_DIR / 'wrappers'}", f"-isystem{INCLUDE_DIR}"]
    return [*flags, *options.clang_flags]


def _prelude_flags(options: CompileOptions) -> list[str]:
    prelude = INCLUDE_DIR / "cuda_runtime.h"
    return ["-include", str(prelude)] if prelude.exists() else []


def _user_flags(options: CompileOptions) -> list[str]:
    return [
        *options.macros,
        *(f"-I{folder}" for folder in options.include_dirs),
        *(f"-isystem{folder}" for folder in options.system_include_dirs),
        *(word for name in options.forced_includes for word in ("-include", name)),
    ]
