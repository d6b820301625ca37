"""Whatever is done to a device array gives what NumPy gives, or an error."""

import numpy as np
import pyopencl.array
import pytest

import coclpy

pytestmark = pytest.mark.usefixtures("python_device")

SQUARE = np.arange(9, dtype=np.float32).reshape(3, 3) - 4
RECORDS = np.array([(1, 2.5), (3, 4.5), (5, 6.5)], [("tag", "u1"), ("mass", "f4")])

# These need no kernel, so there can be many.
VIEWS_AND_HOST_WORK = [
    "m.T", "m[::-1, 1]", "m[2:1]", "m[1:2:-1]", "m[-1, -1]", "m[None, ..., ::2]", "m[:0].squeeze()",
    "m.transpose(1, 0)", "m[:, :2].view('f8')", "m.T.reshape(9, order='F')", "m.copy().T.copy()",
    "m[[2, -1], [0, 1]]", "m[SQUARE > 0]", "m[True]", "m ** 3", "m // 2", "m % 3", "m.T @ m",
    "m.any(0)", "m[:, 1].all()", "np.sum(m.T, axis=1)", "np.divmod(m, 3)[1]", "m - SQUARE.T",
    "m.astype('>f8')", "m.astype('>f4') + 1", "m.astype('f2') * 3", "m.astype('>i2').view('<i2')",
]  # fmt: skip
DEVICE_WORK = [
    "m + m.T", "m[::-1] + m[1]", "m.T.astype('f8')", "m == m.T", "m[m > 0]", "~(m > 0)", "m / 3",
    "-m", "m.T.ravel()", "m.astype('i1') < 0.5", "m.astype('i1') < 300", "abs(m.astype('i1') * 32)",
    "(m * 1j).T.imag", "(m * 1j).conj()", "m ** 2",
]  # fmt: skip
CHANGES = [
    "m += m.T", "m.T[0] = m[0]", "m[:, 1] = [7, 8, 9]", "m[1] = np.float64([1, 2, 3])",
    "m[m > 0] = 0", "m[::2, ::2].fill(5)", "m[1:] = m[:-1]", "np.add.at(m, [0, 0], 1)",
    "m **= 3", "m.T[...] = SQUARE",
]  # fmt: skip


def assert_same(found, expected):
    assert (found.dtype, found.shape) == (expected.dtype, expected.shape)
    assert found.get().tobytes() == expected.tobytes()


@pytest.mark.parametrize("expression", VIEWS_AND_HOST_WORK + DEVICE_WORK)
def test_expression(expression):
    found = eval(expression, globals(), {"m": coclpy.to_device(SQUARE)})
    assert_same(found, eval(expression, globals(), {"m": SQUARE}))


@pytest.mark.parametrize("statement", CHANGES)
def test_change(statement):
    found, expected = coclpy.to_device(SQUARE), SQUARE.copy()
    for array in (found, expected):
        exec(statement, globals(), {"m": array})
    assert_same(found, expected)


def test_get_and_set_follow_both_orders():
    array, out = coclpy.to_device(np.zeros((3, 3), "f4", order="F")), np.zeros((3, 3), "f4")
    array.set(SQUARE.astype(">f4"))
    assert array.get(ary=out) is out
    assert out.tolist() == array.get().tolist() == SQUARE.tolist()


def test_packed_records():
    found, expected = coclpy.to_device(RECORDS), RECORDS.copy()
    for array in (found, expected):
        array["mass"] += 1
        array[:] = array[::-1]
    assert_same(found, expected)


def test_what_cannot_be_right_is_refused():
    m, masked = coclpy.to_device(SQUARE), np.ma.masked_less(SQUARE, 0)
    with pytest.raises(IndexError):
        m[coclpy.to_device([3])]
    with pytest.raises(TypeError, match="Cannot cast"):
        m += 1j
    with pytest.raises(RuntimeError, match="contiguous"):
        pyopencl.array.maximum(m, m.T)
    for use in (coclpy.to_device, m.set, m.__add__):
        with pytest.raises(coclpy.ArgumentError, match="mask"):
            use(masked)
    assert_same(pyopencl.array.zeros_like(m[:, ::2]), np.zeros((3, 2), "f4"))


def test_a_pyopencl_array_is_adopted_in_place():
    theirs = pyopencl.array.to_device(coclpy.default_stream(), SQUARE)
    ours = coclpy.to_device(theirs)
    ours += ours.T
    np.testing.assert_array_equal(theirs.get(), SQUARE + SQUARE.T)
