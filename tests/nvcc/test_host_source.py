"""`-cuda` writes C++ for the host's compiler."""

KERNEL = r"""
#include <cstdio>
#include <stdexcept>
static __managed__ int result;
template <class T> __global__ void store(T *to) { *to = VALUE; }
void NAME() {
  store<<<1, 1>>>(&result);
  cudaDeviceSynchronize();
  try { throw std::runtime_error("\"caf\xc3\xa9\""); }
  catch (const std::exception &error) { printf("%d %s\n", result, error.what()); }
}
"""


def test_the_host_compiler_finishes_the_program(coclpy_command, run_command, tmp_path):
    for value, name in enumerate(("first", "second"), 1):
        (tmp_path / f"{name}.cu").write_text(KERNEL)
        flags = "-cuda", "-O2", "-g", f"-DVALUE={value}", f"-DNAME={name}"
        coclpy_command("build", *flags, f"{name}.cu", cwd=tmp_path)
        run_command(["g++", "-g", "-c", f"{name}.cu.cpp.ii", "-o", f"{name}.o"], cwd=tmp_path)
    (tmp_path / "main.cpp").write_text("void first(), second(); int main() { first(), second(); }")
    coclpy_command("build", "main.cpp", "first.o", "second.o", cwd=tmp_path)
    assert run_command([tmp_path / "a.out"]).stdout == '1 "café"\n2 "café"\n'
