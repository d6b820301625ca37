"""The parts of the double API that headers compose, through a whole program."""

import math

import mpmath as mp
import pytest

PROGRAM = r"""
#include <cstdio>
__host__ __device__ void extras(double x, double* out) {
  double values[] = {rsqrt(x), rcbrt(x), sinpi(x), cospi(x), erfcx(x), erfinv(x), erfcinv(x / 1e9),
                     normcdf(-x), normcdfinv(x), erfcx(x * 200), rsqrtf(x * 16)};
  for (double value : values) *out++ = value;
}
__global__ void composed(double x, double* out) {
  extras(x, out);
  int power, quotient;
  double whole, sine, cosine, huge = x * 4e200, list[] = {3 * huge, 4 * huge, 12 * huge};
  sincos(x, &sine, &cosine);
  double values[] = {frexp(x * 24, &power), (double)power, modf(x * -11, &whole), whole,
                     remquo(x * 28, 2.0, &quotient), (double)quotient, sine, cosine, norm(3, list),
                     rhypot(3 / huge, 4 / huge), norm4d(x, x, x, x), rnorm3d(x, 2 * x, 2 * x),
                     fdim(x, 1.0), scalbln(x, 3), (double)llround(x * 10), (double)lrint(x * 10),
                     __hiloint2double(__double2hiint(x) + 0x100000, __double2loint(x))};
  for (double value : values) out++[11] = value;
}
int main() {
  double *device, host[11];
  cudaMallocManaged(&device, 28 * sizeof(double));
  composed<<<1, 1>>>(0.25, device);
  if (cudaDeviceSynchronize()) return 1;
  extras(0.25, host);
  for (double value : host) printf("%.17g\n", value);
  for (int i = 0; i < 28; i++) printf("%.17g\n", device[i]);
}
"""


@pytest.mark.parametrize("limits", ["", "minimal"])
def test_host_and_device_functions(run_cuda, limits):
    with mp.workprec(120):
        x, root = mp.mpf(0.25), mp.sqrt(2)
        extras = [2, mp.cbrt(4), 1 / root, 1 / root, mp.erfc(x) * mp.exp(x * x), mp.erfinv(x)]
        extras += [mp.erfinv(1 - x / 1e9), mp.ncdf(-x), root * mp.erfinv(2 * x - 1)]
        extras += [mp.erfc(50) * mp.exp(2500), 0.5]
    composed = [0.75, 3, -0.75, -2, -1, 4, math.sin(0.25), math.cos(0.25), 13e200, 2e199, 0.5]
    composed += [4 / 3, 0, 2, 3, 2, 0.5]
    printed = run_cuda(PROGRAM, env={"COCLPY_LIMITS": limits}).stdout.split()
    want = [float(value) for value in (*extras, *extras, *composed)]
    assert [float(text) for text in printed] == pytest.approx(want, rel=1e-15, abs=0)
