"""Names, templates, variables, reports, streams, threads and the cache."""

import sys
import uuid
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pyopencl as cl
import pyopencl.array
import pytest

import coclpy

pytestmark = pytest.mark.usefixtures("python_device")

SOURCE = r"""
__constant__ float weights[2][2] = {{1, 2}, {3, 4}};
static __constant__ float bias;
__device__ int calls;
__device__ const float *source;

namespace physics {
__global__ void weigh(float *out) {
  out[threadIdx.x] = weights[1][threadIdx.x] + bias + (source ? source[threadIdx.x] : 0);
  atomicAdd(&calls, 1);
}
}
template <class T> __global__ void scale(T *x, T factor) {
  x[threadIdx.x] *= factor;
  atomicAdd(&calls, 1);
}
__global__ void fill(int *x) { *x = N; }
__global__ void fill(float *x) { *x = -N; }

extern "C" __global__ void report(int n) {
  printf("%d|%5.2f|%-4s|%*llx|%c%%\n", n, 0.5f, "ab", 4, 255ull, 'z');
  assert(n >= 0);
}
__global__ void reverse(int *x) {
  extern __shared__ int staged[];
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  staged[threadIdx.x] = x[i];
  __syncthreads();
  x[i] = staged[blockDim.x - 1 - threadIdx.x] + __shfl_sync(~0u, threadIdx.x, 1);
}
__global__ void add(int *x, int amount) { x[blockIdx.x * blockDim.x + threadIdx.x] += amount; }
__global__ void allocate(int **slot) { *slot = new int(42); }
__global__ void release(int **slot, int *out) { *out = **slot; delete *slot; }
"""

SMALL = '#include "value.h"\n__global__ void put(int *x) { *x = VALUE; }'


@pytest.fixture
def module():
    return coclpy.jit(SOURCE, options=("-D N=4",))


def test_names(module):
    assert module.weigh is module["physics::weigh"]
    assert str(module.add.signature) == "add(int* x, int amount)"
    assert "calls" in module
    assert not hasattr(module, "absent")
    with pytest.raises(KeyError, match="scale<float>"):
        module["scale"]
    with pytest.raises(KeyError, match=r"(?s)ambiguous.*_Z4fillPf"):
        module["fill"]
    x = np.zeros(1, np.float32)
    module["_Z4fillPf"][1, 1](x)
    assert x[0] == -4
    with pytest.raises(coclpy.CompileError, match="scale"):
        module["scale<void>"]


def test_variables_are_shared_with_templates(module):
    assert module.weights.get().tolist() == [[1, 2], [3, 4]]
    module.weights.set([[0, 0], [10, 20]])
    module.bias = 0.5
    module["source"] = coclpy.to_device(np.float32([100, 200]))
    out = np.zeros(2, np.float32)
    module.weigh[1, 2](out)
    module["scale<float>"][1, 2](out, 2)
    assert list(out) == [221, 441]
    assert module.calls.get() == 4
    module.add[1, 1](module.calls, 10)
    assert module.calls.get() == 14
    with pytest.raises(coclpy.ArgumentError, match="variable 'weights' takes the 2 values"):
        module.weights.set([1, 2, 3])


def test_variables_follow_a_module_to_another_context(module):
    context = cl.Context([coclpy.default_stream().device])
    queue = cl.CommandQueue(context)
    theirs, ours = cl.array.zeros(queue, 2, np.float32), coclpy.zeros(2, np.float32)
    module.calls = 100
    for x in (ours, ours, theirs, theirs, ours):
        module["scale<float>"][1, 2](x, 2)
    assert module.calls.get() == 110


def test_printf_and_assert(module, capsys):
    module.report[1, 1](7)
    assert capsys.readouterr().out == "7| 0.50|ab  |  ff|z%\n"
    with pytest.raises(coclpy.LaunchError, match=r"(?s)source\.cu:22.*n >= 0"):
        module.report[1, 1](-1)
    module.report[1, 1](8)
    assert [line[:2] for line in capsys.readouterr().out.splitlines()] == ["-1", "8|"]


def test_the_device_heap(module):
    slot, out = coclpy.zeros(1, np.uint64), np.zeros(1, np.int32)
    module.allocate[1, 1](slot)
    module.release[1, 1](slot, out)
    assert out[0] == 42


def check_reverse(module, shared_bytes):
    x = np.arange(3 * 1024, dtype=np.int32).reshape(3, 1024)
    expected = x[:, ::-1] + np.arange(1024) // 32 * 32 + 1
    module.reverse[3, 1024, None, shared_bytes](x)
    np.testing.assert_array_equal(x, expected)


def test_dynamic_shared_memory_and_warps(module):
    check_reverse(module, 4096)


