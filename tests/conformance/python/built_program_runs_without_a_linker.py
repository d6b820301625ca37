"""A built program runs on the embedded device with no ld on the PATH, as the Python API does."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

SOURCE = """
#include <cstdio>
__global__ void greet() { printf("hello\\n"); }
int main() { greet<<<1, 1>>>(); return cudaDeviceSynchronize(); }
"""

with tempfile.TemporaryDirectory() as folder:
    source, program = Path(folder, "greet.cu"), Path(folder, "greet")
    source.write_text(SOURCE)
    subprocess.run([sys.executable, "-m", "coclpy", "build", source, "-o", program], check=True)
    env = {**os.environ, "PATH": folder, "POCL_CACHE_DIR": folder, "COCLPY_DEVICE": "embedded"}
    finished = subprocess.run([program], env=env, capture_output=True, text=True)
assert (finished.returncode, finished.stdout) == (0, "hello\n"), (
    finished.returncode,
    finished.stderr,
)
