"""The disk cache of compiled things: keyed on content, bounded, and safe to share or to lose.

An entry may list the files that it was made from, and is found only while they are unchanged. It
holds plain data under a checksum, in a folder that is the user's alone. Every failure to read or
write is a miss. `COCLPY_CACHE=0` turns the cache off.
"""

from __future__ import annotations

import functools
import hashlib
import importlib.util
import json
import os
import random
import re
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import platformdirs

from coclpy.support.files import is_private, lasting_scratch_dir, locked, replacing, write_output
from coclpy.support.resources import RUNTIME_DIR, TEMPLATE_DIR

_DEFAULT_MEGABYTES = 1024
_SLACK = 1 / 256  # The share of its size by which the cache may overshoot, on average.
_CHECKSUM_LENGTH = 32
_ENTRY_LAYOUT = 2
_PACKAGES_THAT_COMPILE = ("ziglang", "llvmlite", "lark", "jinja2")
# What gcc, clang, the linker, MPI's and Nix's wrappers and our own compiler read.
_COMPILER_VARIABLE = re.compile(
    r"CPATH|\w+_INCLUDE_PATH|(LIBRARY|LD_RUN|COMPILER)_PATH|GCC_EXEC_PREFIX|CCC_OVERRIDE_OPTIONS"
    r"|(OMPI|MPICH|I_MPI|NIX)_(C|LD|LIBS)\w*|COCLPY_(CLANG|VERIFY)"
)
_IDLE_STEPS = re.compile(r"(^|/)(?:\./|(?<=/)/)+")


class Inputs(NamedTuple):
    """The files that something was made from, and where others would change it by appearing."""

    files: tuple[str, ...] = ()
    search_dirs: tuple[str, ...] = ()
    sought: tuple[str, ...] = ()
    """Names that were looked for, and perhaps not found."""
    complete: bool = True
    """False if something else counted too, such as the time. The result is then never kept."""

    def merge(self, other: Inputs) -> Inputs:
        """The inputs of both, each named once."""
        return Inputs(
            tuple(dict.fromkeys(self.files + other.files)),
            tuple(dict.fromkeys(self.search_dirs + other.search_dirs)),
            tuple(dict.fromkeys(self.sought + other.sought)),
            self.complete and other.complete,
        )

    def fingerprint(self) -> str:
        """Changes when a file does, or when an `#include` could find another."""
        return make_key(self._candidates(), *map(_contents, self.files))

    def changed_since(self, started: float) -> bool:
        """Whether a file was written after `started`, so that a compiler may have missed it."""
        files = {*self.files, *filter(os.path.isfile, self._candidates())}
        return any(started < os.stat(file).st_ctime <= time.time() for file in files)

    def _candidates(self) -> list[str]:
        """What exists under any name that a file may have been included by, in any folder."""
        files = [_IDLE_STEPS.sub(r"\1", file) for file in self.files]
        folders = {_IDLE_STEPS.sub(r"\1", f"{folder}/") for folder in self.search_dirs}
        folders |= {file[: file.rfind("/") + 1] for file in files}
        names = set(self.sought)
        for file in files:
            starts = [0, *(slash.end() for slash in re.finditer("/", file))]
            names |= {file[start:] for start in starts if file[:start] in folders}
        steps: dict[str, set[str]] = defaultdict(set)
        for name in names:
            for step in re.finditer("[^/]+", name):
                steps[name[: step.start()]].add(step[0])

        def existing(folder: str, walked: str) -> Iterator[str]:
            for step in steps[walked].intersection([".", "..", *_names_in(folder + walked)]):
                if f"{walked}{step}/" in steps:
                    yield from existing(folder, f"{walked}{step}/")
                if walked + step in names:
                    yield folder + walked + step

        found = [path for folder in folders for path in existing(folder, "")]
        return sorted(found + [name for name in self.sought if os.path.exists(name)])


