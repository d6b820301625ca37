"""Writes a device array after a launch in another stream that writes it too; the later call must win."""

import numpy as np

import coclpy

module = coclpy.jit("""
__global__ void slow(float* x) {
  for (long long start = clock64(); clock64() - start < 200000000;) {}
  x[0] = 5;
}
""")
twos = np.full(8, 2, np.float32)
writes = {
    "set": lambda d: d.set(twos),
    "fill": lambda d: d.fill(2),
    "slice": lambda d: d.__setitem__(slice(None), twos),
}
got = {}
for name, write in writes.items():
    array = coclpy.zeros(8, np.float32)
    write(array)
    with coclpy.Stream():
        module.slow[1, 1](array)
    write(array)
    coclpy.synchronize()
    got[name] = float(array.get()[0])
print(got)
assert set(got.values()) == {2}
