"""The PoCL that is installed with coclpy: finding it, and giving it a linker."""

from __future__ import annotations

import ctypes
import functools
import glob
import os
import shlex
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import pyopencl as cl

from coclpy import cache
from coclpy.driver.shim import embedded_driver
from coclpy.errors import CoclpyError
from coclpy.files import lasting_scratch_dir, write_output
from coclpy.frontend.toolchain import zig_dir

# A kernel's few calls into libc and libm are resolved from the process that loads it.
_SCRIPT = """#!/bin/sh
for word; do
  shift
  case $word in -l*) ;; *) set -- "$@" "$word" ;; esac
done
exec {zig} ld.lld "$@"
"""
_LINKER_INPUTS = (
    ("/usr/lib*/gcc/*/*/libgcc.a",),
    ("/usr/lib*/libc.so", "/usr/lib/*/libc.so"),
)


@contextmanager
def offered_to_loader() -> Iterator[None]:
    """Works around pyopencl's loader while it first reads the environment.

    It leaves the embedded driver out unless `OCL_ICD_VENDORS` is a folder that exists, and it
    corrupts the heap if `OCL_ICD_FILENAMES` is set but empty.
    """
    before = {name: os.environ.get(name) for name in ("OCL_ICD_VENDORS", "OCL_ICD_FILENAMES")}
    vendors, drivers = before["OCL_ICD_VENDORS"], [before["OCL_ICD_FILENAMES"]]
    if vendors and not os.path.isdir(vendors) and embedded_driver():
        if vendors.endswith(".icd"):
            with suppress(OSError, ValueError):
                drivers += Path(vendors).read_text().splitlines()[:1]
        else:
            drivers.append(vendors)
        vendors = os.path.dirname(__file__)
    filenames = os.pathsep.join(filter(None, drivers)) or None
    _set_environment({"OCL_ICD_VENDORS": vendors, "OCL_ICD_FILENAMES": filenames})
    try:
        yield
    finally:
        _set_environment(before)


def _set_environment(values: dict[str, str | None]) -> None:
    for name, value in values.items():
        if value is None:
            os.environ.pop(name, None)
        elif value != os.environ.get(name):
            os.environ[name] = value


def is_embedded(platform: cl.Platform) -> bool:
    """A platform starts with a pointer to its table of calls, which lies in the driver."""
    if not embedded_driver():
        return False
    table = ctypes.c_size_t.from_address(platform.int_ptr).value
    return os.path.basename(library_holding(table)) == os.path.basename(embedded_driver())


def library_holding(address: int) -> str:
    """The path of the loaded library that the address lies in, or nothing."""
    library = (ctypes.c_char_p * 4)()
    is_found = ctypes.CDLL(None).dladdr(ctypes.c_void_p(address), library)
    return os.fsdecode(library[0] or b"") if is_found else ""


@functools.cache
def provide_linker() -> None:
    """Lets PoCL work on a machine with no binutils or gcc.

    PoCL 3 links each kernel by running `ld ... -lgcc -lc`, and aborts the process if that fails. It
    looks on `COMPILER_PATH` first, so there we put an `ld` that runs the linker inside ziglang.
    That is done only where there is no working gcc to mislead.
    """
    if shutil.which("ld") and all(any(map(glob.glob, choices)) for choices in _LINKER_INPUTS):
        return
    script = os.fsencode(_SCRIPT.format(zig=shlex.quote(str(zig_dir() / "zig"))))
    folder = cache.cache_dir() / f"linker-{cache.make_key(script)[:12]}"
    with suppress(OSError, CoclpyError):
        folder.mkdir(parents=True, exist_ok=True)
        write_output(folder / "ld", script, executable=True)
    if not os.access(folder / "ld", os.X_OK):
        folder = lasting_scratch_dir()
        write_output(folder / "ld", script, executable=True)
    earlier = os.environ.get("COMPILER_PATH")
    os.environ["COMPILER_PATH"] = os.pathsep.join(filter(None, (str(folder), earlier)))
