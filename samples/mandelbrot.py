"""Draws the Mandelbrot set: `python mandelbrot.py [picture.ppm]`."""

import sys
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import coclpy

SOURCE = r"""
#include <cupy/complex.cuh>

struct View {
  complex<float> corner;
  float step;
  int width, height;
};

__constant__ uchar3 palette[LIMIT + 1];

__global__ void mandelbrot(View view, uchar3 *picture) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= view.width || y >= view.height) return;

  const complex<float> c = view.corner + complex<float>(x, y) * view.step;
  complex<float> z = 0;
  int steps = 0;
  for (; steps < LIMIT && norm(z) <= 4; ++steps) z = z * z + c;
  picture[y * view.width + x] = palette[steps];
}
"""

WIDTH, HEIGHT, LIMIT = 768, 600, 64
CORNER, STEP = complex(-2.25, -1.171875), 1 / 256


def make_palette() -> NDArray[np.uint8]:
    t = np.sqrt(np.linspace(0, 1, LIMIT + 1))[:, None]
    peaks = np.array([0.8, 0.6, 0.3])
    return np.array(255 * np.exp(-12 * (t - peaks) ** 2) * (t < 1), np.uint8)


def steps_by_numpy() -> NDArray[np.int64]:
    c = CORNER + STEP * (np.arange(WIDTH) + 1j * np.arange(HEIGHT)[:, None])
    z, steps = np.zeros_like(c), np.zeros(c.shape, np.int64)
    for _ in range(LIMIT):
        inside = z.real**2 + z.imag**2 <= 4
        z[inside] = z[inside] ** 2 + c[inside]
        steps += inside
    return steps


def main(path: Path = Path("mandelbrot.ppm")) -> None:
    module = coclpy.jit(SOURCE, options=(f"-DLIMIT={LIMIT}",))
    palette = make_palette()
    module.palette.set(palette)

    picture = np.empty((HEIGHT, WIDTH, 3), np.uint8)
    view = {"corner": CORNER, "step": STEP, "width": WIDTH, "height": HEIGHT}
    module.mandelbrot[((WIDTH + 15) // 16, (HEIGHT + 15) // 16), (16, 16)](view, picture)

    # On the set's edge, float and double part ways.
    agreement = (picture == palette[steps_by_numpy()]).all(axis=2).mean()
    assert agreement > 0.999, agreement
    path.write_bytes(f"P6 {WIDTH} {HEIGHT} 255\n".encode() + picture.tobytes())
    print(f"wrote {path}; {agreement:.3%} of its pixels equal NumPy's")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:2]))
