"""Each command that the manual shows works in a folder with the files that it names."""

import os
import re
import shutil
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
COMMAND = re.compile(
    r"^    (?:\$ )?((?:COCLPY_\w+=\S+ )?(?:coclpy|coclpy-nvcc|make|cmake|mpiexec|python|\./app)"
    r"(?: .*?)?)(?: +#.*)?$",
    re.MULTILINE,
)
COMMANDS = [
    each for page in sorted(ROOT.glob("docs/*.md")) for each in COMMAND.findall(page.read_text())
]

FILES = {
    "kernel.cu": "__global__ void clear(int* x) { *x = 0; }",
    "library.cu": "template <class T> __global__ void scale(T* x) { x[TILE] *= 2; }",
    "app.cu": """#include <cstdio>
        int answer();
        __global__ void show(int value) { printf("%d\\n", value); }
        int main() { show<<<1, 1>>>(answer()); return cudaDeviceSynchronize(); }""",
    "helpers.cpp": "int answer() { return 42; }",
    "faulty.cu": """__global__ void overrun(int* x) {
        x[threadIdx.x] = 1;
        }
        int main() { int* x; cudaMalloc(&x, 4); overrun<<<1, 128>>>(x); cudaFree(x); }""",
    **dict.fromkeys(
        ("train.py", "script.py"), "import ctypes; exit(ctypes.CDLL('libcuda.so.1').cuInit(0))"
    ),
}
# What a command takes for granted.
SETUPS = {
    "./app": "coclpy-nvcc app.cu helpers.cpp -o app",
    "./halo_exchange": "coclpy-nvcc -ccbin mpicxx samples/halo_exchange.cu -o halo_exchange",
    "make NVCC=": 'export CUDA_HOME="$(coclpy-nvcc --toolkit-dir)"',
    "make CUDA_HOME=": "export NVCC=coclpy-nvcc",
}
# Runs of an hour, and other people's devices, become a few seconds on ours.
SHORTENED = {
    r"selftest$": "selftest basics/vector_add",
    r"--device arc warp math": "--device embedded warp/votes math/wmma",
    r"run_matrix.py.*": "run_matrix.py basics/vector_add --on embedded",
    r"COCLPY_DEVICE=nvidia": "COCLPY_DEVICE=embedded",
    r"(differential.py .*)": r"\1 --count 1",
}


@pytest.mark.slow
@pytest.mark.parametrize("command", COMMANDS)
def test_a_command_of_the_manual_works(command, run_command, tmp_path):
    folder = Path(shutil.copytree(ROOT / "tests/nvcc/project", tmp_path / "project"))
    for name in ("samples", "tests"):
        (folder / name).symlink_to(ROOT / name)
    for name, text in FILES.items():
        (folder / name).write_text(text)
    for pattern, shorter in SHORTENED.items():
        command = re.sub(pattern, shorter, command)
    script = " && ".join([*(line for word, line in SETUPS.items() if word in command), command])
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    finished = run_command(["bash", "-c", script], cwd=folder, env={"PATH": path}, status=None)
    is_faulty = "faulty.cu" in command
    assert finished.returncode == is_faulty, finished.stdout[-2000:] + finished.stderr[-2000:]
    assert ("faulty.cu:2: invalid write" in finished.stderr) == is_faulty
