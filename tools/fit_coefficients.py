"""Derives the constants of the double math library, and prints templates/f64/coefficients.j2.

Every polynomial interpolates mpmath's function at Chebyshev nodes, in 60-digit arithmetic, with the
lowest degree that meets a tolerance. Needs `pip install mpmath`.
"""

from __future__ import annotations

import struct
import textwrap
from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial
from itertools import pairwise
from typing import Any

import mpmath as mp  # type: ignore[import-untyped, import-not-found, unused-ignore]

Real = Any
Function = Callable[[Real], Real]

mp.mp.dps = 60
FIXED_POINT_BITS = 62
DOUBLE_TOLERANCE = mp.ldexp(1, -56)


def fit(function: Function, low: Real, high: Real, tolerance: Real) -> list[Real]:
    """Coefficients, highest power first, with an absolute error below `tolerance`."""
    low, high, count = mp.mpf(low), mp.mpf(high), 48
    middle, radius = (low + high) / 2, (high - low) / 2
    angles = [mp.pi * (node + 0.5) / count for node in range(count)]
    values = [function(middle + radius * mp.cos(angle)) for angle in angles]
    terms = [
        2 * mp.fdot(values, [mp.cos(degree * angle) for angle in angles]) / count
        for degree in range(count)
    ]
    terms[0] /= 2
    kept = next(degree for degree in range(count) if mp.norm(terms[degree:], 1) < tolerance)
    return _to_powers(terms[:kept], 1 / radius, -middle / radius)[::-1]


def _to_powers(terms: Sequence[Real], scale: Real, shift: Real) -> list[Real]:
    """A Chebyshev series in `scale * x + shift` as a power series in x."""
    size = len(terms)
    total = [mp.mpf(0)] * size
    before, current = [0] * size, [1] + [0] * (size - 1)
    for degree, term in enumerate(terms):
        total = [sum_ + term * part for sum_, part in zip(total, current, strict=True)]
        parts = zip([0, *current], current, before, strict=False)
        factor = 2 if degree else 1
        before, current = current, [factor * (scale * a + shift * b) - c for a, b, c in parts]
    return total


def of_square(function: Function) -> Function:
    return lambda square: function(mp.sqrt(square))


def erfcx_scaled(t: Real) -> Real:
    x = 4 * (1 + t) / (1 - t)
    return mp.erfc(x) * mp.exp(x * x) * (2 * x + 1)


def stirling_rest(t: Real) -> Real:
    x = 8 / t
    return x * (mp.loggamma(x) - (x - 0.5) * mp.log(x) + x - mp.log(2 * mp.pi) / 2)


def series() -> dict[str, list[int]]:
    """Polynomials in fixed point, for wide_functions.cl.j2."""
    ranges: dict[str, tuple[Function, float, float]] = {
        "expm1": (lambda x: mp.expm1(x) / x, -0.35, 0.35),
        "atanh": (of_square(lambda x: (mp.atanh(x) - x) / x**3), 0, 0.03),
        "sin": (of_square(mp.sinc), 0, 0.62),
        "cos": (of_square(mp.cos), 0, 0.62),
        "atan": (of_square(lambda x: mp.atan(x) / x), 0, 0.172),
        "erf": (of_square(lambda x: mp.erf(x) / x), 0, 0.25),
        "erfcx": (erfcx_scaled, -1, 1),
        "stirling": (of_square(stirling_rest), 0, 1),
        "lgamma": (lambda x: mp.loggamma(2 + x) / x, -0.5, 0.5),
    }
    unit = mp.ldexp(1, -FIXED_POINT_BITS)
    return {
        name: [int(mp.nint(coefficient / unit)) for coefficient in fit(*domain, unit)]
        for name, domain in ranges.items()
    }


def piece(function: Function, low: float, high: float, root: Real = None) -> list[float]:
    """One piece of `f64_piecewise`. Around a root the polynomial has it as an exact factor."""
    centre = mp.mpf((low + high) / 2) if root is None else root

    def shifted(t: Real) -> Real:
        return function(centre + t) / (1 if root is None else t)

    tolerance = DOUBLE_TOLERANCE * abs(shifted(high - centre))
    coefficients = fit(shifted, low - centre, high - centre, tolerance)
    if root is not None:
        coefficients.append(0)
    return [float(value) for value in (high, *as_sum(centre, 2), *coefficients)]


def around_roots(function: Function, ends: list[float], roots: list[Real]) -> list[list[float]]:
    return [piece(function, *span, root) for span, root in zip(pairwise(ends), roots, strict=True)]


def erfinv_centre(w: Real) -> Real:
    x = mp.sqrt(-mp.expm1(-w))
    return mp.erfinv(x) / x


def erfinv_tail(s: Real) -> Real:
    complement = mp.exp(-s * s)
    target = mp.log(complement / (1 + mp.sqrt(1 - complement)))
    return mp.findroot(lambda y: mp.log(mp.erfc(y)) - target, s)


