"""Neighbouring accesses become one, and memory ends as it would have without that."""

import random

import pytest
from ir_interpreter import legalised, run

from coclpy.compiler.passes.memory.merge_accesses import merge_accesses

SIZES = {"i8": 1, "i16": 2, "i32": 4, "float": 4, "i64": 8}


def kernel(lines, attribute=""):
    body = "".join(f"  {line}\n" for line in lines)
    return f"define void @f(ptr {attribute}%p, ptr %q, ptr %log) {{\n{body}  ret void\n}}"


def at(base, offset, name):
    return f"%at.{name} = getelementptr i8, ptr %{base}, i64 {offset}"


def load(type_, base, offset, name, align=16):
    align = min(align, offset & -offset or align)
    return [at(base, offset, name), f"%{name} = load {type_}, ptr %at.{name}, align {align}"]


def store(type_, base, offset, value, name, align=16):
    align = min(align, offset & -offset or align)
    return [at(base, offset, name), f"store {type_} {value}, ptr %at.{name}, align {align}"]


def accesses(text):
    function = legalised(text, merge_accesses)
    return [
        f"{each.op} {each.type if each.op == 'load' else each.operands[1].type}"
        for each in function.instructions()
        if each.op in ("load", "store")
    ]


def copy_by_element(align=16):
    return [
        line
        for n in range(0, 16, 4)
        for line in load("float", "p", n, f"v{n}", align)
        + store("float", "q", n, f"%v{n}", n, align)
    ]


def test_a_float4_copy_is_one_load_and_one_store():
    copy = "call void @llvm.memcpy.p0.p0.i64(ptr align 16 %q, ptr align 16 %p, i64 16, i1 false)"
    assert accesses(kernel([copy])) == ["load <4 x i32>", "store <4 x i32>"]


def test_interleaved_accesses_merge_only_if_they_cannot_overlap():
    assert accesses(kernel(copy_by_element())) == ["load f32", "store f32"] * 4
    assert accesses(kernel(copy_by_element(), "noalias ")) == ["load <4 x f32>", "store <4 x f32>"]


def test_alignment_limits_the_width():
    assert accesses(kernel(copy_by_element(4), "noalias ")) == ["load f32", "store f32"] * 4


@pytest.mark.parametrize("between", ["fence seq_cst", "call void @llvm.nvvm.barrier0()"])
def test_nothing_moves_past_a_barrier(between):
    lines = [*load("i32", "p", 0, "a"), between, *load("i32", "p", 4, "b")]
    assert accesses(kernel(lines)) == ["load i32"] * 2


def test_random_overlapping_accesses_keep_their_meaning():
    saved = 0
    for seed in range(400):
        rng = random.Random(seed)
        types, bases = rng.sample(list(SIZES), rng.randint(1, 2)), rng.choice(["p", "pppq"])
        lines, loaded = [], []
        for step in range(16):
            type_, base = rng.choice(types), rng.choice(bases)
            offset = rng.randrange(rng.choice([2, 4, 8])) * SIZES[type_]
            if rng.random() < 0.55:
                lines += load(type_, base, offset, f"v{step}")
                loaded.append((type_, f"%v{step}"))
            else:
                value = rng.choice([v for t, v in loaded if t == type_] + [str(step + 1)])
                lines += store(type_, base, offset, value, step)
        for index, (type_, value) in enumerate(loaded):
            lines += store(type_, "log", 8 * index, value, f"log{index}", SIZES[type_])
        plain, merged = legalised(kernel(lines)), legalised(kernel(lines), merge_accesses)
        saved += 16 + len(loaded) - sum(i.op in ("load", "store") for i in merged.instructions())
        expected = bytearray(rng.randbytes(256))
        memory = expected.copy()
        run(plain, expected, 0, seed % 2 * 16, 128)
        run(merged, memory, 0, seed % 2 * 16, 128)
        assert memory == expected, seed
    assert saved > 200
