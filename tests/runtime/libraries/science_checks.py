"""cuFFT, cuSPARSE and cuSOLVER against NumPy and SciPy, on seeded random problems.

science_checks.py LIBRARY TYPES ROUNDS
"""

import ctypes
import sys

import numpy as np
import scipy.linalg
import scipy.sparse

LIBRARY = ctypes.CDLL(sys.argv[1])
RANDOM = np.random.default_rng(20)
TYPES = {"S": np.float32, "D": np.float64, "C": np.complex64, "Z": np.complex128}
DATA_TYPES = {"S": 0, "D": 1, "C": 4, "Z": 5}
FFT_TYPES = {"S": (0x2A, 0x2C), "D": (0x6A, 0x6C), "C": (0x29,), "Z": (0x69,)}
FFT_CALLS = {0x2A: "R2C", 0x2C: "C2R", 0x29: "C2C", 0x6A: "D2Z", 0x6C: "Z2D", 0x69: "Z2Z"}
LENGTHS = (1, 2, 3, 7, 8, 12, 17, 30, 64, 97, 121)
INDEX_32, INDEX_64 = 2, 3


def call(name, *arguments, status=0):
    words = [
        it.ctypes if isinstance(it, np.ndarray) else ctypes.c_int64(it) if type(it) is int else it
        for it in arguments
    ]
    assert getattr(LIBRARY, name)(*words) == status, name
    assert LIBRARY.cudaDeviceSynchronize() == 0


def make(name, *arguments, kind=ctypes.c_void_p):
    made = kind()
    call(name, ctypes.byref(made), *arguments)
    return made


def shared(values):
    """A copy in managed memory, in column-major order."""
    values = np.asarray(values)
    address = make("cudaMallocManaged", values.nbytes + 1, 1).value
    memory = (ctypes.c_char * values.nbytes).from_address(address)
    copy = np.ndarray(values.shape, values.dtype, memory, order="F")
    copy[...] = values
    return copy


def noise(letter, *shape):
    real, imaginary = RANDOM.standard_normal((2, *shape))
    return (real + 1j * imaginary if letter in "CZ" else real).astype(TYPES[letter])


def size(low=0):
    return int(RANDOM.choice([low, 1, 2, 5, 16, 33]))


def agree(letter, got, want):
    tolerance = 300 * np.finfo(TYPES[letter]).eps * max(np.abs(want).max(initial=0), 1)
    np.testing.assert_allclose(got, want, rtol=0, atol=tolerance)


def transform(kind, shape, source, want, *direction):
    """Spreads a batch over padded, strided arrays, and checks that the gaps stay untouched."""
    layouts, buffers = [], []
    for values in (source, want):
        stride = int(RANDOM.integers(1, 4))
        padded = np.array(values.shape[1:], "i4") + RANDOM.integers(0, 3, len(shape), "i4")
        whole = np.full((len(values), *padded, stride), 5, values.dtype)
        whole[(*map(slice, values.shape), 0)] = values
        layouts += [padded, stride, whole[0].size]
        buffers.append(whole.ravel())
    sizes = len(shape), np.array(shape, "i4")
    plan = make("cufftPlanMany", *sizes, *layouts, kind, len(source), kind=ctypes.c_int)
    output = shared(np.full_like(buffers[1], 5))
    call(f"cufftExec{FFT_CALLS[kind]}", plan, shared(buffers[0]), output, *direction)
    call("cufftDestroy", plan)
    return output, buffers[1]


def check_fft(letter):
    shape = [int(it) for it in RANDOM.choice(LENGTHS, RANDOM.integers(1, 4))]
    while np.prod(shape) > 20_000:
        shape.pop()
    compare_fft(letter, shape)


def check_long_fft(letter):
    """Each power of two is a kernel of its own, and those above 4,096 take several passes."""
    length = 1 << int(RANDOM.integers(6, 16))
    compare_fft(letter, [[length], [3 * length], [length, 6], [5, length]][RANDOM.integers(4)])


def compare_fft(letter, shape):
    signal, axes = noise(letter, int(RANDOM.integers(1, 4)), *shape), range(1, len(shape) + 1)
    complex_type = TYPES["C" if letter in "SC" else "Z"]
    forward = np.fft.fftn if letter in "CZ" else np.fft.rfftn
    spectrum = forward(signal, axes=axes).astype(complex_type)
    kinds = FFT_TYPES[letter]
    agree(letter, *transform(kinds[0], shape, signal, spectrum, -1))
    agree(letter, *transform(kinds[-1], shape, spectrum, signal * signal[0].size, 1))


