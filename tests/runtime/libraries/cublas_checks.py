"""Compares cuBLAS with NumPy: `cublas_checks.py LETTERS GROUPS LIBRARY...`

LETTERS picks the element types from SDCZ, and GROUPS is `all` or names with commas between.
Whatever a routine must not touch holds NaN, which shows if it is read and is missed if written.
"""

import sys
from ctypes import c_longlong
from itertools import product

import numpy as np
from foreign import DEVICE_POINTER_MODE, Cuda, DeviceArray

TYPES = {"S": np.float32, "D": np.float64, "C": np.complex64, "Z": np.complex128}
LOWER, UPPER = LEFT, RIGHT = 0, 1
N, T, C = OPERATIONS = 0, 1, 2
INVALID_VALUE, NOT_SUPPORTED = 7, 15

random = np.random.default_rng(1)


def operated(operation, a):
    return (
        a if operation == N else a.swapaxes(-1, -2) if operation == T else a.swapaxes(-1, -2).conj()
    )


def band_mask(shape, below, above):
    rows, columns = np.indices(shape)
    return (rows - columns <= below) & (columns - rows <= above)


class Operand:
    """Values on the device, each at its entry of `places`, or nowhere if that is negative."""

    def __init__(self, cuda, values, places, *steps):
        self._cuda, self._places = cuda, places
        self._dtype = values.dtype
        self.device = DeviceArray(cuda, self._memory(values))
        self.arguments = (self.device, *steps)

    def _memory(self, values):
        memory = np.full(self._places.max(initial=0) + 3, np.nan, self._dtype)
        stored = self._places >= 0
        memory[self._places[stored]] = values[stored]
        return memory

    def get(self):
        return self.device.get()[self._places]

    def expect(self, what, values):
        self._cuda.expect(what, self.device.get(), self._memory(values))


class Blas:
    def __init__(self, cuda, letter):
        self.cuda, self.letter, self.dtype = cuda, letter, TYPES[letter]
        self.handle = cuda.create("cublasCreate_v2")
        self.complex = letter in "CZ"
        self.kind = {"S": 0, "D": 1, "C": 4, "Z": 5}[letter]
        self.real = np.finfo(self.dtype).dtype
        self.alpha, self.beta = self.values(2)

    def call(self, name, *arguments):
        """`name` has ? for the type's letter. Operands bring steps, and numbers go by pointer."""
        flat = []
        for argument in arguments:
            if isinstance(argument, np.number):
                argument = np.array(argument)
            flat += argument.arguments if isinstance(argument, Operand) else [argument]
        getattr(self.cuda, "cublas" + name.replace("?", self.letter))(self.handle, *flat)

    def values(self, *shape):
        parts = random.uniform(-1, 1, (2, *shape))
        return (parts[0] + 1j * parts[1] if self.complex else parts[0]).astype(self.dtype)

    def vector(self, x, step):
        places = np.arange(len(x)) * abs(step)
        return Operand(self.cuda, x, places[:: np.sign(step)], step)

    def matrix(self, a, stored=True):
        """A 3-D array is a strided batch."""
        rows, columns = a.shape[-2:]
        *batch, i, j = np.indices(a.shape)
        leading = rows + 3
        stride = leading * columns + 5
        places = np.where(stored, i + j * leading + sum(batch) * stride, -1)
        return Operand(self.cuda, a, places, leading, *[c_longlong(stride)] * len(batch))

    def table(self, a, stored=True):
        batch = self.matrix(a, stored)
        _, leading, stride = batch.arguments
        addresses = batch.device.address + np.arange(len(a)) * stride.value * a.itemsize
        batch.arguments = (DeviceArray(self.cuda, addresses), leading)
        return batch

    def banded(self, a, below, above):
        i, j = np.indices(a.shape)
        leading = below + above + 2
        places = np.where(band_mask(a.shape, below, above), above + i - j + j * leading, -1)
        return Operand(self.cuda, a, places, leading)

    def halves(self, a, fill):
        """Each layout's letter, the stored part, and the arguments that hold that part of `a`."""
        n = len(a)
        half, band = (band_mask(a.shape, *((0, k) if fill == UPPER else (k, 0))) for k in (n, 5))
        packed = np.where(half, np.cumsum(half.T).reshape(n, n).T - 1, -1)
        yield "", half, [self.matrix(a, half)]
        yield "p", half, [Operand(self.cuda, a, packed)]
        yield "b", band, [5, self.banded(a, *((0, 5) if fill == UPPER else (5, 0)))]

    def hermitian(self, n):
        a = self.values(n, n)
        return a + a.T.conj()

    def mirrored(self, n):
        """The name's prefix, a matrix of that kind, and the operation that leaves it the same."""
        a = self.values(n, n)
        return [("sy", a + a.T, T), *[("he", self.hermitian(n), C)] * self.complex]

    def solvable(self, *shape):
        n = shape[-1]
        return self.values(*shape) / n + np.eye(n, dtype=self.dtype) * 2


