"""The choice of a device, `coclpy devices` and `coclpy selftest`."""

import json
import os
import shutil

import pytest

from coclpy.cli import conformance, selftest
from coclpy.native.devices import choose_device, list_devices
from coclpy.support.errors import CoclpyError


@pytest.mark.parametrize(
    ("name", "value", "cause"),
    [
        ("COCLPY_DEVICE", "no such device", "matches none of these devices"),
        ("COCLPY_DEVICE", "99", "matches none of these devices"),
        ("CUDA_VISIBLE_DEVICES", "99,0", "hides every device"),
    ],
)
def test_a_choice_of_nothing_names_its_cause(monkeypatch, name, value, cause):
    monkeypatch.setenv(name, value)
    with pytest.raises(CoclpyError, match=cause):
        choose_device()


def test_devices_command(coclpy_command):
    listed = coclpy_command("devices", env={"COCLPY_LIMITS": "minimal"}).stdout
    assert listed.count("[default]") == 1
    for words in ("double, in software", "64-bit atomics, with", "over 256 threads", "over 32 KB"):
        assert words in listed
    # An empty list would crash pyopencl's loader.
    drivers = {"OCL_ICD_FILENAMES": os.environ.get("OCL_ICD_FILENAMES", "")}
    rows = json.loads(coclpy_command("devices", "--json", env=drivers).stdout)
    assert [row["name"] for row in rows] == [each.capabilities.name for each in list_devices()]
    refused = coclpy_command("devices", env={"COCLPY_WARPS": "fast"}, status=1).stderr
    assert "must be one of: native, wide, local, loops" in refused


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
    monkeypatch.setattr(selftest, "_BENCHMARKS", ["launch_latency"])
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
    assert json.loads(path.read_text())["benchmarks"]["launch_latency"] > 0
