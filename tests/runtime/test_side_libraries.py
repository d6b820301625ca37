"""libNVVM and NVML."""

import base64
import zlib
from pathlib import Path

from coclpy.rtc.nvvm import compile_nvvm

SENSORS = r"""
#include <nvml.h>
#include <cstdio>
int main() {
  nvmlDevice_t device;
  unsigned megahertz = 0;
  if (nvmlInit() || nvmlDeviceGetHandleByIndex(0, &device)) return 1;
  char name[256];
  nvmlDeviceGetName(device, name, sizeof name);
  const nvmlReturn_t result = nvmlDeviceGetClockInfo(device, NVML_CLOCK_MEM, &megahertz);
  printf("%s\n%s %d\n", name, nvmlErrorString(result), megahertz > 0);
  puts(nvmlErrorString(nvmlDeviceGetClockInfo(nullptr, NVML_CLOCK_MEM, &megahertz)));
}
"""


def test_an_nvvm_module_keeps_managed_variables_and_launches_children(run_cuda):
    finished = run_cuda(Path(__file__).with_name("nvvm_module.cu"), "-lnvvm", "-lcuda")
    assert finished.stdout == f"1 {5 + 3 + 6 * 2 + 36 * 1}\n"


def test_a_sensor_is_read_or_not_supported(run_cuda):
    name, reading, misuse = run_cuda(SENSORS, "-lnvidia-ml").stdout.splitlines()
    assert reading == ("Success 1" if "NVIDIA" in name else "Not Supported 0")
    assert misuse == "Invalid Argument"


def test_nvvm_takes_only_the_device_runtimes_own_names_for_it():
    module = b"""
    define void @steer(i64 %handle) {
      %value = call i32 @cudaOfTheUser()
      call void @cudaGraphSetConditional(i64 %handle, i32 %value)
      ret void
    }
    declare i32 @cudaOfTheUser()
    declare void @cudaGraphSetConditional(i64, i32)
    """
    (line,) = compile_nvvm([b"0", b"steer.ll", module]).results
    compiled = zlib.decompress(base64.b64decode(line.split()[-1]))
    assert b"declare i32 @cudaOfTheUser()" in compiled
    assert b"declare void @cudaGraphSetConditional" not in compiled