def check_vectors(blas):
    for n, (incx, incy) in product((1, 300), ((1, 1), (2, -3), (-1, 2))):
        x, y, alpha, c = blas.values(n), blas.values(n), blas.alpha, blas.beta.real
        cases = [
            ("?axpy", [alpha], [], x, alpha * x + y),
            ("?copy", [], [], x, x),
            ("?swap", [], [], y, x),
            ("?rot", [], [c, alpha], c * x + alpha * y, c * y - alpha.conj() * x),
        ]
        if not blas.complex:
            for h in ([-1, 2, 3, 4, 5], [0, 1, 3, 4, 1], [1, 2, -1, 1, 5], [-2, 1, 0, 0, 1]):
                cases.append(
                    ("?rotm", [], [np.array(h, x.dtype)], h[1] * x + h[3] * y, h[2] * x + h[4] * y)
                )
        for name, before, after, new_x, new_y in cases:
            dx, dy = blas.vector(x, incx), blas.vector(y, incy)
            blas.call(name + "_v2", n, *before, dx, dy, *after)
            dx.expect(name, new_x)
            dy.expect(name, new_y)
    dx = blas.vector(x, 2)
    blas.call("?scal_v2", n, alpha, dx)
    dx.expect("scal", alpha * x)


def check_reductions(blas):
    norm = {"C": "Sc", "Z": "Dz"}.get(blas.letter, blas.letter)

    def reduces(name, wanted, dtype, *arguments):
        result = np.array(99, dtype)
        blas.call(name + "_v2", *arguments, result)
        blas.cuda.expect(name, result, wanted)

    for n in (7, 10007):
        x, y = blas.values(n), blas.values(n)
        x[[2, n - 2]], x[[3, n - 1]] = (5, -5), 0
        dx, dy = blas.vector(x, 2), blas.vector(y, -1)
        reduces("?dotc" if blas.complex else "?dot", np.vdot(x, y), x.dtype, n, dx, dy)
        if blas.complex:
            reduces("?dotu", x @ y, x.dtype, n, dx, dy)
        reduces(norm + "asum", (abs(x.real) + abs(x.imag)).sum(), blas.real, n, dx)
        reduces(f"I{blas.letter.lower()}amax", 3, np.int32, n, dx)
        reduces(f"I{blas.letter.lower()}amin", 4, np.int32, n, dx)
        for scale in (1, np.finfo(x.dtype).max / 1000, np.finfo(x.dtype).tiny * 1e8):
            scale = blas.real.type(scale)
            reduces(
                norm + "nrm2", np.linalg.norm(x) * scale, blas.real, n, blas.vector(x * scale, 1)
            )
    reduces(norm + "asum", 0, blas.real, 0, dx)
    reduces(f"I{blas.letter.lower()}amax", 0, np.int32, n, dy)


def check_rotations(blas):
    for x, y in (blas.values(2), blas.values(2) * np.array([9, 1], blas.dtype)):
        a, b, c, s = np.array(x), np.array(y), np.array(0, blas.real), np.array(x)
        blas.call("?rotg_v2", a, b, c, s)
        blas.cuda.expect("rotg", [c * x + s * y, c * y - s.conj() * x], [a, 0])
    for numbers in [] if blas.complex else [(2, 3, 5, 1), (2, 3, 1, 5), (1e9, 1e-9, 1, 5)]:
        d1, d2, x, y = (np.array(number, blas.dtype) for number in numbers)
        h = np.zeros(5, blas.dtype)
        blas.call("?rotmg_v2", d1, d2, x, y, h)
        first, second = (blas.vector(np.array([v], blas.dtype), 1) for v in numbers[2:])
        blas.call("?rotm_v2", 1, first, second, h)
        blas.cuda.expect("rotmg", [first.get()[0], second.get()[0]], [x, 0])
        blas.cuda.expect("rotmg", d1 * x * x, np.dot(numbers[:2], np.square(numbers[2:])))


