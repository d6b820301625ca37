"""Links clang's unoptimised modules, and runs LLVM's optimiser over them once.

llvmlite can neither remove an attribute nor set one on a loop, so the text is edited first. LLVM's
command-line options are left alone, because Numba shares them when it is in the same process.
"""

from __future__ import annotations

import os
import re
import tempfile
import threading
from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from functools import cache
from typing import IO

import llvmlite.binding as llvm  # type: ignore[import-untyped]

from coclpy.errors import CompileError
from coclpy.frontend.call_graph import CallGraph
from coclpy.frontend.large_results import copy_large_results
from coclpy.ir.llvm.syntax import plain_name
from coclpy.ir.llvm.text import RESTRICT_MARK, SYMBOL, FunctionText

_DEFINITION = re.compile(rf"\ndefine [^@\n]*({SYMBOL})[^\n]*")
_LINKAGE = re.compile(
    r"(?:(?:private|internal|available_externally|linkonce(?:_odr)?|weak(?:_odr)?|common"
    r"|dso_local|hidden|protected) )*"
)
_DEVICE_ONLY_VARIABLE = re.compile(
    rf"(\n{SYMBOL} = )(?!external |extern_weak |appending |private ){_LINKAGE.pattern}"
    r"((?:\w*unnamed_addr )?(?:addrspace\(\d\) )?(?:global|constant|alias) )"
)
_ATTRIBUTE_GROUP = re.compile(r"(\nattributes #\d+ = \{)([^\n]*)")
_INLINING = re.compile(r" (?:noinline|optnone|alwaysinline|optsize|minsize)\b")
_FIRST_GROUP = re.compile(r" (?=#\d+)")
_LOOP_PRAGMA = re.compile(r'!"llvm\.loop\.(?!mustprogress)')
_PRAGMA_WARNING = b"the optimizer was unable to perform the requested transformation"
_STDERR_LOCK = threading.Lock()


def optimise(modules: Sequence[str], kernels: Collection[str] | None = None) -> str:
    """One optimised module that holds `kernels` (symbols; all by default) and what they use."""
    text = modules[0] if len(modules) == 1 else _link(modules)
    with llvm.create_context() as context, _parse(_prepare(text, kernels), context) as module:
        with _without_pragma_warnings() if _LOOP_PRAGMA.search(text) else nullcontext():
            _run_passes(module)
        return str(module)


def _parse(text: str, context: llvm.ContextRef) -> llvm.ModuleRef:
    try:
        module = llvm.parse_assembly(text, context)
        module.verify()
    except RuntimeError as error:
        raise CompileError(f"LLVM cannot read the device code: {error}") from error
    return module


def _link(modules: Sequence[str]) -> str:
    with llvm.create_context() as context, _parse("", context) as linked:
        for text in modules:
            try:
                linked.link_in(_parse(_keep_for_linking(text), context))
            except RuntimeError as error:
                raise CompileError(f"cannot link the device code: {error}") from error
        return str(linked)


def _keep_for_linking(text: str) -> str:
    """The linker drops an inline function that no earlier module calls, though a later one may."""
    return text.replace("\ndefine linkonce_odr ", "\ndefine weak_odr ")


def _prepare(text: str, kernels: Collection[str] | None) -> str:
    graph = CallGraph(text)
    pure, left_alone = graph.pure_arithmetic(), graph.recursive() | graph.too_large_to_inline()

    def inlining(function: FunctionText) -> str:
        if function.is_kernel or function.symbol in left_alone:
            return ""
        if function.symbol not in pure or " alwaysinline" in function.attributes:
            return " alwaysinline"
        return " noinline" if " noinline" in function.attributes else ""

    def edit_header(match: re.Match[str]) -> str:
        function = graph.functions[match[1]]
        header = _FIRST_GROUP.sub(f"{inlining(function)} ", function.header, count=1)
        if function.symbol in graph.synchronising:
            # LLVM would carry a value across a barrier, where another thread may change it.
            header = header.replace(" noalias ", f" {RESTRICT_MARK} ")
        if function.is_kernel:
            # This lets LLVM read a struct parameter in place where the source copies it.
            header = header.replace(" byval(", " noalias byval(")
        is_root = function.is_kernel and (kernels is None or plain_name(match[1]) in kernels)
        linkage = "" if is_root else "internal "
        return f"\ndefine {linkage}{_LINKAGE.sub('', header.removeprefix('define '), count=1)}"

    text = _DEFINITION.sub(edit_header, text)
    text = _DEVICE_ONLY_VARIABLE.sub(r"\1internal \2", text)
    text = _ATTRIBUTE_GROUP.sub(_edit_attributes, text)
    # Unrolling a loop of unknown length is left to the driver, unless a pragma gives a count.
    return text.replace('!"llvm.loop.mustprogress"', '!"llvm.loop.unroll.runtime.disable"')


def _edit_attributes(group: re.Match[str]) -> str:
    return f'{group[1]} "no-jump-tables"="true"{_INLINING.sub("", group[2])}'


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


def _run_passes(module: llvm.ModuleRef) -> None:
    tuning = llvm.create_pipeline_tuning_options(speed_level=2)
    tuning.loop_vectorization = tuning.slp_vectorization = tuning.loop_interleaving = False
    machine = _target().create_target_machine(cpu="sm_80", features="+ptx80")
    builder = llvm.create_pass_builder(machine, tuning)
    pruning = llvm.create_new_module_pass_manager()
    pruning.add_global_dead_code_eliminate_pass()
    pruning.run(module, builder)
    # A builder serves one run.
    copy_large_results(module, llvm.create_pass_builder(machine, tuning))
    builder = llvm.create_pass_builder(machine, tuning)
    builder.getModulePassManager().run(module, builder)