def test_the_minimal_limits(run_command):
    """A block and shared memory beyond the device's, and no shared virtual memory."""
    script = f"""
import runpy, coclpy, numpy as np
tests = runpy.run_path({__file__!r})
module = coclpy.jit(tests["SOURCE"], ("-D N=4",))
tests["check_reverse"](module, 40_000)
x = coclpy.zeros(2048, np.int32)
for amount in (1, 2, 3):
    module.add[2, 1024](x, amount)
assert (x.get() == 6).all()
"""
    run_command([sys.executable, "-c", script], env={"COCLPY_LIMITS": "minimal"})


def test_streams_and_events(module):
    first, second = coclpy.Stream(), coclpy.Stream()
    x = coclpy.zeros(64, np.int32)
    gate = cl.UserEvent(first.context)
    module.add[1, 64, first](x, 1)
    first.synchronize()
    start = first.record()
    cl.enqueue_barrier(first, [gate])
    try:
        # Neither launch can have finished, so these calls return only if they are asynchronous.
        module.add[1, 64, first](x, 2)
        module.add[1, 64, second](x, 4)
        end = coclpy.Event().record(second)
        assert not end.done
    finally:
        gate.set_status(cl.command_execution_status.COMPLETE)
    assert (x.get() == 7).all()
    coclpy.synchronize()
    assert end.done
    assert start.elapsed_time(end) > 0
    assert 0 < coclpy.benchmark(module.add[1, 64], x, 1, repeat=3, warmup=1) < 1
    assert (x.get() == 11).all()


def test_a_with_block_chooses_the_stream(module):
    x = coclpy.zeros(64, np.int32)
    module.add[1, 64](x, 1)
    with coclpy.Stream() as stream:
        module.add[1, 64](x, 1)
        assert x.events[-1].command_queue == coclpy.empty(1, "f").queue == stream
    module.add[1, 64](x, 1)
    assert x.events[-1].command_queue == coclpy.default_stream()
    assert (x.get() == 3).all()


def test_several_threads(module):
    shared = coclpy.zeros(64, np.int32)

    def work(number):
        stream, own = coclpy.Stream(), coclpy.zeros(64, np.int32)
        for _ in range(50):
            module.add[1, 64](own, number)
            module.add[1, 64, stream](shared, 1)
        host = np.ones(2, np.float32)
        module["scale<float>"][1, 2](host, number)
        return own.get()[63], host[1]

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(4) as pool:
            assert list(pool.map(work, range(4))) == [(50 * n, n) for n in range(4)]
    finally:
        sys.setswitchinterval(interval)
    assert (shared.get() == 200).all()
    assert module.calls.get() == 8


def test_compile_errors_name_the_line():
    with pytest.raises(coclpy.CompileError, match=r"source\.cu:3.*undeclared"):
        coclpy.jit("\n__global__ void k(int *x) {\n  *x = missing;\n}")
    with pytest.raises(coclpy.CompileError, match=r"source\.cu:2.*cannot translate"):
        coclpy.jit('__global__ void k() {\n  asm volatile("wgmma.fence.sync.aligned;");\n}')
    with pytest.raises(coclpy.CompileError, match="cannot read"):
        coclpy.jit("absent.cu")


def test_translate_needs_no_device(run_command):
    script = """
import sys, coclpy
found = coclpy.translate("template <class T> __global__ void f(const T *x, T *y) { *y = *x; }",
                         kernels=["f<short>"])
x, y = found.kernels["f<short>"].parameters
assert (x.name, x.type, x.dtype, x.is_const, y.is_const) == ("x", "const short*", "i2", True, False)
assert "__kernel" in found.source and "pyopencl" not in sys.modules
"""
    run_command([sys.executable, "-c", script])


def test_a_cached_module_needs_no_compiler(run_command, tmp_path):
    (tmp_path / "put.cu").write_text(f"{SMALL} // {uuid.uuid4()}")
    script = """
import sys
import coclpy
assert "numpy" not in sys.modules
import numpy as np
started = []
sys.addaudithook(lambda event, arguments: event == "subprocess.Popen" and started.append(event))
x = np.zeros(1, np.int32)
coclpy.jit("put.cu").put[1, 1](x)
print(x[0], bool(started), "llvmlite" in sys.modules)
"""

    def run():
        env = {"COCLPY_CACHE": "1"}
        return run_command([sys.executable, "-c", script], cwd=tmp_path, env=env).stdout

    (tmp_path / "value.h").write_text("#define VALUE 1")
    assert (run(), run()) == ("1 True True\n", "1 False False\n")
    (tmp_path / "value.h").write_text("#define VALUE 2")
    assert run() == "2 True True\n"
