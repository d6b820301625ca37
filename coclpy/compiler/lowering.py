"""The order of the passes, and the choice of a kernel's forms."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable
from pathlib import Path

from coclpy.bundle.manifest import FormKind
from coclpy.compiler.analysis.addresses import follows_pointers
from coclpy.compiler.analysis.independence import independence_needed
from coclpy.compiler.analysis.uniformity import Uniformity, meeting_of
from coclpy.compiler.analysis.verifier import verify
from coclpy.compiler.analysis.waiting import has_system_atomics, may_wait
from coclpy.compiler.intrinsics import matrices, table, threads
from coclpy.compiler.ir.edit import copy_function
from coclpy.compiler.ir.nodes import Function, Module
from coclpy.compiler.ir.printer import format_function
from coclpy.compiler.ir.types import Pointer, Space
from coclpy.compiler.lowered import LoweredForm, LoweredKernel
from coclpy.compiler.passes.calls.resolve_calls import resolve_calls
from coclpy.compiler.passes.control.merge_blocks import merge_blocks
from coclpy.compiler.passes.control.normalise_loops import normalise_loops
from coclpy.compiler.passes.control.put_tests_first import put_tests_first
from coclpy.compiler.passes.control.remove_dead_code import remove_dead_code
from coclpy.compiler.passes.legalise.check_lowered import check_lowered
from coclpy.compiler.passes.legalise.clamp_shifts import clamp_shifts
from coclpy.compiler.passes.legalise.contract_fma import contract_fma
from coclpy.compiler.passes.legalise.flush_subnormals import flush_subnormals
from coclpy.compiler.passes.legalise.legalise import legalise
from coclpy.compiler.passes.memory.bind_arguments import (
    bind_arguments,
    copy_changed_parameters,
    spill_arguments,
)
from coclpy.compiler.passes.memory.infer_spaces import infer_spaces
from coclpy.compiler.passes.memory.merge_accesses import merge_accesses
from coclpy.compiler.passes.memory.move_to_scratch import move_to_scratch, scratch_bytes_per_thread
from coclpy.compiler.passes.memory.pass_pieces import pass_pieces
from coclpy.compiler.passes.memory.raise_alignments import raise_alignments
from coclpy.compiler.passes.memory.settle_arguments import settle_arguments
from coclpy.compiler.passes.memory.split_chosen_loads import split_chosen_loads
from coclpy.compiler.passes.memory.split_misaligned import split_misaligned
from coclpy.compiler.passes.memory.wrap_shared_offsets import wrap_shared_offsets
from coclpy.compiler.passes.ptx.lower_inline_ptx import lower_inline_ptx
from coclpy.compiler.passes.ptx.lower_nvvm import lower_nvvm
from coclpy.compiler.passes.reports.lower_reports import lower_reports
from coclpy.compiler.passes.threads.interleave_loops import interleave_loops
from coclpy.compiler.passes.threads.isolate_meetings import isolate_meetings
from coclpy.compiler.passes.threads.lower_named_barriers import lower_named_barriers
from coclpy.compiler.passes.threads.mark_meetings import mark_meetings
from coclpy.compiler.passes.threads.place_builtin_variables import place_builtin_variables
from coclpy.compiler.passes.threads.reuse_cells import reuse_cells
from coclpy.compiler.passes.threads.segment import segment

Pass = Callable[[Function, Module], None]

_TO_SCALARS: tuple[Pass, ...] = (
    lower_inline_ptx,
    lower_nvvm,
    lower_named_barriers,
    lower_reports,
    raise_alignments,
    legalise,
    place_builtin_variables,
    remove_dead_code,
    merge_accesses,
    contract_fma,
    flush_subnormals,
    clamp_shifts,
)
_TO_SPACES: tuple[Pass, ...] = (
    remove_dead_code,
    infer_spaces,
    remove_dead_code,
    wrap_shared_offsets,
    check_lowered,
    split_misaligned,
    normalise_loops,
    remove_dead_code,
)
FUNCTION_PASSES = (*_TO_SCALARS, *_TO_SPACES)
_INLINED_KERNEL_PASSES = (
    *_TO_SCALARS,
    split_chosen_loads,
    remove_dead_code,
    copy_changed_parameters,
    pass_pieces,
    spill_arguments,
    bind_arguments,
    *_TO_SPACES,
    mark_meetings,
    isolate_meetings,
    remove_dead_code,
)
KERNEL_PASSES = (resolve_calls, *_INLINED_KERNEL_PASSES)
ORDER_RULES: tuple[tuple[Pass, Pass, str], ...] = (
    (resolve_calls, lower_inline_ptx, "inlined callees bring their asm along"),
    (lower_reports, remove_dead_code, "vprintf has no row, so it would look pure"),
    (legalise, place_builtin_variables, "a copy of one has become loads by then"),
    (contract_fma, flush_subnormals, "a fused product is not flushed"),
    (legalise, merge_accesses, "only scalar accesses are merged"),
    (split_chosen_loads, copy_changed_parameters, "it leaves fewer parameters to copy"),
    (copy_changed_parameters, spill_arguments, "all threads share the spilled parameters"),
    (pass_pieces, spill_arguments, "a buffer is the last resort"),
    (bind_arguments, infer_spaces, "a variable's space depends on how it is bound"),
    (infer_spaces, split_misaligned, "pointers in memory have become integers by then"),
    (infer_spaces, wrap_shared_offsets, "only shared addresses wrap"),
    (normalise_loops, mark_meetings, "a yield goes in its loop's one latch"),
)
SEGMENTING_PASSES = (move_to_scratch, segment, remove_dead_code, reuse_cells)
LAST_PASSES = (put_tests_first, remove_dead_code, merge_blocks, settle_arguments)
_EXCHANGE_ROWS, _SCHEDULER_ROWS = 2, 5
# Instructions. A form for CPUs alone adds a fifth to the time of a translation.
_MOST_IN_THREE_FORMS = 1000


class Lowering:
    """Lowers the kernels of one module."""

    def __init__(self, module: Module, dump_dir: Path | None = None) -> None:
        self.module = module
        self.dump_dir = dump_dir
        self.verifies = os.environ.get("COCLPY_VERIFY") == "1"
        self._callees: dict[str, Function] = {}
        self._dump_count = 0

    def lower(self, source: Function) -> LoweredKernel:
        kernel = self._run(copy_function(source), [resolve_calls])
        is_shared_with_host = has_system_atomics(kernel)
        self._run(kernel, _INLINED_KERNEL_PASSES)
        callees: dict[str, Function] = {}
        self._collect_callees(kernel, callees)
        outside = may_wait(kernel), is_shared_with_host
        return LoweredKernel(source, self._forms(kernel), list(callees.values()), *outside)

    def _run(self, function: Function, passes: Iterable[Pass]) -> Function:
        for run_pass in passes:
            run_pass(function, self.module)
            self._inspect(function, run_pass)
        return function

    def _inspect(self, function: Function, after: Pass) -> None:
        if self.dump_dir:
            self._dump_count += 1
            name = "".join(filter(str.isalnum, function.source_name or function.name))[:40]
            path = self.dump_dir / f"{self._dump_count:03}-{name}-{after.__name__}.ir"
            self.dump_dir.mkdir(parents=True, exist_ok=True)
            path.write_text(format_function(function), encoding="utf-8", errors="replace")
        # Until its dead code goes, infer_spaces leaves pointers that have no one space.
        if self.verifies and after is not infer_spaces:
            verify(function, after.__name__)

    def _collect_callees(self, caller: Function, found: dict[str, Function]) -> None:
        for call in caller.instructions():
            name = call.detail
            if call.op == "call" and name not in table() and name not in found:
                if name not in self._callees:
                    callee = copy_function(self.module.functions[name])
                    self._callees[name] = self._run(callee, FUNCTION_PASSES)
                self._collect_callees(self._callees[name], found)
                found[name] = self._callees[name]

    def _forms(self, kernel: Function) -> list[LoweredForm]:
        meetings = {each.detail for each in map(meeting_of, kernel.blocks) if each}
        facts = Uniformity(kernel) if meetings else None
        is_direct = not facts or (meetings == {threads.BARRIER} and facts.barriers_are_plain)
        first = self._unsegmented(kernel, None if is_direct else facts)
        first.is_splittable = not meetings and not _uses_shared_memory(kernel)
        if (
            not is_direct
            and sum(len(it.instructions) for it in kernel.blocks) > _MOST_IN_THREE_FORMS
        ):
            return [first, self._segmented(kernel)]
        interleaved = self._run(copy_function(kernel), [interleave_loops])
        # A GPU runs the segmented form of a direct kernel only when the block is too large for it.
        if is_direct or _count_meetings(interleaved) == _count_meetings(kernel):
            return [first, self._segmented(interleaved if is_direct else kernel)]
        segmented = self._segmented(kernel)
        segmented.for_one_worker = self._segmented(interleaved)
        return [first, segmented]

    def _unsegmented(self, kernel: Function, warp_facts: Uniformity | None) -> LoweredForm:
        function = self._run(copy_function(kernel), LAST_PASSES)
        form = LoweredForm(FormKind.DIRECT, function, follows_pointers(function))
        if warp_facts:
            form.kind = FormKind.NATIVE
            form.independence = independence_needed(warp_facts)
        return form

    def _segmented(self, kernel: Function) -> LoweredForm:
        scratch = scratch_bytes_per_thread(kernel, self.module)
        function = self._run(kernel, (*SEGMENTING_PASSES, *LAST_PASSES))
        form = LoweredForm(FormKind.SEGMENTED, function, follows_pointers(function))
        form.scratch_bytes_per_thread = scratch
        callees = " ".join({each.detail for each in function.instructions() if each.op == "call"})
        for name, rows in (
            ("team_any", 0),
            ("exchange", _EXCHANGE_ROWS),
            ("schedule", _SCHEDULER_ROWS),
        ):
            if f"segment.{name}" in callees:
                form.exchange_rows = rows
        if "segment.words" in callees:
            form.exchange_rows = (form.exchange_rows or 0) + matrices.MOST_WORDS
        return form


def _count_meetings(kernel: Function) -> int:
    return sum(meeting_of(block) is not None for block in kernel.blocks)


def _uses_shared_memory(kernel: Function) -> bool:
    shared = Pointer(Space.SHARED)
    return any(value.type == shared for each in kernel.instructions() for value in each.operands)
