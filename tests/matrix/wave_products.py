"""Runs RDNA 3's matrix path on a driver with Intel's sub-groups, over a model of the instruction.

    OCL_ICD_VENDORS=build/drivers/intel/etc/OpenCL/vendors python tests/matrix/wave_products.py

This checks how CUDA's fragments are moved to and from the layout in AMD's manual.
"""

import sys

import numpy as np
import pyopencl as cl

from coclpy.compiler.intrinsics.helpers import helpers_for

THREADS = 80
MODEL = """
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#define LEFT_ROW(words, e) intel_sub_group_shuffle(words, 2 * e + get_sub_group_local_id() / 16)
#define PRODUCT(Sum, left, right, start) ({ \\
  Sum sums[8]; \\
  vstore8(start, 0, sums); \\
  for (uint e = 0; e < 8; ++e) { \\
    const Sum##16 all = (left) * (right); \\
    const Sum##4 some = (all.lo + all.hi).lo + (all.lo + all.hi).hi; \\
    sums[e] += some.x + some.y + some.z + some.w; \\
  } \\
  vload8(0, sums); })
#define HALVES(words) convert_float16(as_half16(words))
#define BFLOATS(words) as_float16(convert_uint16(as_ushort16(words)) << 16)
#define BYTES(is_signed, words) \\
  (is_signed ? convert_int16(as_char16(words)) : convert_int16(as_uchar16(words)))
#define __builtin_amdgcn_wmma_f32_16x16x16_f16_w32(a, b, c) \\
  PRODUCT(float, HALVES(LEFT_ROW(as_uint8(a), e)), HALVES(b), c)
#define __builtin_amdgcn_wmma_f32_16x16x16_bf16_w32(a, b, c) \\
  PRODUCT(float, BFLOATS(LEFT_ROW(as_uint8(a), e)), BFLOATS(b), c)
static int8 byte_product(bool signed_a, int4 a, bool signed_b, int4 b, int8 c, bool clamps) {
  return PRODUCT(int, BYTES(signed_a, LEFT_ROW(a, e)), BYTES(signed_b, b), c);
}
#define __builtin_amdgcn_wmma_i32_16x16x16_iu8_w32 byte_product
"""


def main():
    (platform,) = (each for each in cl.get_platforms() if "Intel" in each.name)
    queue = cl.CommandQueue(context := cl.Context(platform.get_devices()[:1]))
    options = ["-DCOCLPY_INTEL", "-DCOCLPY_WAVE_PRODUCTS", f"-DCOCLPY_WORKERS={THREADS}", "-w"]
    program = cl.Program(context, MODEL + "".join(helpers_for("NATIVE_PROBE"))).build(options)
    passes = np.zeros(1, np.uint32)
    buffer = cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=passes)
    program.probe(queue, (THREADS,), (THREADS,), buffer)
    cl.enqueue_copy(queue, passes, buffer)
    print(f"{passes[0]} of {THREADS} threads agree with the portable products")
    return int(passes[0] != THREADS)


if __name__ == "__main__":
    sys.exit(main())