def check_matrix_vector(blas):
    alpha, beta, m, n = blas.alpha, blas.beta, 37, 70
    for operation, (incx, incy) in product(OPERATIONS, ((2, 3), (-1, -2))):
        a = blas.values(m, n)
        band = a * band_mask(a.shape, 2, 4)
        for name, whole, stored in (
            ("?gemv_v2", a, [alpha, blas.matrix(a)]),
            ("?gbmv_v2", band, [2, 4, alpha, blas.banded(a, 2, 4)]),
        ):
            whole = operated(operation, whole)
            y, x = map(blas.values, whole.shape)
            for factor, old in ((beta, y), (beta * 0, y * np.nan)):
                dy = blas.vector(old, incy)
                blas.call(name, operation, m, n, *stored, blas.vector(x, incx), factor, dy)
                dy.expect(name, alpha * whole @ x + factor * y)

    x, y, a = blas.values(n), blas.values(n), blas.hermitian(n)
    for fill in (LOWER, UPPER):
        for layout, half, (*width, stored) in blas.halves(a, fill):
            name, dy = (
                f"?{'h' if blas.complex else 's'}{layout or ('e' if blas.complex else 'y')}mv_v2",
                blas.vector(y, -2),
            )
            blas.call(name, fill, n, *width, alpha, stored, blas.vector(x, 3), beta, dy)
            dy.expect(name, alpha * (a * (half | half.T)) @ x + beta * y)


def check_triangular_vector(blas):
    n = 70
    a, x = blas.solvable(n, n), blas.values(n)
    for fill, operation, unit in product((LOWER, UPPER), OPERATIONS, (0, 1)):
        for layout, half, stored in blas.halves(a, fill):
            whole = operated(operation, np.where(np.eye(n) * unit, 1, a * half))
            for action, wanted in (("mv", whole @ x), ("sv", np.linalg.solve(whole, x))):
                name, dx = f"?t{layout or 'r'}{action}_v2", blas.vector(x, -2)
                blas.call(name, fill, operation, unit, n, *stored, dx)
                dx.expect(name, wanted)


def check_rank_updates(blas):
    alpha, n = blas.alpha, 21
    x, y, a = blas.values(n), blas.values(n), blas.hermitian(n)
    dx, dy, outer = blas.vector(x, 2), blas.vector(y, -1), alpha * np.outer(x, y.conj())
    da = blas.matrix(a)
    blas.call("?gerc_v2" if blas.complex else "?ger_v2", n, n, alpha, dx, dy, da)
    da.expect("ger", a + outer)
    names = ("her", "hpr") if blas.complex else ("syr", "spr")
    for fill in (LOWER, UPPER):
        for name, (_, _, [da]) in zip(names, blas.halves(a, fill), strict=False):
            blas.call(f"?{name}_v2", fill, n, alpha.real, dx, da)
            blas.call(f"?{name}2_v2", fill, n, alpha, dx, dy, da)
            da.expect(name, a + alpha.real * np.outer(x, x.conj()) + outer + outer.T.conj())


def check_gemm(blas):
    alpha, beta = blas.alpha, blas.beta
    for (m, n, k), opa, opb in product(((70, 67, 35), (3, 9, 2)), OPERATIONS, OPERATIONS):
        a, b, c = blas.values(3, m, k), blas.values(3, k, n), blas.values(3, m, n)
        stored, wanted = (operated(opa, a), operated(opb, b)), alpha * a @ b
        for name, layout in (("?gemmStridedBatched", blas.matrix), ("?gemmBatched", blas.table)):
            dc = layout(c)
            blas.call(name, opa, opb, m, n, k, alpha, *map(layout, stored), beta, dc, 3)
            dc.expect(name, wanted + beta * c)
        da, db, dc = (blas.matrix(batch[0]) for batch in (*stored, c * np.nan))
        blas.call("?gemm_v2", opa, opb, m, n, k, alpha, da, db, beta * 0, dc)
        dc.expect("gemm", wanted[0])
        blas.call("?gemm_v2", opa, opb, m, n, 0, alpha, da, db, beta, dc)
        dc.expect("gemm of depth 0", beta * wanted[0])

    blas.call("SetPointerMode_v2", DEVICE_POINTER_MODE)
    on_device = [DeviceArray(blas.cuda, factor) for factor in (alpha, beta)]
    dc = blas.matrix(c[0])
    blas.call("?gemm_v2", opa, opb, m, n, k, on_device[0], da, db, on_device[1], dc)
    dc.expect("gemm with device scalars", wanted[0] + beta * c[0])
    blas.call("SetPointerMode_v2", 0)
    short = (
        blas.handle,
        N,
        N,
        m,
        n,
        k,
        np.array(alpha),
        da.device,
        m - 1,
        db.device,
        k,
        np.array(beta),
        dc.device,
        m,
    )
    assert blas.cuda.status(f"cublas{blas.letter}gemm_v2", *short) == INVALID_VALUE


