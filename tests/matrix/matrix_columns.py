"""The columns of the driver matrix: drivers that run a program, and compilers that build it."""

import functools
import hashlib
import math
import os
import re
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

import current_drivers

from coclpy.bundle.format import dump_bundle, load_bundle
from coclpy.bundle.manifest import FormKind, Independence
from coclpy.cli.conformance import CaseError
from coclpy.support.resources import RUNTIME_DIR

RUN_SECONDS = 600
COMPILE_SECONDS = 600
LIBRARY_KERNELS = "coclpy::libraries::"
AS_ON_A_GPU = {"COCLPY_BLAS": "builtin", "COCLPY_WARPS": "local"}
BLOCK = (64, 2, 2)
# Blocks of these pass data through a fence and an atomic, which Oclgrind takes for a race.
SYNCHRONISED_BY_FENCES = ("atomics/histogram_last_block",)


@dataclass(frozen=True)
class Driver:
    """Runs a program and compares its output with CUDA's."""

    name: str
    needs: Path | None
    env: dict[str, str]
    left_out: tuple[str, ...] = ()
    wrapper: tuple[str, ...] = ()

    def check(self, case, program):
        case.run([*self.wrapper, str(program)], self.env, RUN_SECONDS)


@dataclass(frozen=True)
class Oclgrind(Driver):
    """Also fails on a race, a divergent barrier or a stray access."""

    def check(self, case, program):
        with tempfile.NamedTemporaryFile("r", errors="replace") as log:
            options = ["--max-errors", "5", "--log", log.name]
            options += [] if case.name in SYNCHRONISED_BY_FENCES else ["--data-races"]
            case.run(["oclgrind", *options, str(program)], self.env, RUN_SECONDS)
            if report := log.read().strip():
                raise CaseError("\n".join(["Oclgrind objects", *report.splitlines()[:24]]))


@dataclass(frozen=True)
class GpuCompiler:
    """Compiles each form of each kernel in use, with the macros that the launcher would define."""

    name: str
    needs: Path | None
    command: tuple[str, ...]
    macros: tuple[str, ...]
    left_out: tuple[str, ...] = ()
    compiled: set[str] = field(default_factory=set)

    def check(self, case, program):
        for bundle, kernels in kernels_in_use(program, "COCLPY_SOFT_F64" not in self.macros):
            for kernel in kernels:
                for form in kernel.forms:
                    if form.independence is not Independence.THREADS:
                        label = f"{kernel.name} ({form.kind.value})"
                        self.compile(label, bundle.text(form.chunks), form_macros(form))
            if bundle.native_probe:
                self.compile("the probe", bundle.text(bundle.native_probe), [])

    def compile(self, label, text, macros):
        source = "".join(f"#define {m.replace('=', ' ')}\n" for m in (*self.macros, *macros)) + text
        digest = hashlib.sha256(source.encode()).hexdigest()
        if digest in self.compiled:
            return
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "kernel.cl").write_text(source)
            try:
                finished = subprocess.run(
                    self.command, cwd=folder, capture_output=True, timeout=COMPILE_SECONDS
                )
            except subprocess.TimeoutExpired as error:
                raise CaseError(f"{label}: no result after {COMPILE_SECONDS} s") from error
        if finished.returncode:
            log = (finished.stdout + finished.stderr).decode(errors="replace").splitlines()
            raise CaseError("\n".join([f"{label}: exit status {finished.returncode}", *log[:12]]))
        self.compiled.add(digest)


@dataclass(frozen=True)
class PretendedGpu:
    """Has a real driver build each kernel, and perhaps launch it. Nothing executes."""

    name: str
    needs: Path
    wrapper: list[str]
    action: str
    left_out: tuple[str, ...] = ()
    tried: set[str] = field(default_factory=set)

    def check(self, case, program):
        for bundle, kernels in kernels_in_use(program, self.name in current_drivers.WITH_FP64):
            self.try_kernels(bundle, kernels, kernel_builder(program.parent))

    def try_kernels(self, bundle, kernels, builder):
        """Gives a line for each: `whole` or `segmented`, and its name."""
        texts = {it.symbol: bundle.text(it.forms[0].chunks) for it in kernels}
        symbols = [symbol for symbol, text in texts.items() if text not in self.tried]
        if not symbols:
            return []
        with tempfile.NamedTemporaryFile() as file:
            file.write(dump_bundle(bundle))
            file.flush()
            command = [*self.wrapper, builder, self.action, file.name, *symbols]
            try:
                finished = subprocess.run(
                    command, capture_output=True, text=True, errors="replace", timeout=RUN_SECONDS
                )
            except subprocess.TimeoutExpired as error:
                raise CaseError(f"no result after {RUN_SECONDS} s") from error
        lines = finished.stdout.splitlines()
        if finished.returncode:
            log = [*lines[-1:], *finished.stderr.splitlines()[:12]]
            raise CaseError("\n".join([f"exit status {finished.returncode}", *log]))
        wanted = {it.name for it in kernels if can_be_whole(it)}
        slow = wanted & {line.removeprefix("segmented ") for line in lines}
        if slow and self.action == "launch":
            raise CaseError(f"no native warps for {', '.join(sorted(slow))}")
        self.tried.update(texts.values())
        return lines


def can_be_whole(kernel):
    return kernel.forms[0].independence is not Independence.THREADS


