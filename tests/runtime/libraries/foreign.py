"""Calls CUDA's libraries through ctypes, for the scripts that compare them with NumPy."""

import ctypes

import numpy as np

DEFAULT_DIRECTION = 4
DEVICE_POINTER_MODE = 1


class Cuda:
    """The functions of some shared libraries, as attributes that check their status."""

    def __init__(self, paths):
        self._libraries = [ctypes.CDLL(path) for path in paths]
        self.checks = 0

    def status(self, name, *arguments):
        function = next(
            getattr(library, name) for library in self._libraries if hasattr(library, name)
        )
        return function(*map(_to_c, arguments))

    def __getattr__(self, name):
        def call(*arguments):
            status = self.status(name, *arguments)
            assert status == 0, f"{name} returned {status}"

        return call

    def create(self, name):
        handle = ctypes.c_void_p()
        getattr(self, name)(ctypes.byref(handle))
        return handle

    def expect(self, what, got, wanted, precision=None):
        """Compares within a few hundred roundings of the largest element. NaN matches NaN."""
        got, wanted = np.asarray(got), np.asarray(wanted)
        if precision is None:
            precision = 300 * np.finfo(got.dtype).eps if got.dtype.kind in "fc" else 0
        largest = np.abs(wanted[np.isfinite(wanted)]).max(initial=0)
        np.testing.assert_allclose(got, wanted, rtol=0, atol=precision * largest, err_msg=what)
        self.checks += 1


class DeviceArray:
    """A copy of an array's memory, at an interior pointer of its allocation."""

    def __init__(self, cuda, host):
        self._cuda = cuda
        self._host = np.array(host, order="K")
        self._base = ctypes.c_void_p()
        margin = 16
        cuda.cudaMalloc(ctypes.byref(self._base), ctypes.c_size_t(self._host.nbytes + margin))
        self.address = self._base.value + margin
        self._copy(self, self._host)

    def __del__(self):
        self._cuda.cudaFree(self._base)

    def get(self):
        self._copy(self._host, self)
        return self._host.copy()

    def _copy(self, target, source):
        self._cuda.cudaMemcpy(target, source, ctypes.c_size_t(self._host.nbytes), DEFAULT_DIRECTION)


def _to_c(value):
    if isinstance(value, np.ndarray):
        return ctypes.c_void_p(value.ctypes.data)
    return ctypes.c_void_p(value.address) if hasattr(value, "address") else value