def check_symmetric_products(blas):
    alpha, beta, n, k = blas.alpha, blas.beta, 40, 9
    for fill, (kind, s, mirror) in product((LOWER, UPPER), blas.mirrored(n)):
        half = next(blas.halves(s, fill))[1]
        for side, shape in ((LEFT, (n, k)), (RIGHT, (k, n))):
            b, c = blas.values(*shape), blas.values(*shape)
            dc = blas.matrix(c)
            blas.call(
                f"?{kind}mm_v2",
                side,
                fill,
                *shape,
                alpha,
                blas.matrix(s, half),
                blas.matrix(b),
                beta,
                dc,
            )
            dc.expect(kind + "mm", alpha * (s @ b if side == LEFT else b @ s) + beta * c)
        a, b = blas.values(n, k), blas.values(n, k)
        plain_alpha, plain_beta = (alpha.real, beta.real) if kind == "he" else (alpha, beta)
        cross = alpha * a @ operated(mirror, b)
        for operation in (N, mirror):
            da, db = (blas.matrix(operated(operation, factor)) for factor in (a, b))
            for name, arguments, added in (
                ("rk", [plain_alpha, da], plain_alpha * a @ operated(mirror, a)),
                ("r2k", [alpha, da, db], cross + operated(mirror, cross)),
            ):
                ds = blas.matrix(s, half)
                blas.call(f"?{kind}{name}_v2", fill, operation, n, k, *arguments, plain_beta, ds)
                ds.expect(kind + name, added + plain_beta * s)


def check_triangular_products(blas):
    alpha, shape = blas.alpha, (70, 45)
    for side, fill, operation, unit in product((LEFT, RIGHT), (LOWER, UPPER), OPERATIONS, (0, 1)):
        n = shape[side]
        a, b = blas.solvable(2, n, n), blas.values(2, *shape)
        half = band_mask((n, n), *((-unit, n) if fill == UPPER else (n, -unit)))
        whole = operated(operation, a * half + np.eye(n) * unit)
        times, over = (
            alpha * (m @ b if side == LEFT else b @ m) for m in (whole, np.linalg.inv(whole))
        )
        options = (side, fill, operation, unit, *shape, alpha)
        da, db = blas.matrix(a[0], half), blas.matrix(b[0])
        blas.call("?trmm_v2", *options, da, db, db)
        db.expect("trmm", times[0])
        db = blas.matrix(b[0])
        blas.call("?trsm_v2", *options, da, db)
        db.expect("trsm", over[0])
        db = blas.table(b)
        blas.call("?trsmBatched", *options, blas.table(a, half), db, 2)
        db.expect("trsmBatched", over)


def check_extensions(blas):
    m, n = 9, 14
    a, b, dc = blas.values(m, n), blas.values(n, m), blas.matrix(blas.values(m, n))
    blas.call("?geam", N, C, m, n, blas.alpha, blas.matrix(a), blas.beta, blas.matrix(b), dc)
    dc.expect("geam", blas.alpha * a + blas.beta * b.T.conj())
    for side, x in ((LEFT, blas.values(m, 1)), (RIGHT, blas.values(1, n))):
        blas.call("?dgmm", side, m, n, blas.matrix(a), blas.vector(x.ravel(), 2), dc)
        dc.expect("dgmm", a * x)

    a, b = blas.solvable(3, n, n)[:, random.permutation(n)], blas.values(3, n, m)
    da, pivots, info = (
        blas.table(a),
        *(DeviceArray(blas.cuda, np.ones(size, np.int32)) for size in (3 * n, 3)),
    )
    blas.call("?getrfBatched", n, da, pivots, info, 3)
    blas.cuda.expect("getrf", info.get(), [0, 0, 0])
    for operation in OPERATIONS:
        db = blas.table(b)
        blas.call("?getrsBatched", operation, n, m, da, pivots, db, np.zeros(1, np.int32), 3)
        db.expect("getrs", np.linalg.solve(operated(operation, a), b))
    inverse = blas.table(a)
    blas.call("?getriBatched", n, da, pivots, inverse, info, 3)
    inverse.expect("getri", np.linalg.inv(a))
    a[1, :, 4] = 0
    blas.call("?getrfBatched", n, blas.table(a), pivots, info, 3)
    blas.cuda.expect("singular getrf", info.get(), [0, 5, 0])