@functools.cache
def kernels_in_use(program, has_fp64):
    """Each bundle with its kernels. Of a library's hundreds, those that the program launches."""
    bundles = bundles_in(program)
    names = [it.name for bundle in bundles for it in bundle.kernels]
    launched = ""
    if any(name.startswith(LIBRARY_KERNELS) for name in names):
        with tempfile.TemporaryDirectory() as folder:
            settings = {"COCLPY_DUMP_CL": folder, "COCLPY_DEVICE": "embedded", **AS_ON_A_GPU}
            settings["COCLPY_LIMITS"] = "" if has_fp64 else "minimal"
            subprocess.run(program, env=os.environ | settings, capture_output=True, check=False)
            launched = "".join(file.read_text() for file in Path(folder).iterdir())

    def is_used(bundle, kernel):
        return kernel.forms and (
            not kernel.name.startswith(LIBRARY_KERNELS)
            or any(bundle.text(form.chunks[-1:]) in launched for form in kernel.forms)
        )

    return [(bundle, [it for it in bundle.kernels if is_used(bundle, it)]) for bundle in bundles]


@functools.cache
def kernel_builder(folder):
    source = Path(__file__).with_name("build_kernels.cpp")
    flags = [f"-I{RUNTIME_DIR / 'src'}", "-std=c++17", "-o", folder / source.stem]
    subprocess.run([sys.executable, "-m", "coclpy", "build", source, *flags], check=True)
    return folder / source.stem


def bundles_in(program):
    data = program.read_bytes()
    starts = re.finditer(rb"coclpy-bundle \d+ \d+ ", data)
    return [load_bundle(data[found.start() :]) for found in starts]


def form_macros(form):
    macros = [f"COCLPY_BLOCK_{axis}={size}" for axis, size in zip("XYZ", BLOCK, strict=True)]
    if form.kind is not FormKind.DIRECT:
        macros.append(f"COCLPY_WORKERS={math.prod(BLOCK)}")
    if form.scratch_bytes_per_thread:
        macros.append("COCLPY_BATCHED")
    return macros


def found(command):
    return Path(shutil.which(command) or command)


def conda_driver(name, prefix, device, **env):
    env |= {"OCL_ICD_VENDORS": str(prefix / "etc/OpenCL/vendors"), "COCLPY_DEVICE": device}
    return Driver(name, prefix, env | {"LD_PRELOAD": str(prefix / "lib/libstdc++.so.6")})


def intel_gpu(chip):
    options = "-cl-fp32-correctly-rounded-divide-sqrt"
    command = ("ocloc", "compile", "-q", "-file", "kernel.cl", "-device", chip, "-options", options)
    macros = ("COCLPY_INTEL", "COCLPY_SOFT_F64", "COCLPY_EXACT_DIVIDE")
    return GpuCompiler(chip, found("ocloc"), command, macros)


def amd_gpu(chip):
    command = (
        *("clang-15", "-x", "cl", "-cl-std=CL1.2", "-O3", "-cl-fp32-correctly-rounded-divide-sqrt"),
        *("-target", "amdgcn-amd-amdhsa", f"-mcpu={chip}", "kernel.cl", "-c", "-o", "kernel.o"),
        "--rocm-device-lib-path=/usr/lib/x86_64-linux-gnu/amdgcn/bitcode",
    )
    return GpuCompiler(chip, found("clang-15"), command, ("COCLPY_AMD", "COCLPY_EXACT_DIVIDE"))


def all_columns(drivers):
    """`drivers` is the folder that install_drivers.sh filled."""
    embedded = {"COCLPY_DEVICE": "embedded"}
    rusticl = Path("/usr/lib/x86_64-linux-gnu/libRusticlOpenCL.so.1")
    rusticl_env = {"OCL_ICD_VENDORS": str(rusticl), "RUSTICL_ENABLE": "llvmpipe"}
    rusticl_env["COCLPY_INEXACT"] = "allow"
    libraries = ("eigen", "libs")
    current = drivers / "current"
    wrapped = functools.partial(current_drivers.wrapped, current)
    return [
        Driver("embedded", None, embedded),
        Driver("minimal", None, embedded | {"COCLPY_LIMITS": "minimal"}),
        conda_driver("intel", drivers / "intel", "Intel(R) OpenCL"),
        conda_driver("intel-native", drivers / "intel", "Intel(R) OpenCL", COCLPY_WARPS="native"),
        conda_driver("intel-wide", drivers / "intel", "Intel(R) OpenCL", COCLPY_WARPS="wide"),
        conda_driver("pocl7", drivers / "pocl7", "cpu-"),
        Driver("rusticl", rusticl, rusticl_env | {"COCLPY_DEVICE": "llvmpipe"}, libraries),
        Oclgrind("oclgrind", found("oclgrind"), {"COCLPY_WARPS": "local"}, libraries),
        *(
            Driver(name, current, {}, wrapper=wrapped(settings))
            for name, settings in current_drivers.executing(current).items()
        ),
        *(
            PretendedGpu(name, current, wrapped(settings), current_drivers.action_on(name))
            for name, settings in current_drivers.PRETENDED.items()
        ),
        *map(intel_gpu, ("tgllp", "dg2")),
        *map(amd_gpu, ("gfx1030", "gfx90a")),
    ]
