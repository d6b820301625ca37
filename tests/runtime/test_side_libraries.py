"""libNVVM and NVML."""

from pathlib import Path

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
