"""Links clang's unoptimised modules, and runs LLVM's optimiser over them once.

llvmlite can neither remove an attribute nor set one on a loop, so an outline does that. LLVM's
command-line options are left alone, because Numba shares them when it is in the same process.
"""

from __future__ import annotations

import os
import re
import tempfile
import threading
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from functools import cache
from typing import IO

import llvmlite.binding as llvm  # type: ignore[import-untyped]

from coclpy.compiler.llvm.builtin_variables import read_special_registers
from coclpy.compiler.llvm.call_graph import CallGraph
from coclpy.compiler.llvm.large_results import copy_large_results
from coclpy.compiler.llvm.many_loops import rotate_many_loops
from coclpy.compiler.llvm.outline import HOST_MAY_WRITE, RESTRICT_MARK, FunctionOutline, Outline
from coclpy.compiler.llvm.rolled_loops import keep_warp_loops_rolled, leave_pragmas_to_the_driver
from coclpy.compiler.llvm.stored_bools import accept_any_true_byte
from coclpy.compiler.llvm.variable_names import name_values_after_variables
from coclpy.support.errors import CompileError

_INLINING = {"noinline", "optnone", "alwaysinline", "optsize", "minsize"}
_ANY_LOOP = '!{!"llvm.loop.mustprogress"}'
_PRAGMA_WARNING = b"the optimizer was unable to perform the requested transformation"
_MATRIX_PRODUCT = re.compile(r' asm [^"\n]*"[^"\n]*mma\.sync')
_BODY = re.compile(r"^define .*\n(?:[^}].*\n|\n)*", re.MULTILINE)
# Lines in one function.
_MOST_UNROLLED = 6000
_STDERR_LOCK = threading.Lock()


def optimise(
    modules: Sequence[str], kernels: Collection[str] | None = None, *, name_values: bool = False
) -> str:
    """One optimised module that holds `kernels` (symbols; all by default) and what they use."""
    outline = Outline(link(modules))
    has_pragmas = any('"llvm.loop.' in it and it != _ANY_LOOP for it in outline.metadata.values())
    _prepare(outline, kernels)

    def optimised() -> str:
        with llvm.create_context() as context, _parse(str(outline), context) as module:
            with _without_pragma_warnings() if has_pragmas else nullcontext():
                _run_passes(module, name_values)
            return str(module)

    if any(map(_MATRIX_PRODUCT.search, modules)):
        leave_pragmas_to_the_driver(outline)
    text = optimised()
    longest = max((body.count("\n") for body in _BODY.findall(text)), default=0)
    return (
        optimised() if longest > _MOST_UNROLLED and leave_pragmas_to_the_driver(outline) else text
    )


def rename_functions(text: str, names: Mapping[str, str]) -> str:
    """The module with new symbols for some functions, which may take each other's."""
    with llvm.create_context() as context, _parse(text, context) as module:
        functions = {new: module.get_function(old) for old, new in names.items()}
        for function in functions.values():
            function.name = ""
        for name, function in functions.items():
            function.name = name
        return str(module)


def add_definitions(text: str, other: str) -> str:
    """The module with the functions that it lacks, from `other`, which is of the same source."""
    with llvm.create_context() as context, _parse(text, context) as module:
        spare = _parse(other, context)
        for each in (*spare.functions, *spare.global_variables):
            if not each.is_declaration and each.linkage == llvm.Linkage.external:
                each.linkage = llvm.Linkage.linkonce_odr
        module.link_in(spare)
        return str(module)


def reprinted(module: str | bytes, triple: str, data_layout: str) -> str:
    """Another compiler's text or bitcode, as this LLVM prints it and for our target."""
    with llvm.create_context() as context, _parse(module, context) as parsed:
        parsed.triple, parsed.data_layout = triple, data_layout
        return str(parsed)


def _parse(text: str | bytes, context: llvm.ContextRef) -> llvm.ModuleRef:
    try:
        parse = llvm.parse_assembly if isinstance(text, str) else llvm.parse_bitcode
        module = parse(text, context)
        module.verify()
    except RuntimeError as error:
        raise CompileError(f"LLVM cannot read the device code: {error}") from error
    return module


