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
