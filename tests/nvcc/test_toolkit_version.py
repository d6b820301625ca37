"""Everything that names a CUDA version names the same one."""

import importlib.metadata
import re

import pytest

from coclpy.compiler.frontend.options import TOOLKIT_VERSION
from coclpy.support.resources import INCLUDE_DIR

MAJOR, MINOR, BUILD = TOOLKIT_VERSION
NUMBER = MAJOR * 1000 + MINOR * 10
ASKS = """
#include <cstdio>
#include <cuda.h>
int main() {
  int runtime, driver, low;
  cudaRuntimeGetVersion(&runtime), cudaDriverGetVersion(&driver), cuDriverGetVersion(&low);
  printf("%d %d %d %d %d ", runtime, driver, low, CUDART_VERSION, CUDA_VERSION);
  printf("%d.%d.%d", __CUDACC_VER_MAJOR__, __CUDACC_VER_MINOR__, __CUDACC_VER_BUILD__);
}
"""
USES_CCCL = """
#include <cub/warp/warp_reduce.cuh>
#include <cuda/std/tuple>
#include <thrust/iterator/counting_iterator.h>
__global__ void peak(int* out) {
  __shared__ cub::WarpReduce<int>::TempStorage scratch;
  auto two = cuda::std::make_tuple(thrust::counting_iterator<int>(1)[threadIdx.x], cub::Max());
  *out = cub::WarpReduce<int>(scratch).Reduce(cuda::std::get<0>(two), cuda::std::get<1>(two));
}
"""


@pytest.fixture
def cccl_version():
    pytest.importorskip("nvidia.cuda_cccl")
    return importlib.metadata.version("nvidia-cuda-cccl-cu12")


def test_macros_and_calls(run_cuda):
    assert run_cuda(ASKS).stdout == f"{NUMBER} " * 5 + f"{MAJOR}.{MINOR}.{BUILD}"


def test_what_build_tools_read(coclpy_command):
    printed = coclpy_command("build", "--version").stdout
    assert f"release {MAJOR}.{MINOR}, V{MAJOR}.{MINOR}.{BUILD}\n" in printed
    header = (INCLUDE_DIR / "cuda.h").read_text()
    assert re.findall(r"#define CUDA_VERSION (.*)", header) == [str(NUMBER)]


def test_cccl_is_that_toolkits(cccl_version):
    assert cccl_version.startswith(f"{MAJOR}.{MINOR}.")


@pytest.mark.parametrize("level", [11, 14, 20])
def test_cccl_takes_each_language_level(cccl_version, coclpy_command, tmp_path, level):
    (tmp_path / "peak.cu").write_text(USES_CCCL)
    finished = coclpy_command("compile", tmp_path / "peak.cu", f"-std=c++{level}")
    assert "__kernel WORK_ITEMS_MEET void peak" in finished.stdout