def sparse_descriptor(letter, dense):
    form, base = RANDOM.choice(["Csr", "Csc", "Coo"]), int(RANDOM.integers(2))
    code, index = [(INDEX_32, "i4"), (INDEX_64, "i8")][RANDOM.integers(2)]
    matrix = scipy.sparse.csr_array(dense).asformat(form.lower())
    places = (matrix.row, matrix.col) if form == "Coo" else (matrix.indptr, matrix.indices)
    arrays = [*(shared(it.astype(index) + base) for it in places), shared(matrix.data)]
    kinds = [code] * (1 if form == "Coo" else 2) + [base, DATA_TYPES[letter]]
    return make(f"cusparseCreate{form}", *dense.shape, int(matrix.nnz), *arrays, *kinds)


def check_sparse(letter):
    handle, kind, operation = make("cusparseCreate"), DATA_TYPES[letter], int(RANDOM.integers(3))
    dense = noise(letter, size(), size())
    dense *= RANDOM.random(dense.shape) < RANDOM.choice([0, 0.2, 0.9])
    matrix, used = sparse_descriptor(letter, dense), (dense, dense.T, dense.conj().T)[operation]
    alpha, beta, width = noise(letter, 1), noise(letter, 1), size(1)
    x, y = (shared(noise(letter, rows, width)) for rows in used.shape[::-1])
    want = alpha * (used @ x) + beta * y
    u, v = (make("cusparseCreateDnMat", *it.shape, max(len(it), 1), it, kind, 1) for it in (x, y))
    call("cusparseSpMM", handle, operation, 0, alpha, matrix, u, beta, v, kind, 0, None)
    agree(letter, y, want)
    want = alpha * (used @ x[:, 0]) + beta * y[:, 0]
    u, v = (make("cusparseCreateDnVec", len(it), it, kind) for it in (x, y))
    call("cusparseSpMV", handle, operation, alpha, matrix, u, beta, v, kind, 0, None)
    agree(letter, y[:, 0], want)


def solve(letter, name, *arguments):
    info = shared(np.full(1, 99, "i4"))
    call(f"cusolverDn{letter}{name}", make("cusolverDnCreate"), *arguments, info)
    return int(info[0])


def check_lu(letter):
    n, operation = size(), int(RANDOM.integers(3))
    matrix, right = noise(letter, n, n) + 9 * np.eye(n, dtype="f4"), noise(letter, n, 3)
    factors, pivots, solution = shared(matrix), shared(np.zeros(n, "i4")), shared(right)
    lead, work = max(n, 1), shared(noise(letter, 16))
    assert solve(letter, "getrf", n, n, factors, lead, work, pivots) == 0
    assert solve(letter, "getrs", operation, n, 3, factors, lead, pivots, solution, lead) == 0
    agree(letter, (matrix, matrix.T, matrix.conj().T)[operation] @ solution, right)
    if n:
        matrix[:, -1] = 0
        assert solve(letter, "getrf", n, n, shared(matrix), n, work, pivots) == n


def check_hermitian(letter):
    n, is_upper = size(1), int(RANDOM.integers(2))
    root, work = noise(letter, n, n), shared(noise(letter, 16))
    matrix = root @ root.conj().T + np.eye(n, dtype="f4")
    half = np.triu if is_upper else np.tril
    factor, vectors = shared(half(matrix)), shared(half(matrix))
    assert solve(letter, "potrf", is_upper, n, factor, n, work, 16) == 0
    agree(letter, factor, scipy.linalg.cholesky(matrix, lower=not is_upper))
    assert solve(letter, "potrf", is_upper, n, shared(-matrix), n, work, 16) == 1
    values, name = shared(np.zeros(n, root.real.dtype)), "heevd" if letter in "CZ" else "syevd"
    assert solve(letter, name, 1, is_upper, n, vectors, n, values, work, 16) == 0
    agree(letter, values, np.linalg.eigvalsh(matrix))
    agree(letter, matrix @ vectors, vectors * values)


def check_qr_and_svd(letter):
    n, m = sorted((size(1), size(1)))
    matrix, work = noise(letter, m, n), shared(noise(letter, 16))
    padded = shared(np.vstack([matrix, matrix[:1]]))
    assert solve(letter, "geqrf", m, n, padded, m + 1, shared(matrix[0]), work, 16) == 0
    agree(letter, abs(np.triu(padded[:n])), abs(np.linalg.qr(matrix, "r")))
    u, vt, values = shared(matrix), shared(matrix[:n]), shared(matrix[0].real)
    factors = values, u, m, vt, n, work, 16, None
    assert solve(letter, "gesvd", ord("S"), ord("S"), m, n, shared(matrix), m, *factors) == 0
    agree(letter, values, scipy.linalg.svdvals(matrix))
    agree(letter, u * values @ vt, matrix)


def main():
    checks = (check_fft, check_long_fft, check_sparse, check_lu, check_hermitian, check_qr_and_svd)
    runs = [(check, letter) for check in checks for letter in sys.argv[2]] * int(sys.argv[3])
    for check, letter in runs:
        check(letter)
    print(len(runs), "checks")


if __name__ == "__main__":
    main()
