"""CUDA's libraries: those we provide, those found in other packages, and those we lack."""

from __future__ import annotations

import re
import sys
from pathlib import Path

from coclpy.support.errors import CoclpyError
from coclpy.support.resources import RUNTIME_DIR

BUILD_FLAGS = ("-std=c++17", "-O2", "-w", "-Xcompiler", "-fPIC")
"""The nvcc flags for `sources`. A program's own flags must not change what a library computes."""

_LIBRARY_DIR = RUNTIME_DIR / "libraries"

# Each library that we provide, and the others that it calls.
PROVIDED: dict[str, tuple[str, ...]] = {
    "cublas": (),
    "cublasLt": ("cublas",),
    "cudnn": ("cublas",),
    **dict.fromkeys(("curand", "cufft", "cusparse", "cusolver", "nccl"), ()),
}
# The numbers in the names of NVIDIA's shared libraries.
SHARED_VERSIONS = {
    "cublas": 12,
    "cublasLt": 12,
    "cudnn": 9,
    "curand": 10,
    "cufft": 11,
    "cusparse": 12,
    "cusolver": 11,
    "nccl": 2,
}

# The libraries that we lack, by the start of their link names and of their headers' names.
_LACKING = {
    "cufftw": "cuFFT's FFTW interface",
    "cusparseLt": "cuSPARSELt",
    "cusolverMg": "cuSOLVERMg",
    "npp": "NPP",
    "nvjpeg": "nvJPEG",
    "cutensor": "cuTENSOR",
}

# Those of them that CMake has targets for, which a project may name without building their users.
LACKING_TARGETS = (
    *(f"npp{part}" for part in ("c", "s", "ial", "icc", "idei", "if", "ig", "im", "ist")),
    *("nppisu", "nppitc", "nvjpeg", "cufftw"),
)

# Header-only libraries: their include folders within site-packages.
_CCCL = "nvidia/cuda_cccl/include"
_EIGEN = "cmeel.prefix/include/eigen3"

_CCCL_FOLDERS = ("cub/", "thrust/", "cuda/", "nv/")

# As clang and gcc word it.
_MISSING_HEADER = re.compile(r"fatal error: '?([\w./]+)(?:' file not found|: No such file)")


def include_dirs() -> list[Path]:
    """The header-only libraries that are installed, to be searched after the user's folders."""
    return [folder for package in (_CCCL, _EIGEN) if (folder := _installed(package))]


def cccl_folders() -> list[Path]:
    """Its `cub`, `thrust` and their kin, if it is installed."""
    home = _installed(_CCCL)
    return [home / name for name in _CCCL_FOLDERS] if home else []


def explain_missing_header(messages: str) -> str | None:
    """Why a compiler's messages name a library's header as missing, if they do."""
    if not (missing := _MISSING_HEADER.search(messages)):
        return None
    if missing[1].startswith(_CCCL_FOLDERS) and not _installed(_CCCL):
        return "CUB, Thrust and libcu++ are an optional extra: pip install 'coclpy[cccl]'"
    return explain_lack(missing[1])


def is_provided(name: str) -> bool:
    """Whether `-l<name>` is one of ours. Raises if it is a CUDA library that we lack."""
    if explanation := explain_lack(name):
        raise CoclpyError(f"-l{name}: {explanation}")
    return _base_name(name) in PROVIDED


def home_of(name: str) -> str:
    """The library whose sources define `name`'s calls."""
    name = _base_name(name)
    return name if (_LIBRARY_DIR / name).is_dir() else PROVIDED[name][0]


def sources(name: str) -> list[Path]:
    """The sources that define the calls of a provided library."""
    return sorted(_LIBRARY_DIR.glob(f"{home_of(name)}/*.cu"))


def with_callees(name: str) -> list[str]:
    """The homes of a provided library and of those that it calls."""
    return list(dict.fromkeys(map(home_of, (name, *PROVIDED[_base_name(name)]))))


def explain_lack(name: str) -> str | None:
    for prefix, title in _LACKING.items():
        if name.startswith(prefix):
            return f"coclpy does not provide {title}; docs/libraries.md lists what it has"
    return None


def _base_name(name: str) -> str:
    return re.sub("_static(_nocallback)?$", "", name)


def _installed(folder: str) -> Path | None:
    """Looks along the import path, since importing `importlib.metadata` would slow every build."""
    candidates = (Path(root, folder) for root in sys.path if root)
    return next((path for path in candidates if path.is_dir()), None)