class Entry(NamedTuple):
    """Cached bytes, the warnings that came with them, and what they were made from."""

    data: bytes
    messages: str = ""
    inputs: Inputs = Inputs()


def cache_dir() -> Path:
    """The user's cache folder if it is safe to use, or else one that goes with this process."""
    return _user_dir() or lasting_scratch_dir()


@functools.cache
def build_dir() -> Path:
    """Where this installation keeps what it builds of itself, even with the cache off."""
    return lasting_build_dir() or lasting_scratch_dir()


def lasting_build_dir() -> Path | None:
    """`build_dir`, unless nothing can be written that outlives this process."""
    checkout = RUNTIME_DIR.parent
    if (checkout / "pyproject.toml").exists() and (folder := _usable(checkout / "build/toolkit")):
        return folder
    root = _user_dir()
    return root and _usable(root / f"toolkit-{make_key(str(RUNTIME_DIR))[:12]}")


def _user_dir() -> Path | None:
    """runtime/src/opencl/binary_cache.cpp picks the same."""
    try:
        chosen = os.environ.get("COCLPY_CACHE_DIR") or platformdirs.user_cache_dir("coclpy")
    except RuntimeError:  # The user has no home.
        return None
    return _usable(Path(chosen).absolute())


def _usable(folder: Path) -> Path | None:
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if is_private(folder.stat()):
            return folder if os.access(folder, os.W_OK) else None
    except OSError:
        return None
    _warn_of(folder)
    return None


@functools.cache
def _warn_of(folder: Path) -> None:
    reason = "another user owns it or can write to it"
    print(f"coclpy: warning: keeping nothing in {folder}, since {reason}", file=sys.stderr)


def is_enabled() -> bool:
    """False under `COCLPY_CACHE=0`, and where there is no folder to use."""
    return os.environ.get("COCLPY_CACHE", "").lower() not in ("0", "off") and bool(_user_dir())


def make_key(*parts: object) -> str:
    """A digest of bytes, and of other values through their `repr`."""
    digest = hashlib.sha256()
    for part in parts:
        data = part if isinstance(part, bytes) else ascii(part).encode()
        digest.update(len(data).to_bytes(8, "little"))
        digest.update(data)
    return digest.hexdigest()[:_CHECKSUM_LENGTH]


def stamp(paths: Iterable[str | Path]) -> str:
    """A digest of the sizes and times of installed files, too large or too many to read."""
    return make_key([(str(path), _size_and_times(path)) for path in paths])


def folder_stamp(*folders: Path) -> str:
    """`stamp` of every file under `folders`."""
    return stamp(sorted({file for folder in folders for file in _files_under(folder)}))


@functools.cache
def compiler_fingerprint() -> str:
    """Changes with any file of coclpy, and with the packages that it compiles by."""
    packages = map(importlib.util.find_spec, _PACKAGES_THAT_COMPILE)
    installed = stamp(package.origin or "" for package in packages if package)
    return make_key(installed, folder_stamp(Path(__file__).parents[1], TEMPLATE_DIR, RUNTIME_DIR))


def compiler_environment() -> list[tuple[str, str]]:
    """The environment variables that change what a compiler reads or writes."""
    return sorted(item for item in os.environ.items() if _COMPILER_VARIABLE.fullmatch(item[0]))


def entry_path(key: str) -> Path:
    """Where the file of `key` belongs. Whatever is put there counts towards the size limit."""
    return cache_dir() / "compiled" / key


def load(key: str) -> Entry | None:
    """The entry of `key`, if it is whole and its inputs are unchanged."""
    if not is_enabled():
        return None
    return read_entry(entry_path(key))


def store(key: str, entry: Entry, started: float = float("inf"), *, evicts: bool = True) -> None:
    """Keeps `entry`. `started` is the `time.time()` from before its inputs were read."""
    if is_enabled():
        write_entry(path := entry_path(key), entry, started)
        # Trimming looks at every file, so it is drawn by lot, about once for each slack written.
        if evicts and random.SystemRandom().random() * _room() * _SLACK < _size_and_times(path)[0]:
            trim()


