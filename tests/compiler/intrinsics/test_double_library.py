"""The double math library against mpmath, within the errors that CUDA documents."""

import ctypes
import ctypes.util
import os
from functools import cache, partial

import mpmath as mp
import numpy as np
import pytest
from double_rig import EDGES, HARDWARE, SOFT, Rig, assert_within, call

LIBM = ctypes.CDLL(ctypes.util.find_library("m"))
INTEL = "-DCOCLPY_INTEL"
COUNT = int(os.environ.get("DOUBLE_SAMPLES", "60"))


def erfcinv(x):
    start = mp.erfinv(1 - x) if x > 1e-9 else mp.sqrt(-mp.log(x))
    return mp.findroot(lambda y: mp.log(mp.erfc(y) / x), (start, start + 1e-9), verify=False)


def erfcx(x):
    return mp.erfc(x) * mp.exp(x * x) if x < 1e12 else 1 / (x * mp.sqrt(mp.pi))


def cbrt(x):
    return mp.sign(x) * mp.cbrt(abs(x))


# A range is (low, high) for a uniform draw, or (low, high, centre) for powers of ten from a centre.
TINY, HUGE, POSITIVE = (-320, 0, 0), (0, 308, 0), (-323, 308, 0)
UNIT = [(-1, 1), TINY, (-16, 0, -1)]
ANGLES = [(-7, 7), TINY, HUGE, (0, 12, 0), (-16, -3, np.pi / 2), (-13, -3, 29 * np.pi)]
HALF_TURNS = [(-3, 3), TINY, (0, 15, 0), (-15, -1, 1), (-15, -1, 0.5)]
LOGARITHMS = [(0, 4), POSITIVE, (-16, 0, 1), (0.99, 1)]
HYPERBOLIC = [(-2, 2), (-25, 25), (-711, 711), TINY]
ROOTS = [(-9, 9), POSITIVE]
BESSEL = [(0, 1), (0, 8), (-300, 0, 0)]
# Each function's reference, its bound in ulps, and where to try it.
FUNCTIONS = {
    "exp": (mp.exp, 1, [(-1, 1), (-746, 710), (-746, -708), TINY]),
    "exp2": (lambda x: 2**x, 1, [(-1, 1), (-1076, 1025), TINY]),
    "exp10": (lambda x: 10**x, 1, [(-1, 1), (-325, 309), TINY]),
    "expm1": (mp.expm1, 1, [(-1, 1), (-45, 45), (0, 710), TINY]),
    "log": (mp.log, 1, LOGARITHMS),
    "log2": (lambda x: mp.log(x, 2), 1, LOGARITHMS),
    "log10": (mp.log10, 1, LOGARITHMS),
    "log1p": (mp.log1p, 1, [*UNIT, HUGE]),
    "sin": (mp.sin, 2, ANGLES),
    "cos": (mp.cos, 2, ANGLES),
    "tan": (mp.tan, 2, ANGLES),
    "sinpi": (mp.sinpi, 2, HALF_TURNS),
    "cospi": (mp.cospi, 2, HALF_TURNS),
    "asin": (mp.asin, 2, UNIT),
    "acos": (mp.acos, 2, UNIT),
    "atan": (mp.atan, 2, [(-4, 4), POSITIVE]),
    "sinh": (mp.sinh, 2, [*HYPERBOLIC, (709, 711)]),
    "cosh": (mp.cosh, 1, [*HYPERBOLIC, (709, 711)]),
    "tanh": (mp.tanh, 1, HYPERBOLIC),
    "asinh": (mp.asinh, 3, ROOTS),
    "acosh": (mp.acosh, 3, [(1, 4), (-16, 308, 1)]),
    "atanh": (mp.atanh, 2, UNIT),
    "cbrt": (cbrt, 1, ROOTS),
    "rcbrt": (lambda x: 1 / cbrt(x), 1, ROOTS),
    "rsqrt": (lambda x: 1 / mp.sqrt(x), 1, LOGARITHMS),
    "erf": (mp.erf, 2, [(-1, 1), (-7, 7), TINY]),
    "erfc": (mp.erfc, 5, [(-6, 6), (0, 28), TINY]),
    "erfcx": (erfcx, 4, [(-27, 27), (-1, 5), HUGE]),
    "erfinv": (mp.erfinv, 5, UNIT),
    "erfcinv": (erfcinv, 6, [(0, 2), (-20, 0, 0), TINY]),
    "normcdf": (mp.ncdf, 5, [(-4, 9), (-39, 0)]),
    "normcdfinv": (lambda x: -mp.sqrt(2) * erfcinv(2 * x), 8, [(0, 1), (-20, 0, 0), TINY]),
    "lgamma": (
        lambda x: mp.loggamma(x).real,
        4,
        [(-2.2, 12), (-200, -23.1), (-320, 305, 0), (-15, 0, 1), (-15, 0, 2)],
    ),
    "tgamma": (mp.gamma, 10, [(-9, 9), (-180, 172), TINY]),
    "j0": (partial(mp.besselj, 0), 7, [*BESSEL, (-15, 0, 2.404825557695773)]),
    "j1": (partial(mp.besselj, 1), 7, [*BESSEL, (-8, 0), (-15, 0, 3.8317059702075125)]),
    "y0": (partial(mp.bessely, 0), 7, [*BESSEL, (-15, 0, 0.8935769662791675)]),
    "y1": (partial(mp.bessely, 1), 7, [*BESSEL, (-15, 0, 2.197141326031017)]),
    "cyl_bessel_i0": (partial(mp.besseli, 0), 6, [(-40, 40), (0, 715), TINY]),
    "cyl_bessel_i1": (partial(mp.besseli, 1), 6, [(-40, 40), (0, 715), TINY]),
}
PAIRS = {
    "pow": (mp.power, 2, [((0, 4), (-20, 20)), ((0.7, 1.4), (-2000, 2000)), (POSITIVE, (-1, 1))]),
    "atan2": (mp.atan2, 2, [((-4, 4), (-4, 4)), (POSITIVE, POSITIVE)]),
    "hypot": (mp.hypot, 2, [((-4, 4), (-4, 4)), (POSITIVE, POSITIVE), ((-323, -306, 0),) * 2]),
}
ORDERS = {name: f"f64_bits(f64_{name}n(f64_to_int(a), b))" for name in "jy"}
# Special values of the functions that the host's C library may lack.
INF, NAN = np.inf, np.nan
SPECIAL_VALUES = {
    "sinpi": {0.0: 0.0, 1: 0.0, -3: -0.0, 0.5: 1, 1e300: 0.0, INF: NAN},
    "cospi": {0.0: 1, 0.5: 0.0, -1.5: 0.0, 3: -1, 2.0**53 - 1: -1, 1e300: 1, INF: NAN},
    "rsqrt": {0.0: INF, INF: 0.0, -1: NAN, 4: 0.5},
    "rcbrt": {-0.0: -INF, INF: 0.0, -8: -0.5},
    "erfcx": {INF: 0.0, -INF: INF, 0: 1},
    "erfinv": {1: INF, -1: -INF, -0.0: -0.0, 1.5: NAN},
    "erfcinv": {0: INF, 2: -INF, 1: 0.0, -1: NAN, 3: NAN},
    "normcdf": {-INF: 0.0, INF: 1, 0: 0.5},
    "normcdfinv": {0: -INF, 1: INF, 0.5: 0.0, 2: NAN},
    "cyl_bessel_i0": {0: 1, -INF: INF, 1e300: INF},
    "cyl_bessel_i1": {-0.0: -0.0, -INF: -INF},
    "j0": {0: 1, INF: 0.0},
    "j1": {0: 0.0, INF: 0.0},
    "y0": {0: -INF, INF: 0.0, -1: NAN},
    "y1": {0: -INF, INF: 0.0, -1: NAN},
}


