"""Calls libcoclpy.so: CUDA's own calls, and those of runtime/src/api/embedding.cpp."""

from __future__ import annotations

import ctypes
import functools
import weakref
from collections.abc import Callable
from typing import Any

from coclpy.native import archive, shared
from coclpy.support.errors import CoclpyError

OUT_OF_MEMORY = 2


class NativeError(CoclpyError, RuntimeError):
    """A call failed with the `cudaError_t` in `code`."""

    def __init__(self, message: str, code: int = 0) -> None:
        super().__init__(message)
        self.code = code


@functools.cache
def library() -> ctypes.CDLL:
    """The runtime. A checkout builds it first."""
    path = shared.core_library()
    try:
        loaded = ctypes.CDLL(str(path))
    except OSError as error:
        raise CoclpyError(f"cannot load coclpy's runtime: {error}") from error
    for symbol, value in archive.installed_paths().items():
        # The runtime keeps the pointer, so the text must outlast this interpreter.
        copy = ctypes.CDLL(None).strdup
        copy.restype = ctypes.c_void_p
        ctypes.c_void_p.in_dll(loaded, symbol).value = copy(value.encode(errors="surrogateescape"))
    loaded.coclpyLaunch.restype = ctypes.c_void_p
    loaded.coclpyExplanation.restype = loaded.cudaGetErrorString.restype = ctypes.c_char_p
    return loaded


def replaying(launcher: object) -> Callable[..., None]:
    """A built-in function that follows `launcher.plan` if it can, and otherwise calls it."""
    make = ctypes.PYFUNCTYPE(ctypes.py_object, ctypes.py_object)(("coclpyReplaying", library()))
    function: Callable[..., None] = make(launcher)
    return function


def call(name: str, *arguments: object) -> None:
    """Makes a call that gives a `cudaError_t`. An integer is passed as a whole word."""
    words = (ctypes.c_void_p(each) if isinstance(each, int) else each for each in arguments)
    if code := getattr(library(), name)(*words):
        if name.startswith("cuda"):
            library().cudaGetLastError()
            raise NativeError(f"{name}: {error_text(code)}", code)
        raise NativeError(explanation(code), code)


def make(kind: Any, name: str, *arguments: object) -> Any:
    """The value, of a ctypes `kind`, that a call writes through its first argument."""
    result = kind()
    call(name, ctypes.byref(result), *arguments)
    return result.value


def error_text(code: int) -> str:
    return str(library().cudaGetErrorString(code).decode())


def explanation(code: int) -> str:
    """Why this thread's last `coclpy...` call failed with `code`."""
    return library().coclpyExplanation().decode(errors="replace") or error_text(code)


def release_with(owner: object, name: str, handle: int) -> None:
    """Makes the call `name` once `owner` is collected, unless the process is ending."""
    weakref.finalize(owner, getattr(library(), name), ctypes.c_void_p(handle)).atexit = False
