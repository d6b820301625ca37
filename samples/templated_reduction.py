"""One reduction template, instantiated from Python for several types and operations."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

import coclpy

SOURCE = r"""
struct Sum {
  template <class T> __device__ T operator()(T a, T b) const { return a + b; }
};
struct Max {
  template <class T> __device__ T operator()(T a, T b) const { return a < b ? b : a; }
};

// Each block leaves one value in `out`.
template <class T, class Combine, int Threads>
__global__ void reduce(const T *in, T *out, size_t n, T identity) {
  __shared__ T partial[Threads];
  const Combine combine;

  T value = identity;
  for (size_t i = blockIdx.x * Threads + threadIdx.x; i < n; i += gridDim.x * Threads)
    value = combine(value, in[i]);
  partial[threadIdx.x] = value;
  __syncthreads();

  for (int half = Threads / 2; half > 0; half /= 2) {
    if (threadIdx.x < half)
      partial[threadIdx.x] = combine(partial[threadIdx.x], partial[threadIdx.x + half]);
    __syncthreads();
  }
  if (threadIdx.x == 0) out[blockIdx.x] = partial[0];
}
"""

BLOCKS, THREADS = 64, 256


def reduce(kernel: coclpy.Kernel, values: NDArray[Any], identity: float) -> Any:
    partial = coclpy.empty(BLOCKS, values.dtype)
    result = np.empty(1, values.dtype)
    kernel[BLOCKS, THREADS](values, partial, len(values), identity)
    kernel[1, THREADS](partial, result, BLOCKS, identity)
    return result[0]


def main() -> None:
    module = coclpy.jit(SOURCE)
    random = np.random.default_rng(0)
    integers = random.integers(-(2**40), 2**40, 1_000_003)
    reals = random.standard_normal(1_000_003, dtype=np.float32)

    total = reduce(module[f"reduce<long long, Sum, {THREADS}>"], integers, 0)
    largest = reduce(module[f"reduce<float, Max, {THREADS}>"], reals, -np.inf)

    np.testing.assert_equal(total, integers.sum())
    np.testing.assert_equal(largest, reals.max())
    print(f"the sum {total} and the maximum {largest:.4f} equal NumPy's")


if __name__ == "__main__":
    main()
