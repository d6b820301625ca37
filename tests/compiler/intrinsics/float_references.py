"""What each single-precision row should give, computed in doubles or fractions."""

import math
import operator
from fractions import Fraction
from statistics import NormalDist

import numpy as np


def each(function):
    """`function` over arrays, with NaN where Python finds it undefined."""

    def guarded(*operands):
        try:
            return function(*operands)
        except OverflowError:
            return math.inf
        except ValueError:
            return math.nan

    return np.vectorize(guarded, otypes=[float])


def sinpi(x):
    whole = np.rint(x)
    return np.sin(np.pi * (x - whole)) * (1 - 2 * (whole % 2))


def normcdfinv(p):
    return np.select([p == 0, p == 1], [-np.inf, np.inf], each(NormalDist().inv_cdf)(p))


def erfcinv(y):
    return -normcdfinv(y / 2) / math.sqrt(2)


def erfinv(x):
    series = x * math.sqrt(math.pi) / 2 * (1 + x * x * math.pi / 12)
    return np.where(abs(x) < 1e-4, series, np.sign(x) * erfcinv(1 - abs(x)))


def erfcx(x):
    series = (1 - 0.5 / x**2 + 0.75 / x**4) / x / math.sqrt(math.pi)
    return np.where(x > 25, series, each(math.erfc)(x) * np.exp(x * x))


def tgamma(x):
    return np.where(x == 0, 1 / x, each(math.gamma)(x))


def lgamma(x):
    return np.where((x <= 0) & (x == np.floor(x)), np.inf, each(math.lgamma)(x))


def away(x):
    return np.trunc(x + np.copysign(0.5, x))


def logb(x):
    return np.where(np.isfinite(x) & (x != 0), np.frexp(x)[1] - 1, np.log(abs(x)))


def rounded(exact, mode):
    """The float32 that a Fraction rounds to."""
    size = abs(exact)
    power = size.numerator.bit_length() - size.denominator.bit_length()
    unit = Fraction(2) ** (max(power - (size < Fraction(2) ** power), -126) - 23)
    grows = mode == ("rd" if exact < 0 else "ru")
    steps = (
        round(size / unit) if mode == "rn" else math.ceil(size / unit) if grows else size // unit
    )
    limit = math.inf if mode == "rn" or grows else float(np.finfo("f4").max)
    return math.copysign(min(float(steps * unit), limit), exact)


def in_mode(function, mode):
    def exact(*operands):
        rough = function(*map(np.float64, operands))
        if not np.isfinite([rough, *operands]).all():
            return rough
        # A double's root only lands on a float if it is exact.
        value = Fraction(rough) if function is np.sqrt else function(*map(Fraction, operands))
        return rounded(value, mode)

    return each(exact)


def multiply_add(a, b, c):
    return a * b + c


ARITHMETIC = {
    "add": operator.add,
    "mul": operator.mul,
    "div": operator.truediv,
    "sqrt": np.sqrt,
    "fma": multiply_add,
}
_NUMPY_NAMES = (
    "fabs floor ceil trunc rint sqrt cbrt exp exp2 expm1 log log2 log10 log1p sin cos tan "
)
_NUMPY_NAMES += "sinh cosh tanh copysign fmod hypot minimum maximum"

FUNCTIONS = {
    **{name: getattr(np, name) for name in _NUMPY_NAMES.split()},
    **{f"a{name}": getattr(np, f"arc{name}") for name in ("sin", "cos", "tan", "tan2")},
    **{f"a{name}": getattr(np, f"arc{name}") for name in ("sinh", "cosh", "tanh")},
    **{
        f"{name}_{mode}": in_mode(function, mode)
        for name, function in ARITHMETIC.items()
        for mode in ("rn", "rz", "ru", "rd")
    },
    **dict.fromkeys(("nearbyint", "roundeven"), np.rint),
    **dict.fromkeys(("minnum", "minimumnum"), np.fmin),
    **dict.fromkeys(("maxnum", "maximumnum"), np.fmax),
    **dict.fromkeys(("fma", "fmuladd"), in_mode(multiply_add, "rn")),
    **dict.fromkeys(("rsqrt", "rsqrt_rn"), lambda x: 1 / np.sqrt(x)),
    **dict.fromkeys(("pow", "powi"), np.power),
    "canonicalize": operator.pos,
    "divide": operator.truediv,
    "round": away,
    "logb": logb,
    "ldexp": lambda x, power: x * 2.0**power,
    "exp10": lambda x: 10**x,
    "rcbrt": lambda x: 1 / np.cbrt(x),
    "sinpi": sinpi,
    "cospi": lambda x: sinpi(0.5 - abs(np.fmod(x, 2))),
    "erf": each(math.erf),
    "erfc": each(math.erfc),
    "erfcx": erfcx,
    "erfinv": erfinv,
    "erfcinv": erfcinv,
    "normcdf": each(lambda x: math.erfc(-x / math.sqrt(2)) / 2),
    "normcdfinv": normcdfinv,
    "tgamma": tgamma,
    "lgamma": lgamma,
    "remainder": each(math.remainder),
    "nextafter": lambda x, y: np.nextafter(x.astype("f4"), y.astype("f4")),
    "saturate": lambda x: np.fmin(np.fmax(x, 0), 1),
}
