"""Things that real programs get away with under nvcc and GCC."""

SOURCE = r"""
#include <cstdio>
#include <vector>

__global__ void square(int* values) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  values[i] = i * i;
}

int main() {
  const int count = 1 << 17;
  std::vector<int> values(count);
  int* device;
  cudaMalloc(&device, count * sizeof(int));
  square<<<count / 256, 256>>>(device);
  cudaMemcpy(values.data(), device, count * sizeof(int), cudaMemcpyDeviceToHost);
  for (int i = 0; i < count; ++i)
    if (values[i] != i * i) return printf("%d differs\n", i);
  puts("equal");
}
"""


def test_signed_overflow_wraps_on_the_host_as_on_the_device(run_cuda):
    assert run_cuda(SOURCE, "-O3").stdout == "equal\n"


def test_a_header_may_fall_back_on_one_that_is_not_installed(coclpy_command, tmp_path):
    (tmp_path / "platform.h").write_text("#ifndef __NVCC__\n#include <other/gpu.h>\n#endif\n")
    (tmp_path / "app.cu").write_text('#include "platform.h"\n__global__ void nothing() {}\n')
    coclpy_command("compile", "app.cu", "-o", "app.cl", cwd=tmp_path)
    assert "__kernel void nothing" in (tmp_path / "app.cl").read_text()


def test_thrusts_zip_iterator_brings_its_tuple(coclpy_command, tmp_path):
    (tmp_path / "app.cu").write_text(
        "#include <thrust/iterator/zip_iterator.h>\n"
        "__global__ void second(thrust::tuple<int, int> two, int* x) { *x = thrust::get<1>(two); }"
    )
    assert "__kernel void second" in coclpy_command("compile", tmp_path / "app.cu").stdout
