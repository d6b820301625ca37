"""A bundle's text with the choices made: for one kind of device, or for a person's own launcher."""

from __future__ import annotations

import re

from coclpy.bundle.manifest import ArgumentKind, FormKind
from coclpy.compiler.codegen.bundle import NO_CONTRACTION, print_callees
from coclpy.compiler.codegen.choices import Choices, without_unused_macros
from coclpy.compiler.codegen.functions import Dialect, KernelPrinter
from coclpy.compiler.codegen.syntax import comment
from coclpy.compiler.intrinsics.helpers import helpers_for
from coclpy.compiler.ir.nodes import HiddenArgument
from coclpy.compiler.lowered import LoweredForm, LoweredKernel
from coclpy.compiler.passes.memory.settle_arguments import is_for_helpers, passed_arguments

TARGET_MACROS = {
    "nvidia": ("COCLPY_NVIDIA", "COCLPY_PTX_LEVEL 80"),
    "intel": ("COCLPY_INTEL", "COCLPY_SOFT_F64"),
    "amd": ("COCLPY_AMD",),
    "cpu": ("COCLPY_CPU",),
    "minimal": ("COCLPY_SOFT_F64", "COCLPY_NO_ATOMICS64", "COCLPY_SLABS 1"),
}
_DECIDED_IF_PLAIN = re.compile(r"(COCLPY|FORM)_|CPU_BUILTINS")
_DECIDED_BY_TARGET = re.compile(
    r"FORM_|COCLPY_(PLAIN|NVIDIA|INTEL|AMD|CPU|LLVMPIPE|RACE_CHECKED|REGISTER_LIMIT|WORKERS)"
)
_MACRO_NAME = re.compile(r"#define (\w+)")
_THREAD_LOOP = re.compile(r"^( +)EACH_THREAD\w* \{\n(.*?)^\1\}\n", re.MULTILINE | re.DOTALL)
_DECLARATION = re.compile(r"^(    (?!return |goto )(\w[\w ]* \*?)(\w+);\n)", re.MULTILINE)
_SIGNATURE = re.compile(r"^(__kernel .*\()\n((?:    .*\n)*)\)", re.MULTILINE)
_ARGUMENT_NOTES = {
    ArgumentKind.SHARED: "local memory for the dynamic shared bytes",
    ArgumentKind.REPORT: "a report buffer for printf and assert (docs/launch-contract.md)",
    ArgumentKind.GRID: "a uint that starts at 0",
    ArgumentKind.CHILDREN: "the queue of launches that docs/launch-contract.md describes",
    ArgumentKind.HEAP: "the heap: its size as a ulong, then zeros",
}


def standalone_source(kernels: list[LoweredKernel], target: str, *, line_directives: bool) -> str:
    """With no target it builds with no options, and each work-item runs one thread."""
    dialect = Dialect(line_directives=line_directives)
    names = [_take_name(kernel, dialect) for kernel in kernels]
    pieces: list[tuple[list[str], str]] = []
    for kernel, name in zip(kernels, names, strict=True):
        form = _form_for(kernel, target)
        notes = [_signature(kernel), *([] if target else _launch_notes(form))]
        code = [*print_callees(kernel.callees, dialect), *(f"{comment(it)}\n" for it in notes)]
        choices = _choices(form, target)
        text = choices.apply("".join([*code, KernelPrinter(form, dialect).print(name)]))
        text = _SIGNATURE.sub(_tidy_signature, text if target else _for_one_thread(text))
        pieces.append((helpers_for(text, choices.apply), text))
    whole = _for_target(pieces, target) if target else _plain(pieces)
    return re.sub(r"\n{3,}", "\n\n", whole).rstrip("\n") + "\n"


def _choices(form: LoweredForm, target: str) -> Choices:
    macros = {f"FORM_{form.kind.name}": "1"}
    if not target:
        return Choices(macros | {"COCLPY_PLAIN": "1"}, _DECIDED_IF_PLAIN.match)
    macros |= {macro.partition(" ")[0]: "1" for macro in TARGET_MACROS[target]}
    if form.kind is not FormKind.DIRECT:
        macros["COCLPY_WORKERS"] = "WORK_ITEMS"
    return Choices(macros, _DECIDED_BY_TARGET.match)


