"""Modules for the driver API: linked from several objects, or with static variables."""

LOADER = """
#include <cuda.h>
#include <cstdio>
int main(int, char** words) {
  int* value;
  cudaMallocHost(&value, sizeof *value);
  CUmodule module;
  CUfunction kernel;
  void* arguments[] = {&value};
  if (cuModuleLoad(&module, words[1]) || cuModuleGetFunction(&kernel, module, "answer")) return 1;
  if (cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, 0, arguments, 0) || cuCtxSynchronize()) return 2;
  printf("%d", *value);
}
"""


def test_objects_link_into_a_module(coclpy_command, run_cuda, tmp_path):
    (tmp_path / "a.cu").write_text("__device__ int twice(int x) { return 2 * x; }")
    (tmp_path / "b.cu").write_text(
        '__device__ int twice(int); extern "C" __global__ void answer(int* p) { *p = twice(21); }'
    )
    coclpy_command("build", "-dc", "a.cu", "b.cu", cwd=tmp_path)
    coclpy_command("build", "-cubin", "-dlink", "a.o", "b.o", cwd=tmp_path)
    assert run_cuda(LOADER, args=[tmp_path / "a_dlink.cubin"]).stdout == "42"


def test_the_host_reaches_a_static_variable_by_its_plain_name(coclpy_command, run_cuda, tmp_path):
    (tmp_path / "a.cu").write_text(
        "static __constant__ int first[2]; static __device__ int second = 1;"
        'extern "C" __global__ void answer(int* p) { *p = first[0] * second; }'
    )
    coclpy_command("build", "-cubin", "a.cu", cwd=tmp_path)
    setting = """
  CUdeviceptr at;
  if (cuModuleGetGlobal(&at, 0, module, "first") || cuMemsetD32(at, 6, 1)) return 3;
  if (cuModuleGetGlobal(&at, 0, module, "second") || cuMemsetD32(at, 7, 1)) return 4;
  if (cuLaunchKernel"""
    loader = LOADER.replace("  if (cuLaunchKernel", setting)
    assert run_cuda(loader, args=[tmp_path / "a.cubin"]).stdout == "42"
