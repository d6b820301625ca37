"""Arguments are checked and converted by the kernel's own signature."""

import array
import dataclasses

import numpy as np
import pyopencl as cl
import pyopencl.array
import pyopencl.tools
import pytest

import coclpy

pytestmark = pytest.mark.usefixtures("python_device")

SOURCE = r"""
#include <cuda_fp16.h>
#include <cupy/complex.cuh>

enum class Mode : short { off, on };
struct Base { char tag; };
struct Particle : Base {
  float3 position;
  double mass;
  int bins[2][2];
  Mode mode;
  int low : 3;
  unsigned high : 9;
  union { int whole; float real; };
};
struct Span { const float *in; float *out; int n; };
struct Many { const float *rows[14]; float *sums[2]; };
struct Large { int values[400]; };
struct Node { Node *next; int value; };

__global__ void saxpy(float a, const float *x, float *y, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] = a * x[i] + y[i];
}
__global__ void numbers(double *out, bool flag, signed char small, unsigned short medium,
                        size_t large, double real, __half half, complex<float> z, float4 v,
                        const __half *halves, complex<double> *zs, const float4 *vs,
                        const int *maybe, __int128 wide) {
  const double seen[] = {double(flag), double(small), double(medium), double(large), real,
                         float(half), z.real(), z.imag(), v.w, float(halves[1]), vs[1].y,
                         double(maybe ? *maybe : long(wide >> 64))};
  for (int i = 0; i < 12; ++i) out[i] = seen[i];
  zs[0] = conj(zs[1]);
}
__global__ void particles(Particle one, Particle *all, int *bits) {
  all[1] = one;
  all[0].mass += one.position.z;
  bits[0] = one.low, bits[1] = one.high;
}
__global__ void shift(const int *from, int *to, int n) {
  for (int i = 0; i < n; ++i) to[i] = from[i] + 1;
}
__global__ void twice(Span span) {
  if (threadIdx.x < span.n) span.out[threadIdx.x] = 2 * span.in[threadIdx.x];
}
__global__ void many(Many m) {
  float sum = 0;
  for (int row = 0; row < 14; ++row) sum += m.rows[row][threadIdx.x];
  m.sums[0][threadIdx.x] = sum, m.sums[1][threadIdx.x] = -sum;
}
__global__ void large(Large l, int *out) { out[threadIdx.x] = l.values[399 - threadIdx.x]; }
__global__ void gather(const float *const *table, float *out) {
  out[threadIdx.x] = table[threadIdx.x][1];
}
__global__ void keep(void *slot, const float *x) { *(const float **)slot = x + 1; }
__global__ void link(Node *nodes, int n) {
  for (int i = 0; i < n; ++i) nodes[i] = {i ? &nodes[i - 1] : nullptr, i};
}
__global__ void walk(const Node *node, int *sum) {
  for (; node; node = node->next) *sum += node->value;
}
"""


@pytest.fixture(scope="module")
def module():
    return coclpy.jit(SOURCE)


def floats(n=8):
    return np.arange(n, dtype=np.float32)


def read_only(values):
    values.flags.writeable = False
    return values


def test_host_arrays_are_copied_in_and_back(module):
    x, y = read_only(floats(300)), np.ones(300, np.float32)
    module.saxpy[2, 256](2.0, x, y, len(x))
    np.testing.assert_array_equal(y, 2 * x + 1)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({1: np.zeros(8)}, "'x' takes an array of float32 .const float\\*.; got float64"),
        ({1: np.zeros(8, ">f4")}, "'x' takes an array of float32"),
        ({1: np.zeros(4, np.complex64)}, "'x' takes an array of float32"),
        ({1: floats(16)[::2]}, "'x' takes a C-contiguous"),
        ({2: floats().reshape(2, 4).T}, "'y' takes a C-contiguous.*transpose"),
        ({2: read_only(floats())}, "'y'.*read-only"),
        ({2: [1.0, 2.0]}, "'y' takes an array.*list"),
        ({2: 4096}, "'y' takes an array.*int 4096"),
        ({3: 2**31}, "'n': 2147483648 does not fit in int"),
        ({3: 8.0}, "'n' takes an integer"),
        ({0: 1e39}, "'a'.*does not fit"),
        ({0: 1j}, "'a' takes a float"),
        ({0: "2"}, "'a' takes a float"),
        ({0: floats()}, "'a' takes a float; got an array"),
    ],
)
def test_a_wrong_argument_is_named(module, change, words):
    y = coclpy.to_device(floats())
    arguments = [2.0, coclpy.zeros(8, np.float32), y, 8]
    # The first call arms the short cut, which must refuse the same things.
    module.saxpy[2, 256](*arguments)
    with pytest.raises(coclpy.ArgumentError, match=words):
        module.saxpy[2, 256](*(change.get(i, value) for i, value in enumerate(arguments)))
    np.testing.assert_array_equal(y.get(), floats())


