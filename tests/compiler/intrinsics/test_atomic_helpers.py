"""Every atomic helper, natively and with 64-bit ones under locks."""

import operator
from functools import reduce

import numpy as np
import pytest
from row_rig import GROUP, Program

TYPES = {
    "u8": "uchar",
    "u16": "ushort",
    "u32": "uint",
    "u64": "ulong",
    "f32": "float",
    "f64": "f64",
}
GROUPS = 8


def as_signed(value):
    return value.view(f"i{value.itemsize}")


COMMON = {"xchg": lambda _, new: new}
INTEGER_UPDATES = {
    "add": operator.add,
    "sub": operator.sub,
    "and": operator.and_,
    "or": operator.or_,
    "xor": operator.xor,
    "nand": lambda old, value: ~(old & value),
    "umax": max,
    "umin": min,
    "max": lambda old, value: max(old, value, key=as_signed),
    "min": lambda old, value: min(old, value, key=as_signed),
    "uinc_wrap": lambda old, value: old * 0 if old >= value else old + 1,
    "udec_wrap": lambda old, value: value if old == 0 or old > value else old - 1,
    "cas": lambda old, value: value if old == 3 else old,
}
FLOAT_UPDATES = {"fadd": operator.add, "fsub": operator.sub, "fmin": min, "fmax": max}
CASES = [
    (name, kind, space)
    for kind in TYPES
    for name in COMMON | (FLOAT_UPDATES if kind[0] == "f" else INTEGER_UPDATES)
    for space in ("global", "shared")
]


def case_text(number, name, kind, space):
    typed = f"(__global {TYPES[kind]} *)"
    cell = f"{typed}cells + 1" if space == "global" else f"(__local {TYPES[kind]} *)copy + 1"
    operands = [cell, *(["3"] if name == "cas" else []), f"*{typed}value"]
    call = (
        f"cuda_atomic_{name}_{kind}_{space}({', '.join(operands)}{' AND_LOCKS' * ('64' in kind)})"
    )
    return f"    case {number}: {typed[0]}{typed}olds)[get_global_id(0)] = {call}; break;\n"


@pytest.fixture(scope="module", params=["", "-DCOCLPY_NO_ATOMICS64"], ids=["native", "locks"])
def program(request):
    """Every work-item applies one update, with one value, to the second element of a cell."""
    cases = "".join(
        case_text(number, *case)
        for number, case in enumerate(CASES)
        if "64" in case[1] or not request.param
    )
    code = f"""
__kernel void run(int which, __global ulong *cells, __global ulong *value, __global ulong *olds,
                  __global uint *locks) {{
    __local ulong copy[3];
    size_t word = get_local_id(0) % 3;
    copy[word] = cells[word];
    barrier(CLK_LOCAL_MEM_FENCE);
    switch (which) {{\n{cases}    }}
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    (which % 2 ? cells : value + 3)[word] = copy[word];
}}"""
    return Program(code, options=request.param), bool(request.param)


@pytest.mark.filterwarnings("ignore:overflow")
def test_updates_form_one_chain_and_spare_their_neighbours(program):
    run, only_wide = program
    for number, (name, kind, space) in enumerate(CASES):
        if only_wide and "64" not in kind:
            continue
        dtype = np.dtype(f"{kind[0]}{int(kind[1:]) // 8}")
        update = (COMMON | INTEGER_UPDATES | FLOAT_UPDATES)[name]
        items = GROUP * (GROUPS if space == "global" else 1)
        for value in np.array([6, -2]).astype(dtype):
            cells, olds = np.full(24 // dtype.itemsize, 3, dtype), np.zeros(items, dtype)
            run(items, number, cells, np.full(8, value), olds, np.zeros(1024, "u4"))
            *seen, last = reduce(
                lambda chain, _, v=value, f=update: [*chain, f(chain[-1], v)], olds, [dtype.type(3)]
            )
            assert sorted(olds) == sorted(seen), (name, kind, space)
            assert cells.tolist() == [3, last, *[3] * (len(cells) - 2)], (name, kind, space)