def _for_one_thread(code: str) -> str:
    """A loop over a work-item's threads has one turn, and each of their arrays one element."""

    def unwrapped(loop: re.Match[str]) -> str:
        if "continue;" in loop[2] or "goto " in loop[2]:
            return f"{loop[1]}do {{\n{loop[2]}{loop[1]}}} while (0);\n"
        return re.sub(r"(?m)^    ", "", loop[2])

    code = re.sub(r'("(?:\\.|[^"\\\n])*")|\[SLOTS?\]', r"\1", _THREAD_LOOP.sub(unwrapped, code))
    for line, type_, name in _DECLARATION.findall(code):
        before, _, after = code.partition(line)
        first = re.search(rf"(?m)^(    (?={name} = ))?.*?\b{name}\b(.*)", after)
        if first and first[1] and not re.search(rf"\b{name}\b", first[2]):
            code = f"{before}{after[: first.end(1)]}{type_}{after[first.end(1) :]}"
    return code


def _tidy_signature(found: re.Match[str]) -> str:
    parameters = found[2].rstrip(",\n")
    one_line = f"{found[1]}{' '.join(parameters.split()) or 'void'})"
    return one_line if len(one_line) <= 100 else f"{found[1]}\n{parameters})"


def _plain(pieces: list[tuple[list[str], str]]) -> str:
    helpers = "".join(dict.fromkeys(helper for helpers, _ in pieces for helper in helpers))
    code = "".join(text for _, text in pieces)
    return NO_CONTRACTION + without_unused_macros(helpers, code) + code


def _for_target(pieces: list[tuple[list[str], str]], target: str) -> str:
    texts = [
        comment(f"For {target} devices. docs/launch-contract.md says how to launch it.") + "\n",
        *(f"#define {macro}\n" for macro in TARGET_MACROS[target]),
        f"#ifndef WORK_ITEMS\n#define WORK_ITEMS {1 if target == 'cpu' else 256}\n#endif\n",
        f"#define COCLPY_WORKERS WORK_ITEMS\n{NO_CONTRACTION}",
    ]
    # Kernels of different forms define some macros differently.
    current: dict[str, str] = {}
    for helpers, code in pieces:
        for helper in helpers:
            macros = list(dict.fromkeys(_MACRO_NAME.findall(helper)))
            is_function = re.search(r"(?m)^\w", helper)
            key = re.sub(r"(?s)\{\n.*", "", helper) if is_function or not macros else macros[0]
            if key not in current or (current[key] != helper and not is_function):
                texts += [*(f"#undef {macro}\n" for macro in macros if key in current), helper]
                current[key] = helper
        texts.append(code)
    return "".join(texts)


def _take_name(kernel: LoweredKernel, dialect: Dialect) -> str:
    return dialect.names.take(kernel.source.source_name or kernel.source.name)


def _signature(kernel: LoweredKernel) -> str:
    signature = (kernel.source.signature or kernel.source.name).removeprefix("__global__ ")
    return f"__global__ void {signature.removeprefix('void ')}"


def _launch_notes(form: LoweredForm) -> list[str]:
    notes = []
    passed = passed_arguments(form.function)
    arguments = (
        each
        for each in form.function.arguments
        if not isinstance(each, HiddenArgument) or (each in passed and not is_for_helpers(each))
    )
    for index, argument in enumerate(arguments):
        if isinstance(argument, HiddenArgument) and argument.variable:
            variable = argument.variable
            start = f"starting as {variable.initial.hex()}" if any(variable.initial) else "zeroed"
            notes.append(
                f"Argument {index}: {argument.name}, a buffer of {variable.size} bytes, {start}."
            )
        elif isinstance(argument, HiddenArgument) and argument.by_value:
            where = f"{argument.by_value.size} bytes from offset {argument.offset}"
            notes.append(f"Argument {index}: {where} of the packed parameters.")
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
    if first.kind is FormKind.NATIVE and target in ("", "minimal"):
        return last
    return last if first.independence and target != "nvidia" else first