def test_a_wrong_device_array_is_named(module):
    x = coclpy.to_device(floats())
    module.saxpy[2, 256](1, x, x.copy(), 8)
    with pytest.raises(coclpy.ArgumentError, match="'y' takes an array of float32"):
        module.saxpy[2, 256](1, x, coclpy.zeros(8, np.int32), 8)
    with pytest.raises(coclpy.ArgumentError, match="'y' takes a C-contiguous"):
        module.saxpy[2, 256](1, x, coclpy.to_device(floats(16))[::2], 8)
    with pytest.raises(coclpy.ArgumentError, match="takes 4 arguments; got 3, with none for 'n'"):
        module.saxpy[2, 256](1, x, x)


@pytest.mark.parametrize(
    ("items", "words"),
    [
        (1, r"\[grid, block\]"),
        ((0, 32), "grid's x must be from 1"),
        ((1.5, 32), "grid's x must be an integer"),
        ((1, (32, 33)), "1056 threads"),
        ((1, (1, 1, 65)), "block's z"),
        ((1, 32, 1024), "third item must be a coclpy.Stream"),
        ((1, 32, None, -1), "shared_bytes"),
    ],
)
def test_a_wrong_configuration_is_refused(module, items, words):
    with pytest.raises(coclpy.ArgumentError, match=words):
        module.saxpy[items]


def test_every_kind_of_number(module):
    out, zs = np.zeros(12), np.array([0, 1 + 2j])
    halves, vectors = np.array([0, 0.25], np.float16), floats().reshape(2, 4)
    values = (True, -128, 65535, 2**63, 0.1, 1.5, 3 - 4j, (0, 0, 0, 9))
    module.numbers[1, 1](out, *values, halves, zs, vectors, None, -(2**64))
    assert list(out) == [1, -128, 65535, 2.0**63, 0.1, 1.5, 3, -4, 9, 0.25, 5, -1]
    assert zs[0] == 1 - 2j
    module.numbers[1, 1](out, *values, halves, zs, vectors, array.array("i", [7]), 0)
    assert out[11] == 7
    with pytest.raises(coclpy.ArgumentError, match="'vs': 6 values"):
        module.numbers[1, 1](out, *values, halves, zs, floats(6), None, 0)


def test_struct_dtypes_come_from_the_source(module):
    dtype = module.dtype("Particle")
    offsets = {name: dtype.fields[name][1] for name in dtype.names}
    assert offsets == {
        "tag": 0, "position": 4, "mass": 16, "bins": 24, "mode": 40, "whole": 44, "real": 44,
    }  # fmt: skip
    assert module.dtype("ushort4").itemsize == 8
    one = {"tag": 1, "position": (1, 2, 3), "mass": 0.5, "bins": [[1, 2], [3, 4]], "mode": 1}
    one |= {"low": -3, "high": 300, "real": 2.5}
    many, bits = np.zeros(2, dtype), np.zeros(2, np.int32)
    module.particles[1, 1](one, many, bits)
    assert (many[0]["mass"], many[1]["real"], many[1]["bins"][1, 0]) == (3, 2.5, 3)
    assert list(bits) == [-3, 300]
    module.particles[1, 1](many[1], many, bits)
    assert many[0]["mass"] == 6
    with pytest.raises(coclpy.ArgumentError, match=r"'one'\.low: 4 does not fit"):
        module.particles[1, 1](one | {"low": 4}, many, bits)
    with pytest.raises(coclpy.ArgumentError, match="has no member 'weight'"):
        module.particles[1, 1](one | {"weight": 4}, many, bits)
    with pytest.raises(coclpy.ArgumentError, match="'all' takes an array of"):
        module.particles[1, 1](one, np.zeros(2, [("mass", "f8", 6)]), bits)


def test_overlapping_views_keep_their_aliasing(module):
    values = np.zeros(6, np.int32)
    module.shift[1, 1](values[:-1], values[1:], 5)
    assert list(values) == [0, 1, 2, 3, 4, 5]
    on_device = coclpy.zeros(6, np.int32)
    other = coclpy.zeros(7, np.int32)
    module.shift[1, 1](on_device[:-1], other[2:], 5)
    module.shift[1, 1](on_device[:-1], on_device[1:], 5)
    assert list(on_device.get()) == [0, 1, 2, 3, 4, 5]
    assert list(other.get()) == [0, 0, 1, 1, 1, 1, 1]


