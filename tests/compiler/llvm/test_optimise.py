"""What LLVM's optimiser is made to do, and kept from doing, to clang's output."""

import pytest

from coclpy.compiler.frontend.clang import device_ir
from coclpy.compiler.frontend.options import FULL_DEBUG_INFO, CompileOptions
from coclpy.compiler.llvm.call_graph import MAX_INLINED_LINES
from coclpy.compiler.llvm.optimise import optimise
from coclpy.compiler.llvm.parser import parse_module
from coclpy.support.errors import CompileError

SOURCE = """
#define KERNEL extern "C" __global__ void
typedef struct { float weights[62]; int* next; } Filter;
typedef unsigned short word;
__device__ int named_by_the_host;
__device__ __noinline__ void add(int* p, int n) { p[n] += n; }
__device__ __noinline__ float cube(float x) { return x * x * x; }
__device__ float pick(Filter filter, int i) { return filter.weights[i]; }
__device__ int depth(const int* next, int i) { return i ? depth(next, next[i]) - depth(next, i / 2) : 1; }

KERNEL calls(int* p, float* x) { add(p, 1), add(p, 2), *x = cube(*x), *p = depth(p, *p); }
KERNEL __launch_bounds__(96) bounded(const word* __restrict__ p, const Filter f, void** q) {}
KERNEL rereads(int* __restrict__ p) { int old = p[0]; __syncthreads(); p[1] = p[0] - old; }
KERNEL copies(float* out, Filter filter) { *out = pick(filter, threadIdx.x); }
KERNEL rolled(float* p, int n) { for (int i = 0; i < n; ++i) p[i] = i; }
KERNEL unrolled(float* p) {
#pragma unroll
  for (int i = 0; i < 200; ++i) p[i] = i;
}
KERNEL chooses(int* p) {
  int v = 0;
  switch (*p) { case 0: v = 900; break; case 1: v = 77; break; case 2: v = 5; break; case 3: v = 1e6; }
  *p = v;
}
"""  # noqa: E501


@pytest.fixture(scope="module")
def compile_text(tmp_path_factory):
    def compile_(text, **settings):
        path = tmp_path_factory.mktemp("optimise") / "source.cu"
        path.write_text(text)
        return device_ir(path, CompileOptions(**settings))

    return compile_


@pytest.fixture(scope="module")
def text(compile_text):
    return compile_text(SOURCE, clang_flags=FULL_DEBUG_INFO)


@pytest.fixture(scope="module")
def module(text):
    return parse_module(optimise([text]))


def count(function, op):
    return sum(each.op == op for each in function.instructions())


def test_only_recursion_and_plain_arithmetic_stay_functions(module):
    kept = [each for each in module.functions.values() if each.blocks and not each.is_kernel]
    assert {each.source_name for each in kept} == {"cube", "depth"}


def test_an_unmangled_kernel_keeps_its_signature(module):
    kernel = module.functions["bounded"]
    assert kernel.signature == "void bounded(const unsigned short *p, Filter f, void **q)"
    assert [each.is_restrict for each in kernel.arguments] == [True, False, False]
    assert (kernel.max_threads, kernel.arguments[1].by_value.size) == (96, 256)


def test_restrict_does_not_carry_a_value_across_a_barrier(module):
    kernel = module.functions["rereads"]
    assert (count(kernel, "load"), kernel.arguments[0].is_restrict) == (2, True)


def test_a_struct_parameter_is_read_in_place(module):
    assert count(module.functions["copies"], "alloca") == 0


def test_loops_of_unknown_length_stay_and_pragmas_unroll(module):
    assert [count(module.functions[name], "store") for name in ("rolled", "unrolled")] == [1, 200]


def test_a_switch_does_not_become_a_table(module):
    assert list(module.globals) == ["named_by_the_host"]


def test_a_pragma_that_cannot_be_honoured_is_no_warning(compile_text, capfd):
    loop = "for (int i = 0; i < n; ++i) p[i] = i;"
    text = compile_text(f"__global__ void k(int* p, int n) {{\n#pragma unroll\n{loop} }}")
    assert count(parse_module(optimise([text])).kernels[0], "store") == 1
    assert capfd.readouterr().err == ""


def test_selecting_kernels(text):
    assert list(parse_module(optimise([text], ["rolled"])).functions) == ["rolled"]


def test_linking(compile_text):
    common = "static __device__ __noinline__ int own(int* p) {{ return *p + {}; }}\n"
    caller = "__device__ int other(int*); __global__ void k(int* p) { *p = own(p) + other(p); }"
    callee = "__device__ int other(int* p) { return own(p); }"
    first = compile_text(common.format(1) + caller, relocatable=True)
    second = compile_text(common.format(20) + callee, relocatable=True)
    [kernel] = parse_module(optimise([second, first])).functions.values()
    assert 21 in [
        getattr(each.operands[-1], "bits", 0) for each in kernel.blocks[0].instructions[:-1]
    ]
    with pytest.raises(CompileError, match="cannot link the device code"):
        optimise([second, second])


@pytest.mark.slow
def test_calls_that_multiply_are_not_all_inlined(compile_text):
    levels = "".join(
        f"__device__ void f{n + 1}(volatile int* p) {{ f{n}(p); f{n}(p + 1); }}\n"
        for n in range(40)
    )
    first = "__device__ void f0(volatile int* p) { *p = 1; }\n"
    text = optimise([compile_text(f"{first}{levels}__global__ void k(int* p) {{ f40(p); }}")])
    assert text.count("\n") < MAX_INLINED_LINES


def test_text_that_is_not_llvm():
    with pytest.raises(CompileError, match="LLVM cannot read"):
        optimise(["define nonsense"])
