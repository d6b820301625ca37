"""Two files launch one template kernel from a header, each with its own static __constant__. nvcc 13 keeps them apart."""

import pathlib
import subprocess
import tempfile

FILES = {
    "common.cuh": "static __constant__ int own;\n"
    "template <class T> __global__ void read_own(T* out) { *out = own; }\n",
    "main.cu": "#include <cstdio>\nvoid run1(int*), run2(int*);\n"
    "int main() { int* out; cudaMallocManaged(&out, 8); run1(out); run2(out + 1);\n"
    '  cudaDeviceSynchronize(); printf("%d %d", out[0], out[1]); }\n',
}
for n in (1, 2):
    FILES[f"part{n}.cu"] = (
        f'#include "common.cuh"\nvoid run{n}(int* out) {{ int value = {n}0;\n'
        "  cudaMemcpyToSymbol(own, &value, sizeof value); read_own<<<1, 1>>>(out); }\n"
    )
with tempfile.TemporaryDirectory() as folder:
    for name, text in FILES.items():
        pathlib.Path(folder, name).write_text(text)
    sources = [name for name in FILES if name.endswith(".cu")]
    subprocess.run(["coclpy-nvcc", *sources, "-o", "app"], cwd=folder, check=True)
    printed = subprocess.run(["./app"], cwd=folder, capture_output=True, text=True).stdout
print(printed)
assert printed == "10 20"
