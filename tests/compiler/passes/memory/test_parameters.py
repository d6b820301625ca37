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
