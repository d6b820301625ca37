"""The parser reads what LLVM prints, and answers anything else with a clear error."""

import contextlib
import random
import re
import struct

import pytest

from coclpy.compiler.ir.nodes import Argument, Function
from coclpy.compiler.ir.printer import format_function, format_module
from coclpy.compiler.ir.types import PTR, Space
from coclpy.compiler.llvm.parser import parse_module
from coclpy.compiler.llvm.reader.names import name_function, variable_name
from coclpy.support.errors import CompileError, Location
from coclpy.support.resources import INCLUDE_DIR

SAMPLE = rf"""
%"struct.Pair<int, 3>" = type {{ i8, [3 x i32] }}
%packed = type <{{ i8, i16 }}>

@table = addrspace(4) externally_initialized constant %"struct.Pair<int, 3>" {{ i8 -1, [3 x i32] [i32 1, i32 256, i32 0] }}, align 4
@inside = addrspace(1) externally_initialized global ptr getelementptr (%"struct.Pair<int, 3>", ptr addrspacecast (ptr addrspace(4) @table to ptr), i64 0, i32 1, i64 2), align 8
@reals = addrspace(1) global {{ float, float, double }} {{ float 1.500000e+00, float 0x7FF4000000000000, double -2.000000e+00 }}, align 8
@tile = internal addrspace(3) global [8 x %packed] undef, align 2
@dynamic = external addrspace(3) global [0 x float], align 16
@.str = private unnamed_addr constant [13 x i8] c"a, align 2\\\0A\00", align 1
@unused = internal global i32 1, align 4
@note = private unnamed_addr constant [15 x i8] c"coclpy_managed\00", section "llvm.metadata"
@llvm.global.annotations = appending global [1 x {{ ptr, ptr }}] [{{ ptr, ptr }} {{ ptr addrspacecast (ptr addrspace(1) @reals to ptr), ptr @note }}], section "llvm.metadata"

define ptx_kernel void @_Z5scaleIfEvPT_PKj(ptr noalias captures(none) %out, ptr %in) #0 !dbg !2 {{
entry:
  %i = load atomic i32, ptr %in syncscope("block") acquire, align 4, !dbg !4
  switch i32 %i, label %join [
    i32 1, label %join
    i32 -2, label %other
  ], !dbg !5

join:                                             ; preds = %entry, %entry, %other, %dead
  %p.0 = phi ptr [ @.str, %entry ], [ @.str, %entry ], [ getelementptr (i8, ptr addrspacecast (ptr addrspace(3) @dynamic to ptr), i64 8), %other ], [ null, %dead ]
  %arrayidx = getelementptr inbounds %"struct.Pair<int, 3>", ptr %p.0, i32 %i, i32 1, i64 2
  %0 = tail call i32 asm sideeffect "mov.u32 $0, %clock, !x;\0A", "=r,l"(ptr addrspace(3) @tile), !dbg !5
  store volatile i32 %0, ptr %arrayidx, align 4, !tbaa !9
  ret void

other:
  br label %join

dead:
  br label %join
}}

define ptx_kernel void @odd(ptr %list) !dbg !2 {{
  %next = va_arg ptr %list, i32, !dbg !5
  ret void
}}

attributes #0 = {{ nounwind "nvvm.maxntid"="16,8" }}

!0 = !DIFile(filename: "app.cu", directory: "")
!1 = !DIFile(filename: "{INCLUDE_DIR}/cuda_runtime.h", directory: "")
!2 = distinct !DISubprogram(name: "scale", scope: !0, file: !0, line: 3)
!3 = distinct !DISubprogram(name: "helper", scope: !1, file: !1, line: 90)
!4 = !DILocation(line: 91, scope: !3, inlinedAt: !6)
!5 = !DILocation(line: 7, column: 2, scope: !2)
!6 = distinct !DILocation(line: 5, scope: !2)
"""  # noqa: E501

EXPECTED = r"""kernel @_Z5scaleIfEvPT_PKj(%out: ptr restrict, %in: ptr) -> void
entry:
  %i: i32 = load volatile %in, align 4  ; line 5
  fence block
  switch %i, i32 1, i32 -2, join, join, other  ; line 7
other:
  %0: ptr = ptradd @dynamic, i64 8, size 1  ; line 7
  br join
join:
  %p: ptr = phi [entry: @.str], [other: %0]  ; line 7
  %1: i64 = sext %i
  %2: ptr = ptradd %p, %1, size 16
  %3: ptr = ptradd %2, i64 12, size 1
  %4: i32 = asm volatile 'mov.u32 $0, %clock, !x;\n' '=r,l' @tile
  store volatile %3, %4, align 4
  ret
"""


