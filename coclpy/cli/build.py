"""`coclpy build`, also called `coclpy-nvcc`."""

from __future__ import annotations

import os
import sys

import coclpy
from coclpy.compiler.frontend.options import ARCHITECTURES, TOOLKIT_VERSION
from coclpy.native.host_compiler import find_host_compiler
from coclpy.nvcc.build import build
from coclpy.nvcc.command_line import parse_command_line
from coclpy.nvcc.flags import split_words
from coclpy.nvcc.request import Goal
from coclpy.nvcc.toolkit import describe_toolkit, toolkit_dir
from coclpy.support import processes

_HELP = """\
usage: coclpy-nvcc [OPTIONS] FILES

Builds CUDA programs that run on OpenCL devices. It takes nvcc's options, among them:

  -o FILE                    the output
  -c, -dc, -dlink, -lib      stop at objects, relocatable objects, a device link, an archive
  -shared                    link a shared library
  -ptx, -cubin, -fatbin      write a module for cuModuleLoad
  -E, -M, -MM, -MD, -MMD     preprocess, or write make rules
  -I, -isystem, -D, -U, -include, -std, -x, -O, -g, -l, -L, -w, -v
  -rdc=true                  let device code refer to other sources
  --use_fast_math, -fmad     floating-point behaviour in kernels
  -Xcompiler, -Xlinker       options for the host compiler and the linker
  -ccbin COMPILER            the host compiler, such as mpicxx
  -arch, -gencode            set __CUDA_ARCH__; any build runs on every device

and two of its own:

  --dump-ir DIR              write the IR after each pass
  --toolkit-dir              print a folder that serves as CUDA_HOME"""

# Build systems pass these with -Xcompiler, to learn which host compiler is in use.
_HOST_QUESTIONS = ("--version", "-dumpversion", "-dumpfullversion", "-dumpmachine")


def main(arguments: list[str]) -> int:
    """Does what nvcc would do with `arguments`."""
    before, after = (
        split_words(os.environ.get(name, ""), name)
        for name in ("NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS")
    )
    request = parse_command_line([*before, *arguments, *after])
    if request.query:
        print(_answer(request.query))
        return 0
    if request.verbose:
        compiler = find_host_compiler(request.host_compiler)
        sys.stderr.write(describe_toolkit(toolkit_dir(), compiler))
        processes.echo_commands = True
    elif request.from_build_system:
        # CMake links with the host compiler, against libraries that an upgrade leaves stale.
        toolkit_dir()
    if request.dry_run:
        return 0
    if questions := [flag for flag in request.host_flags if flag in _HOST_QUESTIONS]:
        compiler = find_host_compiler(request.host_compiler)
        os.execv(compiler, [compiler, *questions])
    build(request)
    if request.goal is Goal.RUN:
        program = os.path.abspath(request.output or "a.out")
        os.execv(program, [program, *request.run_arguments])
    return 0


def _answer(query: str) -> str:
    match query:
        case "version":
            major, minor, patch = TOOLKIT_VERSION
            # CMake and other build systems look for these very words.
            return (
                f"coclpy {coclpy.__version__}, in place of nvcc: NVIDIA (R) Cuda compiler driver\n"
                f"Cuda compilation tools, release {major}.{minor}, V{major}.{minor}.{patch}"
            )
        case "toolkit-dir":
            return str(toolkit_dir())
        case "list-gpu-arch":
            return "\n".join(f"compute_{level}" for level in ARCHITECTURES)
        case "list-gpu-code":
            return "\n".join(f"sm_{level}" for level in ARCHITECTURES)
    return _HELP
