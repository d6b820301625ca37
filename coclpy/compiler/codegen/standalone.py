"""Assembles readable source that builds with no options, or the source that one target gets."""

from __future__ import annotations

import re

from coclpy.bundle.manifest import ArgumentKind, FormKind
from coclpy.compiler.codegen.bundle import NO_CONTRACTION, print_callees
from coclpy.compiler.codegen.functions import Dialect, KernelPrinter
from coclpy.compiler.codegen.helpers import helpers_for
from coclpy.compiler.codegen.syntax import comment
from coclpy.compiler.ir.nodes import HiddenArgument
from coclpy.compiler.lowered import LoweredForm, LoweredKernel

TARGET_MACROS = {
    "nvidia": ("COCLPY_NVIDIA",),
    "intel": ("COCLPY_INTEL", "COCLPY_SOFT_F64"),
    "amd": ("COCLPY_AMD",),
    "cpu": ("COCLPY_CPU",),
    "minimal": ("COCLPY_SOFT_F64", "COCLPY_NO_ATOMICS64", "COCLPY_SLABS 1"),
}
_DEPENDS_ON_FORM = re.compile(r"\bFORM_|#define (WORK_GROUP_SIZE|SKIP_SPARE_WORK_ITEMS)")
_MACRO_NAME = re.compile(r"#define (\w+)")
_ARGUMENT_NOTES = {
    ArgumentKind.SHARED: "local memory for the dynamic shared bytes",
    ArgumentKind.REPORT: "a report buffer for printf and assert (docs/launch-contract.md)",
    ArgumentKind.HEAP: "the heap: its size as a ulong, then zeros",
}


def plain_source(kernels: list[LoweredKernel], *, line_directives: bool) -> str:
    dialect = Dialect(portable=False, line_directives=line_directives)
    names = [_take_name(kernel, dialect) for kernel in kernels]
    code = []
    for kernel, name in zip(kernels, names, strict=True):
        (form,) = kernel.forms
        notes = [_signature(kernel), *_launch_notes(form)]
        code += print_callees(kernel.callees, dialect)
        code += [
            *(f"{comment(note)}\n" for note in notes),
            KernelPrinter(form, dialect).print(name),
        ]
    return "".join([NO_CONTRACTION, *helpers_for("".join(code), portable=False), *code])[:-1]


def target_source(kernels: list[LoweredKernel], target: str, *, line_directives: bool) -> str:
    """Each kernel's form for that target, with the launcher's macros filled in."""
    dialect = Dialect(portable=True, line_directives=line_directives)
    texts = [
        comment(f"For {target} devices. docs/launch-contract.md says how to launch it.") + "\n",
        *(f"#define {macro}\n" for macro in TARGET_MACROS[target]),
        f"#ifndef WORK_ITEMS\n#define WORK_ITEMS {1 if target == 'cpu' else 256}\n#endif\n",
        NO_CONTRACTION,
    ]
    printed: set[str] = set()
    for kernel in kernels:
        form, name = _form_for(kernel, target), _take_name(kernel, dialect)
        code = [*print_callees(kernel.callees, dialect), f"{comment(_signature(kernel))}\n"]
        code.append(KernelPrinter(form, dialect).print(name))
        settings = f"#define FORM_{form.kind.name}\n"
        if form.kind is not FormKind.DIRECT:
            settings += "#define COCLPY_WORKERS WORK_ITEMS\n"
        helpers = [
            each for each in helpers_for("".join(code), portable=True) if each not in printed
        ]
        # The next kernel may have another form, and so need these macros defined again.
        per_form = [settings, *filter(_DEPENDS_ON_FORM.search, helpers)]
        printed.update(each for each in helpers if each not in per_form)
        macros = dict.fromkeys(_MACRO_NAME.findall("".join(per_form)))
        texts += [settings, *helpers, *code, *(f"#undef {macro}\n" for macro in macros), "\n"]
    return "".join(texts)[:-1]


def _take_name(kernel: LoweredKernel, dialect: Dialect) -> str:
    return dialect.names.take(kernel.source.source_name or kernel.source.name)


def _signature(kernel: LoweredKernel) -> str:
    signature = (kernel.source.signature or kernel.source.name).removeprefix("__global__ ")
    return f"__global__ void {signature.removeprefix('void ')}"


def _launch_notes(form: LoweredForm) -> list[str]:
    notes = []
    for index, argument in enumerate(form.function.arguments):
        if isinstance(argument, HiddenArgument) and argument.variable:
            variable = argument.variable
            start = f"starting as {variable.initial.hex()}" if any(variable.initial) else "zeroed"
            notes.append(
                f"Argument {index}: {argument.name}, a buffer of {variable.size} bytes, {start}."
            )
        elif isinstance(argument, HiddenArgument):
            notes.append(f"Argument {index}: {_ARGUMENT_NOTES[argument.kind]}.")
        elif argument.by_value:
            notes.append(
                f"Argument {index}: the {argument.by_value.size} bytes of the CUDA struct."
            )
    if form.follows_pointers:
        notes.append("It follows stored pointers, which must point to shared virtual memory.")
    if notes or form.kind is FormKind.SEGMENTED:
        notes.insert(0, "Launch with the block as local size, and grid times block as global size.")
    return notes


def _form_for(kernel: LoweredKernel, target: str) -> LoweredForm:
    first, last = kernel.forms[0], kernel.forms[-1]
    if target == "cpu":
        return last.for_one_worker or last
    if first.kind is FormKind.NATIVE and target == "minimal":
        return last
    return last if first.needs_independent_threads and target != "nvidia" else first