def test_a_kernel():
    kernel = parse_module(SAMPLE).kernels[0]
    assert format_function(kernel) == EXPECTED
    assert kernel.signature == "void scale<float>(float *out, const unsigned int *in)"
    assert (kernel.max_threads, kernel.location) == (128, Location("app.cu", 3))


def test_variables():
    variables = parse_module(SAMPLE).globals
    assert set(variables) == {"table", "inside", "reals", "tile", "dynamic", ".str"}
    table, tile, text = variables["table"], variables["tile"], variables[".str"]
    assert (table.space, table.size, table.is_immutable) == (Space.CONSTANT, 16, False)
    assert table.initial == b"\xff\0\0\0\1\0\0\0\0\1"
    assert variables["inside"].relocations == [(0, table, 12)]
    assert variables["reals"].initial == struct.pack("<fId", 1.5, 0x7FA00000, -2)
    assert [name for name, each in variables.items() if each.is_managed] == ["reals"]
    assert (tile.space, tile.size, tile.align, tile.is_defined) == (Space.SHARED, 24, 2, True)
    assert not variables["dynamic"].is_defined
    assert (text.initial, text.align, text.is_immutable) == (b"a, align 2\\\n", 1, True)


def test_an_unknown_operation_spoils_only_its_own_function():
    call, _ = parse_module(SAMPLE).functions["odd"].instructions()
    assert re.fullmatch("__coclpy_unsupported_.*va_arg", call.detail)
    assert call.location == Location("app.cu", 7)


@pytest.mark.parametrize(
    ("symbol", "name", "types"),
    [
        ("_ZN12_GLOBAL__N_11kEPVi", "(anonymous namespace)::k", ["volatile int *"]),
        ("_ZN2ns1kI1AIiLi2EEEEvT_PFiiiE", "ns::k<A<int, 2> >", ["A<int, 2>", "int (*)(int, int)"]),
        ("_Z1kIZ4mainEUliE_EvPKPKcT_", "k<main::{lambda(int)#1}>", None),
        ("_Z999broken", "from_debug_info", [""]),
    ],
)
def test_names_of_kernels(symbol, name, types):
    function = Function(name=symbol, arguments=[Argument(PTR) for _ in types or ()])
    name_function(function, "from_debug_info")
    assert function.source_name == name
    assert [each.source_type for each in function.arguments] == (types or [])


def test_names_of_variables():
    symbols = ["_ZN2ns5tableE", "_ZZ1kIfEvPT_E4tile", "__const._Z1kv.steps", "plain"]
    assert [variable_name(each) for each in symbols] == ["ns::table", "tile", "steps", "plain"]


def mutate(rng, tokens):
    tokens = tokens.copy()
    for _ in range(rng.randint(1, 3)):
        place = rng.randrange(len(tokens))
        extremes = ["0", "-1", "9" * 30, "i0", "i99999999", "[" * 5000, "\0", '"', "\n", "void"]
        tokens[place : place + rng.choice([0, 1, 1, 1, 6])] = rng.choice(
            [[], [rng.choice(tokens)], [rng.choice(tokens)], [rng.choice(extremes)]]
        )
    return "".join(tokens[: rng.choice([None] * 9 + [rng.randrange(len(tokens))])])


@pytest.mark.parametrize("count", [300, pytest.param(20_000, marks=pytest.mark.slow)])
def test_damaged_text_is_read_or_refused(count):
    tokens = re.findall(r"[%@]?[\w.]+|\s+|.", SAMPLE)
    read = 0
    for seed in range(count):
        with contextlib.suppress(CompileError):
            read += bool(format_module(parse_module(mutate(random.Random(seed), tokens))))
    assert count / 10 < read < count


@pytest.mark.parametrize(
    "text",
    [
        "%a = type { %a }\n@v = global %a zeroinitializer",
        "@v = global " + "[1 x " * 20_000 + "i8" + "]" * 20_000 + " zeroinitializer",
        "@a = alias i8, ptr @b\n@b = alias i8, ptr @a",
        "@v = global i99999999 1",
        "@v = global { [99999999999 x i8], i8 } { [99999999999 x i8] zeroinitializer, i8 1 }",
    ],
    ids=["recursive type", "deep type", "alias cycle", "wide integer", "huge initialiser"],
)
def test_limits(text):
    with pytest.raises(CompileError, match="cannot read the LLVM IR"):
        parse_module(text)


def test_float_index_refuses_its_kernel():
    body = "  %q = getelementptr i8, ptr %p, i64 %f\n  ret void"
    module = parse_module(f"define ptx_kernel void @k(ptr %p, float %f) {{\n{body}\n}}\n")
    assert "unsupported_an_index_that_is_not_an_integer" in format_module(module)
