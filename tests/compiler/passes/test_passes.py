"""Small LLVM functions through the passes that decide spaces, control flow and forms."""

import pytest

from coclpy.bundle.manifest import FormKind, Independence
from coclpy.compiler.analysis.cfg import FlowGraph
from coclpy.compiler.analysis.verifier import verify
from coclpy.compiler.codegen.names import Namer
from coclpy.compiler.codegen.standalone import standalone_source
from coclpy.compiler.codegen.syntax import comment, float_literal
from coclpy.compiler.ir.nodes import Constant
from coclpy.compiler.ir.types import F32, Space
from coclpy.compiler.llvm.parser import parse_module
from coclpy.compiler.lowering import KERNEL_PASSES, ORDER_RULES, Lowering
from coclpy.compiler.passes.control.normalise_loops import normalise_loops
from coclpy.support.errors import InternalError, UnsupportedError

PRELUDE = """
@tile = internal addrspace(3) global [64 x i32] undef, align 4
declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
declare void @__coclpy_barrier()
declare i32 @__coclpy_ballot(i32, i32)
declare void @__coclpy_unsupported_time_travel()
"""
BARRIER = "call void @__coclpy_barrier()"
TANGLE = """
  %odd = trunc i32 %t to i1
  br i1 %odd, label %a, label %b
a:
  %x = phi i32 [ 1, %entry ], [ %y, %b ]
  store volatile i32 %x, ptr %out, align 4
  br label %b
b:
  %z = phi i32 [ 2, %entry ], [ %x, %a ]
  %y = mul i32 %z, 3
  %more = icmp ult i32 %y, %n
  br i1 %more, label %a, label %end
end:
"""


def module_of(body):
    lines = "\n".join(
        line if line.endswith(":") else f"  {line.strip()}" for line in body.strip().splitlines()
    )
    return parse_module(
        f"{PRELUDE}\ndefine ptx_kernel void @k(ptr %out, i32 %n) {{\nentry:\n"
        f"  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()\n{lines}\n  ret void\n}}\n"
    )


def lowered(body):
    module = module_of(body)
    return Lowering(module).lower(module.kernels[0])


def guarded(value, inside, after=""):
    return (
        f"%c = icmp ult i32 {value}, 7\nbr i1 %c, label %then, label %end\n"
        f"then:\n{inside}\nbr label %end\nend:\n{after}"
    )


def spaces_accessed(body):
    function = lowered(body).forms[0].function
    accesses = [each for each in function.instructions() if each.op == "store"]
    return [access.operands[0].type.space for access in accesses]


@pytest.mark.parametrize(("earlier", "later", "reason"), ORDER_RULES)
def test_passes_run_in_the_order_that_they_need(earlier, later, reason):
    assert KERNEL_PASSES.index(earlier) < KERNEL_PASSES.index(later), reason


def test_a_pointer_chosen_at_run_time_gets_an_access_in_each_space():
    body = """%c = icmp eq i32 %n, 0
    %p = select i1 %c, ptr %out, ptr addrspacecast (ptr addrspace(3) @tile to ptr)
    store i32 1, ptr %p, align 4"""
    assert sorted(spaces_accessed(body), key=str) == [Space.GLOBAL, Space.SHARED]


def test_a_loaded_pointer_is_global_if_nothing_else_escapes():
    body = """store i32 0, ptr addrspace(3) @tile, align 4
    %p = load ptr, ptr %out, align 8
    store i32 1, ptr %p, align 4"""
    assert spaces_accessed(body) == [Space.SHARED, Space.GLOBAL]


def test_a_misaligned_store_is_split():
    assert spaces_accessed("store i64 1, ptr %out, align 2") == [Space.GLOBAL] * 4


def test_a_loop_with_two_entries_is_structured_without_copies():
    module = module_of(TANGLE)
    kernel = module.kernels[0]
    assert not FlowGraph(kernel).is_reducible
    normalise_loops(kernel, module)
    verify(kernel, "normalise_loops")
    assert FlowGraph(kernel).is_reducible
    source = standalone_source([lowered(TANGLE)], "", line_directives=False)
    assert "goto" not in source
    assert source.count("volatile") == 1


def test_nesting_stays_within_what_drivers_parse():
    opens = "".join(
        f"%c{i} = icmp ne i32 %n, {i}\nbr i1 %c{i}, label %in{i}, label %out{i}\nin{i}:\n"
        for i in range(300)
    )
    closes = "".join(
        f"br label %out{i}\nout{i}:\nstore volatile i32 {i}, ptr %out, align 4\n"
        for i in reversed(range(300))
    )
    source = standalone_source([lowered(opens + closes)], "", line_directives=False)
    assert max(len(line) - len(line.lstrip()) for line in source.splitlines()) < 4 * 128


@pytest.mark.parametrize(
    ("body", "kinds", "independence"),
    [
        (
            "store i32 %t, ptr %out, align 4",
            [FormKind.DIRECT, FormKind.SEGMENTED],
            Independence.NONE,
        ),
        (guarded("%n", BARRIER, BARRIER), [FormKind.DIRECT, FormKind.SEGMENTED], Independence.NONE),
        (guarded("%t", BARRIER), [FormKind.NATIVE, FormKind.SEGMENTED], Independence.THREADS),
        (
            guarded("%t", "%b = call i32 @__coclpy_ballot(i32 127, i32 %t)", BARRIER),
            [FormKind.NATIVE, FormKind.SEGMENTED],
            Independence.NONE,
        ),
    ],
    ids=["no meeting", "uniform barrier", "early return", "divergent vote"],
)
def test_forms_follow_uniformity(body, kinds, independence):
    forms = lowered(body).forms
    assert [form.kind for form in forms] == kinds
    assert forms[0].independence == independence


def test_a_refusal_names_its_construct():
    with pytest.raises(UnsupportedError, match="cannot translate time travel"):
        lowered("call void @__coclpy_unsupported_time_travel()")


def test_the_verifier_names_the_pass_and_the_fault():
    kernel = module_of("store i32 %t, ptr %out, align 4").kernels[0]
    del kernel.blocks[0].instructions[0]
    with pytest.raises(InternalError, match=r"after culprit, in k: store .* before its definition"):
        verify(kernel, "culprit")


def test_names_avoid_opencl_and_each_other():
    namer = Namer()
    hints = ["x", "x", "kernel", "float4", "M_PI", "get_local_id", "größe", "__p", ""]
    assert [namer.take(hint) for hint in hints] == [
        *("x", "x_2", "kernel_", "float4_", "the_M_PI_", "the_get_local_id_", "gr_e", "p", "v"),
    ]


def test_comments_cannot_end_early_or_swallow_a_line():
    assert comment("a\nb ??/ \\") == "// a b ? ?/"


@pytest.mark.parametrize(
    ("bits", "text"),
    [(0x3DCCCCCD, "0.1f"), (0x80000000, "-0.0f"), (0x7FC00001, "as_float(0x7fc00001u)")],
)
def test_float_literals_are_short_and_exact(bits, text):
    assert float_literal(Constant(F32, bits), "float").text == text


@pytest.mark.parametrize(("last", "kept"), [("freeze i32 %sum", 0), ("xor i32 %sum, 1", 2)])
def test_all_that_feeds_a_freeze_may_overflow(last, kept):
    body = f"""%product = mul nsw i32 %t, %n
    %sum = or disjoint i32 %product, 5
    %last = {last}
    store i32 %last, ptr %out, align 4"""
    function = lowered(body).forms[0].function
    assert sum(bool(each.flags & {"nsw", "disjoint"}) for each in function.instructions()) == kept
