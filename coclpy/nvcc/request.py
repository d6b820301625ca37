"""What an nvcc command line asks for."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import Enum
from pathlib import Path
from typing import NamedTuple

from coclpy.compiler.frontend.options import CompileOptions

RUNTIME_NAMES = (
    *("cudart", "cudart_static", "cudadevrt", "cuda"),
    *("culibos", "nvToolsExt", "nvidia-ml"),
    *("nvrtc", "nvrtc_static", "nvrtc-builtins_static", "nvJitLink", "nvJitLink_static", "nvvm"),
)
"""Link names of CUDA's that the runtime stands for."""


class Goal(Enum):
    """Where a build stops."""

    PROGRAM = "program"
    RUN = "run"
    OBJECTS = "objects"
    ARCHIVE = "archive"
    DEVICE_LINK = "device link"
    MODULES = "modules"
    HOST_SOURCES = "host sources"
    PREPROCESS = "preprocess"
    DEPENDENCIES = "dependencies"


class Language(Enum):
    """What an input holds. The values are the words of `-x`."""

    CUDA = "cu"
    CXX = "c++"
    C = "c"
    LINKER = "linker"


class Input(NamedTuple):
    """A file named on the command line."""

    path: str
    language: Language


@dataclass
class DependencyRule:
    """How to write the make rule of `-M` and its relatives."""

    wanted: bool = False
    system_headers: bool = True
    phony: bool = False
    file: str = ""
    target: str = ""


@dataclass
class Request:
    """A parsed command line."""

    goal: Goal = Goal.PROGRAM
    query: str = ""
    """A flag that asks for a fact instead of a build, such as `version`."""
    inputs: list[Input] = field(default_factory=list)
    output: str = ""
    output_dir: str = ""
    module_suffix: str = ""
    options: CompileOptions = field(default_factory=CompileOptions)
    """For CUDA sources."""
    preprocessor_flags: list[str] = field(default_factory=list)
    """For C and C++ sources."""
    standard: str = ""
    host_compiler: str = ""
    host_flags: list[str] = field(default_factory=list)
    """For compiling host code, and for linking it."""
    linker_flags: list[str] = field(default_factory=list)
    library_dirs: list[str] = field(default_factory=list)
    libraries: list[str] = field(default_factory=list)
    separate_template_kernels: bool = True
    """Whether each source launches its own copy of a template kernel, unless it is relocatable."""
    cudart: str = "static"
    """How the runtime is linked: `static`, `shared` or `none`."""
    link_device_code: bool = True
    dependencies: DependencyRule = field(default_factory=DependencyRule)
    options_files: list[str] = field(default_factory=list)
    run_arguments: list[str] = field(default_factory=list)
    warnings: bool = True
    verbose: bool = False
    dry_run: bool = False
    from_build_system: bool = False
    dump_dir: Path | None = None
    line_directives: bool = False
