"""No update is lost silently between a host thread and a kernel."""

import signal
from pathlib import Path

import pytest

from coclpy.support.resources import RUNTIME_DIR

PROGRAM = Path(__file__).with_name("host_atomics.cu")

GUARDED = """
#include <sys/mman.h>
#include <atomic>
#include <cassert>
#include <thread>
#include "os/write_guard.h"
int main(int count, char** words) {
  auto* page = (volatile int*)mmap(0, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0);
  coclpy::os::WriteGuard guard = {{{coclpy::Address(page + 5), 4}}};
  const std::string way = words[1];
  if (way == "stuck") guard.complaint = "nobody came", guard.patience = 1;
  if (way == "unmapped") munmap((void*)page, 4096);
  guard.raise();
  guard.raise();
  if (way == "stuck") page[5] = 1;
  std::thread writer([&] { page[5] = 7; });
  guard.lower();
  std::this_thread::sleep_for(std::chrono::milliseconds(100));
  assert(page[5] == 0);
  guard.lower();
  writer.join();
  assert(page[5] == 7);
  mprotect((void*)page, 4096, PROT_READ);
  if (way == "wild") page[5] = 1;
}
"""


@pytest.mark.parametrize("args", [[], ["lock"]])
def test_a_host_thread_loses_no_addition(run_cuda, args):
    assert run_cuda(PROGRAM, args=args).stdout == "lost 0\n"


def test_a_clash_on_lent_memory_is_an_error(run_cuda):
    finished = run_cuda(PROGRAM, env={"COCLPY_MEMORY": "copies"})
    assert finished.stdout == "cudaErrorNotSupported\n"
    assert "updated one word of managed memory at once" in finished.stderr


@pytest.mark.parametrize(
    ("way", "status"), [("waits", 0), ("wild", -signal.SIGSEGV), ("stuck", -signal.SIGABRT)]
)
def test_a_store_waits_for_every_guard(run_cuda, way, status):
    finished = run_cuda(GUARDED, f"-I{RUNTIME_DIR / 'src'}", args=[way], status=None)
    assert finished.returncode == status
    assert ("nobody came" in finished.stderr) == (way == "stuck")


def test_a_guard_that_cannot_be_raised_ends_the_program(run_cuda):
    finished = run_cuda(GUARDED, f"-I{RUNTIME_DIR / 'src'}", args=["unmapped"], status=None)
    assert finished.returncode == -signal.SIGABRT
    assert "cannot be guarded" in finished.stderr
