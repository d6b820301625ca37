import numpy as np

import coclpy

SOURCE = """
__global__ void shift(const int* counts, unsigned* low, int* sign, unsigned long long* wide) {
  int t = threadIdx.x, n = counts[t];
  low[t] = (1u << n) - 1 + (0x80000000u >> n) * 2;
  sign[t] = -5 >> n;
  wide[t] = ~0ull << 2 * n;
}
"""


def test_shifting_by_the_width_or_more_clears_every_bit(selected_device):
    counts = [0, 5, 31, 32, 33, 200]
    low, sign, wide = (np.zeros(len(counts), type_) for type_ in ("u4", "i4", "u8"))
    coclpy.jit(SOURCE).shift[1, len(counts)](np.array(counts, "i4"), low, sign, wide)
    assert low.tolist() == [((1 << n) - 1 + (1 << 31 >> n) * 2) % 2**32 for n in counts]
    assert sign.tolist() == [-5 >> n for n in counts]
    assert wide.tolist() == [(-1 << 2 * n) % 2**64 for n in counts]
