"""The headers under other compilers and libraries, their messages, and the page that lists them."""

import runpy
import shutil
from pathlib import Path

import pytest

from coclpy.compiler.frontend.clang import device_ir
from coclpy.compiler.frontend.options import CompileOptions
from coclpy.compiler.frontend.sources import Source
from coclpy.compiler.pipeline import build_source
from coclpy.support.errors import CoclpyError

ROOT = Path(__file__).parents[3]
PROGRAMS = Path(__file__).with_name("programs")
PLAIN = """
#include <cudaProfiler.h>
#include <cuda_runtime.h>
#include <cuda_fp8.h>
#include <cooperative_groups.h>
#include <device_launch_parameters.h>
#include <math_constants.h>
#include <mma.h>
#if !defined(__CUDA_RUNTIME_H__) || !defined(__DRIVER_TYPES_H__) || defined(__CUDACC__)
#error "the guards that programs test are wrong"
#endif
typedef char layouts[__alignof__(float4) == 16 && __alignof__(char2) == 2 && sizeof(int3) == 12 &&
                     __alignof__(double4) == 16 && __alignof__(ushort4) == 8 ? 1 : -1];
typedef char numbers[CU_OUT_CSV == 1 && CU_TARGET_COMPUTE_90A == 65626 &&
                     CU_GRAPHICS_REGISTER_FLAGS_TEXTURE_GATHER == 8 &&
                     CU_CUBEMAP_FACE_NEGATIVE_Z == 5 ? 1 : -1];
__host__ __device__ float turn(void) { return make_float2(2, 0).x * CUDART_PI_F; }
"""


@pytest.mark.parametrize(("compiler", "standard"), [("gcc", "c99"), ("g++", "c++11")])
def test_plain_compilers_take_the_headers(compiler, standard, run_command, tmp_path):
    if not shutil.which(compiler):
        pytest.skip(f"{compiler} is not installed")
    (source := tmp_path / "plain.c").write_text(PLAIN)
    flags = ["-Wall", "-Wextra", "-Werror", f"-std={standard}", "-fsyntax-only"]
    run_command([compiler, *flags, f"-I{ROOT / 'runtime/include'}", source])


@pytest.mark.parametrize(
    "name",
    [
        "standard_library",
        "textures",
        *(
            pytest.param(name, marks=pytest.mark.slow)
            for name in ("groups", "halves", "intrinsics")
        ),
    ],
)
def test_program_prints_its_expected_output(name, run_cuda):
    program = PROGRAMS / f"{name}.cu"
    assert run_cuda(program).stdout == program.with_suffix(".out").read_text()


def test_the_standard_library_works_with_the_bundled_headers():
    options = CompileOptions(bundled_headers=True)
    assert "__kernel void" in build_source([device_ir(PROGRAMS / "standard_library.cu", options)])


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("*p = tex2DGrad<float>(0, 1.f, 1.f, float2(), float2());", "choose a level with tex2DLod"),
        ("cudaBindTexture(0, reference, p);", "does not support texture references"),
    ],
)
def test_refusals_say_what_is_missing(statement, message):
    text = f"#include <cooperative_groups.h>\n__global__ void kernel(float* p) {{\n{statement}\n}}"
    with pytest.raises(CoclpyError, match=message):
        build_source([device_ir(Source.from_text(text, "refused.cu"))])


def test_the_page_of_what_is_supported_is_current():
    generator = runpy.run_path(str(ROOT / "docs/generate_supported.py"))
    assert generator["PAGE"].read_text() == generator["page"](), "run docs/generate_supported.py"
