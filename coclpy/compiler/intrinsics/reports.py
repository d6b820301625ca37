"""Writing the report buffer, and the calls that `lower_reports` turns into such writes."""

from __future__ import annotations

from coclpy.compiler.intrinsics.row import Effect, Intrinsic

VPRINTF = "vprintf"
ASSERT_FAIL = "__assertfail"
TRAP = "llvm.trap"
PURE_VIRTUAL = "__cxa_pure_virtual"
# What clang leaves of the assembly in host code that is compiled for the device.
HOST_ASSEMBLY = "__ASM__hipstdpar_unsupported"
BAD_FUNCTION_POINTER = "__coclpy_bad_function_pointer"
STACK_OVERFLOW = "__coclpy_stack_overflow"  # the depth that was allowed

REPORT_BUFFER = "__coclpy_report_buffer"
PRINT_BEGIN = "__coclpy_print_begin"
PRINT_TEXT = "__coclpy_print_text"
PRINT_CHAR = "__coclpy_print_char"
PRINT_WORD = "__coclpy_print_word"
RAISE = "__coclpy_raise"
FORMAT_STEP = "__coclpy_format_step"


def _writer(name: str, result: str, *parameters: str) -> Intrinsic:
    operands = ", ".join(f"{{{index}}}" for index in range(len(parameters) + 1))
    form = f"{name.replace('__coclpy', 'cuda')}({operands})"
    return Intrinsic(name, result, ("ptr", *parameters), form, Effect.SIDE_EFFECT)


ROWS = (
    _writer(PRINT_BEGIN, "uint", "uint", "uint"),
    _writer(PRINT_TEXT, "uint", "uint", "text"),
    _writer(PRINT_CHAR, "uint", "uint", "uchar"),
    _writer(PRINT_WORD, "uint", "uint", "ulong"),
    _writer(RAISE, "uint", "uint"),
    Intrinsic(FORMAT_STEP, "uint", ("uint", "uchar"), "cuda_format_step({0}, {1})"),
)
