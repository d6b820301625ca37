"""Every single-precision and half row against a reference, within CUDA's documented error."""

import math
import re

import numpy as np
import pytest
from float_references import FUNCTIONS, away, each
from row_rig import NUMPY_TYPES, Rows

from coclpy.compiler.intrinsics import floats, halves, table
from coclpy.compiler.intrinsics.row import helper_row

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")

FMA_TO_ODD = helper_row("fma_to_odd", "float", ("float",) * 3)
DIVIDE = helper_row("divide", "float", ("float", "float"))
EDGES = [0.0, 1e-45, 1.1754942e-38, 1.1754944e-38, 0.49999997, 0.5, 1, 2, 2.5, 3, 2**31, 2**32]
EDGES += [2**63, 3.4028235e38, math.inf]
EDGES = np.array([*EDGES, *(-x for x in EDGES), math.nan], "f4")


def samples(count, seed):
    """`count` of each range that some algorithm treats apart, in random order."""
    rng = np.random.default_rng(seed)
    ranges = [
        rng.integers(0, 0x7F800000, count, "u4").view("f4") * rng.choice([-1, 1], count),
        *(rng.uniform(-limit, limit, count) for limit in (1, 5, 110)),
        np.exp(rng.uniform(-10, 13, count)),
        1 - np.exp(rng.uniform(-17, 0, count)),
    ]
    return rng.permutation(np.concatenate(ranges).astype("f4"))


def operands_of(row, count):
    edges = (np.tile(EDGES, len(EDGES)), np.repeat(EDGES, len(EDGES)), np.resize(EDGES[3:], 961))
    columns = [np.append(edges[k], samples(count, k)) for k in range(len(row.parameters))]
    if row.parameters[-1] == "int":
        limit = 300 if "ldexp" in row.name else 9
        columns[-1] = np.random.default_rng(0).integers(-limit, limit, len(columns[0]))
    return columns


def name_of(row):
    return re.sub(r"^llvm\.|^__coclpy_|\.f32.*|f$", "", row.name)


def assert_within(bound, got, want, *operands):
    def rank(values):
        bits = values.view("i4").astype("i8")
        return np.where(bits < 0, -(bits & 0x7FFFFFFF), bits)

    want = np.asarray(want).astype("f4")
    distance = np.where(np.isnan(got) & np.isnan(want), 0, abs(rank(got) - rank(want)))
    worst = distance.argmax()
    assert distance[worst] <= bound, (got[worst], want[worst], [x[worst] for x in operands])


@pytest.fixture(scope="module")
def rows():
    return Rows([*floats.ROWS, *halves.ROWS, FMA_TO_ODD], options="-DCOCLPY_CPU")


def rows_where(condition):
    chosen = [row for row in floats.ROWS if condition(row)]
    return pytest.mark.parametrize("row", chosen, ids=lambda row: row.name)


def check_function(rows, row, count):
    name = name_of(row)
    operands = operands_of(row, count)
    if name == "lgamma":  # CUDA gives no bound near its zeros.
        operands = [x[(x < -10.001) | (x > -2.264)] for x in operands]
    want = FUNCTIONS[name](*(x.astype("f8") for x in operands))
    assert_within(floats.MAX_ERROR.get(name, 0), rows(row, *operands), want, *operands)


@rows_where(lambda row: row.result == "float" and "fast" not in row.name)
def test_function(rows, row):
    slow_reference = re.search(r"_r[nzud]$|fma|fmuladd", row.name)
    check_function(rows, row, 50 if slow_reference else 2000)


@pytest.mark.slow
@rows_where(lambda row: name_of(row) in floats.MAX_ERROR)
def test_function_on_millions_of_values(rows, row):
    check_function(rows, row, 400_000)


@rows_where(lambda row: "fast" in row.name)
def test_fast_function(rows, row):
    operands = [np.linspace(0.1, 1.3, 999, dtype="f4"), np.linspace(9, 2, 999, dtype="f4")]
    operands = operands[: len(row.parameters)]
    want = FUNCTIONS[name_of(row).removeprefix("fast_")](*(x.astype("f8") for x in operands))
    np.testing.assert_allclose(rows(row, *operands), want, rtol=2e-6, atol=5e-7)


def test_whole_powers_that_fit_are_exact(rows):
    base, power = np.array([(b, p) for b in range(2, 60) for p in range(24) if b**p < 2**24]).T
    assert_within(0, rows(table()["llvm.pow.f32"], base, power), base**power, base, power)


def test_division_and_roots_are_corrected_where_hardware_does_not_round_them():
    def without_hardware(source):
        return re.sub(r"defined\(__(x86|aarch)_?64__\)", "0", source)

    root = table()["llvm.sqrt.f32"]
    corrected = Rows([DIVIDE, root], is_plain=True, edit=without_hardware)
    for row in (DIVIDE, root):
        check_function(corrected, row, 20_000)


