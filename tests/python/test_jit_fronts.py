"""CuPy's and PyCUDA's call shapes, and their complex types."""

import numpy as np
import pyopencl.array
import pytest

import coclpy

pytestmark = pytest.mark.usefixtures("python_device")

FUNCTIONS = ["exp", "log", "log10", "sqrt", "sin", "cos", "tan", "sinh", "cosh", "tanh", "conj"]
FUNCTIONS += ["asin", "acos", "atan", "asinh", "acosh", "atanh"]


def test_raw_kernel_and_module():
    code = """
    #include <cupy/complex.cuh>
    __constant__ float shift;
    extern "C" __global__ void rotate(complex<float> *z, unsigned *count) {
      z[threadIdx.x] = z[threadIdx.x] * thrust::complex<float>(0, 1) + shift;
      atomicAdd(count, 1);
    }
    template <class T> __global__ void negate(T *x) { x[threadIdx.x] = -x[threadIdx.x]; }
    """
    z, count = coclpy.to_device(np.complex64([1, 1j])), np.zeros(1, np.int32)
    options = ("-std=c++11",)
    coclpy.RawKernel(code, "rotate", options, backend="nvcc")((1,), (2,), (z, count))
    module = coclpy.RawModule(code=code, options=options, name_expressions=["negate<int>"])
    module.get_global("shift").set(10)
    module.get_function("rotate")(grid=(1,), block=(2,), args=(z, count), shared_mem=0)
    module.get_function("negate<int>")((1,), (1,), (count,))
    assert (list(z.get()), count[0]) == ([9, 10 - 1j], -4)


def test_sources_written_for_nvrtc():
    code = """
    typedef unsigned long long uint64_t;
    uint64_t line() { return __LINE__; }
    extern "C" __global__ void count(uint64_t *total) { atomicAdd(total, line()); }
    """
    total = np.zeros(1, np.uint64)
    coclpy.RawKernel(code, "count", ("-default-device",))((1,), (2,), (total,))
    assert total[0] == 6


def test_source_module():
    module = coclpy.SourceModule("""
    extern "C" {
    #include <pycuda-complex.hpp>
    __global__ void power(pycuda::complex<float> *z, float *size, int n) {
      z[threadIdx.x] = pow(z[threadIdx.x], n);
      size[threadIdx.x] = pycuda::abs(z[threadIdx.x]);
    }
    }""")
    z, size = np.complex64([1 + 1j, 2]), np.zeros(2, np.float32)
    power = module.get_function("power")
    power(z, size, np.int32(2), block=(2, 1, 1), stream=coclpy.Stream())
    power.prepare("PPi").prepared_call((1, 1), (2, 1, 1), z, size, 2)
    np.testing.assert_allclose([z, size], [[-4, 16], [4, 16]], atol=1e-5)


def test_elementwise_broadcasts():
    squared = coclpy.ElementwiseKernel("T x, T y", "T z", "z = (x - y) * (x - y)", "squared")
    x, y = np.arange(12, dtype=np.float32).reshape(3, 4), np.arange(4, dtype=np.float32)
    np.testing.assert_array_equal(squared(x, y), (x - y) ** 2)
    on_device = squared(coclpy.to_device(x.T.copy()).T, y)
    assert isinstance(on_device, pyopencl.array.Array)
    np.testing.assert_array_equal(on_device.get(), (x - y) ** 2)
    out = np.zeros((4, 3), np.float32).T
    assert squared(x, y, out) is out
    np.testing.assert_array_equal(out, (x - y) ** 2)
    np.testing.assert_array_equal(squared(np.float16([1, 2.5]), 2), np.float16([1, 0.25]))
    for run in (np.arange(600, dtype=np.float32), coclpy.to_device(np.arange(600, dtype="f"))):
        squared(run[::-1], run, run)
        result = run if isinstance(run, np.ndarray) else run.get()
        np.testing.assert_array_equal(result, (599 - 2 * np.arange(600)) ** 2)
    assert squared(x[:0], y).shape == (0, 4)
    with pytest.raises(coclpy.ArgumentError, match="'x' takes an array of float64; got float32"):
        squared(x, y.astype(np.float64))
    with pytest.raises(coclpy.ArgumentError, match="cannot broadcast"):
        squared(x, y[:3])


def test_elementwise_raw_arrays():
    kernel = coclpy.ElementwiseKernel(
        "raw T x, int32 by",
        "raw T y, raw int64 total",
        "int at[] = {0, 1}; y[i] = plus(x[last - i], x[at]); atomicAdd((U *)&total[0], U(by))",
        preamble="typedef unsigned long long U; __device__ T plus(T a, T b) { return a + b; }",
        loop_prep="const long last = x.shape()[0] * x.shape()[1] - 1",
    )
    x, y = np.arange(6, dtype=np.int16).reshape(2, 3), np.zeros(6, np.int16)
    total = np.zeros(1, np.int64)
    kernel(x, 2, y, total, size=6)
    assert (list(y), total[0]) == ([6, 5, 4, 3, 2, 1], 12)
    with pytest.raises(coclpy.ArgumentError, match="needs size="):
        kernel(x, 2, y, total)
    with pytest.raises(coclpy.CompileError, match="<operation>:2"):
        coclpy.ElementwiseKernel("T x", "T y", "y = x;\ny = missing")(x)


@pytest.mark.parametrize(
    "dtype", [np.complex64, pytest.param(np.complex128, marks=pytest.mark.slow)]
)
def test_complex_functions_match_numpy(dtype):
    results = [f"{name}(z)" for name in FUNCTIONS] + ["(2 - z) / (z * z + 3)", "pow(z, z)"]
    operation = ";".join(f"out[{len(results)} * i + {n}] = {x}" for n, x in enumerate(results))
    parts = [-7.5, -1.25, -0.3, -0.0, 0.0, 1e-3, 0.6, 2.0]
    z = np.array([complex(re, im) for re in parts for im in parts if re or im], dtype)
    out = np.zeros((len(z), len(results)), dtype)
    coclpy.ElementwiseKernel("T z", "raw T out", operation)(z, out)
    exact = z.astype(np.clongdouble)
    expected = [getattr(np, name.replace("a", "arc", name[0] == "a"))(exact) for name in FUNCTIONS]
    expected += [(2 - exact) / (exact * exact + 3), exact**exact]
    for name, ours, theirs in zip(results, out.T, expected, strict=True):
        np.testing.assert_allclose(ours, theirs, rtol=40 * np.finfo(dtype).eps, err_msg=name)
