"""Exact operations on doubles, bit for bit against the host's processor in each rounding mode."""

import ctypes
import ctypes.util
import platform
from contextlib import contextmanager

import numpy as np
import pytest
from double_rig import HARDWARE, MODES, SOFT, Rig, assert_within, awkward_doubles, call, with_edges

LIBM = ctypes.CDLL(ctypes.util.find_library("m"))
# The values of FE_TONEAREST, FE_TOWARDZERO, FE_UPWARD and FE_DOWNWARD.
HOST_MODES = {"x86_64": (0, 0xC00, 0x800, 0x400), "aarch64": (0, 0xC00000, 0x400000, 0x800000)}
COUNT = 30000


def from_libm(name, arity):
    function = getattr(LIBM, name)
    function.restype, function.argtypes = ctypes.c_double, [ctypes.c_double] * arity
    return lambda *operands: np.array(list(map(function, *(x.tolist() for x in operands))))


def remainder(a, b):
    # glibc gives some zeros the wrong sign.
    rest = from_libm("remainder", 2)(a, b)
    return np.where(rest == 0, np.copysign(0, a), rest)


ROUNDED = {
    "add": (2, np.add),
    "mul": (2, np.multiply),
    "div": (2, np.divide),
    "sqrt": (1, np.sqrt),
    "fma": (3, from_libm("fma", 3)),
}
EXACT = {
    "sub": (2, np.subtract),
    "neg": (1, np.negative),
    "rem": (2, from_libm("fmod", 2)),
    "frexp_fraction": (1, lambda x: np.frexp(x)[0]),
    **{name: (1, from_libm(name, 1)) for name in ("fabs", "floor", "ceil", "trunc", "round")},
    **{name: (1, from_libm(name, 1)) for name in ("rint", "logb")},
    **{name: (2, from_libm(name, 2)) for name in ("fmod", "nextafter", "copysign")},
    "remainder": (2, remainder),
}
WHOLE = dict(zip(MODES, (np.rint, np.trunc, np.ceil, np.floor), strict=True))
INTEGERS = {"int": np.int32, "uint": np.uint32, "long": np.int64, "ulong": np.uint64}
COMPARE = "f64_eq(a, b) | f64_lt(a, b) << 1 | f64_le(a, b) << 2 | f64_unordered(a, b) << 3"
LDEXP = "f64_bits(f64_ldexp(a, f64_to_int(b)))"
FROM_FLOAT = "f64_bits(f64_from_float(as_float((uint)f64_bits(a))))"
CLASSES = " | ".join(f"f64_in_class(a, {1 << bit}) << {bit}" for bit in range(10))
PARTS = ("f64_frexp_exponent(a)", "f64_ilogb(a)", "f64_remquo_quotient(a, b)")


def to_float(mode):
    return f"f64_bits(f64_from_float(f64_to_float_{mode}(a)))"


def from_integer(name, mode):
    return f"f64_bits(f64_from_{name}_{mode}(f64_bits(a)))"


def expressions():
    yield from (COMPARE, LDEXP, FROM_FLOAT, CLASSES, *PARTS)
    yield from (call(name, arity) for name, (arity, _) in EXACT.items())
    yield from (call(name, 2) for name in ("fmin", "fmax", "minimum", "maximum"))
    for mode in MODES:
        yield from (call(f"{name}_{mode}", arity) for name, (arity, _) in ROUNDED.items())
        yield from (f"f64_to_{name}_{mode}(a)" for name in INTEGERS)
        yield from (to_float(mode), from_integer("long", mode), from_integer("ulong", mode))


@pytest.fixture(scope="module", params=[SOFT, HARDWARE], ids=["soft", "hardware"])
def rig(request, opencl_device):
    if request.param == HARDWARE and not opencl_device.double_fp_config:
        pytest.skip("the device has no doubles")
    with np.errstate(all="ignore"):
        yield Rig(opencl_device, request.param, expressions())


@contextmanager
def rounding(mode):
    if platform.machine() not in HOST_MODES:
        pytest.skip("the host's rounding modes are unknown")
    LIBM.fesetround(HOST_MODES[platform.machine()][MODES.index(mode)])
    try:
        yield
    finally:
        LIBM.fesetround(0)


def operands(arity):
    random = np.random.default_rng(arity)
    values = [awkward_doubles(random, COUNT) for _ in range(arity)]
    if arity == 3:
        values[2][::3] = -(values[0] * values[1])[::3]
    return with_edges(*values)


@pytest.mark.parametrize("name", ROUNDED)
def test_arithmetic_rounds_correctly(rig, name):
    arity, reference = ROUNDED[name]
    values = operands(arity)
    for mode in MODES:
        with rounding(mode):
            want = reference(*values)
        assert_within(0, rig(call(f"{name}_{mode}", arity), *values), want, *values)


