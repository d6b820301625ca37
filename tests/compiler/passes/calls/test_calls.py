"""Recursion, indirect calls, printf, faults and the device heap."""

import re
from pathlib import Path

import pytest

from coclpy.compiler.ir.printer import format_function
from coclpy.compiler.llvm.parser import parse_module
from coclpy.compiler.passes.calls.number_functions import number_functions
from coclpy.compiler.passes.calls.resolve_calls import resolve_calls
from coclpy.support.errors import UnsupportedError

PROGRAM = Path(__file__).with_name("calls.cu")

MODULE = """
@table = global [1 x ptr] [ptr @square]
define i32 @square(i32 %x) {
  %y = mul i32 %x, %x
  ret i32 %y
}
define void @put(ptr %p, i32 %x) {
  %y = call i32 @square(i32 %x)
  store i32 %y, ptr %p, align 4
  ret void
}
declare void @elsewhere()
define ptx_kernel void @first(ptr %p) {
  call void @put(ptr %p, i32 3)
  ret void
}
define ptx_kernel void @second() {
  call void @elsewhere()
  ret void
}
"""


def test_results_and_output(run_cuda):
    assert run_cuda(PROGRAM).stdout.splitlines() == [
        "recursion: 0 wrong",
        '  1|0.8|sh1|(null)|"\\??/é',
        "b 1099511627776% sh1  1 0.50 literal",
        "6 7",
        "most 1, more 0",
        "heap: 0 wrong",
    ]


@pytest.mark.parametrize(
    ("fault", "error", "message"),
    [
        ("depth", "cudaErrorHardwareStackError", r"coclpy: recursion deeper than \d+ calls\n"),
        ("pointer", "cudaErrorInvalidPc", r"coclpy: call through a pointer .*-rdc=true\n"),
        ("trap", "cudaErrorLaunchFailure", ""),
        (
            "assert",
            "cudaErrorAssert",
            r".*calls\.cu:\d+: void fault\(.*\): block: \[0,0,0\], thread: \[3,0,0\] "
            r"Assertion `kind != 'a' \|\| threadIdx\.x % 4 != 3` failed\.\n",
        ),
    ],
)
def test_a_fault_is_reported_once(run_cuda, fault, error, message):
    finished = run_cuda(PROGRAM, args=[fault])
    assert finished.stdout == f"{error}\n"
    assert len(re.findall(message or "^", finished.stderr)) == 1


def test_only_plain_arithmetic_stays_a_call_and_callees_are_untouched():
    module = parse_module(MODULE)
    before = format_function(module.functions["put"])
    resolve_calls(module.functions["first"], module)
    calls = [each.detail for each in module.functions["first"].instructions() if each.op == "call"]
    assert calls == ["square"]
    assert format_function(module.functions["put"]) == before


def test_an_undefined_callee_is_refused_by_name():
    module = parse_module(MODULE)
    with pytest.raises(UnsupportedError, match=r"elsewhere.*-rdc=true"):
        resolve_calls(module.functions["second"], module)


def test_two_modules_never_give_a_function_the_same_number():
    modules = parse_module(MODULE), parse_module(MODULE.replace("@second", "@third"))
    for module in modules:
        number_functions(module)
        [number] = module.numbered
        assert module.globals["table"].initial == number.to_bytes(8, "little")
    assert modules[0].numbered.keys() != modules[1].numbered.keys()
