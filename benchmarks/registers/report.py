"""What Intel's and AMD's compilers make of four benchmarks, beside OpenCL written for them.

python benchmarks/registers/report.py        needs the compilers of tests/matrix/install_drivers.sh
"""

from __future__ import annotations

import os
import re
import subprocess
from pathlib import Path

from coclpy.bundle.manifest import FormKind
from coclpy.compiler.frontend.clang import device_ir
from coclpy.compiler.pipeline import build_bundle
from coclpy.support.files import scratch_dir

HERE = Path(__file__).parent
# Each program's main kernel, and its threads in a block.
KERNELS = {
    "sgemm": ("sgemm", 256),
    "reduce": ("sumTiles", 256),
    "softmax": ("softmax", 128),
    "scan": ("scanTiles", 256),
}
EXACT = "-cl-fp32-correctly-rounded-divide-sqrt"


def translated(program: str) -> str:
    name, threads = KERNELS[program]
    bundle = build_bundle([device_ir(HERE.parent / "kernels" / f"{program}.cu")])
    form = next(kernel for kernel in bundle.kernels if kernel.name == name).forms[0]
    macros = [f"BLOCK_X {threads}", "BLOCK_Y 1", "BLOCK_Z 1", "EXACT_DIVIDE"]
    macros += [f"WORKERS {threads}"] * (form.kind is FormKind.NATIVE)
    return "".join(f"#define COCLPY_{macro}\n" for macro in macros) + bundle.text(form.chunks)


def number(pattern: str, text: str) -> int:
    return int(found[1]) if (found := re.search(pattern, text)) else 0


def on_arc(source: str) -> str:
    with scratch_dir() as scratch:
        (scratch / "k.cl").write_text(f"#define COCLPY_INTEL\n#define COCLPY_SOFT_F64\n{source}")
        command = ["ocloc", "compile", "-q", "-file", "k.cl", "-device", "dg2", "-options", EXACT]
        dumps = {"IGC_ShaderDumpEnable": "1", "IGC_DumpToCurrentDir": "1"}
        subprocess.run(
            command, cwd=scratch, env=os.environ | dumps, check=True, capture_output=True
        )
        listing = max(scratch.glob("*simd*.asm"), key=lambda file: file.stat().st_mtime_ns)
        text = listing.read_text()
    width, spilled = number(r"simd(\d+)", listing.name), number(r"spill size (\d+)", text)
    return f"SIMD{width}, {len(set(re.findall(r'[ (]r([0-9]+)', text)))} registers, {spilled} B"


def on_radeon(source: str) -> str:
    command = ["clang-15", "-x", "cl", "-cl-std=CL1.2", "-O3", EXACT, "-DCOCLPY_AMD", "-S", "-o-"]
    command += ["-target", "amdgcn-amd-amdhsa", "-mcpu=gfx1030", "-"]
    command.append("--rocm-device-lib-path=/usr/lib/x86_64-linux-gnu/amdgcn/bitcode")
    text = subprocess.run(command, input=source, check=True, capture_output=True, text=True).stdout
    width, registers = (
        number(rf"\.{name}: +(\d+)", text) for name in ("wavefront_size", "vgpr_count")
    )
    spilled = number(r"\.private_segment_fixed_size: +(\d+)", text)
    return f"wave{width}, {registers} registers, {spilled} B"


def main() -> None:
    plain = (HERE / "native.cl").read_text()
    print("| Kernel | Arc A, coclpy | Plain OpenCL | RX 6000, coclpy | Plain OpenCL |")
    print("|---|---|---|---|---|")
    for program in KERNELS:
        sources = translated(program), f"#define KERNEL_{program}\n{plain}"
        cells = [target(source) for target in (on_arc, on_radeon) for source in sources]
        print(f"| {' | '.join([program, *cells])} |", flush=True)


if __name__ == "__main__":
    main()
