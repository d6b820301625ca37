"""A wild access on the CPU device is CUDA's error, and the process lives."""

import signal

import pytest

from coclpy.native.archive import embedded_driver
from coclpy.support.resources import RUNTIME_DIR

pytestmark = pytest.mark.skipif(not embedded_driver(), reason="needs the embedded device")
EMBEDDED = {"COCLPY_DEVICE": "embedded", "COCLPY_LIMITS": "", "COCLPY_MEMORY": ""}

PROGRAM = """
#include <cstdio>
// The other blocks wait for the first, which may never get there.
__global__ void scribble(int* target, volatile int* done) {
  if (blockIdx.x == 0) *target = 7, *done = 1;
  while (!*done) {}
}
void attempt(bool is_wild) {
  int *cells, value = 0;
  cudaMalloc(&cells, 8);
  cudaMemset(cells, 0, 8);
  scribble<<<64, 1>>>(is_wild ? (int*)0xdead00000000beec : cells, cells + 1);
  const cudaError_t first = cudaMemcpy(&value, cells, 4, cudaMemcpyDeviceToHost);
  printf("%s %s %d\\n", cudaGetErrorName(first), cudaGetErrorName(cudaDeviceSynchronize()), value);
}
int main(int count, char**) {
  attempt(true);
  cudaDeviceReset();
  attempt(false);
  if (count > 1) *(volatile int*)8 = 0;
}
"""


def test_the_error_names_the_kernel_and_sticks_until_a_reset(run_cuda):
    finished = run_cuda(PROGRAM, env=EMBEDDED)
    assert finished.stdout.splitlines() == [
        "cudaErrorIllegalAddress cudaErrorIllegalAddress 0",
        "cudaSuccess cudaSuccess 7",
    ]
    assert "kernel scribble" in finished.stderr and "illegal memory access" in finished.stderr


def test_a_wild_access_of_the_host_still_ends_the_program(run_cuda):
    finished = run_cuda(PROGRAM, args=["host"], env=EMBEDDED, status=None)
    assert finished.returncode == -signal.SIGSEGV


# Opens and closes kernels as PoCL's cache of them does.
DRIVER = """
#include <cassert>
#include "os/kernel_faults_linux.cpp"
void coclpy::notice(const char*, ...) {}
int main(int, char** paths) {
  using namespace coclpy::os;
  KernelFaults record;
  guarding_call("dlsym", record);
  record.watch("k", "k");
  void* libraries[4];
  const auto load = [&](int n) {
    libraries[n] = dlopen(paths[n], RTLD_NOW);
    return reinterpret_cast<WorkGroup>(find_guarded(libraries[n], "_pocl_kernel_k_workgroup"));
  };
  const WorkGroup first = load(1);
  load(1);
  close_guarded(libraries[1]);
  load(2);
  int ran = 0;
  first(&ran, nullptr, 0, 0, 0);
  assert(ran == 1);
}
"""


def test_a_kernel_that_was_opened_twice_survives_one_close(run_command, tmp_path):
    (tmp_path / "k.c").write_text("void _pocl_kernel_k_workgroup(int *ran) { *ran = NUMBER; }")
    for number in (1, 2):
        flags = ["-shared", "-fPIC", f"-DNUMBER={number}", "-o", f"{number}.so"]
        run_command(["cc", "k.c", *flags], cwd=tmp_path)
    (tmp_path / "driver.cpp").write_text(DRIVER)
    folders = [f"-I{RUNTIME_DIR / name}" for name in ("src", "include")]
    run_command(["c++", "-std=c++17", *folders, "driver.cpp", "-o", "driver"], cwd=tmp_path)
    assert run_command([tmp_path / "driver", "./1.so", "./2.so"], cwd=tmp_path).returncode == 0
