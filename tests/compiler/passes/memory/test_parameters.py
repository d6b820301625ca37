"""Parameters that are large, or that are named like something of ours."""

import re

from coclpy.compiler.codegen.names import Namer
from coclpy.compiler.intrinsics.helpers import find_helper
from coclpy.support.resources import TEMPLATE_DIR

CHANGES_ITS_COPY = r"""
#include <cstdio>
struct Table { int entries[2000]; };
__global__ void bump(Table table, int* out, int at) {
  table.entries[at] += threadIdx.x;
  __syncthreads();
  out[threadIdx.x] = table.entries[7];
}
int main() {
  static Table table;
  table.entries[7] = 100;
  int *out, results[3];
  cudaMalloc(&out, sizeof results);
  bump<<<1, 3>>>(table, out, 7);
  cudaMemcpy(results, out, sizeof results, cudaMemcpyDeviceToHost);
  printf("%d %d %d", results[0], results[1], results[2]);
}
"""


def test_each_thread_changes_its_own_copy_of_a_large_struct(run_cuda):
    assert run_cuda(CHANGES_ITS_COPY).stdout == "100 101 102"


def test_parameters_past_cudas_limit_are_refused(coclpy_command, tmp_path):
    source = "struct S { char c[40000]; };\n__global__ void k(S s, char* p) { *p = s.c[*p]; }"
    (tmp_path / "large.cu").write_text(source)
    finished = coclpy_command("compile", tmp_path / "large.cu", status=1)
    assert "large.cu:2" in finished.stderr
    assert "32,764" in finished.stderr


def test_no_name_of_the_source_can_hide_one_that_a_helper_defines():
    headings = (re.findall(r"(?m)^//::? (.*)", p.read_text()) for p in TEMPLATE_DIR.rglob("*.j2"))
    helpers = (find_helper(name) for each in headings for name in " ".join(each).split())
    texts = "".join(helper.text for helper in helpers if helper and "__kernel" not in helper.text)
    defined = re.findall(r"(?m)^(?:#define |(?!#|//)\w[^=(\n]* \**)(\w+)[ (]", texts)
    assert len(defined) > 300
    assert [name for name in {*defined, "locks", "launch"} if Namer().take(name) == name] == []


CHOOSES_A_PLACE = """
#include <cstdio>
struct Table { const int* elsewhere; int own[4]; };
__global__ void read(Table table, int* out) {
  const int* chosen = threadIdx.x % 2 ? table.elsewhere : table.own;
  out[threadIdx.x] = chosen[threadIdx.x] + chosen[0];
}
int main() {
  int* out;
  cudaMallocManaged(&out, 8 * sizeof(int));
  for (int i = 0; i < 8; ++i) out[i] = 100 * i;
  read<<<1, 4>>>({out + 4, {1, 2, 3, 4}}, out);
  cudaDeviceSynchronize();
  printf("%d %d %d %d", out[0], out[1], out[2], out[3]);
}
"""


def test_a_load_chooses_between_a_parameter_and_memory(run_cuda):
    assert run_cuda(CHOOSES_A_PLACE).stdout == "2 900 4 1100"
