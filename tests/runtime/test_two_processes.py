"""Processes share device memory and events on a CPU, and are told where they cannot."""

from pathlib import Path

import pytest

PROGRAM = Path(__file__).with_name("two_processes.cu")
EMBEDDED = {"COCLPY_DEVICE": "embedded"}


@pytest.mark.parametrize("way", ["plain", "pool", "mapped"])
def test_a_child_works_in_its_parents_memory(run_cuda, way):
    assert run_cuda(PROGRAM, "-lcuda", args=[way], env=EMBEDDED).stdout == "0 1 1 1\n"


def test_a_device_with_memory_of_its_own_refuses(run_cuda):
    settings = EMBEDDED | {"COCLPY_MEMORY": "coarse"}
    finished = run_cuda(PROGRAM, "-lcuda", args=["plain"], env=settings)
    assert finished.stdout == "cudaErrorNotSupported\n"
    assert "send copies instead" in finished.stderr
