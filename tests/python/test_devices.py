"""Python and the shim see the same devices; `coclpy devices` and `coclpy selftest`."""

import json
import os
import shutil
import sys

from coclpy import conformance
from coclpy.cli import selftest
from coclpy.devices import choose_device, list_devices
from coclpy.devices.capabilities import MemoryModel, WarpMode
from coclpy.errors import CoclpyError
from coclpy.resources import RUNTIME_DIR

SHIMS_VIEW = r"""
#include <cstdio>
#include "capabilities.h"

int main() {
  const auto devices = coclpy::visible_devices();
  if (devices.empty()) return 3;
  const auto& d = devices[0];
  printf("%s|%s|%d|%d|%zu|%zu|%s|%s\n", d.name.c_str(), d.platform_version.c_str(), int(d.memory),
         int(d.warps), d.local_bytes, d.max_work_group, coclpy::device_options(d).c_str(),
         coclpy::driver_faults(d).c_str());
}
"""
SETTINGS = [
    {},
    {"COCLPY_LIMITS": "minimal"},
    {"COCLPY_LIMITS": "minimal", "COCLPY_FP64": "float", "COCLPY_WARPS": "loops"},
    {"COCLPY_WARPS": "native", "COCLPY_MEMORY": "coarse"},
    {"COCLPY_DEVICE": "EMBEDDED"},
    {"COCLPY_DEVICE": "no such device"},
    {"COCLPY_DEVICE": "99"},
    {"CUDA_VISIBLE_DEVICES": "99,0"},
]


def pythons_view():
    try:
        own = choose_device().capabilities
    except CoclpyError:
        return ""
    modes = list(MemoryModel).index(own.memory), list(WarpMode).index(own.warps)
    limits = own.local_bytes, own.max_work_group
    lists = " ".join(own.build_options()), "; ".join(own.driver_faults())
    fields = own.name, own.platform_version, *modes, *limits, *lists
    return "|".join(map(str, fields)) + "\n"


def test_the_shim_agrees(build_cuda, run_command, tmp_path, monkeypatch):
    (tmp_path / "view.cpp").write_text(SHIMS_VIEW)
    program = build_cuda(tmp_path / "view.cpp", f"-I{RUNTIME_DIR / 'src'}")
    indices = [{"COCLPY_DEVICE": str(index)} for index in range(len(list_devices()) + 1)]
    for settings in (*SETTINGS, *indices):
        with monkeypatch.context() as patch:
            for name, value in settings.items():
                patch.setenv(name, value)
            expected = pythons_view()
            assert run_command([program], status=0 if expected else 3).stdout == expected, settings


def test_devices_command(coclpy_command):
    listed = coclpy_command("devices", env={"COCLPY_LIMITS": "minimal"}).stdout
    assert listed.count("[default]") == 1
    for words in ("double, in software", "64-bit atomics, with", "over 256 threads", "over 32 KB"):
        assert words in listed
    # An empty list would crash pyopencl's loader.
    drivers = {"OCL_ICD_FILENAMES": os.environ.get("OCL_ICD_FILENAMES", "")}
    rows = json.loads(coclpy_command("devices", "--json", env=drivers).stdout)
    assert [row["name"] for row in rows] == [each.capabilities.name for each in list_devices()]
    refused = coclpy_command("devices", env={"COCLPY_WARPS": "wide"}, status=1).stderr
    assert "must be one of: native, local, loops" in refused


def test_selftest_outlives_crashes_and_hangs(tmp_path, monkeypatch, capsys):
    bodies = {
        "bad/crash": "abort();",
        "bad/hang": "for (volatile int stay = 1; stay;) {}",
        "bad/wrong": 'puts("no");',
        "good/right": 'puts("yes");',
    }
    for name, body in bodies.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / f"{name}.cu").write_text(f"int main() {{ {body} }}")
        (tmp_path / f"{name}.out").write_text("yes\n")
    monkeypatch.setattr(conformance, "CONFORMANCE_DIR", tmp_path)
    path = tmp_path / "report.json"

    assert selftest.main(["--report", str(path), "--timeout", "1"]) == 1
    report = json.loads(path.read_text())
    details = [case["detail"].partition("\n")[0] for case in report["cases"]]
    assert details == ["run: exit status -6", "run: no result after 1 s", "wrong output", ""]
    assert report["device"]["driver_version"] == choose_device().capabilities.driver_version
    rows = [line.split() for line in capsys.readouterr().out.splitlines()]
    assert ["bad", "0", "3", "0"] in rows
    assert ["good", "1", "0", "0"] in rows

    shutil.rmtree(tmp_path / "bad")
    assert selftest.main(["--report", str(path)]) == 0


def test_a_drivers_faults_are_announced_once(run_command):
    script = """
import coclpy, numpy
from coclpy.devices import Capabilities
Capabilities.driver_faults = lambda device: ["it rounds", "it guesses"]
module = coclpy.jit("__global__ void a(int* x) { *x = 1; } __global__ void b(int* x) { *x = 2; }")
for kernel in (module.a, module.b):
    kernel[1, 1](numpy.zeros(1, numpy.int32))
"""
    messages = run_command([sys.executable, "-c", script]).stderr
    assert messages.count("can differ from CUDA's: it rounds; it guesses\n") == 1
