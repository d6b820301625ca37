"""What nvcc offers beyond clang."""

from pathlib import Path

import pytest

PROGRAMS = Path(__file__).parent / "programs"


def test_code_that_clang_alone_rejects(run_cuda):
    assert run_cuda(PROGRAMS / "dialect.cu").stdout == "11162 11100 line 35\n8 0\n31 41\n"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "latin-1"])
def test_repaired_code_means_what_gcc_makes_of_it(run_cuda, run_command, tmp_path, encoding):
    source = tmp_path / "habits.cu"
    text = (PROGRAMS / "gcc_habits.cpp").read_text(encoding="utf-8")
    source.write_text(text, encoding=encoding, newline="\r\n")
    run_command(["g++", "-w", "-x", "c++", source, "-o", tmp_path / "by_gcc"])
    assert run_cuda(source).stdout == run_command([tmp_path / "by_gcc"]).stdout


def test_managed_variables(run_cuda):
    assert run_cuda(PROGRAMS / "managed.cu", "-O2").stdout == "25 2 26 42\n"


def test_openmp(run_cuda):
    assert run_cuda(PROGRAMS / "openmp.cu", "-Xcompiler", "-fopenmp").stdout.splitlines() == [
        "threads 4 entered 4 copied 20 sections 11",
        "marks 1 2 3 4",
        "serial 1 chosen 3 wrong sums 0",
        "order 01234567 tasks 304",
    ]


def test_host_code_that_a_kernel_reaches_is_still_an_error(coclpy_command, tmp_path):
    source = tmp_path / "reached.cu"
    source.write_text(
        "int on_host();\n"
        "__host__ __device__ int both() { return on_host(); }\n"
        "__global__ void kernel(int *out) { *out = both(); }\n"
    )
    messages = coclpy_command("compile", source, status=1).stderr
    assert "reached.cu:2" in messages
    assert "a call to on_host" in messages and "a __host__ function cannot run" in messages


def test_the_hosts_assembly_is_an_error_only_if_it_runs(run_cuda):
    source = r"""
#include <cstdio>
inline int cycles() { int low, high; asm volatile("rdtsc" : "=a"(low), "=d"(high)); return low; }
inline int next(int x) { asm("# a note"); return x + 1; }
template <class T> __host__ __device__ T both(T x) { return x > 9 ? cycles() : next(x); }
__global__ void kernel(int x) { printf("%d\n", both(x)); }
int main() {
  kernel<<<1, 1>>>(2);
  cudaDeviceSynchronize();
  kernel<<<1, 1>>>(10);
  puts(cudaGetErrorName(cudaDeviceSynchronize()));
}
"""
    finished = run_cuda(source)
    assert finished.stdout == "3\ncudaErrorInvalidPc\n"
    assert ".cu:3: a kernel reached the assembly of a __host__ function" in finished.stderr


def test_a_template_for_both_sides_may_call_host_code(run_cuda):
    source = r"""
#include <cstdio>
int on_host(int x) { return x + 1; }
template <class T>
__host__ __device__ T both(T x) { return on_host(x); }
template __host__ __device__ int both(int);
__global__ void kernel(int *out) { *out = 1; }
int main() { printf("%d\n", both(2)); }
"""
    assert run_cuda(source).stdout == "3\n"


def test_untranslatable_kernel_warns_and_fails_only_when_launched(coclpy_command, tmp_path):
    source = tmp_path / "unused.cu"
    source.write_text(
        '__global__ void bad() { asm volatile("wgmma.fence.sync.aligned;"); }\n'
        "__global__ void good() {}\n"
        "int main() {\n"
        '  good<<<1, 1>>>(); printf("%d ", cudaGetLastError() == cudaSuccess);\n'
        '  bad<<<1, 1>>>(); printf("%d", cudaGetLastError() == cudaSuccess);\n'
        "}\n"
    )
    finished = coclpy_command("run", source)
    assert finished.stdout == "1 0"
    assert "warning: launching bad" in finished.stderr
    assert "unused.cu:1" in finished.stderr


def test_a_standard_template_that_the_host_needs_first(run_cuda):
    source = """
    #include <complex>
    #include <cstdio>
    using Z = std::complex<float>;
    float on_host(Z z) { return std::__complex_abs(z); }
    __global__ void length(Z z) { printf("%g", std::abs(z)); }
    int main() { length<<<1, 1>>>({3, on_host({0, 4})}), cudaDeviceSynchronize(); }
    """
    assert run_cuda(source).stdout == "5"


def test_device_code_may_use_what_only_the_device_side_declares(run_cuda):
    source = r"""
#include <cstdio>
#ifdef __CUDA_ARCH__
__device__ void atomicAdd(long long* to, long long x) { atomicAdd((unsigned long long*)to, x); }
#endif
template <class T> __device__ void count(T* total) { atomicAdd(total, T(2)); }
__managed__ long long total;
__global__ void kernel() { count(&total); }
int main() { kernel<<<1, 21>>>(); cudaDeviceSynchronize(); printf("%lld\n", total); }
"""
    assert run_cuda(source).stdout == "42\n"