def draw(random, low, high, centre=None):
    values = random.uniform(low, high, COUNT)
    return values if centre is None else centre + 10**values


@cache
def cases(name):
    random = np.random.default_rng(1)
    reference, _, ranges = FUNCTIONS.get(name) or PAIRS[name]
    columns = zip(*ranges, strict=True) if name in PAIRS else [ranges]
    operands = [np.concatenate([draw(random, *span) for span in spans]) for spans in columns]
    with mp.workprec(110):
        # Through text, since mpmath rounds twice on the way to a subnormal.
        want = [float(str(reference(*map(mp.mpf, row)))) for row in zip(*operands, strict=True)]
    return operands, np.array(want)


@pytest.fixture(scope="module", params=[SOFT, HARDWARE, INTEL], ids=["soft", "hardware", "intel"])
def rig(request, opencl_device):
    if request.param == HARDWARE and "Intel" in opencl_device.platform.vendor:
        pytest.skip("Intel's driver always gets its own forms")
    if request.param != SOFT and not opencl_device.double_fp_config:
        pytest.skip("the device has no doubles")
    calls = [call(name, 1) for name in FUNCTIONS] + [call(name, 2) for name in PAIRS]
    return Rig(opencl_device, request.param, [*calls, *ORDERS.values()])


@pytest.mark.parametrize("name", [*FUNCTIONS, *PAIRS])
def test_error_is_within_cudas_bound(rig, name):
    operands, want = cases(name)
    bound = (FUNCTIONS.get(name) or PAIRS[name])[1]
    assert_within(bound, rig(call(name, len(operands)), *operands), want, *operands)


@pytest.mark.parametrize("name", [name for name in FUNCTIONS | PAIRS if name not in SPECIAL_VALUES])
def test_edge_cases_agree_with_the_host(rig, name):
    operands = [grid.ravel() for grid in np.meshgrid(*[EDGES] * (1 + (name in PAIRS)))]
    host = getattr(LIBM, name)
    host.restype, host.argtypes = ctypes.c_double, [ctypes.c_double] * len(operands)
    want = np.array(list(map(host, *operands)))
    got = rig(call(name, len(operands)), *operands)
    special = ~np.isfinite(want) | (want == 0)
    assert_within(16, got, want, *operands)
    assert_within(0, got[special], want[special], *(x[special] for x in operands))


@pytest.mark.parametrize("name", SPECIAL_VALUES)
def test_special_values(rig, name):
    x, want = np.array([*SPECIAL_VALUES[name].items(), (NAN, NAN)]).T
    assert_within(0, rig(call(name, 1), x), want, x)


@pytest.mark.parametrize(("name", "reference"), [("j", mp.besselj), ("y", mp.bessely)])
def test_bessel_functions_of_any_order(rig, name, reference):
    orders, x = (grid.ravel() for grid in np.meshgrid([0, 1, 2, 9, 128], [0.4, 8, 31.7, 200, 1e9]))
    with mp.workprec(80):
        want = [float(reference(int(n), value)) for n, value in zip(orders, x, strict=True)]
    got = rig(ORDERS[name], orders, x).view(np.float64)
    np.testing.assert_allclose(got, want, rtol=1e-12)


def test_results_that_are_integers_are_exact(rig):
    n = np.arange(1.0, 20)
    assert_within(0, rig(call("pow", 2), n * 0 + 3, n), [3 ** int(k) for k in n], n)
    assert_within(0, rig(call("pow", 2), -n, n * 0 + 3), -n * n * n, n)
    assert_within(0, rig(call("log2", 1), 2**n), n, n)
    assert_within(0, rig(call("exp2", 1), n), 2**n, n)
