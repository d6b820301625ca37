"""The embedded PoCL on a processor that its LLVM does not know, imitated on any x86-64 one."""

import sys

import pytest

from coclpy.native.archive import embedded_driver

pytestmark = pytest.mark.skipif(not embedded_driver(), reason="needs PoCL's wheel")

KERNEL = "__global__ void root(double* x) { *x = cbrt(*x); }"
LIBRARY = f"""{KERNEL}
extern "C" int cube_root(int cube) {{
  double* x;
  cudaMallocManaged(&x, sizeof *x);
  *x = cube;
  root<<<1, 1>>>(x);
  return cudaDeviceSynchronize() == cudaSuccess ? int(*x + 0.5) : -1;
}}
"""
FORGET_THE_PROCESSOR = """
import ctypes, sys, numpy, coclpy
from coclpy.native.devices import choose_device
fields = (ctypes.c_char_p * 192).from_address(choose_device().int_ptr)
words = ctypes.cast(fields, ctypes.POINTER(ctypes.c_void_p))
in_library = lambda word: ctypes.CDLL(None).dladdr(ctypes.c_void_p(word), (ctypes.c_char * 32)())
triple = next(at for at in range(192) if in_library(words[at]) and fields[at][:7] == b"x86_64-")
fields[triple + 1] = b"generic"
"""


@pytest.fixture
def run_on_unknown_processor(run_command, tmp_path):
    def run(code, argument):
        env = {"COCLPY_DEVICE": "embedded", "COCLPY_CACHE": "0", "POCL_CACHE_DIR": str(tmp_path)}
        command = [sys.executable, "-c", FORGET_THE_PROCESSOR + code, argument]
        return run_command(command, env=env).stdout

    return run


def test_python(run_on_unknown_processor):
    code = "x = numpy.array([27.0]); coclpy.jit(sys.argv[1]).root[1, 1](x); print(round(x[0]))"
    assert run_on_unknown_processor(code, KERNEL) == "3\n"


def test_the_shim(run_on_unknown_processor, build_cuda):
    library = build_cuda(LIBRARY, "-shared", "-Xcompiler", "-fPIC")
    assert (
        run_on_unknown_processor("print(ctypes.CDLL(sys.argv[1]).cube_root(27))", library) == "3\n"
    )
