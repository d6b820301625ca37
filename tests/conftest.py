"""Options and fixtures for the whole suite."""

import itertools
import os
import subprocess
import sys
from pathlib import Path

import pytest

BUILD_SECONDS = 900
RUN_SECONDS = 300


def pytest_addoption(parser):
    parser.addoption("--slow", action="store_true", help="also run the tests marked slow")
    parser.addoption(
        "--device",
        default="",
        metavar="NAME|all",
        help="run kernels on this device (as COCLPY_DEVICE), or on each in turn",
    )


def pytest_configure(config):
    config.addinivalue_line("markers", "slow: runs only under --slow")
    os.environ.setdefault("COCLPY_VERIFY", "1")
    if config.getoption("--device") not in ("", "all"):
        os.environ["COCLPY_DEVICE"] = config.getoption("--device")


def pytest_collection_modifyitems(config, items):
    if not config.getoption("--slow"):
        slow = [item for item in items if item.get_closest_marker("slow")]
        config.hook.pytest_deselected(items=slow)
        items[:] = [item for item in items if not item.get_closest_marker("slow")]


def pytest_generate_tests(metafunc):
    if (
        "selected_device" in metafunc.fixturenames
        and metafunc.config.getoption("--device") == "all"
    ):
        from coclpy.native.devices import list_devices

        indices = [str(index) for index, _ in enumerate(list_devices())]
        metafunc.parametrize("selected_device", indices, indirect=True, ids="device{}".format)


@pytest.fixture
def selected_device(request, monkeypatch):
    """Under `--device all`, repeats a test with COCLPY_DEVICE set to each device."""
    if hasattr(request, "param"):
        monkeypatch.setenv("COCLPY_DEVICE", request.param)


@pytest.fixture(scope="session")
def run_command():
    """`run_command(words, env={...}, cwd=..., status=0)` gives the finished process, as text.

    `env` adds to the environment, and `status=None` accepts any exit status.
    """

    def run(words, *, env=None, cwd=None, status=0, timeout=RUN_SECONDS):
        finished = subprocess.run(
            [str(word) for word in words],
            capture_output=True,
            text=True,
            errors="replace",
            env={**os.environ, **(env or {})},
            cwd=cwd,
            timeout=timeout,
        )
        assert status in (None, finished.returncode), (
            f"exit status {finished.returncode}\n{finished.stdout[-3000:]}{finished.stderr[-3000:]}"
        )
        return finished

    return run


@pytest.fixture(scope="session")
def coclpy_command(run_command):
    """`coclpy_command("compile", path, ...)` runs the `coclpy` command, like `run_command`."""

    def run(*arguments, **settings):
        command = [sys.executable, "-m", "coclpy", *arguments]
        return run_command(command, **{"timeout": BUILD_SECONDS, **settings})

    return run


@pytest.fixture(scope="session")
def build_cuda(coclpy_command, tmp_path_factory):
    """`build_cuda(text or Path, *nvcc_flags)` gives the program's path. Each is built once."""
    folder = tmp_path_factory.mktemp("programs")
    numbers = itertools.count()
    built = {}

    def build(source, *flags):
        if (source, flags) not in built:
            program = folder / f"program{next(numbers)}"
            path = source if isinstance(source, Path) else program.with_suffix(".cu")
            if path is not source:
                path.write_text(source)
            coclpy_command("build", path, "-o", program, *flags)
            built[source, flags] = program
        return built[source, flags]

    return build


@pytest.fixture
def run_cuda(build_cuda, run_command, selected_device):
    """`run_cuda(text or Path, *nvcc_flags, args=(), env={...}, status=0)` builds and runs.

    It gives the finished process, with `.stdout`, `.stderr` and `.returncode`.
    """

    def run(source, *flags, args=(), **settings):
        return run_command([build_cuda(source, *flags), *args], **settings)

    return run
