"""Runs the f64_* template helpers on a device, without the compiler."""

import numpy as np
import pyopencl as cl

from coclpy.compiler.intrinsics.helpers import helpers_for

MODES = ("rn", "rz", "ru", "rd")
SOFT, HARDWARE = "-DCOCLPY_SOFT_F64", ""
EDGES = [0.0, 5e-324, 1.5e-323, 2.225073858507201e-308, 2.2250738585072014e-308, 1e-45, 1e-20, 0.5]
EDGES += [0.49999999999999994, 1 - 2**-53, 1.0, 1 + 2**-52, 1.5, 2.0, 2.5, 3.0, 2.0**31, 2.0**32]
EDGES += [2.0**52 - 0.5, 2.0**53 - 1, 2.0**63, 2.0**64, 3.4028235677973366e38]
EDGES += [1.7976931348623157e308, np.inf]
EDGES = np.array([*EDGES, *(-x for x in EDGES), np.nan])


class Rig:
    """One kernel that evaluates any of `expressions` over doubles `a`, `b` and `c`."""

    def __init__(self, device, options, expressions):
        self.expressions = list(expressions)
        cases = "".join(
            f"    case {number}: out[i] = {text}; break;\n"
            for number, text in enumerate(self.expressions)
        )
        code = (
            "__kernel void evaluate(__global const f64 *in, __global ulong *out, int which) {\n"
            "    size_t i = get_global_id(0);\n"
            "    f64 a = in[3 * i], b = in[3 * i + 1], c = in[3 * i + 2];\n"
            f"    switch (which) {{\n{cases}    }}\n}}\n"
        )
        self.source = "".join(helpers_for(code)) + code
        self.context = cl.Context([device])
        self.queue = cl.CommandQueue(self.context)
        program = cl.Program(self.context, "#pragma OPENCL FP_CONTRACT OFF\n" + self.source)
        self.kernel = program.build(options).evaluate

    def __call__(self, expression, *operands):
        count = len(operands[0])
        rows = np.zeros((-(-count // 16) * 16, 3))
        for column, operand in enumerate(operands):
            rows[:count, column] = operand
        out, context = np.empty(len(rows), np.uint64), self.context
        source = cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=rows)
        target = cl.Buffer(context, cl.mem_flags.WRITE_ONLY, out.nbytes)
        which = np.int32(self.expressions.index(expression))
        self.kernel(self.queue, out.shape, (16,), source, target, which)
        cl.enqueue_copy(self.queue, out, target)
        return out[:count]


def call(name, arity):
    return f"f64_bits(f64_{name}({', '.join('abc'[:arity])}))"


def ulps(got, want):
    """How many doubles apart; a NaN matches only a NaN, and zeros differ by their sign."""

    def rank(values):
        bits = np.asarray(values).view(np.int64)
        return np.where(bits < 0, -(bits & (2**63 - 1)) - 1, bits).astype(object)

    got, want = got.view(np.float64), np.asarray(want, np.float64)
    distance = np.abs(rank(got) - rank(want)).astype(np.float64)
    distance[np.isnan(got) != np.isnan(want)] = np.inf
    distance[np.isnan(got) & np.isnan(want)] = 0
    return distance


def assert_within(bound, got, want, *operands):
    distance = ulps(got, want)
    worst = distance.argmax()
    at = [float(operand[worst]) for operand in operands]
    assert distance[worst] <= bound, f"{at}: {got.view(np.float64)[worst]!r}, not {want[worst]!r}"


def awkward_doubles(random, count):
    """Runs of ones and zeros in the fraction make ties and long carries; exponents cluster."""

    def runs():
        return np.uint64(2**52 - 1) >> random.integers(0, 53, count, np.uint64)

    noise = random.integers(0, 2**52, count, np.uint64)
    fraction = np.choose(random.integers(0, 3, count), [noise, runs() ^ runs(), noise & ~runs()])
    centres = random.choice([0, 511, 896, 1023, 1023, 1023, 1075, 1535, 2046], count)
    spread = random.choice([2, 60, 1000], count)
    exponent = np.clip(centres + random.integers(-spread, spread), 0, 2046).astype(np.uint64)
    sign = random.integers(0, 2, count, np.uint64)
    return (sign << 63 | exponent << 52 | fraction).view(np.float64)


def with_edges(*operands):
    """The operands, after every combination of the edge cases."""
    grids = np.meshgrid(*[EDGES] * len(operands))
    return [np.concatenate([grid.ravel(), x]) for grid, x in zip(grids, operands, strict=True)]