def test_repeated_launches_follow_their_arguments(module):
    x, y = coclpy.to_device(floats()), coclpy.zeros(8, np.float32)
    expected_x, expected_y = floats(), np.zeros(8, np.float32)
    for step, start in enumerate([0, 0, 0, 1, 3, 0, 2]):
        module.saxpy[2, 256](step, x[start:], y[start:], 8 - start)
        expected_y[start:] += step * expected_x[start:]
        x, y, expected_x, expected_y = y, x, expected_y, expected_x
    np.testing.assert_array_equal([x.get(), y.get()], [expected_x, expected_y])


def test_structs_hold_arrays(module):
    @dataclasses.dataclass
    class Span:
        out: object
        n: int

    out = coclpy.zeros(9, np.float32)
    module.twice[1, 8]((floats(), out[1:], 8))
    np.testing.assert_array_equal(out.get()[1:], 2 * floats())
    with pytest.raises(coclpy.ArgumentError, match="needs a value for its member 'in'"):
        module.twice[1, 8](Span(out, 8))
    with pytest.raises(coclpy.ArgumentError, match=r"'span'\.in takes an array of float32"):
        module.twice[1, 8]((np.zeros(8), out, 8))


def test_more_arrays_than_slabs(module):
    rows = [coclpy.to_device(floats() + row) for row in range(14)]
    sums = [coclpy.zeros(8, np.float32), np.zeros(8, np.float32)]
    module.many[1, 8]({"rows": rows, "sums": sums})
    np.testing.assert_array_equal([sums[0].get(), -sums[1]], [14 * floats() + 91] * 2)


def test_parameters_beyond_a_weak_devices_limit(module):
    out = np.zeros(4, np.int32)
    module.large[1, 4]([np.arange(400, dtype=np.int32)], out)
    assert list(out) == [399, 398, 397, 396]


def test_pointers_in_device_memory(module):
    arrays = [coclpy.to_device(floats() + 10 * i) for i in range(20)]
    table = np.array([coclpy.address_of(array) for array in arrays], np.uint64)
    out = np.zeros(20, np.float32)
    module.gather[1, 20](table, out)
    np.testing.assert_array_equal(out, 10 * np.arange(20) + 1)

    slot, kept = coclpy.zeros(1, np.uint64), coclpy.to_device(floats())
    module.keep[1, 1](slot, kept)
    module.gather[1, 1](slot, out)
    assert out[0] == 2

    nodes, total = coclpy.empty(5, module.dtype("Node")), np.zeros(1, np.int32)
    module.link[1, 1](nodes, 5)
    module.walk[1, 1](nodes[4:], total)
    assert total[0] == 10


def test_a_users_own_context_queue_and_memory(module):
    context = cl.Context([coclpy.default_stream().device])
    queue = cl.CommandQueue(context)
    pool = cl.tools.MemoryPool(cl.tools.ImmediateAllocator(queue))
    x, y = cl.array.to_device(queue, floats()), cl.array.zeros(queue, 8, np.float32, allocator=pool)
    module.saxpy[2, 256](1, x, y, 8)
    module.saxpy[2, 256, queue](1, x.data, y, 8)
    np.testing.assert_array_equal(y.get(), 2 * floats())
    module.twice[1, 8]((x, y[1:], 7))
    np.testing.assert_array_equal(y.get()[1:], 2 * floats(7))
    with pytest.raises(coclpy.ArgumentError, match="'y' belongs to another OpenCL context"):
        module.saxpy[2, 256](1, x, coclpy.zeros(8, np.float32), 8)
    constant = cl.Buffer(queue.context, cl.mem_flags.READ_ONLY, 32)
    with pytest.raises(coclpy.ArgumentError, match=r"'y'.*read-only"):
        module.saxpy[2, 256](1, x, constant, 8)


def test_tensors_come_in_through_dlpack(module):
    class Tensor:
        def __init__(self, values):
            self.__dlpack__ = values.__dlpack__
            self.__dlpack_device__ = values.__dlpack_device__

    y = floats()
    module.saxpy[2, 256](3, Tensor(floats()), Tensor(y), 8)
    np.testing.assert_array_equal(y, 4 * floats())
    np.testing.assert_array_equal(coclpy.to_device(Tensor(y)).get(), y)


def test_empty_arrays(module):
    assert module.saxpy[2, 256](1, floats(0), coclpy.empty(0, np.float32), 0) is None
    assert coclpy.to_device(floats(0)).get().shape == (0,)