def link(modules: Sequence[str]) -> str:
    if len(modules) == 1:
        return modules[0]
    with llvm.create_context() as context, _parse("", context) as linked:
        for text in modules:
            module = _parse(text, context)
            # The linker drops an inline function that no earlier module calls; a later one may.
            for function in module.functions:
                if function.linkage == llvm.Linkage.linkonce_odr:
                    function.linkage = llvm.Linkage.weak_odr
            try:
                linked.link_in(module)
            except RuntimeError as error:
                raise CompileError(f"cannot link the device code: {error}") from error
        return str(linked)


def _prepare(outline: Outline, kernels: Collection[str] | None) -> None:
    read_special_registers(outline)
    accept_any_true_byte(outline)
    graph = CallGraph(outline)
    pure, left_alone = graph.pure_arithmetic(), graph.recursive() | graph.too_large_to_inline()

    # Any kernel may store the pointer that a chosen one calls through.
    kernels = None if graph.has_indirect_calls else kernels

    def inlining(function: FunctionOutline) -> list[str]:
        attributes = outline.attributes(function)
        if function.is_kernel or function.symbol in left_alone:
            return []
        if function.symbol not in pure or "alwaysinline" in attributes:
            return ["alwaysinline"]
        return ["noinline"] if "noinline" in attributes else []

    for function in (each for each in outline.functions.values() if each.body):
        words = []
        for word in function.after:
            if word[0] == "#":
                words += inlining(function)
            elif word.startswith("byval(") and function.is_kernel:
                # This lets LLVM read a struct parameter in place where the source copies it.
                words.append("noalias")
            elif word == "noalias" and function.symbol in graph.synchronising:
                # LLVM would carry a value across a barrier, where another thread may change it.
                word = RESTRICT_MARK
            words.append(word)
        function.after = words
        is_root = function.is_kernel and (kernels is None or function.name in kernels)
        function.linkage = "" if is_root else "internal"
    for variable in outline.variables.values():
        is_ours = variable.is_defined and variable.linkage not in ("appending", "private")
        if is_ours and HOST_MAY_WRITE not in variable.words:
            variable.linkage = "internal"
    for name, attributes in outline.groups.items():
        kept = (each for each in attributes if each not in _INLINING)
        outline.groups[name] = ['"no-jump-tables"="true"', *kept]
    keep_warp_loops_rolled(outline, graph)
    rotate_many_loops(graph)
    # Unrolling a loop of unknown length is left to the driver, unless a pragma gives a count.
    for name in [name for name, node in outline.metadata.items() if node == _ANY_LOOP]:
        outline.metadata[name] = '!{!"llvm.loop.unroll.runtime.disable"}'


@contextmanager
def _without_pragma_warnings() -> Iterator[None]:
    """LLVM warns of each `#pragma unroll` that it leaves to the driver, straight to descriptor 2.

    Whatever else is written there meanwhile is passed on afterwards.
    """
    with _STDERR_LOCK, ExitStack() as stack:
        with suppress(OSError):
            capture = stack.enter_context(tempfile.TemporaryFile())
            stack.callback(_restore_stderr, os.dup(2), capture)
            os.dup2(capture.fileno(), 2)
        yield


def _restore_stderr(original: int, capture: IO[bytes]) -> None:
    os.dup2(original, 2)
    capture.seek(0)
    with open(original, "wb") as stderr:
        stderr.writelines(line for line in capture if _PRAGMA_WARNING not in line)


@cache
def _target() -> llvm.Target:
    llvm.initialize_all_targets()
    return llvm.Target.from_triple("nvptx64-nvidia-cuda")


def _run_passes(module: llvm.ModuleRef, name_values: bool) -> None:
    tuning = llvm.create_pipeline_tuning_options(speed_level=2)
    tuning.loop_vectorization = tuning.slp_vectorization = tuning.loop_interleaving = False
    machine = _target().create_target_machine(cpu="sm_80", features="+ptx80")
    builder = llvm.create_pass_builder(machine, tuning)
    pruning = llvm.create_new_module_pass_manager()
    pruning.add_global_dead_code_eliminate_pass()
    pruning.run(module, builder)
    if name_values:
        name_values_after_variables(module)
    # A builder serves one run.
    copy_large_results(module, llvm.create_pass_builder(machine, tuning))
    builder = llvm.create_pass_builder(machine, tuning)
    builder.getModulePassManager().run(module, builder)
