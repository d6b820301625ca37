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


# What another release looks like: a note that leads to a layout and to a runtime in use.
OTHER_RELEASE = r"""
__attribute__((used, visibility("hidden"))) long slot[2] = {1, 1};
asm(".pushsection .note.coclpy, \"a\", %note; .balign 4; .long 7, 4, 1; .asciz \"coclpy\"\n"
    ".balign 4; .long slot - .; .popsection");
"""


def test_a_runtime_of_another_release_is_named(run_cuda, run_command, tmp_path):
    (tmp_path / "other.c").write_text(OTHER_RELEASE)
    run_command(["cc", "-shared", "-fPIC", "other.c", "-o", "other.so"], cwd=tmp_path)
    source = "int main() { return cudaFree(nullptr) != cudaErrorSystemDriverMismatch; }"
    finished = run_cuda(source, env={"LD_PRELOAD": str(tmp_path / "other.so")})
    assert "other.so holds the runtime of another release" in finished.stderr
