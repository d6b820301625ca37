"""Adds two vectors with a kernel that reads its indices through inline PTX."""

import numpy as np

import coclpy

SOURCE = r"""
__global__ void vector_add(const float *a, const float *b, float *sum, unsigned n) {
  unsigned thread, block, width, i;
  asm("mov.u32 %0, %%tid.x;" : "=r"(thread));
  asm("mov.u32 %0, %%ctaid.x;" : "=r"(block));
  asm("mov.u32 %0, %%ntid.x;" : "=r"(width));
  asm("mad.lo.u32 %0, %1, %2, %3;" : "=r"(i) : "r"(block), "r"(width), "r"(thread));
  if (i < n) sum[i] = a[i] + b[i];
}
"""


def main() -> None:
    n = 100_003
    a, b = np.random.default_rng(0).random((2, n), dtype=np.float32)
    total = np.empty_like(a)

    module = coclpy.jit(SOURCE)
    module.vector_add[(n + 255) // 256, 256](a, b, total, n)

    np.testing.assert_array_equal(total, a + b)
    print(f"{n} sums equal NumPy's")


if __name__ == "__main__":
    main()
