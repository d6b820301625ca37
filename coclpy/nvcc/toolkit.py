"""A folder laid out like a CUDA toolkit, for CMake and for Makefiles that link with g++."""

from __future__ import annotations

import json
import os
import shlex
import sys
from pathlib import Path

import coclpy
from coclpy.compiler.frontend.options import ARCHITECTURE, TOOLKIT_VERSION
from coclpy.compiler.frontend.toolchain import MACHINE
from coclpy.native import archive, shared
from coclpy.nvcc import libraries
from coclpy.nvcc.link import library_archive
from coclpy.nvcc.request import RUNTIME_NAMES
from coclpy.support import cache
from coclpy.support.errors import CoclpyError
from coclpy.support.files import replacing, write_output
from coclpy.support.resources import INCLUDE_DIR

_CONTRACT = sorted(Path(coclpy.__file__).with_name("bundle").glob("*.py"))
_TARGET = f"targets/{'sbsa' if MACHINE == 'aarch64' else MACHINE}-linux"
LIBDEVICE_STAND_IN = "; Our libNVVM defines the functions of libdevice that a module calls.\n"


def toolkit_dir() -> Path:
    """The folder, brought up to date. What `-l` finds there is a script that names archives."""
    root = cache.lasting_build_dir()
    if root is None:
        raise CoclpyError("cannot write to the cache folder; set COCLPY_CACHE_DIR to another")
    for name in ("bin", "lib64", "nvvm/libdevice", _TARGET):
        (root / name).mkdir(parents=True, exist_ok=True)
    _gather_headers(root / "headers")
    for folder in (root, root / _TARGET, root / "nvvm"):
        _link(folder / "include", root / "headers")
    for folder in (root / _TARGET / "lib", root / "lib64" / "stubs", root / "nvvm" / "lib64"):
        _link(folder, root / "lib64")
    launcher = f'#!/bin/sh\nexec {shlex.quote(sys.executable)} -P -m coclpy build "$@"\n'
    _update(root / "bin" / "nvcc", launcher, executable=True)
    version = ".".join(map(str, TOOLKIT_VERSION))
    _update(root / "version.txt", f"CUDA Version {version}\n")
    parts = {part: {"version": version} for part in ("cuda", "cuda_nvcc")}
    _update(root / "version.json", json.dumps(parts, indent=2) + "\n")
    _update(root / "nvvm/libdevice/libdevice.10.bc", LIBDEVICE_STAND_IN)
    for name in shared.NAMES_OVER_CORE:
        shared.cuda_library(name)
    runtime = archive.runtime_archives()
    for name in RUNTIME_NAMES:
        _write_scripts(root, name, runtime)
    for name in libraries.PROVIDED:
        _provide_library(root, name, runtime)
    for name in libraries.LACKING_TARGETS:
        _update(root / "lib64" / f"lib{name}.so", f'ASSERT(0, "{libraries.explain_lack(name)}");\n')
    return root


def hide_later_versions(root: Path) -> Path:
    """A folder for the library path, with a file that cannot load for each library's next version.

    Python's CUDA packages try the newest name first, and would mix NVIDIA's library with ours.
    """
    folder = root / f"not-in-cuda-{TOOLKIT_VERSION[0]}"
    folder.mkdir(exist_ok=True)
    math = (f"lib{name}.so.{version}" for name, version in libraries.SHARED_VERSIONS.items())
    for name in (*shared.NAMES_OVER_CORE, *math):
        stem, _, version = name.rpartition(".")
        _update(folder / f"{stem}.{int(version) + 1}", f"coclpy has {name}\n")
    return folder


def describe_toolkit(root: Path, host_compiler: str) -> str:
    """The lines of `nvcc -v` from which CMake learns a toolkit's folders and how it links."""
    folders = " ".join(f'"-I{folder}"' for folder in (root / "include", *libraries.include_dirs()))
    search = f'"-L{root / "lib64"}"'
    names = " ".join(("-lcudadevrt", "-lcudart_static", "-lrt", "-lpthread", "-ldl"))
    lines = [
        f"_HERE_={root / 'bin'}",
        f"TOP={root}",
        f"NVVMIR_LIBRARY_DIR={root / 'nvvm' / 'libdevice'}",
        f"PATH={Path(host_compiler).parent}",
        f"INCLUDES={folders}",
        f"LIBRARIES={search}",
        f"coclpy -arch compute_{ARCHITECTURE}",
        f'{host_compiler} -o "a.out" "a.o" {search} {names}',
    ]
    return "".join(f"#$ {line}\n" for line in lines)


def _gather_headers(folder: Path) -> None:
    """Ours and CCCL's, which build systems expect side by side."""
    folder.mkdir(exist_ok=True)
    wanted = {each.name: each for each in (*libraries.cccl_folders(), *INCLUDE_DIR.iterdir())}
    present = set(os.listdir(folder))
    for name in (name for name in present - wanted.keys() if not name.startswith(".")):
        (folder / name).unlink(missing_ok=True)
    for name, target in wanted.items():
        if name not in present or (folder / name).readlink() != target:
            with replacing(folder / name) as link:
                link.symlink_to(target)


def _provide_library(root: Path, name: str, runtime: list[Path]) -> None:
    """Nothing tells us that another program's link needs a library, so each is built ahead.

    That is slow, so an edit to a checkout repeats it only if it touches the library or the way
    that kernels are stored and launched.
    """
    home = libraries.home_of(name)
    folder = libraries.sources(home)[0].parent
    sources = sorted([*folder.iterdir(), *folder.with_name("common").iterdir()])
    release = coclpy.__version__ + cache.stamp([*_CONTRACT, *sources])

    def make() -> cache.Entry:
        print(f"coclpy: building {home}, once for this installation", file=sys.stderr)
        return cache.Entry(library_archive(home).read_bytes())

    archive = cache.kept_file(_archive_path(root, home), release, make)
    archives = [
        archive,
        *(_archive_path(root, it) for it in libraries.PROVIDED[name] if it != home),
    ]
    for spelling in (name, f"{name}_static"):
        _write_scripts(root, spelling, [*archives, *runtime])
    shared.math_library(f"lib{name}.so.{libraries.SHARED_VERSIONS[name]}", archives)


def _archive_path(root: Path, name: str) -> Path:
    return root / f"libcoclpy-toolkit-{name}.a"


def _write_scripts(root: Path, name: str, archives: list[Path]) -> None:
    members = " ".join([*(f'"{archive}"' for archive in archives), *archive.SYSTEM_LIBRARIES])
    # The comment changes with the archives, so that make sees a reason to link again.
    times = max(archive.stat().st_mtime_ns for archive in archives)
    suffix = ".a" if name.endswith(("_static", "cudadevrt", "culibos")) else ".so"
    script = f"/* {times} */\nGROUP({members})\n"
    _update(root / "lib64" / f"lib{name}{suffix}", script)


def _update(path: Path, text: str, *, executable: bool = False) -> None:
    if not path.exists() or path.read_bytes() != text.encode():
        write_output(path, text.encode(), executable=executable)


def _link(path: Path, target: Path) -> None:
    if path.resolve() != target.resolve():
        with replacing(path) as link:
            link.symlink_to(target)
