"""Assembles a bundle: the text of every form, and the manifest that describes it."""

from __future__ import annotations

from coclpy.bundle.manifest import (
    ArgumentKind,
    Bundle,
    Form,
    FormKind,
    Kernel,
    KernelArgument,
    Relocation,
    Variable,
)
from coclpy.compiler.analysis.addresses import stores_addresses, takes_addresses
from coclpy.compiler.codegen.functions import Dialect, FunctionPrinter, KernelPrinter
from coclpy.compiler.intrinsics.helpers import helpers_for
from coclpy.compiler.ir.nodes import Argument, Function, Global, HiddenArgument, Module
from coclpy.compiler.ir.types import F64, Space, Vector, align_up
from coclpy.compiler.lowered import LoweredForm, LoweredKernel, shared_layout
from coclpy.compiler.passes.memory.bind_arguments import parameter_layout
from coclpy.compiler.passes.memory.settle_arguments import passed_arguments

# The passes have already fused what nvcc would.
NO_CONTRACTION = "#pragma OPENCL FP_CONTRACT OFF\n\n"
_EXCHANGE_HEADER_BYTES = 256
_REGISTER_FILE, _REGISTER_LIMITS = 65536, range(32, 256)


def print_callees(callees: list[Function], dialect: Dialect) -> list[str]:
    """The functions that `dialect` has not printed yet."""
    texts = []
    for callee in callees:
        if callee.name not in dialect.function_names:
            name = dialect.names.take((callee.source_name or callee.name).rpartition("::")[2])
            dialect.function_names[callee.name] = name
            texts.append(FunctionPrinter(callee, dialect).print(name))
    return texts


class BundleWriter:
    def __init__(self, module: Module, *, line_directives: bool) -> None:
        self.line_directives = line_directives
        self.kernels: list[Kernel] = []
        self._chunks: dict[str, int] = {}
        self._variables: dict[Global, int] = {}
        for variable in module.globals.values():
            is_visible = not variable.is_immutable or variable.space is Space.CONSTANT
            if variable.is_defined and variable.space is not Space.SHARED and is_visible:
                self._variable(variable)

    def add_failure(self, source: Function, error: str) -> None:
        layout = parameter_layout(source)
        self.kernels.append(Kernel(source.name, _name(source), layout, error=error))

    def add(self, kernel: LoweredKernel) -> None:
        source, first = kernel.source, kernel.forms[0]
        self.kernels.append(
            Kernel(
                source.name,
                _name(source),
                parameter_layout(source),
                tuple(self._form(kernel, form) for form in kernel.forms),
                static_shared_bytes=max(shared_layout(form.function)[1] for form in kernel.forms),
                max_threads=source.max_threads,
                max_registers=_register_limit(source),
                uses_f64=any(map(_uses_f64, (first.function, *kernel.callees))),
                follows_pointers=first.follows_pointers,
                takes_addresses=takes_addresses(first.function),
                stores_addresses=stores_addresses(first.function),
                may_wait=kernel.may_wait,
                has_system_atomics=kernel.has_system_atomics,
            )
        )

    def finish(self) -> Bundle:
        probe: tuple[int, ...] = ()
        if any(form.kind is FormKind.NATIVE for each in self.kernels for form in each.forms):
            probe = self._intern(helpers_for("NATIVE_PROBE"))
        variables: list[Variable] = []
        while len(variables) < len(self._variables):
            variables += map(self._describe, list(self._variables)[len(variables) :])
        return Bundle(tuple(self.kernels), tuple(variables), tuple(self._chunks), probe)

    def _intern(self, texts: list[str]) -> tuple[int, ...]:
        return tuple(self._chunks.setdefault(text, len(self._chunks)) for text in texts)

    def _variable(self, variable: Global) -> int:
        return self._variables.setdefault(variable, len(self._variables))

    def _describe(self, variable: Global) -> Variable:
        relocations = tuple(
            Relocation(offset, self._variable(target), addend)
            for offset, target, addend in variable.relocations
            if isinstance(target, Global)
        )
        return Variable(
            variable.name,
            variable.size,
            variable.align,
            variable.initial.rstrip(b"\0"),
            relocations,
            variable.is_managed,
        )

    def _form(self, kernel: LoweredKernel, form: LoweredForm) -> Form:
        dialect = Dialect(line_directives=self.line_directives)
        entry = dialect.names.take(f"{_name(kernel.source).partition('<')[0][-40:]}.kernel")
        code = [*print_callees(kernel.callees, dialect), KernelPrinter(form, dialect).print(entry)]
        rows = [form.exchange_rows]
        if form.for_one_worker:
            variant = KernelPrinter(form.for_one_worker, dialect).print(entry)
            code[-1] = f"#if COCLPY_WORKERS == 1\n{variant}#else\n{code[-1]}#endif\n"
            rows.append(form.for_one_worker.exchange_rows)
        preamble = f"#define FORM_{form.kind.name}\n{NO_CONTRACTION}"
        if any(each.is_splittable for each in kernel.forms):
            preamble = f"#define THREADS_NEVER_MEET\n{preamble}"
        texts = [preamble, *helpers_for("".join(code)), *code]
        arguments = [
            self._argument(kernel.source, each) for each in passed_arguments(form.function)
        ]
        return Form(
            form.kind,
            entry,
            self._intern(texts),
            (*arguments, KernelArgument(ArgumentKind.LAUNCH)),
            local_bytes=0 if set(rows) == {None} else _EXCHANGE_HEADER_BYTES,
            local_bytes_per_thread=4 * max(count or 0 for count in rows),
            scratch_bytes_per_thread=form.scratch_bytes_per_thread,
            splittable=form.is_splittable,
            independence=form.independence,
        )

    def _argument(self, source: Function, argument: Argument) -> KernelArgument:
        if isinstance(argument, HiddenArgument):
            index = self._variable(argument.variable) if argument.variable else argument.offset
            return KernelArgument(argument.kind, index)
        index = source.arguments.index(argument)
        is_pointer = parameter_layout(source)[index].is_pointer
        return KernelArgument(ArgumentKind.POINTER if is_pointer else ArgumentKind.VALUE, index)


def _name(kernel: Function) -> str:
    return kernel.source_name or kernel.name


def _register_limit(kernel: Function) -> int:
    """What `__launch_bounds__` leaves each thread on an NVIDIA GPU, or 0 for no limit."""
    threads = align_up(kernel.max_threads, 32) * kernel.min_blocks
    limit = _REGISTER_FILE // threads // 8 * 8 if threads else 0
    return limit if limit in _REGISTER_LIMITS else 0


def _uses_f64(function: Function) -> bool:
    """Whether it computes with doubles, rather than just moving them."""
    return any(
        F64 in (each.type, *(operand.type for operand in each.operands))
        and each.op not in ("load", "store", "phi", "select", "extractelement")
        and not isinstance(each.type, Vector)
        for each in function.instructions()
    )
