"""`coclpy compile`: a CUDA source as stand-alone OpenCL C."""

from __future__ import annotations

import argparse
import sys
from dataclasses import replace
from pathlib import Path

from coclpy.compiler.frontend.instantiate import compile_instances
from coclpy.compiler.frontend.options import FULL_DEBUG_INFO
from coclpy.compiler.frontend.sources import Source
from coclpy.nvcc.command_line import parse_command_line
from coclpy.nvcc.request import Goal, Language
from coclpy.nvcc.translation import load_compiler
from coclpy.support import processes
from coclpy.support.errors import CoclpyError
from coclpy.support.files import check_output, write_output

_TARGETS = ("intel", "amd", "nvidia", "minimal", "cpu")


def main(arguments: list[str]) -> int:
    """Translates one source, to a file or to standard output."""
    chosen, nvcc_words = _parser().parse_known_args(arguments)
    request = parse_command_line(nvcc_words, default=Language.CUDA)
    if len(request.inputs) != 1 or request.goal not in (Goal.PROGRAM, Goal.OBJECTS):
        raise CoclpyError("compile translates one CUDA source; see coclpy compile --help")
    source = Source.read(request.inputs[0].path)
    output = None if request.output in ("", "-") else Path(request.output)
    typed = replace(request.options, clang_flags=(*request.options.clang_flags, *FULL_DEBUG_INFO))
    with processes.pool() as workers:
        compiling = workers.submit(compile_instances, source, typed, chosen.kernel)
        load_compiler()
        module, symbols, inputs = compiling.result()
    if output:
        check_output(output, inputs.files)
    if "ptx_kernel" not in module:
        raise CoclpyError(_explain_no_kernels(source))

    from coclpy.compiler.pipeline import (  # Loaded above, beside clang.
        PipelineOptions,
        build_source,
    )

    options = PipelineOptions(
        kernels=symbols or None,
        dump_dir=request.dump_dir,
        line_directives=chosen.line_directives,
        target=chosen.target or "",
    )
    text = build_source([module], options).encode()
    if output:
        write_output(output, text)
    else:
        sys.stdout.buffer.write(text)
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="coclpy compile",
        usage="%(prog)s SOURCE [-o FILE] [--kernel NAME] [--target TARGET] [NVCC OPTIONS]",
        description="Translates a CUDA source to readable OpenCL C 1.2. It needs no device.",
        epilog="Without -o the text goes to standard output. --dump-ir DIR writes the IR after "
        "each pass. Other options are nvcc's, such as -I, -D, -std and --use_fast_math.",
        allow_abbrev=False,
    )
    parser.add_argument(
        "--kernel",
        action="append",
        default=[],
        metavar="NAME",
        help="translate only this kernel, such as 'scale<float>'; may be repeated",
    )
    parser.add_argument("--target", choices=_TARGETS, help="write for one kind of device")
    parser.add_argument(
        "--line-directives", action="store_true", help="add #line, so tools name CUDA lines"
    )
    return parser


def _explain_no_kernels(source: Source) -> str:
    if not source.text.strip():
        return f"{source.name} is empty"
    if b"__global__" in source.text and b"template" in source.text:
        return f"{source.name} has no kernels; instantiate a template with --kernel 'name<float>'"
    return f"{source.name} has no kernels (__global__ functions)"
