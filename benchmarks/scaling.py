"""How translation time and memory grow when a source becomes ten times as large.

    python benchmarks/scaling.py [--size 100] [SHAPE ...]

Each shape is translated at SIZE and at ten times SIZE, in a fresh process and with the cache off.
Times are CPU seconds, the least of three runs.
A cost that grows linearly has a ratio of at most 10.
"""

from __future__ import annotations

import argparse
import multiprocessing
import os
import resource
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

KERNEL = """{outside}
__global__ void grown(float* out, const float* in, int* flags, int n) {{
  __shared__ float tile[256];
  const int t = threadIdx.x;
  float v = in[t];
{inside}
  out[t] = v;
}}
"""


class Shape(NamedTuple):
    """Text that is repeated with `#` counting up, before the kernel and in it."""

    inside: str
    outside: str = ""
    around: str = "{}"

    def source(self, size: int) -> str:
        outside, inside = (
            "\n".join(text.replace("#", str(number)) for number in range(1, size + 1))
            for text in (self.outside, self.inside)
        )
        return KERNEL.format(outside=outside, inside=self.around.format(inside))


SHAPES = {
    "kernels": Shape(
        "",
        "__global__ void k#(float* p, int n) { for (int i = *p; i < n; i += #) p[i] *= #; }",
    ),
    "arithmetic": Shape("v = v * in[t + #] + #; out[t + # * n] = v;"),
    "branches": Shape("if (flags[t + #] > #) { v += in[#]; out[#] = v; } else v *= #;"),
    "loops": Shape("for (int i = t; i < n + #; i += 32) v += in[i] * #;"),
    "returns": Shape("if (flags[t + #] == #) return; v += in[#];"),
    "switch": Shape(
        "case #: v += in[t + # * #]; out[#] = v; break;", "", "switch (*flags) {{ {} }}"
    ),
    "calls": Shape(
        "v = f#(in + t, v);",
        "__device__ float f#(const float* p, float v) { return v * p[#] + #; }",
    ),
    "barriers": Shape("tile[t] = v; __syncthreads(); v += tile[(t + #) % 256]; __syncthreads();"),
    "shuffles": Shape("if (flags[t / 32] > #) v += __shfl_xor_sync(~0u, v, # % 32);"),
    "pointers": Shape(
        "{ float a[2] = {v, #}; float* p = flags[#] ? a : flags[t] ? tile : out; v += p[n & 1]; }"
    ),
    "gotos": Shape("if (flags[#]) goto b#; a#: v += in[t]; b#: v *= in[#]; if (v < #) goto a#;"),
}


class Cost(NamedTuple):
    clang: float
    llvm: float
    python: float
    megabytes: float

    @property
    def seconds(self) -> float:
        return self.clang + self.llvm + self.python


def measure(source: str) -> Cost:
    from coclpy.compiler import pipeline
    from coclpy.compiler.frontend.clang import device_ir
    from coclpy.compiler.llvm.optimise import optimise

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "grown.cu")
        path.write_text(source)
        text = device_ir(path)
    clang = resource.getrusage(resource.RUSAGE_CHILDREN)
    start = time.process_time()
    optimise([text])
    llvm = time.process_time() - start
    bundle = pipeline.build_bundle([text])
    python = time.process_time() - start - 2 * llvm
    if errors := [kernel.error for kernel in bundle.kernels if kernel.error]:
        raise RuntimeError(errors[0])
    peak = max(clang.ru_maxrss, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)
    return Cost(clang.ru_utime + clang.ru_stime, llvm, python, peak / 1024)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("shapes", nargs="*", metavar="SHAPE", help=", ".join(SHAPES))
    parser.add_argument("--size", type=int, default=100, help="repeats in the smaller source")
    options = parser.parse_args()
    if unknown := set(options.shapes) - set(SHAPES):
        parser.error(f"no such shape: {', '.join(sorted(unknown))}")
    os.environ["COCLPY_CACHE"] = "0"
    print(
        f"{'':11}" + "".join(f"{name:>15}" for name in Cost._fields) + "  time ratio  memory ratio"
    )
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        for name in options.shapes or SHAPES:
            small, large = (
                min(
                    pool.map(measure, [SHAPES[name].source(options.size * factor)] * 3, 1),
                    key=lambda cost: cost.seconds,
                )
                for factor in (1, 10)
            )
            pairs = "".join(f"{f'{a:.2f} {b:.2f}':>15}" for a, b in zip(small, large, strict=True))
            ratios = (
                f"{large.seconds / small.seconds:12.1f}{large.megabytes / small.megabytes:14.1f}"
            )
            print(f"{name:11}{pairs}{ratios}", flush=True)
    return 0


if __name__ == "__main__":
    sys.exit(main())
