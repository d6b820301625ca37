"""A softmax with one warp for each row, on arrays that stay on the device."""

import numpy as np

import coclpy

SOURCE = r"""
template <class Combine>
__device__ float across_warp(float value, Combine combine) {
  for (int distance = warpSize / 2; distance > 0; distance /= 2)
    value = combine(value, __shfl_xor_sync(0xffffffff, value, distance));
  return value;
}

__global__ void softmax(const float *in, float *out, int rows, int columns) {
  const int row = (blockIdx.x * blockDim.x + threadIdx.x) / warpSize;
  const int lane = threadIdx.x % warpSize;
  if (row >= rows) return;
  in += (size_t)row * columns;
  out += (size_t)row * columns;

  float largest = -INFINITY;
  for (int c = lane; c < columns; c += warpSize) largest = fmaxf(largest, in[c]);
  largest = across_warp(largest, [](float a, float b) { return fmaxf(a, b); });

  float total = 0;
  for (int c = lane; c < columns; c += warpSize) total += expf(in[c] - largest);
  total = across_warp(total, [](float a, float b) { return a + b; });

  for (int c = lane; c < columns; c += warpSize) out[c] = expf(in[c] - largest) / total;
}
"""

WARPS_PER_BLOCK = 4


def main() -> None:
    rows, columns = 1001, 333
    scores = 4 * np.random.default_rng(0).standard_normal((rows, columns), dtype=np.float32)
    inputs = coclpy.to_device(scores)
    outputs = coclpy.empty(scores.shape, np.float32)

    blocks = (rows + WARPS_PER_BLOCK - 1) // WARPS_PER_BLOCK
    softmax = coclpy.jit(SOURCE).softmax[blocks, 32 * WARPS_PER_BLOCK]
    softmax(inputs, outputs, rows, columns)

    weights = np.exp(scores.astype(np.float64) - scores.max(axis=1, keepdims=True))
    np.testing.assert_allclose(outputs.get(), weights / weights.sum(axis=1)[:, None], rtol=1e-5)
    seconds = coclpy.benchmark(softmax, inputs, outputs, rows, columns)
    print(f"{rows} rows match NumPy's, in {seconds * 1e3:.3f} ms")


if __name__ == "__main__":
    main()