def test_every_stand_alone_form_builds_and_agrees(rows):
    plain = Rows(floats.ROWS, is_plain=True)
    for row in floats.ROWS:
        operands = [np.array([0.3, 0.7]) if kind == "float" else [2, 3] for kind in row.parameters]
        got, want = plain(row, *operands), rows(row, *operands)
        np.testing.assert_allclose(got, want, rtol=1e-5, err_msg=row.name)


@rows_where(lambda row: re.search(r"fpto|float_to|l(rint|round)", row.name))
def test_conversion_to_an_integer(rows, row):
    (x,) = operands_of(row, 100)
    whole = np.rint if "rint" in row.name else away if "round" in row.name else np.trunc
    limits = np.iinfo(NUMPY_TYPES[row.result])
    for_nan = (limits.min or 2**63) if limits.bits == 64 and "sat" not in row.name else 0
    want = [
        for_nan if math.isnan(value) else int(min(max(value, limits.min), limits.max))
        for value in whole(x.astype("f8")).tolist()
    ]
    assert rows(row, x).tolist() == want


def test_exponents(rows):
    x = np.append(EDGES, samples(100, 0))
    power = np.frexp(x)[1]
    assert rows(table()["__coclpy_frexpf_exponent"], x).tolist() == power.tolist()
    want = np.select([np.isinf(x), np.isnan(x) | (x == 0)], [2**31 - 1, -(2**31)], power - 1)
    assert rows(table()["ilogbf"], x).tolist() == want.tolist()


def test_the_quotient_of_remquo(rows):
    x, y = np.linspace(-90, 90, 500, dtype="f4"), np.linspace(0.3, 7, 500, dtype="f4")
    want = np.rint((x - each(math.remainder)(x, y)) / y)
    assert rows(table()["__coclpy_remquof_quotient"], x, y).tolist() == np.fmod(want, 8).tolist()


def test_classes(rows):
    x = np.array([math.nan, -math.inf, -1, -1e-40, -0.0, 0, 1e-40, 1, math.inf], "f4")
    for place in range(len(x)):
        found = rows(table()["llvm.is.fpclass.f32"], x, [2 << place] * len(x))
        assert found.nonzero()[0].tolist() == [place]


def as_half_bits(values):
    return np.where(np.isnan(values), 0x7FFF, values.astype("f2").view("u2"))


def test_half_conversions(rows):
    bits = np.arange(2**16, dtype="u2")
    wide = bits.view("f2").astype("f4")
    assert_within(0, rows(table()["__coclpy_half_to_float"], bits), wide, bits)
    ties = (wide[:-1] + wide[1:]) / 2
    x = np.concatenate([wide, ties, np.nextafter(ties, 0), samples(1000, 0), EDGES])
    assert np.array_equal(rows(table()["__coclpy_float_to_half"], x), as_half_bits(x))


@pytest.mark.parametrize(("kind", "bias", "digits"), [("e4m3", 7, 3), ("e5m2", 15, 2)])
def test_every_finite_fp8_widens_exactly(rows, kind, bias, digits):
    codes = np.arange(0x7F if kind == "e4m3" else 0x7C, dtype="u1")
    power, fraction = codes.astype(int) >> digits, (codes & 2**digits - 1) / 2**digits
    want = (fraction + (power > 0)) * 2.0 ** (np.maximum(power, 1) - bias)
    row = table()[f"__coclpy_{kind}_to_half"]
    assert np.array_equal(rows(row, codes).view("f2"), want)
    assert np.array_equal(rows(row, codes | 0x80).view("f2"), -want)


@pytest.mark.parametrize(
    "row", [row for row in halves.ROWS[2:] if "_half_" in row.name], ids=lambda row: row.name
)
def test_half_arithmetic(rows, row):
    bits = np.random.default_rng(0).integers(0, 2**16, (len(row.parameters), 40_000), "u2")
    operations = dict(add=np.add, sub=np.subtract, mul=np.multiply, fma=lambda a, b, c: a * b + c)
    want = as_half_bits(operations[row.name[-3:]](*bits.view("f2").astype("f8")))
    assert np.array_equal(rows(row, *bits.view(NUMPY_TYPES[row.result])).view("u2"), want)


def test_an_inexact_fma_is_made_odd(rows):
    tiny = np.array([0, 2**-30, -(2**-30)])
    got = rows(FMA_TO_ODD, tiny, [1] * 3, [1] * 3)
    assert got.tolist() == [1, 1 + 2**-23, 1 - 2**-24]
