"""Copies of the runtime in separate libraries act as one runtime."""

import sys

LIBRARY = """
__global__ void add(int* value) { *value += AMOUNT; }
extern "C" int* make() { int* p; cudaMalloc(&p, 4); cudaMemset(p, 0, 4); return p; }
extern "C" void launch(int* p) { add<<<1, 1>>>(p); }
extern "C" int take(int* p) {
  int value = 0;
  return cudaMemcpy(&value, p, 4, cudaMemcpyDeviceToHost) || cudaFree(p) ? -1 : value;
}
"""

# ctypes opens libraries with RTLD_LOCAL, so neither sees the other's symbols.
USER = """
import _ctypes, ctypes, sys
first, second = map(ctypes.CDLL, sys.argv[1:])
first.make.restype = ctypes.c_void_p
value = ctypes.c_void_p(first.make())
first.launch(value)
_ctypes.dlclose(first._handle)
second.launch(value)
print(second.take(value))
"""


def test_libraries_that_cannot_see_each_other_share_memory_and_streams(build_cuda, run_command):
    flags = ("-shared", "-Xcompiler", "-fPIC")
    libraries = [build_cuda(LIBRARY, *flags, f"-DAMOUNT={amount}") for amount in (1, 20)]
    assert run_command([sys.executable, "-c", USER, *libraries]).stdout == "21\n"
