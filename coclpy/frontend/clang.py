"""Runs clang on the device side or the host side of a CUDA source."""

from __future__ import annotations

import os
import time
from collections.abc import Sequence
from pathlib import Path

from coclpy import cache, processes
from coclpy.cache import Entry, Inputs
from coclpy.files import scratch_dir
from coclpy.frontend import toolchain
from coclpy.frontend.depfiles import depfile_flags, read_depfile
from coclpy.frontend.options import ARCHITECTURE, TOOLKIT_VERSION, CompileOptions
from coclpy.frontend.sources import Source, input_flags
from coclpy.resources import INCLUDE_DIR

DEVICE_SIDE = (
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
    return run_clang(source, options, device_flags(options), ["-S", "-emit-llvm"])


def device_flags(options: CompileOptions) -> list[str]:
    """The flags that select and configure the device side."""
    flags = [*DEVICE_SIDE, f"-ffp-contract={'fast' if options.contract else 'off'}"]
    return [*flags, "-fapprox-func"] if options.fast_math else flags


def run_clang(
    source: Source, options: CompileOptions, side: Sequence[str], action: Sequence[str]
) -> Entry:
    """What clang writes for `source`, from the cache if nothing that it read has changed."""
    base = [*toolchain.clang_command(), *_language_flags(options), *side]
    command = [*base, *_prelude_flags(options), *_user_flags(options), *action]
    key = cache.make_key(command, source, os.getcwd(), cache.stamp(command[:1]))
    if entry := cache.load(key):
        return entry
    started = time.time()
    with scratch_dir() as scratch:
        depfile, output = scratch / "depfile", scratch / "output"
        command += [*depfile_flags(depfile), "-o", str(output), "-x", "cuda"]
        command += input_flags(source.name, {source.name: source.text}, scratch)
        finished = processes.run(command).check("clang")
        files = tuple(file for file in read_depfile(depfile) if not file.startswith(str(scratch)))
        folders = (os.path.dirname(source.name) or ".", *options.include_dirs)
        entry = Entry(output.read_bytes(), finished.messages, Inputs(files, folders))
    cache.store(key, entry, started)
    return entry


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
    if options.bundled_headers or not toolchain.has_system_headers():
        flags += toolchain.bundled_header_flags()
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