@cache
def slow_parts(order: int, square: Real) -> tuple[Real, Real]:
    """Hankel's P and x Q, over the square root of pi, at x = `square` ** -0.5."""
    x = 1 / mp.sqrt(square)
    phase = x - (2 * order + 1) * mp.pi / 4
    both = mp.hankel1(order, x) * mp.expj(-phase) * mp.sqrt(x / 2)
    return both.real, x * both.imag


def y_regular(order: int, x: Real) -> Real:
    """What is left of Y once its logarithm and its pole are taken out."""
    rest = mp.bessely(order, x) - 2 / mp.pi * (mp.log(x) * mp.besselj(order, x) - order / x)
    return rest / x**order


def bessel(order: int) -> dict[str, list[list[float]]]:
    j_roots = [mp.besseljzero(order, number) for number in (1, 2, 3)]
    y_roots = [mp.besselyzero(order, number) for number in (1, 2, 3)]
    j, y = partial(mp.besselj, order), partial(mp.bessely, order)
    if order == 0:
        j_pieces = around_roots(j, [0, 1, 4, 7, 8], [None, *j_roots])
        y_pieces = around_roots(y, [0.5, 1.3, 2.5, 5.5, 8], [y_roots[0], None, *y_roots[1:]])
    else:
        j_pieces = around_roots(j, [0, 2, 5.5, 8], [mp.mpf(0), *j_roots[:2]])
        y_pieces = around_roots(y, [0.5, 1.3, 3.5, 7, 8], [None, *y_roots])
    return {
        f"j{order}": j_pieces,
        f"y{order}": y_pieces,
        f"y{order}_regular": [piece(of_square(partial(y_regular, order)), 0, 0.25)],
        f"bessel_p{order}": [piece(lambda square: slow_parts(order, square)[0], 0, 1 / 64)],
        f"bessel_q{order}": [piece(lambda square: slow_parts(order, square)[1], 0, 1 / 64)],
    }


def piecewise() -> dict[str, list[list[float]]]:
    """Polynomials in double, for special.cl.j2."""
    return {
        "erfinv_centre": [piece(erfinv_centre, 0, 6.25)],
        "erfinv_tail": [piece(erfinv_tail, *span) for span in pairwise((2.5, 5, 11, 27.5))],
        **bessel(0),
        **bessel(1),
    }


def excess() -> dict[str, list[float]]:
    """What follows the first term of each Taylor series, in x squared, for hardware.cl.j2."""
    functions: dict[str, Function] = {
        "sin": lambda x: (mp.sin(x) - x) / x**3,
        "cos": lambda x: (mp.cos(x) - 1) / x**2,
        "tanh": lambda x: (mp.tanh(x) - x) / x**3,
    }
    return {
        name: [float(value) for value in fit(of_square(function), 0, 0.62, DOUBLE_TOLERANCE)]
        for name, function in functions.items()
    }


def as_sum(value: Real, count: int) -> list[float]:
    return [float(value), *as_sum(value - float(value), count - 1)] if count else []


def constants() -> dict[str, Real]:
    ln2_head = mp.ldexp(mp.floor(mp.ldexp(mp.ln2, 48)), -48)
    return {
        "PI": mp.pi,
        "TWO_OVER_PI": 2 / mp.pi,
        "SQRT2": mp.sqrt(2),
        "LN2": mp.ln2,
        "LN2_HEAD": ln2_head,
        "LN2_TAIL": mp.ln2 - ln2_head,
        "LOG2_E": 1 / mp.ln2,
        "LOG10_E": 1 / mp.ln10,
        "LOG_SQRT_2PI": mp.log(2 * mp.pi) / 2,
    }


def two_over_pi() -> list[str]:
    with mp.workprec(1400):
        bits = int(mp.ldexp(2 / mp.pi, 19 * 64))
    return [f"0x{bits >> 64 * word & 2**64 - 1:016x}" for word in reversed(range(21))]


def listed(items: Iterable[object]) -> str:
    return textwrap.fill(repr(list(items)), 100, initial_indent=" " * 8, subsequent_indent=" " * 9)


def main() -> None:
    print("{#- Printed by tools/fit_coefficients.py. -#}\n{% set constants = {")
    for name, value in constants().items():
        print(f"    {name!r}: {mp.nstr(+value, 25)!r},")
    print(f"}} %}}\n{{% set sqrt_half = {as_sum(mp.sqrt(0.5), 2)} %}}")
    print(f"{{% set half_pi = {as_sum(mp.pi / 2, 3)} %}}")
    print(f"{{% set two_over_pi =\n{listed(two_over_pi())} %}}")
    for table in (series, excess):
        print(f"{{% set {table.__name__} = {{")
        for name, coefficients in table().items():
            print(f"    {name!r}:\n{listed(coefficients)},")
        print("} %}")
    print("{% set piecewise = {")
    for name, pieces in piecewise().items():
        print(f"    {name!r}: [")
        for values in pieces:
            print(listed(f"0x{struct.pack('>d', value).hex()}" for value in values) + ",")
        print("    ],")
    print("} %}")


if __name__ == "__main__":
    main()
