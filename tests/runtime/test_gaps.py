"""The runtime has what its headers declare, and what it leaves out says so."""

import os
import re

import pytest

from coclpy.native.archive import runtime_archives
from coclpy.support.resources import INCLUDE_DIR

LEFT_OUT = {
    "#include <cuda_gl_interop.h>": "does not support graphics interop",
}


@pytest.mark.parametrize("source", LEFT_OUT)
def test_what_is_left_out_says_so(source, coclpy_command, tmp_path):
    (tmp_path / "a.cu").write_text(source + "\n")
    finished = coclpy_command("build", "-c", "a.cu", cwd=tmp_path, status=1)
    assert LEFT_OUT[source] in finished.stderr


def test_every_declared_call_is_defined(run_command):
    headers = [f"-include{name}" for name in ("cuda_runtime_api.h", "cuda.h", "coclpy/interop.h")]
    text = run_command(["c++", "-E", "-xc++", f"-I{INCLUDE_DIR}", *headers, os.devnull]).stdout
    # A declaration with an assembler label stands for the symbol that the label names.
    call = r'extern "C" (?![^;(]*unavailable)[\w *]+?\b((?:cu|coclpy)\w+)\('
    call += r'(?:[^;{]*__asm__\("(\w+)")?'
    declared = {label or name for name, label in re.findall(call, text)}
    symbols = run_command(["nm", "--defined-only", runtime_archives()[0]]).stdout.split()
    assert len(declared) > 200 and not declared - set(symbols)


def test_the_host_headers_are_plain_c(run_command, tmp_path):
    names = ("cuda_runtime_api.h", "cuda.h", "cuda_profiler_api.h", "nvtx3/nvToolsExt.h")
    (tmp_path / "a.c").write_text("".join(f"#include <{name}>\n" for name in names))
    flags = ["-std=c99", "-Wall", "-Wextra", "-Werror", "-fsyntax-only", f"-I{INCLUDE_DIR}"]
    assert run_command(["cc", *flags, tmp_path / "a.c"]).stderr == ""


def test_kernels_can_name_errors(run_cuda):
    source = r"""
#include <cstdio>
__global__ void explain(cudaError_t error) {
  printf("%s: %s\n", cudaGetErrorName(error), cudaGetErrorString(error));
}
int main() {
  const char* (*on_host)(cudaError_t) = cudaGetErrorString;
  explain<<<1, 1>>>(cudaErrorInvalidValue);
  puts(on_host(cudaDeviceSynchronize()));
}
"""
    assert run_cuda(source).stdout == "cudaErrorInvalidValue: invalid argument\nno error\n"
