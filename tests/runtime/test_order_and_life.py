"""Order between streams and graphs, a program's life, and the drivers and folders it trusts."""

import os
import platform
import re
import signal
import sys
from pathlib import Path

import pytest

from coclpy.bundle.format import dump_bundle
from coclpy.bundle.manifest import Bundle, Form, FormKind, Kernel
from coclpy.native.archive import embedded_driver
from coclpy.support.resources import INCLUDE_DIR, RUNTIME_DIR

HERE = Path(__file__).parent
SOURCES = [HERE / "scenarios" / n for n in ("main.cu", "order.cu", "process.cu", "per_thread.cpp")]

needs_embedded = pytest.mark.skipif(not embedded_driver(), reason="needs PoCL's wheel")


@pytest.fixture
def play(run_cuda):
    return lambda *names, status=0, **env: run_cuda(*SOURCES, args=names, env=env, status=status)


@pytest.mark.parametrize(
    "name",
    [
        "graphs_that_share_anything_take_turns",
        "a_blocking_stream_ends_after_legacy_work",
        "capture_modes_decide_who_may_allocate",
        "captures_end_cleanly",
        "stream_zero_is_chosen_by_file",
        "handlers_stay_the_programs",
        "only_an_early_child_has_cuda",
    ],
)
def test_scenario(play, name):
    assert play(name).stdout == f"passed {name}\n"


def test_every_call_that_takes_a_stream_has_a_twin():
    headers = ("cuda_runtime_api.h", "texture_types.h", "cuda.h")
    text = "".join((INCLUDE_DIR / name).read_text() for name in headers)
    takers = set(re.findall(r"COCLPY_API \w+ (\w+)\([^;]*(?:cudaStream_t|CUstream) ", text))
    twins = re.findall(r"ROW\((\w+),", (INCLUDE_DIR / "coclpy/stream_calls.h").read_text())
    assert takers - set(twins) == {"cudaStreamDestroy"}


@pytest.mark.skipif(platform.machine() != "x86_64", reason="only x86 traps a division by zero")
def test_a_division_by_zero_on_the_host_ends_the_program(play):
    assert play("host_divides_by_zero", status=-signal.SIGFPE).stderr == ""


@needs_embedded
def test_exit_with_kernels_that_the_driver_has_yet_to_compile(play):
    cold = {"COCLPY_DEVICE": "embedded", "POCL_KERNEL_CACHE": "0"}
    assert play("a_stranger_exits_after_a_launch", **cold).stdout == "kernel 1\n"
    late = play("launches_as_it_exits", **cold)
    assert late.stdout.splitlines()[1:] == ["kernel 2", "cudaErrorCudartUnloading"]
    assert "as the program exits" in late.stderr


@needs_embedded
def test_calls_go_on_during_a_build(play, tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    text = f'#include "{pipe}"\n__kernel void slow() {{}}\n'
    kernel = Kernel("slow", "slow", (), (Form(FormKind.DIRECT, "slow", (0,), ()),))
    (image := tmp_path / "image").write_bytes(dump_bundle(Bundle((kernel,), (), (text,))))
    play("calls_go_on_during_a_build", IMAGE=str(image), PIPE=str(pipe), COCLPY_DEVICE="embedded")


@needs_embedded
def test_an_inexact_device_is_passed_over_or_refused(play, run_command, tmp_path):
    run_command(["cc", "-shared", "-fPIC", HERE / "inexact_driver.c", "-o", tmp_path / "a.so"])
    drivers = {"OCL_ICD_FILENAMES": str(tmp_path / "a.so"), "OCL_ICD_VENDORS": str(tmp_path)}
    passed_over = play("captures_end_cleanly", COCLPY_DEVICE="", **drivers).stderr
    assert "Flusher is passed over, since it may flush subnormal" in passed_over
    refused = play("captures_end_cleanly", COCLPY_DEVICE="flusher", status=1, **drivers).stderr
    assert "COCLPY_INEXACT=allow" in refused and "cudaErrorDevicesUnavailable" in refused


def test_pocl_7_is_not_asked_for_what_it_cached_while_it_recomputed_values(run_command, tmp_path):
    def options_on(version):
        driver = tmp_path / f"{version}.so"
        pretence = f'-DPOCL_VERSION="OpenCL 3.0 PoCL {version}"'
        run_command(["cc", "-shared", "-fPIC", pretence, HERE / "inexact_driver.c", "-o", driver])
        ask = "from coclpy.native.devices import choose_device as c\n"
        ask += "print(c('flusher').capabilities.build_options)"
        env = {"OCL_ICD_FILENAMES": str(driver), "OCL_ICD_VENDORS": str(tmp_path)}
        return set(run_command([sys.executable, "-c", ask], env=env).stdout.split())

    assert options_on("7.1") - options_on("6.0") == {"-DCOCLPY_VALUES_KEPT"}


def test_each_quirks_reproducer_exists():
    table = (RUNTIME_DIR / "src/opencl/quirks.cpp").read_text()
    paths = re.findall(r'",\s+"(\w+/[\w/.]+)"}', table)
    assert len(paths) > 10 and [path for path in paths if not (HERE.parent / path).exists()] == []


@needs_embedded
def test_binaries_are_kept_by_setting_and_only_in_a_private_folder(play, tmp_path):
    def entries(**env):
        env |= {"COCLPY_CACHE": "always", "COCLPY_CACHE_DIR": str(tmp_path)}
        play("handlers_stay_the_programs", COCLPY_DEVICE="embedded", **env)
        return len(list(tmp_path.glob("binaries/*")))

    tmp_path.chmod(0o777)
    assert entries() == 0
    tmp_path.chmod(0o700)
    assert [entries(), entries(), entries(POCL_EXTRA_BUILD_FLAGS="-DOTHER")] == [1, 1, 2]
