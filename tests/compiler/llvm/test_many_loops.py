"""Loops whose tests were moved to their ends run as often as they did."""

from coclpy.compiler.frontend.clang import device_ir
from coclpy.compiler.frontend.sources import Source
from coclpy.compiler.llvm import many_loops
from coclpy.compiler.llvm.call_graph import CallGraph
from coclpy.compiler.llvm.outline import Outline

SOURCE = """
#include <cstdio>
__host__ __device__ unsigned stir(unsigned v, int n) {
  for (int i = 0; i < n; ++i) {
    int j = i;
    while (j-- > 0) {
      if (v & 4) { ++v; continue; }
      if (v % 7 == 0) break;
      v = v * 3 + j;
    }
    v += i;
  }
  for (int i = 0; i < n && v % 5; ++i) v += 2;
  return v;
}

template <int kCopies>
__host__ __device__ unsigned many(unsigned v, int n, bool is_wanted) {
  if constexpr (kCopies == 1) return is_wanted ? stir(v, n) : v;
  else return many<kCopies / 2>(many<kCopies / 2>(v, n, is_wanted), n, kCopies <= 4 && is_wanted);
}

__global__ void run(unsigned* out) {
  out[threadIdx.x] = many<COPIES>(threadIdx.x, threadIdx.x % 9, true);
}

int main() {
  unsigned* out;
  cudaMallocManaged(&out, 64 * sizeof *out);
  run<<<1, 64>>>(out);
  cudaDeviceSynchronize();
  int right = 0;
  for (int i = 0; i < 64; ++i) right += out[i] == many<COPIES>(i, i % 9, true);
  printf("%d\\n", right);
}
"""


def copied_tests(copies):
    outline = Outline(device_ir(Source.from_text(SOURCE.replace("COPIES", copies), "loops.cu")))
    many_loops.rotate_many_loops(CallGraph(outline))
    return str(outline).count("br i1 %first-turn.")


def test_only_a_kernel_with_many_loops_is_changed():
    assert (copied_tests("4"), copied_tests("256")) == (0, 2)


def test_the_results_are_the_hosts(run_cuda):
    assert run_cuda(SOURCE, "-DCOPIES=256", "-std=c++17").stdout == "64\n"