@pytest.mark.parametrize("name", EXACT)
def test_exact_functions(rig, name):
    arity, reference = EXACT[name]
    values = operands(arity)
    assert_within(0, rig(call(name, arity), *values), reference(*values), *values)


def test_comparisons(rig):
    a, b = operands(2)
    want = (a == b) + 2 * (a < b) + 4 * (a <= b) + 8 * (np.isnan(a) | np.isnan(b))
    np.testing.assert_array_equal(rig(COMPARE, a, b), want)
    for name in ("fmin", "fmax", "minimum", "maximum"):
        got = rig(call(name, 2), a, b).view(np.float64)
        np.testing.assert_array_equal(got, getattr(np, name)(a, b))


def test_classes(rig):
    negative = [-np.inf, -1.0, -5e-324, -0.0]
    values = np.array([np.nan, *negative, *(-x for x in reversed(negative))])
    np.testing.assert_array_equal(rig(CLASSES, values), 2 << np.arange(9))


@pytest.mark.parametrize("name", INTEGERS)
def test_conversion_to_integers_saturates(rig, name):
    (a,), limits = operands(1), np.iinfo(INTEGERS[name])
    for mode in MODES:
        want = [
            int(min(max(x, limits.min), limits.max)) % 2**limits.bits
            if x == x
            else 1 << limits.bits - 1
            for x in WHOLE[mode](a).tolist()
        ]
        got = rig(f"f64_to_{name}_{mode}(a)", a) & np.uint64(2**limits.bits - 1)
        np.testing.assert_array_equal(got, np.array(want, np.uint64))


@pytest.mark.parametrize("mode", MODES)
def test_conversions_round_correctly(rig, mode):
    (a,) = operands(1)
    bits = a.view(np.uint64) >> np.arange(len(a), dtype=np.uint64) % 24
    with rounding(mode):
        narrowed = a.astype(np.float32).astype(np.float64)
        # Two exact halves, so that only their sum rounds.
        low = (bits & 0xFFFFFFFF).astype(np.uint32).astype(np.float64)
        sums = {
            name: np.where(bits, (bits.view(INTEGERS[name]) >> 32) * 2.0**32 + low, 0.0)
            for name in ("long", "ulong")
        }
    if rig.queue.device.single_fp_config & 1:  # CL_FP_DENORM
        assert_within(0, rig(to_float(mode), a), narrowed, a)
    for name, want in sums.items():
        assert_within(0, rig(from_integer(name, mode), bits.view(np.float64)), want, bits)


def test_floats_widen_exactly(rig):
    bits = np.arange(0, 2**32, 2**16, np.uint64) + np.arange(2**16, dtype=np.uint64) % 2
    want = bits.astype(np.uint32).view(np.float32).astype(np.float64)
    assert_within(0, rig(FROM_FLOAT, bits.view(np.float64)), want, bits)


def test_exponents(rig):
    (a,) = operands(1)
    power = np.random.default_rng(0).integers(-2200, 2200, len(a)) >> np.arange(len(a)) % 6
    assert_within(0, rig(LDEXP, a, power), np.ldexp(a, power), a, power)
    exponent = np.frexp(a)[1]
    np.testing.assert_array_equal(rig(PARTS[0], a).view(np.int64), exponent)
    want = np.select([np.isinf(a), np.isnan(a) | (a == 0)], [2**31 - 1, -(2**31)], exponent - 1)
    np.testing.assert_array_equal(rig(PARTS[1], a).view(np.int64), want)


def test_remquo_gives_the_low_bits_of_the_quotient(rig):
    a, b = np.array([7.0, -7, 5, 2.0**80 * 3, 1, 27]), np.array([2.0, 2, -2, 9, 3, 2])
    np.testing.assert_array_equal(rig(PARTS[2], a, b).view(np.int64), [4, -4, -2, 5, 0, 6])


def test_float_arithmetic_keeps_the_layout(opencl_device):
    forms = {call("add", 2): np.add, call("mul", 2): np.multiply, call("sub", 2): np.subtract}
    rig = Rig(opencl_device, f"{SOFT} -DCOCLPY_F64_AS_F32", [*forms, call("exp", 1)])
    a, b = np.random.default_rng(0).normal(size=(2, 500))
    a[:5] = 0.0, np.inf, np.nan, 1e300, -1e-300
    with np.errstate(all="ignore"):
        narrow = a.astype(np.float32), b.astype(np.float32)
    for expression, reference in forms.items():
        assert_within(0, rig(expression, a, b), reference(*narrow), a, b)
    np.testing.assert_allclose(rig(call("exp", 1), b).view(np.float64), np.exp(b), 1e-6)
