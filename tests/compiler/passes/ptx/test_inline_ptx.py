"""Inline PTX against a real GPU's results, and its errors on text that is wrong in any way."""

import random
import re
from pathlib import Path

import pytest

from coclpy.compiler.analysis.verifier import verify
from coclpy.compiler.ir.builder import Builder
from coclpy.compiler.ir.nodes import Argument, Block, Function, Module
from coclpy.compiler.ir.types import F32, F64, I1, I16, I32, I64, PTR, VOID, Struct
from coclpy.compiler.passes.legalise.legalise import legalise
from coclpy.compiler.passes.ptx.lower_inline_ptx import lower_inline_ptx
from coclpy.compiler.passes.ptx.lower_nvvm import lower_nvvm
from coclpy.compiler.passes.ptx.opcodes import FAMILIES
from coclpy.support.errors import Location, UnsupportedError

HERE = Path(__file__).parent
ROWS = [row for rows in FAMILIES.values() for row in rows]
OPERANDS = (
    "$0 $1 $2 $3 $4 $5 $6 $7 p !p t _ 0 1 4 -1 0x181f 1.5 0f7FC00000 0d7FF0000000000000 %laneid "
    "t|p [$7] [$2+4] {t,t} {$0,$0,t,t} $2.b1 99999999999999999999999999999999999999999999"
)
DEBRIS = [
    *'{}[];,.@!|<>$%:-+"\0é',
    "/*",
    "//",
    ".reg",
    "L:",
    "bra L;",
    "${:uid}",
    "$9",
    "09",
    "t<3>",
]


def function_with(op, detail, result, types, constraints=""):
    function = Function(name="f", arguments=list(map(Argument, types)), blocks=[Block("entry")])
    builder = Builder(function, function.blocks[0], Location("app.cu", 7))
    builder.emit(op, result, *function.arguments, detail=detail).constraints = constraints
    builder.emit("ret", VOID)
    return function


def lower(text):
    types = [I32, I64, F32, F64, I16, PTR]
    function = function_with("asm", text, Struct((I32, I64)), types, "=r,=l,r,l,f,d,h,l")
    lower_inline_ptx(function, Module())
    verify(function, text)
    legalise(function, Module())
    verify(function, text)


@pytest.mark.parametrize("name", ["ptx_opcodes", "ptx_threads"])
def test_results_equal_a_gpus(run_cuda, name):
    expected = (HERE / f"{name}.out").read_text()
    assert run_cuda(HERE / f"{name}.cu").stdout.splitlines() == expected.splitlines()


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("wgmma.fence.sync.aligned;", "the opcode wgmma.fence.sync.aligned"),
        ("add.rna.f32 $0, $4, $4;", "the opcode add.rna.f32"),
        ("add.u32 $0, $2;", "add.u32 with 2 operands"),
        ("mov.u32 $0, %envreg3;", "the register %envreg3"),
        ("bra away;", "a branch to away, which is no label"),
        (".shared .u32 x;", "the declaration .shared .u32"),
        ("mov.u32 $0, 1; add.u32 $0,, 1;", "the syntax of 'add.u32 %0,, 1;'"),
        ("{" * 1000, "braces nested over 100 deep"),
        (".reg .u32 r<999999999>;", "a declaration of over 10,000 registers"),
        ("/* " * 100_000, "a comment that never ends"),
        (";" * 1_000_001, "a statement of over 1,000,000 characters"),
    ],
    ids=lambda value: value[:24],
)
def test_a_refusal_names_the_line_and_the_problem(text, problem):
    message = f"app.cu:7: cannot translate {problem} in inline PTX; "
    with pytest.raises(UnsupportedError, match=re.escape(message)):
        lower(text)


@pytest.mark.parametrize(
    ("name", "result", "types", "callee"),
    [
        ("shfl.sync.idx.f32", F32, [I32, F32, I32, I32], "__coclpy_shuffle_index"),
        ("vote.ballot.sync", I32, [I32, I1], "__coclpy_ballot"),
        ("match.all.sync.i64p", Struct((I32, I1)), [I32, I64], "__coclpy_match"),
        ("redux.sync.umax", I32, [I32, I32], "__coclpy_reduce_umax"),
        ("barrier.cta.red.or.aligned.all", I1, [I32, I1], "__coclpy_barrier_count"),
        ("read.ptx.sreg.lanemask.lt", I32, [], "__coclpy_thread_rank"),
        ("read.ptx.sreg.globaltimer", I64, [], "__coclpy_clock"),
        ("add.rm.ftz.f", F32, [F32, F32], "__coclpy_add_rd"),
        ("d2ull.rp", I64, [F64], "llvm.ceil.f64"),
    ],
)
def test_builtins_reach_the_intrinsic_table(name, result, types, callee):
    function = function_with("call", f"llvm.nvvm.{name}", result, types)
    lower_nvvm(function, Module())
    verify(function, name)
    assert any(each.calls(callee) for each in function.instructions())


def random_statement(rng):
    row = rng.choice(ROWS)
    modifiers = row.modifiers.split()
    words = [row.name, *rng.sample(modifiers, min(len(modifiers), rng.randrange(3)))]
    words += rng.choices(row.types.split(), k=row.type_count) if row.types else []
    operands = rng.choices(OPERANDS.split(), k=rng.choice(row.operands))
    if operands and rng.random() < 0.7:
        operands[0] = rng.choice(["$0", "$1", "t", "p"])
    guard = rng.choice(["", "", "@p ", "@!p "])
    text = f"{{ .reg .pred p; .reg .b32 t; {guard}{'.'.join(words)} {', '.join(operands)}; }}"
    while rng.random() < 0.25:
        at = rng.randrange(len(text))
        text = text[:at] + rng.choice(DEBRIS) + text[at + rng.randrange(4) :]
    return text


@pytest.mark.parametrize("count", [3000, pytest.param(100_000, marks=pytest.mark.slow)])
def test_any_text_is_lowered_soundly_or_refused(count):
    rng, lowered = random.Random(count), 0
    for _ in range(count):
        text = random_statement(rng)
        try:
            lower(text)
            lowered += 1
        except UnsupportedError:
            pass
        except Exception as error:
            pytest.fail(f"{error!r} from {text!r}")
    assert count / 10 < lowered < count
