"""Every integer row, in both of its forms, against Python's integers."""

import itertools
import random

import numpy as np
import pytest
from row_rig import NUMPY_TYPES, Rows

from coclpy.compiler.intrinsics.integers import ROWS


def signed(value, bits):
    return (value + 2 ** (bits - 1)) % 2**bits - 2 ** (bits - 1)


def dot(lane_bits, first_byte):
    def reference(limits, a, b, total):
        read = signed if limits.min else lambda value, bits: value % 2**bits
        return total + sum(
            read(a >> lane_bits * lane, lane_bits) * read(b >> 8 * (first_byte + lane), 8)
            for lane in range(32 // lane_bits)
        )

    return reference


def joined(limits, high, low):
    return high << limits.bits | low


# By the word for the operation in a row's name. Each takes the operands' `np.iinfo` first.
REFERENCES = {
    "min": lambda _, a, b: min(a, b),
    "max": lambda _, a, b: max(a, b),
    "add": lambda t, a, b: min(max(a + b, t.min), t.max),
    "sub": lambda t, a, b: min(max(a - b, t.min), t.max),
    "cmp": lambda _, a, b: (a > b) - (a < b),
    "abs": lambda _, a, __: abs(a),
    "ctlz": lambda t, a, _: t.bits - a.bit_length(),
    "cttz": lambda t, a, _: (a & -a).bit_length() - 1 if a else t.bits,
    "ctpop": lambda _, a: a.bit_count(),
    "bitreverse": lambda t, a: int(f"{a:0{t.bits}b}"[::-1], 2),
    "bswap": lambda t, a: int.from_bytes(a.to_bytes(t.bits // 8, "big"), "little"),
    "fshl": lambda t, a, b, n: joined(t, a, b) << n % t.bits >> t.bits,
    "fshr": lambda t, a, b, n: joined(t, a, b) >> n % t.bits,
    "mul": lambda t, a, b: a * b >> t.bits,
    "byte_perm": lambda t, a, b, s: sum(
        (joined(t, b, a) >> 8 * (s >> 4 * k & 7) & 255) << 8 * k for k in range(4)
    ),
    "dp4a": dot(8, 0),
    "dp2a_lo": dot(16, 0),
    "dp2a_hi": dot(16, 2),
}


def operands_of(row):
    limits, rng = np.iinfo(NUMPY_TYPES[row.parameters[0]]), random.Random(1)
    values = [0, 1, limits.min, limits.max, limits.max - 1, limits.max // 2 + 1, limits.bits]
    values += [rng.randint(limits.min, limits.max) >> shift for shift in (0, 0, 0, 3, 6)]
    pairs = list(itertools.product(values, repeat=2))
    columns = [*zip(*pairs, strict=True), rng.choices(values, k=len(pairs))]
    if row.parameters[-1] == "bool":
        columns[1] = [0] * len(pairs)
    if "byte_perm" in row.name:
        columns[2] = [selector & 0x7777 for selector in columns[2]]
    return limits, columns[: len(row.parameters)]


@pytest.fixture(scope="module", params=[True, False], ids=["bundle", "stand-alone"])
def rows(request):
    return Rows(ROWS, is_plain=not request.param)


@pytest.mark.parametrize("row", [row for row in ROWS if row.parameters], ids=lambda row: row.name)
def test_row(rows, row):
    (reference,) = (function for word, function in REFERENCES.items() if word in row.name)
    limits, columns = operands_of(row)
    result = np.iinfo(NUMPY_TYPES[row.result])
    want = [
        reference(limits, *operands) % 2**result.bits for operands in zip(*columns, strict=True)
    ]
    assert [int(value) % 2**result.bits for value in rows(row, *columns)] == want


def test_the_clock_advances_or_is_absent(rows):
    (clock,) = (row for row in ROWS if not row.parameters)
    first, second = rows(clock)[0], rows(clock)[0]
    assert first < second or first == second == 0