def remembered(name: str, key: str, make: Callable[[], bytes]) -> bytes:
    """What `make` gives for `key`. The latest of each name is kept, even with the cache off."""
    path, label = build_dir() / "tables" / make_key(name), make_key(key).encode()
    entry = read_entry(path)
    if entry is None or not entry.data.startswith(label):
        write_entry(path, entry := Entry(label + make()))
    return entry.data.removeprefix(label)


def kept_file(path: Path, key: str, make: Callable[[], Entry]) -> Path:
    """Keeps in `path`, for another program to read, what `make` gives for `key`."""
    record = path.with_name(f"{path.name}.record")

    def is_current() -> bool:
        entry = read_entry(record)
        return entry is not None and entry.data == make_key(key, _contents(path)).encode()

    if not is_current():
        with locked(path.with_name(f"{path.name}.lock")):
            if not is_current():
                started = time.time()
                made = make()
                write_output(path, made.data)
                write_entry(record, made._replace(data=make_key(key, made.data).encode()), started)
    return path


def read_entry(path: Path) -> Entry | None:
    """`load` from a given file, even with the cache off."""
    try:
        with open(path, "rb") as file:
            if not is_private(os.fstat(file.fileno())):
                return None
            checksum, _, body = file.read().partition(b"\n")
    except OSError:
        return None
    if checksum != make_key(_ENTRY_LAYOUT, path.name, body).encode():
        return None
    header, _, data = body.partition(b"\n")
    messages, files, search_dirs, sought, fingerprint = json.loads(header)
    inputs = Inputs(tuple(files), tuple(search_dirs), tuple(sought))
    if inputs.fingerprint() != fingerprint:
        return None
    mark_used(path)
    return Entry(data, messages, inputs)


def write_entry(path: Path, entry: Entry, started: float = float("inf")) -> None:
    """`store` in a given file, even with the cache off."""
    *lists, complete = entry.inputs
    with suppress(OSError):
        fingerprint = entry.inputs.fingerprint()
        if not complete or entry.inputs.changed_since(started):
            return
        body = json.dumps([entry.messages, *lists, fingerprint]).encode() + b"\n" + entry.data
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with replacing(path) as temporary:
            temporary.touch(mode=0o600)
            temporary.write_bytes(make_key(_ENTRY_LAYOUT, path.name, body).encode() + b"\n" + body)


def mark_used(path: Path) -> None:
    """Puts a file last in the order of eviction."""
    with suppress(OSError):
        os.utime(path)


def trim() -> None:
    """Evicts the least recently used files beyond `COCLPY_CACHE_SIZE` megabytes."""
    room = _room()
    files = [(*_size_and_times(file), file) for file in _files_under(entry_path(""))]
    for size, _, _, file in sorted(files, key=lambda row: -row[1]):
        room -= size
        if room < 0:
            with suppress(OSError):
                os.unlink(file)


def _room() -> int:
    chosen = os.environ.get("COCLPY_CACHE_SIZE", "")
    return (int(chosen) if chosen.isdecimal() else _DEFAULT_MEGABYTES) << 20


def _files_under(folder: Path) -> Iterator[str]:
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if name != "__pycache__"]
        yield from (os.path.join(parent, name) for name in names)


def _size_and_times(path: str | Path) -> tuple[int, int, int]:
    """Whatever writes a file can put its first time back, but not its second."""
    try:
        status = os.stat(path)
    except OSError:
        return 0, 0, 0
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns


def _names_in(folder: str) -> list[str]:
    try:
        return os.listdir(folder or ".")
    except OSError:
        return []


def _contents(path: str | Path) -> bytes | None:
    try:
        with open(path, "rb") as file:
            return file.read()
    except OSError:
        return None
