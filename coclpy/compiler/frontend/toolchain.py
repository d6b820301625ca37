"""Finds clang, and the C and C++ headers that it reads."""

from __future__ import annotations

import functools
import importlib.util
import os
import re
import shutil
from collections.abc import Sequence
from pathlib import Path

from coclpy.support import processes
from coclpy.support.errors import CoclpyError
from coclpy.support.resources import RUNTIME_DIR

MACHINE = os.uname().machine
# The glibc 2.x that ziglang's headers and its linker stand in for.
BUNDLED_GLIBC_MINOR = 31

_LIBCXX_CONFIGURATION = (
    "_LIBCPP_ABI_VERSION=1",
    "_LIBCPP_ABI_NAMESPACE=__1",
    "_LIBCPP_HAS_THREADS=1",
    "_LIBCPP_HAS_MONOTONIC_CLOCK=1",
    "_LIBCPP_HAS_TERMINAL=1",
    "_LIBCPP_HAS_MUSL_LIBC=0",
    "_LIBCPP_HAS_VENDOR_AVAILABILITY_ANNOTATIONS=0",
    "_LIBCPP_HAS_FILESYSTEM=1",
    "_LIBCPP_HAS_RANDOM_DEVICE=1",
    "_LIBCPP_HAS_LOCALIZATION=1",
    "_LIBCPP_HAS_UNICODE=1",
    "_LIBCPP_HAS_WIDE_CHARACTERS=1",
    "_LIBCPP_HAS_TIME_ZONE_DATABASE=1",
    "_LIBCPP_PSTL_BACKEND_SERIAL",
    "_LIBCPP_HARDENING_MODE=_LIBCPP_HARDENING_MODE_NONE",
    "_LIBCPP_ASSERTION_SEMANTIC_DEFAULT=_LIBCPP_ASSERTION_SEMANTIC_IGNORE",
    f"__GLIBC_MINOR__={BUNDLED_GLIBC_MINOR}",
)


@functools.cache
def package_dir(name: str) -> Path | None:
    """The folder of an installed top-level package, found without importing it."""
    spec = importlib.util.find_spec(name)
    folders = list(spec.submodule_search_locations or ()) if spec else []
    return Path(folders[0]) if folders else None


def zig_dir() -> Path:
    """The ziglang package, which holds clang, a linker, an archiver and standard headers."""
    folder = package_dir("ziglang")
    if folder is None:
        raise CoclpyError("the ziglang package, which holds clang, is missing; reinstall coclpy")
    return folder


def clang_command() -> list[str]:
    """The start of every clang command. `COCLPY_CLANG` names another clang."""
    target = f"--target={MACHINE}-linux-gnu"
    if chosen := os.environ.get("COCLPY_CLANG"):
        program = shutil.which(chosen)
        if program is None:
            raise CoclpyError(f"COCLPY_CLANG names {chosen!r}, which is not a program")
        return [program, target]
    return [str(zig_dir() / "zig"), "clang", target, "-resource-dir", str(zig_dir() / "lib")]


@functools.cache
def system_compiler() -> str | None:
    """The system's C++ compiler, whose standard library programs use."""
    return next(filter(None, map(shutil.which, ("g++", "c++", "clang++"))), None)


@functools.cache
def standard_library_flags(compiler: str) -> tuple[str, ...]:
    """Flags that give clang the libstdc++ of `compiler`, and last its own headers, for omp.h."""
    found = processes.run([compiler, "-print-libgcc-file-name"]).output
    folder = os.path.dirname(os.path.normpath(os.fsdecode(found).strip()))
    if not os.path.exists(os.path.join(folder, "crtbegin.o")):
        return ()
    return f"--gcc-install-dir={folder}", f"-idirafter{folder}/include"


def search_dirs(command: Sequence[str]) -> list[str]:
    """Where gcc or clang looks for headers under `command`, whether the folders exist or not."""
    report = processes.run([*command, "-E", "-v", os.devnull], {"LC_ALL": "C"}).messages
    listing = report.partition('#include "..." search')[2].partition("End of search list")[0]
    absent = re.findall(r'^ignoring nonexistent directory "(.*)"$', report, re.MULTILINE)
    return [*re.findall(r"^ (.+)$", listing, re.MULTILINE), *absent]


def is_system_header(path: str) -> bool:
    """Whether a header belongs to the system, to clang, to us or to another Python package."""
    prefixes = ("/usr/include/", "/usr/lib/", f"{RUNTIME_DIR}/")
    return path.startswith(prefixes) or "/site-packages/" in path


def bundled_header_flags() -> list[str]:
    """Flags that replace the system's headers with ziglang's libc++ and glibc."""
    family = "x86" if MACHINE == "x86_64" else MACHINE
    folders = (
        "libcxx/include",
        "libcxxabi/include",
        "include",
        f"libc/include/{family}-linux-gnu",
        "libc/include/generic-glibc",
        f"libc/include/{family}-linux-any",
        "libc/include/any-linux-any",
    )
    flags = ["-nostdinc", *(f"-D{macro}" for macro in _LIBCXX_CONFIGURATION)]
    return flags + [f"-idirafter{zig_dir() / 'lib' / folder}" for folder in folders]
