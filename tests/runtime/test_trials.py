"""A fast path that fails its trial leaves the results as they were."""

import json
from pathlib import Path

import pytest

CONFORMANCE = Path(__file__).parents[1] / "conformance"
INTEL = Path(__file__).parents[2] / "build" / "drivers" / "intel"
ON_INTEL = {
    "OCL_ICD_VENDORS": str(INTEL / "etc/OpenCL/vendors"),
    "LD_PRELOAD": str(INTEL / "lib/libstdc++.so.6"),
    "COCLPY_DEVICE": "Intel(R) OpenCL",
}
needs_intel = pytest.mark.skipif(not INTEL.exists(), reason="needs tests/matrix/install_drivers.sh")

FIRST_WARP_WAITS_FOR_LAST = """
#include <cstdio>
__global__ void relay(volatile int* flag, int* out) {
  if (threadIdx.x == 127) *flag = 7;
  if (threadIdx.x < 32) {
    while (__any_sync(~0u, *flag == 0)) {}
    *out = *flag;
  }
}
int main() {
  int* cells;
  cudaMallocHost(&cells, 8);
  cells[0] = cells[1] = 0;
  relay<<<1, 128>>>(cells, cells + 1);
  printf("%d ", cudaDeviceSynchronize());
  printf("%d\\n", cells[1]);
}
"""

FMA = """
#include <cmath>
#include <cstdio>
#include <cstring>
#include <random>
__global__ void fuse(float4* all) {
  float4& it = all[blockIdx.x * 64 + threadIdx.x];
  it.w = fmaf(it.x, it.y, it.z);
}
int main() {
  const int count = 1 << 20;
  const float edges[] = {0, -0.0f, 1, INFINITY, -INFINITY, 0x1p-149f, 0x1p-126f, 0x1.fffffep127f};
  std::mt19937 random(1);
  const auto draw = [&] {
    const unsigned bits = random() & (random() % 2 ? ~0u : 0xfffff800);  // Short ones make ties.
    return random() % 16 ? __builtin_bit_cast(float, bits) : edges[random() % 8];
  };
  float4* all;
  cudaMallocHost(&all, count * sizeof *all);
  for (int i = 0; i < count; ++i) {
    const float a = draw(), b = draw();
    all[i] = {a, b, i % 2 ? draw() : ldexpf(-a * b, i % 4 ? 0 : int(random() % 60) - 30)};
  }
  fuse<<<count / 64, 64>>>(all);
  int wrong = cudaDeviceSynchronize();
  for (int i = 0; i < count; ++i) {
    const float exact = std::fma(all[i].x, all[i].y, all[i].z);
    wrong += exact != exact ? all[i].w == all[i].w : memcmp(&exact, &all[i].w, 4) != 0;
  }
  printf("%d wrong\\n", wrong);
}
"""


def test_fma_in_integers_is_exact(run_cuda, tmp_path):
    finished = run_cuda(FMA, env={"COCLPY_DISTRUST": "fma", "COCLPY_DUMP_CL": str(tmp_path)})
    assert finished.stdout == "0 wrong\n"
    assert "fma_in_integers" in next(tmp_path.glob("*fuse*")).read_text()


def test_warps_fall_back_to_local_memory(run_cuda):
    settings = {"COCLPY_DISTRUST": "warps", "COCLPY_WARPS": "native"}
    finished = run_cuda(CONFORMANCE / "warp" / "votes.cu", env=settings)
    assert finished.stdout == (CONFORMANCE / "warp" / "votes.out").read_text()
    assert "no native warps" in finished.stderr


@needs_intel
def test_a_wait_ends_where_warps_fail_to_take_turns(run_cuda, tmp_path):
    settings = {"COCLPY_WARPS": "native", "COCLPY_DUMP_CL": str(tmp_path), "COCLPY_CACHE": "0"}
    assert run_cuda(FIRST_WARP_WAITS_FOR_LAST, env=ON_INTEL | settings).stdout == "0 7\n"
    assert any("was_served" in file.read_text() for file in tmp_path.glob("probe*"))
    assert "#define FORM_SEGMENTED" in next(tmp_path.glob("*relay*")).read_text()


@needs_intel
def test_products_stay_right_where_the_matrix_instructions_fail_their_trial(run_cuda, tmp_path):
    case = CONFORMANCE / "math" / "wmma.cu"
    settings = ON_INTEL | {
        "COCLPY_WARPS": "wide",
        "COCLPY_DUMP_CL": str(tmp_path),
        "COCLPY_CACHE": "0",
    }
    finished = run_cuda(case, env=settings)
    assert finished.stdout == case.with_suffix(".out").read_text()
    assert "no native warps" not in finished.stderr
    tried = [file.name for file in tmp_path.iterdir() if "not RDNA 3" in file.read_text()]
    assert [name.partition("-")[0] for name in tried] == ["probe"]


def test_devices_says_which_paths_are_used(coclpy_command):
    def verdict(**settings):
        listing = coclpy_command("devices", "-v", "--json", env=settings).stdout
        return json.loads(listing)[0]["paths"]["the driver's fma"]

    assert verdict(COCLPY_TRUST="fma") == "yes"
    assert verdict(COCLPY_DISTRUST="fma").startswith("no: it failed its trial")