def check_least_squares(blas):
    m, n = 11, 4
    a, b = blas.values(2, m, n), blas.values(2, m, 3)
    db, info = blas.table(b), DeviceArray(blas.cuda, np.ones(2, np.int32))
    blas.call("?gelsBatched", N, m, n, 3, blas.table(a), db, np.zeros(1, np.int32), info, 2)
    blas.cuda.expect("gels", db.get()[:, :n], np.linalg.pinv(a) @ b)
    blas.cuda.expect("gels", info.get(), [0, 0])


def check_mixed_vectors(blas):
    for dtype, kind in [(np.float16, 2)] * (blas.letter == "S") + [(blas.dtype, blas.kind)]:
        x, y = np.array([3, 0, -4], dtype), np.array([1, 2, 5], dtype)
        dx, dy, result = blas.vector(x, 2), blas.vector(y, -1), np.zeros(1, dtype)
        xs, ys = (dx.device, kind, 2), (dy.device, kind, -1)
        blas.call("DotEx", 3, *xs, *ys, result, kind, blas.kind)
        blas.cuda.expect("DotEx", result, [-17], 0)
        if not blas.complex:
            blas.call("Nrm2Ex", 3, *xs, result, kind, blas.kind)
            blas.cuda.expect("Nrm2Ex", result, [5], 1e-6)
        blas.call("ScalEx", 3, blas.dtype(2), blas.kind, *xs, blas.kind)
        blas.call("AxpyEx", 3, blas.dtype(3), blas.kind, *xs, *ys, blas.kind)
        blas.cuda.expect("AxpyEx", dy.get(), 6 * x + y, 0)


def check_mixed_precision(blas):
    if blas.letter != "S":
        return
    half, brain, byte, whole, single = 2, 14, 3, 10, 0
    dtypes = {half: np.float16, byte: np.int8, whole: np.int32, single: np.float32}

    def encode(kind, values):
        if kind == brain:
            return np.asfortranarray(
                (values.astype(np.float32).view(np.uint32) >> 16).astype(np.uint16)
            )
        return np.asfortranarray(values.astype(dtypes[kind]))

    m, n, k = 8, 12, 16
    a, b, c = (random.integers(-2, 3, shape) for shape in ((k, m), (k, n), (m, n)))
    for source, target, compute, factor in (
        (half, half, 64, half),
        (half, half, 68, single),
        (half, single, 68, single),
        (brain, brain, 68, single),
        (single, single, 77, single),
        (byte, whole, 72, whole),
    ):
        da, db, dc = (
            DeviceArray(blas.cuda, encode(*pair))
            for pair in ((source, a), (source, b), (target, c))
        )
        alpha, beta = (np.array(value, dtypes[factor]) for value in (2, -1))
        arguments = [
            T,
            N,
            m,
            n,
            k,
            alpha,
            da,
            source,
            k,
            db,
            source,
            k,
            beta,
            dc,
            target,
            m,
            compute,
            -1,
        ]
        blas.call("GemmEx", *arguments)
        blas.cuda.expect(
            f"GemmEx {source} {target}", dc.get() * 1.0, encode(target, 2 * a.T @ b - c) * 1.0, 0
        )
    arguments[7] = half
    assert blas.cuda.status("cublasGemmEx", blas.handle, *arguments) == NOT_SUPPORTED


def check_copies(blas):
    cuda, a = blas.cuda, np.asfortranarray(blas.values(6, 5))
    device, back = blas.matrix(a[:4] * 0), np.zeros_like(a)
    cuda.cublasSetMatrix(4, 5, a.itemsize, a, 6, *device.arguments)
    device.expect("SetMatrix", a[:4])
    cuda.cublasGetVector(5, a.itemsize, *device.arguments, back, 6)
    cuda.expect("GetVector", back, a * (np.arange(6) == 0)[:, None])


def main(letters, groups, *libraries):
    checks = {name[6:]: check for name, check in globals().items() if name.startswith("check_")}
    cuda = Cuda(libraries)
    for letter, group in product(letters, checks if groups == "all" else groups.split(",")):
        checks[group](Blas(cuda, letter))
    print(cuda.checks, "results match")


if __name__ == "__main__":
    main(*sys.argv[1:])
